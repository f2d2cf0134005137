//! The practice content, and scores by topic.

use super::drill::DrillKind;
use super::interview::InterviewOverview;
use super::{Card, Flaw, StudyProgress, StudyTopic};
use crate::format::compute_percent;
use crate::prelude::*;

/// A score counts only this many of the latest answers to each kind of drill.
const SCORED_DRILL_ANSWERS: usize = 3;
/// A topic is weak below this percentage of correct answers.
const MIN_CORRECT_PERCENT: u64 = 70;
/// A topic is strong only if at least this percentage of it has been answered.
const MIN_ANSWERED_PERCENT: u64 = 50;

/// All practice content except drills and interview scripts.
#[derive(Debug)]
pub struct Library {
    /// In course order.
    pub topics: Vec<StudyTopic>,
    pub cards: Vec<Card>,
    pub flaws: Vec<Flaw>,
    pub interviews: Vec<InterviewOverview>,
}

/// Counts of the latest answers to one topic's cards, drills, flaws and rubric points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TopicScore<'a> {
    pub topic: &'a StudyTopic,
    pub correct: u32,
    pub incorrect: u32,
    pub unanswered: u32,
    /// The lesson of the latest incorrect answer, or else the topic's first lesson.
    pub lesson: &'a str,
}

/// A topic's rating, in descending order of study priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proficiency {
    Weak,
    Untried,
    Started,
    Strong,
}

impl TopicScore<'_> {
    fn correct_percent(&self) -> u64 {
        compute_percent(self.correct.into(), (self.correct + self.incorrect).into())
    }

    pub fn proficiency(&self) -> Proficiency {
        let answered = u64::from(self.correct + self.incorrect);
        match compute_percent(answered, answered + u64::from(self.unanswered)) {
            _ if answered == 0 => Proficiency::Untried,
            _ if self.correct_percent() < MIN_CORRECT_PERCENT => Proficiency::Weak,
            ..MIN_ANSWERED_PERCENT => Proficiency::Started,
            _ => Proficiency::Strong,
        }
    }

    /// Returns the topic's drill with the fewest answers.
    pub fn recommend_drill(&self, progress: &StudyProgress) -> Option<DrillKind> {
        let kinds = DrillKind::ALL.into_iter().filter(|kind| kind.topic_id() == self.topic.id);
        kinds.min_by_key(|kind| progress.answers(&kind.progress_key()).len())
    }
}

impl Library {
    /// Returns a score for each of `topics`.
    pub fn score_topics(&self, progress: &StudyProgress) -> Vec<TopicScore<'_>> {
        self.topics.iter().map(|topic| self.score_topic(topic, progress)).collect()
    }

    fn score_topic<'a>(&'a self, topic: &'a StudyTopic, progress: &StudyProgress) -> TopicScore<'a> {
        let mut score = TopicScore { topic, correct: 0, incorrect: 0, unanswered: 0, lesson: &topic.lesson };
        let mut last_incorrect_ms = 0;
        let mut add_item = |topic_id: &str, key: String, lesson: &'a str, scored_count: usize, is_required: bool| {
            if topic_id != topic.id {
                return;
            }
            let answers = progress.answers(&key);
            score.unanswered += if is_required { scored_count.saturating_sub(answers.len()) as u32 } else { 0 };
            for answer in answers.iter().rev().take(scored_count) {
                *if answer.is_correct { &mut score.correct } else { &mut score.incorrect } += 1;
                if !answer.is_correct && answer.timestamp_ms >= last_incorrect_ms {
                    (last_incorrect_ms, score.lesson) = (answer.timestamp_ms, lesson);
                }
            }
        };
        self.cards.iter().for_each(|card| add_item(&card.topic, card.progress_key(), &card.lesson, 1, true));
        self.flaws.iter().for_each(|flaw| add_item(&flaw.topic, flaw.progress_key(), &flaw.lesson, 1, true));
        for kind in DrillKind::ALL {
            add_item(kind.topic_id(), kind.progress_key(), &topic.lesson, SCORED_DRILL_ANSWERS, true);
        }
        // No session reaches every rubric point, so points do not count as unanswered.
        for interview in &self.interviews {
            for point in &interview.points {
                add_item(&point.topic, interview.progress_key(&point.id), &point.lesson, 1, false);
            }
        }
        score
    }

    /// Returns the topic with the highest study priority, or `None` if all are strong or optional.
    pub fn find_weakest_topic(&self, progress: &StudyProgress) -> Option<TopicScore<'_>> {
        let scores = self.score_topics(progress).into_iter();
        let scores = scores.filter(|score| score.proficiency() != Proficiency::Strong && !score.topic.optional);
        scores.min_by_key(|score| (score.proficiency(), score.correct_percent()))
    }

    /// Returns the index of the flaw to show after `current_index`: unanswered first, then incorrect, then oldest.
    pub fn find_next_flaw(&self, progress: &StudyProgress, current_index: usize) -> usize {
        let other_indexes = (1..self.flaws.len()).map(|distance| (current_index + distance) % self.flaws.len());
        let find_last_answer = |index: usize| progress.answers(&self.flaws[index].progress_key()).last();
        other_indexes
            .min_by_key(|&index| find_last_answer(index).map(|answer| (answer.is_correct, answer.timestamp_ms)))
            .unwrap_or(0)
    }
}
