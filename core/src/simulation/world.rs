//! The state of the whole simulated system, and the dispatch of commands. The rules are in the subsystems.

use alloc::rc::Rc;

use super::budget::Budget;
use super::execution::Task;
use super::handlers::{brokers, consume, drain, groups, produce, ranges, sinks, topics};
use super::recorder::{Recorder, sample_metrics};
use super::scheduler::{self, PausedClock};
use super::stream::stream_changes;
use super::workload::{ReingestTask, RoundsTask, TrafficTask};
use super::{
    CommandError, Event, ExecutionLimit, FollowedKeyTrace, MetricsSample, NameTable, OffsetSample, SourceDatabase,
};
use crate::consumer::Group;
use crate::elastic::{ElasticTopic, RangeReader};
use crate::kafka::{BrokerState, Cluster, Encoding, NameId, Positions, Producer, Topic};
use crate::prelude::*;
use crate::random::Random;
use crate::scenario::Command;
use crate::sink::{Connector, Values};

/// The source database, producers, topics, sinks and groups at one moment. Cloning shares the records.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub(super) now_ms: u32,
    pub(super) source: SourceDatabase,
    pub(super) producers: Vec<Producer>,
    /// Every key encoding used so far. A record stores an index into this list.
    pub(super) encodings: Vec<Encoding>,
    /// Pairs of topics: every record for the first is also sent to the second.
    pub(super) mirrors: Vec<(usize, usize)>,
    pub(super) cluster: Cluster,
    pub(super) sinks: Vec<Connector>,
    pub(super) groups: Vec<Group>,
    /// Indexed by topic.
    pub(super) ranges: Vec<Option<ElasticTopic>>,
    /// Indexed by group.
    pub(super) range_readers: Vec<Option<RangeReader>>,
    pub(super) has_elastic_topics: bool,
    /// The number of offsets that padding has used.
    pub(super) filler_count: u64,

    pub(super) seed: u64,
    /// Orders concurrent requests and reads. It is a separate stream, so that compared fixes see the same writes.
    pub(super) scheduler_random: Random,
    /// Selects the keys of `traffic`.
    pub(super) workload_random: Random,
    pub(super) task: Option<Task>,
    pub(super) paused_clock: Option<PausedClock>,
    pub(super) budget: Budget,
    pub(super) recorder: Recorder,
}

impl World {
    /// Runs one command to completion and returns its events. On failure the world is unchanged.
    #[inline]
    pub fn apply(&mut self, command: &Command) -> Result<Vec<Event>, CommandError> {
        self.begin(command)?;
        Ok(self.advance(&mut { ExecutionLimit::UNLIMITED }).unwrap_or_default())
    }

    /// Validates `command` and starts it. On failure the world is unchanged.
    ///
    /// On success, call [`advance`](Self::advance) until it returns the events, before beginning another command.
    #[inline]
    pub fn begin(&mut self, command: &Command) -> Result<(), CommandError> {
        self.recorder.remaining_record_events = self.recorder.options.record_events;
        self.dispatch(command).inspect_err(|_| self.recorder.remaining_record_events = 0)
    }

    /// Continues the current command and deducts from `limit`. Returns its events once it has finished, or `None` if
    /// `limit` ran out first. The world can be read or cloned at every stop.
    #[inline]
    pub fn advance(&mut self, limit: &mut ExecutionLimit) -> Option<Vec<Event>> {
        if self.task.is_some()
            && let Some(mut task) = self.task.take()
            && task.resume(self, limit).is_err()
        {
            self.task = Some(task);
            return None;
        }
        if self.has_elastic_topics {
            ranges::reconcile_ranges(self);
        }
        stream_changes(self);
        sample_metrics(self);
        self.budget.commands += 1;
        self.recorder.remaining_record_events = 0;
        Some(core::mem::take(&mut self.recorder.events))
    }

    /// Every handler validates and charges before it changes anything.
    fn dispatch(&mut self, command: &Command) -> Result<(), CommandError> {
        match command {
            Command::Write(write) => produce::write_row(self, write, false),
            Command::Delete(write) => produce::write_row(self, write, true),
            Command::Poison(write) => produce::write_poison(self, write),
            Command::DualPublish(dual) => produce::set_mirror(self, dual),
            Command::AddProducer(settings) => produce::add_producer_atomically(self, settings),
            Command::SetProducer(settings) => produce::set_producer(self, settings),
            Command::Refresh(target) => produce::refresh_producer(self, target),
            Command::Rounds(rounds) => RoundsTask::begin(self, rounds),
            Command::Traffic(traffic) => TrafficTask::begin(self, traffic),
            Command::Reingest(reingest) => ReingestTask::begin(self, reingest),
            Command::Wait(wait) => scheduler::begin_wait(self, wait),

            Command::AddTopic(settings) => topics::add_topic_atomically(self, settings),
            Command::Grow(grow) => topics::grow_topic(self, grow),
            Command::Recreate(recreate) => topics::recreate_topic(self, recreate),
            Command::Compact(target) => topics::compact_topic(self, target),
            Command::Pad(pad) => topics::pad_topic(self, pad),

            Command::Drain(drain) => drain::DrainTask::begin(self, drain),
            Command::Request(request) => sinks::send_request(self, request),
            Command::SetSink(settings) => sinks::set_sinks(self, settings),
            Command::ReplaceIndex(target) => sinks::replace_index(self, target),
            Command::Replay(target) => sinks::rewind_sinks(self, target, |positions| *positions = Positions::default()),
            Command::Crash(target) => sinks::rewind_sinks(self, target, Positions::rewind_to_committed),

            Command::AddGroup(settings) => groups::add_group(self, settings),
            Command::SetGroup(settings) => groups::set_group(self, settings),
            Command::RefreshGroup(target) => groups::refresh_group(self, target),
            Command::Join(join) => groups::add_member(self, join),
            Command::Leave(target) => groups::remove_member(self, target),
            Command::CrashConsumer(target) => groups::crash_member(self, target),
            Command::SetConsumer(settings) => groups::set_member_speed(self, settings),
            Command::Consume(consume) => consume::ConsumeTask::begin(self, consume),
            Command::Commit(target) => consume::commit_offsets(self, target),
            Command::Seek(seek) => consume::seek_group(self, seek),

            Command::AddBroker(_) => brokers::add_broker(self),
            Command::CrashBroker(target) => brokers::set_broker_state(self, target, BrokerState::Down),
            Command::StallBroker(target) => brokers::set_broker_state(self, target, BrokerState::Stalled),
            Command::StartBroker(target) => brokers::set_broker_state(self, target, BrokerState::Up),
            Command::SetTopic(settings) => brokers::set_durability(self, settings),

            Command::Split(split) => ranges::split_range(self, split),
            Command::Merge(merge) => ranges::merge_ranges(self, merge),
            Command::SetRanges(settings) => ranges::set_ranges(self, settings),
            Command::Hold(target) => ranges::set_batching(self, target, true),
            Command::Flush(target) => ranges::set_batching(self, target, false),
            Command::Checkpoint(target) => consume::save_checkpoint(self, target),
            Command::Restore(target) => consume::restore_checkpoint(self, target),
        }
    }

    /// Returns whether anything besides metadata refreshes happens as the clock advances.
    #[inline(always)]
    pub(super) fn has_timers(&self) -> bool {
        self.cluster.replication.is_some()
            || !self.groups.is_empty()
            || self.has_elastic_topics
            || self.sinks.iter().any(|sink| sink.speed > 0)
    }

    /// Returns the time since the start of the run.
    pub fn now_ms(&self) -> u32 {
        self.now_ms
    }

    pub fn source(&self) -> &SourceDatabase {
        &self.source
    }

    pub fn names(&self) -> &NameTable {
        &self.source.names
    }

    pub fn values(&self) -> &Values {
        &self.source.values
    }

    /// Returns the producers. There is at least one.
    pub fn producers(&self) -> &[Producer] {
        &self.producers
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// Returns the topics. There is at least one.
    pub fn topics(&self) -> &[Topic] {
        self.cluster.topics()
    }

    pub fn sinks(&self) -> &[Connector] {
        &self.sinks
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// Returns the topic to which the records of `topic` are also sent.
    pub fn mirror_topic(&self, topic: usize) -> Option<usize> {
        self.mirrors.iter().find(|(from, _)| *from == topic).map(|&(_, to)| to)
    }

    /// Returns the ranges of `topic`, if it is elastic. Range `n` is its partition `n`.
    #[inline]
    pub fn ranges(&self, topic: usize) -> Option<&ElasticTopic> {
        self.ranges.get(topic)?.as_ref()
    }

    /// Returns the elastic topics, with their indices.
    pub fn elastic_topics(&self) -> impl Iterator<Item = (usize, &ElasticTopic)> {
        self.ranges.iter().enumerate().filter_map(|(topic, ranges)| Some((topic, ranges.as_ref()?)))
    }

    /// Returns the progress of `group`, if it reads an elastic topic.
    pub fn range_reader(&self, group: usize) -> Option<&RangeReader> {
        self.range_readers.get(group)?.as_ref()
    }

    /// Returns the number of records produced.
    pub fn record_count(&self) -> u64 {
        self.budget.records
    }

    /// Returns the number of offsets that padding has used.
    pub fn filler_count(&self) -> u64 {
        self.filler_count
    }

    /// Returns the scenario's `follow` key.
    pub fn followed(&self) -> Option<NameId> {
        self.recorder.followed
    }

    pub fn followed_trace(&self) -> &FollowedKeyTrace {
        &self.recorder.trace
    }

    /// Returns the samples, oldest first. Empty unless [`TraceOptions::samples`](super::TraceOptions::samples) is set.
    pub fn offset_samples(&self) -> &[Rc<OffsetSample>] {
        &self.recorder.offset_samples
    }

    /// Returns the samples, oldest first. Empty unless [`TraceOptions::samples`](super::TraceOptions::samples) is set.
    pub fn metrics_samples(&self) -> &[Rc<MetricsSample>] {
        &self.recorder.metrics_samples
    }
}
