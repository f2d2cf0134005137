//! The scene's playback controls. The scrubber plots the wrong documents after each step, and marks each resize.

use std::fmt::Write;

use partition_lab_core::Event;
use yew::{Callback, Html, InputEvent, KeyboardEvent, html};

use super::animation::Animation;
use super::{Msg, Player};
use crate::figure::Effect;
use crate::scene::diagram::Selection;
use crate::widgets::{Navigation, PlaybackControls, compute_per_mille, read_input_value, render_styled_button};

impl Player {
    pub(super) fn render_transport(&self, animation: &Animation, dispatch: &Callback<Msg>) -> Html {
        let PlaybackControls { first, index, last, is_playing } = self.controls;
        let render_button = |class, label, is_enabled, navigation: Navigation| {
            render_styled_button(class, label, is_enabled, dispatch.reform(move |()| Msg::Navigate(navigation)))
        };
        let (class, label, navigation) = if is_playing || animation.is_running() {
            ("pl-button pl-icon pl-pause", "Pause", Navigation::Pause)
        } else {
            ("pl-button pl-icon pl-play", "Play", Navigation::Play)
        };
        let selection = (self.selection != Some(Selection::Settings)).then_some(Selection::Settings);
        let on_full_screen = dispatch.reform(|()| Msg::Request(Effect::ToggleFullScreen));
        html! {
            <div class="pl-transport">
                { render_button(class, label, first < last || animation.playback.duration_ms() > 0, navigation) }
                <div class="pl-scrubber">{ self.render_plot() }{ self.render_scrubber(animation, dispatch) }</div>
                { render_styled_button("pl-button pl-icon pl-expand pl-wide-only", "Full screen", true, on_full_screen) }
                { render_styled_button("pl-button pl-icon pl-ellipsis pl-optional", "Settings", true, dispatch.reform(move |()| Msg::Select(selection))) }
                if first < last {
                    { render_button("pl-button", "Back", index > first, Navigation::Back) }
                    { render_button("pl-button pl-primary", "Next", index < last, Navigation::Next) }
                }
            </div>
        }
    }

    /// The value `n` is the end of step `n`, and the arrow keys move by whole steps.
    fn render_scrubber(&self, animation: &Animation, dispatch: &Callback<Msg>) -> Html {
        let PlaybackControls { first, index, last, .. } = self.controls;
        let position = (index - first) as u32 * 1000 + animation.compute_progress().max(1);
        let oninput = dispatch.reform(|event: InputEvent| {
            Msg::Scrub((read_input_value(&event).parse::<f32>().unwrap_or(0.0) * 1000.0).round() as u32)
        });
        let dispatch = dispatch.clone();
        let onkeydown = move |event: KeyboardEvent| {
            let target_index = match &*event.key() {
                "ArrowLeft" | "ArrowDown" => index.saturating_sub(1),
                "ArrowRight" | "ArrowUp" => index + 1,
                _ => return,
            };
            event.prevent_default();
            dispatch.emit(Msg::Navigate(Navigation::Seek(target_index)));
        };
        html! {
            <input type="range" aria-label="Step" aria-valuetext={self.describe_position()} min="0" max={(last - first + 1).to_string()}
                step="any" value={format!("{}.{:03}", position / 1000, position % 1000)} {oninput} {onkeydown} />
        }
    }

    fn render_plot(&self) -> Html {
        let steps = &self.story.steps()[self.controls.first..=self.controls.last];
        let max_count = steps.iter().map(|step| step.wrong_count).max().unwrap_or(0);
        let [mut bars, mut marks] = [String::new(), String::new()];
        for (index, step) in steps.iter().enumerate() {
            _ = write!(bars, "M{index} 1000v-{}h1V1000", compute_per_mille(step.wrong_count.into(), max_count.into()));
            if step.events.iter().any(|event| matches!(event, Event::Grew { .. })) {
                _ = write!(marks, "M{index} 1000V-200");
            }
        }
        html! {
            <svg viewBox={format!("0 0 {} 1000", steps.len())} preserveAspectRatio="none" aria-hidden="true">
                <path d={bars} /><path d={marks} />
            </svg>
        }
    }
}
