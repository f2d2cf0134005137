//! Runs commands on a world and seeks among them. Every scenario runs on a [`Timeline`].

use core::ops::Range;

use super::budget::COMMAND_WORK;
use super::snapshots::{Snapshot, Snapshots};
use super::stream::EventStream;
use super::{CommandError, Event, EventSink, ExecutionLimit, TraceOptions, World};
use crate::error::Problem;
use crate::prelude::*;
use crate::scenario::{Command, Scenario};

/// A point in a run: after `command_index` entries, and `operation_index` operations of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub command_index: usize,
    pub operation_index: u64,
}

impl From<usize> for Position {
    /// Returns the position after `command_index` entries.
    fn from(command_index: usize) -> Self {
        Self { command_index, operation_index: 0 }
    }
}

#[derive(Clone, Debug)]
enum EntryKind {
    Command {
        command: Command,
        events: Vec<Event>,
    },
    /// Resets the world to its state after this many entries, which starts a branch of a story.
    Branch(usize),
}

#[derive(Clone, Debug)]
struct Entry {
    kind: EntryKind,
    operation_count: u64,
    /// The cost of replaying every entry up to and including this one, in work units.
    replay_cost: u64,
}

/// A world and its position.
#[derive(Clone, Debug)]
struct Cursor {
    position: Position,
    world: World,
}

impl Cursor {
    /// Begins or continues `command`. Returns its events and operation count, or `None` if `limit` ran out first.
    #[inline]
    fn run_command(
        &mut self,
        command: &Command,
        limit: &mut ExecutionLimit,
    ) -> Result<Option<(Vec<Event>, u64)>, CommandError> {
        let operations_before = limit.operations;
        if self.position.operation_index == 0 {
            if limit.acquire(COMMAND_WORK).is_err() {
                return Ok(None);
            }
            // The work that a command charges when it begins, such as hashing its keys, counts towards `limit`.
            let work_before = self.world.work_unit_count();
            self.world.begin(command)?;
            limit.work = limit.work.saturating_sub(self.world.work_unit_count() - work_before);
        }
        let events = self.world.advance(limit);
        self.position.operation_index += operations_before - limit.operations;
        let operation_count = self.position.operation_index;
        if events.is_some() {
            self.position = (self.position.command_index + 1).into();
        }
        Ok(events.map(|events| (events, operation_count)))
    }
}

/// A list of commands and a cursor. Seeking restores a snapshot and replays, so no rule needs an inverse.
#[derive(Clone, Debug)]
pub struct Timeline {
    cursor: Cursor,
    has_history: bool,
    /// Empty without [`TraceOptions::history`].
    entries: Vec<Entry>,
    snapshots: Snapshots,
    /// [`World::estimate_replay_cost`] before the command that is being appended.
    cost_before_command: u64,
    /// The progress of an unfinished [`seek_with_budget`](Self::seek_with_budget).
    pending_seek: Option<Cursor>,
}

impl Timeline {
    /// Returns a timeline at the scenario's initial world, before any command.
    pub fn new(scenario: &Scenario, options: TraceOptions) -> Result<Self, Problem> {
        let world = World::new(scenario, options)?;
        Ok(Self {
            snapshots: Snapshots::new(world.clone()),
            cursor: Cursor { position: Position::default(), world },
            has_history: options.history,
            entries: Vec::new(),
            cost_before_command: 0,
            pending_seek: None,
        })
    }

    /// Returns the world at [`position`](Self::position).
    pub fn world(&self) -> &World {
        &self.cursor.world
    }

    pub fn position(&self) -> Position {
        self.cursor.position
    }

    /// Returns the number of entries, which is the highest [`Position::command_index`].
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// Returns the number of snapshots, which is at most [`MAX_SNAPSHOTS`](crate::limits::MAX_SNAPSHOTS).
    pub fn snapshot_count(&self) -> usize {
        self.snapshots.count()
    }

    /// Returns the commands among the entries at `indices`, each with its events.
    pub fn commands(&self, indices: Range<usize>) -> impl DoubleEndedIterator<Item = (&Command, &[Event])> {
        self.entries[indices].iter().filter_map(|entry| match &entry.kind {
            EntryKind::Command { command, events } => Some((command, &events[..])),
            EntryKind::Branch(_) => None,
        })
    }

    /// Returns the number of operations of the entry at `index`.
    pub fn operation_count(&self, index: usize) -> u64 {
        self.entries[index].operation_count
    }

    /// Replays the commands at `indices` on a clone of the world, and passes every event to `sink`. Each slice of the
    /// replay is at most `stride` operations of one command. The cursor moves to the start of `indices`.
    pub fn stream_events(&mut self, indices: Range<usize>, stride: u64, sink: &mut dyn EventSink) {
        self.seek(indices.start);
        let mut cursor = self.cursor.clone();
        let recorder = &mut cursor.world.recorder;
        recorder.options = TraceOptions { record_events: u32::MAX, ..TraceOptions::default() };
        recorder.stream = Some(Box::new(EventStream::new(self.world())));
        while cursor.position.command_index < indices.end.min(self.entries.len())
            && let EntryKind::Command { command, .. } = &self.entries[cursor.position.command_index].kind
            && cursor.run_command(command, &mut ExecutionLimit::from_operations(stride.max(1))).is_ok()
        {
            let events =
                cursor.world.recorder.stream.as_mut().map_or_default(|stream| core::mem::take(&mut stream.events));
            sink.on_events(&events, cursor.position, &cursor.world);
        }
    }

    /// Applies `command` at the cursor and returns its events. On success it replaces every later entry.
    ///
    /// If a seek stopped inside a command, that command is finished first.
    pub fn apply_command(&mut self, command: &Command) -> Result<Vec<Event>, CommandError> {
        if self.cursor.position.operation_index > 0 {
            self.seek(self.cursor.position.command_index + 1);
        }
        Ok(self.resume_command(command, &mut { ExecutionLimit::UNLIMITED })?.unwrap_or_default())
    }

    /// [`apply_command`](Self::apply_command) in slices. Returns `Ok(None)` if `limit` runs out. Call it again with the
    /// same `command` before any other mutating method.
    #[inline]
    pub(super) fn resume_command(
        &mut self,
        command: &Command,
        limit: &mut ExecutionLimit,
    ) -> Result<Option<Vec<Event>>, CommandError> {
        if self.has_history && self.cursor.position.operation_index == 0 {
            self.cost_before_command = self.cursor.world.estimate_replay_cost();
        }
        let Some((events, operation_count)) = self.cursor.run_command(command, limit)? else { return Ok(None) };
        if self.has_history {
            let cost = self.cursor.world.estimate_replay_cost() - self.cost_before_command;
            self.push_entry(
                EntryKind::Command { command: command.clone(), events: events.clone() },
                operation_count,
                cost,
            );
        }
        Ok(Some(events))
    }

    /// Appends an entry that resets the world to its state after `entry_count` entries.
    pub(crate) fn start_branch(&mut self, entry_count: usize) {
        self.seek(entry_count);
        self.cursor.position = (self.entries.len() + 1).into();
        self.push_entry(EntryKind::Branch(entry_count), 1, self.cursor.world.estimate_clone_cost());
    }

    /// Records the entry that the cursor has just passed.
    fn push_entry(&mut self, kind: EntryKind, operation_count: u64, cost: u64) {
        let (entry_count, world) = (self.cursor.position.command_index, &self.cursor.world);
        let replay_cost = self.get_replay_cost(entry_count - 1) + cost;
        self.pending_seek = None;
        self.entries.truncate(entry_count - 1);
        self.snapshots.remove_after(entry_count - 1);
        self.entries.push(Entry { kind, operation_count, replay_cost });
        // A snapshot pays off once replaying from the previous one costs more than the clone.
        if replay_cost - self.snapshots.find_latest(entry_count).replay_cost >= world.estimate_clone_cost() {
            self.snapshots.push(Snapshot { entry_count, replay_cost, world: world.clone() });
        }
    }

    fn get_replay_cost(&self, entry_count: usize) -> u64 {
        self.entries[..entry_count].last().map_or(0, |entry| entry.replay_cost)
    }

    /// Moves the cursor to `target`, or to the end if `target` is past it.
    pub fn seek(&mut self, target: impl Into<Position>) {
        let target = self.normalize_position(target.into());
        if let Some(origin) = self.find_closer_origin(Some(self.cursor.position), target) {
            self.cursor = origin;
        }
        replay_entries(&self.entries, &mut self.cursor, target, u64::MAX);
    }

    /// [`seek`](Self::seek) in time slices of about `work` work units. Returns whether it has reached `target`. Until
    /// then the position and the world are unchanged.
    pub fn seek_with_budget(&mut self, target: impl Into<Position>, work: u64) -> bool {
        let target = self.normalize_position(target.into());
        let current = Some(self.cursor.position).filter(|&position| position <= target);
        let origin_index =
            self.snapshots.find_latest(target.command_index).entry_count.max(current.unwrap_or_default().command_index);
        let pending =
            self.pending_seek.take().filter(|pending| current <= Some(pending.position) && pending.position <= target);
        let last_index = target.command_index + usize::from(target.operation_index > 0);
        if self.get_replay_cost(last_index) - self.get_replay_cost(origin_index) <= work {
            self.seek(target);
            return true;
        }
        let closer = self.find_closer_origin(pending.as_ref().map(|pending| pending.position).or(current), target);
        let mut cursor = closer.or(pending).unwrap_or_else(|| self.cursor.clone());
        replay_entries(&self.entries, &mut cursor, target, work);
        let has_arrived = cursor.position == target;
        if has_arrived {
            self.cursor = cursor;
        } else {
            self.pending_seek = Some(cursor);
        }
        has_arrived
    }

    /// Clamps `position` to the timeline, and rewrites the end of a command as the start of the next.
    fn normalize_position(&self, position: Position) -> Position {
        match self.entries.get(position.command_index) {
            Some(entry) if position.operation_index < entry.operation_count => position,
            Some(_) => (position.command_index + 1).into(),
            None => self.entries.len().into(),
        }
    }

    /// Returns a cursor from which only commands lead to `target`, or `None` if the one at `current` is at least as close.
    fn find_closer_origin(&self, current: Option<Position>, target: Position) -> Option<Cursor> {
        let snapshot = self.snapshots.find_latest(target.command_index);
        let current = current.filter(|&current| (snapshot.entry_count.into()..=target).contains(&current));
        let first_index = current.map_or(snapshot.entry_count, |current| current.command_index);
        for index in (first_index..target.command_index).rev() {
            if let EntryKind::Branch(entry_count) = self.entries[index].kind {
                let mut cursor = self.find_closer_origin(None, entry_count.into())?;
                replay_entries(&self.entries, &mut cursor, entry_count.into(), u64::MAX);
                return Some(Cursor { position: (index + 1).into(), ..cursor });
            }
        }
        current.is_none().then(|| Cursor { position: snapshot.entry_count.into(), world: snapshot.world.clone() })
    }
}

/// Replays commands from `cursor` towards `target`, for at most about `work` work units.
fn replay_entries(entries: &[Entry], cursor: &mut Cursor, target: Position, work: u64) {
    let mut limit = ExecutionLimit::from_work(work);
    while cursor.position < target
        && let EntryKind::Command { command, .. } = &entries[cursor.position.command_index].kind
    {
        if cursor.position.command_index == target.command_index {
            limit.operations = target.operation_index - cursor.position.operation_index;
        }
        // The simulation is deterministic, so a command that succeeded once cannot fail here.
        if !matches!(cursor.run_command(command, &mut limit), Ok(Some(_))) {
            break;
        }
    }
}
