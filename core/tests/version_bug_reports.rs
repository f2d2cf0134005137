//! Public bug reports about versions, each with its thread. Where a thread gives no numbers, the test chooses them.

mod support;

use std::collections::BTreeSet;

use partition_lab_core::Report;
use serde_json::{Value, json};
use support::{as_array, build_report, run_scenario};

fn run_commands(start_offsets: &[u64], commands: Value) -> Report {
    let topics = json!([{ "name": "items", "partitions": start_offsets.len(), "startOffsets": start_offsets }]);
    build_report(json!({ "version": 1, "topics": topics, "commands": commands }))
}

/// Returns the version and value of each document.
fn list_documents(report: &Report) -> Vec<(u64, &str)> {
    report.documents.iter().flatten().map(|document| (document.version.get(), &*document.value)).collect()
}

fn list_statuses(report: &Report) -> Vec<u64> {
    as_array(&json!(report.events)).iter().filter_map(|event| event["status"].as_u64()).collect()
}

/// confluentinc/kafka-connect-elasticsearch, issue 142.
#[test]
fn lower_offset_on_another_partition_is_rejected() {
    let report = run_commands(
        &[5000, 200],
        json!([
            { "op": "write", "key": "a", "value": "old", "partition": 0 }, { "op": "drain" },
            { "op": "write", "key": "a", "value": "new", "partition": 1 }, { "op": "drain" },
        ]),
    );
    assert_eq!((list_documents(&report), report.stale), (vec![(5000, "old")], 1));
}

/// The same thread.
#[test]
fn recreated_topic_leaves_the_index_stale_until_offsets_catch_up_or_it_is_replaced() {
    let run_after_recreate = |later_commands: Value| {
        let commands = [json!({ "op": "rounds", "keys": 50, "count": 10 }), json!({ "op": "recreate" })];
        run_commands(&[0; 3], json!([&commands[..], as_array(&later_commands)].concat()))
    };
    let build_rounds = |count| json!({ "op": "rounds", "keys": 50, "count": count });
    assert_eq!(run_after_recreate(json!([build_rounds(10)])).stale, 50);
    assert_eq!(run_after_recreate(json!([build_rounds(11)])).stale, 0);
    let replaced = run_after_recreate(json!([{ "op": "replaceIndex" }, build_rounds(1)]));
    assert_eq!((replaced.stale, replaced.missing, replaced.rejected_updates), (0, 0, 0));
}

/// confluentinc/kafka-connect-elasticsearch, pull request 324.
#[test]
fn the_later_write_is_dropped_while_lag_reads_zero() {
    let report = run_commands(
        &[0, 50, 30, 0, 0, 0, 0, 0, 0, 0],
        json!([
            { "op": "write", "key": "42", "value": "first", "partition": 1 }, { "op": "drain" },
            { "op": "write", "key": "42", "value": "second", "partition": 2 }, { "op": "drain" },
        ]),
    );
    assert_eq!(
        (list_documents(&report), report.sinks[0].lag, report.sinks[0].harmful_conflicts),
        (vec![(50, "first")], 0, 1)
    );
}

/// confluentinc/kafka-connect-elasticsearch, pull request 718.
#[test]
fn upserts_fix_updates_but_not_deletes() {
    let report = run_commands(
        &[10],
        json!([
            { "op": "request", "action": "index", "key": "a", "value": "restored", "version": 5000 },
            { "op": "setSink", "writeMethod": "upsert" },
            { "op": "write", "key": "a", "value": "updated" }, { "op": "delete", "key": "a" }, { "op": "drain" },
        ]),
    );
    assert_eq!(
        (list_statuses(&report), list_documents(&report), report.ghosts),
        (vec![201, 200, 409], vec![(5001, "updated")], 1)
    );
}

/// confluentinc/kafka-connect-elasticsearch, pull request 422.
#[test]
fn only_versioned_deletes_survive_every_arrival_order() {
    let collect_final_values = |source: &str| -> BTreeSet<Option<String>> {
        let mut commands: Vec<_> = (0..9)
            .map(|index| {
                if index % 2 == 0 {
                    json!({ "op": "write", "key": "a", "value": index })
                } else {
                    json!({ "op": "delete", "key": "a" })
                }
            })
            .collect();
        commands.push(json!({ "op": "drain", "inFlight": 9 }));
        let get_final_value = |seed| {
            let report = build_report(
                json!({ "version": 1, "seed": seed, "partitions": 1, "versionSource": source, "commands": commands }),
            );
            list_documents(&report).first().map(|(_, value)| value.to_string())
        };
        (0..100).map(get_final_value).collect()
    };
    assert_eq!(collect_final_values("offset"), BTreeSet::from([Some("8".into())]));
    assert!(collect_final_values("none").is_superset(&BTreeSet::from([None, Some("0".into()), Some("8".into())])));
}

/// elastic/elasticsearch, issue 101178.
#[test]
fn late_write_restores_a_deleted_document_after_its_marker_expires() {
    let get_late_write_status = |ms: u32| {
        list_statuses(&run_commands(
            &[0],
            json!([
                { "op": "request", "action": "delete", "key": "a", "version": 9 },
                { "op": "wait", "ms": ms },
                { "op": "request", "action": "index", "key": "a", "version": 7 },
            ]),
        ))[1]
    };
    assert_eq!([59_000, 61_000].map(get_late_write_status), [409, 201]);
}

/// confluentinc/kafka-connect-elasticsearch, issue 516.
#[test]
fn redelivery_after_a_crash_is_a_harmless_conflict() {
    let report = run_commands(
        &[3],
        json!([
            { "op": "write", "key": "a", "value": "right" }, { "op": "drain", "commit": false },
            { "op": "crash" }, { "op": "drain" },
        ]),
    );
    assert_eq!(
        (list_statuses(&report), list_documents(&report), report.stale),
        (vec![201, 409], vec![(3, "right")], 0)
    );
    assert_eq!((report.sinks[0].harmless_conflicts, report.sinks[0].harmful_conflicts), (1, 0));
}

/// MaterializeInc/materialize, issue 26353.
#[test]
fn a_new_schema_id_moves_a_key_with_no_resize_and_hides_it_from_compaction() {
    let build_scenario = |client: &str, partitions: u32| {
        json!({ "version": 1, "partitions": partitions, "client": client, "encoding": "avro-long:1", "commands": [
            { "op": "write", "key": "42" }, { "op": "write", "key": "42" },
            { "op": "setProducer", "encoding": "avro-long:2" },
            { "op": "write", "key": "42" }, { "op": "compact" },
        ] })
    };
    let list_partitions = |client| {
        json!(
            as_array(&json!(build_report(build_scenario(client, 12)).events))
                .iter()
                .map(|event| &event["partition"])
                .collect::<Vec<_>>()
        )
    };
    assert_eq!((list_partitions("java"), list_partitions("librdkafka")), (json!([6, 6, 0]), json!([7, 7, 0])));
    assert_eq!(
        run_scenario(build_scenario("java", 1)).cluster().partitions(0).map(|(_, log)| log.record_count()).sum::<u64>(),
        2
    );
}
