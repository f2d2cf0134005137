//! A consumer's position and committed offset in each log. Connectors and consumer groups share these definitions.

use super::{LogId, Offset, get_or_extend};
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct PartitionOffsets {
    next: Offset,
    committed: Offset,
}

/// Offsets indexed by [`LogId`]. Both are 0 for a log that was never read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Positions(Vec<PartitionOffsets>);

impl Positions {
    /// Returns the position: the next offset to process.
    #[inline]
    pub fn next(&self, log: LogId) -> Offset {
        self.0.get(log.index()).map_or_default(|offsets| offsets.next)
    }

    /// Returns the offset at which consumption resumes after a crash.
    pub fn committed(&self, log: LogId) -> Offset {
        self.0.get(log.index()).map_or_default(|offsets| offsets.committed)
    }

    /// Sets the position in `log` to `next`, and commits it if `commit` is set.
    #[inline]
    pub(crate) fn seek(&mut self, log: LogId, next: Offset, commit: bool) {
        let offsets = get_or_extend(&mut self.0, log.index());
        offsets.next = next;
        if commit {
            offsets.committed = next;
        }
    }

    /// Lowers both offsets to at most `end`, after `log` was truncated there (KIP-320).
    pub(crate) fn truncate(&mut self, log: LogId, end: Offset) {
        if let Some(offsets) = self.0.get_mut(log.index()) {
            *offsets = PartitionOffsets { next: offsets.next.min(end), committed: offsets.committed.min(end) };
        }
    }

    /// Resets every position to its committed offset.
    pub(crate) fn rewind_to_committed(&mut self) {
        for offsets in &mut self.0 {
            offsets.next = offsets.committed;
        }
    }
}

/// The lag of one consumer over all of its partitions. Collect it from `(partition, lag)` pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LagSummary {
    pub total: u64,
    pub max: u64,
    /// The first partition whose lag is `max`.
    pub max_partition: u32,
    partition_count: u32,
}

impl LagSummary {
    /// Returns the mean lag per partition, rounded to the nearest record.
    pub fn average(&self) -> u64 {
        self.total.saturating_add(u64::from(self.partition_count / 2)) / u64::from(self.partition_count.max(1))
    }
}

impl FromIterator<(u32, u64)> for LagSummary {
    fn from_iter<I: IntoIterator<Item = (u32, u64)>>(lags: I) -> Self {
        let mut summary = Self::default();
        for (partition, lag) in lags {
            summary.total = summary.total.saturating_add(lag);
            summary.partition_count += 1;
            if lag > summary.max {
                (summary.max, summary.max_partition) = (lag, partition);
            }
        }
        summary
    }
}
