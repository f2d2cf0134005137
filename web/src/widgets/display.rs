//! Read-only widgets. The Content-Security-Policy forbids `style`, so sizes are SVG attributes and colours are classes.

use partition_lab_core::Problem;
use partition_lab_core::template::{Span, Tone};
use yew::{Html, html};

pub(crate) fn render_alert(problem: &Problem) -> Html {
    html! { <p class="pl-alert" role="alert">{ problem.to_string() }</p> }
}

/// Renders `text` in the style of `tone`. Hover or focus outlines the elements with a matching `data-part`.
pub(crate) fn render_toned_text(text: &str, tone: Tone) -> Html {
    match tone {
        Tone::Plain => text.into(),
        Tone::Code => html! { <code>{ text }</code> },
        Tone::Strong => html! { <b>{ text }</b> },
        _ => html! { <span class="pl-tone" data-tone={tone.name()} tabindex="0">{ text }</span> },
    }
}

/// Renders each span of a caption in its tone.
pub fn render_caption(spans: &[Span]) -> Html {
    spans.iter().map(|span| render_toned_text(&span.text, span.tone)).collect()
}

/// Renders a large `value` above its `label`. `Accepted` adds a tick and `Rejected` a cross.
pub(crate) fn render_stat(label: &str, value: &str, tone: Tone) -> Html {
    html! { <div class="pl-stat" data-tone={tone.name()}><b>{ value }</b><span>{ label }</span></div> }
}

/// Returns `1000 * part / whole`, rounded up and at most 1000, for SVG lengths.
pub(crate) fn compute_per_mille(part: u64, whole: u64) -> u32 {
    (u128::from(part.min(whole)) * 1000).div_ceil(whole.max(1).into()) as u32
}

/// Renders a horizontal bar of `part / whole`. It is hidden from screen readers, so also show the value as text.
pub(crate) fn render_bar(part: u64, whole: u64, tone: Tone) -> Html {
    html! {
        <svg class="pl-bar" data-tone={tone.name()} viewBox="0 0 1000 1" preserveAspectRatio="none" aria-hidden="true">
            <rect width={compute_per_mille(part, whole).to_string()} height="1" />
        </svg>
    }
}

/// Renders a table whose first column holds the row headers.
pub(crate) fn render_table(title: &str, headers: &[&str], rows: Vec<Vec<String>>) -> Html {
    let render_cell = |(index, text): (usize, String)| {
        html! { if index == 0 { <th scope="row">{ text }</th> } else { <td>{ text }</td> } }
    };
    html! {
        <table class="pl-table">
            <caption>{ title }</caption>
            <thead><tr>for &header in headers { <th scope="col">{ header }</th> }</tr></thead>
            <tbody>for row in rows { <tr>{ for row.into_iter().enumerate().map(render_cell) }</tr> }</tbody>
        </table>
    }
}

/// Renders a chart's data for screen readers only.
pub(crate) fn render_hidden_table(title: &str, headers: &[&str], rows: Vec<Vec<String>>) -> Html {
    html! { <div class="pl-hidden">{ render_table(title, headers, rows) }</div> }
}
