//! Broker failures, leader elections and the high watermark.

mod support;

use partition_lab_core::kafka::{BrokerState, Log, LogId, Record};
use partition_lab_core::{Report, World};
use proptest::collection::vec;
use serde_json::{Value, json};
use support::strategies::{check_property, non_destructive_command, replicated_scenario};
use support::{assert_condition, parse_command, run_scenario};

#[test]
fn first_broker_added_holds_the_only_replica() {
    let run_commands = |commands: Value| run_scenario(json!({ "version": 1, "partitions": 2, "commands": commands }));
    let (write, add) = (json!({ "op": "rounds", "keys": 4, "count": 1 }), json!({ "op": "addBroker" }));
    assert_condition(
        &run_commands(json!([write, add, write])),
        "brokers = 1 & held = 8 & acknowledged = 4 & wrong = 0",
    );
    let crash = json!({ "op": "crashBroker", "broker": 1 });
    assert_condition(
        &run_commands(json!([write, add, add, crash, write])),
        "brokers = 2 & offline = 2 & failedWrites = 4",
    );
}

#[test]
fn crashed_leader_keeps_its_divergent_records_until_it_restarts() {
    let mut world = run_scenario(json!({
        "version": 1, "brokers": 2, "partitions": 1, "producers": [{ "acks": "1" }],
        "commands": [
            { "op": "stallBroker", "broker": 2 }, { "op": "rounds", "keys": 3, "count": 1 }, { "op": "crashBroker", "broker": 1 },
        ],
    }));
    let get_first_replica = |world: &World| world.cluster().replica_sets().next().unwrap().replicas[0];
    assert_eq!((get_first_replica(&world).end.0, get_first_replica(&world).diverged), (0, 3));
    world.apply(&parse_command(json!({ "op": "startBroker", "broker": 1 }))).unwrap();
    assert_eq!(get_first_replica(&world).diverged, 0);
}

#[test]
fn index_and_group_both_count_lag_to_the_high_watermark() {
    let write_records = |count: u32| json!({ "op": "rounds", "keys": count, "count": 1, "drain": false });
    let mut world = run_scenario(json!({
        "version": 1, "brokers": 2, "partitions": 1, "sinks": [{}], "groups": [{ "speed": 0 }],
        "commands": [write_records(3), { "op": "stallBroker", "broker": 2 }, write_records(5)],
    }));
    assert_eq!(world.cluster().end_offsets(0), [8]);
    for (commands, expected) in [
        (vec![], 3),
        (vec![json!({ "op": "drain" }), json!({ "op": "consume" })], 0),
        (vec![json!({ "op": "startBroker", "broker": 2 })], 5),
    ] {
        for command in commands {
            world.apply(&parse_command(command)).unwrap();
        }
        let report = Report::from_world(&world);
        assert_eq!((report.sinks[0].lag, report.groups.unwrap()[0].lag), (expected, expected));
    }
}

/// Returns the records below the high watermark, by topic and partition.
fn list_committed_records(world: &World) -> Vec<Vec<Vec<Record>>> {
    let read_committed = |(id, log): (LogId, &Log)| {
        let committed = log.read(log.start()).filter(|(offset, _)| *offset < world.cluster().high_watermark(id));
        committed.map(|(_, record)| *record).collect()
    };
    (0..world.topics().len()).map(|topic| world.cluster().partitions(topic).map(read_committed).collect()).collect()
}

/// Checks the invariants of clean elections. Returns the numbers of lost records and of lost acknowledged records.
fn check_clean_elections(acks: &'static str) -> (u64, u64) {
    let (mut lost_count, mut lost_acknowledged_count) = (0, 0);
    check_property(40, (replicated_scenario(acks), vec(non_destructive_command(), 0..300)), |(scenario, commands)| {
        let mut world = run_scenario(scenario);
        for command in commands {
            let before = list_committed_records(&world);
            let _ = world.apply(&parse_command(command));
            let after = list_committed_records(&world);
            for (old, new) in before.iter().zip(&after).flat_map(|(old, new)| old.iter().zip(new)) {
                assert!(new.starts_with(old), "a committed record was lost");
            }
            // The count comes from the logs, so it is independent of the cluster's loss metrics.
            let committed_count = after.iter().flatten().map(Vec::len).sum::<usize>() as u64;
            let replication = world.cluster().replication().unwrap();
            assert!(acks != "all" || replication.metrics.acknowledged <= committed_count);
            for set in world.cluster().replica_sets() {
                let mut in_sync = set.replicas.iter().filter(|replica| replica.in_sync);
                let has_candidate = in_sync.any(|replica| replication.brokers[replica.broker] != BrokerState::Down);
                assert_eq!(set.leader.is_some(), has_candidate);
            }
        }
        let metrics = &world.cluster().replication().unwrap().metrics;
        lost_count += metrics.lost;
        lost_acknowledged_count += metrics.lost_acknowledged;
    });
    (lost_count, lost_acknowledged_count)
}

#[test]
fn clean_elections_never_truncate_committed_records_and_acks_all_loses_no_acknowledged_record() {
    // A positive first count shows that elections truncated logs in these runs.
    std::assert_matches!(check_clean_elections("all"), (1.., 0));
    std::assert_matches!(check_clean_elections("1"), (1.., 1..));
}
