//! The poll loop: which record a group reads next, what processing it does, and what is committed.

use super::{CommitMode, ConsumedRecord, Group, PoisonPolicy};
use crate::kafka::{Cluster, ConsumeOrder, Fetcher, LogId, NameId, Offset, Record, Revision, Sequence, get_or_extend};
use crate::prelude::*;
use crate::random::Random;
use crate::sink::ProcessOutcome;

/// The capacity of [`Group::recent`].
const RECENT_RECORD_COUNT: usize = 12;

/// Counts the records that a group read out of revision order, across partitions, which partitioned state cannot do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OrderCheck {
    /// Indexed by entity: the highest revision read, and whether a lower one was read after it.
    entities: Vec<(Revision, bool)>,
    /// Records that were first read after a newer record of the same entity.
    pub overtaken: u64,
    /// Entities that have such a record.
    pub disordered: u64,
}

impl OrderCheck {
    /// Registers a record that the group is reading for the first time.
    #[inline]
    fn register_read(&mut self, record: &Record) {
        let (highest, is_disordered) = get_or_extend(&mut self.entities, record.entity.index());
        let is_late = record.revision < *highest;
        self.overtaken += u64::from(is_late);
        self.disordered += u64::from(is_late && !*is_disordered);
        (*highest, *is_disordered) = (record.revision.max(*highest), is_late || *is_disordered);
    }

    pub fn is_disordered(&self, entity: NameId) -> bool {
        self.entities.get(entity.index()).is_some_and(|&(_, is_disordered)| is_disordered)
    }
}

/// A partition and the live member that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AssignedPartition {
    pub member: usize,
    pub topic: usize,
    pub partition: u32,
    log: LogId,
}

/// What a poll uses outside its group.
pub(crate) struct PollContext<'a, F> {
    pub cluster: &'a Cluster,
    /// The changes that no consumer can process, sorted.
    pub poison: &'a [Sequence],
    pub random: &'a mut Random,
    pub on_record: F,
}

/// A poll in progress. Its buffers are reused by the next poll.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PollState {
    pub partitions: Vec<AssignedPartition>,
    /// The indices in `partitions` that had a readable record at the start.
    ready_indices: Vec<usize>,
    fetcher: Fetcher,
}

impl PollState {
    pub fn has_records(&self) -> bool {
        !self.fetcher.is_empty()
    }
}

impl Group {
    /// Returns the partitions of every live member.
    pub(crate) fn assigned_partitions(&self, cluster: &Cluster) -> impl Iterator<Item = AssignedPartition> {
        (0..self.members.len()).flat_map(|member| self.member_partitions(cluster, member))
    }

    fn member_partitions(&self, cluster: &Cluster, member: usize) -> impl Iterator<Item = AssignedPartition> {
        let owned = if self.members[member].is_alive() { &self.members[member].owned[..] } else { &[] };
        owned.iter().map(move |&(topic, partition)| {
            let log = cluster.log_id(topic, partition);
            AssignedPartition { member, topic, partition, log }
        })
    }

    /// Returns whether the next record in `log` is one of `poison` that the group retries indefinitely.
    pub(crate) fn is_blocked(&self, cluster: &Cluster, log: LogId, poison: &[Sequence]) -> bool {
        self.has_started(log)
            && self.next_record(cluster, log).is_some_and(|(_, record)| self.is_blocked_by(record, poison))
    }

    fn is_blocked_by(&self, record: &Record, poison: &[Sequence]) -> bool {
        self.on_poison == PoisonPolicy::Retry && poison.binary_search(&record.sequence).is_ok()
    }

    pub(crate) fn commit_partitions(&mut self, partitions: &[AssignedPartition]) {
        partitions.iter().for_each(|assigned| self.commit_partition(assigned.log, assigned.partition));
    }

    /// Commits the positions of every live member.
    pub(crate) fn commit_all(&mut self, cluster: &Cluster) {
        self.commit_partitions(&self.assigned_partitions(cluster).collect::<Vec<_>>());
    }

    /// Returns whether a live member has a position above its committed offset.
    pub(crate) fn has_uncommitted_offsets(&self, cluster: &Cluster) -> bool {
        self.assigned_partitions(cluster)
            .any(|AssignedPartition { log, .. }| self.positions.next(log) > self.positions.committed(log))
    }

    /// Starts a poll of `state.partitions`.
    pub(crate) fn start_poll<F>(&mut self, state: &mut PollState, order: ConsumeOrder, context: &mut PollContext<F>) {
        state.fetcher.reset(order);
        state.ready_indices.clear();
        for index in 0..state.partitions.len() {
            if self.queue_partition(state, index, context) {
                state.ready_indices.push(index);
            }
        }
    }

    /// Processes up to `max_records` records of a started poll, and returns how many.
    pub(crate) fn poll(
        &mut self,
        state: &mut PollState,
        max_records: u64,
        context: &mut PollContext<impl FnMut(&ConsumedRecord)>,
    ) -> u64 {
        let mut record_count = 0;
        while record_count < max_records
            && let Some(index) = state.fetcher.pop()
        {
            self.process_next_record(state.partitions[index], context);
            self.queue_partition(state, index, context);
            record_count += 1;
        }
        record_count
    }

    /// Lets one member consume round-robin for `duration_ms` at its speed. Returns whether it has more to read.
    pub(crate) fn poll_member(
        &mut self,
        member: usize,
        duration_ms: u32,
        state: &mut PollState,
        context: &mut PollContext<impl FnMut(&ConsumedRecord)>,
    ) -> bool {
        state.partitions.clear();
        state.partitions.extend(self.member_partitions(context.cluster, member));
        let consumer = &self.members[member];
        if consumer.speed == 0 || state.partitions.is_empty() {
            return false;
        }
        let progress = consumer.partial_progress + u64::from(consumer.speed) * u64::from(duration_ms);
        let first_index = consumer.next_partition_index % state.partitions.len();
        state.partitions.rotate_left(first_index);
        self.start_poll(state, ConsumeOrder::Turns, context);
        let record_count = self.poll(state, progress / 1000, context);

        // The next poll starts after the last partition that this one read.
        let last_ready_index = record_count.checked_sub(1).map(|last| last % state.ready_indices.len() as u64);
        let consumer = &mut self.members[member];
        consumer.next_partition_index =
            first_index + last_ready_index.map_or(0, |last| state.ready_indices[last as usize] + 1);
        // Idle time does not accumulate as progress.
        consumer.partial_progress = if state.has_records() || record_count > 0 { progress % 1000 } else { 0 };
        state.has_records()
    }

    /// Queues `state.partitions[index]` if it has a readable record, and returns whether it has.
    fn queue_partition<F>(&mut self, state: &mut PollState, index: usize, context: &mut PollContext<F>) -> bool {
        let AssignedPartition { topic, partition, log, .. } = state.partitions[index];
        let (next, end) = (self.next_record(context.cluster, log), context.cluster.readable_end(log));
        if let Some((offset, record)) = next
            && offset < end
            && !self.is_blocked_by(record, context.poison)
        {
            state.fetcher.push(index, (topic, partition), record, context.random);
            return true;
        }
        // Skip the offsets that compaction or padding left empty.
        let gap_end = next.map_or(end, |(offset, _)| offset.min(end));
        if gap_end > self.positions.next(log) {
            self.positions.seek(log, gap_end, self.commit == CommitMode::Each);
        }
        false
    }

    fn process_next_record(
        &mut self,
        assigned: AssignedPartition,
        context: &mut PollContext<impl FnMut(&ConsumedRecord)>,
    ) {
        let AssignedPartition { member, topic, partition, log } = assigned;
        let Some((offset, &record)) = self.next_record(context.cluster, log) else { return };
        let outcome = match context.poison.binary_search(&record.sequence) {
            Ok(_) => ProcessOutcome::Quarantined,
            Err(_) => self.processor.process(&record, partition, self.topics.get(1) == Some(&topic)),
        };
        let duplicate = self.has_read(record.sequence);
        if !duplicate {
            let Sequence(bit) = record.sequence;
            *get_or_extend(&mut self.read_changes, bit as usize / 64) |= 1 << (bit % 64);
            self.order_check.register_read(&record);
        }
        self.metrics.processed += 1;
        self.metrics.duplicates += u64::from(duplicate);
        self.metrics.quarantined += u64::from(outcome == ProcessOutcome::Quarantined);
        self.members[member].processed += 1;
        self.positions.seek(log, Offset(offset.0 + 1), false);
        if self.commit == CommitMode::Each {
            self.commit_partition(log, partition);
        }
        if self.recent.len() == RECENT_RECORD_COUNT {
            self.recent.pop_front();
        }
        let consumed = ConsumedRecord { member, topic, partition, log, offset, record, outcome, duplicate };
        self.recent.push_back(consumed);
        (context.on_record)(&consumed);
    }
}
