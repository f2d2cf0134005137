//! For every lesson: its failure occurs, its fix prevents the failure, and each task can be completed.
//!
//! The expected captions are in `tests/transcripts/lessons/`. Run with `INSTA_UPDATE=always` to rewrite them, and
//! review the diff.

mod support;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use partition_lab_core::elastic::RangeId;
use partition_lab_core::scenario::{Merge, Task};
use partition_lab_core::scene::panels::evaluate_meters;
use partition_lab_core::story::{Exercise, Story};
use partition_lab_core::template::to_plain_text;
use partition_lab_core::text::describe_range_event;
use partition_lab_core::{Command, Event, Scenario};
use support::{ROOT, assert_condition, assert_step_conditions, evaluate_condition, read_lesson};

fn list_scenario_names() -> Vec<String> {
    let files = fs::read_dir(format!("{ROOT}/web/content/scenarios/lessons")).unwrap();
    let mut names: Vec<_> =
        files.map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

fn list_tasks() -> impl Iterator<Item = Task> {
    list_scenario_names().into_iter().flat_map(|name| read_lesson(&name).tasks.unwrap_or_default())
}

#[test]
fn records_are_ordered_only_within_one_log() {
    assert_step_conditions(
        "logs",
        &[("kept", "held = 2 & lag = 0"), ("no-order", "isStale & lag = 0"), ("one-log", "isFresh & end.0 = 4")],
    );
}

#[test]
fn keyless_records_regress_state_unless_keyed_or_in_one_partition() {
    assert_step_conditions(
        "keys",
        &[("flap", "isStale & processed = 4 & duplicates = 0"), ("ordered", "isFresh & homes = 1")],
    );
    assert_step_conditions(
        "keys-sticky",
        &[
            ("demo", "used = 1 & regressions = 0"),
            ("traffic", "regressions > 0 & stale > 0"),
            ("keyed", "regressions = 0 & wrong = 0"),
            ("single", "partitions = 1 & regressions = 0 & wrong = 0"),
        ],
    );
}

#[test]
fn partition_count_limits_active_consumers() {
    assert_step_conditions(
        "groups",
        &[
            ("alone", "lag >= 200"),
            ("four", "mostOwned = 3 & fewestOwned = 3"),
            ("caught-up", "lag = 0 & duplicates = 0"),
        ],
    );
    assert_step_conditions(
        "groups-ceiling",
        &[
            ("full", "idle = 0 & lag > 400"),
            ("idle", "idle = 1 & working = 24 & lag > 900"),
            ("faster", "lag = 0 & idle = 1"),
        ],
    );
    assert_step_conditions("groups-independent", &[("billing", "billing.lag = 0 & fraud.lag = 6")]);
}

#[test]
fn rebalance_duplicates_records_and_loses_state_unless_idempotent_and_checkpointed() {
    assert_step_conditions(
        "rebalances",
        &[
            ("gap", "committed.0 = 2 & count = 4"),
            ("twice", "count = 6 & owner.0 = 'B'"),
            ("idempotent", "count = 4 & duplicates = 2"),
        ],
    );
    assert_step_conditions(
        "rebalances-state",
        &[("lost", "count = 1 & owner.1 = 'B'"), ("checkpoint", "count = 4 & owner.1 = 'B'")],
    );
}

#[test]
fn failover_loses_acknowledged_records_under_acks_1_and_not_under_acks_all() {
    assert_step_conditions(
        "replicas",
        &[
            ("failover", "lost = 0 & offline = 0"),
            ("lost", "lostAcknowledged = 2"),
            ("all", "awaitingAck = 2"),
            ("safe", "lost = 2 & lostAcknowledged = 0"),
        ],
    );
    assert_step_conditions(
        "replicas-down",
        &[
            ("partly", "offline = 1 & !leader.0 & failedWrites > 0 & failedWrites < 30"),
            ("stale-copy", "offline = 1"),
            ("unclean", "offline = 0 & lostAcknowledged > 0"),
            ("clean", "offline = 0 & lost = 0"),
        ],
    );
}

#[test]
fn resize_regresses_state_unless_records_are_versioned() {
    assert_step_conditions(
        "growth",
        &[
            ("moved", "moved"),
            ("backwards", "state = 'riding' & lag = 0"),
            ("timestamp", "state = 'riding'"),
            ("version", "isFresh & backwards > 0"),
        ],
    );
    assert_step_conditions(
        "growth-crowd",
        &[
            ("before", "backwards = 0 & lag > 0"),
            ("after", "lag = 0 & stale > 0"),
            ("gone", "wrong = 0 & backwards > 0"),
        ],
    );
}

#[test]
fn resize_causes_stale_metadata_skipped_records_and_a_streams_failure() {
    assert_step_conditions(
        "resize",
        &[("split", "staleProducers = 1 & end.0 = 2 & end.2 = 2"), ("refreshed", "end.0 = 1 & end.2 = 3")],
    );
    assert_step_conditions(
        "resize-skipped",
        &[("skipped", "skipped = 3 & lag = 0"), ("earliest", "skipped = 0 & isFresh")],
    );
    assert_step_conditions(
        "resize-streams",
        &[("stopped", "stopped & lag > 0"), ("shrink", "partitions = 12"), ("reset", "!stopped & lag = 0 & wrong > 0")],
    );
}

#[test]
fn key_maps_to_several_partitions_until_hash_and_encoding_match() {
    assert_step_conditions("clients", &[("backwards", "homes = 2 & isStale"), ("same-hash", "homes = 1 & isFresh")]);
    assert_step_conditions("clients-bytes", &[("schema", "homes = 2"), ("rekey", "homes = 3")]);
}

#[test]
fn join_drops_an_early_record_unless_it_buffers() {
    assert_step_conditions(
        "joins",
        &[
            ("both", "orders.home = 1 & payments.home = 1"),
            ("early", "dropped = 1 & matched = 0"),
            ("matched", "dropped = 0 & matched = 1"),
            ("late", "dropped = 1 & matched = 0"),
        ],
    );
    assert_step_conditions(
        "joins-counts",
        &[("apart", "buffered = 1 & lag = 0"), ("both", "buffered = 0 & matched = 3")],
    );
}

#[test]
fn hot_key_lag_survives_a_resize_and_salting_breaks_order() {
    assert_step_conditions(
        "skew",
        &[
            ("even", "lag = 0"),
            ("hot", "maxLag > 150"),
            ("grown", "maxLag > 150 & homes = 1"),
            ("salted", "lag = 0 & regressions > 0"),
        ],
    );
    assert_step_conditions("skew-few", &[("collide", "used = 7"), ("many", "used = 12")]);
}

#[test]
fn average_lag_hides_a_blocked_partition_and_quarantine_unblocks_it() {
    assert_step_conditions(
        "lag",
        &[
            ("stuck", "stuck = 1 & averageLag < 50 & maxLag > 500"),
            ("quarantine", "lag = 0 & quarantined = 1 & isMissing"),
        ],
    );
    assert_step_conditions(
        "lag-check",
        &[("caught", "lag = 0 & backwards > 0 & isStale"), ("blind", "lag = 0 & backwards = 0 & isStale")],
    );
}

#[test]
fn too_few_partitions_leave_consumers_idle() {
    assert_step_conditions(
        "sizing",
        &[("today", "lag = 0"), ("short", "idle = 9 & lag > 900"), ("enough", "idle = 0 & lag = 0")],
    );
}

#[test]
fn growing_in_place_breaks_order_draining_keeps_it_and_only_a_new_topic_replays() {
    assert_step_conditions(
        "migration",
        &[
            ("in-place", "lag = 0 & wrong > 0"),
            ("drain", "lag = 0"),
            ("resume", "regressions = 0 & wrong = 0"),
            ("replay", "wrong > 0"),
            ("replay-again", "wrong = 0"),
        ],
    );
    assert_step_conditions(
        "migration-new",
        &[
            ("dual", "old.wrong = 0 & new.missing > 0 & new.stale = 0"),
            ("backfill", "old.wrong = 0 & new.wrong = 0"),
            ("cutover", "new.wrong = 0 & new.regressions = 0 & old.wrong > 0"),
            ("replay", "new.wrong = 0 & new.regressions = 0"),
        ],
    );
}

fn render_story(name: &str, scenario: Scenario) -> String {
    let meters = scenario.meters.clone().unwrap_or_default();
    let mut story = Story::new(scenario).unwrap_or_else(|problem| panic!("{name}: {problem}"));
    let mut transcript = String::new();
    for (index, step) in story.steps().to_vec().iter().enumerate() {
        writeln!(transcript, "# {}\n{}", step.title, to_plain_text(&step.caption)).unwrap();
        for event in &step.events {
            if let Event::Range(event) = event {
                writeln!(transcript, "  - {}", describe_range_event(story.seek_to_step(index), event)).unwrap();
            }
        }
        for guess in &step.guesses {
            writeln!(transcript, "  ({}) {}", if guess.is_correct { 'x' } else { ' ' }, guess.text).unwrap();
        }
        let correct_count = step.guesses.iter().filter(|guess| guess.is_correct).count();
        assert!(
            step.guesses.is_empty() || correct_count == 1,
            "{name}: {correct_count} correct guesses at “{}”",
            step.title
        );
        let meter_values: Vec<_> = evaluate_meters(story.seek_to_step(index), &meters)
            .unwrap()
            .iter()
            .map(|meter| format!("{}: {}", meter.label, meter.value))
            .collect();
        transcript +=
            &if meter_values.is_empty() { "\n".into() } else { format!("  [{}]\n\n", meter_values.join("; ")) };
    }
    transcript
}

/// The tasks that have no `solution` because the reader solves them on the range bar: each task's name, and the label of
/// the action to press after merging ranges 0 and 1.
const MERGE_TASKS: [(&str, &str); 2] = [("cut-one", "Write every key"), ("limits-all", "Change all")];

/// Asserts that each task is incomplete before every step of its solution, and complete after the last.
fn solve_tasks(name: &str, scenario: Scenario) -> String {
    let start = Exercise::new(scenario).unwrap_or_else(|problem| panic!("{name}: {problem}"));
    let mut transcript = String::new();
    for (index, task) in start.tasks().iter().enumerate() {
        let mut exercise = start.clone();
        for label in &task.solution {
            assert!(!exercise.completed_tasks()[index], "{} is complete before “{label}”", task.name);
            exercise.run_action(exercise.find_action(label).unwrap()).unwrap();
        }
        if let Some((_, label)) = MERGE_TASKS.iter().find(|(task_name, _)| *task_name == task.name) {
            assert!(task.solution.is_empty(), "{} has a `solution`; remove it from MERGE_TASKS", task.name);
            assert!(!evaluate_condition(exercise.world(), &task.when), "{} is complete at the start", task.name);
            let merge = Command::Merge(Merge { topic: None, ranges: [RangeId(0), RangeId(1)] });
            exercise.apply_commands("Merge".into(), &[merge]).unwrap();
            exercise.run_action(exercise.find_action(label).unwrap()).unwrap();
        }
        println!("{}", task.name);
        assert_condition(exercise.world(), &task.when);
        assert!(exercise.completed_tasks()[index], "{} has no solution", task.name);
        writeln!(transcript, "# {}\n{}\n", task.text, task.solution.join(" → ")).unwrap();
    }
    transcript
}

#[test]
fn only_the_merge_tasks_lack_a_solution() {
    let mut names: Vec<_> = list_tasks().filter(|task| task.solution.is_empty()).map(|task| task.name).collect();
    names.sort();
    assert_eq!(names, MERGE_TASKS.map(|(name, _)| name));
}

#[test]
fn every_figure_matches_its_transcript_and_every_task_can_be_completed() {
    // The figures of one lesson share the first word of their names, and one transcript.
    let names = list_scenario_names();
    for figures in names.chunk_by(|left, right| left.split('-').next() == right.split('-').next()) {
        let mut transcript = String::new();
        for name in figures {
            let scenario = read_lesson(name);
            writeln!(transcript, "==== {name}.json\n").unwrap();
            transcript +=
                &if scenario.actions.is_some() { solve_tasks(name, scenario) } else { render_story(name, scenario) };
        }
        insta::with_settings!({
            snapshot_path => "../../tests/transcripts/lessons", prepend_module_to_snapshot => false, omit_expression => true
        }, {
            insta::assert_snapshot!(figures[0].split('-').next().unwrap(), transcript);
        });
    }
}

#[test]
fn task_names_are_unique() {
    let tasks: Vec<_> = list_tasks().map(|task| task.name).collect();
    assert!(tasks.len() >= 39 && tasks.iter().all(|name| !name.contains(' ')));
    assert_eq!(tasks.iter().collect::<BTreeSet<_>>().len(), tasks.len());
}
