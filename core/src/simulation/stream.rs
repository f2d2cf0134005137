//! The event stream of a replay. Many rules change offsets and assignments, so their events are derived here, by
//! comparing the world with the state that was last reported.

use alloc::collections::BTreeMap;
use core::mem;

use super::{Event, TimedEvent, World};
use crate::consumer::Group;
use crate::kafka::{Cluster, Offset, Producer, TopicPartition, get_or_extend};
use crate::prelude::*;

/// The events that were not yet passed to the [`EventSink`](super::EventSink), and the state that was last reported.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct EventStream {
    pub events: Vec<TimedEvent>,
    event_count: u64,
    /// Indexed by [`LogId`](crate::kafka::LogId).
    high_watermarks: Vec<Offset>,
    /// The cached epoch of each topic, for each producer.
    epochs: Vec<Vec<Option<u16>>>,
    groups: Vec<ReportedGroup>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct ReportedGroup {
    /// For each member name: whether it has crashed, and its assignment.
    members: BTreeMap<String, (bool, Vec<TopicPartition>)>,
    /// Indexed by [`LogId`](crate::kafka::LogId).
    committed_offsets: Vec<Offset>,
}

impl EventStream {
    /// Returns an empty stream that reports the changes after the current state of `world`.
    pub fn new(world: &World) -> Self {
        let mut stream = Self::default();
        stream.collect_changes(&world.cluster, &world.producers, &world.groups);
        stream
    }

    pub fn push(&mut self, time_ms: u32, kind: Event) {
        self.events.push(TimedEvent { time_ms, sequence: self.event_count, kind });
        self.event_count += 1;
    }

    /// Updates the reported state, and returns an event for each difference.
    fn collect_changes(&mut self, cluster: &Cluster, producers: &[Producer], groups: &[Group]) -> Vec<Event> {
        let mut events = Vec::new();
        for (topic, settings) in cluster.topics().iter().enumerate() {
            for partition in 0..settings.partitions() {
                events.extend(self.update_high_watermark(cluster, (topic, partition)));
            }
            for (index, producer) in producers.iter().enumerate() {
                let (epoch, partition_count) = (producer.known_epoch(topic), producer.known_partitions(topic));
                if get_or_extend(get_or_extend(&mut self.epochs, index), topic).replace(epoch) != Some(epoch) {
                    events.push(Event::MetadataRefreshed { producer: index, topic, partition_count });
                }
            }
        }
        for (index, group) in groups.iter().enumerate() {
            get_or_extend(&mut self.groups, index).collect_changes(index, group, cluster, &mut events);
        }
        events
    }

    fn update_high_watermark(&mut self, cluster: &Cluster, (topic, partition): TopicPartition) -> Option<Event> {
        let log = cluster.log_id(topic, partition);
        let offset = cluster.high_watermark(log);
        let previous = mem::replace(get_or_extend(&mut self.high_watermarks, log.index()), offset);
        (previous != offset && cluster.replication().is_some()).then_some(Event::HighWatermarkChanged {
            topic,
            partition,
            offset,
        })
    }
}

impl ReportedGroup {
    fn collect_changes(&mut self, index: usize, group: &Group, cluster: &Cluster, events: &mut Vec<Event>) {
        for (topic, partition, log) in group.subscribed_partitions(cluster) {
            let offset = group.positions.committed(log);
            if mem::replace(get_or_extend(&mut self.committed_offsets, log.index()), offset) != offset {
                events.push(Event::Committed { group: index, topic, partition, offset });
            }
        }
        let mut previous_members = mem::take(&mut self.members);
        for member in &group.members {
            let (name, (had_crashed, mut partitions)) =
                previous_members.remove_entry(&member.name).unwrap_or_else(|| {
                    events.push(Event::Joined { group: index, member: member.name.clone() });
                    (member.name.clone(), Default::default())
                });
            if partitions != member.owned {
                partitions.clone_from(&member.owned);
                events.push(Event::Assigned { group: index, member: name.clone(), partitions: partitions.clone() });
            }
            if !had_crashed && !member.is_alive() {
                events.push(Event::Crashed { group: index, member: name.clone(), partitions: partitions.clone() });
            }
            self.members.insert(name, (!member.is_alive(), partitions));
        }
    }
}

/// Streams an event for each change since the previous call. Does nothing unless the world has a stream.
#[inline(always)]
pub(super) fn stream_changes(world: &mut World) {
    if world.recorder.stream.is_some() {
        push_changes(world);
    }
}

#[cold]
#[inline(never)]
fn push_changes(world: &mut World) {
    let Some(stream) = &mut world.recorder.stream else { return };
    for event in stream.collect_changes(&world.cluster, &world.producers, &world.groups) {
        stream.push(world.now_ms, event);
    }
}

/// [`stream_changes`] for the high watermark of one partition, after a write to it.
#[inline(always)]
pub(super) fn stream_high_watermark(world: &mut World, partition: TopicPartition) {
    if world.recorder.stream.is_some() {
        push_high_watermark(world, partition);
    }
}

#[cold]
#[inline(never)]
fn push_high_watermark(world: &mut World, partition: TopicPartition) {
    if let Some(stream) = &mut world.recorder.stream
        && let Some(event) = stream.update_high_watermark(&world.cluster, partition)
    {
        stream.push(world.now_ms, event);
    }
}
