//! The options and the result of parsing pastes.

use alloc::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::PasteError;
use crate::parser::ParseDiagnostic;
use crate::prelude::*;

/// Values that a paste may omit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PasteOptions {
    /// The kind of the offsets for which the paste has no command line.
    pub offsets: Option<OffsetKind>,
    /// The topic of output that names none.
    pub topic: Option<String>,
    /// The `kcat -f` format of a record dump.
    pub format: Option<String>,
}

/// The kind of offsets printed by `kafka-get-offsets` or `kcat -Q`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum OffsetKind {
    /// A partition that is listed twice was sampled at two times.
    End,
    Start,
    /// Each partition is listed twice: the lower offset is its start and the higher its end.
    Both,
}

/// The combined contents of all pastes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ParseResult {
    /// Sorted by name.
    pub topics: Vec<PastedTopic>,
    /// Input that is invalid, inconsistent or ambiguous.
    pub problems: Vec<ParseDiagnostic>,
    /// Assumptions, and input that was skipped.
    pub notices: Vec<ParseDiagnostic>,
    /// For each paste, the tools whose output it contains.
    pub sources: Vec<Vec<PasteSource>>,
    /// One entry for each paste.
    #[serde(skip)]
    pub relevant_options: Vec<RelevantOptions>,
}

/// Which fields of [`PasteOptions`] affect the result of one paste.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RelevantOptions {
    pub offsets: bool,
    /// Whether some partition has two different offsets of unknown kind.
    pub offsets_repeat: bool,
    pub topic: bool,
    pub format: bool,
}

/// A tool whose output can be parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum PasteSource {
    GetOffsets,
    ConsumerGroups,
    TopicsDescribe,
    KcatQuery,
    KcatList,
    Rpk,
    ConsoleConsumer,
    RecordDump,
}

impl PasteSource {
    /// A one-word label for the tool's output.
    pub fn label(self) -> &'static str {
        match self {
            Self::GetOffsets | Self::KcatQuery => "Offsets",
            Self::ConsumerGroups => "Group",
            Self::TopicsDescribe | Self::KcatList => "Topic",
            Self::Rpk => "Redpanda",
            Self::ConsoleConsumer | Self::RecordDump => "Records",
        }
    }
}

/// The parsed state of one topic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct PastedTopic {
    /// Null if no paste names the topic.
    pub name: Option<String>,
    /// Null unless a tool printed the count, because rows can be missing.
    pub partition_count: Option<u32>,
    /// The highest partition id in any line, plus 1.
    pub at_least_partitions: u32,
    pub replication_factor: Option<u32>,
    pub configs: BTreeMap<String, String>,
    /// The partitions that appear in the pastes, sorted by id.
    pub partitions: Vec<PastedPartition>,
    pub groups: Vec<PastedGroup>,
    /// In input order, without duplicates.
    pub records: Vec<DumpRecord>,
}

/// The parsed state of one partition. `committedOffset`, `lag` and `clientId` are those of the topic's first group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct PastedPartition {
    pub id: u32,
    pub start_offset: Option<u64>,
    /// The offset of the next record. The highest of several samples.
    pub end_offset: Option<u64>,
    /// The lowest of several samples of the end offset. Null unless some partition advanced between the samples.
    pub earlier_end_offset: Option<u64>,
    pub committed_offset: Option<u64>,
    pub lag: Option<u64>,
    pub client_id: Option<String>,
    pub leader: Option<u32>,
    /// Whether a tool reported that the partition has no leader.
    pub offline: bool,
    pub leader_epoch: Option<u32>,
    pub replicas: Option<Vec<u32>>,
    pub isr: Option<Vec<u32>>,
    /// The exclusive end offset of the record dump.
    pub dumped_to: Option<u64>,
}

/// The positions of one consumer group on one topic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PastedGroup {
    pub name: Option<String>,
    /// The number of members that own a partition of this topic.
    pub members: u32,
    /// Sorted by id.
    pub partitions: Vec<PastedPosition>,
}

/// A group's committed offset and owner for one partition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct PastedPosition {
    pub id: u32,
    pub committed_offset: Option<u64>,
    pub lag: Option<u64>,
    pub consumer_id: Option<String>,
    pub host: Option<String>,
    pub client_id: Option<String>,
}

/// One record of a dump.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DumpRecord {
    pub partition: u32,
    pub offset: Option<u64>,
    pub key: Option<String>,
    /// The first line of the value. Null for a tombstone, or if the dump omits values.
    pub value: Option<String>,
    pub tombstone: bool,
}

impl PastedTopic {
    pub fn partition(&self, id: u32) -> Option<&PastedPartition> {
        self.partitions.get(self.partitions.binary_search_by_key(&id, |partition| partition.id).ok()?)
    }

    /// Returns partition `id`, which is inserted if it is absent.
    pub fn partition_mut(&mut self, id: u32) -> &mut PastedPartition {
        self.at_least_partitions = self.at_least_partitions.max(id.saturating_add(1));
        match self.partitions.binary_search_by_key(&id, |partition| partition.id) {
            Ok(index) => &mut self.partitions[index],
            Err(index) => self.partitions.insert_mut(index, PastedPartition { id, ..PastedPartition::default() }),
        }
    }

    /// Returns `None` if no paste shows `cleanup.policy`.
    pub fn is_compacted(&self) -> Option<bool> {
        self.configs.get("cleanup.policy").map(|policy| policy.contains("compact"))
    }

    /// Returns an error that lists the partitions with no end offset, unless every end offset comes from a record dump.
    pub fn find_missing_end_offsets(&self) -> Option<PasteError> {
        self.partitions.iter().find(|row| row.end_offset.is_some() && row.end_offset != row.dumped_to)?;
        let ids = 0..self.partition_count.unwrap_or(self.at_least_partitions);
        let partitions: Vec<_> =
            ids.filter(|&id| self.partition(id).and_then(|row| row.end_offset).is_none()).collect();
        (!partitions.is_empty()).then(|| PasteError::MissingEndOffsets { topic: self.name.clone(), partitions })
    }
}

impl PastedPartition {
    /// Returns false if `isr` or `replicas` is unknown.
    pub fn is_under_replicated(&self) -> bool {
        matches!((&self.isr, &self.replicas), (Some(isr), Some(replicas)) if isr.len() < replicas.len())
    }

    /// Adds a sample of the end offset, keeping the lowest and the highest.
    pub(super) fn add_end_offset(&mut self, end: u64) {
        self.earlier_end_offset = self.earlier_end_offset.or(self.end_offset).map(|earlier| earlier.min(end));
        self.end_offset = self.end_offset.max(Some(end));
    }

    /// Adds a sample of the start offset, keeping the highest.
    pub(super) fn add_start_offset(&mut self, start: u64) {
        self.start_offset = self.start_offset.max(Some(start));
    }
}
