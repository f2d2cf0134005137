//! Everything that the scene draws at one position of a run, as plain data.

use crate::elastic::{Bounds, RangeStatus};
use crate::kafka::{BrokerState, NameId, Replica};
use crate::prelude::*;
use crate::simulation::{Delivery, Health};
use crate::sink::{Version, VersionSource, VersionType};

/// The system from top to bottom. A field named `key` is an index into [`SceneProjection::keys`](super::SceneProjection::keys).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneModel {
    /// The simulated time.
    pub time_ms: u32,
    pub producers: Vec<ProducerModel>,
    pub topics: Vec<TopicModel>,
    /// Empty unless the scenario has brokers.
    pub brokers: Vec<BrokerState>,
    pub groups: Vec<GroupModel>,
    /// The index of the first sink.
    pub index: Option<IndexModel>,
}

/// A key that is drawn individually.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneKey {
    pub entity: NameId,
    pub name: String,
    pub is_followed: bool,
    /// The serialized key, as the first producer sends it.
    pub bytes: Vec<u8>,
    pub hash: Option<u32>,
    /// Its partition before and after the story's resize.
    pub partitions: Option<(u32, u32)>,
}

impl SceneKey {
    pub fn is_moved(&self) -> bool {
        self.partitions.is_some_and(|(before, after)| before != after)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProducerModel {
    pub name: String,
    /// The partition count in its cached metadata.
    pub partition_count: u32,
    pub placement: Option<Placement>,
}

/// The result of a producer's calculation for one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub key: usize,
    pub topic: usize,
    pub partition: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TopicModel {
    pub name: String,
    /// The partitions from this number on were added by a resize.
    pub original_partition_count: u32,
    pub partitions: Vec<PartitionModel>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartitionModel {
    /// The offset that the next record takes.
    pub end_offset: u64,
    /// Less than `end_offset` after compaction, retention or padding.
    pub record_count: u64,
    pub high_watermark: u64,
    /// The first sink's lag, or 0 if it reads another topic.
    pub sink_lag: u64,
    /// The offset of the followed key's newest record here, if this is its current or its previous log.
    pub followed_offset: Option<u64>,
    /// The last offsets, if this is the followed key's current log.
    pub tail: Vec<LogEntry>,
    pub leader: Option<usize>,
    pub replicas: Vec<Replica>,
    /// Set for a range of an elastic topic.
    pub range: Option<(Bounds, RangeStatus)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEntry {
    pub offset: u64,
    pub key: Option<usize>,
    /// [`Content::Absent`] where compaction or padding left a gap.
    pub content: Content,
    pub is_unread: bool,
}

/// The value of a row, a record or a document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Content {
    #[default]
    Absent,
    Value(String),
    Deleted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupModel {
    pub name: String,
    pub members: Vec<MemberModel>,
    pub positions: Vec<GroupPosition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberModel {
    pub name: String,
    pub is_alive: bool,
    /// Records per second.
    pub speed: u32,
    /// Its topics and partitions.
    pub assignment: Vec<(usize, u32)>,
}

/// A group's offsets in one partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupPosition {
    pub topic: usize,
    pub partition: u32,
    pub next_offset: u64,
    pub committed_offset: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IndexModel {
    pub name: String,
    pub version_source: VersionSource,
    pub version_type: VersionType,
    /// One for each key.
    pub documents: Vec<DocumentModel>,
    /// The newest request for the followed key, and its response.
    pub followed_delivery: Option<Delivery>,
    pub lag: u64,
    /// Whether the connector reads `lag` records within one second.
    pub is_keeping_up: bool,
    /// The writes that no broker accepted. A version conflict is not among them.
    pub failed_write_count: u64,
    /// The number of rows and documents, drawn or not.
    pub row_count: u32,
    /// How many of them are wrong for a reason other than lag.
    pub wrong_count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DocumentModel {
    pub content: Content,
    /// The row in the source database.
    pub source_content: Content,
    /// `None` if the index stores no external version.
    pub version: Option<Version>,
    /// `None` if the document is absent or correct as far as the connector has read, and newer records are unread.
    pub health: Option<Health>,
}
