//! A topic: a named list of logs.

use crate::prelude::*;

/// A log's identity. A recreated topic has the same partition numbers but new logs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogId(pub u32);

impl LogId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A topic and the logs of its partitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub name: String,
    /// The log of each partition, by partition number.
    pub logs: Vec<LogId>,
    /// The partition count at creation.
    pub original_partitions: u32,
    /// The number of resizes and recreations.
    pub epoch: u16,
    /// `delete.retention.ms`: how long compaction keeps a tombstone.
    pub delete_retention_ms: u32,
}

/// `InvalidPartitionsException` for a count that is not higher, with the message of `ReplicationControlManager`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.format_message())]
pub struct InvalidPartitions {
    pub topic: String,
    pub current: u32,
    pub requested: u32,
}

impl InvalidPartitions {
    fn format_message(&self) -> String {
        let Self { topic, current, requested } = self;
        if requested == current {
            format!("Topic already has {current} partition(s).")
        } else {
            format!("The topic {topic} currently has {current} partition(s); {requested} would not be an increase.")
        }
    }
}

impl Topic {
    #[inline]
    pub fn partitions(&self) -> u32 {
        self.logs.len() as u32
    }

    /// Returns the number of partitions that growing to `to` adds.
    pub(crate) fn count_added_partitions(&self, to: u32) -> Result<u32, InvalidPartitions> {
        let current = self.partitions();
        (to > current).ok_or_else(|| InvalidPartitions { topic: self.name.clone(), current, requested: to })?;
        Ok(to - current)
    }
}
