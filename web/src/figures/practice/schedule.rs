//! The review schedule. FSRS is replayed over each card's answers, so no schedule is stored or merged.
//!
//! This module is outside the core because `rs-fsrs` needs `std`.

use chrono::DateTime;
use partition_lab_core::practice::{AnswerRecord, Card, Clock, StudyProgress};
use rs_fsrs::{FSRS, Parameters, Rating, Seed};

/// The daily number of new cards, unless the interview date requires more.
pub const NEW_CARDS_PER_DAY: usize = 15;

/// Computes due days from `progress` at the time of `clock`.
pub struct ReviewSchedule<'a> {
    pub progress: &'a StudyProgress,
    pub clock: Clock,
}

/// Today's cards, as indexes into the deck.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ReviewQueue {
    /// Last answered before today, most overdue first.
    pub due: Vec<usize>,
    /// Today's quota of unseen cards.
    pub new: Vec<usize>,
    /// Forgotten today, oldest first.
    pub relearning: Vec<usize>,
    /// The number of cards first seen today.
    pub started_count: usize,
    /// The number of unseen cards beyond today's quota.
    pub deferred_count: usize,
    /// The first day after today on which a card is due.
    pub next_due_day: Option<u32>,
}

impl ReviewQueue {
    /// All of today's cards, in review order.
    pub fn cards(&self) -> impl Iterator<Item = usize> {
        self.due.iter().chain(&self.new).chain(&self.relearning).copied()
    }
}

impl ReviewSchedule<'_> {
    fn to_day(&self, answer: &AnswerRecord) -> u32 {
        self.clock.to_local_day(answer.timestamp_ms)
    }

    /// The answers to `card` up to today. A later one, from a wrong clock, would hide the card until its date.
    pub fn past_answers(&self, card: &Card) -> &[AnswerRecord] {
        let answers = self.progress.answers(&card.progress_key());
        &answers[..answers.partition_point(|answer| self.to_day(answer) <= self.clock.today())]
    }

    /// Returns the day on which a card with these past `answers` is due, or `None` if there are none.
    pub fn compute_due_day(&self, answers: &[AnswerRecord]) -> Option<u32> {
        let last_answer = answers.last()?;
        let last_day = self.to_day(last_answer);
        if !last_answer.is_correct {
            return Some(last_day);
        }
        let fsrs = FSRS::new(Parameters { seed: Seed::Empty, ..Parameters::default() });
        let state = answers.iter().fold(rs_fsrs::Card::default(), |state, answer| {
            // FSRS counts whole elapsed days. Passing midnight makes 9 pm to 8 am count as one day.
            let midnight = DateTime::from_timestamp(i64::from(self.to_day(answer)) * 86_400, 0).unwrap_or_default();
            fsrs.next(state, midnight, if answer.is_correct { Rating::Good } else { Rating::Again }).card
        });
        let mut interval_days = u32::try_from(state.scheduled_days).unwrap_or(0);
        if let Some(interview_day) = self.progress.interview_day(self.clock.today()) {
            // Capping at half the remaining time puts each card's last review on the day before the interview.
            interval_days = interval_days.min((interview_day - last_day) / 2);
        }
        // A remembered card is never due again on the same day.
        Some(last_day + interval_days.max(1))
    }

    /// Builds today's queue, with a quota of at least `min_new_count` new cards.
    pub fn build_queue(&self, cards: &[Card], min_new_count: usize) -> ReviewQueue {
        let (today, mut queue, mut due_cards) = (self.clock.today(), ReviewQueue::default(), Vec::new());
        for (index, card) in cards.iter().enumerate() {
            let answers = self.past_answers(card);
            queue.started_count += usize::from(answers.first().is_some_and(|first| self.to_day(first) == today));
            match self.compute_due_day(answers).zip(answers.last()) {
                None => queue.new.push(index),
                Some((day, _)) if day > today => queue.next_due_day = Some(day.min(queue.next_due_day.unwrap_or(day))),
                Some((day, last_answer)) => due_cards.push((day, last_answer.timestamp_ms, index)),
            }
        }
        due_cards.sort_unstable();
        for (_, last_ms, index) in due_cards {
            if self.clock.to_local_day(last_ms) >= today { &mut queue.relearning } else { &mut queue.due }.push(index);
        }

        // Every card is introduced in the first half of the remaining time, so that it can be reviewed again.
        let day_count = self.progress.interview_day(today).map(|day| (day - today).div_ceil(2).max(1) as usize);
        let quota = day_count.map_or(0, |day_count| (queue.new.len() + queue.started_count).div_ceil(day_count));
        let new_count = quota.max(NEW_CARDS_PER_DAY).max(min_new_count).saturating_sub(queue.started_count);
        queue.deferred_count = queue.new.len().saturating_sub(new_count);
        // Cards that correct a misconception come first.
        queue.new.sort_by_key(|&index| cards[index].myth.is_none());
        queue.new.truncate(new_count);
        queue
    }
}
