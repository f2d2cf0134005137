//! Resumable execution. A long command is a [`Task`] that performs operations until its [`ExecutionLimit`] runs out.
//!
//! An operation starts a command, produces, delivers or consumes one record, or runs one tick of the clock. A task
//! checks the limit immediately before each operation and does all other work as early as it can. So the world after
//! `n` operations is the same however they were split across calls.

use super::World;
use super::handlers::consume::ConsumeTask;
use super::handlers::drain::DrainTask;
use super::scheduler::advance_clock;
use super::workload::{ReingestTask, RoundsTask, TrafficTask};

/// How much more a call may do. It stops when either field reaches 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExecutionLimit {
    /// The remaining number of operations.
    pub operations: u64,
    /// The remaining work units. A browser performs about 50,000 in 1 ms.
    pub work: u64,
}

/// The limit ran out before the task finished.
pub(super) struct Paused;

impl ExecutionLimit {
    /// A limit that never runs out.
    pub const UNLIMITED: Self = Self { operations: u64::MAX, work: u64::MAX };

    /// Returns a limit of exactly `operations` operations.
    pub fn from_operations(operations: u64) -> Self {
        Self { operations, ..Self::UNLIMITED }
    }

    /// Returns a limit of about `work` work units, for a time slice.
    pub fn from_work(work: u64) -> Self {
        Self { work, ..Self::UNLIMITED }
    }

    /// Returns how many operations of `unit_work` each are allowed, which is at least 1.
    #[inline]
    pub(super) fn capacity(&self, unit_work: u64) -> Result<u64, Paused> {
        Some(self.operations.min(self.work.div_ceil(unit_work))).filter(|&count| count > 0).ok_or(Paused)
    }

    /// Deducts `count` operations of `unit_work` each.
    #[inline]
    pub(super) fn deduct(&mut self, count: u64, unit_work: u64) {
        self.operations -= count;
        self.work = self.work.saturating_sub(count * unit_work);
    }

    /// Deducts one operation of `work` units, if the limit allows it.
    #[inline]
    pub(super) fn acquire(&mut self, work: u64) -> Result<(), Paused> {
        (self.operations > 0 && self.work > 0).ok_or(Paused).map(|()| self.deduct(1, work))
    }
}

/// The remainder of a command that was validated and charged.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Task {
    Rounds(RoundsTask),
    Traffic(TrafficTask),
    Reingest(ReingestTask),
    Drain(DrainTask),
    Consume(ConsumeTask),
    Wait { end_ms: u32 },
}

impl Task {
    pub fn resume(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        match self {
            Self::Rounds(task) => task.resume(world, limit),
            Self::Traffic(task) => task.resume(world, limit),
            Self::Reingest(task) => task.resume(world, limit),
            Self::Drain(task) => task.resume(world, limit),
            Self::Consume(task) => task.resume(world, limit),
            Self::Wait { end_ms } => advance_clock(world, *end_ms, limit),
        }
    }
}
