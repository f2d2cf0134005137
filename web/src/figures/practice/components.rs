//! Markup that the practice figures share.

use std::rc::Rc;

use partition_lab_core::Scenario;
use partition_lab_core::limits::Limit;
use partition_lab_core::practice::{QuizOption, parse_code_spans};
use partition_lab_core::template::{Span, Tone};
use yew::{Callback, Html, html};

use crate::browser::resolve_site_url;
use crate::widgets::render_toned_text;

pub const SEED_LIMIT: Limit = Limit { max: u32::MAX as u64, what: "for a seed" };

/// Renders `text`, in which `` `code` `` is the only markup.
pub fn render_text(text: &str) -> Html {
    // Each word of code is a separate element, so that a line cannot break after the `--` of an option.
    let render_span = |Span { text, tone }| match tone {
        Tone::Code => text.split(' ').flat_map(|word| [" ".into(), render_toned_text(word, tone)]).skip(1).collect(),
        _ => render_toned_text(&text, tone),
    };
    parse_code_spans(text).into_iter().map(render_span).collect()
}

/// Renders a live region. It must exist before `message` is set, so `message` may be empty.
pub fn render_status(message: &str) -> Html {
    html! { <p role="status" class="pr-status">{ message }</p> }
}

/// Renders a link to `path`, which is relative to the site's root.
pub fn render_link(path: &str, label: &str) -> Html {
    html! { <a class="pr-link" href={resolve_site_url(path)} target="_top">{ label }</a> }
}

pub fn render_lesson_link(lesson: &str) -> Html {
    render_link(&format!("{lesson}.html"), "Read the lesson")
}

/// Renders `content` after a tick or a cross.
pub fn render_graded(is_correct: bool, content: Html) -> Html {
    let (tone, label) = if is_correct { ("accepted", "Right:") } else { ("rejected", "Wrong:") };
    html! {
        <div class="pr-marked" data-tone={tone}>
            <span class="pr-mark" role="img" aria-label={label} /><div>{ content }</div>
        </div>
    }
}

/// Renders a full-width button. With a `badge` it is a toggle button, which is pressed unless `badge` is empty.
pub fn render_option(label: Html, badge: Option<&str>, on_click: Callback<()>) -> Html {
    let pressed = badge.map(|badge| if badge.is_empty() { "false" } else { "true" });
    html! {
        <button type="button" class="pl-button pr-option" aria-pressed={pressed} onclick={on_click.reform(|_| ())}>
            if let Some(badge) = badge { <span class="pr-badge">{ render_text(badge) }</span> }
            { label }
        </button>
    }
}

/// Renders `options` as buttons or, once there is a `selected_index`, with their explanations.
pub fn render_quiz(options: &[QuizOption], selected_index: Option<usize>, on_select: &Callback<usize>) -> Html {
    let items = options.iter().enumerate().map(|(index, option)| {
        let (label, is_selected) = (render_text(&option.text), selected_index == Some(index));
        if selected_index.is_none() {
            return render_option(html! { <span>{ label }</span> }, None, on_select.reform(move |()| index));
        }
        let content = html! {
            <>
                <b>{ label }</b>{ " " }
                if is_selected { <span class="pr-yours">{ "your answer" }</span> }
                <p class="pr-why">{ render_text(&option.explanation) }</p>
            </>
        };
        let class = if option.is_correct || is_selected { "pr-judged" } else { "pr-judged pr-other" };
        html! { <div {class}>{ render_graded(option.is_correct, content) }</div> }
    });
    html! { <div class="pr-options">{ for items }</div> }
}

/// Renders a low-emphasis button.
pub fn render_quiet_button(label: &str, on_click: Callback<()>) -> Html {
    html! { <button type="button" class="pl-button pr-quiet" onclick={on_click.reform(|_| ())}>{ label }</button> }
}

/// Renders `scenario` as a nested `lesson` figure at `step_index`, from 0. That figure's bundle loads on demand.
pub fn render_story(scenario: &Scenario, step_index: usize) -> Html {
    let (step, scenario) = ((step_index + 1).to_string(), serde_json::to_string(scenario).unwrap_or_default());
    let mut element = html! { <partition-lab figure="lesson" theme="page" loading="eager" {step} {scenario} /> };
    if let Html::VTag(tag) = &mut element {
        // `html!` accepts only a boolean for `controls`.
        Rc::make_mut(tag).add_attribute("controls", "steps");
    }
    element
}
