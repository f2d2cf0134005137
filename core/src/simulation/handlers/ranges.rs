//! Commands and timers of elastic topics: split, merge, batching, expiry and each group's progress.

use super::brokers::ReplicationUnavailable;
use super::consume::reset_offset;
use super::produce::{RecordTemplate, find_producer, refresh_producers};
use super::topics::find_topic;
use super::update_setting;
use crate::consumer::{Group, OffsetReset};
use crate::elastic::{
    ElasticTopic, Fault, POINTS, RangeEvent, RangeId, RangeReader, RangeWriter, RecordAccumulator, Reshard,
    ReshardError, hash_to_point,
};
use crate::error::Problem;
use crate::format::truncate_text;
use crate::kafka::{Change, Offset, Route};
use crate::limits;
use crate::prelude::*;
use crate::scenario::{BatchTarget, Merge, RangeSettings, Split, TopicSettings};
use crate::simulation::budget::{Cost, charge, charge_work, estimate_scan_work, estimate_transfer_work};
use crate::simulation::error::reject_field;
use crate::simulation::recorder::Recorder;
use crate::simulation::{CommandError, Event, World};

#[derive(Debug, thiserror::Error)]
#[error("no topic is elastic; give one `\"elastic\": {{}}` in `topics`")]
struct NoElasticTopic;

/// Returns the elastic topic called `name`, or the first one if `name` is `None`.
fn find_elastic_topic<'a>(world: &'a World, name: Option<&str>) -> Result<(usize, &'a ElasticTopic), Problem> {
    let Some(name) = name else { return world.elastic_topics().next().ok_or_else(|| Problem::new("", NoElasticTopic)) };
    let topic = find_topic(world, Some(name))?;
    Ok((topic, world.ranges(topic).ok_or_else(|| Problem::invalid_text("topic", "an elastic topic", name))?))
}

/// Splits `world` into the reader of group `index`, its topic's ranges and the group.
pub fn borrow_reader(world: &mut World, index: usize) -> Option<(&mut RangeReader, &ElasticTopic, &mut Group)> {
    let reader = world.range_readers[index].as_mut()?;
    let ranges = world.ranges[reader.topic].as_ref()?;
    Some((reader, ranges, &mut world.groups[index]))
}

fn borrow_writer(world: &mut World, topic: usize, producer_index: usize) -> Option<RangeWriter<'_, Recorder>> {
    let (ranges, producer) = (world.ranges[topic].as_mut()?, &mut world.producers[producer_index]);
    Some(RangeWriter {
        topic,
        ranges,
        cluster: &mut world.cluster,
        producer_index,
        producer,
        observer: &mut world.recorder,
    })
}

/// Creates the ranges of the topic that was just added, if it is elastic.
pub fn add_ranges(world: &mut World, topic: &TopicSettings) -> Result<(), Problem> {
    let Some(settings) = &topic.elastic else {
        world.ranges.push(None);
        return Ok(());
    };
    if world.cluster.replication.is_some() {
        return Err(Problem::new("elastic", ReplicationUnavailable::ElasticTopic));
    } else if topic.start_offsets.is_some() {
        return Err(reject_field("startOffsets", "the log of a range starts at offset 0", "a list"));
    } else if let Some(name) = &settings.topic {
        return Err(reject_field("elastic.topic", "it applies only to `setRanges`", truncate_text(name)));
    }
    limits::OPEN_RANGES.check_field("partitions", topic.partitions.into())?;
    settings.policy.unwrap_or_default().validate().map_err(|problem| problem.with_parent("elastic.policy"))?;
    world.ranges.push(Some(ElasticTopic::new(topic.partitions)));
    world.has_elastic_topics = true;
    configure_ranges(world, world.ranges.len() - 1, settings);
    Ok(())
}

pub fn set_ranges(world: &mut World, settings: &RangeSettings) -> Result<(), CommandError> {
    let (topic, _) = find_elastic_topic(world, settings.topic.as_deref())?;
    settings.policy.unwrap_or_default().validate().map_err(|problem| problem.with_parent("policy"))?;
    charge_work(world, estimate_scan_work(world))?;
    configure_ranges(world, topic, settings);
    Ok(())
}

fn configure_ranges(world: &mut World, topic: usize, settings: &RangeSettings) {
    let Some(ranges) = &mut world.ranges[topic] else { return };
    if let Some(faults) = &settings.faults {
        ranges.faults = Fault::ALL.into_iter().filter(|fault| faults.contains(fault)).collect();
    }
    update_setting(&mut ranges.retention_ms, settings.retention_ms);
    update_setting(&mut ranges.buddies_only, settings.buddies_only);
    if let Some(policy) = settings.policy {
        ranges.scaler.start_window(policy, world.now_ms, world.cluster.end_offsets(topic));
    }
}

/// Sends a record to its range. Returns `None` and does nothing if `topic` is not elastic.
pub fn send_record(world: &mut World, topic: usize, template: &RecordTemplate, change: Change) -> Option<RangeId> {
    world.ranges(topic)?;
    let point = match template.route {
        Route::Hash(hash) => hash_to_point(hash),
        Route::Keyless | Route::Explicit(_) => world.scheduler_random.below(POINTS),
    };
    world.budget.records += 1;
    let now_ms = world.now_ms as i32;
    let mut writer = borrow_writer(world, topic, template.producer.into())?;
    Some(writer.send(point, template.to_record(change, now_ms + writer.producer.clock_skew_ms, 0)))
}

pub fn set_batching(world: &mut World, target: &BatchTarget, enabled: bool) -> Result<(), CommandError> {
    let (topic, ranges) = find_elastic_topic(world, target.topic.as_deref())?;
    let producer = find_producer(world, target.producer.as_deref())?;
    charge_work(
        world,
        estimate_scan_work(world) + ranges.accumulators.get(producer).map_or(0, RecordAccumulator::record_count),
    )?;
    if let Some(mut writer) = borrow_writer(world, topic, producer) {
        writer.set_batching(enabled);
    }
    Ok(())
}

pub fn split_range(world: &mut World, split: &Split) -> Result<(), CommandError> {
    let (topic, ranges) = find_elastic_topic(world, split.topic.as_deref())?;
    if let Some(point) = split.at.filter(|&point| point >= POINTS) {
        return Err(ReshardError::NoSuchPoint(point).into());
    }
    let range = match (split.range, split.key.as_deref(), split.at) {
        (Some(_), Some(key), _) => return Err(reject_field("key", "`range` is given", truncate_text(key)).into()),
        (Some(range), None, _) => range,
        (None, Some(key), _) => match world.producers[0].route(Some(key))? {
            Route::Hash(hash) => ranges.lineage.find_open_range(hash_to_point(hash)),
            Route::Keyless | Route::Explicit(_) => {
                return Err(Problem::invalid_text("key", "a key that is hashed", key).into());
            }
        },
        (None, None, Some(point)) => ranges.lineage.find_open_range(point),
        (None, None, None) => return Err(Problem::invalid_value("", "one of `range`, `key` and `at`", "none").into()),
    };
    charge_and_reshard(world, topic, &ranges.lineage.plan_split(range, split.at)?)
}

pub fn merge_ranges(world: &mut World, merge: &Merge) -> Result<(), CommandError> {
    let (topic, ranges) = find_elastic_topic(world, merge.topic.as_deref())?;
    charge_and_reshard(world, topic, &ranges.lineage.plan_merge(merge.ranges[0], merge.ranges[1], ranges.buddies_only)?)
}

fn charge_and_reshard(world: &mut World, topic: usize, reshard: &Reshard) -> Result<(), CommandError> {
    charge(
        world,
        Cost { logs: reshard.children.len() as u64, work: estimate_transfer_work(world), ..Cost::default() },
    )?;
    apply_reshard(world, topic, reshard, false);
    Ok(())
}

fn apply_reshard(world: &mut World, topic: usize, reshard: &Reshard, by_policy: bool) {
    let Some(ranges) = &mut world.ranges[topic] else { return };
    world.cluster.add_partitions(topic, reshard.children.len() as u32);
    let children = ranges.lineage.apply(reshard, world.now_ms);
    ranges.scaler.register_reshard(reshard, world.now_ms, world.cluster.end_offsets(topic));
    // A group discovers children at the end of their parent, so it reads them from their first record.
    for group in world.groups.iter_mut().filter(|group| group.topics[0] == topic) {
        children.iter().for_each(|child| group.start_at(world.cluster.log_id(topic, child.0), Offset(0)));
    }
    refresh_producers(world, false);
    let (parents, children) = (reshard.parents.clone(), children.into_iter().zip(reshard.children.clone()).collect());
    world.recorder.emit(Event::Range(RangeEvent::Resharded { topic, parents, children, by_policy }));
}

/// Expires ranges, runs split policies and advances every group. Returns whether a group started a range.
pub fn reconcile_ranges(world: &mut World) -> bool {
    for topic in 0..world.ranges.len() {
        let now_ms = world.now_ms;
        let Some(ranges) = &mut world.ranges[topic] else { continue };
        if ranges.next_timer_ms().is_none_or(|due_ms| due_ms > now_ms) {
            continue;
        }
        for range in ranges.lineage.expire_ranges(now_ms, ranges.retention_ms) {
            world.cluster.delete_records(world.cluster.log_id(topic, range.0));
            world.recorder.emit(Event::Range(RangeEvent::Expired { topic, range }));
        }
        if ranges.scaler.due_ms().is_some_and(|due_ms| due_ms <= now_ms)
            && let Some(reshard) =
                ranges.scaler.end_window(&ranges.lineage, now_ms, world.cluster.end_offsets(topic), ranges.buddies_only)
            && limits::LOGS.check(world.cluster.logs().len() as u64 + 2).is_ok()
        {
            apply_reshard(world, topic, &reshard, true);
        }
    }
    (0..world.groups.len()).fold(false, |has_started, group| advance_reader(world, group) | has_started)
}

/// Starts and finishes every range that group `index` can. Parents precede their children in a lineage, so one pass
/// crosses any number of empty generations. Returns whether it started a range.
pub fn advance_reader(world: &mut World, index: usize) -> bool {
    let Some(&RangeReader { topic, .. }) = world.range_reader(index) else { return false };
    let (mut state_owners, mut has_started) = (Vec::new(), false);
    for range in (0..world.topics()[topic].partitions()).map(RangeId) {
        if let Some((reader, ranges, group)) = borrow_reader(world, index)
            && let Some(entities) = reader.try_start(ranges, group, range, &state_owners)
        {
            has_started = true;
            let starts_at_latest = ranges.has_fault(Fault::ChildrenAtLatest);
            if !ranges.lineage[range].parents.is_empty() {
                world.recorder.emit(Event::Range(RangeEvent::Started { group: index, range, entities }));
                if starts_at_latest {
                    reset_offset(world, index, (topic, range.0), OffsetReset::Latest);
                }
            }
        }
        if let (Some(reader), Some(ranges)) = (&mut world.range_readers[index], &world.ranges[topic])
            && let Some((lost, holder)) = reader.try_finish(ranges, &mut world.groups[index], &world.cluster, range)
        {
            state_owners.extend(holder.map(|member| (range, member)));
            world.recorder.emit(Event::Range(RangeEvent::Finished { group: index, range, lost }));
        }
    }
    has_started
}
