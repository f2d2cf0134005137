//! Mock interviews. An [`InterviewSession`] runs a candidate's answers to an [`InterviewScript`] on the simulator.
//!
//! Questions are asked in script order, each only if its condition holds after the earlier answers, so every path ends.

mod overview;
mod runner;
mod script;
mod session;

use alloc::rc::Rc;

pub use overview::InterviewOverview;
pub use script::{AnswerForm, ChartKind, InterviewScript, ScriptMove};
pub use session::{END_EVIDENCE, InterviewSession, encode_answer};

use crate::prelude::*;
use crate::scenario::Scenario;

/// The questions, answers and grades so far. In its text, `` `code` `` is the only markup.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    /// Oldest first. Until there is a verdict, the last turn is open.
    pub turns: Vec<Rc<Turn>>,
    pub grades: Vec<PointGrade>,
    /// Set when no question is left.
    pub verdict: Option<MoveOutcome>,
}

/// One question and its answers.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    pub form: AnswerForm,
    pub question: MoveOutcome,
    /// The outcome of each selected option.
    pub answers: Vec<MoveOutcome>,
    /// The outcome of the question's `then` move.
    pub result: Option<MoveOutcome>,
    /// The story so far and the index of this turn's first step in it, if the turn added a step.
    pub story: Option<(Rc<Scenario>, usize)>,
}

/// The outcome of one move.
#[derive(Clone, Debug, Default)]
pub struct MoveOutcome {
    /// The move's `text`.
    pub label: String,
    /// The rendered wording. Empty if no wording's condition holds.
    pub description: String,
    pub readings: Vec<GaugeReading>,
    pub chart: Option<BarChart>,
}

/// The value of a gauge.
#[derive(Clone, Debug)]
pub struct GaugeReading {
    pub label: String,
    pub value: String,
    /// `None` if the gauge has no alert condition.
    pub is_unhealthy: Option<bool>,
}

/// One value for each partition.
#[derive(Clone, Debug)]
pub struct BarChart {
    pub kind: ChartKind,
    pub values: Vec<u64>,
}

/// The grade for one rubric point.
#[derive(Clone, Debug)]
pub struct PointGrade {
    pub point_id: String,
    pub is_earned: bool,
    pub feedback: String,
}
