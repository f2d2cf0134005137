//! A dyn-compatible form of [`Figure`], so that one Yew component hosts every figure.

use std::any::Any;

use partition_lab_core::Problem;
use yew::{Callback, Html};

use super::{EffectQueue, Figure, Method, Progress};

pub(crate) trait AnyFigure: Any {
    fn inherit_state(&mut self, previous: &mut dyn Any);
    fn start(&mut self, effects: &mut EffectQueue);
    fn update(&mut self, msg: Box<dyn Any>, effects: &mut EffectQueue);
    fn view(&self, dispatch: &Callback<Box<dyn Any>>) -> Html;
    fn settings(&self) -> Vec<(&'static str, Option<String>)>;
    fn progress(&self) -> Option<Progress>;
    fn call_method(&mut self, method: Method, argument: &str, effects: &mut EffectQueue) -> Result<(), Problem>;
    fn tick_delay_ms(&self) -> Option<u32>;
    fn tick(&mut self, effects: &mut EffectQueue);
}

impl<F: Figure> AnyFigure for F {
    fn inherit_state(&mut self, previous: &mut dyn Any) {
        if let Some(previous) = previous.downcast_mut() {
            Figure::inherit_state(self, previous);
        }
    }

    fn start(&mut self, effects: &mut EffectQueue) {
        Figure::start(self, effects);
    }

    fn update(&mut self, msg: Box<dyn Any>, effects: &mut EffectQueue) {
        if let Ok(msg) = msg.downcast() {
            Figure::update(self, *msg, effects);
        }
    }

    fn view(&self, dispatch: &Callback<Box<dyn Any>>) -> Html {
        Figure::view(self, &dispatch.reform(|msg| Box::new(msg) as Box<dyn Any>))
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        Figure::settings(self)
    }

    fn progress(&self) -> Option<Progress> {
        Figure::progress(self)
    }

    fn call_method(&mut self, method: Method, argument: &str, effects: &mut EffectQueue) -> Result<(), Problem> {
        Figure::call_method(self, method, argument, effects)
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        Figure::tick_delay_ms(self)
    }

    fn tick(&mut self, effects: &mut EffectQueue) {
        Figure::tick(self, effects);
    }
}
