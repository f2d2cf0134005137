//! Builds the initial world from a scenario's settings.

use super::handlers::{brokers, groups, produce, ranges, sinks, topics};
use super::recorder::{Recorder, sample_metrics, sample_offsets};
use super::{SourceDatabase, TraceOptions, World};
use crate::error::Problem;
use crate::input::check_partition_count;
use crate::kafka::Cluster;
use crate::limits;
use crate::prelude::*;
use crate::random::Random;
use crate::scenario::{ProducerSettings, Scenario, SinkSettings, TopicSettings};

const SCHEDULER_STREAM: u64 = 0;
/// Producer `i` uses this random stream plus `i`.
pub(super) const FIRST_PRODUCER_STREAM: u64 = 1;
const WORKLOAD_STREAM: u64 = 1_000;

/// A shorthand field in a scenario that also has the list which the field abbreviates.
#[derive(Debug, thiserror::Error)]
#[error("this scenario lists `{0}`, so set it on each of those")]
struct ShorthandWithList(&'static str);

impl World {
    /// Returns the scenario's world before any command.
    pub fn new(scenario: &Scenario, options: TraceOptions) -> Result<Self, Problem> {
        scenario.validate()?;
        super::reserve_heap(scenario.estimate_record_count());
        let seed = scenario.seed.unwrap_or(0).into();
        let mut source = SourceDatabase::default();
        let followed = scenario.follow.as_deref().map(|key| source.names.intern(key));
        let mut world = Self {
            now_ms: 0,
            source,
            producers: Vec::new(),
            encodings: Vec::new(),
            mirrors: Vec::new(),
            cluster: Cluster::default(),
            sinks: Vec::new(),
            groups: Vec::new(),
            ranges: Vec::new(),
            range_readers: Vec::new(),
            has_elastic_topics: false,
            filler_count: 0,
            seed,
            scheduler_random: Random::new(seed, SCHEDULER_STREAM),
            workload_random: Random::new(seed, WORKLOAD_STREAM),
            task: None,
            paused_clock: None,
            budget: Default::default(),
            recorder: Recorder { options, followed, ..Recorder::default() },
        };
        add_components(&mut world, scenario)?;
        world.recorder.events.clear();
        sample_metrics(&mut world);
        sample_offsets(&mut world);
        Ok(world)
    }
}

fn add_components(world: &mut World, scenario: &Scenario) -> Result<(), Problem> {
    let Scenario { partitions, client, encoding, version_source, .. } = *scenario;
    if let Some(partitions) = partitions {
        check_partition_count("partitions", partitions, limits::PARTITIONS)?;
    } else if scenario.topics.as_ref().is_none_or(Vec::is_empty) {
        return Err(Problem::invalid_value("partitions", "a partition count or a list of `topics`", "neither"));
    }
    if scenario.producers.as_ref().is_some_and(Vec::is_empty) {
        return Err(Problem::invalid_value("producers", "at least one producer", "an empty list"));
    }
    for (field, is_given, list, has_list) in [
        ("partitions", partitions.is_some(), "topics", scenario.topics.is_some()),
        ("client", client.is_some(), "producers", scenario.producers.is_some()),
        ("encoding", encoding.is_some(), "producers", scenario.producers.is_some()),
        ("versionSource", version_source.is_some(), "sinks", scenario.sinks.is_some()),
    ] {
        (!is_given || !has_list).ok_or_else(|| Problem::new(field, ShorthandWithList(list)))?;
    }

    let topic = [TopicSettings { name: "listings".into(), partitions: partitions.unwrap_or(1), ..Default::default() }];
    let producer = [ProducerSettings { client, encoding, ..Default::default() }];
    let sink = [SinkSettings { version_source, ..Default::default() }];
    let default_sinks = if scenario.groups.is_some() && version_source.is_none() { &[][..] } else { &sink };
    scenario.brokers.map_or(Ok(()), |count| brokers::create_brokers(world, count))?;
    add_each("topics", scenario.topics.as_deref().unwrap_or(&topic), |topic| topics::add_topic(world, topic))?;
    add_each("producers", scenario.producers.as_deref().unwrap_or(&producer), |producer| {
        produce::add_producer(world, producer)
    })?;
    add_each("sinks", scenario.sinks.as_deref().unwrap_or(default_sinks), |sink| sinks::add_sink(world, sink))?;
    brokers::reconcile_replicas(world);
    add_each("groups", scenario.groups.as_deref().unwrap_or_default(), |group| {
        groups::add_group(world, group).map_err(|error| error.into_problem(""))
    })?;
    ranges::reconcile_ranges(world);
    Ok(())
}

/// Calls `add` for each item of the list at `path`, and prefixes the item's path to any error.
fn add_each<T>(path: &str, items: &[T], mut add: impl FnMut(&T) -> Result<(), Problem>) -> Result<(), Problem> {
    limits::PARTS.check_field(path, items.len() as u64)?;
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| add(item).map_err(|problem| problem.with_parent(&format!("{path}[{index}]"))))
}
