//! The result of a run for groups and brokers. Each count equals the fact of the same name.

use serde::Serialize;

use crate::consumer::Group;
use crate::kafka::Cluster;
use crate::limits::MAX_SAFE_INTEGER;
use crate::prelude::*;
use crate::simulation::World;

/// The result of a run for one consumer group.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct GroupReport {
    pub name: String,
    /// The consumer of each partition, ordered by topic and then by partition.
    pub owners: Vec<Option<String>>,
    pub idle: u32,
    pub lag: u64,
    pub max_lag: u64,
    pub processed: u64,
    pub duplicates: u64,
    pub skipped: u64,
    pub quarantined: u64,
    pub backwards: u64,
    pub regressions: u64,
    pub dropped: u64,
    /// The number of entities whose state differs from the source database.
    pub wrong: u32,
    /// The error message of a stopped Kafka Streams application.
    pub stopped: Option<String>,
}

/// The result of a run for the brokers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct BrokerReport {
    pub offline: u32,
    pub under_replicated: u32,
    pub acknowledged: u64,
    pub failed_writes: u64,
    pub lost: u64,
    pub lost_acknowledged: u64,
}

impl GroupReport {
    pub(super) fn new(world: &World, group: &Group) -> Self {
        let find_owner = |(topic, partition, _)| group.owner((topic, partition)).map(|member| member.name.clone());
        let lag = group.summarize_lag(world.cluster());
        Self {
            name: group.name.clone(),
            owners: group.subscribed_partitions(world.cluster()).map(find_owner).collect(),
            idle: group.idle_count() as u32,
            lag: lag.total.min(MAX_SAFE_INTEGER),
            max_lag: lag.max,
            processed: group.metrics.processed,
            duplicates: group.metrics.duplicates,
            skipped: group.metrics.skipped,
            quarantined: group.metrics.quarantined,
            backwards: group.processor.backwards,
            regressions: group.processor.regressions,
            dropped: group.processor.sum_states(&|state| state.dropped),
            wrong: world.source().audit_group(group).wrong_count(),
            stopped: group.failure.clone(),
        }
    }
}

impl BrokerReport {
    pub(super) fn new(cluster: &Cluster) -> Option<Self> {
        let metrics = cluster.replication()?.metrics;
        Some(Self {
            offline: cluster.replica_sets().filter(|set| set.leader.is_none()).count() as u32,
            under_replicated: cluster.replica_sets().filter(|set| set.is_under_replicated()).count() as u32,
            acknowledged: metrics.acknowledged,
            failed_writes: metrics.failed,
            lost: metrics.lost,
            lost_acknowledged: metrics.lost_acknowledged,
        })
    }
}
