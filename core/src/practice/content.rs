//! Study topics, review cards and "spot the flaw" exercises.

use serde::Deserialize;

use super::{QuizOption, create_rng, parse_code_spans};
use crate::prelude::*;
use crate::template::Tone;

/// A subject area that groups cards, drills, flaws and rubric points.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudyTopic {
    pub id: String,
    pub title: String,
    /// The name of the topic's first lesson page, without `.html`.
    pub lesson: String,
    /// An optional topic is never recommended as the next one to study.
    #[serde(default)]
    pub optional: bool,
}

/// A flashcard.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Card {
    /// Part of the progress key, so it must not change.
    pub id: String,
    pub topic: String,
    /// The name of the page that teaches the card, without `.html`.
    pub lesson: String,
    pub front: String,
    pub back: String,
    /// The misconception that the card corrects.
    pub myth: Option<String>,
}

impl Card {
    /// The card's key in [`StudyProgress`](super::StudyProgress).
    pub fn progress_key(&self) -> String {
        format!("card/{}", self.id)
    }
}

/// Formats `cards` for Anki's text importer. GUIDs are stable, so a later import updates the existing notes.
pub fn format_anki_export(cards: &[Card]) -> String {
    let mut text = String::from(
        "#separator:tab\n#html:true\n#notetype:Basic\n#deck:Kafka partitions\n#guid column:1\n#tags column:4\n",
    );
    for Card { id, topic, front, back, .. } in cards {
        text += &format!("partition-lab-{id}\t{}\t{}\tkafka::{topic}\n", format_field(front), format_field(back));
    }
    text
}

/// Converts `text` to HTML with no tab, line break or quotation mark, so that the field needs no quoting.
fn format_field(text: &str) -> String {
    let escape_character = |character| match character {
        '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => format!("&#{};", u32::from(character)),
        _ => character.into(),
    };
    let spans = parse_code_spans(text).into_iter().map(|span| {
        let html: String = span.text.chars().map(escape_character).collect();
        if span.tone == Tone::Code { format!("<code>{html}</code>") } else { html }
    });
    spans.collect()
}

/// A "spot the flaw" exercise: an answer with one incorrect sentence to find and correct.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flaw {
    /// Part of the progress key, so it must not change.
    pub id: String,
    pub topic: String,
    pub lesson: String,
    pub question: String,
    /// Exactly one sentence is flawed.
    pub answer: Vec<Sentence>,
    /// Exactly one fix is correct.
    pub fixes: Vec<QuizOption>,
}

/// One sentence of a flawed answer.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sentence {
    pub text: String,
    #[serde(default)]
    pub flawed: bool,
    /// Why the sentence is correct, or a hint if it is flawed.
    #[serde(rename = "why")]
    pub explanation: String,
}

impl Flaw {
    /// The flaw's key in [`StudyProgress`](super::StudyProgress).
    pub fn progress_key(&self) -> String {
        format!("flaw/{}", self.id)
    }

    /// Returns `fixes` in an order determined by `seed`.
    pub fn shuffle_fixes(&self, seed: u32) -> Vec<QuizOption> {
        let mut fixes = self.fixes.clone();
        create_rng(seed, &self.id).shuffle(&mut fixes);
        fixes
    }
}
