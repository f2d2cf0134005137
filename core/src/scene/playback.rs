//! Maps the positions of one step to display time. Most commands take no simulated time, so it cannot use that clock.

use alloc::collections::BTreeMap;
use core::ops::Range;

use super::collector::{Slice, SliceCollector};
use super::{Placement, RecordTransition, SceneKey, SceneModel, SceneProjection, TransitionKind};
use crate::prelude::*;
use crate::simulation::{Position, World};
use crate::story::Story;

/// The durations of a record's journey to a partition, to a consumer or a document, and off a document.
const PRODUCE_MS: u32 = 700;
const DELIVER_MS: u32 = 1100;
const OUTCOME_MS: u32 = 1300;
/// The duration of a key's move to its partition after the resize, and the delay between two keys.
pub const REMAP_MS: u32 = 900;
const REMAP_INTERVAL_MS: u32 = 50;
/// The time for which a change of the system, such as a resize, is shown before records continue.
const STRUCTURE_MS: u32 = 900;
/// The delay between two transitions of an instant: in a step with few records, and in any other.
const SPARSE_INTERVAL_MS: u32 = 650;
const DENSE_INTERVAL_MS: u32 = 170;
const MAX_SPARSE_TRANSITIONS: usize = 8;
/// Simulated time without a record is shortened to this.
const MAX_IDLE_MS: u32 = 500;
/// The time in which all records of a step start, and that for a step whose `show` list has `live`.
const MAX_FLOW_MS: u32 = 5000;
const MAX_LIVE_MS: u32 = 120_000;
/// The maximum duration of a step without `live`, including its pauses and its remap.
const MAX_STEP_MS: u32 = MAX_FLOW_MS + PRODUCE_MS + DELIVER_MS + OUTCOME_MS;

/// About this many records are drawn at most: in one step, and in one `live` step.
const MAX_DRAWN_RECORDS: u64 = 60;
const MAX_LIVE_RECORDS: u64 = 1000;
/// Above this number of transitions for each of those records, the sampling period doubles.
const MAX_TRANSITIONS_PER_RECORD: u64 = 5;
const MAX_KEYFRAMES: u64 = 1000;
/// The number of rows and partitions that all keyframes of a step may visit.
const MAX_PROJECTION_WORK: u64 = 1_000_000;
/// A step with more operations or reads is not replayed: it shows its end state at once.
const MAX_OPERATIONS: u64 = 300_000;

/// The model after one slice of the step.
#[derive(Clone, Debug)]
struct Keyframe {
    position: Position,
    model: SceneModel,
    /// The display times from which its producers, its topics and its consumers are drawn. They differ by the journeys
    /// between them, so that an entity changes when the record arrives.
    times_ms: [u32; 3],
}

/// The keyframes and record transitions of one step.
#[derive(Clone, Debug)]
pub struct Playback {
    projection: SceneProjection,
    /// The first is the state before the step.
    keyframes: Vec<Keyframe>,
    transitions: Vec<RecordTransition>,
    records_per_marker: u32,
    /// Whether the step moves every key to its new partition after its records have arrived.
    is_remap: bool,
}

/// Returns the number of records that the groups and the sinks of `world` have read.
fn count_reads(world: &World) -> u64 {
    let group_counts = world.groups().iter().map(|group| group.metrics.processed);
    group_counts.chain(world.sinks().iter().map(|sink| sink.metrics.requests)).sum()
}

impl Playback {
    /// Replays the step at `step_index`, and leaves the story's timeline at the end of that step.
    pub fn new(story: &mut Story, step_index: usize) -> Self {
        let (mut interval, resize) = (story.steps()[step_index].interval.clone(), story.resize());
        let skipped_count = story.scenario().steps[step_index].play_from.unwrap_or(0) as usize;
        interval.start = interval.start.saturating_add(skipped_count).min(interval.end);
        let [is_live, is_remap] = ["live", "moved"].map(|name| story.scenario().steps[step_index].shows(name));
        let (currency, timeline) = (story.scenario().currency.clone(), story.timeline_mut());
        timeline.seek(interval.start);
        let start = timeline.world().clone();
        timeline.seek(interval.end);
        let end = timeline.world();
        let projection = SceneProjection::new(&start, end, resize, currency.as_deref());

        let operation_count: u64 = interval.clone().map(|index| timeline.operation_count(index)).sum();
        let row_count = end.names().count().max(1) as u64;
        // A projection visits every row, every log and the first sink's unread records.
        let backlog = start.sinks().first().map_or(0, |sink| sink.count_unread_offsets(start.cluster()));
        let scan_work = row_count + end.cluster().logs().len() as u64 + backlog.min(start.record_count()) / 8;
        let projection_work = scan_work + operation_count / 8;
        let keyframe_count = (MAX_PROJECTION_WORK / projection_work).min(if is_live { MAX_KEYFRAMES } else { 160 });
        let drawn_record_count = (end.record_count() - start.record_count()).max(operation_count / 4)
            * projection.keys().len() as u64
            / row_count;
        let max_record_count = if is_live { MAX_LIVE_RECORDS } else { MAX_DRAWN_RECORDS };
        let sampling_period = drawn_record_count.div_ceil(max_record_count).max(1) as u32;
        let max_transition_count = (max_record_count * MAX_TRANSITIONS_PER_RECORD) as usize;

        let mut collector = SliceCollector {
            projection: &projection,
            sampling_period,
            max_transition_count,
            slices: Vec::new(),
            event_count: 0,
        };
        // One tick can read any number of records, and every command adds a keyframe.
        let is_replayed = operation_count.max(count_reads(end).saturating_sub(count_reads(&start))) <= MAX_OPERATIONS
            && keyframe_count > 0
            && interval.len() as u64 <= MAX_KEYFRAMES.min(MAX_PROJECTION_WORK / scan_work);
        let model = projection.project(if is_replayed { &start } else { end });
        let position = if is_replayed { interval.start } else { interval.end }.into();
        if is_replayed {
            timeline.stream_events(interval.clone(), operation_count.div_ceil(keyframe_count), &mut collector);
            timeline.seek(interval.end);
        }
        let SliceCollector { slices, event_count, .. } = collector;
        let transition_count = slices.iter().map(|slice| slice.transitions.len() as u32).sum::<u32>();
        let mut playback = Self {
            projection,
            keyframes: alloc::vec![Keyframe { position, model, times_ms: [0; 3] }],
            transitions: Vec::new(),
            records_per_marker: (event_count + transition_count / 2).checked_div(transition_count).unwrap_or(1),
            is_remap,
        };
        playback.schedule_slices(slices, is_live && timeline.world().now_ms() > start.now_ms());
        if !is_live {
            playback.limit_duration(MAX_STEP_MS);
        }
        playback
    }

    /// Assigns display times, which follow the simulated clock if `is_real_time`.
    fn schedule_slices(&mut self, slices: Vec<Slice>, is_real_time: bool) {
        let transitions = || slices.iter().flat_map(|slice| &slice.transitions);
        let (interval_ms, max_flow_ms) = match transitions().count() {
            _ if is_real_time => (0, MAX_LIVE_MS),
            ..=MAX_SPARSE_TRANSITIONS => (SPARSE_INTERVAL_MS, MAX_FLOW_MS),
            _ => (DENSE_INTERVAL_MS, MAX_FLOW_MS),
        };
        let has_producer = transitions().any(|(first, _)| matches!(first.kind, TransitionKind::Produce { .. }));
        let produce_ms = if has_producer { PRODUCE_MS } else { 0 };

        let mut previous_ms = self.keyframes[0].model.time_ms;
        let compute_duration = |slice: &Slice| {
            let elapsed_ms = slice.model.time_ms - core::mem::replace(&mut previous_ms, slice.model.time_ms);
            u64::from(elapsed_ms.min(MAX_IDLE_MS).max(slice.transitions.len() as u32 * interval_ms))
        };
        let durations_ms: Vec<_> = slices.iter().map(compute_duration).collect();
        let total_ms = durations_ms.iter().sum::<u64>().max(1);
        let scale = |flow_ms: u64| (flow_ms * total_ms.min(max_flow_ms.into()) / total_ms) as u32;

        // `flow_ms` is the sum of the earlier durations, and `delay_ms` that of the pauses.
        let (mut flow_ms, mut delay_ms) = (0, 0);
        let mut read_ends_ms = BTreeMap::new();
        let pause_ms =
            STRUCTURE_MS / (slices.iter().filter(|slice| slice.is_structural).count() as u32).div_ceil(2).max(1);
        for (Slice { position, model, transitions, is_structural }, duration_ms) in slices.into_iter().zip(durations_ms)
        {
            let mut times_ms = self.keyframes[self.keyframes.len() - 1].times_ms;
            let transition_count = transitions.len() as u64;
            for (index, (transition, outcome)) in (0..).zip(transitions) {
                let mut time_ms = delay_ms + scale(flow_ms + duration_ms * index / transition_count);
                if let Some(read) = transition.identify_read() {
                    // A repeated read starts when the previous one has ended, and delays everything after it.
                    let end_ms = read_ends_ms.entry(read).or_insert(0_u32);
                    let wait_ms = end_ms.saturating_sub(time_ms + produce_ms);
                    (time_ms, delay_ms) = (time_ms + wait_ms, delay_ms + wait_ms);
                    *end_ms = time_ms + produce_ms + DELIVER_MS + outcome.map_or(0, |_| OUTCOME_MS);
                }
                times_ms = [time_ms, time_ms + produce_ms, time_ms + produce_ms + DELIVER_MS];
                let is_produce = matches!(transition.kind, TransitionKind::Produce { .. });
                let (start_ms, duration_ms) =
                    if is_produce { (time_ms, produce_ms) } else { (times_ms[1], DELIVER_MS) };
                self.transitions.push(RecordTransition { start_ms, duration_ms, ..transition.clone() });
                let start_ms = times_ms[2];
                self.transitions.extend(outcome.map(|kind| RecordTransition {
                    start_ms,
                    duration_ms: OUTCOME_MS,
                    kind,
                    ..transition
                }));
            }
            flow_ms += duration_ms;
            if is_structural {
                // The records in flight arrive first.
                let time_ms = times_ms[2].max(delay_ms + scale(flow_ms));
                (times_ms, delay_ms) = ([time_ms; 3], time_ms + pause_ms - scale(flow_ms));
            }
            self.keyframes.push(Keyframe { position, model, times_ms });
        }
    }

    /// Scales the keyframes and the transitions uniformly if the duration exceeds `max_ms`. A remap keeps its duration.
    fn limit_duration(&mut self, max_ms: u32) {
        if self.duration_ms() <= max_ms {
            return;
        }
        let available_ms = max_ms - (self.outcome_ms() - self.get_arrival_ms());
        let total_ms = self.transitions.iter().map(RecordTransition::end_ms).fold(self.get_arrival_ms(), u32::max);
        let scale = |time_ms: u32| (u64::from(time_ms) * u64::from(available_ms) / u64::from(total_ms)) as u32;
        for keyframe in &mut self.keyframes {
            keyframe.times_ms = keyframe.times_ms.map(scale);
        }
        for transition in &mut self.transitions {
            let (start_ms, end_ms) = (scale(transition.start_ms), scale(transition.end_ms()));
            (transition.start_ms, transition.duration_ms) = (start_ms, end_ms - start_ms);
        }
    }

    pub fn keys(&self) -> &[SceneKey] {
        self.projection.keys()
    }

    pub fn transitions(&self) -> &[RecordTransition] {
        &self.transitions
    }

    /// Returns how many records one transition stands for, rounded.
    pub fn records_per_marker(&self) -> u32 {
        self.records_per_marker
    }

    /// Returns the simulated time of the step divided by its display time, rounded down.
    pub fn compute_speedup(&self) -> u32 {
        let [start, end] = self.bounds();
        (end.time_ms - start.time_ms).checked_div(self.outcome_ms()).unwrap_or(0)
    }

    /// Returns the display time from which every entity is in its end state.
    pub fn outcome_ms(&self) -> u32 {
        if self.is_remap { self.get_remap_start_ms(self.keys().len()) + REMAP_MS } else { self.get_arrival_ms() }
    }

    fn get_arrival_ms(&self) -> u32 {
        self.keyframes[self.keyframes.len() - 1].times_ms[2]
    }

    /// Returns the display time at which the key at `index` leaves its old partition, in a step that shows `moved`.
    pub fn get_remap_start_ms(&self, index: usize) -> u32 {
        self.get_arrival_ms() + (index as u32 + 2) * REMAP_INTERVAL_MS
    }

    pub fn duration_ms(&self) -> u32 {
        self.transitions.iter().map(RecordTransition::end_ms).fold(self.outcome_ms(), u32::max)
    }

    /// Returns the model before the step and after it.
    pub fn bounds(&self) -> [&SceneModel; 2] {
        [&self.keyframes[0].model, &self.keyframes[self.keyframes.len() - 1].model]
    }

    /// Returns the transitions that overlap `window_ms`, with their indices.
    pub fn list_transitions(&self, window_ms: Range<u32>) -> impl Iterator<Item = (usize, &RecordTransition)> {
        let overlaps =
            move |(_, item): &(_, &RecordTransition)| item.start_ms < window_ms.end && window_ms.start < item.end_ms();
        self.transitions.iter().enumerate().filter(overlaps)
    }

    fn find_keyframes(&self, time_ms: u32) -> [&Keyframe; 3] {
        [0, 1, 2].map(|row| &self.keyframes[self.keyframes.partition_point(|frame| frame.times_ms[row] <= time_ms) - 1])
    }

    /// Returns the positions of the run that the producers, the topics and the consumers show at `time_ms`.
    pub fn find_positions(&self, time_ms: u32) -> [Position; 3] {
        self.find_keyframes(time_ms).map(|keyframe| keyframe.position)
    }

    /// Returns what is drawn at `time_ms`. A producer shows the placement of its newest record in flight.
    pub fn sample(&self, time_ms: u32) -> SceneModel {
        let [producers, topics, consumers] = self.find_keyframes(time_ms).map(|keyframe| &keyframe.model);
        let mut model = SceneModel {
            time_ms: producers.time_ms,
            producers: producers.producers.clone(),
            topics: topics.topics.clone(),
            brokers: topics.brokers.clone(),
            groups: consumers.groups.clone(),
            index: consumers.index.clone(),
        };
        for (_, transition) in self.list_transitions(time_ms..time_ms.saturating_add(1)) {
            if let TransitionKind::Produce { producer, location } = transition.kind
                && let Some(producer) = model.producers.get_mut(producer)
                && producer.placement.is_some_and(|placement| placement.topic == location.topic)
                && self.keys()[transition.key].hash.map(|hash| hash % producer.partition_count)
                    == Some(location.partition)
            {
                producer.placement =
                    Some(Placement { key: transition.key, topic: location.topic, partition: location.partition });
            }
        }
        model
    }
}
