//! The Back, Play and Next buttons and the step slider.

use partition_lab_core::Problem;
use web_sys::Element;
use yew::{Callback, Html, KeyboardEvent, TargetCast, html};

use super::{render_range_input, render_styled_button};
use crate::figure::Method;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Navigation {
    Back,
    Next,
    /// Goes to a 0-based step index.
    Seek(usize),
    Play,
    Pause,
}

impl Navigation {
    /// Converts a method of the element. `find_step` resolves the argument of `seek` to a step index.
    pub(crate) fn from_method(
        method: Method,
        find_step: impl FnOnce() -> Result<usize, Problem>,
    ) -> Result<Self, Problem> {
        match method {
            Method::Back => Ok(Self::Back),
            Method::Next => Ok(Self::Next),
            Method::Play => Ok(Self::Play),
            Method::Pause => Ok(Self::Pause),
            Method::Seek => find_step().map(Self::Seek),
            _ => Err(method.to_unsupported_error()),
        }
    }
}

/// A step `index` in the range `first..=last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlaybackControls {
    pub first: usize,
    pub index: usize,
    pub last: usize,
    pub is_playing: bool,
}

impl PlaybackControls {
    /// Every navigation except `Play` pauses playback. `Play` at `last` restarts from `first`.
    pub fn navigate(&mut self, navigation: Navigation) {
        let index = match navigation {
            Navigation::Back => self.index.saturating_sub(1),
            Navigation::Next => self.index + 1,
            Navigation::Seek(index) => index,
            Navigation::Play if self.index == self.last => self.first,
            Navigation::Play | Navigation::Pause => self.index,
        };
        self.index = index.min(self.last).max(self.first);
        self.is_playing = navigation == Navigation::Play && self.index < self.last;
    }

    /// Advances playback by one step.
    pub fn advance(&mut self) {
        self.navigate(Navigation::Next);
        self.is_playing = self.index < self.last;
    }

    /// `position_text` describes the current step for screen readers.
    pub fn render(&self, position_text: &str, on_navigate: &Callback<Navigation>) -> Html {
        let Self { first, index, last, is_playing } = *self;
        let render_button = |class, label, is_enabled, navigation: Navigation| {
            render_styled_button(class, label, is_enabled, on_navigate.reform(move |()| navigation))
        };
        let to_number = |index: usize| (index - first + 1) as u32;
        let on_seek = on_navigate.reform(move |number| Navigation::Seek(first + number as usize - 1));
        html! {
            <div class="pl-transport">
                { render_button("pl-button", "Back", index > first, Navigation::Back) }
                { if is_playing {
                    render_button("pl-button pl-icon pl-pause", "Pause", true, Navigation::Pause)
                } else {
                    render_button("pl-button pl-icon pl-play", "Play", first < last, Navigation::Play)
                } }
                { render_range_input(Some("Step"), (1, to_number(last)), to_number(index), position_text, &on_seek) }
                { render_button("pl-button pl-primary", "Next", index < last, Navigation::Next) }
            </div>
        }
    }
}

/// Returns an `onkeydown` handler that maps the left and right arrow keys to steps, except inside a form control.
pub(crate) fn handle_arrow_keys(on_navigate: &Callback<Navigation>) -> Callback<KeyboardEvent> {
    let on_navigate = on_navigate.clone();
    Callback::from(move |event: KeyboardEvent| {
        let navigation = match &*event.key() {
            "ArrowLeft" => Navigation::Back,
            "ArrowRight" => Navigation::Next,
            _ => return,
        };
        let is_in_control =
            event.target_unchecked_into::<Element>().matches("input, select, textarea").unwrap_or(false);
        let has_modifier = event.alt_key() || event.ctrl_key() || event.meta_key() || event.shift_key();
        if !(is_in_control || has_modifier || event.default_prevented()) {
            event.prevent_default();
            on_navigate.emit(navigation);
        }
    })
}
