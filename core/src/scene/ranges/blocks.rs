//! A topic's logs as blocks of records: ranges in rows by generation, or fixed partitions in one row.

use crate::elastic::{Bounds, Phase, RangeId, RangeStatus};
use crate::format::{format_compact, format_count, truncate_text};
use crate::kafka::Offset;
use crate::prelude::*;
use crate::simulation::World;
use crate::template::queries::{compute_followed_point, find_first_group, format_log_name, format_ranges, locate_key};

/// The maximum width of a record in points. Records are drawn individually only if each gets a third of this.
const RECORD_POINTS: u32 = 1_536;

/// One log's position in the figure. [`Contents`] are computed only for blocks drawn in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its partition, or its range.
    pub number: u32,
    pub name: String,
    pub bounds: Bounds,
    /// One more than the deepest of its parents.
    pub row: u32,
    /// The row of its children.
    pub child_row: Option<u32>,
    /// A fixed partition is always open.
    pub status: RangeStatus,
    /// Whether it accepts writes. A sealed range does so only under the `noSeal` fault.
    pub writable: bool,
    /// The read phase of the topic's first group.
    pub phase: Phase,
    /// Whether the followed key is sent here, or once was.
    pub followed: bool,
}

impl Block {
    /// Its name, and its status unless it is open: `r3 sealed`.
    pub fn title(&self) -> String {
        let status = match self.status {
            RangeStatus::Open => "",
            RangeStatus::Sealed { .. } if self.writable => " unsealed",
            RangeStatus::Sealed { .. } => " sealed",
            RangeStatus::Expired => " expired",
        };
        format!("{}{status}", self.name)
    }
}

/// Returns one block for each log of `topic`, oldest first.
pub fn build_blocks(world: &World, topic: usize) -> Vec<Block> {
    let (ranges, count) = (world.ranges(topic), world.topics()[topic].partitions());
    let reader = find_first_group(world, topic).and_then(|group| world.range_reader(group));
    let point = compute_followed_point(world);
    let locations = world.followed().and_then(|key| locate_key(world, topic, key));
    let mut blocks: Vec<Block> = Vec::new();
    for number in 0..count {
        let range = ranges.map(|ranges| &ranges.lineage[RangeId(number)]);
        let bounds = range.map_or(Bounds::from_equal_part(number, count), |range| range.bounds);
        let parents = range.map_or(&[][..], |range| &range.parents);
        let row = parents.iter().map(|parent| blocks[parent.index()].row + 1).max().unwrap_or(0);
        parents.iter().for_each(|parent| blocks[parent.index()].child_row = Some(row));
        blocks.push(Block {
            number,
            name: format_log_name(world, topic, number),
            bounds,
            row,
            child_row: None,
            status: range.map_or(RangeStatus::Open, |range| range.status),
            writable: ranges.is_none_or(|ranges| ranges.accepts(RangeId(number))),
            phase: reader.map_or(Phase::Reading, |reader| reader.progress.phase(RangeId(number))),
            followed: match range {
                Some(_) => point.is_some_and(|point| bounds.contains(point)),
                None => locations.is_some_and(|(original, current)| original == number || current == number),
            },
        });
    }
    blocks
}

/// Whether a record has been read by the topic's first group, or else by its first connector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadStatus {
    Unread,
    Read,
    /// Skipped, or written to a range that the group has finished.
    Lost,
}

/// One record or, in a long log, the offsets `from..to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OffsetSpan {
    pub from: u64,
    pub to: u64,
    pub status: ReadStatus,
    pub followed: bool,
}

/// The records and the labels that are drawn inside a [`Block`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    /// The consumer's status. `brief` is its short form, and `alarming` is true for lost records or a crash.
    pub note: String,
    pub brief: String,
    pub alarming: bool,
    /// How many entities have their state here.
    pub state: String,
    /// How many records the block's width stands for.
    pub slots: u64,
    pub runs: Vec<OffsetSpan>,
    /// Where the newest checkpoint would resume.
    pub checkpoint: Option<u64>,
}

impl Contents {
    /// Projects the log of one block of `topic`.
    pub fn from_block(world: &World, topic: usize, &Block { number, bounds, status, phase, .. }: &Block) -> Self {
        let (id, range) = (world.topics()[topic].logs[number as usize], RangeId(number));
        let group_index = find_first_group(world, topic);
        let group = group_index.map(|index| &world.groups()[index]);
        let reader = group_index.and_then(|index| world.range_reader(index));
        let connector = world.sinks().iter().find(|sink| sink.topic == topic).map(|sink| &sink.positions);
        let next = group.map(|group| &group.positions).or(connector).map_or(0, |positions| positions.next(id).0);
        let pending_status = if phase == Phase::Finished { ReadStatus::Lost } else { ReadStatus::Unread };

        let (log, mut runs) = (world.cluster().log(id), Vec::new());
        let end = log.end().0;
        if end <= u64::from(bounds.width() * 3 / RECORD_POINTS) {
            for (Offset(offset), record) in log.read(log.start()) {
                let status = match group {
                    _ if offset >= next => pending_status,
                    Some(group) if !group.has_read(record.sequence) => ReadStatus::Lost,
                    _ => ReadStatus::Read,
                };
                let followed = Some(record.entity) == world.followed();
                runs.push(OffsetSpan { from: offset, to: offset + 1, status, followed });
            }
        } else if status != RangeStatus::Expired {
            for (from, to, status) in [(0, next, ReadStatus::Read), (next, end, pending_status)] {
                runs.extend((from < to).then_some(OffsetSpan { from, to, status, followed: false }));
            }
        }
        let lost: u64 = runs.iter().filter(|run| run.status == ReadStatus::Lost).map(|run| run.to - run.from).sum();

        let owner = group.and_then(|group| group.owner((topic, number)));
        let crashed = owner.is_some_and(|owner| owner.crashed_at.is_some());
        let (remaining, record_count) = (format_compact(end.saturating_sub(next)), log.record_count());
        let (note, brief) = match (phase, owner.map(|owner| truncate_text(&owner.name))) {
            _ if group.is_none() => (format_count(record_count, "record", "records"), format_compact(record_count)),
            _ if lost > 0 => (format!("{} missed", format_compact(lost)), format!("{} lost", format_compact(lost))),
            (Phase::Waiting, _) if let Some((reader, ranges)) = reader.zip(world.ranges(topic)) => {
                let parents = format_ranges(reader.progress.unfinished_parents(ranges, range));
                (format!("waits for {parents}"), "waits".into())
            }
            (Phase::Finished, _) => ("finished".into(), "done".into()),
            (_, None) => ("no reader".into(), String::new()),
            (_, Some(owner)) if crashed => (format!("{owner} crashed"), "down".into()),
            (_, Some(owner)) if next < end => (format!("{owner}: {remaining} to read"), format!("{remaining} left")),
            (_, Some(owner)) => (format!("{owner}: all read"), owner),
        };
        let saved = reader.and_then(|reader| reader.checkpoints.last());
        let saved = saved.filter(|saved| saved.progress.phase(range) == Phase::Reading);
        Self {
            note,
            brief,
            alarming: lost > 0 || crashed,
            state: match group.map(|group| group.processor.count_entities(number)) {
                None => String::new(),
                Some(0) => "no state".into(),
                Some(entities) => format_count(entities, "total", "totals"),
            },
            slots: end.max((bounds.width() / RECORD_POINTS).into()).max(1),
            runs,
            checkpoint: saved.map(|saved| saved.positions.committed(id).0),
        }
    }
}
