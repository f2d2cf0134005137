//! Properties of command execution, compaction and index versioning.

mod support;

use std::collections::BTreeMap;

use partition_lab_core::kafka::{Log, Offset, Record};
use partition_lab_core::simulation::{ExecutionLimit, TraceOptions};
use partition_lab_core::{Command, Scenario, Timeline, World, limits};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;
use support::strategies::{any_client, any_key, any_run, check_property, command, object, one_of, sink_scenario};
use support::{parse_command, parse_scenario, run_scenario};

const OPTIONS: TraceOptions = TraceOptions { record_events: 8, samples: true, history: true };

#[test]
fn advance_in_any_slices_equals_one_apply() {
    let any_limit = prop_oneof![
        (0..20u64).prop_map(ExecutionLimit::from_operations),
        (0..500u64).prop_map(ExecutionLimit::from_work),
    ];
    let mut pause_count = 0;
    check_property(90, (any_run(120), vec(any_limit, 0..40)), |((scenario, commands), limits)| {
        let mut expected = World::new(&parse_scenario(scenario), OPTIONS).unwrap();
        let mut actual = expected.clone();
        for command in commands.into_iter().map(parse_command) {
            let result = actual.begin(&command).map(|()| {
                let mut limits = limits.iter().copied().chain([ExecutionLimit::UNLIMITED]).enumerate();
                let (index, events) =
                    limits.find_map(|(index, mut limit)| Some((index, actual.advance(&mut limit)?))).unwrap();
                pause_count += index;
                events
            });
            assert_eq!(result, expected.apply(&command), "{command:?}");
            assert!(actual == expected, "the worlds differ after {command:?}");
        }
    });
    assert!(pause_count > 1000, "only {pause_count} slices ended inside a command");
}

#[test]
fn snapshot_count_is_capped() {
    let mut timeline = Timeline::new(&Scenario::new(3, Vec::new()), OPTIONS).unwrap();
    for _ in 0..200 {
        timeline.apply_command(&Command::rounds(50, 10)).unwrap();
    }
    assert_eq!(timeline.snapshot_count(), limits::MAX_SNAPSHOTS);
}

#[test]
fn failed_command_leaves_the_world_unchanged() {
    let mut failure_count = 0;
    check_property(120, any_run(200), |(scenario, commands)| {
        let mut world = World::new(&parse_scenario(scenario), OPTIONS).unwrap();
        for command in commands.into_iter().map(parse_command) {
            let before = world.clone();
            if world.apply(&command).is_err() {
                failure_count += 1;
                assert!(world == before, "{command:?} failed and changed the world");
            }
        }
    });
    assert!(failure_count > 1500, "only {failure_count} commands failed");
}

fn list_records(log: &Log) -> Vec<(Offset, Record)> {
    log.read(log.start()).map(|(offset, record)| (offset, *record)).collect()
}

#[test]
fn compaction_keeps_the_last_record_of_each_key_at_its_offset() {
    let any_changes = vec((0..12u32, prop::bool::weighted(0.2)), 0..600);
    check_property(40, (sink_scenario(), vec((any_changes, 0..8u32), 1..8)), |(scenario, rounds)| {
        let mut world = run_scenario(scenario);
        for (changes, partition_count) in rounds {
            for (number, is_delete) in changes {
                let key = format!("item-{number}");
                world.apply(&if is_delete { Command::delete(&key) } else { Command::write(&key) }).unwrap();
            }
            let _ = world.apply(&Command::grow(partition_count));
            let before = world.clone();
            world.apply(&parse_command(json!({ "op": "compact" }))).unwrap();
            for ((_, old), (_, new)) in before.cluster().partitions(0).zip(world.cluster().partitions(0)) {
                let last: BTreeMap<_, _> = list_records(old).into_iter().map(|entry| (entry.1.key, entry)).collect();
                let mut expected: Vec<_> = last.into_values().collect();
                expected.sort_by_key(|&(offset, _)| offset);
                assert_eq!((list_records(new), new.end()), (expected, old.end()));
            }
        }
    });
}

#[test]
fn tombstone_is_kept_for_the_delete_retention_after_its_first_compaction() {
    let mut world = run_scenario(json!({ "version": 1, "partitions": 3 }));
    let mut count_after_compaction = |commands: &[Command]| {
        for command in commands.iter().chain([&parse_command(json!({ "op": "compact" }))]) {
            world.apply(command).unwrap();
        }
        world.cluster().partitions(0).map(|(_, log)| log.record_count()).sum::<u64>()
    };
    assert_eq!(count_after_compaction(&[Command::write("a"), Command::delete("a"), Command::wait(200_000_000)]), 1);
    assert_eq!(count_after_compaction(&[Command::wait(86_399_999)]), 1);
    assert_eq!(count_after_compaction(&[Command::wait(1)]), 0);
}

#[test]
fn without_a_resize_the_index_converges_to_the_source_in_any_arrival_order() {
    let any_command = prop_oneof![
        12 => command!(["write"], "key": any_key(12)),
        6 => command!(["delete"], "key": any_key(12)),
        1 => command!(["crash", "compact", "replay"]),
        1 => command!(["drain"], "order": one_of(["lowestFirst", "highestFirst", "written"]), "inFlight": 1..=50,
            "limit": 0..30, "commit": Just(false)),
    ];
    let any_scenario = object!(
        "version": Just(1), "seed": any::<u32>(), "partitions": 1..=8,
        "client": any_client(), "encoding": one_of(["string", "avro-string:7"]),
        "sinks": [object!("versionType": one_of(["external", "external_gte"]))],
        "commands": vec(any_command, 0..300)
    );
    let mut conflict_count = 0;
    check_property(150, any_scenario, |scenario| {
        let mut world = run_scenario(scenario);
        world.apply(&parse_command(json!({ "op": "drain", "inFlight": 1000 }))).unwrap();
        let sink = &world.sinks()[0];
        assert_eq!(world.audit_index(sink).wrong_count(), 0);
        assert_eq!(sink.summarize_lag(world.cluster()).total, 0);
        assert_eq!(sink.metrics.harmful_conflicts, 0);
        conflict_count += sink.metrics.conflicts();
    });
    assert!(conflict_count > 1000, "only {conflict_count} requests arrived out of order");
}
