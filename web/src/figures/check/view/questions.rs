//! The inputs for the partition counts, the producers and the topic's dependents.

use partition_lab_core::text::forecast::{PlanText, format_share};
use partition_lab_core::{Client, Problem};
use yew::{Html, html};

use super::{ViewContext, render_alerts, render_prose};
use crate::figures::check::form::{FROM_LABEL, Field, INTERVAL_LABEL, RATE_LABEL, SCHEMA_LABEL, TO_LABEL};
use crate::figures::check::{Msg, TopicCheck};
use crate::widgets::{render_choices, render_styled_button};

/// Questions and hints, in the order of `Form::dependencies`.
const QUESTIONS: [(&str, &str); 5] = [
    ("Does a sink use offsets as versions?", "The Elasticsearch and OpenSearch sink connectors do by default."),
    ("Is the topic compacted?", "Its `cleanup.policy` includes `compact`."),
    ("Is it joined with another topic?", "As in Kafka Streams or ksqlDB, where both need the same count."),
    ("Do consumers keep local state?", "State stores, counters or caches that are held by partition."),
    ("Does the order of a key’s records matter?", "It does if a later record replaces an earlier one."),
];
const COMPACTION_INDEX: usize = 1;
const ANSWERS: [Option<bool>; 3] = [Some(true), Some(false), None];
const PERIOD_OPTIONS: &[(&str, &str)] = &[("", "second"), ("60", "minute"), ("3600", "hour"), ("86400", "day")];
const ENCODING_OPTIONS: &[(&str, &str)] = &[
    ("", "Not sure"),
    ("string", "String (UTF-8)"),
    ("int32", "Integer (4 bytes)"),
    ("int64", "Long (8 bytes)"),
    ("hex", "Bytes, given as hex"),
    ("avro-string", "Avro string"),
    ("avro-long", "Avro long"),
];
const RESET_OPTIONS: &[(&str, &str)] = &[
    ("", "Not sure"),
    ("latest", "latest (the default)"),
    ("earliest", "earliest"),
    ("by_duration", "by_duration"),
    ("none", "none"),
];

/// The placeholder shows `default_count`, which applies while the input is empty.
fn render_count_input(context: ViewContext<'_>, label: &str, field: Field, default_count: Option<u32>) -> Html {
    html! {
        <label class="pl-field">
            <span>{ label }</span>
            <input type="text" inputmode="numeric" autocomplete="off" placeholder={default_count.map(|count| count.to_string())}
                value={context.check.form.text(field).to_owned()} oninput={context.bind_input(field)} />
        </label>
    }
}

fn is_count_problem(problem: &Problem) -> bool {
    [FROM_LABEL, TO_LABEL].contains(&&*problem.path)
}

/// Renders the two partition counts and a one-line summary of the result.
pub(super) fn render_counts(context: ViewContext<'_>) -> Html {
    let TopicCheck { snapshot, forecast, option_problems, .. } = context.check;
    let summary = match (forecast, option_problems.first()) {
        (Some(forecast), _) => {
            let headline = PlanText::new(forecast).format_headline();
            format!("{} of keys would move. {headline}.", format_share(forecast.target.keys_moved))
        }
        (None, Some(problem)) => format!("The answer is waiting for “{}”.", problem.path),
        (None, None) => "Type the count, or let a paste below fill it in.".into(),
    };
    let has_questions = forecast.as_ref().is_some_and(|forecast| !forecast.plan.open_questions.is_empty());
    let (label, target) =
        if has_questions { ("Answer the questions", "questions") } else { ("Go to the answer", "answer") };
    html! {
        <>
            <div class="pl-fields">
                { render_count_input(context, FROM_LABEL, Field::From, snapshot.as_ref().map(|snapshot| snapshot.partition_count)) }
                { render_count_input(context, TO_LABEL, Field::To, forecast.as_ref().map(|forecast| forecast.to)) }
            </div>
            { render_alerts(option_problems.iter().filter(|problem| is_count_problem(problem)).cloned()) }
            <div class="pl-gist">
                <p>{ summary }</p>
                { render_styled_button("pl-button pl-primary", label, forecast.is_some(), context.bind_message(Msg::Focus(target))) }
            </div>
        </>
    }
}

pub(super) fn render_producer_inputs(context: ViewContext<'_>) -> Html {
    let TopicCheck { form, snapshot, option_problems, .. } = context.check;
    let has_two_readings = snapshot.as_ref().is_some_and(|snapshot| snapshot.compute_offset_deltas().is_some());
    let client_options: Vec<_> =
        [("", "Not sure")].into_iter().chain(Client::ALL.map(|client| (client.name(), client.label()))).collect();
    html! {
        <>
            <div class="pl-fields">
                { context.render_input(RATE_LABEL, Field::Rate, true) }
                { context.render_menu("In each", Field::RatePeriod, PERIOD_OPTIONS) }
                if has_two_readings || !form.text(Field::ReadingInterval).is_empty() {
                    { context.render_input(INTERVAL_LABEL, Field::ReadingInterval, true) }
                }
            </div>
            <div class="pl-fields">
                { context.render_menu("Client library", Field::Client, &client_options) }
                { context.render_menu("Key encoding", Field::Encoding, ENCODING_OPTIONS) }
                if form.text(Field::Encoding).starts_with("avro") {
                    { context.render_input(SCHEMA_LABEL, Field::SchemaId, true) }
                }
            </div>
            { render_alerts(option_problems.iter().filter(|problem| !is_count_problem(problem)).cloned()) }
        </>
    }
}

pub(super) fn render_dependencies(context: ViewContext<'_>) -> Html {
    let render_question = |(index, (question, hint)): (usize, (&str, &str))| {
        let pasted_answer = context.check.topic.is_compacted().filter(|_| index == COMPACTION_INDEX);
        let selected =
            ANSWERS.iter().position(|&answer| answer == context.check.form.dependencies[index].or(pasted_answer));
        let hint = match pasted_answer {
            Some(true) => "Your paste shows `compact` in its `cleanup.policy`.",
            Some(false) => "Your paste shows no `compact` in its `cleanup.policy`.",
            None => hint,
        };
        let on_select = context.send.reform(move |choice: usize| Msg::SetDependency { index, answer: ANSWERS[choice] });
        html! {
            <div class="pl-question">
                <div><p>{ question }</p><p class="pl-hint">{ render_prose(hint) }</p></div>
                { render_choices(question, &["Yes", "No", "Not sure"], selected, &on_select) }
            </div>
        }
    };
    html! {
        <>
            <div class="pl-fields">
                { context.render_menu("The consumers’ auto.offset.reset", Field::OffsetReset, RESET_OPTIONS) }
            </div>
            <div>{ for QUESTIONS.into_iter().enumerate().map(render_question) }</div>
        </>
    }
}
