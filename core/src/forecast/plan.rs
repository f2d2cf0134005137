//! Selects a resize strategy and its steps. An unknown dependency gets the same precautions as a confirmed one.

use serde::Serialize;

use super::{
    CandidateRole, ConsumerOffsetReset, Dependents, DiagnosisVerdict, ForecastLoad, TargetEstimate, TopicSnapshot,
    compute_ratio, keep_applicable,
};
use crate::parser::cli_output::{PastedTopic, check_topic_name};
use crate::prelude::*;

/// Kafka's operations guide says never to add partitions to these topics.
const INTERNAL_TOPICS: [&str; 4] =
    ["__consumer_offsets", "__transaction_state", "__share_group_state", "__cluster_metadata"];

/// The retention and validation settings that a new topic inherits. Other pasted settings may be vendor-specific.
const COPIED_CONFIGS: [&str; 9] = [
    "cleanup.policy",
    "compression.type",
    "delete.retention.ms",
    "max.message.bytes",
    "message.timestamp.type",
    "min.compaction.lag.ms",
    "min.insync.replicas",
    "retention.bytes",
    "retention.ms",
];

/// How to change the partition count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum ResizeStrategy {
    /// The target is the current count and nothing needs repair, or the topic is internal to Kafka.
    Stay,
    GrowInPlace,
    PauseAndDrain,
    Migrate,
}

/// A field of [`Dependents`] that requires a stricter strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependency {
    OffsetVersions,
    Compaction,
    LocalState,
    Joins,
}

/// A reason for a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanReason {
    InternalTopic,
    SameCount,
    NoDependents,
    LowerCount,
    KeysAlreadyMoved,
    Dependency(Dependency),
    OrderingRequired,
    OrderingUnknown,
}

impl PlanReason {
    fn required_strategy(self) -> ResizeStrategy {
        match self {
            Self::InternalTopic | Self::SameCount => ResizeStrategy::Stay,
            Self::NoDependents => ResizeStrategy::GrowInPlace,
            Self::Dependency(Dependency::Joins) | Self::OrderingRequired | Self::OrderingUnknown => {
                ResizeStrategy::PauseAndDrain
            }
            Self::LowerCount | Self::KeysAlreadyMoved | Self::Dependency(_) => ResizeStrategy::Migrate,
        }
    }
}

/// A cheaper alternative to the resize, or a fault to fix before it.
#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    StreamsInternalTopic,
    AddConsumers { member_count: u32 },
    SkewedLag { partition: u32, lag: u64, share: f64 },
    HotKey { share: f64 },
    UseMultiple { alternative: TargetEstimate, may_use_offset_versions: bool },
    UnhealthyReplicas { partitions: Vec<u32> },
    UnifyPartitioners,
}

/// One action of a plan.
///
/// `is_reset_disabled` means `auto.offset.reset=none`. `is_confirmed` means that a sink is known to use offset versions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlanStep {
    RecordBaseline,
    CheckResetDuration,
    SetResetToEarliest { is_reset_disabled: bool },
    AddPartitions,
    WaitForMetadataRefresh,
    StopAndDrain,
    StopAndAddPartitions { has_joins: bool },
    CommitNewPartitions,
    RestartClients,
    CreateTopic { replication_factor: Option<u32>, configs: Vec<(&'static str, String)>, has_joins: bool },
    StartSecondSink { is_confirmed: bool },
    UseSourceVersions,
    Backfill { has_moved_keys: bool },
    SwitchClients { may_have_local_state: bool },
    SwapAlias,
}

/// A signal to monitor after the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WatchItem {
    EndOffsets,
    PartitionLag,
    VersionConflicts,
    JoinMismatches,
}

/// A strategy with its reasons and steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub strategy: ResizeStrategy,
    pub reasons: Vec<PlanReason>,
    /// Unknown dependencies that could require a stricter strategy.
    pub open_questions: Vec<Dependency>,
    pub advice: Vec<Advice>,
    pub steps: Vec<PlanStep>,
    pub watch_items: Vec<WatchItem>,
    /// The first pasted consumer group.
    pub group_name: Option<String>,
    /// The destination of a migration, if a valid name can be derived from the topic's.
    pub new_topic_name: Option<String>,
}

impl Plan {
    pub(super) fn new(
        snapshot: &TopicSnapshot,
        mut depends: Dependents,
        target: &TargetEstimate,
        nearby: &[TargetEstimate],
        load: &ForecastLoad,
    ) -> Self {
        let TopicSnapshot { topic, diagnosis, .. } = snapshot;
        let (from, to) = (snapshot.partition_count, target.partitions);
        depends.compaction = depends.compaction.or(topic.is_compacted());
        let has_moved_keys = matches!(diagnosis.verdict, DiagnosisVerdict::Resized | DiagnosisVerdict::SecondClient)
            || !diagnosis.split_keys.is_empty();
        let list_dependencies = |answer: Option<bool>| {
            keep_applicable([
                (depends.offset_versions == answer, Dependency::OffsetVersions),
                (depends.compaction == answer, Dependency::Compaction),
                (depends.local_state == answer, Dependency::LocalState),
                (depends.joins == answer, Dependency::Joins),
            ])
        };

        let needs_repair = has_moved_keys && [depends.offset_versions, depends.compaction].contains(&Some(true));
        let mut reasons =
            keep_applicable([(to < from, PlanReason::LowerCount), (needs_repair, PlanReason::KeysAlreadyMoved)]);
        if to != from {
            reasons.extend(list_dependencies(Some(true)).into_iter().map(PlanReason::Dependency));
            match depends.ordering {
                Some(true) => reasons.push(PlanReason::OrderingRequired),
                None if reasons.is_empty() => reasons.push(PlanReason::OrderingUnknown),
                _ => {}
            }
        }
        let is_internal = topic.name.as_deref().is_some_and(|name| INTERNAL_TOPICS.contains(&name));
        if is_internal {
            reasons = vec![PlanReason::InternalTopic];
        } else if reasons.is_empty() {
            reasons.push(if to == from { PlanReason::SameCount } else { PlanReason::NoDependents });
        }
        // `reasons` is not empty, and is ordered from the strictest strategy to the least strict.
        let strategy = reasons[0].required_strategy();
        let could_change = strategy != ResizeStrategy::Migrate && !is_internal && (to != from || has_moved_keys);
        let advice = (!is_internal).then(|| list_advice(snapshot, depends, strategy, target, nearby, load));
        let watch_items = keep_applicable([
            (true, WatchItem::EndOffsets),
            (true, WatchItem::PartitionLag),
            (depends.offset_versions != Some(false), WatchItem::VersionConflicts),
            (depends.joins != Some(false), WatchItem::JoinMismatches),
        ]);
        let new_topic_name = topic.name.as_ref().map(|name| format!("{name}-v2"));
        Self {
            strategy,
            reasons,
            open_questions: if could_change { list_dependencies(None) } else { Vec::new() },
            advice: advice.unwrap_or_default(),
            steps: list_steps(strategy, topic, depends, has_moved_keys),
            watch_items: if strategy == ResizeStrategy::Stay { Vec::new() } else { watch_items },
            group_name: topic.groups.first().and_then(|group| group.name.clone()),
            new_topic_name: new_topic_name.filter(|name| check_topic_name(name).is_ok()),
        }
    }
}

fn list_advice(
    snapshot: &TopicSnapshot,
    depends: Dependents,
    strategy: ResizeStrategy,
    target: &TargetEstimate,
    nearby: &[TargetEstimate],
    load: &ForecastLoad,
) -> Vec<Advice> {
    let (from, to, topic) = (snapshot.partition_count, target.partitions, &snapshot.topic);
    let has_streams_suffix = |name: &str| name.ends_with("-changelog") || name.ends_with("-repartition");
    let member_count = topic.groups.first().map_or(0, |group| group.members);
    let mut advice = keep_applicable([
        (to != from && topic.name.as_deref().is_some_and(has_streams_suffix), Advice::StreamsInternalTopic),
        (to > from && (1..from).contains(&member_count), Advice::AddConsumers { member_count }),
    ]);
    let lags = topic.partitions.iter().filter_map(|row| Some((row.lag?, row.id)));
    let total_lag = lags.clone().fold(0u64, |sum, (lag, _)| sum.saturating_add(lag));
    if let Some((lag, partition)) = lags.max().filter(|&(lag, _)| lag >= 1000 && from > 2 && lag > total_lag / 2) {
        advice.push(Advice::SkewedLag { partition, lag, share: compute_ratio(lag, total_lag) });
    }
    advice.extend(load.hot_keys.first().filter(|_| to > from).map(|key| Advice::HotKey { share: key.share }));
    if to > from && to % from != 0 && strategy == ResizeStrategy::PauseAndDrain {
        let mut multiples = nearby.iter().filter(|other| other.partitions > to && other.partitions % from == 0);
        let alternative = multiples.find(|other| other.keys_moved < target.keys_moved);
        let may_use_offset_versions = depends.offset_versions != Some(false);
        advice.extend(alternative.map(|&alternative| Advice::UseMultiple { alternative, may_use_offset_versions }));
    }
    let unhealthy = topic.partitions.iter().filter(|row| row.offline || row.is_under_replicated());
    let partitions: Vec<_> = unhealthy.map(|row| row.id).collect();
    advice.extend((!partitions.is_empty()).then_some(Advice::UnhealthyReplicas { partitions }));
    let mut roles = snapshot.diagnosis.candidates.iter().map(|candidate| candidate.role);
    advice.extend(roles.any(|role| role == CandidateRole::SecondClient).then_some(Advice::UnifyPartitioners));
    advice
}

fn list_steps(
    strategy: ResizeStrategy,
    topic: &PastedTopic,
    depends: Dependents,
    has_moved_keys: bool,
) -> Vec<PlanStep> {
    use ConsumerOffsetReset::{ByDuration, Earliest};

    let (reset, has_joins) = (depends.auto_offset_reset, depends.joins == Some(true));
    let is_reset_disabled = reset == Some(ConsumerOffsetReset::None);
    let [may_use_versions, may_be_compacted, may_have_local_state] =
        [depends.offset_versions, depends.compaction, depends.local_state].map(|answer| answer != Some(false));
    match strategy {
        ResizeStrategy::Stay => Vec::new(),
        ResizeStrategy::GrowInPlace => keep_applicable([
            (true, PlanStep::RecordBaseline),
            (reset == Some(ByDuration), PlanStep::CheckResetDuration),
            (!matches!(reset, Some(Earliest | ByDuration)), PlanStep::SetResetToEarliest { is_reset_disabled }),
            (true, PlanStep::AddPartitions),
            (true, PlanStep::WaitForMetadataRefresh),
        ]),
        ResizeStrategy::PauseAndDrain => keep_applicable([
            (true, PlanStep::RecordBaseline),
            (true, PlanStep::StopAndDrain),
            (true, PlanStep::StopAndAddPartitions { has_joins }),
            (reset != Some(Earliest), PlanStep::CommitNewPartitions),
            (true, PlanStep::RestartClients),
        ]),
        ResizeStrategy::Migrate => keep_applicable([
            (true, PlanStep::RecordBaseline),
            (true, build_create_step(topic, depends)),
            (may_use_versions, PlanStep::StartSecondSink { is_confirmed: depends.offset_versions.is_some() }),
            (may_use_versions, PlanStep::UseSourceVersions),
            (true, PlanStep::StopAndDrain),
            (may_use_versions || may_be_compacted || may_have_local_state, PlanStep::Backfill { has_moved_keys }),
            (true, PlanStep::SwitchClients { may_have_local_state }),
            (may_use_versions, PlanStep::SwapAlias),
        ]),
    }
}

fn build_create_step(topic: &PastedTopic, depends: Dependents) -> PlanStep {
    let replica_count = topic.partitions.iter().find_map(|row| Some(row.replicas.as_ref()?.len() as u32));
    let copy_config = |name| {
        let implied = (name == "cleanup.policy" && depends.compaction == Some(true)).then(|| "compact".into());
        Some((name, topic.configs.get(name).cloned().or(implied)?))
    };
    PlanStep::CreateTopic {
        replication_factor: topic.replication_factor.or(replica_count),
        configs: COPIED_CONFIGS.into_iter().filter_map(copy_config).collect(),
        has_joins: depends.joins == Some(true),
    }
}
