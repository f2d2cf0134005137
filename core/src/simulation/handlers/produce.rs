//! Producer commands, and the write path from a change in the source database to a record in a log.

use super::topics::find_topic;
use super::{apply_atomically, check_new_name, find_name, ranges, update_setting};
use crate::elastic::WriteObserver;
use crate::error::Problem;
use crate::format::truncate_text;
use crate::kafka::{Change, LogId, NameId, ProducedRecord, Producer, Record, Route};
use crate::limits;
use crate::prelude::*;
use crate::random::Random;
use crate::scenario::{DualPublish, ProducerSettings, ProducerTarget, Write};
use crate::simulation::budget::{Cost, charge};
use crate::simulation::error::{check_positive, reject_field};
use crate::simulation::setup::FIRST_PRODUCER_STREAM;
use crate::simulation::stream::stream_high_watermark;
use crate::simulation::{CommandError, Event, World};

/// The fields of a record that do not depend on the change, computed once for each key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RecordTemplate {
    pub entity: NameId,
    key: Option<NameId>,
    pub route: Route,
    pub producer: u8,
    encoding: u8,
}

/// The partition of a record, with the producer's clock and topic epoch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Destination {
    partition: u32,
    log: LogId,
    time_ms: i32,
    epoch: u16,
}

impl RecordTemplate {
    #[inline]
    pub fn new(world: &World, entity: NameId, key: Option<NameId>, route: Route, producer: usize) -> Self {
        let encoding = world.encodings.iter().position(|&encoding| encoding == world.producers[producer].encoding);
        Self { entity, key, route, producer: producer as u8, encoding: encoding.unwrap_or(0) as u8 }
    }

    #[inline(always)]
    pub fn to_record(self, change: Change, time_ms: i32, epoch: u16) -> Record {
        Record::new(self.entity, self.key, change, time_ms, self.encoding, epoch)
    }
}

/// Returns the index of the producer called `name`, or 0 if `name` is `None`.
#[inline]
pub fn find_producer(world: &World, name: Option<&str>) -> Result<usize, Problem> {
    name.map_or(Ok(0), |name| find_name("producer", name, world.producers.iter().map(|producer| &*producer.name)))
}

/// Returns the indices of the producers in a `producers` field, or the first producer if it is absent or empty.
pub fn find_producers(world: &World, names: Option<&[String]>) -> Result<Vec<usize>, Problem> {
    let Some(names @ [_, ..]) = names else { return Ok(vec![0]) };
    names
        .iter()
        .map(|name| find_producer(world, Some(name)).map_err(|problem| problem.with_path("producers")))
        .collect()
}

pub fn add_producer(world: &mut World, settings: &ProducerSettings) -> Result<(), Problem> {
    let name = settings.name.as_deref().unwrap_or("producer");
    let name = check_new_name("name", name, world.producers.iter().map(|producer| &*producer.name))?;
    let index = world.producers.len();
    world.producers.push(Producer::new(name, Random::new(world.seed, FIRST_PRODUCER_STREAM + index as u64)));
    configure_producer(world, index, settings)
}

pub fn add_producer_atomically(world: &mut World, settings: &ProducerSettings) -> Result<(), CommandError> {
    limits::PARTS.check(world.producers.len() as u64 + 1)?;
    apply_atomically(world, |world| add_producer(world, settings))
}

pub fn set_producer(world: &mut World, settings: &ProducerSettings) -> Result<(), CommandError> {
    let index = find_producer(world, settings.name.as_deref()).map_err(|problem| problem.with_path("name"))?;
    Ok(configure_producer(world, index, settings)?)
}

/// New settings need a restart, so the producer also refreshes its metadata.
fn configure_producer(world: &mut World, index: usize, settings: &ProducerSettings) -> Result<(), Problem> {
    check_positive("batchRecords", settings.batch_records)?;
    limits::SKEW_MS.check_field("clockSkewMs", settings.clock_skew_ms.unwrap_or(0).unsigned_abs().into())?;
    let producer = &mut world.producers[index];
    let encoding = settings.encoding.unwrap_or(producer.encoding);
    if !world.encodings.contains(&encoding) {
        limits::ENCODINGS.check_field("encoding", world.encodings.len() as u64 + 1)?;
        world.encodings.push(encoding);
    }
    producer.encoding = encoding;
    update_setting(&mut producer.client, settings.client);
    update_setting(&mut producer.clock_skew_ms, settings.clock_skew_ms);
    update_setting(&mut producer.metadata_max_age_ms, settings.metadata_max_age_ms);
    update_setting(&mut producer.batch_records, settings.batch_records);
    update_setting(&mut producer.acks, settings.acks);
    producer.refresh(world.cluster.topics());
    Ok(())
}

pub fn refresh_producer(world: &mut World, target: &ProducerTarget) -> Result<(), CommandError> {
    let index = find_producer(world, target.producer.as_deref())?;
    world.producers[index].refresh(world.cluster.topics());
    Ok(())
}

/// Refreshes the producers that cache no metadata or, with `all_producers`, every producer.
pub fn refresh_producers(world: &mut World, all_producers: bool) {
    for producer in world.producers.iter_mut().filter(|producer| all_producers || producer.metadata_max_age_ms == 0) {
        producer.refresh(world.cluster.topics());
    }
}

pub fn set_mirror(world: &mut World, dual: &DualPublish) -> Result<(), CommandError> {
    let from = find_topic(world, dual.topic.as_deref())?;
    let to = dual
        .to
        .as_deref()
        .map(|name| find_topic(world, Some(name)))
        .transpose()
        .map_err(|problem| problem.with_path("to"))?;
    if to == Some(from) {
        return Err(Problem::invalid_text("to", "a topic other than `topic`", &world.topics()[from].name).into());
    }
    world.mirrors.retain(|&(topic, _)| topic != from);
    world.mirrors.extend(to.map(|to| (from, to)));
    Ok(())
}

pub fn write_row(world: &mut World, write: &Write, deleted: bool) -> Result<(), CommandError> {
    let topic = find_topic(world, write.topic.as_deref())?;
    let producer = find_producer(world, write.producer.as_deref())?;
    let key = write.key.as_deref();
    let Some(entity) = write.entity.as_deref().or(key) else {
        return Err(Problem::invalid_value("key", "a key, or an `entity` for a record with no key", "neither").into());
    };
    if let Some(value) = write.value.as_ref().filter(|_| deleted) {
        return Err(reject_field("value", "a delete produces a tombstone", truncate_text(&value.0)).into());
    }
    let name_bytes = entity.len().max(key.map_or(0, str::len)) as u64;
    limits::KEY_BYTES.check_field("key", name_bytes)?;
    let mut route = world.producers[producer].route(key)?;
    if let Some(partition) = write.partition {
        world
            .ranges(topic)
            .is_none()
            .ok_or_else(|| reject_field("partition", "an elastic topic routes by key", partition))?;
        let partition_count = world.producers[producer].known_partitions(topic);
        (partition < partition_count).ok_or(CommandError::UnknownPartition { partition, partition_count })?;
        route = Route::Explicit(partition);
    }
    charge(world, Cost { records: 1, names: 1, name_bytes, ..Cost::default() })?;

    let entity = world.source.names.intern(entity);
    let key = if write.entity.is_some() { key.map(|key| world.source.names.intern(key)) } else { Some(entity) };
    let change = world.source.change_row(entity, deleted);
    if let Some(value) = &write.value {
        world.source.values.push(change.sequence, &value.0);
    }
    send_record(world, topic, &RecordTemplate::new(world, entity, key, route, producer), change);
    Ok(())
}

pub fn write_poison(world: &mut World, write: &Write) -> Result<(), CommandError> {
    write_row(world, write, false)?;
    world.source.poison.push(world.source.last_sequence());
    Ok(())
}

/// Returns whether a write is a plain append: there are no brokers, ranges or mirrors.
#[inline(always)]
pub fn is_direct_write(world: &World) -> bool {
    world.cluster.replication.is_none() && world.mirrors.is_empty() && !world.has_elastic_topics
}

/// Sends one record, and returns its partition in `topic`.
#[inline(always)]
pub fn send_record(world: &mut World, topic: usize, template: &RecordTemplate, change: Change) -> u32 {
    if !is_direct_write(world) {
        let partition = send_through_broker(world, topic, *template, change);
        world.mirror_topic(topic).map(|mirror| send_through_broker(world, mirror, *template, change));
        return partition;
    }
    let destination = select_destination(world, topic, template);
    append_record(world, topic, template, destination, change);
    destination.partition
}

#[inline(always)]
pub fn select_destination(world: &mut World, topic: usize, template: &RecordTemplate) -> Destination {
    let producer = &mut world.producers[usize::from(template.producer)];
    let partition = producer.select_partition(topic, template.route);
    let (log, time_ms) = (world.cluster.log_id(topic, partition), world.now_ms as i32 + producer.clock_skew_ms);
    Destination { partition, log, time_ms, epoch: producer.known_epoch(topic) }
}

#[inline(always)]
pub fn append_record(
    world: &mut World,
    topic: usize,
    template: &RecordTemplate,
    destination: Destination,
    change: Change,
) {
    let Destination { partition, log, time_ms, epoch } = destination;
    let record = template.to_record(change, time_ms, epoch);
    let offset = world.cluster.append(log, record);
    world.budget.records += 1;
    let (producer, route) = (template.producer.into(), template.route);
    world.recorder.on_produced(ProducedRecord { producer, route, topic, partition, log, offset, record });
}

#[cold]
fn send_through_broker(world: &mut World, topic: usize, mut template: RecordTemplate, change: Change) -> u32 {
    if let Some(range) = ranges::send_record(world, topic, &template, change) {
        return range.0;
    }
    let producer = &world.producers[usize::from(template.producer)];
    let (acks, partition_count) = (producer.acks, producer.known_partitions(topic));
    if let Route::Explicit(partition) = &mut template.route {
        // The partition was validated for the command's topic, and a mirror topic can have fewer.
        *partition %= partition_count;
    }
    let mut destination = select_destination(world, topic, &template);
    if let (Some(replication), Route::Keyless) = (world.cluster.replication(), template.route) {
        let logs = &world.topics()[topic].logs;
        destination.partition = replication.find_online_partition(logs, destination.partition, partition_count);
        destination.log = logs[destination.partition as usize];
    }
    let Destination { partition, log, .. } = destination;
    let offset = world.cluster.log(log).end();
    if let Some(replication) = &mut world.cluster.replication
        && let Err(error) = replication.replicate_write((topic, log, offset), acks, world.now_ms)
    {
        world.budget.records += 1;
        if world.recorder.is_tracing(template.entity) {
            world.recorder.emit_record_event(Event::WriteFailed { topic, partition, entity: template.entity, error });
        }
    } else {
        append_record(world, topic, &template, destination, change);
        stream_high_watermark(world, (topic, partition));
    }
    partition
}
