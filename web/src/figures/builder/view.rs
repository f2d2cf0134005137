//! The builder's controls. Their styles are in `static/styles/embed/`.

use partition_lab_core::Client;
use yew::{Callback, Html, InputEvent, html};

use super::snippet::SnippetKind;
use super::{Builder, BuilderMessage, Field};
use crate::widgets::read_input_value;

impl Builder {
    /// Renders the controls above the preview.
    pub fn render_picker(&self, send: &Callback<BuilderMessage>) -> Html {
        let width_radio = |value, label, is_phone_width| {
            let oninput = send.reform(move |_| BuilderMessage::SetPhoneWidth(is_phone_width));
            render_radio("width", value, label, self.is_phone_width == is_phone_width, oninput)
        };
        let stories = self.figure.stories.iter().map(|(path, title)| (&**path, &**title));
        html! {
            <>
                <h2>{ "1. Pick a figure" }</h2>
                <div class="gallery" role="radiogroup" aria-label="Figure">
                    for (index, entry) in self.catalog.iter().enumerate() {
                        <label>
                            <input type="radio" name="figure" value={entry.name.clone()} checked={entry.name == self.figure.name}
                                oninput={send.reform(move |_| BuilderMessage::SelectFigure(index))} />
                            <b>{ &entry.title }</b><span>{ &entry.description }</span>
                        </label>
                    }
                </div>

                <h2>{ "2. Set it up" }</h2>
                <p>
                    { "Use the figure as a reader would, or type its attributes under it. The snippet follows. " }
                    { "Not every key moves: the key inspector shows whether yours does. You can also " }
                    <a href="#your-own-story">{ "tell your own story" }</a>{ "." }
                </p>
                if let Some((path, _)) = &self.story {
                    <label class="pl-field">
                        <span>{ "Story" }</span>
                        { render_select("src", stories, path, send.reform(|event: InputEvent| BuilderMessage::SelectStory(read_input_value(&event)))) }
                    </label>
                }
                <div class="pl-row" role="radiogroup" aria-label="Preview width">
                    { width_radio("680", "Blog column", false) }
                    { width_radio("360", "Phone", true) }
                </div>
            </>
        }
    }

    /// Renders the controls below the preview.
    pub fn render_output(&self, send: &Callback<BuilderMessage>) -> Html {
        let kind_radio = |value, label, kind| {
            let oninput = send.reform(move |_| BuilderMessage::SelectKind(kind));
            render_radio("kind", value, label, self.snippet_kind == kind, oninput)
        };
        let snippet = self.snippet.as_deref().unwrap_or("The builder needs JavaScript. The recipes below do not.");
        html! {
            <>
                <div class="pl-fields" id="settings">{ for self.fields.iter().map(|field| render_field(field, send)) }</div>
                // The preview shows this error at its top, which may be outside the viewport.
                <p id="refusal" class="pl-alert" hidden={self.preview_error.is_none()}>{ self.preview_error.clone() }</p>

                <h2>{ "3. Copy the snippet" }</h2>
                <div class="pl-row" role="radiogroup" aria-label="Kind of snippet">
                    { kind_radio("element", "Element", SnippetKind::Element) }
                    { kind_radio("strict", "Element, with no inline style", SnippetKind::UnstyledElement) }
                    { kind_radio("iframe", "Iframe", SnippetKind::Iframe) }
                </div>
                <pre tabindex="0" role="group" aria-label="Snippet"><code id="snippet">{ snippet }</code></pre>
                <div class="pl-row">
                    <button type="button" class="pl-button pl-primary" id="copy" aria-disabled={self.preview_error.is_some().to_string()}
                        onclick={send.reform(|_| BuilderMessage::CopySnippet)}>{ "Copy the snippet" }</button>
                    <button type="button" class="pl-button" id="picture"
                        onclick={send.reform(|_| BuilderMessage::SavePicture)}>{ "Save as a picture" }</button>
                    <span id="status" role="status">{ &self.status }</span>
                </div>
            </>
        }
    }
}

/// Returns the value and label of each option of the attribute `name`, or `None` if it takes free text.
pub(super) fn list_options(name: &str) -> Option<Vec<(&'static str, &'static str)>> {
    Some(match name {
        "client" => {
            [("", "Default")].into_iter().chain(Client::ALL.map(|client| (client.name(), client.label()))).collect()
        }
        "theme" => vec![("", "The reader’s"), ("light", "Light"), ("dark", "Dark"), ("page", "Your page’s")],
        "controls" => vec![("", "All"), ("steps", "Stepping only"), ("none", "None")],
        _ => return None,
    })
}

fn render_field(field: &Field, send: &Callback<BuilderMessage>) -> Html {
    let name = field.name.clone();
    let oninput = send.reform(move |event: InputEvent| BuilderMessage::SetAttribute {
        name: name.clone(),
        value: read_input_value(&event),
    });
    let placeholder = match &*field.name {
        "step" => "name or number",
        "steps" => "first..last",
        _ => "default",
    };
    html! {
        <label class="pl-field" key={&*field.name}>
            <span>{ &field.name }</span>
            if let Some(options) = list_options(&field.name) {
                { render_select(&field.name, options.into_iter(), &field.value, oninput) }
            } else {
                <input type="text" name={field.name.clone()} value={field.value.clone()} {placeholder} spellcheck="false"
                    aria-invalid={field.is_invalid.then_some("true")} {oninput} />
            }
        </label>
    }
}

fn render_select<'a>(
    name: &str,
    options: impl Iterator<Item = (&'a str, &'a str)>,
    selected_value: &str,
    oninput: Callback<InputEvent>,
) -> Html {
    // A browser ignores `selected` on an option that the user has changed. The key replaces such an option.
    let options = options.map(|(value, label)| {
        let selected = value == selected_value;
        html! { <option key={format!("{selected}{value}")} value={value.to_owned()} {selected}>{ label }</option> }
    });
    html! { <select name={name.to_owned()} {oninput}>{ for options }</select> }
}

fn render_radio(
    name: &'static str,
    value: &'static str,
    label: &'static str,
    checked: bool,
    oninput: Callback<InputEvent>,
) -> Html {
    html! { <label class="pl-check"><input type="radio" {name} {value} {checked} {oninput} />{ label }</label> }
}
