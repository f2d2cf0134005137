//! The key text area, the file input, the preview and the progress bar.

use partition_lab_core::Problem;
use partition_lab_core::format::{compute_percent, format_count, truncate_text};
use partition_lab_core::parser::key_file::{KeyFileLayout, KeyFilePreview, SplitMode};
use web_sys::HtmlInputElement;
use yew::{DragEvent, Event, Html, InputEvent, TargetCast, html};

use super::{ViewContext, render_alerts, render_details, render_grid, render_plain_list, render_scroll_area};
use crate::figures::check::Msg;
use crate::figures::check::key_list::{KeyListError, KeyListMsg, WorkerTask};
use crate::widgets::{read_input_value, render_checkbox, render_primary_button, render_select};

const MAX_PREVIEW_ROWS: usize = 4;
const MAX_PREVIEW_COLUMNS: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error("The keys were not used. {0}")]
struct KeysIgnored(KeyListError);

pub(super) fn render_key_inputs(context: ViewContext<'_>) -> Html {
    let keys = &context.check.keys;
    let parsed_bytes = match keys.task {
        WorkerTask::ReadingHead => Some(0),
        WorkerTask::Parsing(byte_count) if keys.reply.is_none() => Some(byte_count),
        _ => None,
    };
    let status = keys.reply.as_ref().map(|reply| {
        let keys = format_count(reply.key_count, "distinct key", "distinct keys");
        let records = format_count(reply.record_count, "record", "records");
        let suffix = if reply.record_count == reply.key_count { String::new() } else { format!(", with {records}") };
        format!("Read {keys}{suffix}.")
    });
    let notices = keys.reply.iter().flat_map(|reply| &reply.notices).map(|note| note.message.clone());
    html! {
        <>
            <p class="pl-faint">
                { "One key a line, or a CSV with a column of keys and perhaps one of counts. Up to 10 million keys or 512 MB." }
            </p>
            { render_drop_zone(context) }
            if let Some(preview) = &keys.preview { { render_preview(context, preview) } }
            if let Some(byte_count) = parsed_bytes { { render_progress(context, "Reading keys", byte_count) } }
            <p class="pl-status" role="status" tabindex="-1" data-focus="key-status">{ status }</p>
            { render_alerts(keys.error.clone().map(|error| Problem::new("", KeysIgnored(error)))) }
            { render_plain_list(Some("pl-notices"), notices) }
        </>
    }
}

fn render_drop_zone(context: ViewContext<'_>) -> Html {
    let (keys, send) = (&context.check.keys, context.send.reform(Msg::Keys));
    let onchange = send.filter_reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let file = input.files()?.get(0);
        // Clearing the value lets the same file fire `change` again after it is edited.
        input.set_value("");
        file.map(KeyListMsg::SetFile)
    });
    let ondrop = send.filter_reform(|event: DragEvent| {
        let file = event.data_transfer()?.files()?.get(0)?;
        event.prevent_default();
        Some(KeyListMsg::SetFile(file))
    });
    let oninput = send.reform(|event: InputEvent| KeyListMsg::SetText(read_input_value(&event)));
    html! {
        <div class="pl-drop" ondragover={|event: DragEvent| event.prevent_default()} ondrop={move |event| _ = ondrop.emit(event)}>
            if keys.file.is_none() {
                <label class="pl-field">
                    <span>{ "Paste keys here, or drop a file" }</span>
                    <textarea rows="3" wrap="off" value={keys.text.clone()} {oninput} autocomplete="off" autocapitalize="off" spellcheck="false" />
                </label>
            }
            <div class="pl-row pl-small">
                <label class="pl-button pl-file">
                    { "Choose a key file" }<input type="file" data-focus="key-file" onchange={move |event| _ = onchange.emit(event)} />
                </label>
                if let Some(file) = &keys.file {
                    <b>{ truncate_text(&file.name()) }</b>
                    if keys.task == WorkerTask::Idle {
                        { context.render_button("Remove the file", Msg::Keys(KeyListMsg::Cancel)) }
                    }
                }
            </div>
        </div>
    }
}

pub(super) fn render_progress(context: ViewContext<'_>, label: &str, byte_count: u64) -> Html {
    let percent = compute_percent(byte_count, context.check.keys.byte_count());
    html! {
        <div class="pl-progress">
            <label>{ format!("{label}: {percent}%") }<progress max="100" value={percent.to_string()} /></label>
            { context.render_button("Cancel", Msg::Keys(KeyListMsg::Cancel)) }
        </div>
    }
}

/// Renders a menu whose values are the indexes of `names`.
fn render_index_menu(
    context: ViewContext<'_>,
    label: &str,
    names: impl IntoIterator<Item = String>,
    selected_index: u32,
    create_message: impl Fn(u32) -> KeyListMsg + 'static,
) -> Html {
    let entries: Vec<_> = names.into_iter().enumerate().map(|(index, name)| (index.to_string(), name)).collect();
    let options: Vec<_> = entries.iter().map(|(value, name)| (&**value, &**name)).collect();
    let on_select = context.send.reform(move |value: String| Msg::Keys(create_message(value.parse().unwrap_or(0))));
    render_select(label, &options, &selected_index.to_string(), on_select)
}

fn render_layout_controls(context: ViewContext<'_>, preview: &KeyFilePreview, column_count: usize) -> Html {
    let layout = preview.layout;
    let header = (layout.header_rows as usize).checked_sub(1).and_then(|index| preview.rows.get(index));
    let column_names = (0..column_count).map(|column| {
        let name = header.and_then(|(_, cells)| cells.get(column)).map(|cell| truncate_text(cell.trim()));
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("Column {}", column + 1))
    });
    let line_names = preview.rows.iter().take(15).map(|(line, _)| format!("Line {line}"));
    let separator_index = SplitMode::ALL.iter().position(|&split| split == layout.split).unwrap_or(0) as u32;
    let count_index = layout.count_column.map_or(0, |column| column + 1);
    let set_separator = |index| KeyListMsg::SetSeparator(SplitMode::ALL[index as usize % SplitMode::ALL.len()]);
    let set_header = move |header_rows| KeyListMsg::SetLayout(KeyFileLayout { header_rows, ..layout });
    let set_key_column = move |key_column| KeyListMsg::SetLayout(KeyFileLayout { key_column, ..layout });
    let set_count_column =
        move |index: u32| KeyListMsg::SetLayout(KeyFileLayout { count_column: index.checked_sub(1), ..layout });
    let set_keep_spaces = move |keep_spaces| Msg::Keys(KeyListMsg::SetLayout(KeyFileLayout { keep_spaces, ..layout }));
    let none_option = || ["None".to_owned()].into_iter();
    html! {
        <>
            <div class="pl-fields">
                { render_index_menu(context, "Separator", SplitMode::ALL.map(|split| split.label().into()), separator_index, set_separator) }
                { render_index_menu(context, "Header row", none_option().chain(line_names), layout.header_rows, set_header) }
                if column_count > 1 {
                    { render_index_menu(context, "Key column", column_names.clone(), layout.key_column, set_key_column) }
                    { render_index_menu(context, "Count column", none_option().chain(column_names), count_index, set_count_column) }
                }
            </div>
            { render_checkbox("Spaces around a key are part of it", layout.keep_spaces, context.send.reform(set_keep_spaces)) }
        </>
    }
}

fn render_preview(context: ViewContext<'_>, preview: &KeyFilePreview) -> Html {
    let (layout, column_count) = (preview.layout, preview.width().clamp(1, MAX_PREVIEW_COLUMNS));
    let describe_column = |column: usize| match column as u32 {
        column if column == layout.key_column => "Key",
        column if Some(column) == layout.count_column => "Count",
        _ => "Not used",
    };
    let headers: Vec<_> = ["Line"].into_iter().chain((0..column_count).map(describe_column)).collect();
    let render_row = |(index, (line, cells)): (usize, &(u32, Vec<String>))| {
        let is_header = index < layout.header_rows as usize;
        let render_cell = |column: usize| {
            let class =
                if is_header { Some("pl-faint") } else { (column as u32 == layout.key_column).then_some("pl-key") };
            html! { <span {class}>{ cells.get(column).map_or_default(|cell| truncate_text(cell)) }</span> }
        };
        let line = format!("{line}{}", if is_header { " (header)" } else { "" });
        [line.into()].into_iter().chain((0..column_count).map(render_cell)).collect()
    };
    let rows = preview.rows.iter().enumerate().skip((layout.header_rows as usize).saturating_sub(1));
    let caption = if preview.is_confirmed {
        "The first rows, as they are read."
    } else {
        "This is a guess. Check the header row and the key column, then confirm."
    };
    let table = render_grid("pl-table pl-preview", caption, &headers, rows.take(MAX_PREVIEW_ROWS).map(render_row));
    let is_expanded = !preview.is_confirmed || context.check.keys.error.is_some();
    html! {
        <div>
            { render_scroll_area("Preview of the keys", table) }
            { render_details("Read it another way", is_expanded, render_layout_controls(context, preview, column_count)) }
            if !preview.is_confirmed {
                <div class="pl-row">
                    { render_primary_button("Confirm and read the keys", context.bind_message(Msg::Keys(KeyListMsg::ConfirmLayout))) }
                </div>
            }
        </div>
    }
}
