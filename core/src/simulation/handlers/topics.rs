//! Commands that create, resize, compact and pad topics.

use super::{apply_atomically, brokers, check_new_name, groups, produce, ranges};
use crate::error::Problem;
use crate::input::check_partition_count;
use crate::kafka::Offset;
use crate::limits;
use crate::scenario::{Grow, Pad, Recreate, TopicSettings, TopicTarget};
use crate::simulation::budget::{Cost, charge, charge_work};
use crate::simulation::error::check_positive;
use crate::simulation::{CommandError, Event, World};

/// Kafka's default `delete.retention.ms`.
const DEFAULT_DELETE_RETENTION_MS: u32 = 86_400_000;

/// The work units of compacting one record, which takes two hash table lookups.
const COMPACTION_WORK: u64 = 16;

/// Returns the index of the topic in a command's `topic` field.
#[inline]
pub fn find_topic(world: &World, name: Option<&str>) -> Result<usize, Problem> {
    world.cluster.find_topic(name).map_err(|error| Problem::new("topic", error))
}

/// [`find_topic`] for a command that is not modelled for elastic topics.
fn find_fixed_topic(world: &World, name: Option<&str>) -> Result<usize, Problem> {
    let topic = find_topic(world, name)?;
    let expected = "a topic with fixed partitions (an elastic topic is resized by `split` and `merge`)";
    world
        .ranges(topic)
        .is_none()
        .ok_or_else(|| Problem::invalid_text("topic", expected, &world.topics()[topic].name))?;
    Ok(topic)
}

pub fn add_topic(world: &mut World, settings: &TopicSettings) -> Result<(), Problem> {
    let name = check_new_name("name", &settings.name, world.topics().iter().map(|topic| &*topic.name))?;
    check_partition_count("partitions", settings.partitions, limits::PARTITIONS)?;
    charge(world, Cost { logs: settings.partitions.into(), ..Cost::default() })
        .map_err(|error| Problem::new("partitions", error))?;
    let start_offsets = settings.start_offsets.as_deref().unwrap_or(&[0]);
    if start_offsets.len() != 1 && start_offsets.len() != settings.partitions as usize {
        let expected = format_args!("1 offset, or one for each of the {} partitions", settings.partitions);
        return Err(Problem::invalid_value("startOffsets", expected, start_offsets.len()));
    }
    let max_offset = start_offsets.iter().copied().max().unwrap_or(0);
    limits::OFFSET.check_field("startOffsets", max_offset)?;
    world.budget.max_initial_offset = world.budget.max_initial_offset.max(max_offset);
    brokers::add_durability(world, settings)?;
    let start_offsets = start_offsets.iter().copied().map(Offset).cycle().take(settings.partitions as usize);
    world.cluster.add_topic(name, start_offsets, settings.delete_retention_ms.unwrap_or(DEFAULT_DELETE_RETENTION_MS));
    ranges::add_ranges(world, settings)
}

pub fn add_topic_atomically(world: &mut World, settings: &TopicSettings) -> Result<(), CommandError> {
    limits::PARTS.check(world.topics().len() as u64 + 1)?;
    apply_atomically(world, |world| add_topic(world, settings))?;
    produce::refresh_producers(world, true);
    propagate_metadata(world, false);
    Ok(())
}

pub fn grow_topic(world: &mut World, grow: &Grow) -> Result<(), CommandError> {
    let topic = find_fixed_topic(world, grow.topic.as_deref())?;
    let added_count = world.topics()[topic].count_added_partitions(grow.to)?;
    limits::PARTITIONS.check_field("to", grow.to.into())?;
    charge_new_epoch(world, topic, added_count)?;
    world.cluster.add_partitions(topic, added_count);
    world.recorder.emit(Event::Grew { topic, from: grow.to - added_count, to: grow.to });
    propagate_metadata(world, false);
    Ok(())
}

pub fn recreate_topic(world: &mut World, recreate: &Recreate) -> Result<(), CommandError> {
    let topic = find_fixed_topic(world, recreate.topic.as_deref())?;
    check_positive("partitions", recreate.partitions)?;
    let partitions = recreate.partitions.unwrap_or(world.topics()[topic].partitions());
    limits::PARTITIONS.check_field("partitions", partitions.into())?;
    charge_new_epoch(world, topic, partitions)?;
    world.cluster.recreate_topic(topic, partitions);
    world.recorder.emit(Event::Recreated { topic, partitions });
    // A request to the deleted topic fails, and the failure makes every client refresh its metadata.
    propagate_metadata(world, true);
    Ok(())
}

fn charge_new_epoch(world: &mut World, topic: usize, added_count: u32) -> Result<(), CommandError> {
    limits::EPOCHS.check(u64::from(world.topics()[topic].epoch) + 1)?;
    Ok(charge(world, Cost { logs: added_count.into(), ..Cost::default() })?)
}

pub fn compact_topic(world: &mut World, target: &TopicTarget) -> Result<(), CommandError> {
    let topic = find_fixed_topic(world, target.topic.as_deref())?;
    charge_work(
        world,
        world.cluster.partitions(topic).map(|(_, log)| (1 + log.record_count()) * COMPACTION_WORK).sum(),
    )?;
    let removed = world.cluster.compact_topic(topic, world.now_ms);
    world.recorder.emit(Event::Compacted { topic, removed });
    Ok(())
}

pub fn pad_topic(world: &mut World, pad: &Pad) -> Result<(), CommandError> {
    let topic = find_fixed_topic(world, pad.topic.as_deref())?;
    let end_offset = pad.to.or(world.cluster.end_offsets(topic).into_iter().max()).unwrap_or(0);
    limits::OFFSET.check_field("to", end_offset)?;
    charge_work(world, world.topics()[topic].partitions().into())?;
    world.budget.max_initial_offset = world.budget.max_initial_offset.max(end_offset);
    let filler = world.cluster.pad_topic(topic, Offset(end_offset), pad.all == Some(true));
    world.filler_count = world.filler_count.saturating_add(filler);
    world.recorder.emit(Event::Padded { topic, filler });
    propagate_metadata(world, false);
    Ok(())
}

/// Updates the brokers, and the clients that cache no metadata. With `all_clients`, it updates the others too.
fn propagate_metadata(world: &mut World, all_clients: bool) {
    produce::refresh_producers(world, all_clients);
    brokers::reconcile_replicas(world);
    for index in 0..world.groups.len() {
        let group = &world.groups[index];
        if (all_clients || group.metadata_max_age_ms == 0) && group.has_stale_metadata(world.topics()) {
            groups::rebalance(world, index, &[]);
        }
    }
}
