//! The JSON format of an interview script.

use serde::Deserialize;

use crate::prelude::*;
use crate::scenario::{Command, ConditionalText, Scenario};

/// One interview. Its conditions extend those of captions: `@id` holds once move `id` has run, `@a>b` holds if no `b`
/// has run since `a`, and `|` separates alternatives.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InterviewScript {
    pub id: String,
    /// Initial states. The seed selects one.
    pub cases: Vec<ScriptMove>,
    /// Moves that a batch can `use`.
    #[serde(default)]
    pub routines: Vec<ScriptMove>,
    pub gauges: Vec<Gauge>,
    pub questions: Vec<Question>,
    /// Runs after the last question.
    pub verdict: ScriptMove,
    /// A 30-second model answer.
    pub short: String,
    /// The paragraphs of a 2-minute model answer.
    pub long: Vec<String>,
}

/// A question, its options and its rubric.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    #[serde(rename = "if")]
    pub condition: Option<String>,
    /// The interviewer's move.
    pub ask: ScriptMove,
    #[serde(default)]
    pub form: AnswerForm,
    /// The maximum number of options in a `plan` or `evidence` answer.
    #[serde(rename = "most")]
    pub max_selections: Option<u32>,
    pub options: Vec<ScriptMove>,
    /// Runs once the answer is complete.
    pub then: Option<ScriptMove>,
    /// Graded after `then`.
    #[serde(default)]
    pub points: Vec<RubricPoint>,
}

/// How a question is answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AnswerForm {
    /// One option.
    #[default]
    One,
    /// An ordered list of options, submitted together.
    Plan,
    /// One option at a time. Each outcome is shown before the next selection.
    Evidence,
}

/// Commands to run, and the wording of their outcome.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScriptMove {
    pub id: String,
    /// The label of an option, or the title of a step.
    pub text: String,
    /// An option is offered only if this holds.
    #[serde(rename = "if")]
    pub condition: Option<String>,
    /// Replaces the world.
    pub scenario: Option<Scenario>,
    /// For an option: the id of an earlier move. The history is replayed with this move inserted before that one.
    pub before: Option<String>,
    pub run: Vec<CommandBatch>,
    /// The first wording whose condition holds is used. A wording that states an outcome has that outcome as its
    /// condition, so the tests fail if the simulator disagrees.
    pub say: Vec<ConditionalText>,
    /// Ids of the gauges to read.
    pub gauges: Vec<String>,
    pub chart: Option<ChartKind>,
}

/// A routine and commands, to run if `condition` holds.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommandBatch {
    #[serde(rename = "if")]
    pub condition: Option<String>,
    #[serde(rename = "use")]
    pub routine: Option<String>,
    pub commands: Vec<Command>,
}

/// A metric that a move can show.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gauge {
    pub id: String,
    pub label: String,
    /// A template.
    pub value: String,
    /// Holds if the value is unhealthy. Without it, the value is neutral.
    #[serde(rename = "bad")]
    pub alert_condition: Option<String>,
}

/// The metric to plot for each partition of the first topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ChartKind {
    Records,
    /// The first consumer group's lag.
    Lag,
}

/// A grading criterion.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RubricPoint {
    /// Part of the progress key, so it must not change.
    pub id: String,
    #[serde(rename = "if")]
    pub condition: String,
    /// The feedback template if `condition` holds.
    pub strong: String,
    /// The feedback template otherwise.
    pub missed: String,
}
