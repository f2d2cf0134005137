//! Interview practice: mock interviews, generated drills, review cards and study progress.

mod content;
pub mod course_progress;
pub mod drill;
pub mod interview;
mod library;
mod progress;

pub use content::{Card, Flaw, Sentence, StudyTopic, format_anki_export};
pub use library::{Library, Proficiency, TopicScore};
pub use progress::{AnswerRecord, Clock, ProgressError, StudyProgress};
use serde::Deserialize;

use crate::prelude::*;
use crate::random::Random;
use crate::scenario::{Command, Scenario, Step};
use crate::template::{Span, Tone};

/// One option of a multiple-choice question.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuizOption {
    pub text: String,
    #[serde(default, rename = "right")]
    pub is_correct: bool,
    /// Why the option is correct, or the misconception that leads to it.
    #[serde(rename = "why")]
    pub explanation: String,
}

/// Splits `text` into plain and `` `code` `` spans.
pub fn parse_code_spans(text: &str) -> Vec<Span> {
    let spans = text.split('`').zip([Tone::Plain, Tone::Code].into_iter().cycle());
    spans.filter(|(text, _)| !text.is_empty()).map(|(text, tone)| Span { text: text.into(), tone }).collect()
}

/// Appends a step with no title or caption to `story`, and returns it.
fn push_step(story: &mut Scenario, commands: Vec<Command>) -> &mut Step {
    let name = format!("s{}", story.steps.len() + 1);
    story.steps.push_mut(Step { name, commands, ..Step::default() })
}

/// Returns the RNG stream for `name`, which is independent of every other name's stream.
pub(crate) fn create_rng(seed: u32, name: &str) -> Random {
    Random::new(seed.into(), const_fnv1a_hash::fnv1a_hash_str_64(name))
}
