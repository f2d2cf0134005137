//! The order in which a consumer reads several partitions. Connectors and consumer groups share it.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Record, TopicPartition};
use crate::random::Random;

/// How the records of different partitions are interleaved. Within a partition, records are read in offset order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum ConsumeOrder {
    /// One record from each partition, round-robin.
    #[default]
    Turns,
    /// All of the lowest partition, then the next.
    LowestFirst,
    /// All of the highest partition, then the next.
    HighestFirst,
    /// In the order of the source database's changes, which no real consumer can know.
    Written,
    /// In a random order, determined by the scenario's seed.
    Shuffled,
}

/// A priority queue of the partitions that have a readable record. The caller identifies each by an index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fetcher {
    order: ConsumeOrder,
    /// Each entry is `rank << 32 | index`.
    queue: BinaryHeap<Reverse<u64>>,
    /// The rank of the entry that was popped last.
    current_rank: u32,
}

impl Fetcher {
    /// Empties the queue, keeping its allocation.
    pub fn reset(&mut self, order: ConsumeOrder) {
        self.queue.clear();
        (self.order, self.current_rank) = (order, 0);
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Queues a partition whose next readable record is `record`.
    #[inline]
    pub fn push(&mut self, index: usize, (topic, partition): TopicPartition, record: &Record, random: &mut Random) {
        let partition_rank = (topic as u32) << 16 | partition;
        let rank = match self.order {
            ConsumeOrder::Turns => self.current_rank + 1,
            ConsumeOrder::LowestFirst => partition_rank,
            ConsumeOrder::HighestFirst => u32::MAX - partition_rank,
            ConsumeOrder::Written => record.sequence.0,
            ConsumeOrder::Shuffled => self.current_rank.saturating_add(random.below(256)),
        };
        self.queue.push(Reverse(u64::from(rank) << 32 | index as u64));
    }

    /// Returns the index of the partition to read next.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        let Reverse(entry) = self.queue.pop()?;
        self.current_rank = (entry >> 32) as u32;
        Some(entry as u32 as usize)
    }
}

impl PartialEq for Fetcher {
    fn eq(&self, other: &Self) -> bool {
        (self.order, self.current_rank, self.queue.as_slice())
            == (other.order, other.current_rank, other.queue.as_slice())
    }
}
