//! Course progress: the stored format, merging between tabs, and lesson status.

use std::assert_matches;

use partition_lab_core::practice::course_progress::{CourseProgress, CourseProgressError, LessonStatus};

const VERSION_1: &str = include_str!("../../tests/formats/course-progress-v1.json");

fn parse_progress(text: &str) -> CourseProgress {
    CourseProgress::from_stored(Some(text)).unwrap()
}

#[test]
fn version_1_round_trips() {
    let progress = parse_progress(VERSION_1);
    assert_eq!(progress.completed_tasks(), ["logs-position", "logs-twice", "logs-order", "keys-flap"]);
    assert!(!progress.is_empty());
    assert_eq!(progress.to_json(), VERSION_1.replace(char::is_whitespace, ""));
}

#[test]
fn unset_storage_is_empty_progress() {
    let progress = CourseProgress::from_stored(None).unwrap();
    assert!(progress.is_empty());
    assert_eq!(progress.to_json(), r#"{"version":1,"tasks":[],"read":[]}"#);
}

#[test]
fn status_follows_tasks_then_reading() {
    let progress = parse_progress(VERSION_1);
    let cases: [(&str, &[&str], _, _); 6] = [
        ("logs", &["logs-position", "logs-twice", "logs-order"], LessonStatus::Done, "· done"),
        (
            "keys",
            &["keys-flap", "keys-other", "keys-null"],
            LessonStatus::InProgress { completed_count: 1, task_count: 3 },
            "· 1 of 3 tasks",
        ),
        ("groups", &["groups-idle"], LessonStatus::Read, "· read"),
        ("groups", &[], LessonStatus::Done, "· done"),
        ("lag", &["lag-catch-up"], LessonStatus::NotStarted, ""),
        ("lag", &[], LessonStatus::NotStarted, ""),
    ];
    for (lesson, tasks, expected_status, expected_label) in cases {
        let status = progress.compute_status(lesson, tasks);
        assert_eq!((status, &*status.to_string()), (expected_status, expected_label), "{lesson} {tasks:?}");
    }
}

#[test]
fn a_write_keeps_earlier_entries_and_unknown_fields() {
    let mut first_tab = parse_progress(r#"{"version":1,"tasks":["a"],"read":[],"note":[1]}"#);
    assert!(first_tab.complete_task("b"));
    let mut second_tab = parse_progress(&first_tab.to_json());
    assert!(!second_tab.complete_task("b"));
    assert!(second_tab.mark_read("logs"));
    assert!(!second_tab.mark_read("logs"));
    assert_eq!(second_tab.to_json(), r#"{"version":1,"tasks":["a","b"],"read":["logs"],"note":[1]}"#);
}

#[test]
fn a_newer_version_is_rejected_whatever_its_fields() {
    for text in [r#"{"version":2}"#, r#"{"version":2,"tasks":[],"read":[]}"#] {
        assert_eq!(CourseProgress::from_stored(Some(text)), Err(CourseProgressError::NewerVersion(2)));
    }
}

#[test]
fn damaged_text_is_rejected_with_the_field_at_fault() {
    for (text, expected_path) in [
        ("", ""),
        ("{oops", ""),
        ("null", ""),
        (r#"{"tasks":[],"read":[]}"#, ""),
        (r#"{"version":1,"tasks":[]}"#, ""),
        (r#"{"version":0,"tasks":[],"read":[]}"#, "version"),
        (r#"{"version":1,"tasks":"a","read":[]}"#, "tasks"),
    ] {
        assert_matches!(
            CourseProgress::from_stored(Some(text)),
            Err(CourseProgressError::Damaged(problem)) if problem.path == expected_path,
            "{text}"
        );
    }
}
