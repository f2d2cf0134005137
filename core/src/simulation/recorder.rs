//! Events, samples and the followed key's trace. They are output only: no rule reads them.

use alloc::rc::Rc;

use super::stream::EventStream;
use super::{Delivery, Event, World};
use crate::elastic::{RangeEvent, WriteObserver};
use crate::kafka::{LagSummary, NameId, ProducedRecord};
use crate::prelude::*;

/// The number of samples of each kind that are kept. Older ones are dropped.
pub(super) const MAX_SAMPLES: usize = 120;
/// How many events of the followed key a command may emit beyond [`TraceOptions::record_events`].
const MAX_FOLLOWED_EVENTS: usize = 64;
/// How many events of other kinds a command may emit beyond [`TraceOptions::record_events`].
const MAX_OTHER_EVENTS: usize = 256;

/// How much a run records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TraceOptions {
    /// The maximum number of per-record events for each command, besides those of the followed key.
    pub record_events: u32,
    /// Whether to sample end offsets and lag.
    pub samples: bool,
    /// Whether a [`Timeline`](super::Timeline) keeps its commands and snapshots, which seeking needs.
    pub history: bool,
}

/// The latest records of the followed key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FollowedKeyTrace {
    /// Its newest record.
    pub latest: Option<ProducedRecord>,
    /// Its last record in the log that it used before the current one.
    pub previous_log: Option<ProducedRecord>,
    /// Its newest delivery to the first sink.
    pub delivery: Option<Delivery>,
}

/// The end offset of every log, taken after each round and each bulk command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OffsetSample {
    pub time_ms: u32,
    /// Indexed by [`LogId`](crate::kafka::LogId).
    pub end_offsets: Vec<u64>,
}

/// Lag and end offsets, taken after each command and in each second in which a timer runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MetricsSample {
    pub offsets: OffsetSample,
    pub groups: Vec<LagSummary>,
    pub sinks: Vec<LagSummary>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Recorder {
    pub options: TraceOptions,
    pub followed: Option<NameId>,
    pub trace: FollowedKeyTrace,
    pub offset_samples: Vec<Rc<OffsetSample>>,
    pub metrics_samples: Vec<Rc<MetricsSample>>,
    /// The events of the command in progress.
    pub events: Vec<Event>,
    /// What remains of `options.record_events` for the command in progress.
    pub remaining_record_events: u32,
    pub now_ms: u32,
    /// If set, every event goes here instead of to `events`.
    pub stream: Option<Box<EventStream>>,
}

impl Recorder {
    /// Returns whether an event about a record of `entity` would be recorded.
    #[inline(always)]
    pub fn is_tracing(&self, entity: NameId) -> bool {
        self.remaining_record_events > 0 || self.followed == Some(entity)
    }

    /// Records an event about one record, for which [`is_tracing`](Self::is_tracing) holds.
    #[cold]
    pub fn emit_record_event(&mut self, event: Event) {
        match event {
            Event::Produced(produced) if self.followed == Some(produced.record.entity) => {
                let previous = self.trace.latest.replace(produced).filter(|previous| previous.log != produced.log);
                self.trace.previous_log = previous.or(self.trace.previous_log);
            }
            Event::Delivered(delivery) if self.followed == Some(delivery.request.id) && delivery.sink == 0 => {
                self.trace.delivery = Some(delivery);
            }
            _ => {}
        }
        self.remaining_record_events = self.remaining_record_events.saturating_sub(1);
        self.push_event(event, MAX_FOLLOWED_EVENTS);
    }

    /// Records an event that is not about one record.
    pub fn emit(&mut self, event: Event) {
        self.push_event(event, MAX_OTHER_EVENTS);
    }

    fn push_event(&mut self, event: Event, extra_capacity: usize) {
        if let Some(stream) = &mut self.stream {
            stream.push(self.now_ms, event);
        } else if self.events.len() < self.options.record_events as usize + extra_capacity {
            self.events.push(event);
        }
    }
}

impl WriteObserver for Recorder {
    #[inline(always)]
    fn on_produced(&mut self, produced: ProducedRecord) {
        if self.is_tracing(produced.record.entity) {
            self.emit_record_event(Event::Produced(produced));
        }
    }

    fn on_range_event(&mut self, event: RangeEvent) {
        self.emit(Event::Range(event));
    }
}

pub(super) fn sample_offsets(world: &mut World) {
    if world.recorder.options.samples {
        let sample = read_offsets(world);
        push_sample(&mut world.recorder.offset_samples, sample);
    }
}

#[inline]
pub(super) fn sample_metrics(world: &mut World) {
    if world.recorder.options.samples {
        let sample = MetricsSample {
            offsets: read_offsets(world),
            groups: world.groups.iter().map(|group| group.summarize_lag(&world.cluster)).collect(),
            sinks: world.sinks.iter().map(|sink| sink.summarize_lag(&world.cluster)).collect(),
        };
        if world.recorder.metrics_samples.last().is_none_or(|last| **last != sample) {
            push_sample(&mut world.recorder.metrics_samples, sample);
        }
    }
}

fn read_offsets(world: &World) -> OffsetSample {
    OffsetSample { time_ms: world.now_ms, end_offsets: world.cluster.logs().iter().map(|log| log.end().0).collect() }
}

fn push_sample<T>(samples: &mut Vec<Rc<T>>, sample: T) {
    if samples.len() == MAX_SAMPLES {
        samples.remove(0);
    }
    samples.push(Rc::new(sample));
}
