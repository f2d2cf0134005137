//! Queries of a world that facts, scenes and event text share. `topic` and `group` are indexes into the world's lists.

use crate::elastic::{Phase, RangeId, hash_to_point};
use crate::format::truncate_text;
use crate::kafka::{NameId, Record, Route};
use crate::prelude::*;
use crate::simulation::World;

/// A change of the first topic's partition count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resize {
    pub from: u32,
    pub to: u32,
}

impl Resize {
    /// Returns the first topic's original and current partition counts.
    pub fn from_world(world: &World) -> Self {
        Self { from: world.topics()[0].original_partitions, to: world.topics()[0].partitions() }
    }

    /// Returns whether the first producer's hash maps `key` to different partitions under `from` and `to`.
    pub fn is_key_moved(self, world: &World, key: NameId) -> bool {
        compute_key_hash(world, key).is_some_and(|hash| hash % self.from != hash % self.to)
    }

    pub(crate) fn count_moved_rows(self, world: &World) -> u32 {
        world.source().rows().filter(|&(key, _)| self.is_key_moved(world, key)).count() as u32
    }
}

/// Returns the first producer's hash of `key`, or `None` if that producer does not route `key` by hash.
pub(crate) fn compute_key_hash(world: &World, key: NameId) -> Option<u32> {
    match world.producers()[0].route(Some(world.names().get(key))) {
        Ok(Route::Hash(hash)) => Some(hash),
        _ => None,
    }
}

/// Returns the followed key's point in the key space of an elastic topic.
pub(crate) fn compute_followed_point(world: &World) -> Option<u32> {
    compute_key_hash(world, world.followed()?).map(hash_to_point)
}

/// Returns the index of the first group that subscribes to `topic`.
pub(crate) fn find_first_group(world: &World, topic: usize) -> Option<usize> {
    world.groups().iter().position(|group| group.topics.contains(&topic))
}

/// Returns the original and the current partition or range number of `key`.
pub(crate) fn locate_key(world: &World, topic: usize, key: NameId) -> Option<(u32, u32)> {
    let hash = compute_key_hash(world, key)?;
    let (point, fixed) = (hash_to_point(hash), &world.topics()[topic]);
    Some(match world.ranges(topic).map(|elastic| &elastic.lineage) {
        Some(lineage) => (lineage.find_range_in_epoch(0, point).0, lineage.find_open_range(point).0),
        None => (hash % fixed.original_partitions, hash % fixed.partitions()),
    })
}

/// Counts the offsets that `group` has not read in the ranges that are in `phase`.
pub(super) fn count_unread(world: &World, group: usize, phase: Phase) -> u64 {
    let Some(reader) = world.range_reader(group) else { return 0 };
    let logs = (0..).map(RangeId).zip(world.cluster().partitions(reader.topic));
    let logs = logs.filter(|&(range, _)| reader.progress.phase(range) == phase);
    logs.map(|(_, (id, log))| log.end().0 - world.groups()[group].positions.next(id).0).sum()
}

/// Counts the unread records that `group` will still read.
pub(crate) fn count_pending(world: &World, group: usize) -> u64 {
    match world.range_reader(group) {
        Some(_) => count_unread(world, group, Phase::Waiting) + count_unread(world, group, Phase::Reading),
        None => world.groups()[group].summarize_lag(world.cluster()).total,
    }
}

/// Counts the records that `group` will never read: skipped, expired, or written to a range that it had finished.
pub(crate) fn count_never_read(world: &World, group: usize) -> u64 {
    let expired_count = world.range_reader(group).map_or(0, |reader| reader.progress.expired_unread);
    world.groups()[group].metrics.skipped + expired_count + count_unread(world, group, Phase::Finished)
}

/// Formats range names as `r3, r4`.
pub(crate) fn format_ranges(ranges: impl Iterator<Item = RangeId>) -> String {
    ranges.map(|range| range.to_string()).collect::<Vec<_>>().join(", ")
}

/// Formats `partition` as `P3`, or as `r3` if `topic` is elastic.
pub(crate) fn format_log_name(world: &World, topic: usize, partition: u32) -> String {
    if world.ranges(topic).is_some() { RangeId(partition).to_string() } else { format!("P{partition}") }
}

/// Returns `deleted` for a tombstone, else the `value` of the record's write command, else its revision as `v3`.
pub(crate) fn format_record_value(world: &World, record: &Record) -> String {
    match world.values().get(record.sequence) {
        _ if record.is_tombstone() => "deleted".into(),
        Some(value) => truncate_text(value),
        None => format!("v{}", record.revision.0),
    }
}
