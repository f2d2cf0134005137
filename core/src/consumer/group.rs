//! A consumer group's configuration, members and offsets.

use alloc::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{OrderCheck, Rebalance};
use crate::kafka::{
    Assignor, Cluster, LagSummary, LogId, Offset, Positions, Record, Sequence, TopicPartition, get_or_extend,
};
use crate::prelude::*;
use crate::sink::{ProcessOutcome, Processor};

/// `auto.offset.reset`: the initial position in a partition that has no committed offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum OffsetReset {
    /// The log start offset.
    Earliest,
    /// The high watermark.
    #[default]
    Latest,
    /// The first record that is no older than `resetDurationMs`.
    ByDuration,
}

/// When a group commits its positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum CommitMode {
    /// Every five seconds, and when a partition is revoked from a live member: `enable.auto.commit`.
    #[default]
    Auto,
    /// After every record.
    Each,
    /// Only on a `commit` or `consume` command.
    Manual,
}

/// What a consumer does with a record that it cannot process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum PoisonPolicy {
    /// Retries indefinitely, which blocks the partition.
    #[default]
    Retry,
    /// Counts the record and skips it.
    Quarantine,
}

/// One consumer of a group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Member {
    pub name: String,
    /// `group.instance.id`.
    pub instance_id: Option<String>,
    /// Records per second. 0 means paused.
    pub speed: u32,
    /// The time of its crash. It keeps its partitions, without reading them, until its session times out.
    pub crashed_at: Option<u32>,
    /// Its assignment, sorted.
    pub owned: Vec<TopicPartition>,
    pub processed: u64,
    /// Progress on the next record, in thousandths of a record.
    pub(super) partial_progress: u64,
    /// The index in `owned` of the partition that the next poll reads first.
    pub(super) next_partition_index: usize,
}

impl Member {
    pub fn is_alive(&self) -> bool {
        self.crashed_at.is_none()
    }
}

/// One record that a group processed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConsumedRecord {
    /// The index of the member at the time.
    pub member: usize,
    pub topic: usize,
    pub partition: u32,
    pub log: LogId,
    pub offset: Offset,
    pub record: Record,
    pub outcome: ProcessOutcome,
    /// Whether the group had already read this change.
    pub duplicate: bool,
}

/// Counters of a group's consumption.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GroupMetrics {
    pub processed: u64,
    /// Repeated reads of a change.
    pub duplicates: u64,
    /// Unread records that an offset reset or a seek skipped.
    pub skipped: u64,
    pub quarantined: u64,
}

/// A consumer group and the processor that its members run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub name: String,
    /// The indices of the subscribed topics. A join uses the first two.
    pub topics: Vec<usize>,
    pub assignor: Assignor,
    pub reset: OffsetReset,
    pub reset_duration_ms: u32,
    pub commit: CommitMode,
    pub on_poison: PoisonPolicy,
    /// `metadata.max.age.ms`. At 0 the group sees a resize at once.
    pub metadata_max_age_ms: u32,
    /// `session.timeout.ms`.
    pub session_timeout_ms: u32,
    /// The speed of a new member, in records per second.
    pub speed: u32,
    /// Whether it is a stateful Kafka Streams application.
    pub streams: bool,
    /// The Kafka Streams error message, if the application has stopped.
    pub failure: Option<String>,

    pub members: Vec<Member>,
    pub generation: u32,
    pub last_rebalance: Rebalance,
    pub positions: Positions,
    pub processor: Processor,
    pub metrics: GroupMetrics,
    pub order_check: OrderCheck,
    /// The most recently processed records, oldest first.
    pub recent: VecDeque<ConsumedRecord>,

    /// The readable ranges of an elastic topic. If set, leases replace the assignor.
    pub(super) leases: Option<Vec<u32>>,
    /// The number of generated member names.
    join_count: u32,
    /// The epoch of each of `topics` at the last rebalance.
    pub(super) topic_epochs: Vec<u16>,
    /// Indexed by [`LogId`]: whether the group has a position there.
    started_logs: Vec<bool>,
    /// The partition count with which Kafka Streams created its changelog topic.
    pub(super) changelog_partitions: Option<u32>,
    /// A bit set of the changes that were read, indexed by [`Sequence`]. Only the metrics use it.
    pub(super) read_changes: Vec<u64>,
}

impl Group {
    /// Returns a group with Kafka's defaults and no members, subscribed to the first topic.
    pub(crate) fn new(name: String) -> Self {
        Self {
            name,
            topics: vec![0],
            reset_duration_ms: 600_000,
            session_timeout_ms: 45_000,
            speed: 10,
            ..Self::default()
        }
    }

    /// Adds `count` members named `A` to `Z`, then `Z027` onwards, so that names sort in join order.
    pub(crate) fn add_members(&mut self, count: u32) {
        let target_count = self.members.len() + count as usize;
        while self.members.len() < target_count {
            let name = match self.join_count {
                index @ ..26 => char::from(b'A' + index as u8).into(),
                index => format!("Z{:03}", index + 1),
            };
            self.join_count += 1;
            if self.members.iter().all(|member| member.name != name) {
                self.members.push(Member { name, speed: self.speed, ..Member::default() });
            }
        }
    }

    /// Returns the member to which `partition` is assigned.
    pub fn owner(&self, partition: TopicPartition) -> Option<&Member> {
        self.members.iter().find(|member| member.owned.binary_search(&partition).is_ok())
    }

    /// Returns the number of live members that have no partition.
    pub fn idle_count(&self) -> usize {
        self.members.iter().filter(|member| member.is_alive() && member.owned.is_empty()).count()
    }

    /// Returns whether the group has a position in `log`.
    pub fn has_started(&self, log: LogId) -> bool {
        self.started_logs.get(log.index()) == Some(&true)
    }

    /// Returns whether the group has ever read `change`.
    pub fn has_read(&self, change: Sequence) -> bool {
        self.read_changes.get(change.0 as usize / 64).is_some_and(|word| word >> (change.0 % 64) & 1 == 1)
    }

    /// Returns the topic index, partition and log of every subscribed partition.
    pub fn subscribed_partitions(&self, cluster: &Cluster) -> impl Iterator<Item = (usize, u32, LogId)> {
        self.topics.iter().flat_map(|&topic| {
            (0..).zip(&cluster.topics()[topic].logs).map(move |(partition, &log)| (topic, partition, log))
        })
    }

    /// Returns the lag in `log`, or `None` if the group has no position there.
    pub fn lag(&self, cluster: &Cluster, log: LogId) -> Option<u64> {
        self.has_started(log).then(|| cluster.lag(&self.positions, log))
    }

    /// Returns the lag over all subscribed partitions.
    pub fn summarize_lag(&self, cluster: &Cluster) -> LagSummary {
        let partitions = self.subscribed_partitions(cluster);
        partitions.map(|(_, partition, log)| (partition, self.lag(cluster, log).unwrap_or(0))).collect()
    }

    /// Returns the first record at or after the position in `log`, even if it is not readable.
    pub(crate) fn next_record<'a>(&self, cluster: &'a Cluster, log: LogId) -> Option<(Offset, &'a Record)> {
        cluster.log(log).first_from(self.positions.next(log))
    }

    /// Sets and commits the position in `log`.
    pub(crate) fn start_at(&mut self, log: LogId, offset: Offset) {
        *get_or_extend(&mut self.started_logs, log.index()) = true;
        self.positions.seek(log, offset, true);
    }

    /// Moves the position in one partition by `policy`. Returns the number of unread records that this skips.
    pub(crate) fn reset_offset(
        &mut self,
        cluster: &Cluster,
        (topic, partition): TopicPartition,
        policy: OffsetReset,
        now_ms: u32,
    ) -> u64 {
        let id = cluster.log_id(topic, partition);
        let (log, end) = (cluster.log(id), cluster.high_watermark(id));
        let oldest_ms = i64::from(now_ms) - i64::from(self.reset_duration_ms);
        let is_recent = |(_, record): &(Offset, &Record)| i64::from(record.time) >= oldest_ms;
        let target = match policy {
            OffsetReset::Earliest => log.start(),
            OffsetReset::Latest => end,
            OffsetReset::ByDuration => log.read(log.start()).find(is_recent).map_or(end, |(offset, _)| offset.min(end)),
        };
        let skipped = log.read(self.positions.next(id)).take_while(|(offset, _)| *offset < target);
        let skipped_count = skipped.filter(|(_, record)| !self.has_read(record.sequence)).count() as u64;
        self.start_at(id, target);
        self.processor.checkpoint(partition);
        self.metrics.skipped += skipped_count;
        skipped_count
    }

    /// Commits the position in `log`, and checkpoints the processor's state for `partition` with it.
    pub(crate) fn commit_partition(&mut self, log: LogId, partition: u32) {
        self.positions.seek(log, self.positions.next(log), true);
        self.processor.checkpoint(partition);
    }

    /// Clears the processor's state and every counter, as the Kafka Streams application reset tool does.
    pub(crate) fn clear_state(&mut self) {
        self.processor.clear();
        (self.metrics, self.order_check, self.changelog_partitions) = Default::default();
        self.read_changes.clear();
        self.recent.clear();
    }
}
