//! The brokers of a cluster, and the replica set of every partition.

use super::{
    Acks, BrokerState, Durability, Election, Log, LogId, Offset, ReplicaSet, Topic, TopicPartition, WriteError,
};
use crate::prelude::*;

/// The number of partitions that a producer tries before it sends a keyless record to an offline one.
const MAX_PARTITION_ATTEMPTS: u32 = 64;

/// Counters of write outcomes and elections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReplicationMetrics {
    pub acknowledged: u64,
    /// Writes that no leader accepted.
    pub failed: u64,
    /// Records that an election truncated.
    pub lost: u64,
    /// The subset of `lost` that had been acknowledged.
    pub lost_acknowledged: u64,
    pub elections: u64,
}

/// The replication state of a scenario that has `brokers`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replication {
    pub brokers: Vec<BrokerState>,
    /// Indexed by topic.
    pub durability: Vec<Durability>,
    pub metrics: ReplicationMetrics,
    /// Indexed by [`LogId`].
    replica_sets: Vec<ReplicaSet>,
}

impl Replication {
    pub(crate) fn new(broker_count: u32, durability: Vec<Durability>) -> Self {
        Self { brokers: vec![BrokerState::Up; broker_count as usize], durability, ..Self::default() }
    }

    #[inline]
    pub fn replicas(&self, log: LogId) -> &ReplicaSet {
        &self.replica_sets[log.index()]
    }

    /// Returns the first partition from `preferred` onwards that has a leader, as a client does for a keyless record.
    pub(crate) fn find_online_partition(&self, logs: &[LogId], preferred: u32, partition_count: u32) -> u32 {
        (0..partition_count.min(MAX_PARTITION_ATTEMPTS))
            .map(|attempt| (preferred + attempt) % partition_count)
            .find(|&partition| self.replicas(logs[partition as usize]).leader.is_some())
            .unwrap_or(preferred)
    }

    /// Validates and replicates a record that the caller then appends to `log` at `offset`.
    pub(crate) fn replicate_write(
        &mut self,
        (topic, log, offset): (usize, LogId, Offset),
        acks: Acks,
        now_ms: u32,
    ) -> Result<(), WriteError> {
        let (replicas, min_isr) = (&mut self.replica_sets[log.index()], self.durability[topic].min_insync_replicas);
        replicas.check_write(acks, min_isr).inspect_err(|_| self.metrics.failed += 1)?;
        self.metrics.acknowledged += u64::from(replicas.register_write(offset, acks));
        self.metrics.acknowledged += replicas.replicate(Offset(offset.0 + 1), &self.brokers, min_isr, now_ms);
        Ok(())
    }

    pub(super) fn reconcile(
        &mut self,
        topics: &[Topic],
        logs: &mut [Log],
        now_ms: u32,
    ) -> Vec<(TopicPartition, Election)> {
        let assigned_count = self.replica_sets.len();
        self.replica_sets.resize(logs.len(), ReplicaSet::new(0, 0, &[], Offset(0)));
        let mut elections = Vec::new();
        for (topic, (Topic { logs: ids, .. }, &durability)) in topics.iter().zip(&self.durability).enumerate() {
            let min_isr = durability.min_insync_replicas;
            for (partition, id) in (0..).zip(ids) {
                let (replicas, log) = (&mut self.replica_sets[id.index()], &mut logs[id.index()]);
                if id.index() >= assigned_count {
                    *replicas = ReplicaSet::new(partition, durability.replication_factor, &self.brokers, log.end());
                }
                if let Some(election) = replicas.elect_leader(log, &self.brokers, durability.unclean_election) {
                    self.metrics.elections += u64::from(election.leader.is_some());
                    self.metrics.lost += election.lost;
                    self.metrics.lost_acknowledged += election.lost_acknowledged;
                    elections.push(((topic, partition), election));
                }
                self.metrics.acknowledged += replicas.replicate(log.end(), &self.brokers, min_isr, now_ms);
            }
        }
        elections
    }
}
