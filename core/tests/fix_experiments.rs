//! Reproduces each fix experiment that was recorded against OpenSearch, with ordinary commands.

mod support;

use partition_lab_core::{Report, World};
use serde_json::{Value, json};
use support::{as_array, parse_command, read_vectors, run_scenario};

/// The inputs of a recorded experiment. Only rejections caused by `measured_commands` are counted.
struct Experiment {
    sink: Value,
    setup_commands: Vec<Value>,
    measured_commands: Vec<Value>,
}

fn build_command(name: &str) -> Value {
    json!({ "op": name })
}

/// Returns a `rounds` command over 1,000 keys, merged with `extra_fields`.
fn build_rounds(count: u32, extra_fields: Value) -> Value {
    let mut command = json!({ "op": "rounds", "keys": 1000, "count": count });
    command.as_object_mut().unwrap().extend(extra_fields.as_object().cloned().unwrap_or_default());
    command
}

fn build_experiment(name: &str, to: &Value) -> Experiment {
    let build_grow = || json!({ "op": "grow", "to": to });
    let build_last_round = || build_rounds(1, json!({ "deleteEvery": 10 }));
    let build_live_round = || build_rounds(1, json!({ "skipDeleted": true }));
    let build_sink = |source: &str| json!({ "versionSource": source });
    let build_version_switch = |source: &str| json!({ "op": "setSink", "versionSource": source });
    let build_timed_rounds = |count, mut extra_fields: Value| {
        extra_fields["intervalMs"] = json!(1);
        build_rounds(count, extra_fields)
    };

    let build_after_resize = |sink, measured_commands| Experiment {
        sink,
        setup_commands: vec![build_rounds(20, json!({})), build_grow()],
        measured_commands,
    };
    let build_after_damage = |sink, measured_commands| Experiment {
        sink,
        setup_commands: vec![build_rounds(20, json!({})), build_grow(), build_last_round()],
        measured_commands,
    };
    let build_with_lag = |sink, pause_ms: u32| Experiment {
        sink,
        setup_commands: vec![
            build_timed_rounds(19, json!({})),
            build_timed_rounds(1, json!({ "drain": false })),
            build_grow(),
            build_timed_rounds(1, json!({ "deleteEvery": 10, "drain": false })),
        ],
        measured_commands: vec![
            json!({ "op": "drain", "fromPartition": 6 }),
            json!({ "op": "wait", "ms": pause_ms }),
            json!({ "op": "drain", "order": "written" }),
        ],
    };
    let build_with_replay = |sink, mut commands: Vec<Value>| {
        let order = if name.ends_with("descending") { "highestFirst" } else { "lowestFirst" };
        commands.extend([
            build_command("replaceIndex"),
            build_command("replay"),
            json!({ "op": "drain", "order": order }),
        ]);
        build_after_damage(sink, commands)
    };
    let build_reingest = || vec![build_command("recreate"), build_command("reingest"), build_command("drain")];

    match name {
        "external_gte" => build_after_resize(json!({ "versionType": "external_gte" }), vec![build_last_round()]),
        "unversioned" => build_after_resize(build_sink("none"), vec![build_last_round()]),
        "unversioned_lag" => build_with_lag(build_sink("none"), 0),
        "upsert_switch" => {
            build_after_resize(json!({}), vec![json!({ "op": "setSink", "writeMethod": "upsert" }), build_last_round()])
        }
        "upsert_always" => build_after_resize(json!({ "writeMethod": "upsert" }), vec![build_last_round()]),
        "replay_ascending" | "replay_descending" => build_with_replay(json!({}), vec![]),
        "replay_compacted_ascending" | "replay_compacted_descending" => {
            build_with_replay(json!({}), vec![build_command("compact")])
        }
        "replay_unversioned_ascending" | "replay_unversioned_descending" => {
            build_with_replay(json!({}), vec![build_version_switch("none")])
        }
        "replay_source_version_tombstones_purged" => build_with_replay(
            build_sink("sequence"),
            vec![build_command("compact"), json!({ "op": "wait", "ms": 86_400_000 }), build_command("compact")],
        ),
        "new_topic_same_index" => build_after_damage(json!({}), build_reingest()),
        "new_topic_same_index_next_round" => {
            let Experiment { sink, setup_commands, measured_commands } =
                build_after_damage(json!({}), build_reingest());
            Experiment {
                sink,
                setup_commands: [setup_commands, measured_commands].concat(),
                measured_commands: vec![build_live_round()],
            }
        }
        "new_topic_new_index_alias" => build_after_damage(
            json!({}),
            [vec![build_command("replaceIndex")], build_reingest(), vec![build_live_round()]].concat(),
        ),
        "source_version_lag" => build_with_lag(build_sink("revision"), 0),
        "row_counter_retrofit" => {
            build_after_resize(json!({}), vec![build_version_switch("revision"), build_last_round()])
        }
        "log_position_retrofit" => {
            build_after_resize(json!({}), vec![build_version_switch("sequence"), build_last_round()])
        }
        "source_version_lag_within_gc" => build_with_lag(build_sink("sequence"), 0),
        "source_version_lag_after_gc" => build_with_lag(build_sink("sequence"), 60_001),
        "timestamp_lag" => build_with_lag(build_sink("timestamp"), 0),
        "timestamp_tie" => Experiment {
            sink: build_sink("timestamp"),
            setup_commands: vec![build_rounds(20, json!({ "pauseMs": 1 })), build_grow()],
            measured_commands: vec![build_last_round()],
        },
        "timestamp_skew" => Experiment {
            sink: build_sink("timestamp"),
            setup_commands: vec![build_timed_rounds(20, json!({})), build_grow()],
            measured_commands: vec![build_timed_rounds(
                1,
                json!({ "deleteEvery": 10, "producers": ["slow", "true", "true", "true"] }),
            )],
        },
        "epoch_producer_lag" => build_with_lag(build_sink("producer-epoch"), 0),
        "epoch_sink_lag" => build_with_lag(build_sink("sink-epoch"), 0),
        "pad_new" => build_after_resize(json!({}), vec![build_command("pad"), build_last_round()]),
        "pad_all" => build_after_resize(json!({}), vec![json!({ "op": "pad", "all": true }), build_last_round()]),
        "wait" => build_after_resize(json!({}), vec![build_last_round()]),
        _ => panic!("no experiment is defined for name {name}"),
    }
}

/// Edits every live key until none is stale. Returns the rounds since the resize, and the stale count at every 20th.
fn wait_until_fresh(world: &mut World) -> (u32, Value) {
    let (mut round, mut stale_by_round) = (1, json!({}));
    while Report::from_world(world).stale > 0 {
        world.apply(&parse_command(build_rounds(1, json!({ "skipDeleted": true })))).unwrap();
        round += 1;
        if round % 20 == 0 {
            stale_by_round[round.to_string()] = json!(Report::from_world(world).stale);
        }
    }
    (round, stale_by_round)
}

#[test]
fn all_33_recorded_results_are_reproduced() {
    let vectors = read_vectors("fix-experiments");
    assert_eq!(as_array(&vectors["results"]).len(), 33);
    for recorded in as_array(&vectors["results"]) {
        let (name, to) = (recorded["name"].as_str().unwrap(), &recorded["partitions_after"]);
        let Experiment { sink, setup_commands, measured_commands } = build_experiment(name, to);
        let producers = json!([{ "name": "true" }, { "name": "slow", "clockSkewMs": -2000 }]);
        let mut world = run_scenario(
            json!({ "version": 1, "partitions": 6, "producers": producers, "sinks": [sink], "commands": setup_commands }),
        );
        let start = Report::from_world(&world);
        for json in measured_commands {
            world.apply(&parse_command(json)).unwrap();
        }
        let wait_result = (name == "wait").then(|| wait_until_fresh(&mut world));

        let end = Report::from_world(&world);
        let mut measured = json!({
            "name": name,
            "partitions_after": end.end_offsets.len(),
            "setup": recorded["setup"],
            "rejected_updates": end.rejected_updates - start.rejected_updates,
            "rejected_deletes": end.rejected_deletes - start.rejected_deletes,
            "stale_docs": end.stale,
            "ghost_docs": end.ghosts,
            "missing_docs": end.missing,
        });
        if end.filler > 0 {
            measured["padding_records"] = json!(end.filler);
        }
        if let Some((rounds, stale_by_round)) = wait_result {
            (measured["rounds_after_resize"], measured["stale_by_round"]) = (json!(rounds), stale_by_round);
        }
        assert_eq!(&measured, recorded);
    }
}
