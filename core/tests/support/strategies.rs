//! Proptest strategies for scenarios and commands, and a runner with a fixed seed.
//!
//! The parent module supplies the imports that differ inside the `no_std` crate, whose unit tests include this file.
//! Scenarios call their topics `a` and `b`, their groups `one` and `two`, and their second producer `stale`.

#![allow(dead_code, reason = "each test target uses a subset")]

use core::cell::RefCell;
use core::fmt::Debug;

use proptest::bool::weighted;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use super::{Client, Fault, POINTS, Vec};

/// Runs `test` on `cases` inputs. If it panics, reports the shrunk input. `test` may count what the inputs covered.
#[track_caller]
pub fn check_property<S: Strategy>(cases: u32, strategy: S, test: impl FnMut(S::Value)) {
    check_property_with_seed(1, cases, strategy, test);
}

/// [`check_property`] with the inputs of `seed`.
#[track_caller]
pub fn check_property_with_seed<S: Strategy>(seed: u64, cases: u32, strategy: S, test: impl FnMut(S::Value)) {
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, cases, ..Default::default() };
    let test = RefCell::new(test);
    let result = TestRunner::new(config).run(&strategy, |input| {
        test.borrow_mut()(input);
        Ok(())
    });
    if let Err(error) = result {
        panic!("{error}");
    }
}

/// Builds a strategy for a JSON object from a strategy for each field.
macro_rules! object {
    ($($field:literal: $strategy:expr),*) => {
        vec![$($strategy.prop_map(|value| ($field, serde_json::json!(value))).boxed()),*]
            .prop_map(serde_json::Value::from_iter)
            .boxed()
    };
}

/// Builds a strategy for a command from a list of `op` names and a strategy for each other field.
macro_rules! command {
    ($ops:expr $(, $field:literal: $strategy:expr)*) => {
        object!("op": one_of($ops) $(, $field: $strategy)*)
    };
}
#[allow(unused_imports, reason = "each test target uses a subset")]
pub(crate) use {command, object};

/// Selects one of `values`, and shrinks towards the first.
pub fn one_of<T: Clone + Debug + 'static, const N: usize>(values: [T; N]) -> impl Strategy<Value = T> {
    select(values.to_vec())
}

/// Yields a key from `item-0` up to, but not including, `item-{count}`.
pub fn any_key(count: u32) -> impl Strategy<Value = Value> {
    (0..count).prop_map(|number| json!(format!("item-{number}")))
}

/// Yields the name of a client library.
pub fn any_client() -> impl Strategy<Value = Value> {
    one_of(Client::ALL).prop_map(|client| json!(client))
}

/// Yields a scenario with one topic, one producer and one sink.
pub fn sink_scenario() -> impl Strategy<Value = Value> {
    any::<u32>().prop_map(
        |seed| json!({ "version": 1, "seed": seed, "follow": "item-1", "topics": [{ "name": "a", "partitions": 3 }] }),
    )
}

/// Yields a scenario with three brokers, two topics, two groups, a sink, and a producer with `acks`.
pub fn replicated_scenario(acks: &'static str) -> impl Strategy<Value = Value> {
    let any_topic = |name: &'static str| object!("name": Just(name), "partitions": 1..=5, "replicationFactor": 1..=3);
    (any::<u32>(), any_topic("a"), any_topic("b")).prop_map(move |(seed, first, second)| {
        json!({
            "version": 1, "seed": seed, "brokers": 3, "follow": "item-1",
            "topics": [first, second], "producers": [{ "acks": acks }], "sinks": [{}],
            "groups": [
                { "name": "one", "consumers": 2 },
                { "name": "two", "topics": ["a", "b"], "assignor": "cooperative-sticky" },
            ],
        })
    })
}

/// Yields a scenario in which topic `a` is elastic and topic `b` is fixed.
pub fn elastic_scenario() -> impl Strategy<Value = Value> {
    any::<u32>().prop_map(|seed| {
        json!({
            "version": 1, "seed": seed, "follow": "item-1", "sinks": [{}],
            "topics": [{ "name": "a", "partitions": 2, "elastic": {} }, { "name": "b", "partitions": 3 }],
            "producers": [{}, { "name": "stale", "metadataMaxAgeMs": 9000, "batchRecords": 4 }],
            "groups": [
                { "name": "one", "consumers": 2, "state": "checkpointed" },
                { "name": "two", "sessionTimeoutMs": 900 },
            ],
        })
    })
}

/// Yields a scenario of any kind with up to `max_count` commands for it. Some of the commands fail.
pub fn any_run(max_count: usize) -> impl Strategy<Value = (Value, Vec<Value>)> {
    let any_list = |command: BoxedStrategy<Value>| prop::collection::vec(command, 0..=max_count);
    prop_oneof![
        (sink_scenario(), any_list(sink_command())),
        (replicated_scenario("all"), any_list(replicated_command())),
        (elastic_scenario(), any_list(elastic_command())),
    ]
}

/// Yields a command for [`sink_scenario`].
fn sink_command() -> BoxedStrategy<Value> {
    prop_oneof![
        4 => command!(["write"], "key": any_key(12), "value": 0..3),
        1 => command!(["write"], "entity": any_key(12), "partition": 0..9),
        1 => command!(["write"], "entity": any_key(12), "topic": one_of(["a", "unknown"])),
        2 => command!(["delete"], "key": any_key(12)),
        1 => command!(["rounds"], "keys": 0..40, "count": 0..20, "deleteEvery": 0..9),
        1 => command!(["rounds"], "keys": Just(4_000_000), "count": Just(3)),
        2 => command!(["drain", "compact"]),
        1 => command!(["drain"], "inFlight": 0..6, "limit": 0..9, "commit": Just(false), "order": Just("written")),
        1 => command!(["grow"], "to": 0..12),
        1 => command!(["wait"], "ms": one_of([10, 61_000, 90_000_000, 2_000_000_000])),
        1 => command!(["pad"], "all": any::<bool>()),
        1 => command!(["recreate"], "partitions": 0..5),
        1 => command!(["reingest", "replaceIndex", "replay", "crash", "refresh"]),
        1 => command!(["setSink"], "versionSource": one_of(["offset", "none", "timestamp", "sink-epoch"])),
        1 => command!(["setProducer"], "encoding": one_of(["string", "string", "int32", "avro-string:1"])),
        1 => command!(["setProducer"], "client": any_client(), "metadataMaxAgeMs": one_of([0, 60_000])),
        1 => command!(["request"], "action": one_of(["index", "delete", "upsert"]), "key": any_key(12),
            "version": Just(5)),
    ]
    .boxed()
}

fn any_group() -> impl Strategy<Value = &'static str> {
    one_of(["one", "two"])
}

fn any_assignor() -> impl Strategy<Value = &'static str> {
    one_of(["range", "round-robin", "cooperative-sticky"])
}

fn any_state_store() -> impl Strategy<Value = &'static str> {
    one_of(["shared", "local", "checkpointed"])
}

fn seek_command() -> BoxedStrategy<Value> {
    command!(["seek"], "group": any_group(), "to": one_of(["earliest", "latest", "by_duration"]),
        "clear": weighted(0.4))
}

/// Yields a command for [`replicated_scenario`] that neither removes records nor allows an unclean election.
pub fn non_destructive_command() -> BoxedStrategy<Value> {
    let any_topic = || one_of(["a", "b"]);
    prop_oneof![
        4 => command!(["write", "write", "delete", "poison"], "key": any_key(6), "topic": any_topic()),
        2 => command!(["traffic"], "seconds": 1..=2, "rate": 0..9, "keys": Just(6), "topic": any_topic(),
            "keyless": weighted(0.25), "salt": 1..=2),
        2 => command!(["wait"], "ms": one_of([50, 1_000, 31_000, 90_000_000])),
        1 => command!(["grow"], "to": 0..10, "topic": any_topic()),
        2 => command!(["join"], "group": any_group(), "instanceId": option::weighted(0.33, any_key(6))),
        1 => command!(["leave", "crashConsumer", "commit", "refreshGroup"], "group": any_group()),
        1 => command!(["leave", "crashConsumer"], "group": any_group(), "member": one_of(["A", "B", "C"])),
        1 => command!(["setGroup"], "name": any_group(), "consumers": 0..7, "assignor": any_assignor()),
        1 => command!(["setGroup"], "name": any_group(), "metadataMaxAgeMs": one_of([0, 20_000]),
            "commit": one_of(["auto", "each", "manual"]), "onPoison": one_of(["retry", "quarantine"])),
        1 => command!(["setGroup"], "name": any_group(), "sink": one_of(["fold", "count", "join"]),
            "state": any_state_store(), "latenessMs": Just(500), "idempotent": any::<bool>()),
        1 => command!(["consume"], "group": any_group(), "limit": 0..20, "order": Just("shuffled"),
            "commit": any::<bool>()),
        1 => seek_command(),
        5 => command!(["startBroker", "startBroker", "stallBroker", "crashBroker", "crashBroker"], "broker": 1..=3),
        1 => command!(["setTopic"], "topic": any_topic(), "minInsyncReplicas": 0..4),
        1 => command!(["dualPublish"], "to": option::of(any_topic())),
        1 => command!(["drain"], "limit": option::of(Just(3))),
    ]
    .boxed()
}

/// Yields any command for [`replicated_scenario`].
pub fn replicated_command() -> BoxedStrategy<Value> {
    let any_topic = || one_of(["a", "b", "c"]);
    prop_oneof![
        30 => non_destructive_command(),
        2 => command!(["setTopic"], "topic": any_topic(), "uncleanElection": weighted(0.67)),
        1 => command!(["recreate"], "topic": any_topic(), "partitions": 0..6),
        1 => command!(["compact", "pad", "reingest"], "topic": any_topic()),
        1 => command!(["setProducer"], "acks": one_of(["0", "1", "all"]), "metadataMaxAgeMs": one_of([0, 9_000])),
        1 => command!(["addTopic"], "name": any_topic(), "partitions": 0..4, "replicationFactor": 0..5),
        1 => command!(["setGroup"], "name": any_group(), "topics": [any_topic()], "streams": weighted(0.33)),
        1 => command!(["addGroup", "addProducer"], "name": one_of(["one", "<{é`\"[x](#y)"])),
        1 => command!(["addBroker", "replay", "crash"]),
        1 => command!(["rounds"], "keys": Just(3), "count": Just(3), "topic": any_topic(),
            "pauseMs": option::of(Just(300))),
    ]
    .boxed()
}

/// Yields any command for [`elastic_scenario`], including those that enable faults.
pub fn elastic_command() -> BoxedStrategy<Value> {
    let any_topic = || one_of(["a", "a", "b"]);
    let any_policy = object!("splitAbove": 0..12, "mergeBelow": 0..12, "windowMs": Just(1000),
        "mergeCooldownMs": Just(0));
    prop_oneof![
        command!(["split"], "at": 0..POINTS),
        command!(["split"], "key": Just("item-1"), "topic": any_topic()),
        command!(["merge"], "ranges": [0..12, 0..12]),
        command!(["merge"], "ranges": (0..12).prop_map(|range| [range, range + 1])),
        command!(["setRanges"], "faults": subsequence(Fault::ALL.to_vec(), 0..=3), "retentionMs": 0..6_000),
        command!(["setRanges"], "policy": any_policy),
        command!(["hold", "flush", "refresh"], "producer": Just("stale")),
        command!(["checkpoint", "restore", "join", "leave", "crashConsumer", "commit"], "group": any_group()),
        seek_command(),
        command!(["setGroup"], "name": any_group(), "topics": [any_topic()]),
        command!(["setGroup"], "name": any_group(), "state": any_state_store(), "idempotent": any::<bool>()),
        command!(["setGroup"], "name": any_group(), "topics": Just(["b", "a"]), "sink": Just("join")),
        command!(["consume"], "group": any_group(), "limit": 0..60, "commit": any::<bool>()),
        command!(["traffic"], "topic": any_topic(), "seconds": 0..3, "rate": 0..12, "keys": Just(9),
            "keyless": weighted(0.1), "producers": Just(["stale"])),
        command!(["rounds"], "topic": any_topic(), "keys": 0..12, "count": Just(2)),
        command!(["write", "delete", "poison"], "topic": any_topic(), "key": Just("item-1"),
            "partition": option::weighted(0.17, 0..12)),
        command!(["dualPublish"], "topic": Just("b"), "to": option::of(Just("a"))),
        command!(["compact", "pad", "recreate", "reingest"], "topic": any_topic()),
        command!(["grow"], "topic": any_topic(), "to": 0..12),
        command!(["drain", "replay", "crash"]),
        command!(["wait"], "ms": (0..60).prop_map(|ticks| ticks * 100)),
    ]
    .boxed()
}
