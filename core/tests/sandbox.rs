//! Properties of a sandbox session: sharing, seeking, exporting and loading in time slices.

mod support;

use partition_lab_core::Scenario;
use partition_lab_core::scene::panels::{Focus, Plot, build_lag_bars, build_log_rows};
use partition_lab_core::story::{SandboxSession, ScenarioLoader, Story};
use partition_lab_core::text::export_story;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use support::strategies::{check_property, one_of, replicated_command, replicated_scenario};
use support::{parse_command, parse_scenario};

fn any_replicated_run() -> impl Strategy<Value = (Value, Vec<Value>)> {
    (replicated_scenario("all"), vec(replicated_command(), 0..160))
}

/// Applies `commands`, and asserts that the session rejects only those that the world rejects.
fn build_session((scenario, commands): (Value, Vec<Value>)) -> SandboxSession {
    let mut session = SandboxSession::new(parse_scenario(scenario)).unwrap();
    for command in commands.into_iter().map(parse_command) {
        let mut before = session.world().clone();
        if session.apply_commands(std::slice::from_ref(&command)).is_err() {
            assert!(before.apply(&command).is_err() && before == *session.world(), "{command:?}");
        }
    }
    session
}

#[test]
fn link_and_file_round_trip_to_the_same_world() {
    check_property(15, any_replicated_run(), |run| {
        let session = build_session(run);
        let scenario = session.to_scenario(session.cursor());
        assert_eq!(Scenario::from_link(&scenario.to_link()).unwrap(), scenario);
        assert_eq!(Scenario::from_json(&scenario.to_file()).unwrap(), scenario);
        assert!(SandboxSession::new(scenario).unwrap().world() == session.world());
    });
}

#[test]
fn world_after_a_seek_equals_a_fresh_run_and_can_be_drawn_and_exported() {
    check_property(15, (any_replicated_run(), vec(any::<Index>(), 1..8)), |(run, targets)| {
        let mut session = build_session(run);
        for target in targets {
            session.seek(target.index(session.timeline().entry_count() + 1));
            let world = session.world();
            assert!(SandboxSession::new(session.to_scenario(session.cursor())).unwrap().world() == world);
            for (topic, group) in (0..world.topics().len()).zip([0, 1, 2]) {
                let focus = Focus { topic, group };
                let rows = build_log_rows(world, topic, group, &[], 7, 99);
                assert!(rows.iter().all(|row| (1..=7).contains(&row.slots.len())));
                assert_eq!(build_lag_bars(world, focus).values.len(), rows.len());
                assert_eq!(Plot::from_lag(world, focus).worst.len(), Plot::from_load(world, focus).worst.len() + 1);
            }
        }
        let mut story = Story::new(export_story(&session, 12)).unwrap();
        let (actual, expected) = (story.seek_to_step(usize::MAX), session.world());
        assert_eq!((actual.groups(), actual.cluster()), (expected.groups(), expected.cluster()));
    });
}

#[test]
fn sliced_load_and_sliced_seek_equal_unsliced_ones() {
    let any_seek = (any::<Index>(), one_of([10_000, 3, 1]), 1..=200u64, prop::bool::weighted(0.25));
    let mut abandoned_count = 0;
    check_property(15, (any_replicated_run(), 1..=900u64, vec(any_seek, 0..80)), |(run, load_work, seeks)| {
        let mut actual = build_session(run);
        let mut loader = ScenarioLoader::new(actual.to_scenario(actual.cursor()), None).unwrap();
        while !loader.advance(load_work).unwrap() {}
        let mut expected = loader.into_session();
        assert!(actual.world() == expected.world() && actual.history(0).eq(expected.history(0)));

        // An unfinished seek is abandoned for the next one, or for a command if `applies_command` is set.
        for (target, max_slices, work, applies_command) in seeks {
            let target = target.index(actual.timeline().entry_count() + 1);
            let has_arrived = (0..max_slices).any(|_| actual.seek_with_budget(target, work));
            abandoned_count += u32::from(!has_arrived);
            if has_arrived {
                expected.seek(target);
            } else if applies_command {
                let commands = [parse_command(json!({ "op": "traffic", "seconds": 2, "rate": 9, "keys": 6 }))];
                assert_eq!(actual.apply_commands(&commands), expected.apply_commands(&commands));
            }
            assert!(actual.world() == expected.world());
        }
    });
    assert!(abandoned_count > 20, "only {abandoned_count} seeks were abandoned");
}

#[test]
fn long_command_is_loaded_in_many_slices() {
    let scenario = parse_scenario(json!({
        "version": 1, "partitions": 4, "groups": [{}],
        "commands": [{ "op": "traffic", "seconds": 10, "rate": 1000, "keys": 9 }],
    }));
    let (mut loader, mut record_counts) = (ScenarioLoader::new(scenario, None).unwrap(), vec![0]);
    while !loader.advance(5_000).unwrap() {
        record_counts.push(loader.record_progress().0);
    }
    assert_eq!(loader.record_progress(), (10_000, 10_000));
    record_counts.push(10_000);
    assert!(record_counts.array_windows().all(|[before, after]| after - before < 1_000), "{record_counts:?}");
}

#[test]
fn command_list_that_fails_partway_changes_nothing() {
    let mut session = SandboxSession::new(Scenario::new(3, Vec::new())).unwrap();
    let before = session.world().clone();
    for to in [2, 300] {
        let commands = [json!({ "op": "write", "key": "a" }), json!({ "op": "grow", "to": to })].map(parse_command);
        assert!(session.apply_commands(&commands).is_err());
        assert!(*session.world() == before && session.timeline().entry_count() == 0);
    }
}
