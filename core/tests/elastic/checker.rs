//! The nine invariants of `docs/elastic.md`, checked after every command. The checker derives its own state from the
//! events, and does not use the simulator's audit.

use partition_lab_core::consumer::{ConsumedRecord, Group};
use partition_lab_core::elastic::{Lineage, POINTS, Phase, RangeEvent, RangeId, RangeStatus, hash_to_point};
use partition_lab_core::kafka::{NameId, ProducedRecord, Sequence};
use partition_lab_core::simulation::TraceOptions;
use partition_lab_core::{Client, Command, Event, World};
use serde_json::{Value, json};

use crate::support::{parse_command, parse_scenario};

/// Records per second for each consumer.
const SPEED: u64 = 10;

/// The number of a violated invariant, and a description.
#[derive(Debug)]
pub struct Violation(pub u8, #[allow(dead_code, reason = "a failing test prints it")] pub String);

macro_rules! ensure {
    ($number:literal, $condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(Violation($number, format!($($message)*)));
        }
    };
}

/// One key's records in the order appended, and how many of them have been delivered or have expired.
#[derive(Clone, Default)]
struct History {
    appended: Vec<ProducedRecord>,
    consumed_count: usize,
}

/// The group's position in each range, and each key's count and latest change.
type GroupState = (Vec<u64>, Vec<(u32, Option<Sequence>)>);

/// One elastic topic, an eager producer, a `stale` one, and a group with checkpointed state.
#[derive(Clone)]
pub struct CheckedWorld {
    pub world: World,
    keys: Vec<History>,
    /// By range, its end offset when it was sealed.
    sealed_offsets: Vec<Option<u64>>,
    checkpoints: Vec<(String, GroupState)>,
}

/// Returns the point of `key` under the default client and encoding.
pub fn compute_point(key: &str) -> u32 {
    hash_to_point(Client::Java.hash(Some(key.as_bytes())).unwrap())
}

fn get_lineage(world: &World) -> &Lineage {
    &world.ranges(0).unwrap().lineage
}

/// Returns whether `ancestor` is `range` or one of its ancestors.
fn is_descendant(lineage: &Lineage, range: RangeId, ancestor: RangeId) -> bool {
    let (mut frontier, mut seen) = (vec![range], Vec::new());
    while let Some(next) = frontier.pop() {
        if next >= ancestor && !seen.contains(&next) {
            seen.push(next);
            frontier.extend(&lineage[next].parents);
        }
    }
    seen.contains(&ancestor)
}

impl CheckedWorld {
    pub fn new(seed: u64, ranges: u32, elastic: &Value) -> Self {
        let scenario = parse_scenario(json!({
            "version": 1, "seed": seed,
            "topics": [{ "name": "orders", "partitions": ranges, "elastic": elastic }],
            "producers": [{ "batchRecords": 3 }, { "name": "stale", "metadataMaxAgeMs": 300_000, "batchRecords": 3 }],
            "groups": [{ "consumers": 2, "speed": SPEED, "state": "checkpointed", "sessionTimeoutMs": 500 }],
        }));
        let world = World::new(&scenario, TraceOptions { record_events: 100_000, ..TraceOptions::default() }).unwrap();
        Self { world, keys: Vec::new(), sealed_offsets: Vec::new(), checkpoints: Vec::new() }
    }

    fn group(&self) -> &Group {
        &self.world.groups()[0]
    }

    fn is_expired(&self, range: u32) -> bool {
        get_lineage(&self.world)[RangeId(range)].status == RangeStatus::Expired
    }

    /// Applies a command and checks every invariant. Returns whether it was accepted.
    pub fn apply(&mut self, command: &Command) -> Result<bool, Violation> {
        let before = self.world.clone();
        let Ok(events) = self.world.apply(command) else {
            assert!(self.world == before, "{command:?} failed and changed the world");
            return Ok(false);
        };
        self.sealed_offsets.resize(get_lineage(&self.world).ranges().len(), None);
        let mut end_offsets = before.cluster().end_offsets(0);
        end_offsets.resize(self.sealed_offsets.len(), 0);
        for event in &events {
            match event {
                Event::Produced(produced) => {
                    self.check_produced(produced)?;
                    end_offsets[produced.partition as usize] += 1;
                }
                Event::Consumed { consumed, .. } => self.check_consumed(consumed, &events)?,
                Event::Range(RangeEvent::Resharded { parents, .. }) => {
                    parents
                        .iter()
                        .for_each(|parent| self.sealed_offsets[parent.index()] = Some(end_offsets[parent.index()]));
                }
                _ => {}
            }
        }
        self.check_map(&before)?;
        self.check_owners(&before, command)?;
        self.check_state()?;
        self.check_checkpoints(&events)?;
        Self::check_speed(command, &events)?;
        Ok(true)
    }

    fn check_produced(&mut self, produced: &ProducedRecord) -> Result<(), Violation> {
        let (entity, range) = (produced.record.entity, RangeId(produced.partition));
        let (name, lineage) = (self.world.names().get(entity), get_lineage(&self.world));
        let point = compute_point(name);
        ensure!(1, lineage[range].bounds.contains(point), "{name} was written to {range}, which does not hold it");
        ensure!(2, self.sealed_offsets[range.index()].is_none(), "{range} is sealed, and accepted a record of {name}");

        self.keys.resize(self.keys.len().max(entity.index() + 1), History::default());
        let appended = &mut self.keys[entity.index()].appended;
        let is_in_lineage = appended.last().is_none_or(|last| is_descendant(lineage, range, RangeId(last.partition)));
        ensure!(3, is_in_lineage, "{name} went to {range}, which does not descend from its last range");
        let sequence = produced.record.sequence;
        ensure!(3, appended.iter().all(|earlier| earlier.record.sequence != sequence), "{name} was written twice");
        appended.push(*produced);
        Ok(())
    }

    fn check_consumed(&mut self, consumed: &ConsumedRecord, events: &[Event]) -> Result<(), Violation> {
        let (entity, range) = (consumed.record.entity, RangeId(consumed.partition));
        let key = &self.keys[entity.index()];
        let index =
            key.appended.iter().position(|produced| produced.record.sequence == consumed.record.sequence).unwrap();
        let gap = key
            .appended
            .iter()
            .take(index)
            .skip(key.consumed_count)
            .find(|produced| !self.is_expired(produced.partition));
        ensure!(4, gap.is_none(), "{range} delivered record {index} of {entity:?} before {gap:?}, in {events:?}");
        self.keys[entity.index()].consumed_count = key.consumed_count.max(index + 1);

        let unread =
            self.keys.iter().flat_map(|key| &key.appended[key.consumed_count..]).map(|produced| produced.partition);
        let mut unread = unread.filter(|&other| other < range.0 && !self.is_expired(other));
        let skipped_ancestor = unread.find(|&other| is_descendant(get_lineage(&self.world), range, RangeId(other)));
        ensure!(
            5,
            skipped_ancestor.is_none(),
            "{range} was read before its ancestor {skipped_ancestor:?} was finished"
        );
        Ok(())
    }

    fn check_map(&self, before: &World) -> Result<(), Violation> {
        let current = get_lineage(&self.world);
        let mut open: Vec<_> =
            current.ranges().filter(|(_, range)| range.is_open()).map(|(_, range)| range.bounds).collect();
        open.sort_by_key(|bounds| bounds.lo);
        let end = open.iter().try_fold(0, |next, bounds| (bounds.lo == next).then_some(bounds.hi + 1));
        ensure!(1, end == Some(POINTS), "the open ranges overlap or leave a gap: {open:?}");

        for (id, old) in get_lineage(before).ranges() {
            let is_unchanged =
                (old.bounds, old.epoch, &old.parents) == (current[id].bounds, current[id].epoch, &current[id].parents);
            ensure!(2, is_unchanged && (old.is_open() || !current[id].is_open()), "{id} was reused or reopened");
        }
        for ((id, range), end) in current.ranges().zip(self.world.cluster().end_offsets(0)) {
            ensure!(2, range.parents.iter().all(|&parent| parent < id), "{id} has a parent that is no older");
            ensure!(
                2,
                self.sealed_offsets[id.index()] == (!range.is_open()).then_some(end),
                "{id} changed after its seal"
            );
        }
        Ok(())
    }

    fn check_owners(&self, before: &World, command: &Command) -> Result<(), Violation> {
        let (group, progress) = (self.group(), &self.world.range_reader(0).unwrap().progress);
        let has_live_members =
            !group.members.is_empty() && group.members.iter().all(|member| member.crashed_at.is_none());
        for (id, range) in get_lineage(&self.world).ranges() {
            let owner_count = group.members.iter().filter(|member| member.owned.contains(&(0, id.0))).count();
            let are_parents_finished = range.parents.iter().all(|&parent| progress.phase(parent) == Phase::Finished);
            let is_readable = are_parents_finished && progress.phase(id) != Phase::Finished;
            ensure!(
                6,
                owner_count <= 1 && (owner_count == 1 || !is_readable || !has_live_members),
                "{id} has {owner_count} owners"
            );
        }
        if matches!(command, Command::Split(_) | Command::Merge(_)) {
            let get_assignment = |world: &World, id: RangeId| {
                let group = &world.groups()[0];
                let owner = group.owner((0, id.0)).map(|member| member.name.clone());
                (owner, group.positions.next(world.topics()[0].logs[id.index()]))
            };
            for &id in get_lineage(before).open().iter().filter(|&&id| get_lineage(&self.world)[id].is_open()) {
                ensure!(
                    6,
                    get_assignment(before, id) == get_assignment(&self.world, id),
                    "{command:?} changed the owner or position of {id}"
                );
            }
        }
        Ok(())
    }

    fn capture_group_state(&self) -> GroupState {
        let get_state = |index| self.group().processor.state(NameId::from_index(index));
        let states =
            (0..self.keys.len()).map(get_state).map(|state| (state.count, state.held.map(|held| held.sequence)));
        (
            self.world.cluster().partitions(0).map(|(log, _)| self.group().positions.next(log).0).collect(),
            states.collect(),
        )
    }

    /// The state equals an in-order fold of the records before the group's positions.
    fn check_state(&self) -> Result<(), Violation> {
        let (positions, states) = self.capture_group_state();
        let mut missing_count = 0;
        for (key, (count, latest)) in self.keys.iter().zip(states) {
            let read =
                key.appended.iter().filter(|produced| produced.offset.0 < positions[produced.partition as usize]);
            let folded =
                (read.clone().count() as u32, read.clone().next_back().map(|produced| produced.record.sequence));
            let has_expired_record = read.clone().any(|produced| self.is_expired(produced.partition));
            ensure!(
                8,
                (count, latest) == folded || has_expired_record,
                "the state is {:?}, not {folded:?}",
                (count, latest)
            );
            missing_count += i64::from(folded.0) - i64::from(count);
        }
        let reported = self.world.range_reader(0).unwrap().progress.expired_unread;
        ensure!(
            8,
            missing_count == reported as i64,
            "{missing_count} records are missing, and {reported} are reported lost"
        );
        Ok(())
    }

    fn check_checkpoints(&mut self, events: &[Event]) -> Result<(), Violation> {
        let (lineage, reader) = (get_lineage(&self.world), self.world.range_reader(0).unwrap());
        for event in events {
            match event {
                // What a crashed member has processed is not saved, so only `check_state` covers that case.
                Event::Range(RangeEvent::Checkpointed { name, .. }) => {
                    self.checkpoints.retain(|(saved_name, _)| saved_name != name);
                    if self.group().members.iter().all(|member| member.crashed_at.is_none()) {
                        self.checkpoints.push((name.clone(), self.capture_group_state()));
                    }
                }
                Event::Range(RangeEvent::Restored { name, .. }) if !self.has_expired_range() => {
                    let Some((_, saved)) = self.checkpoints.iter().find(|(saved_name, _)| saved_name == name) else {
                        continue;
                    };
                    let (actual, mut expected) = (self.capture_group_state(), saved.clone());
                    expected.0.resize(actual.0.len(), 0);
                    expected.1.resize(actual.1.len(), (0, None));
                    ensure!(7, actual == expected, "checkpoint {name} held {expected:?}, and restored {actual:?}");
                }
                _ => {}
            }
        }
        for checkpoint in &reader.checkpoints {
            let mut resume_offsets = checkpoint.list_resume_offsets(lineage, &self.world.topics()[0].logs);
            resume_offsets.sort_by_key(|(_, bounds, _)| bounds.lo);
            ensure!(
                7,
                resume_offsets.windows(2).all(|pair| pair[0].1.hi < pair[1].1.lo),
                "a point is in {resume_offsets:?} twice"
            );
        }
        Ok(())
    }

    fn has_expired_range(&self) -> bool {
        get_lineage(&self.world).ranges().any(|(id, _)| self.is_expired(id.0))
    }

    /// However many ranges and consumers there are, no key and no range is read faster than one consumer reads.
    fn check_speed(command: &Command, events: &[Event]) -> Result<(), Violation> {
        let Command::Wait(wait) = command else { return Ok(()) };
        let consumed_records = events.iter().filter_map(|event| match event {
            Event::Consumed { consumed, .. } => Some(consumed),
            _ => None,
        });
        for record in consumed_records.clone() {
            let range_count = consumed_records.clone().filter(|other| other.partition == record.partition).count();
            let key_count =
                consumed_records.clone().filter(|other| other.record.entity == record.record.entity).count();
            let max_count = u64::from(wait.ms) * SPEED / 1000;
            ensure!(
                9,
                range_count.max(key_count) as u64 <= max_count,
                "{range_count} of one range, {key_count} of one key in {wait:?}"
            );
        }
        Ok(())
    }

    /// Returns the commands that flush every batch and consume every record.
    pub fn build_final_commands() -> Vec<Command> {
        let commands = [
            json!({ "op": "flush" }),
            json!({ "op": "flush", "producer": "stale" }),
            json!({ "op": "join" }),
            json!({ "op": "consume" }),
        ];
        commands.map(parse_command).into()
    }

    /// After [`build_final_commands`](Self::build_final_commands): every write is in a log, and has been delivered or has expired.
    pub fn check_final_state(&self) -> Result<(), Violation> {
        let appended = self.keys.iter().flat_map(|key| &key.appended).count();
        ensure!(3, appended == self.world.source().last_sequence().0 as usize, "only {appended} writes reached a log");
        let mut unread = self.keys.iter().flat_map(|key| &key.appended[key.consumed_count..]);
        let unread = unread.find(|produced| !self.is_expired(produced.partition));
        ensure!(4, unread.is_none(), "{unread:?} was never delivered");
        Ok(())
    }
}
