//! The wasm side of the element: one Yew app for each figure on the page.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Component, Context, Html, Properties, Renderer};

use super::registry::find_kind;
use super::session::Session;
use super::{Attributes, EffectQueue, Method, Progress};

#[wasm_bindgen]
extern "C" {
    /// The element's callbacks: `Host` in `static/element/types.d.ts`.
    pub type Host;

    #[wasm_bindgen(method, js_name = onRender)]
    fn on_render(this: &Host, tick_delay_ms: Option<u32>);

    #[wasm_bindgen(method, js_name = onSignal)]
    fn on_signal(this: &Host, kind: &str, name: &str, text: &str);
}

struct SharedState {
    session: RefCell<Session>,
    effects: RefCell<EffectQueue>,
    host: Host,
}

impl SharedState {
    fn with_session<T>(&self, operation: impl FnOnce(&mut Session, &mut EffectQueue) -> T) -> T {
        operation(&mut self.session.borrow_mut(), &mut self.effects.borrow_mut())
    }
}

#[derive(Properties)]
struct RootProps {
    state: Rc<SharedState>,
}

impl PartialEq for RootProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

struct Root;

impl Component for Root {
    /// A figure's message, or `None` to render after a method has changed the state.
    type Message = Option<Box<dyn Any>>;
    type Properties = RootProps;

    fn create(_: &Context<Self>) -> Self {
        Self
    }

    fn update(&mut self, context: &Context<Self>, msg: Self::Message) -> bool {
        if let Some(msg) = msg {
            context.props().state.with_session(|session, effects| session.update(msg, effects));
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        context.props().state.session.borrow().view(&context.link().callback(Some))
    }

    // Host callbacks may re-enter this module, so no `RefCell` is borrowed while one runs.
    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let state = &context.props().state;
        for effect in state.effects.take() {
            let (kind, name, text) = effect.to_signal();
            state.host.on_signal(kind, name, text);
        }
        state.host.on_render(state.with_session(|session, _| session.figure.as_ref()?.tick_delay_ms()));
    }
}

/// A mounted figure. Changes apply synchronously and are rendered in a microtask.
#[wasm_bindgen]
pub struct MountedFigure {
    app: AppHandle<Root>,
    state: Rc<SharedState>,
}

/// Reads alternating names and values. A value that is not a string denotes a removed attribute.
fn read_attribute_list(list: &Array) -> Vec<(String, Option<String>)> {
    let read_pair = |index: u32| Some((list.get(index * 2).as_string()?, list.get(index * 2 + 1).as_string()));
    (0..list.length() / 2).filter_map(read_pair).collect()
}

#[wasm_bindgen]
impl MountedFigure {
    /// Mounts the figure called `figure_name` in `root`.
    #[wasm_bindgen(constructor)]
    pub fn new(figure_name: &str, root: Element, attribute_list: &Array, host: Host) -> Result<Self, JsError> {
        let mut attributes = Attributes::default();
        for (name, value) in read_attribute_list(attribute_list) {
            attributes.set(&name, value.as_deref());
        }
        let session = Session::open(find_kind(figure_name)?, attributes).into();
        let state = Rc::new(SharedState { session, effects: RefCell::default(), host });
        state.with_session(|session, effects| session.figure.as_mut().map(|figure| figure.start(effects)));
        Ok(Self { app: Renderer::with_root_and_props(root, RootProps { state: state.clone() }).render(), state })
    }

    /// Applies attribute `changes`: alternating names and values.
    pub fn configure(&self, changes: &Array) {
        self.update_session(|session, effects| session.configure(read_attribute_list(changes), effects));
    }

    /// Calls the [`Method`] called `method_name`.
    pub fn call(&self, method_name: &str, argument: &str) -> Result<(), JsError> {
        let method = Method::from_name(method_name)?;
        Ok(self.update_session(|session, effects| {
            session.figure.as_mut().map_or(Ok(()), |figure| figure.call_method(method, argument, effects))
        })?)
    }

    /// Delivers the tick that `onRender` requested.
    pub fn tick(&self) {
        self.update_session(|session, effects| session.figure.as_mut().map(|figure| figure.tick(effects)));
    }

    /// Returns the non-default attributes as alternating names and values.
    pub fn settings(&self) -> Array {
        let settings = self.state.with_session(|session, _| session.figure.as_ref().map(|figure| figure.settings()));
        let to_pair = |(name, value): (&str, Option<String>)| Some([JsValue::from(name), value?.into()]);
        settings.into_iter().flatten().filter_map(to_pair).flatten().collect()
    }

    /// Returns the fields of [`Progress`] in order, or an empty array if the figure has no steps.
    pub fn progress(&self) -> Array {
        let progress = self.state.with_session(|session, _| session.figure.as_ref()?.progress());
        let Some(Progress { name, number, total, playing }) = progress else { return Array::new() };
        Array::of4(&name.into(), &(number as u32).into(), &(total as u32).into(), &playing.into())
    }

    /// Unmounts the figure.
    pub fn destroy(self) {
        self.app.destroy();
    }

    fn update_session<T>(&self, operation: impl FnOnce(&mut Session, &mut EffectQueue) -> T) -> T {
        let result = self.state.with_session(operation);
        self.app.send_message(None);
        result
    }
}
