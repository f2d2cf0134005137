//! Form controls. Each has a visible label and a 44 px target.

use web_sys::HtmlInputElement;
use yew::{Callback, Event, Html, InputEvent, TargetCast, html};

/// Returns the `value` property of the input, select or text area that fired `event`.
pub(crate) fn read_input_value(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// Renders a button with `class`. A disabled button stays focusable, so that disabling it does not drop the focus.
pub(crate) fn render_styled_button(class: &'static str, label: &str, is_enabled: bool, on_click: Callback<()>) -> Html {
    let onclick = is_enabled.then(|| on_click.reform(|_| ()));
    html! { <button type="button" {class} aria-disabled={(!is_enabled).then_some("true")} {onclick}>{ label }</button> }
}

pub(crate) fn render_button(label: &str, on_click: Callback<()>) -> Html {
    render_styled_button("pl-button", label, true, on_click)
}

pub(crate) fn render_primary_button(label: &str, on_click: Callback<()>) -> Html {
    render_styled_button("pl-button pl-primary", label, true, on_click)
}

pub(crate) fn render_toggle_button(label: &str, is_pressed: bool, on_click: Callback<()>) -> Html {
    let onclick = on_click.reform(|_| ());
    html! { <button type="button" class="pl-button" aria-pressed={is_pressed.to_string()} {onclick}>{ label }</button> }
}

/// Renders toggle buttons of which at most one is pressed. `label` is the group's accessible name.
pub(crate) fn render_choices(
    label: &str,
    options: &[&str],
    selected: Option<usize>,
    on_select: &Callback<usize>,
) -> Html {
    html! {
        <div class="pl-choices" role="group" aria-label={label.to_owned()}>
            for (index, text) in options.iter().enumerate() {
                { render_toggle_button(text, selected == Some(index), on_select.reform(move |()| index)) }
            }
        </div>
    }
}

fn render_labelled(label: &str, control: Html) -> Html {
    html! { <label class="pl-field"><span>{ label }</span>{ control }</label> }
}

/// Renders a controlled text input. The caller must pass the typed text back as `value`, even if it is invalid.
pub(crate) fn render_text_field(label: &str, value: &str, is_numeric: bool, on_input: Callback<String>) -> Html {
    let oninput = on_input.reform(|event: InputEvent| read_input_value(&event));
    let input = html! {
        <input type="text" inputmode={is_numeric.then_some("numeric")} value={value.to_owned()} {oninput}
            autocomplete="off" autocapitalize="off" spellcheck="false" />
    };
    render_labelled(label, input)
}

pub(crate) fn render_text_area(label: &str, value: &str, on_input: Callback<String>) -> Html {
    let (value, oninput) = (value.to_owned(), on_input.reform(|event: InputEvent| read_input_value(&event)));
    render_labelled(label, html! { <textarea rows="6" {value} {oninput} autocomplete="off" spellcheck="false" /> })
}

/// Renders a select. Each of `options` is a value and its label.
pub(crate) fn render_select(
    label: &str,
    options: &[(&str, &str)],
    selected_value: &str,
    on_change: Callback<String>,
) -> Html {
    // After user input, the browser ignores `selected` on existing options. The key forces a new element.
    let render_option = |&(value, text): &(&str, &str)| {
        let selected = value == selected_value;
        html! { <option key={format!("{selected}{value}")} value={value.to_owned()} {selected}>{ text }</option> }
    };
    let onchange = on_change.reform(|event| read_input_value(&event));
    render_labelled(label, html! { <select {onchange}>{ for options.iter().map(render_option) }</select> })
}

pub(crate) fn render_checkbox(label: &str, checked: bool, on_change: Callback<bool>) -> Html {
    let onchange = on_change.reform(move |_| !checked);
    html! { <label class="pl-check"><input type="checkbox" {checked} {onchange} />{ label }</label> }
}

/// Renders a range input with no visible label. `value_text` is its `aria-valuetext`.
pub(crate) fn render_range_input(
    aria_label: Option<&'static str>,
    (min, max): (u32, u32),
    value: u32,
    value_text: &str,
    on_input: &Callback<u32>,
) -> Html {
    let read_value = move |event: InputEvent| read_input_value(&event).parse().unwrap_or(value).min(max).max(min);
    html! {
        <input type="range" min={min.to_string()} max={max.to_string()} value={value.to_string()}
            oninput={on_input.reform(read_value)} aria-label={aria_label} aria-valuetext={value_text.to_owned()} />
    }
}

/// Renders a slider over the inclusive `bounds`, with `value_text` shown as its value.
pub(crate) fn render_slider(
    label: &str,
    bounds: (u32, u32),
    value: u32,
    value_text: &str,
    on_input: &Callback<u32>,
) -> Html {
    html! {
        <label class="pl-field pl-slider">
            <span>{ label }</span><b aria-hidden="true">{ value_text }</b>
            { render_range_input(None, bounds, value, value_text, on_input) }
        </label>
    }
}
