//! Public bug reports about clients, resizes and skew, reproduced. Each test names the thread that it comes from.

mod support;

use partition_lab_core::kafka::HashFamily;
use partition_lab_core::{Client, World};
use serde_json::{Value, json};
use support::{assert_condition, parse_command, run_scenario};

fn compute_partition(client: Client, key: &str, partitions: u32) -> u32 {
    client.partition(Some(key.as_bytes()), partitions).unwrap()
}

/// Returns the partitions that hold any record.
fn list_used_partitions(world: &World) -> Vec<usize> {
    world
        .cluster()
        .end_offsets(0)
        .iter()
        .enumerate()
        .filter(|(_, end)| **end > 0)
        .map(|(partition, _)| partition)
        .collect()
}

fn expect_broker_error(world: &mut World, command: Value) -> String {
    let before = world.clone();
    let error = world.apply(&parse_command(command)).unwrap_err();
    assert!(error.is_broker_error() && *world == before);
    error.to_string()
}

/// <https://github.com/tulios/kafkajs/issues/1154>
#[test]
fn kafkajs_and_librdkafka_disagree_until_librdkafka_uses_murmur2() {
    let partitions = [Client::Kafkajs, Client::Librdkafka, Client::LibrdkafkaMurmur2]
        .map(|client| compute_partition(client, "TT0124", 15));
    assert_eq!(partitions, [10, 9, 10]);
}

/// <https://github.com/tulios/kafkajs/issues/357>
#[test]
fn a_faulty_murmur2_makes_a_join_miss_although_the_counts_match() {
    let key = "100:48069";
    assert_eq!(
        [Client::KafkajsLegacy, Client::Java].map(|client| client.hash(Some(key.as_bytes()))),
        [Some(1_713_501_762), Some(1_009_543_857)]
    );
    let run_join = |client| {
        run_scenario(json!({
            "version": 1, "follow": key,
            "topics": [{ "name": "left", "partitions": 12 }, { "name": "right", "partitions": 12 }],
            "producers": [{ "name": "java" }, { "name": "node", "client": client }],
            "groups": [{ "topics": ["left", "right"], "sink": "join", "state": "checkpointed", "streams": true }],
            "commands": [
                { "op": "write", "key": key },
                { "op": "write", "key": key, "topic": "right", "producer": "node" },
                { "op": "consume", "order": "written" },
            ],
        }))
    };
    assert_condition(
        &run_join("kafkajs-legacy"),
        "left.home = 9 & right.home = 6 & !stopped & matched = 0 & dropped = 1",
    );
    assert_condition(&run_join("kafkajs"), "right.home = 9 & matched = 1");
}

/// <https://github.com/platformatic/kafka/issues/121>. No client that the simulator offers has this bug.
#[test]
fn unsigned_murmur2_differs_for_half_the_keys_except_at_a_power_of_two() {
    let compute_unsigned_partition =
        |key: &str, partitions: u32| murmur2::murmur2(key.as_bytes(), murmur2::KAFKA_SEED) % partitions;
    assert_eq!((compute_partition(Client::Java, "21", 12), compute_unsigned_partition("21", 12)), (0, 8));
    assert_eq!((compute_partition(Client::Java, "21", 16), compute_unsigned_partition("21", 16)), (12, 12));
    let count_mismatches = |partitions| {
        let keys = (0..10_000).map(|number| number.to_string());
        keys.filter(|key| {
            compute_partition(Client::Java, key, partitions) != compute_unsigned_partition(key, partitions)
        })
        .count()
    };
    assert!([12, 15, 24].map(count_mismatches).iter().all(|count| (4_800..5_200).contains(count)));
    assert_eq!([2, 16, 256].map(count_mismatches), [0; 3]);
}

/// <https://github.com/IBM/sarama/issues/3537>
#[test]
fn sarama_and_java_split_a_key_even_with_the_reference_partitioner() {
    assert_eq!([Client::Java, Client::Sarama].map(|client| compute_partition(client, "TT0124", 15)), [10, 2]);
    assert_eq!(Client::SaramaReference.family(), HashFamily::Fnv1aMasked);
    assert_ne!(compute_partition(Client::SaramaReference, "TT0124", 15), 10);
}

/// <https://github.com/confluentinc/librdkafka/issues/4510>
#[test]
fn empty_key_is_randomized_by_librdkafka_and_hashed_by_its_murmur2_partitioner() {
    let send_records = |client, key: Value| {
        let commands = vec![json!({ "op": "write", "key": key, "entity": "row" }); 200];
        list_used_partitions(&run_scenario(
            json!({ "version": 1, "partitions": 12, "client": client, "commands": commands }),
        ))
    };
    assert!(send_records("librdkafka", json!("")).len() > 4);
    assert_eq!(send_records("librdkafka-murmur2", json!("")), [9]);
    assert!(send_records("librdkafka-murmur2", Value::Null).len() > 4);
}

/// <https://github.com/IBM/sarama/issues/2927>
#[test]
fn a_group_that_starts_at_the_latest_offset_skips_a_new_partitions_first_records() {
    let write = json!({ "op": "write", "key": "2" });
    let run_with_reset = |reset, duration_ms: u32| {
        run_scenario(json!({
            "version": 1, "partitions": 2,
            "groups": [{ "autoOffsetReset": reset, "resetDurationMs": duration_ms, "metadataMaxAgeMs": 300_000 }],
            "commands": [{ "op": "grow", "to": 3 }, write, write, write, { "op": "wait", "ms": 310_000 }],
        }))
    };
    assert_condition(&run_with_reset("latest", 0), "end.2 = 3 & skipped = 3 & processed = 0 & lag = 0");
    assert_condition(&run_with_reset("earliest", 0), "skipped = 0 & processed = 3 & lag = 0");
    assert_condition(&run_with_reset("by_duration", 600_000), "skipped = 0 & processed = 3");
    assert_condition(&run_with_reset("by_duration", 60_000), "skipped = 3");
}

/// <https://github.com/confluentinc/librdkafka/issues/1243>
#[test]
fn a_stale_producer_cannot_name_the_new_partition_and_hashes_by_the_old_count() {
    let build_write = |producer| json!({ "op": "write", "key": "2", "producer": producer });
    let mut world = run_scenario(json!({
        "version": 1, "partitions": 2,
        "producers": [{ "name": "stale", "metadataMaxAgeMs": 300_000 }, { "name": "fresh" }],
        "commands": [{ "op": "grow", "to": 3 }, build_write("stale"), build_write("fresh"), build_write("stale"), { "op": "wait", "ms": 299_999 }],
    }));
    assert_eq!(world.cluster().end_offsets(0), [2, 0, 1]);
    let explicit = json!({ "op": "write", "key": "2", "partition": 2 });
    assert!(
        expect_broker_error(&mut world, explicit.clone())
            .starts_with("there is no partition 2: the producer knows of 2")
    );
    for command in [json!({ "op": "wait", "ms": 1 }), explicit, build_write("stale")] {
        world.apply(&parse_command(command)).unwrap();
    }
    assert_eq!(world.cluster().end_offsets(0), [2, 0, 3]);
}

/// <https://github.com/gojek/ziggurat/issues/11>
#[test]
fn kafka_streams_stops_when_its_input_grows() {
    let mut world = run_scenario(json!({
        "version": 1, "partitions": 6, "groups": [{ "streams": true }],
        "commands": [{ "op": "grow", "to": 12 }, { "op": "rounds", "keys": 50, "count": 1 }, { "op": "consume" }],
    }));
    let expected = "Existing internal topic app-state-changelog has invalid partitions: expected: 12; actual: 6.";
    assert_eq!(world.groups()[0].failure.as_deref(), Some(expected));
    assert_condition(&world, "processed = 0");
    for command in [json!({ "op": "seek", "to": "earliest", "clear": true }), json!({ "op": "consume" })] {
        world.apply(&parse_command(command)).unwrap();
    }
    assert_condition(&world, "!stopped & processed = 50");
}

/// <https://github.com/Aiven-Open/klaw/issues/2503>
#[test]
fn shrinking_is_rejected_and_recreating_loses_the_records_and_leaves_the_index_stale() {
    let mut world = run_scenario(
        json!({ "version": 1, "partitions": 12, "commands": [{ "op": "rounds", "keys": 100, "count": 20 }] }),
    );
    assert!(
        expect_broker_error(&mut world, json!({ "op": "grow", "to": 6 }))
            .contains("currently has 12 partition(s); 6 would not be an increase.")
    );
    assert!(
        expect_broker_error(&mut world, json!({ "op": "grow", "to": 12 }))
            .contains("Topic already has 12 partition(s).")
    );
    world.apply(&parse_command(json!({ "op": "recreate", "partitions": 6 }))).unwrap();
    assert_eq!(world.cluster().end_offsets(0), [0; 6]);
    world.apply(&parse_command(json!({ "op": "rounds", "keys": 100, "count": 1 }))).unwrap();
    assert_condition(&world, "stale = 100 & lag = 0");
}

/// <https://github.com/boom-astro/boom/issues/194> and <https://github.com/dpkp/kafka-python/issues/1697>
#[test]
fn one_key_uses_one_partition_and_twelve_keys_use_seven_of_twelve() {
    let run_single_key = |partitions: u32| {
        let traffic = json!({ "op": "traffic", "seconds": 10, "rate": 50, "keys": 1 });
        run_scenario(
            json!({ "version": 1, "partitions": partitions, "groups": [{ "consumers": partitions }], "commands": [traffic] }),
        )
    };
    assert_condition(&run_single_key(15), "empty = 14 & working = 1 & processed = 100");
    assert_condition(&run_single_key(60), "empty = 59 & working = 1 & processed = 100");
    let twelve_keys = json!({ "op": "rounds", "keys": 13, "count": 1, "prefix": "", "except": ["0"] });
    assert_eq!(
        list_used_partitions(&run_scenario(json!({ "version": 1, "partitions": 12, "commands": [twelve_keys] }))).len(),
        7
    );
}
