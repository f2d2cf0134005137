//! Words a plan's strategy, reasons, questions and advice.

use serde::Serialize;

use super::instructions::{describe_step, describe_verification};
use super::{Instruction, format_partitions, format_share};
use crate::forecast::{Advice, Dependency, Forecast, PlanReason, ResizeStrategy, WatchItem};
use crate::format::{Thousands, format_count};
use crate::parser::diagnostic::format_number_list;
use crate::prelude::*;

/// A plan in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Plan"))]
#[serde(rename_all = "camelCase")]
pub struct PlanText {
    pub strategy: ResizeStrategy,
    pub title: String,
    pub reasons: Vec<String>,
    /// Unanswered questions that could make the plan stricter. The plan is unsafe until they are answered.
    pub open_questions: Vec<String>,
    /// Cheaper alternatives, and faults to fix first.
    pub advice: Vec<String>,
    #[serde(rename = "noWayBack")]
    pub rollback_warning: String,
    pub steps: Vec<Instruction>,
    pub watch: Vec<String>,
    pub verify: Vec<Instruction>,
}

impl PlanText {
    /// Words `forecast.plan`.
    pub fn new(forecast: &Forecast) -> Self {
        let (plan, partitions) = (&forecast.plan, format_partitions(forecast.to));
        let title = match plan.strategy {
            ResizeStrategy::Stay => "Leave the count as it is".into(),
            ResizeStrategy::GrowInPlace => format!("Grow in place to {partitions}"),
            ResizeStrategy::PauseAndDrain => format!("Pause and drain, then grow to {partitions}"),
            ResizeStrategy::Migrate if forecast.to <= forecast.from => {
                format!("Migrate to a new topic with {partitions}")
            }
            ResizeStrategy::Migrate => format!("Do not grow in place: migrate to a new topic with {partitions}"),
        };
        let rollback_warning = match plan.strategy {
            _ if plan.reasons == [PlanReason::InternalTopic] => {
                "A change could not be undone: Kafka cannot lower a partition count."
            }
            ResizeStrategy::Stay => {
                "If you do grow it later, there is no way back: Kafka cannot lower a partition count."
            }
            ResizeStrategy::Migrate => {
                "Do not try `--alter` on the old topic: Kafka cannot lower a partition count, so there is no way back. Nor is there one once producers write to the new topic, as the old one then falls behind."
            }
            _ => "There is no way back. Kafka cannot lower a partition count, and the command neither warns nor asks.",
        };
        Self {
            strategy: plan.strategy,
            title,
            reasons: plan.reasons.iter().map(describe_reason).map(String::from).collect(),
            open_questions: plan.open_questions.iter().map(describe_question).map(String::from).collect(),
            advice: plan.advice.iter().map(|advice| describe_advice(advice, forecast)).collect(),
            rollback_warning: rollback_warning.into(),
            steps: plan.steps.iter().map(|step| describe_step(step, forecast)).collect(),
            watch: plan.watch_items.iter().map(|&item| describe_watch_item(item, forecast.to)).collect(),
            verify: describe_verification(forecast),
        }
    }

    /// Returns the title, or a warning if open questions could change it.
    pub fn format_headline(&self) -> String {
        let questions = format_count(self.open_questions.len() as u64, "open question", "open questions");
        let warning = format!("Do not resize yet: {questions} could change the plan");
        if self.open_questions.is_empty() { self.title.clone() } else { warning }
    }

    /// Returns the title as a conditional sentence, if there are open questions.
    pub fn format_condition(&self) -> Option<String> {
        let title = self.title.to_ascii_lowercase();
        (!self.open_questions.is_empty()).then(|| format!("If the answer to each open question is no: {title}."))
    }
}

fn describe_reason(reason: &PlanReason) -> &'static str {
    match reason {
        PlanReason::InternalTopic => {
            "This topic is Kafka’s own. Brokers find each group or transaction by its count, so never change it, and do not migrate it."
        }
        PlanReason::SameCount => "The target is the count that the topic has now.",
        PlanReason::NoDependents => "Nothing that you named depends on which partition a key is in.",
        PlanReason::LowerCount => "Kafka refuses to lower a partition count.",
        PlanReason::KeysAlreadyMoved => {
            "The dump shows that keys have changed partition already. Replaying this topic will not repair that: rebuild from the source."
        }
        PlanReason::Dependency(Dependency::OffsetVersions) => {
            "A sink uses offsets as versions. A moved key would start again at a low offset, and its writes would be refused."
        }
        PlanReason::Dependency(Dependency::Compaction) => {
            "The topic is compacted, one partition at a time. A moved key’s old value would stay behind, where no tombstone reaches it, and a replay could bring it back."
        }
        PlanReason::Dependency(Dependency::LocalState) => {
            "Consumers keep state by partition. A moved key’s state would stay behind, and Kafka Streams stops when its internal topics no longer match."
        }
        PlanReason::Dependency(Dependency::Joins) => {
            "The topic is joined with another. The two must keep equal counts, so they have to change together."
        }
        PlanReason::OrderingRequired => {
            "Order matters. A moved key’s new record could be handled before older ones that still wait in its old partition."
        }
        PlanReason::OrderingUnknown => {
            "You have not said whether order matters, so this plan assumes that it does. A moved key’s new record could overtake its older ones. If order does not matter, say so: then you need not pause."
        }
    }
}

fn describe_question(dependency: &Dependency) -> &'static str {
    match dependency {
        Dependency::OffsetVersions => {
            "Does a sink use offsets as versions? The Elasticsearch and OpenSearch connectors do by default. If so, migrate to a new topic."
        }
        Dependency::Compaction => {
            "Is the topic compacted? Look for `compact` in `cleanup.policy`. If so, migrate to a new topic."
        }
        Dependency::LocalState => {
            "Do consumers keep state by partition, as Kafka Streams does? If so, migrate to a new topic."
        }
        Dependency::Joins => {
            "Is the topic joined with another? If so, both must change together, with their producers stopped."
        }
    }
}

fn describe_advice(advice: &Advice, &Forecast { from, to, target, .. }: &Forecast) -> String {
    match *advice {
        Advice::StreamsInternalTopic => "By its name, this is an internal topic of Kafka Streams, which sets the count itself and stops if it differs. Check the application’s input topic instead.".into(),
        Advice::AddConsumers { member_count } => {
            let members = format_count(member_count, "member", "members");
            format!("The consumer group has {members} on {from} partitions. If reading is the bottleneck, run up to {from} first: that needs no resize.")
        }
        Advice::SkewedLag { partition, lag, share } => {
            let (share, lag) = (format_share(share), Thousands(lag));
            format!("Partition {partition} holds {share} of the known lag ({lag} records). A resize moves none of that backlog.")
        }
        Advice::HotKey { share } => format!("One key is {} of the traffic, and no count will spread it. Give its records several keys, or a topic of their own.", format_share(share)),
        Advice::UseMultiple { alternative, may_use_offset_versions } => {
            let [fewer, more, risk] = [alternative.keys_moved, target.keys_moved, alternative.at_risk].map(format_share);
            let mut text = format!("Consider {} in place of {to}. It moves {fewer} of keys and not {more}, and none between old partitions.", alternative.partitions);
            // Two shares that format identically count as equal.
            let is_risk_lower = alternative.at_risk < target.at_risk && risk != format_share(target.at_risk);
            if may_use_offset_versions && alternative.at_risk > 0.0 && !is_risk_lower {
                text += &format!(" If offsets are versions, the share at risk is no lower: {risk}.");
            }
            text
        }
        Advice::UnhealthyReplicas { ref partitions } => {
            let subject = match partitions[..] {
                [partition] => format!("Partition {partition} is"),
                _ => format!("Partitions {} are", format_number_list(partitions)),
            };
            format!("{subject} short of in-sync replicas or without a leader. Put that right before you change anything.")
        }
        Advice::UnifyPartitioners => "Put every producer on one partitioner, or keys will go on being split. In librdkafka, `partitioner=murmur2_random` matches the Java client.".into(),
    }
}

fn describe_watch_item(item: WatchItem, to: u32) -> String {
    match item {
        WatchItem::EndOffsets => format!("End offsets rising on all {to} partitions. One that stays at 0 may mean a producer on the old count or topic."),
        WatchItem::PartitionLag => "Lag for each partition, not the total. Zero lag does not mean that the data is right.".into(),
        WatchItem::VersionConflicts => "Version conflicts: `indexing.index_failed` in the index’s stats. It leaves out refused deletes, and since 11.0.8 Confluent’s connector logs conflicts only at DEBUG.".into(),
        WatchItem::JoinMismatches => "Joins that stop matching, and `Topics not co-partitioned` in Kafka Streams logs.".into(),
    }
}
