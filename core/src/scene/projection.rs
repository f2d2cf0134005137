//! Projects a world into a [`SceneModel`].

use super::model::*;
use crate::elastic::RangeId;
use crate::format::truncate_text;
use crate::kafka::{Log, LogId, NameId, Offset, Route, Sequence};
use crate::prelude::*;
use crate::simulation::{Health, World};
use crate::sink::{Connector, IndexEntry, VersionSource};
use crate::template::Resize;
use crate::template::queries::compute_key_hash;

/// The maximum number of keys that are drawn individually.
pub const MAX_DRAWN_KEYS: usize = 24;

/// The length of [`PartitionModel::tail`].
const TAIL_LENGTH: u64 = 4;

/// What is constant while one step plays: the keys that are drawn, and how values are labelled.
#[derive(Clone, Debug)]
pub struct SceneProjection {
    keys: Vec<SceneKey>,
    currency: Option<String>,
    /// The revision of each change, indexed by [`Sequence`]. It is 0 for a change that is in no log.
    revisions: Vec<u32>,
}

impl SceneProjection {
    /// Selects the followed key and evenly spaced rows of `end`. It is valid from `start` to `end` of one run.
    pub fn new(start: &World, end: &World, resize: Resize, currency: Option<&str>) -> Self {
        let others = || end.source().rows().map(|(entity, _)| entity).filter(|&entity| Some(entity) != end.followed());
        let (row_count, capacity) = (others().count(), MAX_DRAWN_KEYS - usize::from(end.followed().is_some()));
        let sample = others().enumerate().filter(|(index, _)| index * capacity % row_count < capacity);
        let describe_key = |entity| {
            let (name, hash) = (end.names().get(entity), compute_key_hash(end, entity));
            SceneKey {
                entity,
                name: name.into(),
                is_followed: Some(entity) == end.followed(),
                bytes: end.producers()[0].encoding.encode(name).unwrap_or_default().into(),
                hash,
                partitions: hash.map(|hash| (hash % resize.from, hash % resize.to)),
            }
        };
        let mut revisions = alloc::vec![0; end.source().last_sequence().0 as usize + 1];
        for log in start.cluster().logs().iter().chain(end.cluster().logs()) {
            log.read(log.start()).for_each(|(_, record)| revisions[record.sequence.0 as usize] = record.revision.0);
        }
        let keys = end.followed().into_iter().chain(sample.map(|(_, entity)| entity)).map(describe_key).collect();
        Self { keys, currency: currency.map(truncate_text), revisions }
    }

    /// Returns the keys that are drawn. The followed key is first.
    pub fn keys(&self) -> &[SceneKey] {
        &self.keys
    }

    pub fn find_key(&self, entity: NameId) -> Option<usize> {
        self.keys.iter().position(|key| key.entity == entity)
    }

    /// Returns the `value` of a write command. Any other change is labelled by its revision: as a price if the scenario
    /// has a `currency`, such that revisions less than 89 apart have different prices.
    pub fn get_content(&self, world: &World, entity: NameId, change: Sequence, is_deleted: bool) -> Content {
        let revision = self.revisions.get(change.0 as usize).copied().unwrap_or(0);
        Content::Value(match (world.values().get(change), &self.currency) {
            _ if is_deleted => return Content::Deleted,
            (Some(value), _) => truncate_text(value),
            (None, _) if revision == 0 => format!("#{}", change.0),
            (None, Some(currency)) => {
                format!("{currency}{}", 11 + (entity.index() as u64 * 37 + u64::from(revision) * 29) % 89)
            }
            (None, None) => format!("v{revision}"),
        })
    }

    pub fn project(&self, world: &World) -> SceneModel {
        let topic = world.sinks().first().map_or(0, |sink| sink.topic);
        let producers = world.producers().iter().map(|producer| {
            let partition_count = producer.known_partitions(topic);
            let route = self.keys.first().and_then(|key| producer.route(Some(&key.name)).ok());
            let placement = match route.filter(|_| world.ranges(topic).is_none()) {
                Some(Route::Hash(hash)) => hash.checked_rem(partition_count),
                _ => None,
            };
            let placement = placement.map(|partition| Placement { key: 0, topic, partition });
            ProducerModel { name: truncate_text(&producer.name), partition_count, placement }
        });
        let topics = world.topics().iter().enumerate().map(|(index, topic)| TopicModel {
            name: truncate_text(&topic.name),
            original_partition_count: topic.original_partitions,
            partitions: (0..)
                .zip(world.cluster().partitions(index))
                .map(|(partition, (id, log))| self.project_partition(world, (index, partition), id, log))
                .collect(),
        });
        SceneModel {
            time_ms: world.now_ms(),
            producers: producers.collect(),
            topics: topics.collect(),
            brokers: world.cluster().replication().map_or_default(|replication| replication.brokers.clone()),
            groups: project_groups(world),
            index: world.sinks().first().map(|sink| self.project_index(world, sink)),
        }
    }

    fn project_partition(
        &self,
        world: &World,
        (topic, partition): (usize, u32),
        id: LogId,
        log: &Log,
    ) -> PartitionModel {
        let (cluster, trace) = (world.cluster(), world.followed_trace());
        let sink = world.sinks().first().filter(|sink| sink.topic == topic);
        let replica_set = cluster.replication().map(|replication| replication.replicas(id));
        let describe_entry = |offset| {
            let record = log.record_at(Offset(offset));
            LogEntry {
                offset,
                key: record.and_then(|record| self.find_key(record.entity)),
                content: record.map_or_default(|record| {
                    self.get_content(world, record.entity, record.sequence, record.is_tombstone())
                }),
                is_unread: sink.is_some_and(|sink| offset >= sink.positions.next(id).0),
            }
        };
        let tail_length = if trace.latest.is_some_and(|latest| latest.log == id) { TAIL_LENGTH } else { 0 };
        let followed = [trace.latest, trace.previous_log].into_iter().flatten().find(|record| record.log == id);
        let range = world.ranges(topic).map(|ranges| &ranges.lineage[RangeId(partition)]);
        PartitionModel {
            end_offset: log.end().0,
            record_count: log.record_count(),
            high_watermark: cluster.high_watermark(id).0,
            sink_lag: sink.map_or(0, |sink| cluster.lag(&sink.positions, id)),
            followed_offset: followed.map(|record| record.offset.0),
            tail: (log.end().0.saturating_sub(tail_length).max(log.start().0)..log.end().0)
                .map(describe_entry)
                .collect(),
            leader: replica_set.and_then(|set| set.leader),
            replicas: replica_set.map_or_default(|set| set.replicas.clone()),
            range: range.map(|range| (range.bounds, range.status)),
        }
    }

    fn project_index(&self, world: &World, sink: &Connector) -> IndexModel {
        let mut unread_counts = alloc::vec![0_u32; world.names().count()];
        for (id, log) in world.cluster().partitions(sink.topic) {
            // A record at or above the high watermark does not count as lag.
            let high_watermark = world.cluster().high_watermark(id);
            log.read(sink.positions.next(id))
                .take_while(|(offset, _)| *offset < high_watermark)
                .for_each(|(_, record)| unread_counts[record.entity.index()] += 1);
        }
        // A document is pending if the only changes that it lacks are unread.
        let is_pending = |entity: NameId| {
            let stored = sink.index.entry(entity, world.now_ms()).stored();
            let revision = stored.and_then(|(_, change)| self.revisions.get(change.0 as usize)).copied().unwrap_or(0);
            let unread_count = unread_counts.get(entity.index()).copied().unwrap_or(0);
            unread_count > 0 && world.source().row(entity).is_some_and(|row| revision + unread_count >= row.revision.0)
        };
        let describe_document = |&SceneKey { entity, .. }: &SceneKey| {
            let entry = sink.index.entry(entity, world.now_ms());
            let is_deleted = matches!(entry, IndexEntry::Marker { .. });
            DocumentModel {
                content: entry
                    .stored()
                    .map_or_default(|(_, change)| self.get_content(world, entity, change, is_deleted)),
                source_content: (world.source().row(entity))
                    .map_or_default(|row| self.get_content(world, entity, row.sequence, row.deleted)),
                version: entry
                    .stored()
                    .map(|(version, _)| version)
                    .filter(|_| sink.version_source != VersionSource::None),
                health: world.check_document(sink, entity).filter(|_| !is_pending(entity)),
            }
        };
        let count_row = |(row_count, wrong_count), (entity, health): (_, Health)| {
            (row_count + 1, wrong_count + u32::from(health.is_wrong() && !is_pending(entity)))
        };
        let (row_count, wrong_count) = world.check_documents(sink).fold((0, 0), count_row);
        let lag = sink.summarize_lag(world.cluster()).total;
        IndexModel {
            name: truncate_text(&sink.name),
            version_source: sink.version_source,
            version_type: sink.version_type,
            documents: self.keys.iter().map(describe_document).collect(),
            followed_delivery: world.followed_trace().delivery,
            lag,
            is_keeping_up: lag <= sink.speed.into(),
            failed_write_count: world.cluster().replication().map_or(0, |replication| replication.metrics.failed),
            row_count,
            wrong_count,
        }
    }
}

fn project_groups(world: &World) -> Vec<GroupModel> {
    let groups = world.groups().iter().map(|group| {
        let members = group.members.iter().map(|member| MemberModel {
            name: truncate_text(&member.name),
            is_alive: member.is_alive(),
            speed: member.speed,
            assignment: member.owned.clone(),
        });
        let positions = group.subscribed_partitions(world.cluster()).map(|(topic, partition, log)| GroupPosition {
            topic,
            partition,
            next_offset: group.positions.next(log).0,
            committed_offset: group.positions.committed(log).0,
        });
        GroupModel { name: truncate_text(&group.name), members: members.collect(), positions: positions.collect() }
    });
    groups.collect()
}
