//! The caption and the guesses, and the layout of a story that draws panels.

use partition_lab_core::template::Tone;
use yew::{Callback, Html, classes, html};

use super::{Msg, Player};
use crate::widgets::{PlaybackControls, handle_arrow_keys, render_caption, render_choices};

impl Player {
    /// Renders the playback controls, the caption and `content`, in that order.
    pub fn render(&self, content: Html, dispatch: &Callback<Msg>) -> Html {
        let has_steps = self.controls.first < self.controls.last;
        let transport =
            has_steps.then(|| self.controls.render(&self.describe_position(), &dispatch.reform(Msg::Navigate)));
        self.render_frame(
            html! { <>{ transport }{ self.render_words(true, Html::default(), dispatch) }{ content }</> },
            dispatch,
        )
    }

    pub(super) fn render_frame(&self, content: Html, dispatch: &Callback<Msg>) -> Html {
        let label = self.original.title.clone().unwrap_or_else(|| "Figure".into());
        html! {
            <div class={classes!("pl-story", self.animation.as_ref().map(|_| "pl-animated"))} role="group" aria-label={label}
                tabindex="-1" data-focus="story" onkeydown={handle_arrow_keys(&dispatch.reform(Msg::Navigate))}>
                { content }
            </div>
        }
    }

    fn format_position(&self) -> String {
        let PlaybackControls { first, index, last, .. } = self.controls;
        format!("{} of {}", index - first + 1, last - first + 1)
    }

    pub(super) fn describe_position(&self) -> String {
        format!("{}: {}", self.format_position(), self.page().title)
    }

    /// Renders the step's intro in place of its caption unless `is_outcome_visible`.
    pub(super) fn render_words(&self, is_outcome_visible: bool, prompt: Html, dispatch: &Callback<Msg>) -> Html {
        let (page, on_guess) = (self.page(), dispatch.reform(Msg::Guess));
        let PlaybackControls { first, index, last, .. } = self.controls;
        let options: Vec<_> = page.guesses.iter().map(|guess| &*guess.text).collect();
        let choices = match &page.action {
            _ if index == last => None,
            _ if !options.is_empty() => Some(render_choices("Your guess", &options, self.guesses[index], &on_guess)),
            action => action.as_ref().map(|label| render_choices("Your move", &[label], None, &on_guess)),
        };
        let is_intro = !is_outcome_visible && !page.intro.is_empty();
        let guess_result = self.render_guess_result().filter(|_| !is_intro);
        html! {
            <div class="pl-words">
                <div aria-live="polite" aria-atomic="true">
                    <p class="pl-title"><b>{ &page.title }</b>if first < last { <span>{ self.format_position() }</span> }</p>
                    <p class="pl-caption">{ guess_result }{ render_caption(if is_intro { &page.intro } else { &page.caption }) }</p>
                </div>
                <div class="pl-prompt">{ choices }{ prompt }</div>
            </div>
        }
    }

    /// Renders whether the guess at the previous step was correct.
    fn render_guess_result(&self) -> Option<Html> {
        let previous_index = self.step_index().checked_sub(1)?;
        let guess = self.story.steps()[previous_index].guesses.get(self.guesses[previous_index]?)?;
        let (text, tone) = if guess.is_correct { ("Right.", Tone::Accepted) } else { ("Not quite.", Tone::Rejected) };
        Some(html! { <><span class="pl-tone" data-tone={tone.name()}>{ text }</span>{ " " }</> })
    }
}
