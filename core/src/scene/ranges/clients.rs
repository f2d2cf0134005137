//! Producers' range maps, and text summaries of consumers, checkpoints and ranges.

use super::{Block, Contents};
use crate::elastic::{Bounds, Phase, RangeId};
use crate::format::{Thousands, format_count, format_thousands, truncate_text};
use crate::kafka::Producer;
use crate::prelude::*;
use crate::simulation::World;
use crate::template::queries::{find_first_group, format_ranges};

/// One producer's cached range map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProducerRangeMap {
    pub title: String,
    /// For each range in the map: its bounds, its name with any unsent batch, and whether it is no longer open.
    pub ranges: Vec<(Bounds, String, bool)>,
}

/// Returns each producer's map of `topic`, or nothing if `topic` is not elastic.
pub fn build_range_maps(world: &World, topic: usize) -> Vec<ProducerRangeMap> {
    let Some(ranges) = world.ranges(topic) else { return Vec::new() };
    let lineage = &ranges.lineage;
    let build_map = |(index, producer): (usize, &Producer)| {
        let epoch = producer.known_epoch(topic);
        let mut accumulator = ranges.accumulators.get(index).cloned().unwrap_or_default();
        accumulator.regroup(lineage, epoch);
        let known = lineage.ranges().filter(|&(id, range)| lineage.find_range_in_epoch(epoch, range.bounds.lo) == id);
        let known = known.map(|(id, range)| {
            let batch = accumulator.batches().iter().find(|batch| batch.range == id);
            let held = batch.map_or_default(|batch| format!(": {} held", batch.records.len()));
            (range.bounds, format!("{id}{held}"), !range.is_open())
        });
        let age = if epoch < lineage.epoch() { "out of date" } else { "up to date" };
        let title = format!("Producer {}: its map is {age}", truncate_text(&producer.name));
        ProducerRangeMap { title, ranges: known.collect() }
    };
    world.producers().iter().enumerate().map(build_map).collect()
}

/// Formats the member count and the idle count of the topic's first group.
pub fn format_consumers(world: &World, topic: usize) -> Option<String> {
    let group = &world.groups()[find_first_group(world, topic)?];
    let (all, idle) = (group.members.len() as u64, group.idle_count() as u64);
    Some(format!("{}, {} idle", format_count(all, "consumer", "consumers"), Thousands(idle)))
}

/// Formats the newest checkpoint of the topic's first group.
pub fn format_checkpoint(world: &World, topic: usize) -> Option<String> {
    /// Further ranges are only counted.
    const MAX_LISTED_RANGES: usize = 4;
    let lineage = &world.ranges(topic)?.lineage;
    let checkpoint = world.range_reader(find_first_group(world, topic)?)?.checkpoints.last()?;
    let offsets = checkpoint.list_resume_offsets(lineage, &world.topics()[topic].logs);
    let listed = offsets.iter().take(MAX_LISTED_RANGES);
    let mut parts: Vec<_> =
        listed.map(|(id, bounds, offset)| format!("{id} ({bounds}) at offset {}", offset.0)).collect();
    parts.extend((offsets.len() > MAX_LISTED_RANGES).then(|| format!("{} more", offsets.len() - MAX_LISTED_RANGES)));
    let finished = lineage.ranges().filter(|&(id, _)| checkpoint.progress.phase(id) == Phase::Finished).count() as u64;
    parts.extend((finished > 0).then(|| format!("{} finished", format_count(finished, "range", "ranges"))));
    Some(format!("Checkpoint “{}”: {}", truncate_text(&checkpoint.name), parts.join("; ")))
}

/// Returns a table row for each of the last `max_rows` blocks: range, points, parents, records and reader.
pub fn describe_ranges(world: &World, topic: usize, blocks: &[Block], max_rows: usize) -> Vec<Vec<String>> {
    let build_row = |block: &Block| {
        let range = world.ranges(topic).map(|ranges| &ranges.lineage[RangeId(block.number)]);
        let parents = range.map(|range| format_ranges(range.parents.iter().copied())).filter(|text| !text.is_empty());
        let points = range.map_or("any".into(), |range| range.bounds.to_string());
        let log = world.cluster().log(world.topics()[topic].logs[block.number as usize]);
        let reader = Contents::from_block(world, topic, block).note;
        vec![block.title(), points, parents.unwrap_or("none".into()), format_thousands(log.record_count()), reader]
    };
    blocks[blocks.len().saturating_sub(max_rows)..].iter().map(build_row).collect()
}
