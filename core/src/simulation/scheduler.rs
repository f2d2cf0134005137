//! The clock and its timers: consumers poll, offsets are committed, sessions time out and metadata is refreshed.

use super::budget::{CONSUME_WORK, Cost, charge, estimate_scan_work};
use super::execution::{Paused, Task};
use super::handlers::{brokers, consume, drain, groups, ranges};
use super::recorder::sample_metrics;
use super::stream::stream_changes;
use super::{CommandError, ExecutionLimit, World};
use crate::consumer::{CommitMode, PollState};
use crate::kafka::ReplicaSet;
use crate::scenario::Wait;

/// Timers run at multiples of this period.
pub(super) const TICK_MS: u32 = 100;

/// `auto.commit.interval.ms`.
const AUTO_COMMIT_INTERVAL_MS: u32 = 5_000;

/// A call to [`advance_clock`] that was paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PausedClock {
    start_ms: u32,
    next_tick_ms: u32,
}

pub(super) fn begin_wait(world: &mut World, wait: &Wait) -> Result<(), CommandError> {
    charge(world, Cost { duration_ms: wait.ms.into(), ..Cost::default() })?;
    world.task = Some(Task::Wait { end_ms: world.now_ms + wait.ms });
    Ok(())
}

/// Advances the clock to `end_ms`, which must have been charged for. Does nothing if `end_ms` is not in the future.
#[inline]
pub(super) fn advance_clock(world: &mut World, end_ms: u32, limit: &mut ExecutionLimit) -> Result<(), Paused> {
    if end_ms <= world.now_ms {
        return Ok(());
    }
    let initial = PausedClock { start_ms: world.now_ms, next_tick_ms: next_multiple(world.now_ms, TICK_MS) };
    let clock = world.paused_clock.take().unwrap_or(initial);
    if world.has_timers() {
        run_ticks(world, clock, end_ms, limit)?;
    }
    set_time(world, end_ms);
    let mut has_refreshed = false;
    for producer in world.producers.iter_mut().filter(|producer| producer.is_refresh_due(clock.start_ms, end_ms)) {
        producer.refresh(world.cluster.topics());
        has_refreshed = true;
    }
    if has_refreshed {
        stream_changes(world);
    }
    Ok(())
}

fn set_time(world: &mut World, now_ms: u32) {
    (world.now_ms, world.recorder.now_ms) = (now_ms, now_ms);
}

/// Runs every tick up to `end_ms` in which a consumer has work or a timer is due.
fn run_ticks(world: &mut World, mut clock: PausedClock, end_ms: u32, limit: &mut ExecutionLimit) -> Result<(), Paused> {
    let count_processed = |world: &World| world.groups.iter().map(|group| group.metrics.processed).sum::<u64>();
    while clock.next_tick_ms <= end_ms {
        limit.acquire(estimate_scan_work(world)).inspect_err(|_| world.paused_clock = Some(clock))?;
        let (now_ms, processed_before) = (clock.next_tick_ms, count_processed(world));
        set_time(world, now_ms);
        let is_busy = run_tick(world);
        stream_changes(world);
        limit.work = limit.work.saturating_sub((count_processed(world) - processed_before) * CONSUME_WORK);
        if now_ms.is_multiple_of(1000) {
            sample_metrics(world);
        }
        let Some(due_ms) = (if is_busy { Some(now_ms) } else { find_next_timer(world) }) else { break };
        clock.next_tick_ms = next_multiple(due_ms.saturating_sub(1).max(now_ms), TICK_MS);
    }
    Ok(())
}

/// Runs one tick, and returns whether a consumer has more to read.
fn run_tick(world: &mut World) -> bool {
    let now_ms = world.now_ms;
    if world.cluster.replica_sets().filter_map(ReplicaSet::next_isr_expiry_ms).any(|due_ms| due_ms <= now_ms) {
        brokers::reconcile_replicas(world);
    }
    let (mut is_busy, mut poll_state) = (false, PollState::default());
    for index in 0..world.groups.len() {
        let rebalance_ms = world.groups[index].next_rebalance_ms(world.topics(), now_ms - TICK_MS);
        if rebalance_ms.is_some_and(|due_ms| due_ms <= now_ms) {
            groups::rebalance(world, index, &[]);
        }
        let (group, mut context) = consume::borrow_group(world, index);
        for member in 0..group.members.len() {
            is_busy |= group.poll_member(member, TICK_MS, &mut poll_state, &mut context);
        }
        if group.commit == CommitMode::Auto && now_ms.is_multiple_of(AUTO_COMMIT_INTERVAL_MS) {
            group.commit_all(context.cluster);
        }
    }
    for index in 0..world.sinks.len() {
        is_busy |= drain::poll_sink(world, index);
    }
    ranges::reconcile_ranges(world) || is_busy
}

fn find_next_timer(world: &World) -> Option<u32> {
    let group_timers = world.groups.iter().flat_map(|group| {
        let will_commit = group.commit == CommitMode::Auto && group.has_uncommitted_offsets(&world.cluster);
        let commit_ms = will_commit.then(|| next_multiple(world.now_ms, AUTO_COMMIT_INTERVAL_MS));
        [group.next_rebalance_ms(world.topics(), world.now_ms), commit_ms]
    });
    let range_timers = world.elastic_topics().map(|(_, ranges)| ranges.next_timer_ms());
    group_timers
        .chain(range_timers)
        .chain(world.cluster.replica_sets().map(ReplicaSet::next_isr_expiry_ms))
        .flatten()
        .min()
}

/// Returns the first multiple of `period_ms` that is greater than `time_ms`.
fn next_multiple(time_ms: u32, period_ms: u32) -> u32 {
    (time_ms / period_ms).saturating_add(1).saturating_mul(period_ms)
}
