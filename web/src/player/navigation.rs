//! Moves a [`Player`] between steps, on request and as time passes.

use partition_lab_core::Problem;
use partition_lab_core::template::to_plain_text;

use super::Player;
use super::animation::{Animation, TICK_MS};
use crate::figure::{EffectQueue, Method};
use crate::widgets::Navigation;

/// During playback, a step's caption is shown for `BASE_STEP_MS` plus `READING_MS_PER_BYTE` for each of its bytes.
const BASE_STEP_MS: u32 = 1200;
const READING_MS_PER_BYTE: u32 = 40;

impl Player {
    /// Shows the end of the current step.
    pub(super) fn load_step(&mut self) {
        if let Some(animation) = &mut self.animation {
            *animation = Animation::new(&mut self.story, self.controls.index, animation.generation + 1);
        }
        self.world = self.story.seek_to_step(self.controls.index).clone();
    }

    pub(super) fn start_live_step(&mut self) {
        if self.can_autoplay && self.shows("live") {
            self.animation.iter_mut().for_each(Animation::restart);
        }
    }

    /// Next and Play animate the step that they reach. Back and Seek show its end, unless it is `live`.
    pub(super) fn navigate(&mut self, navigation: Navigation) {
        let previous_index = self.controls.index;
        let is_finished = self.animation.as_ref().is_none_or(Animation::is_finished);
        if navigation == Navigation::Play && !is_finished {
            self.controls.is_playing = true;
        } else {
            self.controls.navigate(navigation);
        }
        let has_moved = self.controls.index != previous_index;
        if has_moved {
            (self.return_index, self.selection) = (None, None);
            self.has_advanced = self.controls.index == previous_index + 1;
            self.load_step();
        }
        let Some(animation) = &mut self.animation else { return };
        match navigation {
            Navigation::Next if has_moved => animation.restart(),
            Navigation::Play if has_moved || is_finished && self.controls.first == self.controls.last => {
                animation.restart()
            }
            Navigation::Play | Navigation::Pause => animation.set_running(navigation == Navigation::Play),
            _ => {
                animation.seek(1000);
                self.start_live_step();
            }
        }
    }

    pub fn call_method(&mut self, method: Method, argument: &str) -> Result<(), Problem> {
        if method != Method::Finish {
            self.navigate(Navigation::from_method(method, || self.story.find_step("step", argument))?);
        } else if !self.shows("live") {
            self.animation.iter_mut().for_each(|animation| animation.seek(1000));
        }
        Ok(())
    }

    fn compute_reading_ms(&self) -> u32 {
        BASE_STEP_MS + READING_MS_PER_BYTE * to_plain_text(&self.page().caption).len() as u32
    }

    pub fn tick_delay_ms(&self) -> Option<u32> {
        let is_busy = self.form.is_pending() || self.animation.as_ref().is_some_and(Animation::is_running);
        is_busy.then_some(TICK_MS).or_else(|| self.controls.is_playing.then(|| self.compute_reading_ms()))
    }

    pub fn tick(&mut self, effects: &mut EffectQueue) {
        let mut is_step_over = self.tick_delay_ms() != Some(TICK_MS);
        let (is_live, reading_ms) = (self.shows("live"), self.compute_reading_ms());
        if let Some(animation) = self.animation.as_mut().filter(|animation| animation.is_running()) {
            animation.tick();
            is_step_over = is_live && animation.time_ms >= reading_ms;
            if animation.is_finished() {
                self.controls.is_playing &= self.controls.index < self.controls.last;
                self.start_live_step();
            }
        }
        if self.form.is_due() {
            self.apply_form(effects);
        } else if is_step_over && self.controls.is_playing {
            self.navigate(Navigation::Next);
            self.controls.is_playing = self.controls.index < self.controls.last;
        }
    }
}
