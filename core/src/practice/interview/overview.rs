//! An interview's metadata, and its scores in study progress.

use serde::Deserialize;

use super::PointGrade;
use crate::practice::{AnswerRecord, StudyProgress};
use crate::prelude::*;

/// What the menu and the topic scores need, without parsing the script.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InterviewOverview {
    /// The script's id. Links and progress keys contain it, so it must not change.
    pub id: String,
    /// The opening question.
    pub title: String,
    /// One line for the menu.
    pub summary: String,
    /// The context that is shown with the opening question.
    pub brief: String,
    /// What a rehearsed answer should cover.
    pub checklist: Vec<ChecklistItem>,
    /// One entry for each rubric point of the script.
    pub points: Vec<PointMetadata>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChecklistItem {
    pub text: String,
    pub lesson: String,
}

/// The topic and lesson of a rubric point.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PointMetadata {
    pub id: String,
    pub topic: String,
    pub lesson: String,
}

impl InterviewOverview {
    /// A rubric point's key in [`StudyProgress`].
    pub fn progress_key(&self, point_id: &str) -> String {
        format!("interview/{}/{point_id}", self.id)
    }

    /// Records the `grades` of a finished session under one timestamp, later than any earlier session's.
    pub fn record_grades(&self, grades: &[PointGrade], progress: &mut StudyProgress, now_ms: u64) {
        let timestamp_ms = self.last_answers(progress).map(|answer| answer.timestamp_ms + 1).fold(now_ms, u64::max);
        for grade in grades {
            progress.record_answer(&self.progress_key(&grade.point_id), grade.is_earned, timestamp_ms);
        }
    }

    /// The number of points earned and the number graded in the latest session.
    pub fn last_score(&self, progress: &StudyProgress) -> Option<(u32, u32)> {
        let timestamp_ms = self.last_answers(progress).map(|answer| answer.timestamp_ms).max()?;
        let answers = self.last_answers(progress).filter(|answer| answer.timestamp_ms == timestamp_ms);
        Some(answers.fold((0, 0), |(earned, total), answer| (earned + u32::from(answer.is_correct), total + 1)))
    }

    fn last_answers<'a>(&self, progress: &'a StudyProgress) -> impl Iterator<Item = &'a AnswerRecord> {
        self.points.iter().filter_map(|point| progress.answers(&self.progress_key(&point.id)).last())
    }
}
