//! Resolves a fact's scope in a world, and evaluates the facts of the run, the followed key and the sinks.

use core::cell::OnceCell;

use super::fact::{IndexFact, KeyFact, ResizeFact, RunFact, SinkFact};
use super::kafka_facts::{evaluate_cluster, evaluate_group, evaluate_partition, evaluate_processor, evaluate_topic};
use super::queries::{compute_key_hash, find_first_group};
use super::range_facts::{evaluate_elastic, evaluate_movement, evaluate_progress};
use super::{Condition, ConditionError, Fact, FactError, FactErrorKind, FactReference, FactScope, FactValue, Resize};
use crate::analysis::movement::MovementShares;
use crate::consumer::Group;
use crate::format::{compute_percent, truncate_text};
use crate::prelude::*;
use crate::simulation::{Audit, CommandError, Health, World};
use crate::sink::IndexOutcome;

/// Evaluates facts in one world.
pub struct Facts<'a> {
    world: &'a World,
    resize: Resize,
    command_error: Option<&'a CommandError>,
    /// The audit of the first index, which visits every row.
    index_audit: OnceCell<Audit>,
}

impl<'a> Facts<'a> {
    /// `command_error` is the broker error that ended the current step, if any.
    pub fn new(world: &'a World, resize: Resize, command_error: Option<&'a CommandError>) -> Self {
        Self { world, resize, command_error, index_audit: OnceCell::new() }
    }

    /// Evaluates the fact called `name`, such as `lag`, `billing.lag` or `payments.end.1`.
    pub fn get(&self, name: &str) -> Result<FactValue, FactError> {
        self.evaluate(FactReference::parse(name)?)
    }

    /// Parses `condition` as a [`Condition`] and evaluates it. A move term is an error.
    pub fn evaluate_condition(&self, condition: &str) -> Result<bool, ConditionError> {
        Condition::parse(condition)?.evaluate(self, None)
    }

    /// Returns the value of `reference`, or an error if the world lacks the topic or group that it describes.
    pub(super) fn evaluate(&self, reference: FactReference) -> Result<FactValue, FactError> {
        self.resolve_and_evaluate(reference).map_err(|kind| FactError { name: truncate_text(reference.text), kind })
    }

    fn resolve_and_evaluate(&self, reference: FactReference) -> Result<FactValue, FactErrorKind> {
        let (world, FactReference { scope, fact, partition, .. }) = (self.world, reference);
        // Without a scope these are the first topic and the first group. One scope may name both a topic and a group.
        let named_topic = world.cluster().find_topic(scope).ok();
        let group_index = world.groups().iter().position(|group| scope.is_none_or(|name| group.name == name));
        let group = group_index.map(|index| &world.groups()[index]);
        let group_topic = group.map(|group| group.topics[0]);
        let topic = match fact.scope() {
            FactScope::Group if scope.is_some() => group_topic.ok_or(FactErrorKind::UnknownGroup),
            FactScope::TopicOrGroup => named_topic.or(group_topic).ok_or(FactErrorKind::UnknownTopicOrGroup),
            FactScope::Global | FactScope::Group | FactScope::Topic => named_topic.ok_or(FactErrorKind::UnknownTopic),
        }?;
        // Without a scope, range facts describe the first elastic topic, if any, and the first group that reads it.
        let range_topic = world.elastic_topics().next().filter(|_| scope.is_none()).map_or(topic, |(index, _)| index);
        let range_group = scope.and(group_index).or_else(|| find_first_group(world, range_topic));

        Ok(match fact {
            Fact::Run(fact) => self.evaluate_run(fact),
            Fact::Resize(fact) => self.evaluate_resize(fact),
            Fact::Key(fact) => self.evaluate_key(fact),
            Fact::Topic(fact) => evaluate_topic(fact, world, topic),
            Fact::Partition(fact) => evaluate_partition(fact, world, topic, group, partition.unwrap_or_default()),
            // Without a scope, an index takes precedence over a group.
            Fact::Sink(fact) => self.evaluate_sink(fact, group.filter(|_| scope.is_some() || world.sinks().is_empty())),
            Fact::Index(fact) => self.evaluate_index(fact),
            Fact::Group(fact) => evaluate_group(fact, world, group.ok_or(FactErrorKind::NoGroup)?),
            Fact::Processor(fact) => evaluate_processor(fact, world, group.ok_or(FactErrorKind::NoGroup)?),
            Fact::Cluster(fact) => evaluate_cluster(fact, world),
            Fact::Movement(fact) => evaluate_movement(fact, world, range_topic),
            Fact::Elastic(fact) => {
                evaluate_elastic(fact, world, range_topic, world.ranges(range_topic).ok_or(FactErrorKind::NotElastic)?)
            }
            Fact::Progress(fact) => evaluate_progress(fact, world, range_group.ok_or(FactErrorKind::NoGroup)?),
        })
    }

    fn evaluate_run(&self, fact: RunFact) -> FactValue {
        let world = self.world;
        match fact {
            RunFact::Records => world.record_count().into(),
            RunFact::Changes => world.source().last_sequence().0.into(),
            RunFact::Rows => world.source().rows().count().into(),
            RunFact::Seconds => (world.now_ms() / 1000).into(),
            RunFact::Filler => world.filler_count().into(),
            RunFact::Groups => world.groups().len().into(),
            RunFact::Client => world.producers()[0].client.label().into(),
            RunFact::HashName => world.producers()[0].client.family().label().into(),
            RunFact::CommandError => self.command_error.map(ToString::to_string).into(),
        }
    }

    fn evaluate_resize(&self, fact: ResizeFact) -> FactValue {
        let Resize { from, to } = self.resize;
        let (rows, shares) = (self.world.source().rows(), MovementShares::new(from, to));
        let count_moved = || u64::from(self.resize.count_moved_rows(self.world));
        match fact {
            ResizeFact::From => from.into(),
            ResizeFact::To => to.into(),
            ResizeFact::Added => to.saturating_sub(from).into(),
            ResizeFact::Multiple => to.is_multiple_of(from).into(),
            ResizeFact::MovedKeys => count_moved().into(),
            ResizeFact::MovedPercent => compute_percent(count_moved(), rows.count() as u64).into(),
            ResizeFact::ExpectedMovedPercent => compute_percent(shares.moved(), shares.whole).into(),
        }
    }

    fn evaluate_key(&self, fact: KeyFact) -> FactValue {
        let (world, key, trace) = (self.world, self.world.followed(), self.world.followed_trace());
        let row = key.and_then(|key| world.source().row(key));
        match fact {
            KeyFact::Key => key.map(|key| truncate_text(world.names().get(key))).into(),
            KeyFact::Hash => key.and_then(|key| compute_key_hash(world, key)).into(),
            KeyFact::Partition => trace.latest.map(|produced| produced.partition).into(),
            KeyFact::Offset => trace.latest.map(|produced| produced.offset.0).into(),
            KeyFact::OldPartition => trace.previous_log.map(|produced| produced.partition).into(),
            KeyFact::OldOffset => trace.previous_log.map(|produced| produced.offset.0).into(),
            KeyFact::Moved => trace.previous_log.is_some().into(),
            KeyFact::Value => row.and_then(|row| world.values().get(row.sequence)).map(truncate_text).into(),
            KeyFact::Deleted => row.is_some_and(|row| row.deleted).into(),
        }
    }

    /// Evaluates `fact` for the sink of `group`, or for the first index if `group` is `None`.
    fn evaluate_sink(&self, fact: SinkFact, group: Option<&Group>) -> FactValue {
        let (world, connector) = (self.world, self.world.sinks().first());
        let health = world.followed().and_then(|key| match group {
            Some(group) => world.source().check_group_state(group, key),
            None => world.check_document(connector?, key),
        });
        let run_audit = || match (group, connector) {
            (Some(group), _) => world.source().audit_group(group),
            (None, Some(connector)) => *self.index_audit.get_or_init(|| world.audit_index(connector)),
            (None, None) => Audit::default(),
        };
        match fact {
            SinkFact::IsFresh => (health == Some(Health::Fresh)).into(),
            SinkFact::IsStale => (health == Some(Health::Stale)).into(),
            SinkFact::IsGhost => (health == Some(Health::Ghost)).into(),
            SinkFact::IsMissing => (health == Some(Health::Missing)).into(),
            SinkFact::Fresh => run_audit().fresh.into(),
            SinkFact::Stale => run_audit().stale.into(),
            SinkFact::Ghosts => run_audit().ghosts.into(),
            SinkFact::Missing => run_audit().missing.into(),
            SinkFact::Wrong => run_audit().wrong_count().into(),
            SinkFact::WrongPercent => {
                let audit = run_audit();
                compute_percent(audit.wrong_count().into(), audit.row_count().into()).into()
            }
            SinkFact::Lag => match group {
                Some(group) => group.summarize_lag(world.cluster()).total.into(),
                None => connector.map_or(0, |connector| connector.summarize_lag(world.cluster()).total).into(),
            },
        }
    }

    fn evaluate_index(&self, fact: IndexFact) -> FactValue {
        let (world, connector) = (self.world, self.world.sinks().first());
        let delivery = world.followed_trace().delivery;
        let slot = connector.zip(world.followed()).map_or_default(|(sink, key)| sink.index.entry(key, world.now_ms()));
        let metrics = connector.map_or_default(|connector| connector.metrics);
        match fact {
            IndexFact::IndexedValue => slot.document().and_then(|id| world.values().get(id)).map(truncate_text).into(),
            IndexFact::StoredVersion => slot.stored().map(|(version, _)| version.get()).into(),
            IndexFact::SentVersion => delivery.and_then(|delivery| Some(delivery.request.version?.get())).into(),
            IndexFact::Rejected => delivery.is_some_and(|last| last.response.outcome == IndexOutcome::Conflict).into(),
            IndexFact::RejectedUpdates => metrics.rejected_updates.into(),
            IndexFact::RejectedDeletes => metrics.rejected_deletes.into(),
            IndexFact::Conflicts => metrics.conflicts().into(),
            IndexFact::HarmfulConflicts => metrics.harmful_conflicts.into(),
            IndexFact::HarmlessConflicts => metrics.harmless_conflicts().into(),
        }
    }
}
