//! Study progress, and its synchronisation with a store that several tabs share.
//!
//! Progress is a grow-only set of answers. A merge is a set union, so it is commutative and idempotent. Schedules and
//! scores are derived from the set and are never stored.

use serde::{Deserialize, Serialize, Serializer};

use crate::error::Problem;
use crate::prelude::*;
use crate::{input, limits};

/// The last ms of the year 9999.
const MAX_TIMESTAMP_MS: u64 = 253_402_300_799_999;
const DAY_MS: u64 = 86_400_000;

/// One recorded answer, serialised as an array of its fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "(String, u64, bool)")]
pub struct AnswerRecord {
    /// The progress key of the item that was answered, such as `card/shrink`.
    pub key: String,
    /// Unix time in ms.
    pub timestamp_ms: u64,
    pub is_correct: bool,
}

impl From<(String, u64, bool)> for AnswerRecord {
    fn from((key, timestamp_ms, is_correct): (String, u64, bool)) -> Self {
        Self { key, timestamp_ms, is_correct }
    }
}

impl Serialize for AnswerRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.key, self.timestamp_ms, self.is_correct).serialize(serializer)
    }
}

/// The day of the reader's real interview: a last-writer-wins register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct InterviewDate {
    #[serde(rename = "chosen")]
    updated_ms: u64,
    day: Option<u32>,
}

/// The current time and time zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// Unix time in ms.
    pub now_ms: u64,
    /// Local time minus UTC.
    pub offset_minutes: i32,
}

impl Clock {
    /// Converts `timestamp_ms` to a local day, counted from 1 January 1970.
    pub fn to_local_day(self, timestamp_ms: u64) -> u32 {
        (timestamp_ms.saturating_add_signed(i64::from(self.offset_minutes) * 60_000) / DAY_MS) as u32
    }

    pub fn today(self) -> u32 {
        self.to_local_day(self.now_ms)
    }
}

/// Every recorded answer, and the interview date.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudyProgress {
    version: u32,
    #[serde(default)]
    interview: InterviewDate,
    /// Sorted and deduplicated. Answers with unknown keys are preserved.
    answers: Vec<AnswerRecord>,
}

impl Default for StudyProgress {
    fn default() -> Self {
        Self { version: Self::VERSION, interview: InterviewDate::default(), answers: Vec::new() }
    }
}

/// Text that cannot be parsed as [`StudyProgress`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProgressError {
    #[error("it is in format version {0}, from a newer release, and this one reads version {v}", v = StudyProgress::VERSION)]
    NewerVersion(u32),
    #[error("it is damaged, or is not progress from this page ({0})")]
    Invalid(#[from] Problem),
}

impl StudyProgress {
    const VERSION: u32 = 1;

    /// Parses and validates stored or exported progress.
    pub fn from_json(text: &str) -> Result<Self, ProgressError> {
        limits::PROGRESS_BYTES.check_field("", text.len() as u64)?;
        if let Some(version) = input::read_format_version(text).filter(|&version| version > Self::VERSION) {
            return Err(ProgressError::NewerVersion(version));
        }
        let mut progress: Self = input::from_json(text)?;
        if progress.version != Self::VERSION {
            return Err(Problem::invalid_value("version", Self::VERSION, progress.version).into());
        }
        let check_date = |path, value: u64, max| {
            (value <= max).ok_or_else(|| Problem::invalid_value(path, "a date no later than the year 9999", value))
        };
        progress.answers.iter().try_for_each(|answer| check_date("answers", answer.timestamp_ms, MAX_TIMESTAMP_MS))?;
        check_date("interview.chosen", progress.interview.updated_ms, MAX_TIMESTAMP_MS)?;
        check_date("interview.day", progress.interview.day.unwrap_or(0).into(), MAX_TIMESTAMP_MS / DAY_MS)?;
        progress.normalize_answers();
        Ok(progress)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn answer_count(&self) -> usize {
        self.answers.len()
    }

    /// The answers recorded under `key`, oldest first.
    pub fn answers(&self, key: &str) -> &[AnswerRecord] {
        let rest = &self.answers[self.answers.partition_point(|answer| answer.key.as_str() < key)..];
        &rest[..rest.partition_point(|answer| answer.key == key)]
    }

    /// Adds an answer at the first timestamp from `now_ms` that `key` has not used, which keeps answers distinct.
    pub fn record_answer(&mut self, key: &str, is_correct: bool, now_ms: u64) {
        let used_timestamps = self.answers(key).iter().map(|answer| answer.timestamp_ms);
        let timestamp_ms = used_timestamps.fold(now_ms, |candidate, used| candidate + u64::from(used == candidate));
        let answer = AnswerRecord { key: key.into(), timestamp_ms: timestamp_ms.min(MAX_TIMESTAMP_MS), is_correct };
        if let Err(index) = self.answers.binary_search(&answer) {
            self.answers.insert(index, answer);
        }
    }

    /// The day of the real interview, unless it is before `today`.
    pub fn interview_day(&self, today: u32) -> Option<u32> {
        self.interview.day.filter(|&day| day >= today)
    }

    /// Replaces the interview day, even if `now_ms` is earlier than the previous update.
    pub fn set_interview_day(&mut self, day: Option<u32>, now_ms: u64) {
        self.interview =
            InterviewDate { updated_ms: now_ms.max(self.interview.updated_ms + 1).min(MAX_TIMESTAMP_MS), day };
    }

    /// Merges `other` into `self`, and returns the number of answers added.
    pub fn merge(&mut self, other: &Self) -> usize {
        let old_count = self.answer_count();
        self.interview = self.interview.max(other.interview);
        self.answers.extend_from_slice(&other.answers);
        self.normalize_answers();
        self.answer_count() - old_count
    }

    /// Merges the `stored` JSON, and returns the JSON to write back if the store is out of date.
    ///
    /// Call it before each write and after another tab writes, so that a write lost in a race is repeated. After an
    /// error, the store must not be written.
    pub fn sync(&mut self, stored: Option<&str>) -> Result<Option<String>, ProgressError> {
        let stored = stored.map(Self::from_json).transpose()?.unwrap_or_default();
        self.merge(&stored);
        Ok((*self != stored).then(|| self.to_json()))
    }

    fn normalize_answers(&mut self) {
        self.answers.sort_unstable();
        self.answers.dedup();
    }
}
