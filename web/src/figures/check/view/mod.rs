//! The page: five input sections, then the results. Also the markup that the sections share.

mod chart;
mod keys;
mod paste;
mod questions;
mod results;

use partition_lab_core::Problem;
use yew::{Callback, Html, InputEvent, html};

use super::form::Field;
use super::{CopySource, Msg, TopicCheck};
use crate::widgets;

/// The figure's state and its message callback.
#[derive(Clone, Copy)]
struct ViewContext<'a> {
    check: &'a TopicCheck,
    send: &'a Callback<Msg>,
}

pub(super) fn render_page(check: &TopicCheck, send: &Callback<Msg>) -> Html {
    let context = ViewContext { check, send };
    html! {
        <div class="pl-check-page">
            <div class="pl-inputs">
                <div class="pl-row pl-small">
                    { context.render_button("Try an example", Msg::LoadExample { is_resized: false }) }
                    { context.render_button("Try a resized topic", Msg::LoadExample { is_resized: true }) }
                    if check.saved_input.is_some() {
                        { context.render_button("Back to my own topic", Msg::CloseExample) }
                    }
                </div>
                { render_section("1. The change", None, questions::render_counts(context)) }
                { render_section("2. What Kafka tells you", None, paste::render_paste_inputs(context)) }
                { render_section("3. Your keys, if you have them", None, keys::render_key_inputs(context)) }
                { render_section("4. What writes to the topic", None, questions::render_producer_inputs(context)) }
                { render_section("5. What depends on it", Some("questions"), questions::render_dependencies(context)) }
            </div>
            { results::render_results(context) }
        </div>
    }
}

impl ViewContext<'_> {
    fn bind_message(self, message: Msg) -> Callback<()> {
        self.send.reform(move |()| message.clone())
    }

    fn bind_field(self, field: Field) -> Callback<String> {
        self.send.reform(move |text| Msg::SetText(field, text))
    }

    fn bind_input(self, field: Field) -> Callback<InputEvent> {
        self.bind_field(field).reform(|event: InputEvent| widgets::read_input_value(&event))
    }

    fn render_button(self, label: &str, message: Msg) -> Html {
        widgets::render_button(label, self.bind_message(message))
    }

    fn render_input(self, label: &str, field: Field, is_numeric: bool) -> Html {
        widgets::render_text_field(label, self.check.form.text(field), is_numeric, self.bind_field(field))
    }

    fn render_menu(self, label: &str, field: Field, options: &[(&str, &str)]) -> Html {
        widgets::render_select(label, options, self.check.form.text(field), self.bind_field(field))
    }

    /// Renders `code` with a copy button, whose accessible name ends in `description`.
    fn render_code(self, code: &str, description: &str) -> Html {
        let is_copied = matches!(&self.check.last_copied, Some(CopySource::Code(copied)) if copied == code);
        let label = if is_copied { "Copied" } else { "Copy" };
        // The span prevents a line break inside an option such as `--topic`.
        let render_word = |text: &str| {
            let (word, space) = text.split_at(text.trim_end().len());
            html! { <>if word.starts_with('-') { <span>{ word }</span> } else { { word } }{ space }</> }
        };
        let onclick = self.bind_message(Msg::CopyCode(code.into())).reform(|_| ());
        html! {
            <div class="pl-code">
                <button type="button" class="pl-button" aria-label={format!("{label}: {description}")} {onclick}>{ label }</button>
                <div class="pl-lines">
                    for line in code.lines() { <div>{ for line.split_inclusive(' ').map(render_word) }</div> }
                </div>
            </div>
        }
    }
}

/// `focus_target` marks the heading, not the section, because a browser scrolls a tall element to its middle.
fn render_section(title: &str, focus_target: Option<&'static str>, content: Html) -> Html {
    html! {
        <section class="pl-section">
            if let Some(target) = focus_target {
                <h2 class="pl-landing" tabindex="-1" data-focus={target}>{ title }</h2>
            } else {
                <h2>{ title }</h2>
            }
            <div class="pl-stack">{ content }</div>
        </section>
    }
}

/// Renders trusted text in which backticks delimit code.
fn render_prose(text: &str) -> Html {
    html! {
        for (index, part) in text.split('`').enumerate() {
            if index % 2 == 1 { <code>{ part }</code> } else { { part } }
        }
    }
}

fn render_prose_list(items: &[String]) -> Html {
    html! { if !items.is_empty() { <ul>for item in items { <li>{ render_prose(item) }</li> }</ul> } }
}

/// Renders text that may quote user input, so backticks are literal.
fn render_plain_list(class: Option<&'static str>, items: impl IntoIterator<Item = String>) -> Html {
    let items = Vec::from_iter(items);
    html! { if !items.is_empty() { <ul {class}>for item in items { <li>{ item }</li> }</ul> } }
}

fn render_details(title: &str, open: bool, content: Html) -> Html {
    html! { <details {open}><summary>{ title }</summary><div class="pl-stack">{ content }</div></details> }
}

/// Lets a wide `table` scroll horizontally.
fn render_scroll_area(label: &'static str, table: Html) -> Html {
    html! { <div class="pl-scrolls" role="group" aria-label={label} tabindex="0">{ table }</div> }
}

/// The first cell of each row is its header.
fn render_grid(class: &'static str, caption: &str, headers: &[&str], rows: impl Iterator<Item = Vec<Html>>) -> Html {
    let render_cell =
        |(index, cell): (usize, Html)| html! { if index == 0 { <th>{ cell }</th> } else { <td>{ cell }</td> } };
    html! {
        <table {class}>
            <caption>{ caption }</caption>
            <thead><tr>for &header in headers { <th>{ header }</th> }</tr></thead>
            <tbody>for cells in rows { <tr>{ for cells.into_iter().enumerate().map(render_cell) }</tr> }</tbody>
        </table>
    }
}

fn render_alerts(problems: impl IntoIterator<Item = Problem>) -> Html {
    problems.into_iter().map(|problem| widgets::render_alert(&problem)).collect()
}
