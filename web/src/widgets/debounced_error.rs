//! A validation error that is hidden while the user may still be typing.

use partition_lab_core::Problem;
use yew::Html;

use super::render_alert;

/// Debounce delay in ms before a validation error is shown.
const DEBOUNCE_MS: u32 = 500;

#[derive(Default)]
pub(crate) struct DebouncedError {
    problem: Option<Problem>,
    is_visible: bool,
}

impl DebouncedError {
    /// Replaces a visible error immediately. Otherwise `problem` is hidden until [`show`](Self::show).
    pub fn set(&mut self, problem: Option<Problem>) {
        self.is_visible &= problem.is_some();
        self.problem = problem;
    }

    /// Returns the debounce delay if an error is waiting to be shown.
    pub fn tick_delay_ms(&self) -> Option<u32> {
        (self.problem.is_some() && !self.is_visible).then_some(DEBOUNCE_MS)
    }

    pub fn show(&mut self) {
        self.is_visible = self.problem.is_some();
    }

    pub fn render(&self) -> Option<Html> {
        self.problem.as_ref().filter(|_| self.is_visible).map(render_alert)
    }
}
