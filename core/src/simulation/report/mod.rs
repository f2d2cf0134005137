//! Runs a scenario to its end, and summarizes the result as plain data.

mod details;
mod groups;

use serde::{Deserialize, Serialize};

pub use self::details::{Document, EventReport};
pub use self::groups::{BrokerReport, GroupReport};
use super::{CommandSource, Event, ExecutionLimit, RunPlan, Timeline, TraceOptions, World};
use crate::error::Problem;
use crate::limits;
use crate::prelude::*;
use crate::scenario::Scenario;
use crate::sink::Connector;

/// The result of a run. The top-level counts are those of the first topic and the first sink.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// By partition.
    pub end_offsets: Vec<u64>,
    pub rejected_updates: u64,
    pub rejected_deletes: u64,
    /// Live in the source and in the index, with different values.
    pub stale: u32,
    /// Deleted in the source, present in the index.
    pub ghosts: u32,
    /// Live in the source, absent from the index.
    pub missing: u32,
    /// How many records were produced.
    pub records: u64,
    /// How many offsets padding used up.
    pub filler: u64,
    pub topics: Vec<TopicReport>,
    pub sinks: Vec<SinkReport>,
    /// Present if the scenario has consumer groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<GroupReport>>,
    /// Present if the scenario has brokers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brokers: Option<BrokerReport>,
    /// The first sink's documents, if requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub documents: Option<Vec<Document>>,
    /// Every record produced and every request answered, if requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<EventReport>>,
}

/// The result of a run for one topic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct TopicReport {
    pub name: String,
    pub end_offsets: Vec<u64>,
}

/// The result of a run for one connector and its index.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct SinkReport {
    pub name: String,
    pub rejected_updates: u64,
    pub rejected_deletes: u64,
    /// Rejections of a change that was newer than the stored one.
    pub harmful_conflicts: u64,
    /// Rejections of a repeated or older change, which are correct.
    pub harmless_conflicts: u64,
    pub stale: u32,
    pub ghosts: u32,
    pub missing: u32,
    /// How many documents a search would find.
    pub live_documents: u32,
    pub lag: u64,
}

/// Which lists a [`Report`] includes besides its counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct ReportOptions {
    pub documents: bool,
    pub events: bool,
}

/// Runs a scenario's commands, then the steps that lead to its last step.
pub fn simulate(scenario: &Scenario) -> Result<Report, Problem> {
    simulate_with(scenario, &scenario.commands[..], ReportOptions::default())
}

/// [`simulate`] with optional lists, and with `commands` in place of the scenario's own.
pub fn simulate_with(
    scenario: &Scenario,
    commands: impl CommandSource,
    options: ReportOptions,
) -> Result<Report, Problem> {
    let record_events = if options.events { limits::EVENTS.max as u32 + 1 } else { 0 };
    let mut timeline = Timeline::new(scenario, TraceOptions { record_events, ..TraceOptions::default() })?;
    let (mut plan, mut limit, mut events) = (RunPlan::new(scenario, None)?, ExecutionLimit::UNLIMITED, Vec::new());
    let mut collect_events = |_: &World, new_events: Vec<Event>| {
        if options.events {
            events.extend(new_events);
        }
        limits::EVENTS.check_field("events", events.len() as u64)
    };
    plan.0.pop().unwrap_or_default().resume(&mut timeline, commands, &mut limit, &mut collect_events)?;
    plan.resume(&mut timeline, scenario, &mut limit, &mut collect_events)?;

    let world = timeline.world();
    let mut report = Report::from_world(world);
    if options.documents {
        limits::EVENTS.check_field("documents", report.sinks.first().map_or(0, |sink| sink.live_documents.into()))?;
        report.documents = Some(world.sinks().first().map_or_default(|sink| details::list_documents(world, sink)));
    }
    report.events =
        options.events.then(|| events.iter().filter_map(|event| EventReport::from_event(world, event)).collect());
    Ok(report)
}

impl Report {
    /// Returns the counts of `world`, without the optional lists.
    pub fn from_world(world: &World) -> Self {
        let to_topic_report = |index: usize| TopicReport {
            name: world.topics()[index].name.clone(),
            end_offsets: world.cluster().end_offsets(index),
        };
        let sinks: Vec<_> = world.sinks().iter().map(|sink| SinkReport::new(world, sink)).collect();
        let groups: Vec<_> = world.groups().iter().map(|group| GroupReport::new(world, group)).collect();
        let SinkReport { rejected_updates, rejected_deletes, stale, ghosts, missing, .. } =
            sinks.first().cloned().unwrap_or_default();
        Self {
            end_offsets: world.cluster().end_offsets(0),
            rejected_updates,
            rejected_deletes,
            stale,
            ghosts,
            missing,
            records: world.record_count(),
            filler: world.filler_count().min(limits::MAX_SAFE_INTEGER),
            topics: (0..world.topics().len()).map(to_topic_report).collect(),
            sinks,
            groups: (!groups.is_empty()).then_some(groups),
            brokers: BrokerReport::new(world.cluster()),
            ..Self::default()
        }
    }
}

impl SinkReport {
    fn new(world: &World, sink: &Connector) -> Self {
        let audit = world.audit_index(sink);
        Self {
            name: sink.name.clone(),
            rejected_updates: sink.metrics.rejected_updates,
            rejected_deletes: sink.metrics.rejected_deletes,
            harmful_conflicts: sink.metrics.harmful_conflicts,
            harmless_conflicts: sink.metrics.harmless_conflicts(),
            stale: audit.stale,
            ghosts: audit.ghosts,
            missing: audit.missing,
            live_documents: audit.document_count(),
            lag: sink.summarize_lag(world.cluster()).total.min(limits::MAX_SAFE_INTEGER),
        }
    }
}
