//! The invariants hold in random runs and in every interleaving of a small run. Each fault violates one of them.

use partition_lab_core::Command;
use partition_lab_core::elastic::POINTS;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::checker::{CheckedWorld, Violation, compute_point};
use crate::support::strategies::{any_key, check_property, command, object, one_of};
use crate::support::{evaluate_condition, parse_command};

/// A command, or one whose ranges are selected from the lineage when it runs.
#[derive(Clone, Debug)]
enum Action {
    Apply(Value),
    MergeAdjacent(Index),
    Merge(Index, Index),
    Split(Index, u32),
    Consume(Index),
}

/// A scenario seed, an initial range count, and the actions.
type Run = (u32, u32, Vec<Action>);

fn any_run() -> impl Strategy<Value = Run> {
    let any_producer = || one_of(["producer", "stale"]);
    let any_command = prop_oneof![
        10 => command!(["write"], "key": any_key(8), "producer": any_producer()),
        1 => command!(["delete"], "key": any_key(8), "producer": any_producer()),
        2 => command!(["rounds"], "keys": Just(8), "count": Just(1), "producers": Just(["producer", "stale"])),
        3 => command!(["split"], "at": 0..POINTS),
        1 => command!(["split"], "key": any_key(8)),
        4 => command!(["consume"], "limit": 0..6, "order": Just("shuffled"), "commit": any::<bool>()),
        3 => command!(["wait"], "ms": (0..8).prop_map(|ticks| ticks * 100)),
        3 => command!(["join", "join", "join", "join", "leave", "leave", "crashConsumer", "crashConsumer", "crashConsumer"]),
        2 => command!(["hold", "hold", "flush", "refresh"], "producer": any_producer()),
        3 => command!(["checkpoint", "checkpoint", "restore"], "name": one_of(["one", "two"])),
        1 => command!(["setGroup"], "commit": one_of(["auto", "each", "manual"])),
    ];
    let any_action = prop_oneof![
        33 => any_command.prop_map(Action::Apply),
        4 => any::<Index>().prop_map(Action::MergeAdjacent),
        1 => any::<(Index, Index)>().prop_map(|(first, second)| Action::Merge(first, second)),
        1 => (any::<Index>(), 0..POINTS + 99).prop_map(|(range, point)| Action::Split(range, point)),
        1 => any::<Index>().prop_map(Action::Consume),
    ];
    (any::<u32>(), 1..=3u32, vec(any_action, 0..=160))
}

fn resolve_action(run: &CheckedWorld, action: Action) -> Command {
    let lineage = &run.world.ranges(0).unwrap().lineage;
    // The bound includes one range that does not exist.
    let (open, bound) = (lineage.open(), lineage.ranges().len() + 1);
    parse_command(match action {
        Action::Apply(command) => command,
        Action::MergeAdjacent(first) => {
            let index = first.index(open.len());
            json!({ "op": "merge", "ranges": [open[index], open[(index + 1) % open.len()]] })
        }
        Action::Merge(first, second) => json!({ "op": "merge", "ranges": [first.index(bound), second.index(bound)] }),
        Action::Split(range, point) => json!({ "op": "split", "range": range.index(bound), "at": point }),
        Action::Consume(range) => json!({ "op": "consume", "partition": range.index(bound), "commit": false }),
    })
}

fn finish_run(mut run: CheckedWorld, final_commands: &[Command]) -> Result<CheckedWorld, Violation> {
    for command in final_commands {
        run.apply(command)?;
    }
    run.check_final_state().map(|()| run)
}

fn check_run((seed, range_count, actions): Run, elastic: &Value) -> Result<CheckedWorld, Violation> {
    let mut run = CheckedWorld::new(seed.into(), range_count, elastic);
    for action in actions {
        run.apply(&resolve_action(&run, action))?;
    }
    finish_run(run, &CheckedWorld::build_final_commands())
}

/// Checks `run_count` random runs, and asserts that each of `conditions` is true after at least one of them.
fn check_random_runs(run_count: u32, elastic: &Value, conditions: &[&str]) {
    let mut uncovered = conditions.to_vec();
    check_property(run_count, any_run(), |run| {
        let run = check_run(run, elastic).unwrap();
        uncovered.retain(|condition| !evaluate_condition(&run.world, condition));
    });
    assert!(uncovered.is_empty(), "no run satisfied {uncovered:?}");
}

#[test]
fn the_invariants_hold_over_random_splits_merges_crashes_and_restores() {
    let conditions = ["splits > 5 & merges > 5", "refusedWrites > 3", "regrouped", "duplicates > 9", "handedOver > 9"];
    check_random_runs(200, &json!({}), &conditions);
}

#[test]
fn invariants_hold_when_ranges_expire_and_every_loss_is_reported() {
    check_random_runs(100, &json!({ "retentionMs": 600 }), &["expiredUnread > 5"]);
}

#[test]
fn invariants_hold_under_a_policy_and_with_buddies_only() {
    let policy =
        json!({ "splitAbove": 2, "mergeBelow": 2, "windowMs": 1000, "splitCooldownMs": 0, "mergeCooldownMs": 0 });
    check_random_runs(100, &json!({ "policy": policy, "buddiesOnly": true }), &["merges > 1"]);
}

/// Runs every interleaving of the commands of `actors`, and returns the number of interleavings.
fn run_interleavings(
    run: &CheckedWorld,
    actors: &mut [&[Command]],
    final_commands: &[Command],
) -> Result<u64, Violation> {
    if actors.iter().all(|script| script.is_empty()) {
        return finish_run(run.clone(), final_commands).map(|_| 1);
    }
    let mut interleaving_count = 0;
    for index in 0..actors.len() {
        let script = actors[index];
        let Some((command, rest)) = script.split_first() else { continue };
        let mut next = run.clone();
        assert!(next.apply(command)?, "{command:?} failed");
        actors[index] = rest;
        interleaving_count += run_interleavings(&next, actors, final_commands)?;
        actors[index] = script;
    }
    Ok(interleaving_count)
}

/// An operator splits the one range between two keys and merges it again, while the three `others` run.
fn check_every_interleaving(elastic: &Value, others: [Value; 3]) -> Result<u64, Violation> {
    let run = CheckedWorld::new(0, 1, elastic);
    let points = ["b", "a"].map(compute_point);
    assert!(points[0] < points[1], "{points:?}");
    let operator = json!([{ "op": "split", "at": points[1] }, { "op": "merge", "ranges": [1, 2] }]);
    let parse_script = |list: &Value| list.as_array().unwrap().iter().cloned().map(parse_command).collect::<Vec<_>>();
    let scripts: Vec<_> = [operator].iter().chain(&others).map(parse_script).collect();
    run_interleavings(
        &run,
        &mut scripts.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        &CheckedWorld::build_final_commands()[1..],
    )
}

fn build_restore_scripts() -> [Value; 3] {
    let build_write = |key, producer| json!({ "op": "write", "key": key, "producer": producer });
    let read = json!({ "op": "consume", "limit": 1, "order": "highestFirst" });
    [
        json!([build_write("b", "stale"), build_write("a", "producer"), build_write("a", "stale")]),
        json!([read, read]),
        json!([{ "op": "checkpoint" }, { "op": "restore" }]),
    ]
}

#[test]
fn invariants_hold_in_every_interleaving_with_a_restore() {
    // 9! / (2! 3! 2! 2!)
    assert_eq!(check_every_interleaving(&json!({}), build_restore_scripts()).unwrap(), 7560);
}

#[test]
fn invariants_hold_in_every_interleaving_with_a_batch_and_a_crash() {
    let others = [
        json!([{ "op": "rounds", "keys": 4, "count": 1, "producers": ["stale"] }, { "op": "write", "key": "b" }]),
        json!([{ "op": "hold", "producer": "stale" }]),
        json!([{ "op": "consume", "limit": 2, "commit": false }, { "op": "crashConsumer", "member": "A" }, { "op": "wait", "ms": 600 }]),
    ];
    assert_eq!(check_every_interleaving(&json!({}), others).unwrap(), 1680);
}

/// Asserts that the random search and the exhaustive search both find that `fault` violates one of `invariants`.
fn assert_fault_detected(fault: &str, invariants: &[u8]) {
    let elastic = json!({ "faults": [fault] });
    let mut random_violation = None;
    check_property(50, any_run(), |run| {
        random_violation = random_violation.take().or_else(|| check_run(run, &elastic).err());
    });
    for violation in [random_violation, check_every_interleaving(&elastic, build_restore_scripts()).err()] {
        assert!(
            violation.as_ref().is_some_and(|violation| invariants.contains(&violation.0)),
            "{fault}: {violation:?}"
        );
    }
}

#[test]
fn no_seal_fault_appends_to_a_parent() {
    assert_fault_detected("noSeal", &[2]);
}

#[test]
fn no_parent_wait_fault_reads_a_child_before_its_parent_finishes() {
    assert_fault_detected("noParentWait", &[4, 5, 7, 8]);
}

#[test]
fn one_parent_fault_reads_a_merged_child_before_its_second_parent() {
    assert_fault_detected("oneParent", &[4, 5, 7, 8]);
}

#[test]
fn children_at_latest_fault_skips_records() {
    assert_fault_detected("childrenAtLatest", &[4, 8]);
}

#[test]
fn no_hand_off_fault_loses_state() {
    assert_fault_detected("noHandOff", &[8]);
}
