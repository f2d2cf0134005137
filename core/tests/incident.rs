//! The reference incident, compared with results recorded from a real OpenSearch.

mod support;

use partition_lab_core::template::Resize;
use serde_json::{Value, json};
use support::{as_array, build_report, read_vectors, run_scenario};

#[test]
fn every_reference_run_is_reproduced() {
    let vectors = read_vectors("incident-reference");
    assert_eq!(as_array(&vectors["runs"]).len(), 3);
    for run in as_array(&vectors["runs"]) {
        let build_scenario =
            |commands: &[Value]| json!({ "version": 1, "partitions": run["partitions_before"], "commands": commands });
        let commands = [
            json!({ "op": "rounds", "keys": 1000, "count": 20 }),
            json!({ "op": "grow", "to": run["partitions_after"] }),
            json!({ "op": "rounds", "keys": 1000, "count": 1, "deleteEvery": 10 }),
        ];
        assert_eq!(json!(build_report(build_scenario(&commands[..1])).end_offsets), run["end_offsets_before"]);

        let after = build_report(build_scenario(&commands));
        let documents = after.documents.as_ref().unwrap();
        let world = run_scenario(build_scenario(&commands));
        let moved_count =
            world.source().rows().filter(|&(row, _)| Resize::from_world(&world).is_key_moved(&world, row)).count();
        let actual = json!({
            "end_offsets_after": after.end_offsets,
            "moved_keys": moved_count,
            "rejected_updates": after.rejected_updates,
            "rejected_deletes": after.rejected_deletes,
            "stale_docs": after.stale,
            "ghost_docs": after.ghosts,
            "missing_docs": after.missing,
            "live_docs": documents.len(),
            "sum_of_live_versions": documents.iter().map(|document| document.version.get()).sum::<u64>(),
        });
        for (name, value) in actual.as_object().unwrap() {
            assert_eq!(value, &run[name], "{name} at {} partitions", run["partitions_after"]);
        }

        let events = json!(after.events);
        let list_produced_events = |key: &Value| {
            as_array(&events)
                .iter()
                .filter(|event| event["type"] == "produced" && event["key"] == *key)
                .collect::<Vec<_>>()
        };
        for first in as_array(&run["first_keys"]) {
            let records = list_produced_events(&first["key"]);
            assert_eq!(
                (&records[19]["partition"], &records[19]["offset"]),
                (&first["old_partition"], &first["old_offset"])
            );
            assert_eq!(
                (&records[20]["partition"], &records[20]["offset"]),
                (&first["new_partition"], &first["new_offset"])
            );
            let stored =
                documents.iter().find(|document| first["key"] == document.key).map(|document| document.version.get());
            assert_eq!(json!(stored), first["index"]["version"], "{first}");
        }

        let hashes = (0..1000)
            .map(|number| partition_lab_core::Client::Java.hash(Some(format!("item-{number}").as_bytes())).unwrap());
        let Resize { from, to } = Resize::from_world(&world);
        assert_eq!(
            run["moved_between_old_partitions"],
            hashes.filter(|hash| hash % to < from && hash % to != hash % from).count()
        );
    }
}

#[test]
fn log_can_start_at_a_high_offset_without_storing_earlier_records() {
    let report = build_report(json!({
        "version": 1,
        "topics": [{ "name": "core-items", "partitions": 6, "startOffsets": [734_232_221] }],
        "commands": [
            { "op": "write", "key": "item-2" }, { "op": "drain" }, { "op": "grow", "to": 24 },
            { "op": "delete", "key": "item-2" }, { "op": "drain" },
        ],
    }));
    assert_eq!((report.records, report.ghosts, report.sinks[0].lag), (2, 1, 0));
    assert_eq!(
        json!(report.events)[3]["reason"],
        "[item-2]: version conflict, current version [734232221] is higher or equal to the one provided [0]"
    );
}
