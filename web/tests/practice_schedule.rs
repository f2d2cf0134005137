//! The review schedule over simulated days.

use partition_lab_core::practice::{Card, Clock, StudyProgress};
use partition_lab_core::random::Random;
use partition_lab_web::figures::practice::content::load_library;
use partition_lab_web::figures::practice::schedule::{NEW_CARDS_PER_DAY, ReviewQueue, ReviewSchedule};

const HOUR_MS: u64 = 3_600_000;
const FIRST_DAY: u32 = 20_800;

fn load_cards() -> &'static [Card] {
    &load_library().unwrap().cards
}

fn create_clock(day: u32, hour: u64) -> Clock {
    Clock { now_ms: (u64::from(FIRST_DAY + day) * 24 + hour) * HOUR_MS, offset_minutes: 0 }
}

fn build_queue(progress: &StudyProgress, clock: Clock) -> ReviewQueue {
    ReviewSchedule { progress, clock }.build_queue(load_cards(), 0)
}

/// The days on which one card is review_day, if it is reviewed whenever it is due.
fn list_review_days(answers: &[bool], interview_day: Option<u32>) -> Vec<u32> {
    let (mut progress, mut day) = (StudyProgress::default(), 0);
    progress.set_interview_day(interview_day.map(|days| FIRST_DAY + days), 0);
    let review_card = |&remembered: &bool| {
        let (review_day, clock) = (day, create_clock(day, 20));
        progress.record_answer("card", remembered, clock.now_ms);
        day = ReviewSchedule { progress: &progress, clock }.compute_due_day(progress.answers("card")).unwrap()
            - FIRST_DAY;
        review_day
    };
    answers.iter().map(review_card).collect()
}

#[test]
fn intervals_grow_with_each_success_and_shrink_after_a_lapse() {
    let days = list_review_days(&[true, true, true, true, false, true, true], None);
    let intervals: Vec<_> = days.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(
        intervals[0] == 1 && intervals[..4].is_sorted_by(|shorter, longer| longer >= &(shorter * 2)),
        "{intervals:?}"
    );
    assert!(intervals[4] == 0 && (1..intervals[3] / 2).contains(&intervals[5]), "{intervals:?}");
}

#[test]
fn an_interview_date_shortens_intervals() {
    assert_eq!(list_review_days(&[true; 4], None)[..3], [0, 1, 5]);
    assert_eq!(list_review_days(&[true; 5], Some(7)), [0, 1, 4, 5, 6]);
}

#[test]
fn a_card_from_last_night_is_due_in_the_morning() {
    let mut progress = StudyProgress::default();
    progress.record_answer(&load_cards()[5].progress_key(), true, create_clock(0, 23).now_ms);
    assert_eq!(
        (build_queue(&progress, create_clock(0, 23)).due, build_queue(&progress, create_clock(1, 6)).due),
        (vec![], vec![5])
    );
    // At UTC+2, 23:00 and 06:00 UTC fall on one day.
    assert_eq!(build_queue(&progress, Clock { offset_minutes: 120, ..create_clock(1, 6) }).due, [0; 0]);
}

#[test]
fn a_forgotten_card_is_queued_last() {
    let mut progress = StudyProgress::default();
    let first = build_queue(&progress, create_clock(0, 9)).cards().next().unwrap();
    progress.record_answer(&load_cards()[first].progress_key(), false, create_clock(0, 9).now_ms);
    let queue = build_queue(&progress, create_clock(0, 9));
    assert_eq!((queue.new.len(), &queue.relearning[..]), (NEW_CARDS_PER_DAY - 1, &[first][..]));
    assert!(queue.cards().next() != Some(first) && queue.new.iter().all(|&card| load_cards()[card].myth.is_some()));
}

#[test]
fn an_answer_with_a_future_timestamp_is_ignored() {
    let mut progress = StudyProgress::default();
    progress.record_answer(&load_cards()[0].progress_key(), true, 253_402_300_799_000);
    assert_eq!(build_queue(&progress, create_clock(0, 9)).cards().next(), Some(0));
    progress.record_answer(&load_cards()[0].progress_key(), false, create_clock(0, 9).now_ms);
    assert_eq!(build_queue(&progress, create_clock(0, 9)).relearning, [0]);
}

/// Simulates a reader who studies each evening and forgets 20% of cards.
#[test]
fn every_card_is_introduced_early_and_reviewed_on_the_day_before_the_interview() {
    for days in [1, 2, 3, 7, 12] {
        let (mut progress, mut random) = (StudyProgress::default(), Random::new(days.into(), 0));
        progress.set_interview_day(Some(FIRST_DAY + days), 0);
        for clock in (0..days).map(|day| create_clock(day, 20)) {
            while let queue = build_queue(&progress, clock)
                && queue.cards().next().is_some()
            {
                for card in queue.cards() {
                    progress.record_answer(&load_cards()[card].progress_key(), random.below(5) > 0, clock.now_ms);
                }
            }
        }
        for card in load_cards() {
            let answers = progress.answers(&card.progress_key());
            let (first, last) = (&answers[0], answers.last().unwrap());
            assert!(
                last.is_correct && last.timestamp_ms >= create_clock(days - 1, 0).now_ms,
                "{} with {days} days",
                card.id
            );
            assert!(days == 1 || first.timestamp_ms < create_clock(days - 1, 0).now_ms, "{} with {days} days", card.id);
        }
    }
}
