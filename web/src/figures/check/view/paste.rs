//! The suggested commands, the paste input, and the table of parsed offsets.

use partition_lab_core::Problem;
use partition_lab_core::format::{format_count, format_thousands};
use partition_lab_core::parser::ParseDiagnostic;
use partition_lab_core::text::forecast::list_paste_commands;
use yew::{Html, html};

use super::{
    ViewContext, render_alerts, render_details, render_grid, render_plain_list, render_prose, render_scroll_area,
};
use crate::figures::check::form::{FORMAT_LABEL, Field};
use crate::figures::check::{Msg, TopicCheck};
use crate::widgets::{render_choices, render_select, render_styled_button, render_toggle_button};

const ROWS_PER_PAGE: u32 = 12;
/// Further problems are collapsed, because they usually have the same cause.
const MAX_VISIBLE_PROBLEMS: usize = 5;
const SINGLE_OFFSET_OPTIONS: &[(&str, &str)] =
    &[("", "Not sure (read as ends)"), ("end", "End offsets"), ("start", "Start offsets")];
const REPEATED_OFFSET_OPTIONS: &[(&str, &str)] = &[
    ("", "Not sure"),
    ("end", "Two readings of the end"),
    ("both", "Start and end offsets"),
    ("start", "Start offsets"),
];

/// A parser diagnostic, prefixed with the number of its paste if there are several.
#[derive(Debug, thiserror::Error)]
#[error("{}{}", .paste_index.map_or_default(|index| format!("Paste {}. ", index + 1)), .note.message)]
struct PasteDiagnostic {
    paste_index: Option<u32>,
    note: ParseDiagnostic,
}

pub(super) fn render_paste_inputs(context: ViewContext<'_>) -> Html {
    let check = context.check;
    let commands = list_paste_commands(check.topic.name.as_deref());
    let titles = commands.each_ref().map(|command| &*command.title);
    let command = &commands[check.command_index.min(commands.len() - 1)];
    html! {
        <>
            <p class="pl-faint">
                { "For exact figures, run any of these and paste its output. Several pastes add up." }
            </p>
            { render_choices("Commands to run", &titles, Some(check.command_index), &context.send.reform(Msg::SelectCommand)) }
            { context.render_code(command.code.as_deref().unwrap_or_default(), "the command") }
            <p class="pl-hint">{ render_prose(&command.text) }</p>
            { render_paste_editor(context) }
            { render_paste_options(context) }
            { render_diagnostics(check) }
            { render_offset_table(context) }
        </>
    }
}

fn render_paste_editor(context: ViewContext<'_>) -> Html {
    let TopicCheck { form, parsed, .. } = context.check;
    let render_tab = |index: usize| {
        let source = parsed.sources.get(index).and_then(|sources| sources.first());
        let label = format!("{}. {}", index + 1, source.map_or("New paste", |source| source.label()));
        render_toggle_button(&label, index == form.paste_index, context.bind_message(Msg::SelectPaste(index)))
    };
    let (has_text, has_tabs) = (!form.text(Field::Paste).trim().is_empty(), form.pastes.len() > 1);
    html! {
        <div class="pl-stack pl-tight">
            <label class="pl-field">
                <span>{ "Paste the output here" }</span>
                <textarea rows="7" wrap="off" data-focus="paste" value={form.text(Field::Paste).to_owned()} oninput={context.bind_input(Field::Paste)}
                    placeholder={"listings:0:18450\nlistings:1:17210"} autocomplete="off" autocapitalize="off" spellcheck="false" />
            </label>
            <div class="pl-row pl-small">
                if has_tabs { { for (0..form.pastes.len()).map(render_tab) } }
                { render_styled_button("pl-button", "Add a paste", has_text, context.bind_message(Msg::AddPaste)) }
                if has_text || has_tabs { { context.render_button("Remove this one", Msg::RemovePaste) } }
            </div>
        </div>
    }
}

/// Renders the options that the selected paste needs, and the topic menu.
fn render_paste_options(context: ViewContext<'_>) -> Html {
    let TopicCheck { form, parsed, topic, .. } = context.check;
    let questions = parsed.relevant_options.get(form.paste_index).copied().unwrap_or_default();
    let offset_options = if questions.offsets_repeat { REPEATED_OFFSET_OPTIONS } else { SINGLE_OFFSET_OPTIONS };
    let names = parsed.topics.iter().map(|topic| topic.name.as_deref());
    let shows_topic =
        questions.topic && names.clone().any(|name| name.is_none()) || !form.text(Field::PasteTopic).is_empty();
    let shows_format = questions.format || !form.text(Field::Format).is_empty();
    let topics: Vec<_> = names.map(|name| name.map_or(("", "(no name)"), |name| (name, name))).collect();
    let (label, selected) = (format!("Topic to check, of {}", topics.len()), topic.name.as_deref().unwrap_or_default());
    let fields = [
        questions.offsets.then(|| context.render_menu("What are these numbers?", Field::Offsets, offset_options)),
        shows_topic.then(|| context.render_input("Which topic is this about?", Field::PasteTopic, false)),
        shows_format.then(|| context.render_input(FORMAT_LABEL, Field::Format, false)),
        (topics.len() > 1).then(|| render_select(&label, &topics, selected, context.bind_field(Field::Topic))),
    ];
    html! { if fields.iter().any(Option::is_some) { <div class="pl-fields">{ for fields.into_iter().flatten() }</div> } }
}

fn render_diagnostics(TopicCheck { form, parsed, topic, paste_problem, .. }: &TopicCheck) -> Html {
    let to_diagnostic = |note: &ParseDiagnostic| PasteDiagnostic {
        paste_index: note.paste.filter(|_| form.pastes.len() > 1),
        note: note.clone(),
    };
    // Hide the problem about missing end offsets once overrides have supplied them.
    let pasted_topic = parsed.topics.iter().find(|pasted| pasted.name == topic.name);
    let resolved = pasted_topic
        .and_then(|pasted| pasted.find_missing_end_offsets().map(|error| error.to_string()))
        .filter(|_| topic.find_missing_end_offsets().is_none());
    let is_unresolved =
        |note: &&ParseDiagnostic| resolved.as_ref().is_none_or(|prefix| !note.message.starts_with(prefix));
    let mut problems: Vec<_> =
        parsed.problems.iter().filter(is_unresolved).map(|note| Problem::new("", to_diagnostic(note))).collect();
    let collapsed = problems.split_off(problems.len().min(MAX_VISIBLE_PROBLEMS));
    let collapsed_list = html! { for problem in &collapsed { <p class="pl-hint">{ problem.to_string() }</p> } };
    html! {
        <>
            { render_alerts(paste_problem.iter().cloned().chain(problems)) }
            if !collapsed.is_empty() { { render_details("More problems", false, collapsed_list) } }
            { render_plain_list(Some("pl-notices"), parsed.notices.iter().map(|note| to_diagnostic(note).to_string())) }
        </>
    }
}

fn render_offset_input(context: ViewContext<'_>, field: Field, offset: Option<u64>) -> Html {
    let edited = context.check.form.edited_text(field);
    let value = edited.map_or_else(|| offset.map_or_default(format_thousands), String::from);
    html! {
        <input type="text" inputmode="numeric" autocomplete="off" placeholder="unknown" class={edited.map(|_| "pl-edited")}
            aria-label={field.format_offset_label()} {value} oninput={context.bind_input(field)} />
    }
}

fn summarize_topic(TopicCheck { topic, options, .. }: &TopicCheck, partition_count: u32) -> String {
    let mut details = vec![match topic.partition_count.or(options.from) {
        Some(_) => format_count(partition_count, "partition", "partitions"),
        None => format!("at least {}", format_count(topic.at_least_partitions, "partition", "partitions")),
    }];
    details.extend(topic.is_compacted().map(|compacted| if compacted { "compacted" } else { "not compacted" }.into()));
    if let Some(group) = topic.groups.first() {
        let members = format_count(group.members, "member", "members");
        details.push(format!("group {} with {members}", group.name.as_deref().unwrap_or("(no name)")));
    }
    details.extend((!topic.records.is_empty()).then(|| format_count(topic.records.len() as u64, "record", "records")));
    details.extend(topic.partitions.iter().any(|row| row.earlier_end_offset.is_some()).then(|| "two readings".into()));
    format!("Understood: {}, {}", topic.name.as_deref().unwrap_or("a topic with no name"), details.join(", "))
}

fn render_offset_table(context: ViewContext<'_>) -> Html {
    let (check, topic) = (context.check, &context.check.topic);
    let count = check.snapshot.as_ref().map_or(topic.at_least_partitions, |snapshot| snapshot.partition_count);
    if count == 0 {
        return Html::default();
    }
    let first = if check.first_partition < count { check.first_partition } else { 0 };
    let has_lag = topic.partitions.iter().any(|row| row.lag.is_some());
    let has_replicas = topic.partitions.iter().any(|row| row.isr.is_some() || row.offline);
    let render_row = |id: u32| {
        let row = topic.partition(id).cloned().unwrap_or_default();
        let mut cells = vec![
            id.into(),
            render_offset_input(context, Field::StartOffset(id), row.start_offset),
            render_offset_input(context, Field::EndOffset(id), row.end_offset),
        ];
        cells.extend(has_lag.then(|| row.lag.map_or("unknown".into(), format_thousands).into()));
        let in_sync = match (&row.isr, &row.replicas) {
            _ if row.offline => "no leader".into(),
            (Some(isr), Some(replicas)) => format!("{} of {}", isr.len(), replicas.len()),
            _ => "unknown".into(),
        };
        let class = (row.offline || row.is_under_replicated()).then_some("pl-bad");
        cells.extend(has_replicas.then(|| html! { <span {class}>{ in_sync }</span> }));
        cells
    };
    let mut headers = vec!["Partition", "Start offset", "End offset"];
    headers.extend(has_lag.then_some("Lag").into_iter().chain(has_replicas.then_some("In sync")));
    let rows = (first..count.min(first + ROWS_PER_PAGE)).map(render_row);
    let table = render_grid("pl-table pl-offsets", "Type over any offset to correct it.", &headers, rows);
    let render_page_button = |label, is_enabled, partition| {
        render_styled_button("pl-button", label, is_enabled, context.bind_message(Msg::SetFirstPartition(partition)))
    };
    let content = html! {
        <>
            { render_scroll_area("Offsets by partition", table) }
            { render_alerts(check.form.parse_overrides().filter_map(|(_, offset)| offset.err())) }
            if count > ROWS_PER_PAGE {
                <div class="pl-row pl-small">
                    { render_page_button("Lower partitions", first > 0, first.saturating_sub(ROWS_PER_PAGE)) }
                    { render_page_button("Higher partitions", first + ROWS_PER_PAGE < count, first + ROWS_PER_PAGE) }
                </div>
            }
        </>
    };
    let has_paste = !check.parsed.topics.is_empty();
    let title = if has_paste { summarize_topic(check, count) } else { "Or type the offsets by hand".into() };
    html! { <div class="pl-understood">{ render_details(&title, has_paste, content) }</div> }
}
