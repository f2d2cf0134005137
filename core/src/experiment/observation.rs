//! What each step of a trial does to the followed key. Captions quote these values.

use super::{Trial, TrialStep};
use crate::error::Problem;
use crate::kafka::{NameId, Offset, ProducedRecord, Route, Sequence};
use crate::prelude::*;
use crate::scenario::Scenario;
use crate::simulation::{Delivery, Event, Timeline, TraceOptions, World};
use crate::sink::{IndexEntry, IndexOutcome};

/// The followed key's records during one step, and its state after the step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyObservation {
    /// The topic's partition count.
    pub partition_count: u32,
    /// The partition that the key hashes to, and that partition's end offset.
    pub next_position: (u32, Offset),
    /// The row's revision in the source database.
    pub revision: u32,
    /// The position of the row's latest change in the source database's log.
    pub sequence: Sequence,
    /// What the index stores for the key.
    pub entry: IndexEntry,
    /// The key's previous record and its newest one, if the step wrote the key.
    pub write: Option<[ProducedRecord; 2]>,
    /// Whether the connector has yet to read the key's newest record.
    pub is_unread: bool,
    /// The request of this step that explains `entry`, if the step delivered any record of the key.
    pub delivery: Option<Delivery>,
}

impl Trial {
    /// Runs `steps`, a prefix of [`build_steps`](Self::build_steps), and returns an observation of `key` for each.
    pub fn observe_key(&self, key: &str, steps: &[TrialStep]) -> Result<Vec<KeyObservation>, Problem> {
        let scenario = Scenario { follow: Some(key.into()), ..self.build_scenario() };
        let mut timeline = Timeline::from_scenario(&scenario, TraceOptions::default())?;
        let observe_step = |step: &TrialStep| {
            let trace_before = timeline.world().followed_trace().clone();
            let mut events = Vec::new();
            for command in &step.commands {
                events.extend(timeline.apply_command(command).map_err(|error| Problem::new("commands", error))?);
            }
            // A command returns a limited number of events, so append the newest ones from the trace.
            let (world, trace) = (timeline.world(), timeline.world().followed_trace());
            events.extend(trace.delivery.filter(|_| trace.delivery != trace_before.delivery).map(Event::Delivered));
            let observation = world.followed().and_then(|key| observe_world(world, key, trace_before.latest, &events));
            observation.ok_or_else(|| Problem::invalid_text("follow", "a key of the workload", key))
        };
        steps.iter().map(observe_step).collect()
    }
}

/// `events` are the step's events of `key`, and `latest_before` is its newest record before the step.
fn observe_world(
    world: &World,
    key: NameId,
    latest_before: Option<ProducedRecord>,
    events: &[Event],
) -> Option<KeyObservation> {
    let (row, sink, topic) = (world.source().row(key)?, world.sinks().first()?, &world.topics()[0]);
    let Ok(Route::Hash(hash)) = world.producers()[0].route(Some(world.names().get(key))) else { return None };
    let partition = hash % topic.partitions();
    let produced =
        events.iter().filter_map(|event| if let Event::Produced(record) = event { Some(*record) } else { None });
    let records: Vec<_> = latest_before.into_iter().chain(produced).collect();
    let latest = world.followed_trace().latest?;
    Some(KeyObservation {
        partition_count: topic.partitions(),
        next_position: (partition, world.cluster().log(topic.logs[partition as usize]).end()),
        revision: row.revision.0,
        sequence: row.sequence,
        entry: sink.index.entry(key, world.now_ms()),
        write: records.last_chunk().copied(),
        is_unread: topic.logs.contains(&latest.log) && sink.positions.next(latest.log) <= latest.offset,
        delivery: select_delivery(events, row.sequence),
    })
}

/// Returns the last request that sent the change `latest` or was compared with it. If there is none, returns the last
/// accepted request, or else the last request.
fn select_delivery(events: &[Event], latest: Sequence) -> Option<Delivery> {
    let deliveries =
        events.iter().filter_map(|event| if let Event::Delivered(delivery) = event { Some(*delivery) } else { None });
    deliveries.max_by_key(|Delivery { request, response, .. }| {
        let stored_content = response.before.stored().map(|(_, content)| content);
        match (request.content == latest || stored_content == Some(latest), response.outcome) {
            (true, _) => 2,
            (false, IndexOutcome::Conflict) => 0,
            (false, _) => 1,
        }
    })
}
