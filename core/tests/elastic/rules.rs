//! One rule at a time: invalid commands, producers, groups and the split policy.

use partition_lab_core::simulation::TraceOptions;
use partition_lab_core::{Scenario, Timeline, World};
use serde_json::{Value, json};

use crate::support::{assert_condition, parse_command, parse_scenario, run_scenario};

fn build_scenario(ranges: u32, elastic: Value, group: Value, commands: Value) -> Value {
    json!({
        "version": 1, "follow": "item-0",
        "topics": [{ "name": "orders", "partitions": ranges, "elastic": elastic }],
        "producers": [{}, { "name": "stale", "metadataMaxAgeMs": 300_000 }],
        "groups": [group], "commands": commands,
    })
}

fn run_counting_group(ranges: u32, elastic: Value, commands: Value) -> World {
    run_scenario(build_scenario(
        ranges,
        elastic,
        json!({ "consumers": 2, "sink": "count", "state": "checkpointed" }),
        commands,
    ))
}

fn apply_commands(world: &mut World, commands: Value) {
    for command in commands.as_array().unwrap() {
        world.apply(&parse_command(command.clone())).unwrap();
    }
}

#[track_caller]
fn assert_command_fails(world: &mut World, command: Value, expected: &str) {
    let before = world.clone();
    assert_eq!(world.apply(&parse_command(command)).unwrap_err().to_string(), expected);
    assert!(*world == before, "a failed command changed the world");
}

#[test]
fn invalid_split_or_merge_fails_with_its_cause() {
    // The example of the Kinesis guide: r3 is 276 to 381, r5 is 382 to 454, r7 is 455 to 560. r9 is the point 561.
    let splits = [276, 382, 455, 561, 562].map(|point| json!({ "op": "split", "at": point }));
    let mut world = run_counting_group(1, json!({}), json!(splits));
    let build_split = |range: u32, point: Option<u32>| json!({ "op": "split", "range": range, "at": point });
    let build_merge = |first: u32, second: u32| json!({ "op": "merge", "ranges": [first, second] });
    let sealed = "range r0 is sealed, and only an open range can be split or merged";
    for (command, expected) in [
        (build_merge(3, 7), "ranges r3 and r7 are not neighbours, and a range cannot have a gap in it"),
        (build_merge(3, 3), "range r3 cannot be merged with itself"),
        (build_merge(1, 0), sealed),
        (build_merge(1, 11), "there is no range r11; the newest is r10"),
        (build_split(0, None), sealed),
        (build_split(3, Some(276)), "range r3 covers 276 to 381, so a cut at 276 would leave one side empty"),
        (build_split(3, Some(382)), "range r3 covers 276 to 381, so a cut at 382 would leave one side empty"),
        (build_split(9, None), "range r9 is a single point, so it cannot be split"),
        (build_split(10, Some(65_536)), "there is no point 65,536; the key space runs from 0 to 65,535"),
        (json!({ "op": "split" }), "expected one of `range`, `key` and `at`, got none"),
        (
            json!({ "op": "grow", "to": 20 }),
            "topic: expected a topic with fixed partitions (an elastic topic is resized by `split` and `merge`), got “orders”",
        ),
        (json!({ "op": "restore" }), "the group has saved no checkpoint"),
    ] {
        assert_command_fails(&mut world, command, expected);
    }
    apply_commands(&mut world, json!([build_merge(5, 3), build_split(7, Some(560))]));
    assert_condition(&world, "openRanges = 6 & merges = 1 & epoch = 7");
}

#[test]
fn a_fixed_topic_has_no_ranges() {
    let mut world = run_scenario(json!({ "version": 1, "partitions": 6 }));
    let expected = "topic: expected an elastic topic, got “listings”";
    assert_command_fails(&mut world, json!({ "op": "split", "topic": "listings", "at": 9 }), expected);
}

#[test]
fn invalid_settings_are_reported_with_their_path() {
    let get_error = |json: Value| World::new(&parse_scenario(json), TraceOptions::default()).unwrap_err().to_string();
    let policy = json!({ "policy": { "splitAbove": 5, "mergeBelow": 6 } });
    assert_eq!(
        get_error(build_scenario(1, policy, json!({}), json!([]))),
        "topics[0].elastic.policy.mergeBelow: expected at most `splitAbove`, which is 5, got 6"
    );
    assert_eq!(
        get_error(build_scenario(257, json!({}), json!({}), json!([]))),
        "topics[0].partitions: 257 is past the limit of 256 open ranges in an elastic topic"
    );
    let misspelt = build_scenario(1, json!({ "faults": ["noseal"] }), json!({}), json!([]));
    assert_eq!(Scenario::from_json(&misspelt.to_string()).unwrap_err().path, "topics[0].elastic.faults[0]");
}

#[test]
fn buddies_are_the_halves_of_one_build_split() {
    let build_split = |range: u32| json!({ "op": "split", "range": range });
    let build_merge = |first: u32, second: u32| json!({ "op": "merge", "ranges": [first, second] });
    let mut world = run_counting_group(1, json!({ "buddiesOnly": true }), json!([build_split(0), build_split(1)]));
    let expected = "ranges r4 and r2 are not the halves of one split, and this topic merges only those";
    assert_command_fails(&mut world, build_merge(4, 2), expected);
    apply_commands(&mut world, json!([build_merge(3, 4), build_merge(5, 2)]));
    assert_condition(&world, "openRanges = 1");
}

#[test]
fn a_lineage_stops_at_its_limit() {
    let mut world = run_counting_group(1, json!({}), json!([]));
    for round in 0..341 {
        apply_commands(
            &mut world,
            json!([{ "op": "split", "at": 9 }, { "op": "merge", "ranges": [round * 3 + 1, round * 3 + 2] }]),
        );
    }
    assert_command_fails(
        &mut world,
        json!({ "op": "split", "at": 9 }),
        "1,026 is past the limit of 1,024 ranges in a lineage",
    );
}

#[test]
fn stale_producer_is_rejected_once_and_regroups_its_batch_in_order() {
    let mut world = run_counting_group(
        1,
        json!({}),
        json!([{ "op": "hold", "producer": "stale" }, { "op": "rounds", "keys": 5, "count": 3, "producers": ["stale"] },
            { "op": "split", "range": 0 }]),
    );
    assert_condition(&world, "staleMaps = 1 & batchesHeld = 1 & recordsHeld = 15 & held = 0");
    apply_commands(&mut world, json!([{ "op": "flush", "producer": "stale" }, { "op": "consume" }]));
    assert_condition(&world, "refusedWrites = 15 & regrouped = 15 & batchesSent = 2 & staleMaps = 0 & end.0 = 0");
    assert_condition(&world, "processed = 15 & overtaken = 0 & wrong = 0");
}

#[test]
fn grandchild_waits_for_its_ancestors_across_an_empty_generation() {
    let rounds = json!({ "op": "rounds", "keys": 8, "count": 1 });
    let split = json!({ "op": "split", "key": "item-0" });
    let mut world = run_counting_group(1, json!({}), json!([rounds, split, split, split, rounds]));
    apply_commands(&mut world, json!([{ "op": "consume", "limit": 7, "order": "highestFirst" }]));
    assert_condition(&world, "position.0 = 7 & readingRanges = 1 & waitingRanges = 6 & waitingRecords = 8");
    apply_commands(&mut world, json!([{ "op": "consume", "order": "highestFirst" }]));
    assert_condition(&world, "finishedRanges = 3 & count = 2 & wrong = 0 & overtaken = 0");
}

#[test]
fn a_replay_from_the_start_walks_the_lineage_again() {
    let rounds = json!({ "op": "rounds", "keys": 20, "count": 2 });
    let history = json!([rounds, { "op": "split", "range": 0 }, rounds, { "op": "merge", "ranges": [3, 1] }, rounds,
        { "op": "consume" }]);
    let mut world = run_counting_group(2, json!({}), history);
    apply_commands(&mut world, json!([{ "op": "seek", "to": "earliest", "clear": true }]));
    assert_condition(&world, "readingRanges = 2 & waitingRanges = 3 & counted = 0");
    apply_commands(&mut world, json!([{ "op": "consume", "order": "shuffled" }]));
    assert_condition(&world, "counted = 120 & wrong = 0 & overtaken = 0");
    // Without `clear`, state is kept and so every record counts twice, as on a fixed topic.
    apply_commands(&mut world, json!([{ "op": "seek", "to": "earliest" }, { "op": "consume" }]));
    assert_condition(&world, "counted = 240 & count = 12");
}

#[test]
fn new_group_starts_at_its_offset_reset() {
    let rounds = json!({ "op": "rounds", "keys": 10, "count": 1 });
    let world = run_counting_group(
        1,
        json!({}),
        json!([rounds, { "op": "split", "range": 0 }, rounds,
            { "op": "addGroup", "name": "late" }, { "op": "addGroup", "name": "all", "autoOffsetReset": "earliest" },
            rounds, { "op": "consume", "group": "late" }, { "op": "consume", "group": "all" }]),
    );
    assert_condition(&world, "late.processed = 10 & late.neverRead = 20 & all.processed = 30 & all.overtaken = 0");
}

#[test]
fn expiry_unblocks_children_and_counts_the_loss() {
    let rounds = json!({ "op": "rounds", "keys": 10, "count": 1 });
    let commands = json!([rounds, { "op": "consume", "limit": 4 }, { "op": "split", "range": 0 }, rounds,
        { "op": "wait", "ms": 59_999 }]);
    let mut world = run_scenario(build_scenario(1, json!({ "retentionMs": 60_000 }), json!({ "speed": 0 }), commands));
    assert_condition(&world, "expiredRanges = 0 & waitingRanges = 2");
    apply_commands(&mut world, json!([{ "op": "wait", "ms": 1 }, { "op": "consume" }]));
    assert_condition(&world, "expiredRanges = 1 & expiredUnread = 6 & processed = 14 & lag = 0 & held = 10");
}

#[test]
fn policy_splits_under_load_merges_when_idle_and_respects_its_cooldowns() {
    let policy = json!({ "splitAbove": 60, "mergeBelow": 10, "windowMs": 10_000, "maxRanges": 4 });
    let build_traffic = |seconds: u32| json!({ "op": "traffic", "seconds": seconds, "rate": 40, "keys": 200 });
    let mut world = run_counting_group(1, json!({ "policy": policy }), json!([build_traffic(69)]));
    assert_condition(&world, "splits = 1");
    apply_commands(&mut world, json!([build_traffic(1)]));
    assert_condition(&world, "splits = 2");
    apply_commands(&mut world, json!([build_traffic(130)]));
    assert_condition(&world, "openRanges = 4 & merges = 0");
    // The last split was at 130 s, so merges fall at 430 s, 730 s and 1,030 s.
    apply_commands(&mut world, json!([{ "op": "wait", "ms": 229_000 }]));
    assert_condition(&world, "merges = 0");
    apply_commands(&mut world, json!([{ "op": "wait", "ms": 301_000 }]));
    assert_condition(&world, "merges = 2");
    apply_commands(&mut world, json!([{ "op": "wait", "ms": 3_600_000 }]));
    assert_condition(&world, "openRanges = 1 & lag = 0 & wrong = 0 & overtaken = 0");
}

#[test]
fn a_split_does_not_speed_up_its_parents_backlog() {
    for size in 0..20 {
        let backlog = json!({ "op": "rounds", "keys": 30 + size, "count": 2 });
        let [unsplit_count, split_count] = [0, 1 + size % 5].map(|splits| {
            let mut commands = vec![backlog.clone()];
            commands.extend((0..splits).map(|key| json!({ "op": "split", "key": format!("item-{key}") })));
            commands.push(json!({ "op": "wait", "ms": 100 * (size + 30) }));
            run_scenario(build_scenario(1, json!({}), json!({ "consumers": 8 }), json!(commands))).groups()[0]
                .metrics
                .processed
        });
        assert_eq!((unsplit_count, split_count), (size + 30, size + 30));
    }
}

#[test]
fn an_offset_version_fails_after_a_split_and_a_range_epoch_needs_the_seal() {
    let build_rounds =
        |count: u32, producer: &str| json!({ "op": "rounds", "keys": 50, "count": count, "producers": [producer] });
    let run_with_version_source = |source: &str, faults: Value| {
        let commands = json!([build_rounds(9, "stale"), { "op": "split", "range": 0 }, build_rounds(1, "producer"), build_rounds(1, "stale")]);
        let mut scenario = build_scenario(1, json!({ "faults": faults }), json!({}), commands);
        scenario["versionSource"] = source.into();
        run_scenario(scenario)
    };
    assert_condition(&run_with_version_source("offset", json!([])), "stale = 50 & harmfulConflicts = 100");
    assert_condition(&run_with_version_source("revision", json!([])), "stale = 0 & conflicts = 0");
    assert_condition(&run_with_version_source("producer-epoch", json!([])), "stale = 0 & conflicts = 0");
    assert_condition(
        &run_with_version_source("producer-epoch", json!(["noSeal"])),
        "stale = 50 & harmfulConflicts = 50",
    );
}

#[test]
fn a_connector_reads_parents_first_in_any_order() {
    let rounds = json!({ "op": "rounds", "keys": 50, "count": 1, "drain": false });
    let commands = json!([rounds, { "op": "split", "range": 0 }, rounds, { "op": "drain", "order": "highestFirst" }]);
    for (faults, condition) in [(json!([]), "stale = 0"), (json!(["noParentWait"]), "stale = 50")] {
        let mut scenario = build_scenario(1, json!({ "faults": faults }), json!({}), commands.clone());
        scenario["versionSource"] = "none".into();
        assert_condition(&run_scenario(scenario), condition);
    }
}

#[test]
fn every_seek_of_a_timeline_equals_a_fresh_run() {
    let traffic = json!({ "op": "traffic", "seconds": 2, "rate": 30, "keys": 20, "producers": ["stale", "producer"] });
    let commands = json!([traffic, { "op": "checkpoint" }, { "op": "split", "range": 0 }, { "op": "hold" }, traffic,
        { "op": "merge", "ranges": [1, 3] }, { "op": "restore" }, { "op": "flush" }, traffic]);
    let scenario = build_scenario(2, json!({}), json!({ "state": "checkpointed" }), commands.clone());
    let options = TraceOptions { history: true, ..TraceOptions::default() };
    let mut timeline = Timeline::from_scenario(&parse_scenario(scenario.clone()), options).unwrap();
    for cursor in [3, 9, 0, 7, 6, 1] {
        timeline.seek(cursor);
        let mut prefix = scenario.clone();
        prefix["commands"] = json!(commands.as_array().unwrap()[..cursor]);
        let expected = Timeline::from_scenario(&parse_scenario(prefix), options).unwrap();
        assert!(timeline.world() == expected.world(), "cursor {cursor}");
    }
}
