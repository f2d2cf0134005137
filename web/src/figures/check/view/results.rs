//! The summary, the estimates, the diagnosis and the plan.

use partition_lab_core::forecast::{
    CatchUpWait, Diagnosis, Forecast, ForecastDocument, ResizeStrategy, RiskStatus, TargetEstimate, find_busiest,
};
use partition_lab_core::format::{format_count, format_duration, format_thousands, truncate_text};
use partition_lab_core::template::Tone;
use partition_lab_core::text::forecast::{
    Instruction, PlanText, Statement, describe_bottleneck, describe_catch_up, describe_count_assumption,
    describe_findings, describe_load, describe_missing_inputs, describe_movement, describe_risk, describe_safe_moves,
    format_share,
};
use yew::{Html, html};

use super::{
    ViewContext, chart, keys, render_details, render_grid, render_plain_list, render_prose, render_prose_list,
    render_scroll_area, render_section,
};
use crate::figures::check::form::Field;
use crate::figures::check::key_list::WorkerTask;
use crate::figures::check::{CopySource, Msg};
use crate::widgets::{render_stat, render_toggle_button};

const MAX_KEY_ROWS: usize = 8;
const MAX_WAIT_ROWS: usize = 48;

pub(super) fn render_results(context: ViewContext<'_>) -> Html {
    let Some(forecast) = &context.check.forecast else {
        let text = match context.check.option_problems[..] {
            [] => "The answer appears here once there is a partition count. Type one above, or paste any output.",
            _ => "The answer will be back once the problem above is put right.",
        };
        return html! { <p class="pl-verdict pl-faint">{ text }</p> };
    };
    let (plan, missing_inputs) = (PlanText::new(forecast), describe_missing_inputs(forecast));
    let mut sections = [
        render_section("What would move", None, render_movement(context, forecast)),
        render_section("Load on each partition", None, render_load(forecast)),
        render_section("If offsets are versions", None, render_risk(context, forecast)),
        render_section("Has it happened already?", None, render_diagnosis(&forecast.diagnosis)),
    ];
    if forecast.diagnosis.verdict.has_misplaced_keys() {
        // Existing damage comes before the forecast.
        sections.rotate_right(1);
    }
    html! {
        <div class="pl-answer" aria-busy={context.check.keys.is_requerying().then_some("true")}>
            { render_summary(context, forecast, &plan) }
            { for sections }
            { render_section("The plan", Some("plan"), render_plan(context, &plan)) }
            if !missing_inputs.is_empty() {
                <div class="pl-unprinted">
                    { render_section("What would sharpen this answer", None, render_prose_list(&missing_inputs)) }
                </div>
            }
        </div>
    }
}

fn render_summary(context: ViewContext<'_>, forecast: &Forecast, plan: &PlanText) -> Html {
    let Forecast { from, to, target, ref load, ref diagnosis, .. } = *forecast;
    let uses_versions = context.check.options.depends.offset_versions;
    let shows_risk = uses_versions != Some(false) && to > from;
    let risk_label = match uses_versions {
        Some(_) => "of documents at risk if grown in place",
        None => "of documents at risk, if offsets are versions",
    };
    let risk_tone = if uses_versions.is_some() && target.at_risk > 0.0 { Tone::Rejected } else { Tone::Plain };
    let busiest_label =
        format!("of traffic on the busiest partition; now {}", format_share(find_busiest(&load.before).1));
    let (bottleneck, has_questions) = (describe_bottleneck(load), !plan.open_questions.is_empty());
    let tone = match plan.strategy {
        ResizeStrategy::Migrate => "rejected",
        _ if has_questions || bottleneck.is_some() => "plain",
        _ => "accepted",
    };
    let topic = forecast.topic.as_deref().unwrap_or("your topic");
    let change = if from == to { "at".into() } else { format!("from {from} to") };
    let render_titled_list = |title: &str, items: &[String]| {
        html! { if !items.is_empty() { <div><h3>{ title }</h3>{ render_prose_list(items) }</div> } }
    };
    html! {
        <section class="pl-verdict pl-stack" data-tone={tone}>
            <div class="pl-landing" data-focus="answer" tabindex="-1" aria-live="polite" aria-atomic="true">
                <p class="pl-label">
                    { format!("The answer for {topic}, {change} {}", format_count(to, "partition", "partitions")) }
                </p>
                <h2>{ plan.format_headline() }</h2>
            </div>
            if diagnosis.verdict.has_misplaced_keys() {
                <p class="pl-alert">{ describe_findings(diagnosis).into_iter().next() }</p>
            }
            if let Some(warning) = bottleneck { <p class="pl-alert">{ warning }</p> }
            if to != from {
                <div class="pl-stats">
                    { render_stat("of keys move", &format_share(target.keys_moved), Tone::Plain) }
                    { render_stat(&busiest_label, &format_share(target.busiest), Tone::Plain) }
                    if shows_risk { { render_stat(risk_label, &format_share(target.at_risk), risk_tone) } }
                </div>
            }
            if let Some(text) = describe_safe_moves(&target).filter(|_| shows_risk) { <p class="pl-hint">{ text }</p> }
            if let Some(assumption) = context.check.snapshot.as_ref().and_then(|snapshot| snapshot.count_assumption) {
                <p class="pl-hint">{ format!("Assumed: {}", describe_count_assumption(assumption)) }</p>
            }
            { render_titled_list("Answer these before you start", &plan.open_questions) }
            if has_questions {
                <div class="pl-row">{ context.render_button("Back to the questions", Msg::Focus("questions")) }</div>
            }
            { render_titled_list(plan.format_condition().as_deref().unwrap_or("Why"), &plan.reasons) }
            { render_titled_list("Before you decide", &plan.advice) }
            if !plan.steps.is_empty() {
                <div class="pl-row">{ context.render_button("Go to the steps", Msg::Focus("plan")) }</div>
            }
        </section>
    }
}

/// Renders the text of `statement`, then `details`, then its assumptions.
fn render_statement(statement: Statement, details: impl IntoIterator<Item = Html>) -> Html {
    html! {
        <>
            <p>{ statement.text }</p>
            { for details }
            if !statement.assumptions.is_empty() {
                <div class="pl-assumes">
                    <p class="pl-label">{ "This assumes" }</p>{ render_prose_list(&statement.assumptions) }
                </div>
            }
        </>
    }
}

fn render_key(key: &str) -> Html {
    html! { <code>{ truncate_text(key) }</code> }
}

fn render_route(before: u32, after: u32) -> Html {
    format!("{before} → {after}").into()
}

fn format_caption(title: &str, row_count: usize, max_rows: usize) -> String {
    let total = format_thousands(row_count as u64);
    if row_count > max_rows { format!("{title}: the first {max_rows} of {total}") } else { title.into() }
}

fn render_movement(context: ViewContext<'_>, forecast: &Forecast) -> Html {
    let headers = ["Count", "Keys moved", "Traffic moved", "Busiest partition", "At risk"];
    let column_count = if context.check.options.depends.offset_versions == Some(false) { 4 } else { 5 };
    let render_row = |target: &TargetEstimate| {
        let on_press = context.bind_message(Msg::SetText(Field::To, target.partitions.to_string()));
        let button = render_toggle_button(&target.partitions.to_string(), target.partitions == forecast.to, on_press);
        let shares = [target.keys_moved, target.traffic_moved, target.busiest, target.at_risk].map(format_share);
        [button].into_iter().chain(shares.map(Html::from)).take(column_count).collect()
    };
    let rows = forecast.nearby.iter().map(render_row);
    let table =
        render_grid("pl-table pl-nearby", "Nearby counts. Press one to try it.", &headers[..column_count], rows);
    let download = match (context.check.keys.task, forecast.moved_keys) {
        (WorkerTask::Exporting(byte_count), _) => keys::render_progress(context, "Listing moved keys", byte_count),
        (_, Some(key_count @ 1..)) => {
            let source = if context.check.keys.statistics().is_some() { "" } else { " of the dump" };
            let label = format!("Download the {}{source} as CSV", format_count(key_count, "moved key", "moved keys"));
            html! { <div class="pl-row">{ context.render_button(&label, Msg::DownloadMovedKeys) }</div> }
        }
        _ => Html::default(),
    };
    render_statement(describe_movement(forecast), [render_scroll_area("Nearby counts", table), download])
}

fn render_load(forecast: &Forecast) -> Html {
    let hot_keys = &forecast.load.hot_keys;
    let rows = hot_keys
        .iter()
        .map(|hot| vec![render_key(&hot.key), format_share(hot.share).into(), render_route(hot.before, hot.after)]);
    let caption = "Hot keys: each is more than an even share by itself";
    let table = html! { if !hot_keys.is_empty() { { render_grid("pl-table", caption, &["Key", "Traffic", "Partition"], rows) } } };
    render_statement(describe_load(forecast), [chart::render_load_chart(&forecast.load), table])
}

fn render_risk(context: ViewContext<'_>, forecast: &Forecast) -> Html {
    if context.check.options.depends.offset_versions == Some(false) {
        return html! { <p>{ "You said that no sink uses offsets as versions, so no document is at risk from them." }</p> };
    }
    let (documents, waits) = (&forecast.risk.documents, &forecast.catch_up.partitions);
    let render_offset = |offset: Option<u64>| Html::from(offset.map_or("unknown".into(), format_thousands));
    let render_document = |document: &ForecastDocument| {
        let status = match document.status {
            RiskStatus::Refused => html! { <span class="pl-bad">{ "✗ refused" }</span> },
            RiskStatus::AtRisk => html! { <span>{ "at risk" }</span> },
            RiskStatus::Safe => html! { <span class="pl-good">{ "✓ safe" }</span> },
            RiskStatus::Deleted => html! { <span class="pl-faint">{ "deleted" }</span> },
        };
        let [version, next_offset] = [document.version, document.next_offset].map(render_offset);
        vec![render_key(&document.key), status, render_route(document.before, document.after), version, next_offset]
    };
    let render_wait = |&CatchUpWait { partition, end_offset, must_pass, seconds }: &CatchUpWait| {
        let duration =
            seconds.map_or(if forecast.catch_up.rate.is_some() { "never" } else { "unknown" }.into(), format_duration);
        vec![partition.into(), render_offset(Some(end_offset)), render_offset(Some(must_pass)), duration.into()]
    };
    let document_table = (!documents.is_empty()).then(|| {
        let caption = format_caption("Keys in the dump, worst first", documents.len(), MAX_KEY_ROWS);
        let headers = ["Key", "Next write", "Partition", "Stored version", "Next offset"];
        let rows = documents.iter().take(MAX_KEY_ROWS).map(render_document);
        render_scroll_area("Keys in the dump", render_grid("pl-table pl-unbroken", &caption, &headers, rows))
    });
    let wait_table = (!waits.is_empty()).then(|| {
        let caption = format_caption("Partitions that would be behind", waits.len(), MAX_WAIT_ROWS);
        let rows = waits.iter().take(MAX_WAIT_ROWS).map(render_wait);
        let table =
            render_grid("pl-table pl-unbroken", &caption, &["Partition", "Next offset", "Must pass", "Takes"], rows);
        render_details("Time for each partition", false, render_scroll_area("Time for each partition", table))
    });
    html! {
        <>
            { render_statement(describe_risk(forecast), document_table) }
            <h3>{ "How long it would last" }</h3>
            { render_statement(describe_catch_up(forecast), wait_table) }
        </>
    }
}

fn render_diagnosis(diagnosis: &Diagnosis) -> Html {
    let mut findings = describe_findings(diagnosis).into_iter();
    let (verdict, split_keys) = (findings.next(), &diagnosis.split_keys);
    let caption = format_caption("Keys in more than one partition", split_keys.len(), MAX_KEY_ROWS);
    let rows = split_keys.iter().take(MAX_KEY_ROWS).map(|split| {
        let partitions: Vec<_> = split.partitions.iter().take(MAX_KEY_ROWS).map(u32::to_string).collect();
        vec![render_key(&split.key), partitions.join(", ").into()]
    });
    html! {
        <>
            <p>{ verdict }</p>
            { render_plain_list(None, findings) }
            if !split_keys.is_empty() { { render_grid("pl-table", &caption, &["Key", "Partitions"], rows) } }
        </>
    }
}

fn render_steps(context: ViewContext<'_>, steps: &[Instruction]) -> Html {
    html! {
        <ol class="pl-steps">
            for step in steps {
                <li><div class="pl-stack pl-tight">
                    <b>{ &step.title }</b>
                    <p>{ render_prose(&step.text) }</p>
                    if let Some(code) = &step.code { { context.render_code(code, &step.title) } }
                </div></li>
            }
        </ol>
    }
}

fn render_plan(context: ViewContext<'_>, plan: &PlanText) -> Html {
    let is_copied = context.check.last_copied == Some(CopySource::Markdown);
    html! {
        <>
            <div class="pl-row">
                { context.render_button(if is_copied { "Copied as Markdown" } else { "Copy as Markdown" }, Msg::CopyMarkdown) }
                { context.render_button("Print", Msg::Print) }
            </div>
            <p class="pl-alert">{ render_prose(&plan.rollback_warning) }</p>
            if let Some(condition) = plan.format_condition() { <p>{ condition }</p> }
            if !plan.steps.is_empty() {
                { render_steps(context, &plan.steps) }
                <h3>{ "What to watch" }</h3>
                { render_prose_list(&plan.watch) }
                <h3>{ "Verify the data" }</h3>
                { render_steps(context, &plan.verify) }
            }
        </>
    }
}
