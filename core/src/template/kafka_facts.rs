//! Evaluates the facts of topics, partitions, consumer groups and brokers.

use super::FactValue;
use super::fact::{ClusterFact, GroupFact, PartitionFact, ProcessorFact, TopicFact};
use super::queries::format_record_value;
use crate::consumer::Group;
use crate::format::{compute_percent, truncate_text};
use crate::kafka::{BrokerState, Log, ReplicaSet};
use crate::simulation::World;

pub(super) fn evaluate_topic(fact: TopicFact, world: &World, topic: usize) -> FactValue {
    let partition_count = world.topics()[topic].partitions();
    let logs = || world.cluster().partitions(topic).map(|(_, log)| log);
    let record_counts = || logs().map(Log::record_count);
    let max_record_count = record_counts().max().unwrap_or(0);
    let has_followed_key = |log: &Log| log.read(log.start()).any(|(_, record)| Some(record.entity) == world.followed());
    match fact {
        TopicFact::Partitions => partition_count.into(),
        TopicFact::Held => record_counts().sum::<u64>().into(),
        TopicFact::Used => record_counts().filter(|&count| count > 0).count().into(),
        TopicFact::Empty => record_counts().filter(|&count| count == 0).count().into(),
        TopicFact::Busiest => record_counts().position(|count| count == max_record_count).unwrap_or(0).into(),
        TopicFact::BusiestPercent => compute_percent(max_record_count, record_counts().sum()).into(),
        TopicFact::StaleProducers => {
            let known_counts = world.producers().iter().map(|producer| producer.known_partitions(topic));
            known_counts.filter(|&count| count != partition_count).count().into()
        }
        TopicFact::Home => logs().position(has_followed_key).into(),
        TopicFact::Homes => logs().filter(|log| has_followed_key(log)).count().into(),
    }
}

/// Returns an absent value if `partition` does not exist, or if `fact` needs a group or brokers and there are none.
pub(super) fn evaluate_partition(
    fact: PartitionFact,
    world: &World,
    topic: usize,
    group: Option<&Group>,
    partition: u32,
) -> FactValue {
    let Some(&log) = world.topics()[topic].logs.get(partition as usize) else { return FactValue::Absent };
    let positions = group.filter(|group| group.has_started(log)).map(|group| &group.positions);
    let owner = group.and_then(|group| group.owner((topic, partition)));
    let replicas = world.cluster().replication().map(|cluster| cluster.replicas(log));
    match fact {
        PartitionFact::End => world.cluster().log(log).end().0.into(),
        PartitionFact::HighWatermark => world.cluster().high_watermark(log).0.into(),
        PartitionFact::Position => positions.map(|positions| positions.next(log).0).into(),
        PartitionFact::Committed => positions.map(|positions| positions.committed(log).0).into(),
        PartitionFact::Lag => group.and_then(|group| group.lag(world.cluster(), log)).into(),
        PartitionFact::Owner => owner.map(|member| truncate_text(&member.name)).into(),
        PartitionFact::Leader => replicas.and_then(|replicas| replicas.leader).map(|index| index + 1).into(),
        PartitionFact::InSync => replicas.map(ReplicaSet::in_sync_count).into(),
    }
}

pub(super) fn evaluate_group(fact: GroupFact, world: &World, group: &Group) -> FactValue {
    let cluster = world.cluster();
    let logs = || group.subscribed_partitions(cluster).map(|(_, _, log)| log);
    let live_members = || group.members.iter().filter(|member| member.crashed_at.is_none());
    let assignment_sizes = || live_members().map(|member| member.owned.len());
    match fact {
        GroupFact::Consumers => live_members().count().into(),
        GroupFact::Crashed => (group.members.len() - live_members().count()).into(),
        GroupFact::Idle => group.idle_count().into(),
        GroupFact::Working => live_members().filter(|member| member.processed > 0).count().into(),
        GroupFact::MostOwned => assignment_sizes().max().unwrap_or(0).into(),
        GroupFact::FewestOwned => assignment_sizes().min().unwrap_or(0).into(),
        GroupFact::Assignor => group.assignor.label().into(),
        GroupFact::Rebalances => group.generation.saturating_sub(1).into(),
        GroupFact::Reassigned => group.last_rebalance.moved.into(),
        GroupFact::Revoked => group.last_rebalance.revoked.into(),
        GroupFact::Stopped => group.failure.as_deref().into(),
        GroupFact::Processed => group.metrics.processed.into(),
        GroupFact::Duplicates => group.metrics.duplicates.into(),
        GroupFact::Skipped => group.metrics.skipped.into(),
        GroupFact::Quarantined => group.metrics.quarantined.into(),
        GroupFact::Uncommitted => {
            let counts = logs().map(|log| group.positions.next(log).0 - group.positions.committed(log).0);
            counts.fold(0, u64::saturating_add).into()
        }
        GroupFact::Unread => logs().flat_map(|log| cluster.log(log).read(group.positions.next(log))).count().into(),
        GroupFact::MaxLag => group.summarize_lag(cluster).max.into(),
        GroupFact::MaxLagPartition => group.summarize_lag(cluster).max_partition.into(),
        GroupFact::AverageLag => group.summarize_lag(cluster).average().into(),
        GroupFact::OldestSeconds => {
            let records = logs().filter_map(|log| group.next_record(cluster, log));
            let oldest_ms = records.map(|(_, record)| i64::from(record.time)).min();
            (oldest_ms.map_or(0, |time_ms| (i64::from(world.now_ms()) - time_ms).max(0)) as u64 / 1000).into()
        }
        GroupFact::Stuck => {
            logs().filter(|&log| group.is_blocked(cluster, log, world.source().poison())).count().into()
        }
        GroupFact::Unnoticed => logs().filter(|&log| !group.has_started(log)).count().into(),
    }
}

pub(super) fn evaluate_processor(fact: ProcessorFact, world: &World, group: &Group) -> FactValue {
    let processor = &group.processor;
    let states = world.source().rows().map(|(row, _)| processor.state(row));
    let followed_state = world.followed().map_or_default(|key| processor.state(key));
    match fact {
        ProcessorFact::State => followed_state.held.map(|record| format_record_value(world, &record)).into(),
        ProcessorFact::Count => followed_state.count.into(),
        ProcessorFact::Counted => states.map(|state| u64::from(state.count)).sum::<u64>().into(),
        ProcessorFact::Overcounted => world.source().count_group_errors(group).0.into(),
        ProcessorFact::Undercounted => world.source().count_group_errors(group).1.into(),
        ProcessorFact::Backwards => processor.backwards.into(),
        ProcessorFact::Regressions => processor.regressions.into(),
        ProcessorFact::Matched => processor.sum_states(&|state| state.matched).into(),
        ProcessorFact::Buffered => processor.sum_states(&|state| state.buffered).into(),
        ProcessorFact::Dropped => processor.sum_states(&|state| state.dropped).into(),
    }
}

pub(super) fn evaluate_cluster(fact: ClusterFact, world: &World) -> FactValue {
    let (replication, replica_sets) = (world.cluster().replication(), world.cluster().replica_sets());
    let metrics = replication.map_or_default(|replication| replication.metrics);
    let brokers = replication.map_or_default(|replication| replication.brokers.as_slice());
    match fact {
        ClusterFact::Brokers => brokers.len().into(),
        ClusterFact::BrokersDown => brokers.iter().filter(|&&state| state == BrokerState::Down).count().into(),
        ClusterFact::Offline => replica_sets.filter(|set| set.leader.is_none()).count().into(),
        ClusterFact::UnderReplicated => replica_sets.filter(|set| set.is_under_replicated()).count().into(),
        ClusterFact::Elections => metrics.elections.into(),
        ClusterFact::Acknowledged => metrics.acknowledged.into(),
        ClusterFact::AwaitingAck => replica_sets.map(ReplicaSet::pending_ack_count).sum::<u64>().into(),
        ClusterFact::FailedWrites => metrics.failed.into(),
        ClusterFact::Lost => metrics.lost.into(),
        ClusterFact::LostAcknowledged => metrics.lost_acknowledged.into(),
    }
}
