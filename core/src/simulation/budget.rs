//! The cost model. A command is charged its worst-case cost before it changes anything.
//!
//! A work unit is one visit to a record or a partition. A browser performs about 50,000 in 1 ms.

use super::World;
use super::scheduler::TICK_MS;
use crate::consumer::Group;
use crate::limits::{self, LimitError};

/// The work units that any command takes.
pub(super) const COMMAND_WORK: u64 = 256;
/// The work units that producing a record takes.
pub(super) const PRODUCE_WORK: u64 = 8;
/// The work units that a group takes to process a record.
pub(super) const CONSUME_WORK: u64 = 12;

/// What a run has used of each limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Budget {
    pub records: u64,
    work: u64,
    pub commands: u64,
    /// The highest offset that a log started at or was padded to. No end offset exceeds it by more than `records`.
    pub max_initial_offset: u64,
}

/// The most that one command can use.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub records: u64,
    pub work: u64,
    pub names: u64,
    pub name_bytes: u64,
    pub logs: u64,
    pub duration_ms: u64,
}

impl World {
    /// Returns the records plus the work units charged since the start.
    pub(crate) fn work_unit_count(&self) -> u64 {
        self.budget.records + self.budget.work
    }

    /// Returns the estimated cost of a replay from the start, in work units.
    pub(super) fn estimate_replay_cost(&self) -> u64 {
        self.budget.commands * COMMAND_WORK + self.budget.records * PRODUCE_WORK + self.budget.work
    }

    /// Returns the estimated cost of a clone, in work units.
    pub(crate) fn estimate_clone_cost(&self) -> u64 {
        let log_count = self.cluster.logs().len();
        let group_cost = |group: &Group| group.processor.estimate_clone_cost() + log_count + 4 * group.members.len();
        let table_cost = self.source.names.count() * (1 + self.sinks.len()) + log_count * 128;
        (table_cost + self.groups.iter().map(group_cost).sum::<usize>()) as u64 + self.budget.records / 512
    }
}

/// Fails if `cost` exceeds a limit, and otherwise charges its work. Records are charged as they are produced.
#[inline]
pub(super) fn charge(world: &mut World, mut cost: Cost) -> Result<(), LimitError> {
    if world.has_timers() || !world.mirrors.is_empty() {
        add_subsystem_cost(world, &mut cost);
    }
    let (budget, names) = (&world.budget, &world.source.names);
    let (records, work) = (budget.records.saturating_add(cost.records), budget.work.saturating_add(cost.work));
    limits::RECORDS.check(records)?;
    limits::WORK.check(work)?;
    limits::OFFSET.check(budget.max_initial_offset + records)?;
    limits::DOCUMENTS.check((names.count() as u64 + cost.names) * world.sinks.len().max(1) as u64)?;
    limits::FILE_BYTES.check(names.byte_count() as u64 + cost.name_bytes)?;
    limits::LOGS.check(world.cluster.logs().len() as u64 + cost.logs)?;
    limits::CLOCK_MS.check(u64::from(world.now_ms).saturating_add(cost.duration_ms))?;
    world.budget.work = work;
    Ok(())
}

/// [`charge`] for a cost that consists of `work` alone.
pub(super) fn charge_work(world: &mut World, work: u64) -> Result<(), LimitError> {
    charge(world, Cost { work, ..Cost::default() })
}

/// Adds what groups, brokers, ranges and dual publishing do in response to a command.
#[cold]
fn add_subsystem_cost(world: &World, cost: &mut Cost) {
    if !world.mirrors.is_empty() {
        cost.records = cost.records.saturating_mul(2);
    }
    if cost.logs > 0 {
        cost.work += estimate_scan_work(world) + cost.logs * 8 * (1 + world.groups.len() as u64);
    }
    if cost.duration_ms > 0 {
        cost.work = cost.work.saturating_add(estimate_timer_work(world, cost.duration_ms, cost.records));
    }
    if world.has_elastic_topics {
        cost.work = cost.work.saturating_add(estimate_range_work(world, cost.duration_ms));
    }
}

/// Returns the work of visiting every member, and every log once for the brokers and once for each timed consumer.
pub(super) fn estimate_scan_work(world: &World) -> u64 {
    let consumer_count = world.groups.len() + world.sinks.iter().filter(|sink| sink.speed > 0).count();
    let member_count: usize = world.groups.iter().map(|group| group.members.len()).sum();
    (world.cluster.logs().len() as u64 * (1 + consumer_count as u64) + member_count as u64) * 4
}

/// Returns an upper bound on the records that `group` can still read, counting from its committed offsets.
pub(super) fn estimate_unread_records(world: &World, group: &Group) -> u64 {
    let logs = group.topics.iter().flat_map(|&topic| world.cluster.partitions(topic));
    let counts = logs.map(|(id, log)| log.count_offsets_from(group.positions.committed(id)));
    counts.fold(0, u64::saturating_add).min(world.budget.records)
}

/// Returns the work of transferring the state of one range, in every group.
pub(super) fn estimate_transfer_work(world: &World) -> u64 {
    (world.source.names.count() * world.groups.len()) as u64
}

/// Returns the work of moving a group's state through its whole lineage.
pub(super) fn estimate_lineage_work(world: &World, group: usize) -> u64 {
    let range_count = world.range_reader(group).map_or(0, |reader| world.topics()[reader.topic].partitions());
    u64::from(range_count) * (u64::from(range_count) + world.source.names.count() as u64)
}

/// Returns the work of the ticks in `duration_ms`, while `record_count` more records are produced.
fn estimate_timer_work(world: &World, duration_ms: u64, record_count: u64) -> u64 {
    let (mut consumed_count, mut max_unread) = (0u64, 0);
    let groups = world.groups.iter().map(|group| {
        (estimate_unread_records(world, group), group.members.iter().map(|member| u64::from(member.speed)).sum())
    });
    let sinks = world
        .sinks
        .iter()
        .filter(|sink| sink.speed > 0)
        .map(|sink| (sink.count_unread_offsets(&world.cluster).min(world.budget.records), u64::from(sink.speed)));
    for (unread, speed) in groups.chain(sinks) {
        let unread = unread.saturating_add(record_count);
        consumed_count = consumed_count.saturating_add(unread.min(speed.saturating_mul(duration_ms / 1000 + 1)));
        max_unread = max_unread.max(unread);
    }
    // The slowest consumer takes ten ticks for a record. Idle time is skipped, except one tick for each timer.
    let busy_tick_count = max_unread.saturating_mul(10).saturating_add(record_count) + 100;
    let tick_count = busy_tick_count.min(duration_ms / u64::from(TICK_MS) + 1);
    tick_count.saturating_mul(estimate_scan_work(world)).saturating_add(consumed_count.saturating_mul(CONSUME_WORK))
}

/// Returns the work of one scan after a command, plus one scan and one transfer for each window of a split policy.
fn estimate_range_work(world: &World, duration_ms: u64) -> u64 {
    let (scan_work, transfer_work) = (estimate_scan_work(world), estimate_transfer_work(world));
    let policies = world.elastic_topics().map(|(_, ranges)| ranges.scaler.policy).filter(|policy| policy.is_enabled());
    let window_counts = policies.map(|policy| duration_ms.min(limits::CLOCK_MS.max) / u64::from(policy.window_ms()));
    scan_work
        + window_counts.map(|count| count * scan_work + count.min(limits::RANGES.max) * transfer_work).sum::<u64>()
}
