//! Consumer groups: assignments recorded from Kafka, and the effect of a rebalance on positions and state.

mod support;

use partition_lab_core::kafka::{Assignor, Subscription, TopicPartition};
use serde_json::{Map, Value, json};
use support::{as_array, assert_condition, read_vectors, run_scenario};

#[test]
fn range_and_round_robin_agree_with_java_in_every_case() {
    let vectors = read_vectors("assignors");
    assert_eq!(as_array(&vectors["cases"]).len(), 28);
    for case in as_array(&vectors["cases"]) {
        let counts = case["topics"].as_object().unwrap();
        // In descending order of name, so that the assignor has to sort them.
        let topics: Vec<_> =
            counts.iter().rev().map(|(name, count)| (&**name, count.as_u64().unwrap() as u32)).collect();
        let find_topic = |name: &Value| topics.iter().position(|topic| name == topic.0).unwrap();
        let members = as_array(&case["members"]);
        let topic_indices: Vec<Option<Vec<usize>>> = members
            .iter()
            .map(|member| member.get("topics").map(|names| as_array(names).iter().map(find_topic).collect()))
            .collect();
        let subscriptions: Vec<_> = (members.iter().zip(&topic_indices))
            .map(|(member, topics)| Subscription {
                id: member["id"].as_str().unwrap(),
                instance_id: member["instance_id"].as_str(),
                topics: topics.as_deref(),
                owned: &[],
            })
            .collect();

        for (name, assignor) in [("range", Assignor::Range), ("roundrobin", Assignor::RoundRobin)] {
            let mut actual = Map::new();
            for (member, owned) in subscriptions.iter().zip(assignor.assign(&topics, &subscriptions)) {
                let mut by_topic = Map::new();
                for (topic, partition) in owned {
                    by_topic.entry(topics[topic].0).or_insert(json!([])).as_array_mut().unwrap().push(partition.into());
                }
                actual.insert(member.id.into(), by_topic.into());
            }
            assert_eq!(Value::from(actual), case[name], "{name} of {}", case["topics"]);
        }
    }
}

#[test]
fn cooperative_sticky_agrees_with_java_in_every_round() {
    let vectors = read_vectors("assignors");
    assert_eq!(as_array(&vectors["cooperative_sticky"]).len(), 8);
    let parse_partitions = |numbers: &Value| -> Vec<TopicPartition> {
        numbers.as_array().into_iter().flatten().map(|number| (0, number.as_u64().unwrap() as u32)).collect()
    };
    for case in as_array(&vectors["cooperative_sticky"]) {
        let topics = [("listings", case["partitions_after"].as_u64().unwrap() as u32)];
        let mut before = &case["before"];
        for round in as_array(&case["rounds"]) {
            let members = round.as_object().unwrap();
            let owned: Vec<_> = members.keys().map(|id| parse_partitions(&before[id])).collect();
            let subscriptions: Vec<_> = members
                .keys()
                .zip(&owned)
                .map(|(id, owned)| Subscription { id, owned, ..Default::default() })
                .collect();
            let expected: Vec<_> = members.values().map(parse_partitions).collect();
            assert_eq!(Assignor::CooperativeSticky.assign(&topics, &subscriptions), expected, "{case}");
            before = round;
        }
    }
}

fn run_group(group: Value, commands: Value) -> partition_lab_core::World {
    run_scenario(json!({ "version": 1, "partitions": 6, "groups": [group], "commands": commands }))
}

#[test]
fn each_consumer_processes_at_its_own_speed() {
    let commands = json!([
        { "op": "rounds", "keys": 600, "count": 1 },
        { "op": "setConsumer", "member": "B", "speed": 3 },
        { "op": "wait", "ms": 4000 },
    ]);
    let world = run_group(json!({ "consumers": 2, "speed": 20 }), commands);
    let processed: Vec<_> = world.groups()[0].members.iter().map(|member| member.processed).collect();
    assert_eq!(processed, [80, 12]);
    assert_condition(&world, "uncommitted = 92 & lag = 600 & position.3 = 4 & position.4 = 4 & position.5 = 4");
}

#[test]
fn one_long_wait_equals_many_short_waits() {
    let group = json!({ "consumers": 3, "speed": 7, "metadataMaxAgeMs": 20_000, "sessionTimeoutMs": 12_345 });
    let run_with_waits = |waits: Vec<Value>| {
        let start =
            json!([{ "op": "rounds", "keys": 90, "count": 1 }, { "op": "crashConsumer" }, { "op": "grow", "to": 8 }]);
        run_group(group.clone(), as_array(&start).iter().cloned().chain(waits).collect()).groups().to_vec()
    };
    let expected = run_with_waits(vec![json!({ "op": "wait", "ms": 30_000 })]);
    assert_eq!((expected[0].metrics.processed, expected[0].members.len()), (90, 2));
    assert_eq!(expected, run_with_waits(vec![json!({ "op": "wait", "ms": 30 }); 1000]));
}

#[test]
fn a_crashed_member_keeps_its_partitions_until_the_session_times_out() {
    let run_with_waits = |ms: u32| {
        let commands = json!([
            { "op": "rounds", "keys": 60, "count": 1 },
            { "op": "consume", "commit": false },
            { "op": "crashConsumer", "member": "A" },
            { "op": "wait", "ms": ms },
        ]);
        run_group(json!({ "consumers": 2, "sink": "count" }), commands)
    };
    assert_condition(&run_with_waits(44_900), "owner.0 = 'A' & crashed = 1 & duplicates = 0 & lag > 0");
    assert_condition(&run_with_waits(45_000), "owner.0 = 'B' & crashed = 0");
    assert_condition(&run_with_waits(60_000), "duplicates > 0 & overcounted = duplicates & lag = 0");
}

#[test]
fn eager_rebalance_revokes_every_partition_and_cooperative_only_reassigned_ones() {
    let run_join = |assignor| run_group(json!({ "consumers": 2, "assignor": assignor }), json!([{ "op": "join" }]));
    assert_condition(&run_join("range"), "revoked = 6 & reassigned = 3");
    assert_condition(&run_join("cooperative-sticky"), "revoked = 2 & reassigned = 2 & fewestOwned = 2");
}

#[test]
fn a_clean_exit_commits_first_unless_commits_are_manual() {
    let run_leave = |commit| {
        let commands = json!([
            { "op": "rounds", "keys": 60, "count": 1 },
            { "op": "consume", "commit": false },
            { "op": "leave" },
            { "op": "consume" },
        ]);
        run_group(json!({ "consumers": 2, "commit": commit }), commands)
    };
    assert_condition(&run_leave("auto"), "duplicates = 0");
    assert_condition(&run_leave("manual"), "duplicates = 60");
}

#[test]
fn groups_do_not_share_positions() {
    let world = run_scenario(
        json!({ "version": 1, "partitions": 3, "groups": [{ "name": "a" }, { "name": "b" }], "commands": [
        { "op": "rounds", "keys": 30, "count": 1 }, { "op": "consume", "group": "b" } ] }),
    );
    assert_condition(&world, "a.lag = 30 & b.lag = 0 & b.wrong = 0 & a.missing = 30");
}

#[test]
fn keyless_records_follow_the_distribution_of_each_client() {
    let send_keyless = |client| {
        let traffic = json!({ "op": "traffic", "seconds": 1, "rate": 4_800, "keys": 5, "keyless": true });
        run_scenario(json!({ "version": 1, "partitions": 3, "client": client, "commands": [traffic] }))
            .cluster()
            .end_offsets(0)
    };
    let is_nearly_even = |end_offsets: &[u64]| end_offsets.iter().all(|end| (1_200..2_000).contains(end));
    assert_eq!(send_keyless("kafkajs"), [1_600; 3]);
    assert!(is_nearly_even(&send_keyless("java")) && send_keyless("java").iter().all(|end| end % 16 == 0));
    assert!(is_nearly_even(&send_keyless("sarama")) && send_keyless("sarama").iter().any(|end| end % 16 != 0));
}

#[test]
fn a_report_has_the_groups_and_brokers() {
    let report = json!(support::build_report(
        json!({ "version": 1, "partitions": 3, "brokers": 3, "groups": [{ "consumers": 2 }],
        "commands": [{ "op": "rounds", "keys": 9, "count": 1 }, { "op": "crashBroker", "broker": 1 }, { "op": "consume", "limit": 4 }] })
    ));
    assert_eq!((&report["groups"][0]["owners"], &report["groups"][0]["lag"]), (&json!(["A", "A", "B"]), &json!(5)));
    assert_eq!((&report["brokers"]["underReplicated"], &report["brokers"]["acknowledged"]), (&json!(3), &json!(9)));
}
