//! What a command did. A failure of the simulated pipeline, such as a version conflict, is an event and not an error.

use super::{Position, World};
use crate::consumer::{ConsumedRecord, Rebalance};
use crate::elastic::RangeEvent;
use crate::kafka::{Election, NameId, Offset, ProducedRecord, TopicPartition, WriteError};
use crate::prelude::*;
use crate::sink::{IndexRequest, IndexResponse};

/// A request to an index, and its response.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delivery {
    pub sink: usize,
    /// The record's partition and offset, or `None` for a request that bypassed Kafka.
    pub source: Option<(u32, Offset)>,
    pub request: IndexRequest,
    pub response: IndexResponse,
}

/// The fields `topic`, `sink` and `group` are indices into the lists of the [`World`].
///
/// Only [`Timeline::stream_events`](super::Timeline::stream_events) emits the variants from `Committed` onwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A record was appended to a log.
    Produced(ProducedRecord),
    /// No leader accepted a record.
    WriteFailed { topic: usize, partition: u32, entity: NameId, error: WriteError },
    /// An index responded to a request.
    Delivered(Delivery),
    /// A group processed a record.
    Consumed { group: usize, consumed: ConsumedRecord },
    /// A topic gained partitions.
    Grew { topic: usize, from: u32, to: u32 },
    /// Compaction removed `removed` records.
    Compacted { topic: usize, removed: u64 },
    /// Padding used `filler` offsets.
    Padded { topic: usize, filler: u64 },
    /// A topic was replaced with an empty one.
    Recreated { topic: usize, partitions: u32 },
    /// A partition changed leader or went offline.
    Elected { topic: usize, partition: u32, election: Election },
    /// A sink switched to an empty index.
    IndexReplaced { sink: usize },
    /// A crash or a replay moved a sink back by `offsets` offsets.
    Rewound { sink: usize, offsets: u64 },
    /// A crashed member was removed from its group.
    Expelled { group: usize, member: String },
    /// A group reassigned its partitions.
    Rebalanced { group: usize, generation: u32, outcome: Rebalance },
    /// An offset reset or a seek skipped unread records.
    Skipped { group: usize, topic: usize, partition: u32, records: u64 },
    /// A Kafka Streams application stopped.
    Stopped { group: usize, reason: String },
    /// An event of an elastic topic.
    Range(RangeEvent),

    /// A group's committed offset changed. Commits within one tick or one `consume` command are merged.
    Committed { group: usize, topic: usize, partition: u32, offset: Offset },
    /// A member joined its group. The rebalance follows.
    Joined { group: usize, member: String },
    /// A member's assignment changed to `partitions`.
    Assigned { group: usize, member: String, partitions: Vec<TopicPartition> },
    /// A member crashed. It keeps `partitions` until the next rebalance.
    Crashed { group: usize, member: String, partitions: Vec<TopicPartition> },
    /// A producer's cached metadata of `topic` changed. A group's refresh is a [`Rebalanced`](Self::Rebalanced).
    MetadataRefreshed { producer: usize, topic: usize, partition_count: u32 },
    /// The high watermark of a replicated partition changed.
    HighWatermarkChanged { topic: usize, partition: u32, offset: Offset },
}

/// An event, with when it happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimedEvent {
    /// The simulated time.
    pub time_ms: u32,
    /// Its index in the stream, which orders the events of one instant.
    pub sequence: u64,
    pub kind: Event,
}

/// Receives every event of a replay, with no limit on their number.
pub trait EventSink {
    /// Called after each slice of the replay with the slice's events, and the position and the world at its end.
    fn on_events(&mut self, events: &[TimedEvent], position: Position, world: &World);
}
