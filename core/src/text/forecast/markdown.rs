//! Renders a forecast and its plan as Markdown, for a ticket or a runbook.

use super::{
    Instruction, PlanText, Statement, describe_catch_up, describe_findings, describe_load, describe_movement,
    describe_risk, format_share,
};
use crate::forecast::{Forecast, HotKeyShare};
use crate::format::truncate_text_to;
use crate::prelude::*;

const TABLE_HEADER: &str =
    "| Partitions | Keys moved | Traffic moved | Busiest partition | At risk |\n|--:|--:|--:|--:|--:|";

/// Returns at least `min_length` backticks, and more than the longest run of them in `text`.
fn build_fence(text: &str, min_length: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).fold(min_length, usize::max))
}

/// Formats untrusted `text` as a code span, which disables markup.
fn format_code_span(text: &str) -> String {
    let (text, fence) = (truncate_text_to(text, 249).replace(char::is_control, "\u{fffd}"), build_fence(text, 1));
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Replaces the untrusted text between curly quotes with a code span.
fn escape_quotation(text: &str) -> String {
    match text.split_once('“').and_then(|(before, rest)| Some((before, rest.rsplit_once('”')?))) {
        Some((before, (quoted, after))) => format!("{before}{}{after}", format_code_span(quoted)),
        None => text.into(),
    }
}

/// Returns an empty string if there are no `items`.
fn format_list(heading: &str, items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!("{heading}\n\n- {}\n\n", items.join("\n- ")) }
}

fn format_statement(heading: &str, Statement { text, assumptions }: Statement) -> String {
    format!("{heading}\n\n{text}\n\n{}", format_list("This assumes:", &assumptions))
}

/// Returns an empty string if there are no `steps`.
fn format_steps(heading: &str, steps: &[Instruction]) -> String {
    let format_step = |(Instruction { title, text, code }, number): (&Instruction, u32)| {
        let code = code.as_ref().map_or_default(|code| format!("{0}\n{code}\n{0}\n\n", build_fence(code, 3)));
        format!("### {number}. {title}\n\n{text}\n\n{code}")
    };
    let body: String = steps.iter().zip(1..).map(format_step).collect();
    if steps.is_empty() { body } else { format!("{heading}\n\n{body}") }
}

/// Renders the plan, followed by the estimates and the diagnosis.
pub fn render_markdown(forecast: &Forecast) -> String {
    let plan = PlanText::new(forecast);
    let topic = forecast.topic.as_deref().map_or("the topic".into(), format_code_span);
    let format_hot_key = |hot: &HotKeyShare| format!("{}: {}", format_code_span(&hot.key), format_share(hot.share));
    let findings = describe_findings(&forecast.diagnosis).into_iter().map(|finding| escape_quotation(&finding));
    let mut table = String::from(TABLE_HEADER);
    for target in &forecast.nearby {
        let shares = [target.keys_moved, target.traffic_moved, target.busiest, target.at_risk].map(format_share);
        table += &format!("\n| {} | {} |", target.partitions, shares.join(" | "));
    }
    // Each section that is not empty ends with a blank line.
    let sections = [
        format!("# Plan for {topic}: {} to {} partitions\n\n", forecast.from, forecast.to),
        format!("**{}.**\n\n", plan.format_headline()),
        format_list("Answer these before you start:", &plan.open_questions),
        format_list(plan.format_condition().as_deref().unwrap_or("Why:"), &plan.reasons),
        format!("> {}\n\n", plan.rollback_warning),
        format_list("## Before you decide", &plan.advice),
        format_steps("## Steps", &plan.steps),
        format_list("## What to watch", &plan.watch),
        format_steps("## Verify the data", &plan.verify),
        format_statement("## What moves", describe_movement(forecast)),
        format_statement("## Load", describe_load(forecast)),
        format_list("Hot keys:", &Vec::from_iter(forecast.load.hot_keys.iter().map(format_hot_key))),
        format_statement("## If offsets are versions", describe_risk(forecast)),
        format_statement("### Catching up", describe_catch_up(forecast)),
        format!("## Nearby counts\n\n{table}\n\n"),
        format_list("## Diagnosis", &Vec::from_iter(findings)),
    ];
    format!("{}\n", sections.concat().trim_end())
}
