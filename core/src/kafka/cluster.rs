//! The broker side: every topic and log, and their replication.

use super::{Election, Log, LogId, Offset, Positions, Record, ReplicaSet, Replication, Topic, TopicPartition};
use crate::error::UnknownName;
use crate::prelude::*;

/// Topics and their logs. Cloning shares the records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cluster {
    /// Indexed by [`LogId`]. The logs of a deleted topic stay in the list.
    logs: Vec<Log>,
    topics: Vec<Topic>,
    pub(crate) replication: Option<Replication>,
}

impl Cluster {
    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    /// Returns the index of the topic called `name`, or 0 if `name` is `None`.
    #[inline]
    pub fn find_topic(&self, name: Option<&str>) -> Result<usize, UnknownName> {
        name.map_or(Ok(0), |name| UnknownName::find_index("topic", name, self.topics.iter().map(|topic| &*topic.name)))
    }

    #[inline]
    pub fn log(&self, id: LogId) -> &Log {
        &self.logs[id.index()]
    }

    /// Returns every log that was ever created, indexed by [`LogId`].
    pub(crate) fn logs(&self) -> &[Log] {
        &self.logs
    }

    #[inline]
    pub(crate) fn log_id(&self, topic: usize, partition: u32) -> LogId {
        self.topics[topic].logs[partition as usize]
    }

    /// Returns the logs of `topic`, in partition order.
    pub fn partitions(&self, topic: usize) -> impl Iterator<Item = (LogId, &Log)> {
        self.topics[topic].logs.iter().map(|&id| (id, self.log(id)))
    }

    /// Returns the log end offsets of `topic`, in partition order.
    pub fn end_offsets(&self, topic: usize) -> Vec<u64> {
        self.partitions(topic).map(|(_, log)| log.end().0).collect()
    }

    /// Returns `None` if the scenario has no `brokers`. A write is then durable and readable at once.
    pub fn replication(&self) -> Option<&Replication> {
        self.replication.as_ref()
    }

    /// Returns the replicas of every partition of every topic.
    pub fn replica_sets(&self) -> impl Iterator<Item = &ReplicaSet> {
        self.replication.iter().flat_map(|replication| {
            self.topics.iter().flat_map(|topic| &topic.logs).map(|&log| replication.replicas(log))
        })
    }

    /// Returns the offset below which every in-sync replica has the records of `log`.
    #[inline]
    pub fn high_watermark(&self, log: LogId) -> Offset {
        self.replication().map_or(self.log(log).end(), |replication| replication.replicas(log).high_watermark)
    }

    /// Returns the high watermark of `log`, or 0 while it has no leader.
    #[inline]
    pub(crate) fn readable_end(&self, log: LogId) -> Offset {
        let is_offline = self.replication().is_some_and(|replication| replication.replicas(log).leader.is_none());
        if is_offline { Offset(0) } else { self.high_watermark(log) }
    }

    /// Returns the first record at or after the position in `log`, if it is readable.
    #[inline]
    pub(crate) fn peek_record(&self, positions: &Positions, log: LogId) -> Option<(Offset, &Record)> {
        self.log(log).first_from(positions.next(log)).filter(|(offset, _)| *offset < self.readable_end(log))
    }

    /// Returns the high watermark minus the committed offset, as `kafka-consumer-groups` reports lag.
    pub fn lag(&self, positions: &Positions, log: LogId) -> u64 {
        self.high_watermark(log).0.saturating_sub(positions.committed(log).max(self.log(log).start()).0)
    }

    /// Adds a topic with one empty partition for each of `start_offsets`.
    pub(crate) fn add_topic(&mut self, name: String, start_offsets: impl Iterator<Item = Offset>, retention_ms: u32) {
        let logs: Vec<_> = start_offsets.map(|start| self.add_log(start)).collect();
        let original_partitions = logs.len() as u32;
        self.topics.push(Topic { name, logs, original_partitions, epoch: 0, delete_retention_ms: retention_ms });
    }

    fn add_log(&mut self, start: Offset) -> LogId {
        self.logs.push(Log::starting_at(start));
        LogId(self.logs.len() as u32 - 1)
    }

    /// Appends `count` empty partitions to `topic` and increments its epoch. No record moves.
    pub(crate) fn add_partitions(&mut self, topic: usize, count: u32) {
        for _ in 0..count {
            let log = self.add_log(Offset(0));
            self.topics[topic].logs.push(log);
        }
        self.topics[topic].epoch += 1;
    }

    /// Replaces every log of `topic` with `partition_count` empty ones.
    pub(crate) fn recreate_topic(&mut self, topic: usize, partition_count: u32) {
        self.topics[topic].logs.clear();
        self.topics[topic].original_partitions = partition_count;
        self.add_partitions(topic, partition_count);
    }

    #[inline(always)]
    pub(crate) fn append(&mut self, log: LogId, record: Record) -> Offset {
        self.logs[log.index()].append(record)
    }

    /// Compacts every partition of `topic`, and returns the number of records removed.
    pub(crate) fn compact_topic(&mut self, topic: usize, now_ms: u32) -> u64 {
        let Topic { logs, delete_retention_ms, .. } = &self.topics[topic];
        let mut removed_count = 0;
        for &id in logs {
            // A record that an election can still truncate must not supersede a replicated one.
            if self.readable_end(id) == self.log(id).end() {
                removed_count += self.logs[id.index()].compact(now_ms, *delete_retention_ms);
            }
        }
        removed_count
    }

    /// Raises end offsets to `end`, in every partition or only in unwritten ones. Returns the number of offsets used.
    pub(crate) fn pad_topic(&mut self, topic: usize, end: Offset, all_partitions: bool) -> u64 {
        let filler_counts = self.topics[topic].logs.iter().map(|id| {
            let log = &mut self.logs[id.index()];
            if all_partitions || log.end() == Offset(0) { log.pad_to(end) } else { 0 }
        });
        filler_counts.fold(0, u64::saturating_add)
    }

    /// Deletes every record of `log`. Its end offset is unchanged.
    pub(crate) fn delete_records(&mut self, log: LogId) {
        let log = &mut self.logs[log.index()];
        let end = core::mem::take(log).end();
        log.pad_to(end);
    }

    /// Assigns replicas to new partitions, runs the elections that are due, and lets followers fetch.
    pub(crate) fn reconcile_replicas(&mut self, now_ms: u32) -> Vec<(TopicPartition, Election)> {
        let Some(replication) = &mut self.replication else { return Vec::new() };
        replication.reconcile(&self.topics, &mut self.logs, now_ms)
    }
}
