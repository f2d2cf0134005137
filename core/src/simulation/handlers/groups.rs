//! Commands that configure consumer groups and change their membership.

use super::consume::reset_offset;
use super::topics::find_topic;
use super::{check_new_name, find_name, update_setting};
use crate::consumer::{Group, Member};
use crate::elastic::RangeReader;
use crate::error::{Problem, UnknownName};
use crate::kafka::TopicPartition;
use crate::limits;
use crate::prelude::*;
use crate::scenario::{GroupSettings, GroupTarget, Join, MemberTarget, SetConsumer};
use crate::simulation::budget::{charge_work, estimate_scan_work};
use crate::simulation::error::reject_field;
use crate::simulation::stream::stream_changes;
use crate::simulation::{CommandError, Event, World};
use crate::sink::SinkKind;

/// The work units that a rebalance takes for each member.
const MEMBER_WORK: u64 = 16;

/// A command that needs a group or a member which does not exist.
#[derive(Debug, thiserror::Error)]
enum MissingConsumer {
    #[error("there is no consumer group yet; add one first")]
    NoGroup,
    #[error("the group has no live consumer")]
    NoLiveMember,
}

/// Returns the index of the group called `name`, or 0 if `name` is `None`.
pub fn find_group(world: &World, name: Option<&str>) -> Result<usize, Problem> {
    (!world.groups.is_empty()).ok_or_else(|| Problem::new("", MissingConsumer::NoGroup))?;
    name.map_or(Ok(0), |name| find_name("group", name, world.groups.iter().map(|group| &*group.name)))
}

/// Returns the index of the member called `name`, or of the live member that joined last if `name` is `None`.
pub fn find_member(group: &Group, name: Option<&str>) -> Result<usize, Problem> {
    match name {
        Some(name) => UnknownName::find_index("consumer", name, group.members.iter().map(|member| &*member.name))
            .map_err(|error| Problem::new("member", error)),
        None => group
            .members
            .iter()
            .rposition(Member::is_alive)
            .ok_or_else(|| Problem::new("", MissingConsumer::NoLiveMember)),
    }
}

/// Charges for a rebalance of `member_count` members, plus `search_work` for the log scans of offset resets.
fn charge_rebalance(world: &mut World, member_count: usize, search_work: u64) -> Result<(), CommandError> {
    Ok(charge_work(world, estimate_scan_work(world) + member_count as u64 * MEMBER_WORK + search_work)?)
}

pub fn add_group(world: &mut World, settings: &GroupSettings) -> Result<(), CommandError> {
    limits::GROUPS.check(world.groups.len() as u64 + 1)?;
    let name = settings.name.as_deref().unwrap_or("app");
    let mut group = Group::new(check_new_name("name", name, world.groups.iter().map(|group| &*group.name))?);
    configure_group(world, &mut group, settings)?;
    group.add_members(settings.consumers.unwrap_or(1));
    charge_rebalance(world, group.members.len(), world.budget.records)?;
    world.groups.push(group);
    world.range_readers.push(None);
    rebalance(world, world.groups.len() - 1, &[]);
    Ok(())
}

pub fn set_group(world: &mut World, settings: &GroupSettings) -> Result<(), CommandError> {
    let index = find_group(world, settings.name.as_deref()).map_err(|problem| problem.with_path("name"))?;
    let mut group = world.groups[index].clone();
    configure_group(world, &mut group, settings)?;
    let live_members: Vec<_> = (0..group.members.len()).filter(|&member| group.members[member].is_alive()).collect();
    let target_count = settings.consumers.map_or(live_members.len(), |count| count as usize);
    group.add_members(target_count.saturating_sub(live_members.len()) as u32);
    charge_rebalance(world, group.members.len(), world.budget.records)?;

    let old = core::mem::replace(&mut world.groups[index], group);
    let new = &world.groups[index];
    if (&old.topics, old.assignor, old.streams) != (&new.topics, new.assignor, new.streams)
        || target_count != live_members.len()
        || new.metadata_max_age_ms == 0 && new.has_stale_metadata(world.topics())
    {
        rebalance(world, index, live_members.get(target_count..).unwrap_or_default());
    }
    Ok(())
}

fn configure_group(world: &World, group: &mut Group, settings: &GroupSettings) -> Result<(), Problem> {
    limits::MEMBERS.check_field("consumers", settings.consumers.unwrap_or(0).into())?;
    if let Some(names) = &settings.topics {
        group.topics.clear();
        for name in names {
            let topic = find_topic(world, Some(name)).map_err(|problem| problem.with_path("topics"))?;
            (!group.topics.contains(&topic))
                .ok_or_else(|| Problem::invalid_text("topics", "no duplicate names", name))?;
            group.topics.push(topic);
        }
    }
    if let Some(speed) = settings.speed {
        group.speed = speed;
        group.members.iter_mut().for_each(|member| member.speed = speed);
    }
    update_setting(&mut group.assignor, settings.assignor);
    update_setting(&mut group.reset, settings.auto_offset_reset);
    update_setting(&mut group.reset_duration_ms, settings.reset_duration_ms);
    update_setting(&mut group.commit, settings.commit);
    update_setting(&mut group.metadata_max_age_ms, settings.metadata_max_age_ms);
    update_setting(&mut group.session_timeout_ms, settings.session_timeout_ms);
    update_setting(&mut group.streams, settings.streams);
    update_setting(&mut group.on_poison, settings.on_poison);

    let processor = &mut group.processor;
    let old_state_format = (processor.kind, processor.store_kind);
    update_setting(&mut processor.kind, settings.sink);
    update_setting(&mut processor.store_kind, settings.state);
    if old_state_format != (processor.kind, processor.store_kind) {
        processor.clear();
    }
    update_setting(&mut processor.fold_by, settings.fold_by);
    update_setting(&mut processor.idempotent, settings.idempotent);
    if settings.buffer.is_some() || settings.lateness_ms.is_some() {
        (processor.buffer, processor.lateness_ms) = (settings.buffer != Some(false), settings.lateness_ms);
    }

    let reads_ranges = group.topics.iter().any(|&topic| world.ranges(topic).is_some());
    match group.topics.len() {
        0 => Err(Problem::invalid_value("topics", "at least 1 topic", 0)),
        count @ 2.. if reads_ranges => Err(Problem::invalid_value("topics", "1 topic, because it is elastic", count)),
        _ if reads_ranges && group.streams => {
            Err(reject_field("streams", "Kafka Streams cannot read an elastic topic", true))
        }
        count @ (1 | 3..) if processor.kind == SinkKind::Join => {
            Err(Problem::invalid_value("topics", "2 topics for a join", count))
        }
        _ => Ok(()),
    }
}

pub fn add_member(world: &mut World, join: &Join) -> Result<(), CommandError> {
    let index = find_group(world, join.group.as_deref())?;
    let members = &world.groups[index].members;
    limits::MEMBERS.check(members.len() as u64 + 1)?;
    limits::NAME_BYTES.check_field("instanceId", join.instance_id.as_ref().map_or(0, |id| id.len() as u64))?;
    let check_name = |name| check_new_name("member", name, members.iter().map(|member| &*member.name));
    let name = join.member.as_deref().map(check_name).transpose()?;
    charge_rebalance(world, members.len(), 0)?;

    world.groups[index].add_members(1);
    if let Some(member) = world.groups[index].members.last_mut() {
        update_setting(&mut member.name, name);
        update_setting(&mut member.speed, join.speed);
        member.instance_id.clone_from(&join.instance_id);
    }
    rebalance(world, index, &[]);
    Ok(())
}

pub fn remove_member(world: &mut World, target: &MemberTarget) -> Result<(), CommandError> {
    let index = find_group(world, target.group.as_deref())?;
    let member = find_member(&world.groups[index], target.member.as_deref())?;
    charge_rebalance(world, world.groups[index].members.len(), 0)?;
    rebalance(world, index, &[member]);
    Ok(())
}

pub fn crash_member(world: &mut World, target: &MemberTarget) -> Result<(), CommandError> {
    let index = find_group(world, target.group.as_deref())?;
    let member = find_member(&world.groups[index], target.member.as_deref())?;
    charge_rebalance(world, world.groups[index].members.len(), 0)?;
    world.groups[index].members[member].crashed_at.get_or_insert(world.now_ms);
    if world.groups[index].session_timeout_ms == 0 {
        rebalance(world, index, &[]);
    }
    Ok(())
}

pub fn set_member_speed(world: &mut World, settings: &SetConsumer) -> Result<(), CommandError> {
    let index = find_group(world, settings.group.as_deref())?;
    let member = find_member(&world.groups[index], settings.member.as_deref())?;
    world.groups[index].members[member].speed = settings.speed;
    Ok(())
}

pub fn refresh_group(world: &mut World, target: &GroupTarget) -> Result<(), CommandError> {
    let index = find_group(world, target.group.as_deref())?;
    charge_rebalance(world, world.groups[index].members.len(), 0)?;
    if world.groups[index].has_stale_metadata(world.topics()) {
        rebalance(world, index, &[]);
    }
    Ok(())
}

/// Rebalances a group without its crashed members and those at the indices in `leaving`.
pub fn rebalance(world: &mut World, index: usize, leaving: &[usize]) {
    stream_changes(world);
    attach_range_reader(world, index);
    let group = &mut world.groups[index];
    for member in group.members.iter().filter(|member| !member.is_alive()) {
        world.recorder.emit(Event::Expelled { group: index, member: member.name.clone() });
    }
    group.rebalance(world.cluster.topics(), leaving);
    world.recorder.emit(match group.failure.clone() {
        Some(reason) => Event::Stopped { group: index, reason },
        None => Event::Rebalanced { group: index, generation: group.generation, outcome: group.last_rebalance },
    });
    let assigned: Vec<_> = group.members.iter().flat_map(|member| &member.owned).copied().collect();
    reset_new_partitions(world, index, assigned);
    stream_changes(world);
}

/// Creates or removes the group's [`RangeReader`] if the group is new or has changed topic.
fn attach_range_reader(world: &mut World, index: usize) {
    let topic = Some(world.groups[index].topics[0]).filter(|&topic| world.ranges(topic).is_some());
    if topic != world.range_reader(index).map(|reader| reader.topic) {
        world.range_readers[index] = topic.map(|topic| RangeReader { topic, ..RangeReader::default() });
        world.groups[index].reset_leases(topic.is_some());
        if let Some(topic) = topic {
            reset_new_partitions(world, index, (0..world.topics()[topic].partitions()).map(|range| (topic, range)));
        }
    }
}

/// Applies `auto.offset.reset` to those of `partitions` in which the group has no position.
fn reset_new_partitions(world: &mut World, index: usize, partitions: impl IntoIterator<Item = TopicPartition>) {
    for (topic, partition) in partitions {
        if !world.groups[index].has_started(world.cluster.log_id(topic, partition)) {
            reset_offset(world, index, (topic, partition), world.groups[index].reset);
        }
    }
}
