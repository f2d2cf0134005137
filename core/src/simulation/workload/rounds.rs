//! The `rounds` command.

use alloc::collections::BTreeSet;

use super::check_prefix;
use crate::format::KeyFormatter;
use crate::kafka::Route;
use crate::limits;
use crate::prelude::*;
use crate::scenario::Rounds;
use crate::simulation::budget::{Cost, PRODUCE_WORK, charge};
use crate::simulation::error::check_positive;
use crate::simulation::execution::{Paused, Task};
use crate::simulation::handlers::drain::{drain_partition, estimate_drain_work};
use crate::simulation::handlers::produce::{
    Destination, RecordTemplate, append_record, find_producers, is_direct_write, select_destination, send_record,
};
use crate::simulation::handlers::topics::find_topic;
use crate::simulation::recorder::{MAX_SAMPLES, sample_offsets};
use crate::simulation::scheduler::advance_clock;
use crate::simulation::{CommandError, ExecutionLimit, World};

/// A `rounds` command in progress.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoundsTask {
    topic: usize,
    /// Each key, and whether it is deleted.
    items: Vec<(RecordTemplate, bool)>,
    /// The destination of each of `items`, if it is the same in every round.
    destinations: Option<Vec<Destination>>,
    /// The partitions written in this round. It is tracked only if there are fewer keys than partitions, because
    /// visiting every partition would then cost more than the writes.
    dirty_partitions: Option<BTreeSet<u32>>,
    round_count: u32,
    skip_deleted: bool,
    drain: bool,
    pause_ms: u32,
    interval_ms: u32,
    round_index: u32,
    item_index: usize,
    /// The time of the latest record of this round, or else the time at which the round starts.
    time_ms: u32,
}

impl RoundsTask {
    pub fn begin(world: &mut World, rounds: &Rounds) -> Result<(), CommandError> {
        let topic = find_topic(world, rounds.topic.as_deref())?;
        let items = prepare_items(world, rounds, topic)?;
        let (pause_ms, interval_ms) = (rounds.pause_ms.unwrap_or(0), rounds.interval_ms.unwrap_or(0));
        let skip_deleted = rounds.skip_deleted == Some(true);
        let is_sparse = is_direct_write(world) && items.len() < world.topics()[topic].logs.len();
        // While the clock stands still no producer refreshes its metadata, so a keyed record's destination is constant.
        let has_constant_destinations = is_direct_write(world)
            && (pause_ms, interval_ms, skip_deleted, is_sparse) == (0, 0, false, false)
            && rounds.count > 1
            && items.iter().all(|(template, _)| template.route != Route::Keyless);
        world.task = Some(Task::Rounds(Self {
            destinations: has_constant_destinations
                .then(|| items.iter().map(|(template, _)| select_destination(world, topic, template)).collect()),
            dirty_partitions: is_sparse.then(BTreeSet::new),
            topic,
            items,
            round_count: rounds.count,
            skip_deleted,
            drain: rounds.drain != Some(false),
            pause_ms,
            interval_ms,
            time_ms: world.now_ms.saturating_add(pause_ms),
            ..Self::default()
        }));
        Ok(())
    }

    /// Each stage of a round does nothing once it is complete, so this restarts the current round from the top.
    pub fn resume(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        while self.round_index < self.round_count {
            advance_clock(world, self.time_ms, limit)?;
            self.write_items(world, limit)?;
            if self.drain {
                self.drain_sinks(world, limit)?;
            }
            if (self.round_count - self.round_index) as usize <= MAX_SAMPLES {
                sample_offsets(world);
            }
            self.dirty_partitions.as_mut().filter(|partitions| !partitions.is_empty()).map(BTreeSet::clear);
            (self.round_index, self.item_index) = (self.round_index + 1, 0);
            self.time_ms = self.time_ms.saturating_add(self.pause_ms);
        }
        Ok(())
    }

    fn write_items(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        while let Some((template, deleted)) = self.items.get(self.item_index) {
            if let Some(destinations) = &self.destinations {
                let count = limit.capacity(PRODUCE_WORK)?.min((self.items.len() - self.item_index) as u64);
                let indices = self.item_index..self.item_index + count as usize;
                append_items(world, self.topic, &self.items[indices.clone()], &destinations[indices.clone()]);
                limit.deduct(count, PRODUCE_WORK);
                self.item_index = indices.end;
                continue;
            }
            if !self.skip_deleted || !world.source.row(template.entity).is_some_and(|row| row.deleted) {
                advance_clock(world, self.time_ms + self.interval_ms, limit)?;
                limit.acquire(PRODUCE_WORK)?;
                self.time_ms += self.interval_ms;
                let change = world.source.change_row(template.entity, *deleted);
                let partition = send_record(world, self.topic, template, change);
                self.dirty_partitions.as_mut().map(|partitions| partitions.insert(partition));
            }
            self.item_index += 1;
        }
        Ok(())
    }

    fn drain_sinks(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        // The first round drains everything, including the records of earlier commands.
        let Some(dirty_partitions) = self.dirty_partitions.as_mut().filter(|_| self.round_index > 0) else {
            return (0..world.sinks.len()).try_for_each(|sink| {
                let partition_count = world.topics()[world.sinks[sink].topic].partitions();
                (0..partition_count).try_for_each(|partition| drain_partition(world, sink, partition, true, limit))
            });
        };
        while let Some(&partition) = dirty_partitions.first() {
            for sink in 0..world.sinks.len() {
                if world.sinks[sink].topic == self.topic {
                    drain_partition(world, sink, partition, true, limit)?;
                }
            }
            dirty_partitions.pop_first();
        }
        Ok(())
    }
}

/// Not inlined, because a browser switches to optimized WebAssembly only between calls.
#[inline(never)]
fn append_items(world: &mut World, topic: usize, items: &[(RecordTemplate, bool)], destinations: &[Destination]) {
    for ((template, deleted), &destination) in items.iter().zip(destinations) {
        let change = world.source.change_row(template.entity, *deleted);
        append_record(world, topic, template, destination, change);
    }
}

/// Validates and charges the command, then returns each key and whether it is deleted.
fn prepare_items(
    world: &mut World,
    rounds: &Rounds,
    topic: usize,
) -> Result<Vec<(RecordTemplate, bool)>, CommandError> {
    check_positive("keys", Some(rounds.keys))?;
    check_positive("deleteEvery", rounds.delete_every)?;
    let mut formatter = KeyFormatter::new(check_prefix(rounds.prefix.as_deref())?);
    let producers = find_producers(world, rounds.producers.as_deref())?;
    let (key_count, round_count) =
        (u64::from(if rounds.count == 0 { 0 } else { rounds.keys }), u64::from(rounds.count));
    let record_count = key_count * round_count;
    limits::RECORDS.check(record_count)?;
    let mut routes = Vec::with_capacity(key_count as usize);
    for (number, &producer) in (0..key_count as u32).zip(producers.iter().cycle()) {
        routes.push(world.producers[producer].route(Some(formatter.format_key(number)))?);
    }

    // If the last key is already interned, an earlier `rounds` almost certainly interned the others too.
    let names = world.names();
    let is_interned = names.find(formatter.format_key(rounds.keys - 1)).is_some() && key_count <= names.count() as u64;
    let new_name_count = if is_interned { 0 } else { key_count };
    let excluded_keys = rounds.except.as_deref().unwrap_or_default();
    let partition_visits = match is_direct_write(world) {
        true => u64::from(world.topics()[topic].partitions()),
        false => world.cluster.logs().len() as u64 * round_count,
    };
    let drain_work =
        if rounds.drain == Some(false) { 0 } else { estimate_drain_work(world, 0..world.sinks.len(), None) };
    let cost = Cost {
        records: record_count,
        work: (record_count + partition_visits) * world.sinks.len() as u64
            + key_count * excluded_keys.len() as u64
            + drain_work,
        names: new_name_count,
        name_bytes: new_name_count * formatter.format_key(rounds.keys).len() as u64,
        duration_ms: round_count * u64::from(rounds.pause_ms.unwrap_or(0))
            + record_count * u64::from(rounds.interval_ms.unwrap_or(0)),
        logs: 0,
    };
    charge(world, cost)?;

    if new_name_count > 0 {
        world.source.names.reserve(new_name_count as usize);
    }
    let mut items = Vec::with_capacity(routes.len());
    for ((number, route), &producer) in (0..).zip(routes).zip(producers.iter().cycle()) {
        let key = formatter.format_key(number);
        if !excluded_keys.iter().any(|excluded| excluded == key) {
            let entity = world.source.names.intern(key);
            let deleted = rounds.delete_every.is_some_and(|every| number.is_multiple_of(every));
            items.push((RecordTemplate::new(world, entity, Some(entity), route, producer), deleted));
        }
    }
    Ok(items)
}
