//! Study progress: the stored format, and tabs that share one store.

use partition_lab_core::practice::{Clock, ProgressError, StudyProgress};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const V1_FIXTURE: &str = include_str!("../../tests/formats/progress-v1.json");

#[test]
fn version_1_round_trips() {
    let progress = StudyProgress::from_json(V1_FIXTURE).unwrap();
    let grades: Vec<_> = progress.answers("card/shrink").iter().map(|answer| answer.is_correct).collect();
    assert_eq!((progress.answer_count(), grades), (7, vec![false, true]));
    assert_eq!((progress.interview_day(20829), progress.interview_day(20830)), (Some(20829), None));
    assert_eq!(progress.to_json(), V1_FIXTURE.trim());
}

#[test]
fn byte_order_mark_and_crlf_are_accepted() {
    let edited = format!("\u{feff}{}", V1_FIXTURE.replace("],[", "],\r\n  ["));
    assert_eq!(StudyProgress::from_json(&edited), StudyProgress::from_json(V1_FIXTURE));
}

#[test]
fn importing_twice_adds_nothing() {
    let (file, mut progress) = (StudyProgress::from_json(V1_FIXTURE).unwrap(), StudyProgress::default());
    progress.record_answer("card/from-a-later-release", true, 5);
    assert_eq!((progress.merge(&file), progress.merge(&file), progress.answer_count()), (7, 0, 8));
}

#[test]
fn answers_in_one_millisecond_keep_their_order() {
    let mut progress = StudyProgress::default();
    for is_correct in [true, true, false, true] {
        progress.record_answer("drill/order", is_correct, 1000);
    }
    assert_eq!(
        progress.answers("drill/order").iter().map(|answer| answer.is_correct).collect::<Vec<_>>(),
        [true, true, false, true]
    );
}

#[test]
fn the_last_interview_day_wins_despite_clock_skew() {
    let mut first = StudyProgress::default();
    first.set_interview_day(Some(30), 9000);
    let mut second = first.clone();
    second.set_interview_day(None, 10);
    first.merge(&second);
    assert_eq!(first.interview_day(0), None);
}

#[test]
fn a_store_that_cannot_be_read_is_not_written() {
    let mut progress = StudyProgress::default();
    progress.record_answer("card/lag", true, 1);
    let before = progress.clone();
    let newer = r#"{"version":2,"shape":"unknown"}"#;
    assert_eq!(progress.sync(Some(newer)), Err(ProgressError::NewerVersion(2)));

    for (text, expected) in [
        ("", "not valid JSON"),
        (&V1_FIXTURE[..90], "not valid JSON"),
        ("[]", "expected"),
        (r#"{"version":0,"answers":[]}"#, "version: expected 1, got 0"),
        (r#"{"version":1,"partitions":6}"#, "unknown field `partitions`"),
        (r#"{"version":1,"answers":[["card/lag","today",true]]}"#, "answers[0][1]"),
        (r#"{"version":1,"answers":[["card/lag",18446744073709551615,true]]}"#, "year 9999"),
        (r#"{"version":1,"interview":{"chosen":0,"day":4294967295},"answers":[]}"#, "year 9999"),
        (&" ".repeat(17 << 20), "16 MB"),
    ] {
        let message = progress.sync(Some(text)).unwrap_err().to_string();
        assert!(message.contains("damaged") && message.contains(expected), "{message}");
    }
    assert_eq!(progress, before);
}

#[test]
fn sync_without_changes_writes_nothing() {
    assert_eq!(StudyProgress::default().sync(None), Ok(None));
    assert_eq!(StudyProgress::default().sync(Some(V1_FIXTURE)), Ok(None));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 200, ..ProptestConfig::default()
    })]

    /// A tab's write completes at its next turn, after its read, so tabs overwrite each other.
    #[test]
    fn racing_tabs_lose_no_answers(turns in vec((0..3usize, select(&["card/a", "card/b"]), any::<bool>()), 1..=30)) {
        let mut tabs = vec![(StudyProgress::default(), None); 3];
        let (mut store, mut answer_count): (Option<String>, _) = (None, 0);
        for (now_ms, (tab_index, key, is_correct)) in (0..).zip(turns) {
            let (progress, pending_write) = &mut tabs[tab_index];
            if let Some(text) = pending_write.take() {
                store = Some(text);
            } else {
                progress.record_answer(key, is_correct, now_ms);
                answer_count += 1;
                *pending_write = progress.sync(store.as_deref()).unwrap();
            }
        }
        for _ in 0..2 {
            for (progress, _) in &mut tabs {
                store = progress.sync(store.as_deref()).unwrap().or(store);
            }
        }
        let stored = StudyProgress::from_json(&store.unwrap()).unwrap();
        prop_assert_eq!(stored.answer_count(), answer_count);
        prop_assert!(tabs.iter().all(|(progress, _)| *progress == stored));
    }
}

#[test]
fn days_are_local() {
    let compute_day = |offset_minutes| Clock { now_ms: 10 * 86_400_000 + 3_600_000, offset_minutes }.today();
    assert_eq!([0, -120, 720].map(compute_day), [10, 9, 10]);
}
