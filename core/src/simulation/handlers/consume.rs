//! Commands that move a group's offsets: consume, commit, seek, checkpoint and restore.

use alloc::rc::Rc;

use super::groups::{find_group, find_member, rebalance};
use super::topics::find_topic;
use super::{find_name, ranges};
use crate::consumer::{ConsumedRecord, Group, OffsetReset, PollContext, PollState};
use crate::elastic::{RangeEvent, RangeReader};
use crate::error::Problem;
use crate::kafka::{ConsumeOrder, TopicPartition};
use crate::limits;
use crate::prelude::*;
use crate::scenario::{CheckpointTarget, Consume, GroupTarget, Seek};
use crate::simulation::budget::{
    CONSUME_WORK, charge_work, estimate_lineage_work, estimate_scan_work, estimate_unread_records,
};
use crate::simulation::execution::{Paused, Task};
use crate::simulation::{CommandError, Event, ExecutionLimit, World};

/// A checkpoint or a restore that the group's state does not allow.
#[derive(Debug, thiserror::Error)]
enum CheckpointError {
    #[error("a checkpoint needs a consumer group that reads an elastic topic")]
    NoRangeReader,
    #[error("the group has saved no checkpoint")]
    NoCheckpoint,
    #[error("the checkpoint holds the state of another kind of sink")]
    IncompatibleState,
}

/// Splits `world` into one group and everything that its poll loop uses.
pub fn borrow_group(world: &mut World, index: usize) -> (&mut Group, PollContext<'_, impl FnMut(&ConsumedRecord)>) {
    let World { groups, cluster, source, scheduler_random: random, recorder, .. } = world;
    let on_record = move |&consumed: &ConsumedRecord| {
        if recorder.is_tracing(consumed.record.entity) {
            recorder.emit_record_event(Event::Consumed { group: index, consumed });
        }
    };
    (&mut groups[index], PollContext { cluster, poison: &source.poison, random, on_record })
}

/// A `consume` in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct ConsumeTask {
    group: usize,
    member: Option<usize>,
    topic: Option<usize>,
    partition: Option<u32>,
    order: ConsumeOrder,
    commit: bool,
    remaining_count: u64,
    poll: Option<PollState>,
}

impl ConsumeTask {
    pub fn begin(world: &mut World, consume: &Consume) -> Result<(), CommandError> {
        let index = find_group(world, consume.group.as_deref())?;
        let group = &world.groups[index];
        let member = consume.member.as_deref().map(|name| find_member(group, Some(name))).transpose()?;
        let topic = consume.topic.as_deref().map(|name| find_topic(world, Some(name))).transpose()?;
        let partition_count = group.topics.iter().map(|&topic| world.topics()[topic].partitions()).max().unwrap_or(1);
        if let Some(partition) = consume.partition.filter(|&partition| partition >= partition_count) {
            return Err(
                Problem::invalid_value("partition", format_args!("0 to {}", partition_count - 1), partition).into()
            );
        }
        let remaining_count = consume.limit.map_or(u64::MAX, u64::from);
        charge_work(
            world,
            estimate_scan_work(world) + estimate_unread_records(world, group).min(remaining_count) * CONSUME_WORK,
        )?;
        let (partition, order, commit) =
            (consume.partition, consume.order.unwrap_or_default(), consume.commit != Some(false));
        world.task = Some(Task::Consume(Self {
            group: index,
            member,
            topic,
            partition,
            order,
            commit,
            remaining_count,
            poll: None,
        }));
        Ok(())
    }

    pub fn resume(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        loop {
            self.poll_assigned_partitions(world, limit)?;
            // In an elastic topic, finishing a range makes its children readable.
            if self.remaining_count == 0 || !ranges::advance_reader(world, self.group) {
                return Ok(());
            }
        }
    }

    fn poll_assigned_partitions(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        let (group, mut context) = borrow_group(world, self.group);
        let poll = self.poll.get_or_insert_with(|| {
            let mut poll = PollState::default();
            poll.partitions.extend(group.assigned_partitions(context.cluster).filter(|assigned| {
                self.member.is_none_or(|member| assigned.member == member)
                    && self.topic.is_none_or(|topic| assigned.topic == topic)
                    && self.partition.is_none_or(|partition| assigned.partition == partition)
            }));
            group.start_poll(&mut poll, self.order, &mut context);
            poll
        });
        while self.remaining_count > 0 && poll.has_records() {
            let record_count = group.poll(poll, limit.capacity(CONSUME_WORK)?.min(self.remaining_count), &mut context);
            limit.deduct(record_count, CONSUME_WORK);
            self.remaining_count -= record_count;
        }
        if self.commit {
            group.commit_partitions(&poll.partitions);
        }
        self.poll = None;
        Ok(())
    }
}

pub fn commit_offsets(world: &mut World, target: &GroupTarget) -> Result<(), CommandError> {
    let index = find_group(world, target.group.as_deref())?;
    charge_work(world, estimate_scan_work(world))?;
    world.groups[index].commit_all(&world.cluster);
    Ok(())
}

pub fn seek_group(world: &mut World, seek: &Seek) -> Result<(), CommandError> {
    let index = find_group(world, seek.group.as_deref())?;
    charge_work(world, estimate_scan_work(world) + world.budget.records + estimate_lineage_work(world, index))?;
    if seek.clear == Some(true) {
        world.groups[index].clear_state();
    }
    for (topic, partition, _) in world.groups[index].subscribed_partitions(&world.cluster).collect::<Vec<_>>() {
        reset_offset(world, index, (topic, partition), seek.to);
    }
    if let Some((reader, ranges, group)) = ranges::borrow_reader(world, index) {
        reader.restart(ranges, group);
    }
    if world.groups[index].failure.is_some() || world.groups[index].has_stale_metadata(world.topics()) {
        rebalance(world, index, &[]);
    }
    Ok(())
}

/// Moves a group's position in one partition by `policy`, and reports the unread records that this skips.
pub fn reset_offset(world: &mut World, group: usize, (topic, partition): TopicPartition, policy: OffsetReset) {
    let records = world.groups[group].reset_offset(&world.cluster, (topic, partition), policy, world.now_ms);
    if records > 0 {
        world.recorder.emit(Event::Skipped { group, topic, partition, records });
    }
}

/// Returns the group called `name`, or the first group that reads an elastic topic if `name` is `None`.
fn find_range_reader<'a>(world: &'a World, name: Option<&str>) -> Result<(usize, &'a RangeReader), Problem> {
    let named = name.map(|name| find_group(world, Some(name))).transpose()?;
    let mut candidates = named.map_or(0..world.groups.len(), |index| index..index + 1);
    let reader = candidates.find_map(|index| Some((index, world.range_reader(index)?)));
    reader.ok_or_else(|| Problem::new("group", CheckpointError::NoRangeReader))
}

pub fn save_checkpoint(world: &mut World, target: &CheckpointTarget) -> Result<(), CommandError> {
    let (group, reader) = find_range_reader(world, target.group.as_deref())?;
    let exists = |name: &str| reader.checkpoints.iter().any(|checkpoint| checkpoint.name == name);
    let unused_name = || (1..).map(|number: u32| number.to_string()).find(|name| !exists(name)).unwrap_or_default();
    let name = target.name.clone().unwrap_or_else(unused_name);
    limits::NAME_BYTES.check_field("name", name.len() as u64)?;
    limits::CHECKPOINTS.check(reader.checkpoints.len() as u64 + u64::from(!exists(&name)))?;
    charge_work(world, world.estimate_clone_cost() * 8)?;
    if let Some(reader) = &mut world.range_readers[group] {
        reader.save_checkpoint(name.clone(), &mut world.groups[group], &world.cluster);
    }
    world.recorder.emit(Event::Range(RangeEvent::Checkpointed { group, name }));
    Ok(())
}

pub fn restore_checkpoint(world: &mut World, target: &CheckpointTarget) -> Result<(), CommandError> {
    let (index, RangeReader { checkpoints, .. }) = find_range_reader(world, target.group.as_deref())?;
    let checkpoint = Rc::clone(match target.name.as_deref() {
        Some(name) => {
            let names = checkpoints.iter().map(|checkpoint| &*checkpoint.name);
            &checkpoints[find_name("checkpoint", name, names).map_err(|problem| problem.with_path("name"))?]
        }
        None => checkpoints.last().ok_or_else(|| Problem::new("", CheckpointError::NoCheckpoint))?,
    });
    let processor = &world.groups[index].processor;
    if (processor.kind, processor.store_kind) != (checkpoint.state.kind, checkpoint.state.store_kind) {
        return Err(Problem::new("name", CheckpointError::IncompatibleState).into());
    }
    charge_work(world, world.estimate_clone_cost() * 8 + estimate_lineage_work(world, index))?;
    if let Some((reader, ranges, group)) = ranges::borrow_reader(world, index) {
        reader.restore_checkpoint(&checkpoint, ranges, group);
    }
    world.recorder.emit(Event::Range(RangeEvent::Restored { group: index, name: checkpoint.name.clone() }));
    Ok(())
}
