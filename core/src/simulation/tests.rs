//! Properties of [`Timeline`] seeks. They are unit tests because only the crate can start a branch.

#[path = "../../tests/support/strategies.rs"]
mod strategies;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;

use self::strategies::{any_run, check_property, one_of};
use super::{ExecutionLimit, Position, Timeline, TraceOptions, World};
use crate::elastic::{Fault, POINTS};
use crate::kafka::Client;
use crate::prelude::*;
use crate::scenario::{Command, Scenario};

const OPTIONS: TraceOptions = TraceOptions { record_events: 8, samples: true, history: true };
const MAX_COMMANDS: usize = 120;

/// A move to an earlier entry before a command is applied.
#[derive(Clone, Debug)]
enum Jump {
    None,
    /// Appends a branch entry, as a story step with `after` does.
    Branch(Index),
    /// Seeks back this many entries, so that the command replaces them.
    Undo(usize),
}

/// The reference for a timeline: it stores the world after every entry, and has no snapshots or cursor.
struct Model {
    /// `None` for a branch.
    entries: Vec<Option<Command>>,
    worlds: Vec<World>,
}

impl Model {
    /// Replays one command up to `target`. Returns the world and the normalized position.
    fn replay_to(&self, target: Position) -> (World, Position) {
        let index = target.command_index.min(self.entries.len());
        if target.operation_index == 0 || index == self.entries.len() {
            return (self.worlds[index].clone(), index.into());
        }
        if let Some(command) = &self.entries[index] {
            let mut world = self.worlds[index].clone();
            world.begin(command).unwrap();
            // `begin` is the first operation.
            if world.advance(&mut ExecutionLimit::from_operations(target.operation_index - 1)).is_none() {
                return (world, target);
            }
        }
        (self.worlds[index + 1].clone(), (index + 1).into())
    }
}

fn build_timeline((scenario, commands): (Value, Vec<Value>), jumps: Vec<Jump>) -> (Timeline, Model) {
    let scenario = Scenario::from_json(&scenario.to_string()).unwrap();
    let mut timeline = Timeline::new(&scenario, OPTIONS).unwrap();
    let mut model = Model { entries: Vec::new(), worlds: vec![World::new(&scenario, OPTIONS).unwrap()] };
    let mut cursor = 0;
    for (command, jump) in commands.into_iter().zip(jumps) {
        match jump {
            Jump::None => {}
            Jump::Branch(origin) => {
                let origin = origin.index(model.worlds.len());
                timeline.start_branch(origin);
                model.entries.push(None);
                model.worlds.push(model.worlds[origin].clone());
                cursor = model.entries.len();
            }
            Jump::Undo(count) => {
                cursor -= count.min(cursor);
                timeline.seek(cursor);
            }
        }
        let command: Command = serde_json::from_str(&command.to_string()).unwrap();
        let mut world = model.worlds[cursor].clone();
        let expected = world.apply(&command);
        assert_eq!(timeline.apply_command(&command), expected);
        if expected.is_ok() {
            model.entries.splice(cursor.., [Some(command)]);
            cursor += 1;
            model.worlds.splice(cursor.., [world]);
        }
    }
    (timeline, model)
}

fn any_jumps() -> impl Strategy<Value = Vec<Jump>> {
    let any_jump = prop_oneof![
        22 => Just(Jump::None),
        2 => any::<Index>().prop_map(Jump::Branch),
        1 => (1..4usize).prop_map(Jump::Undo),
    ];
    vec(any_jump, MAX_COMMANDS)
}

/// Yields an entry and an operation index, which may be past the end of the entry.
fn any_target() -> impl Strategy<Value = (Index, u64)> {
    (any::<Index>(), prop_oneof![Just(0), 1..8u64, 1..200u64])
}

/// Resolves a value of [`any_target`]. The entry may be past the end of the timeline.
fn resolve_target(model: &Model, (entry, operation_index): (Index, u64)) -> Position {
    Position { command_index: entry.index(model.entries.len() + 2), operation_index }
}

#[track_caller]
fn assert_state(timeline: &Timeline, (world, position): &(World, Position)) {
    assert_eq!(timeline.position(), *position);
    assert!(timeline.world() == world, "the world at {position:?} differs from a fresh replay");
}

#[test]
fn seek_to_any_position_equals_a_fresh_replay() {
    let (mut inside_command_count, mut after_branch_count) = (0, 0);
    check_property(60, (any_run(MAX_COMMANDS), any_jumps(), vec(any_target(), 0..80)), |(run, jumps, targets)| {
        let (mut timeline, model) = build_timeline(run, jumps);
        for target in targets.into_iter().map(|target| resolve_target(&model, target)) {
            // The second seek continues from the cursor.
            for target in [target, (target.command_index + 1).into()] {
                timeline.seek(target);
                assert_state(&timeline, &model.replay_to(target));
                inside_command_count += u32::from(timeline.position().operation_index > 0);
                after_branch_count += u32::from(model.entries[..timeline.position().command_index].contains(&None));
            }
        }
    });
    assert!(inside_command_count > 50 && after_branch_count > 500, "{inside_command_count}, {after_branch_count}");
}

#[test]
fn seek_with_budget_equals_a_fresh_replay_and_changes_nothing_until_it_arrives() {
    let (mut inside_command_count, mut abandoned_count) = (0, 0);
    let any_seeks = vec((any_target(), 1..300u64, one_of([usize::MAX, 3, 1])), 0..80);
    check_property(60, (any_run(MAX_COMMANDS), any_jumps(), any_seeks), |(run, jumps, seeks)| {
        let (mut timeline, model) = build_timeline(run, jumps);
        for (target, work, max_slices) in seeks {
            let (origin, target) = (timeline.position(), resolve_target(&model, target));
            let has_arrived = (0..max_slices.min(10_000_000)).any(|_| timeline.seek_with_budget(target, work));
            assert!(has_arrived || max_slices != usize::MAX, "the seek to {target:?} makes no progress");
            assert_state(&timeline, &model.replay_to(if has_arrived { target } else { origin }));
            inside_command_count += u32::from(has_arrived && timeline.position().operation_index > 0);
            abandoned_count += u32::from(!has_arrived);
        }
    });
    assert!(inside_command_count > 20 && abandoned_count > 50, "{inside_command_count}, {abandoned_count}");
}
