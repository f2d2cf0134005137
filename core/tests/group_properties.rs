//! Properties of consumer groups under any sequence of commands.

mod support;

use std::collections::BTreeSet;

use partition_lab_core::World;
use partition_lab_core::consumer::Group;
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;
use support::strategies::{check_property, one_of, replicated_command, replicated_scenario};
use support::{assert_condition, parse_command, run_scenario};

fn assert_group_invariants(world: &World, group: &Group) {
    let owned: Vec<_> = group.members.iter().flat_map(|member| &member.owned).collect();
    assert_eq!(owned.iter().collect::<BTreeSet<_>>().len(), owned.len(), "a partition has two owners");
    if !group.members.is_empty() && group.failure.is_none() && !group.has_stale_metadata(world.topics()) {
        assert_eq!(owned.len(), group.subscribed_partitions(world.cluster()).count(), "a partition has no owner");
    }
    for (_, _, log) in group.subscribed_partitions(world.cluster()).filter(|(_, _, log)| group.has_started(*log)) {
        let offsets = [group.positions.committed(log), group.positions.next(log), world.cluster().high_watermark(log)];
        assert!(offsets.is_sorted(), "expected committed <= position <= high watermark, got {offsets:?}");
    }
}

#[test]
fn partition_has_at_most_one_owner_and_exactly_one_in_an_active_group() {
    let mut rebalance_count = 0;
    check_property(40, (replicated_scenario("all"), vec(replicated_command(), 0..200)), |(scenario, commands)| {
        let mut world = run_scenario(scenario);
        for command in commands {
            let _ = world.apply(&parse_command(command));
            world.groups().iter().for_each(|group| assert_group_invariants(&world, group));
        }
        rebalance_count += world.groups()[0].generation;
    });
    assert!(rebalance_count > 300, "only {rebalance_count} rebalances occurred");
}

#[test]
fn checkpointed_or_idempotent_count_is_exact_after_crashes() {
    let any_rounds = vec((1..=4, one_of(["crashConsumer", "crashConsumer", "leave"])), 0..=14);
    let strategy = (any::<u32>(), one_of(["range", "cooperative-sticky"]), any::<bool>(), any_rounds);
    check_property(30, strategy, |(seed, assignor, is_idempotent, rounds)| {
        let group = json!({
            "sink": "count", "consumers": 3, "speed": 4, "assignor": assignor,
            "idempotent": is_idempotent, "state": if is_idempotent { "shared" } else { "checkpointed" },
        });
        let mut commands = Vec::new();
        // The first crash precedes the first automatic commit, so every run has duplicates.
        for (seconds, exit) in [(2, "crashConsumer")].into_iter().chain(rounds) {
            commands.push(json!({ "op": "traffic", "seconds": seconds, "rate": 9, "keys": 20 }));
            commands.extend([json!({ "op": exit }), json!({ "op": "join" })]);
        }
        commands.push(json!({ "op": "consume" }));
        let world = run_scenario(
            json!({ "version": 1, "seed": seed, "partitions": 6, "groups": [group], "commands": commands }),
        );
        assert_condition(&world, "duplicates > 0 & counted = changes & wrong = 0");
    });
}
