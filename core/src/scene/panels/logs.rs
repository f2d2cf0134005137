//! Partitions as rows of records, with each consumer's position.

use crate::consumer::Group;
use crate::format::truncate_text;
use crate::kafka::{LogId, Offset, Positions, Record};
use crate::prelude::*;
use crate::simulation::{Event, World};
use crate::template::queries::format_record_value;

/// What an offset holds, and whether the first consumer has processed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffsetStatus {
    Unread,
    /// Above the high watermark, so no consumer can see it.
    Unreplicated,
    /// Processed, but not committed.
    Uncommitted,
    Read,
    /// The group is past it and never read it.
    Skipped,
    Poison,
    /// Compaction or padding left no record here.
    Gap,
    /// The offset that the next record will take.
    End,
}

/// One offset of a log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OffsetCell {
    pub offset: u64,
    pub label: String,
    pub status: OffsetStatus,
    /// Whether the record belongs to the followed row.
    pub followed: bool,
    /// Whether the last command wrote it.
    pub is_new: bool,
    /// For each consumer of the log, its name if this offset is its position.
    pub readers: Vec<Option<String>>,
}

/// A window of one partition's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogRow {
    pub partition: u32,
    /// Whether a resize added it.
    pub added: bool,
    pub offline: bool,
    pub slots: Vec<OffsetCell>,
    /// How many offsets lie past the last slot.
    pub later_count: u64,
}

struct Reader<'a> {
    name: &'a str,
    positions: &'a Positions,
    group: Option<&'a Group>,
}

/// Returns the first `max_rows` partitions of `topic`, each as `width` offsets, with the statuses for `group_index`.
pub fn build_log_rows(
    world: &World,
    topic: usize,
    group_index: usize,
    events: &[Event],
    width: u64,
    max_rows: usize,
) -> Vec<LogRow> {
    let groups = world.groups().iter().cycle().skip(group_index).take(world.groups().len());
    let groups = groups.filter(|group| group.topics.contains(&topic));
    let sinks = world.sinks().iter().filter(|sink| sink.topic == topic);
    let readers: Vec<_> = groups
        .map(|group| Reader { name: &group.name, positions: &group.positions, group: Some(group) })
        .chain(sinks.map(|sink| Reader { name: &sink.name, positions: &sink.positions, group: None }))
        .collect();

    let build_row = |(partition, &id): (u32, &LogId)| {
        let log = world.cluster().log(id);
        let started_readers = || readers.iter().filter(|reader| reader.group.is_none_or(|group| group.has_started(id)));
        let position = |reader: &Reader| reader.positions.next(id).max(log.start()).0;
        // The window ends at the log end, unless that would hide the first consumer's position.
        let tail = (log.end().0 + 1).saturating_sub(width);
        let from = started_readers().next().map_or(tail, |reader| tail.min(position(reader).saturating_sub(1)));
        let from = from.max(log.start().0);
        let to = (from + width).min(log.end().0 + 1);

        // If one group is the only consumer, the label is the member's name.
        let format_name = |reader: &Reader| match reader.group.filter(|_| readers.len() == 1) {
            Some(group) => group.owner((topic, partition)).map_or_default(|owner| truncate_text(&owner.name)),
            None => truncate_text(reader.name),
        };
        let build_cell = |offset: u64| {
            let record = log.record_at(Offset(offset));
            let is_written =
                |event: &Event| matches!(event, Event::Produced(new) if (new.log, new.offset.0) == (id, offset));
            let format_marker = |reader| (position(reader) == offset).then(|| format_name(reader));
            OffsetCell {
                offset,
                label: record.map(|record| format_record_name(world, record)).unwrap_or_default(),
                status: classify_offset(world, readers.first(), id, Offset(offset)),
                followed: record.is_some_and(|record| Some(record.entity) == world.followed()),
                is_new: events.iter().any(is_written),
                readers: started_readers().map(format_marker).collect(),
            }
        };
        LogRow {
            partition,
            added: partition >= world.topics()[topic].original_partitions,
            offline: world.cluster().replication().is_some_and(|cluster| cluster.replicas(id).leader.is_none()),
            slots: (from..to).map(build_cell).collect(),
            later_count: log.end().0.saturating_sub(to),
        }
    };
    (0..).zip(&world.topics()[topic].logs).take(max_rows).map(build_row).collect()
}

/// Returns the value of a followed record, a tombstone or a record with an explicit value; otherwise the row's name.
pub fn format_record_name(world: &World, record: &Record) -> String {
    let has_explicit_value = world.values().get(record.sequence).is_some();
    if Some(record.entity) == world.followed() || record.is_tombstone() || has_explicit_value {
        format_record_value(world, record)
    } else {
        truncate_text(world.names().get(record.entity))
    }
}

fn classify_offset(world: &World, reader: Option<&Reader>, id: LogId, offset: Offset) -> OffsetStatus {
    let log = world.cluster().log(id);
    let Some(record) = log.record_at(offset) else {
        return if offset == log.end() { OffsetStatus::End } else { OffsetStatus::Gap };
    };
    match reader {
        _ if world.source().poison().contains(&record.sequence) => OffsetStatus::Poison,
        _ if offset >= world.cluster().high_watermark(id) => OffsetStatus::Unreplicated,
        Some(reader) if offset < reader.positions.next(id) => match reader.group {
            Some(group) if !group.has_read(record.sequence) => OffsetStatus::Skipped,
            _ if offset < reader.positions.committed(id) => OffsetStatus::Read,
            _ => OffsetStatus::Uncommitted,
        },
        _ => OffsetStatus::Unread,
    }
}
