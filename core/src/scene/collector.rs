//! Collects a model and a sample of the record transitions for each slice of a replay.

use super::{RecordTransition, SceneModel, SceneProjection, TransitionKind};
use crate::kafka::Sequence;
use crate::prelude::*;
use crate::simulation::{Event, EventSink, Position, TimedEvent, World};

/// The number of distinct hashes in [`is_sampled`].
const MAX_SAMPLING_PERIOD: u32 = 1 << 20;

/// What one slice of the replay did, before display times are assigned.
pub(super) struct Slice {
    pub position: Position,
    pub model: SceneModel,
    pub transitions: Vec<(RecordTransition, Option<TransitionKind>)>,
    pub is_structural: bool,
}

pub(super) struct SliceCollector<'a> {
    pub projection: &'a SceneProjection,
    pub sampling_period: u32,
    pub max_transition_count: usize,
    pub slices: Vec<Slice>,
    pub event_count: u32,
}

impl EventSink for SliceCollector<'_> {
    fn on_events(&mut self, events: &[TimedEvent], position: Position, world: &World) {
        let kinds = || events.iter().map(|event| &event.kind);
        let is_record_event =
            |event: &&Event| matches!(event, Event::Produced(_) | Event::Delivered(_) | Event::Consumed { .. });
        let is_offset_event = |event| matches!(event, &Event::Committed { .. } | &Event::HighWatermarkChanged { .. });
        let record_event_count = kinds().filter(is_record_event).count();
        self.event_count += record_event_count as u32;
        let transitions = kinds().filter_map(|event| RecordTransition::from_event(event, self.projection, world));
        self.slices.push(Slice {
            position,
            model: self.projection.project(world),
            transitions: transitions.filter(|(first, _)| is_sampled(first.change, self.sampling_period)).collect(),
            is_structural: record_event_count == 0 && !kinds().all(is_offset_event),
        });
        // The initial period is an estimate. A hot key, or a backlog that is read in a few ticks, exceeds it.
        while self.count_transitions() > self.max_transition_count && self.sampling_period < MAX_SAMPLING_PERIOD {
            self.sampling_period *= 2;
            for slice in &mut self.slices {
                slice.transitions.retain(|(first, _)| is_sampled(first.change, self.sampling_period));
            }
        }
    }
}

impl SliceCollector<'_> {
    fn count_transitions(&self) -> usize {
        let transitions = self.slices.iter().flat_map(|slice| &slice.transitions);
        transitions.map(|(_, outcome)| 1 + usize::from(outcome.is_some())).sum()
    }
}

/// Selects one change in `period` by its hash, so that a record keeps all of its transitions or none.
fn is_sampled(change: Sequence, period: u32) -> bool {
    (change.0.wrapping_mul(0x9E37_79B9) >> 12).is_multiple_of(period)
}
