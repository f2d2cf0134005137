//! Bar charts, plots, meter values and partition calculations.

use super::Focus;
use crate::consumer::Group;
use crate::error::Problem;
use crate::format::{format_count, format_thousands, truncate_text};
use crate::kafka::{Keyless, NameId, Producer, Record, Route};
use crate::prelude::*;
use crate::scenario::Meter;
use crate::scene::ranges::{KeyStatus, Keys};
use crate::simulation::{Health, World};
use crate::sink::SinkKind;
use crate::template::queries::{count_never_read, format_record_value};
use crate::template::{Facts, Resize, Tone};

/// One number for each partition of a topic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartitionBars {
    pub values: Vec<u64>,
    /// The consumer of each, where a group has several.
    pub owners: Vec<String>,
    /// Whether each value is more than twice the average, or its partition is blocked by a poison record.
    pub alarming: Vec<bool>,
    pub max: u64,
    pub average: u64,
}

impl PartitionBars {
    fn new(world: &World, focus: Focus, values: Vec<u64>, is_stuck: &dyn Fn(usize) -> bool) -> Self {
        /// A value up to this is never highlighted, because it can be twice the average by chance.
        const NOISE_THRESHOLD: u64 = 12;
        let count = values.len().max(1) as u64;
        let average = values.iter().fold(count / 2, |sum, &value| sum.saturating_add(value)) / count;
        let group = focus.group(world).filter(|group| group.members.len() > 1);
        let owner = |number| group?.owner((focus.topic, number)).map(|owner| truncate_text(&owner.name));
        Self {
            owners: (0..values.len() as u32).map(|number| owner(number).unwrap_or_default()).collect(),
            alarming: (0..values.len())
                .map(|index| is_stuck(index) || values[index] / 2 > average && values[index] > NOISE_THRESHOLD)
                .collect(),
            max: values.iter().copied().max().unwrap_or(0),
            average,
            values,
        }
    }
}

/// How many records each partition holds.
pub fn build_load_bars(world: &World, focus: Focus) -> PartitionBars {
    let record_counts = world.cluster().partitions(focus.topic).map(|(_, log)| log.record_count());
    PartitionBars::new(world, focus, record_counts.collect(), &|_| false)
}

/// The lag of the group in focus or, without one, of the first index.
pub fn build_lag_bars(world: &World, focus: Focus) -> PartitionBars {
    let group = focus.group(world).filter(|group| group.topics.contains(&focus.topic));
    let sink = world.sinks().iter().find(|sink| sink.topic == focus.topic);
    let lags = world.cluster().partitions(focus.topic).map(|(id, _)| match group {
        Some(group) => group.lag(world.cluster(), id).unwrap_or(0),
        None => sink.map_or(0, |sink| world.cluster().lag(&sink.positions, id)),
    });
    let logs = &world.topics()[focus.topic].logs;
    PartitionBars::new(world, focus, lags.collect(), &|index| {
        group.is_some_and(|group| group.is_blocked(world.cluster(), logs[index], world.source().poison()))
    })
}

/// The maximum and the average over all partitions, for each recent sample.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plot {
    pub seconds: Vec<u32>,
    /// The highest value of one partition in each sample.
    pub worst: Vec<u64>,
    pub average: Vec<u64>,
}

impl Plot {
    /// The lag of the group in focus or, without one, of the first index.
    pub fn from_lag(world: &World, focus: Focus) -> Self {
        let mut plot = Self::default();
        for sample in world.metrics_samples() {
            let lag = if focus.group(world).is_some() { sample.groups.get(focus.group) } else { sample.sinks.first() };
            let lag = lag.copied().unwrap_or_default();
            plot.push(sample.offsets.time_ms, lag.max, lag.average());
        }
        plot
    }

    /// Records written since the previous sample.
    pub fn from_load(world: &World, focus: Focus) -> Self {
        let (mut plot, logs) = (Self::default(), &world.topics()[focus.topic].logs);
        for [previous, current] in world.metrics_samples().array_windows() {
            let (starts, ends) = (&previous.offsets.end_offsets, &current.offsets.end_offsets);
            let count_written = |index: usize| Some(ends.get(index)?.saturating_sub(*starts.get(index).unwrap_or(&0)));
            let counts = || logs.iter().filter_map(|log| count_written(log.index()));
            let average = counts().fold(0, u64::saturating_add).div_ceil(counts().count().max(1) as u64);
            plot.push(current.offsets.time_ms, counts().max().unwrap_or(0), average);
        }
        plot
    }

    fn push(&mut self, time_ms: u32, worst: u64, average: u64) {
        self.seconds.push(time_ms / 1000);
        self.worst.push(worst);
        self.average.push(average);
    }
}

/// The formatted value of a [`Meter`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MeterValue {
    pub label: String,
    pub value: String,
    pub tone: Tone,
}

/// Evaluates the fact of each of `meters`.
pub fn evaluate_meters(world: &World, meters: &[Meter]) -> Result<Vec<MeterValue>, Problem> {
    let facts = Facts::new(world, Resize::from_world(world), None);
    let evaluate_meter = |(index, meter): (usize, &Meter)| {
        let value = facts.get(&meter.fact).map_err(|cause| Problem::new(format!("meters[{index}].fact"), cause))?;
        let tone = if meter.alarm == Some(true) { select_alarm_tone(value.is_truthy()) } else { Tone::Plain };
        Ok(MeterValue { label: meter.label.clone(), value: value.to_string(), tone })
    };
    meters.iter().enumerate().map(evaluate_meter).collect()
}

/// Returns the values to show for a scenario that has no `meters`.
pub fn evaluate_default_meters(world: &World, focus: Focus) -> Vec<MeterValue> {
    let mut values = Vec::new();
    let mut add = |label: &str, value: u64| {
        let tone = if values.is_empty() { Tone::Plain } else { select_alarm_tone(value > 0) };
        values.push(MeterValue { label: label.into(), value: format_thousands(value), tone });
    };
    if let Some(group) = focus.group(world) {
        add("lag", group.summarize_lag(world.cluster()).total);
        if world.range_reader(focus.group).is_some() {
            add("keys out of order", group.order_check.disordered);
            add("records missed", count_never_read(world, focus.group));
            add("other keys wrong", Keys::from_world(world, group.topics[0]).status_counts[KeyStatus::Wrong as usize]);
            return values;
        }
        add("read twice", group.metrics.duplicates);
        add("skipped", group.metrics.skipped);
        match group.processor.kind {
            SinkKind::Fold => add("went back", group.processor.regressions),
            SinkKind::Count => add("overcounted", world.source().count_group_errors(group).0),
            SinkKind::Join => add("dropped", group.processor.sum_states(&|state| state.dropped)),
        }
    } else if let Some(sink) = world.sinks().first() {
        add("lag", sink.summarize_lag(world.cluster()).total);
        add("rejected", sink.metrics.conflicts());
        add("wrong in search", world.audit_index(sink).wrong_count().into());
    } else {
        add("records", world.record_count());
    }
    if let Some(cluster) = world.cluster().replication() {
        add("failed writes", cluster.metrics.failed);
        add("acked, then lost", cluster.metrics.lost_acknowledged);
    }
    values
}

fn select_alarm_tone(is_alarm: bool) -> Tone {
    if is_alarm { Tone::Rejected } else { Tone::Accepted }
}

/// The partition to which one producer would send the followed key now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routing {
    pub producer: String,
    pub client: &'static str,
    /// Such as `murmur2(3432) % 12`, with the key's bytes in hexadecimal unless they are its text.
    pub formula: String,
    pub partition: Option<u32>,
    /// Whether the producer's cached partition count is outdated.
    pub stale: bool,
}

/// Empty unless the scenario follows a key.
pub fn compute_routings(world: &World, topic: usize) -> Vec<Routing> {
    let Some(key) = world.followed().map(|key| world.names().get(key)) else { return Vec::new() };
    let compute_routing = |producer: &Producer| {
        let (known_count, hash_name) = (producer.known_partitions(topic), producer.client.family().label());
        let (formula, partition) = match (producer.route(Some(key)), producer.encoding.encode(key)) {
            (Ok(Route::Hash(hash)), Ok(bytes)) => {
                let argument = if *bytes == *key.as_bytes() { format!("\"{key}\"") } else { hex::encode(&bytes) };
                (format!("{hash_name}({}) % {known_count}", truncate_text(&argument)), Some(hash % known_count))
            }
            (Err(error), _) => (format!("{error}"), None),
            _ => match producer.client.keyless() {
                Keyless::Sticky => ("no key: sticky".into(), None),
                Keyless::RoundRobin => ("no key: round-robin".into(), None),
                Keyless::Random => ("no key: random".into(), None),
            },
        };
        let stale = known_count != world.topics()[topic].partitions();
        Routing { producer: truncate_text(&producer.name), client: producer.client.name(), formula, partition, stale }
    };
    world.producers().iter().map(compute_routing).collect()
}

/// Returns a function that compares a row with `group`'s sink. It gives `None` while the row's latest change is unread.
pub fn build_health_check<'a>(world: &'a World, group: &'a Group) -> impl Fn(NameId) -> Option<Health> {
    let mut logs = group.subscribed_partitions(world.cluster()).map(|(_, _, log)| log);
    let has_lag = logs.any(|log| group.positions.next(log) < world.cluster().log(log).end());
    move |entity| {
        let waiting = has_lag && !group.has_read(world.source().row(entity)?.sequence);
        world.source().check_group_state(group, entity).filter(|_| !waiting)
    }
}

/// Returns the state of `entity` in the source, its state in `group`'s sink, and the result of comparing them.
pub fn compare_with_source(world: &World, group: &Group, entity: NameId) -> Option<(String, String, Option<Health>)> {
    let (row, state) = (world.source().row(entity)?, group.processor.state(entity));
    let source = match group.processor.kind {
        SinkKind::Fold => format_record_value(world, &Record::new(entity, None, row, 0, 0, 0)),
        SinkKind::Count | SinkKind::Join => format_count(row.revision.0, "record", "records"),
    };
    let sink = match group.processor.kind {
        SinkKind::Fold => state.held.map_or("nothing".into(), |held| format_record_value(world, &held)),
        SinkKind::Count => format_count(state.count, "record", "records"),
        SinkKind::Join if state.dropped > 0 => "dropped".into(),
        SinkKind::Join if state.buffered > 0 => "waiting".into(),
        SinkKind::Join if state.matched > 0 => "matched".into(),
        SinkKind::Join => "no match yet".into(),
    };
    Some((source, sink, build_health_check(world, group)(entity)))
}
