//! Words a [`Forecast`]: statements, findings, the plan, shell commands and Markdown.
//!
//! Backticks mark code in all text except diagnosis findings, which may quote a key.

mod findings;
mod instructions;
mod markdown;
mod plan;
mod statements;

use serde::Serialize;

pub use self::findings::describe_findings;
pub use self::instructions::{Instruction, list_paste_commands};
pub use self::markdown::render_markdown;
pub use self::plan::PlanText;
pub use self::statements::{
    Statement, describe_bottleneck, describe_catch_up, describe_count_assumption, describe_load,
    describe_missing_inputs, describe_movement, describe_risk, describe_safe_moves,
};
use crate::forecast::{CatchUp, Diagnosis, Forecast, ForecastLoad, ForecastOutcome, Risk, TargetEstimate};
use crate::format::format_count;
use crate::parser::ParseDiagnostic;
use crate::prelude::*;

/// A forecast with its wording and the parser's diagnostics.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ForecastResult<'a> {
    #[serde(flatten)]
    forecast: &'a Forecast,
    movement: Statement,
    load: WithStatement<'a, ForecastLoad>,
    risk: WithStatement<'a, Risk>,
    catch_up: WithStatement<'a, CatchUp>,
    /// The target and other counts near it, in ascending order.
    nearby: &'a [TargetEstimate],
    diagnosis: WithFindings<'a>,
    plan: PlanText,
    /// What each missing input would add.
    missing: Vec<String>,
    markdown: String,
    problems: &'a [ParseDiagnostic],
    notices: &'a [ParseDiagnostic],
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "{T}"))]
struct WithStatement<'a, T> {
    #[serde(flatten)]
    data: &'a T,
    statement: Statement,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Diagnosis"))]
struct WithFindings<'a> {
    #[serde(flatten)]
    data: &'a Diagnosis,
    /// The first states the verdict.
    findings: Vec<String>,
}

impl<'a> From<&'a ForecastOutcome> for ForecastResult<'a> {
    fn from(ForecastOutcome { forecast, problems, notices }: &'a ForecastOutcome) -> Self {
        Self {
            forecast,
            movement: describe_movement(forecast),
            load: WithStatement { data: &forecast.load, statement: describe_load(forecast) },
            risk: WithStatement { data: &forecast.risk, statement: describe_risk(forecast) },
            catch_up: WithStatement { data: &forecast.catch_up, statement: describe_catch_up(forecast) },
            nearby: &forecast.nearby,
            diagnosis: WithFindings { data: &forecast.diagnosis, findings: describe_findings(&forecast.diagnosis) },
            plan: PlanText::new(forecast),
            missing: describe_missing_inputs(forecast),
            markdown: render_markdown(forecast),
            problems,
            notices,
        }
    }
}

/// Formats a share from 0 to 1 as a percentage, with one decimal below 10% and above 99%. Never rounds to 0% or 100%.
pub fn format_share(share: f64) -> String {
    match (share * 1000.0 + 0.5) as u64 {
        0 if share > 1e-12 => "under 0.1%".into(),
        1000 if share < 1.0 - 1e-12 => "over 99.9%".into(),
        tenths @ (1..100 | 991..1000) if tenths % 10 != 0 => format!("{}.{}%", tenths / 10, tenths % 10),
        _ => format!("{}%", (share * 100.0 + 0.5) as u64),
    }
}

fn format_partitions(count: impl Into<u64>) -> String {
    format_count(count, "partition", "partitions")
}
