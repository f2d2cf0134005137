//! One partition's log. Full segments never change, so snapshots share them.

use alloc::rc::Rc;
use core::mem;

use super::{Offset, Record};
use crate::prelude::*;

/// The number of offsets in a segment. A record stores its offset within the segment in one byte.
const SEGMENT_SPAN: u64 = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Segment {
    base: u64,
    records: Vec<Record>,
}

impl Segment {
    #[inline]
    fn offset(&self, record: &Record) -> Offset {
        Offset(self.base + u64::from(record.delta))
    }

    /// Returns the number of records before `offset`.
    #[inline]
    fn count_before(&self, offset: Offset) -> usize {
        let distance = offset.0.saturating_sub(self.base).min(SEGMENT_SPAN) as usize;
        match self.records.get(distance) {
            Some(record) if usize::from(record.delta) == distance => distance,
            _ => self.records.partition_point(|record| usize::from(record.delta) < distance),
        }
    }
}

/// An append-only list of records, with gaps where compaction or padding left them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    sealed: Vec<Rc<Segment>>,
    active: Segment,
    start: u64,
    end: u64,
    /// The end offset and time of each compaction, from which a tombstone's age is counted.
    compactions: Vec<(Offset, u32)>,
}

impl Log {
    /// Returns an empty log with log start offset `start`, as if retention had deleted the earlier records.
    pub(crate) fn starting_at(start: Offset) -> Self {
        Self { active: Segment { base: start.0, records: Vec::new() }, start: start.0, end: start.0, ..Self::default() }
    }

    /// The log start offset.
    pub fn start(&self) -> Offset {
        Offset(self.start)
    }

    /// The log end offset: the offset of the next record.
    #[inline]
    pub fn end(&self) -> Offset {
        Offset(self.end)
    }

    /// Returns the number of offsets from `from`, or from the log start offset if that is higher, to the end.
    pub(crate) fn count_offsets_from(&self, from: Offset) -> u64 {
        self.end.saturating_sub(from.0.max(self.start))
    }

    /// Returns the number of records stored.
    pub fn record_count(&self) -> u64 {
        self.segments_from(self.start()).map(|segment| segment.records.len() as u64).sum()
    }

    #[inline]
    pub(crate) fn append(&mut self, mut record: Record) -> Offset {
        if self.end - self.active.base >= SEGMENT_SPAN {
            self.roll_segment();
        }
        record.delta = (self.end - self.active.base) as u8;
        self.active.records.push(record);
        self.end += 1;
        Offset(self.end - 1)
    }

    #[cold]
    fn roll_segment(&mut self) {
        let records = Vec::with_capacity(self.active.records.len());
        let full_segment = mem::replace(&mut self.active, Segment { base: self.end, records });
        if !full_segment.records.is_empty() {
            self.sealed.push(Rc::new(full_segment));
        }
    }

    /// Raises the end offset to `end`, as filler records that consumers ignore would. Returns the number of offsets used.
    pub(crate) fn pad_to(&mut self, end: Offset) -> u64 {
        let filler_count = end.0.saturating_sub(self.end);
        self.end += filler_count;
        filler_count
    }

    #[inline]
    fn segments_from(&self, from: Offset) -> impl DoubleEndedIterator<Item = &Segment> {
        let first = if from.0 >= self.active.base {
            self.sealed.len()
        } else {
            self.sealed.partition_point(|segment| segment.base <= from.0).saturating_sub(1)
        };
        self.sealed[first..].iter().map(|segment| &**segment).chain([&self.active])
    }

    /// Returns the records at `from` and after, in order.
    #[inline]
    pub fn read(&self, from: Offset) -> impl DoubleEndedIterator<Item = (Offset, &Record)> {
        self.segments_from(from).flat_map(move |segment| {
            segment.records[segment.count_before(from)..].iter().map(move |record| (segment.offset(record), record))
        })
    }

    /// Returns the first record of [`read`](Self::read). It needs no search if `from` is in the active segment.
    #[inline]
    pub fn first_from(&self, from: Offset) -> Option<(Offset, &Record)> {
        if from.0 < self.active.base {
            return self.read(from).next();
        }
        self.active.records.get(self.active.count_before(from)).map(|record| (self.active.offset(record), record))
    }

    /// `None` for an offset that compaction, padding or an election left empty.
    pub fn record_at(&self, offset: Offset) -> Option<&Record> {
        self.first_from(offset).filter(|(found, _)| *found == offset).map(|(_, record)| record)
    }

    /// Keeps the records for which `keep` holds, at their offsets. Untouched segments stay shared.
    fn retain(&mut self, keep: &dyn Fn(Offset, &Record) -> bool) {
        let filter_segment = |segment: &Segment| {
            let records = segment.records.iter().filter(|record| keep(segment.offset(record), record));
            Segment { base: segment.base, records: records.copied().collect() }
        };
        self.sealed.retain_mut(|segment| {
            let filtered = filter_segment(segment);
            if filtered.records.len() < segment.records.len() {
                *segment = Rc::new(filtered);
            }
            !segment.records.is_empty()
        });
        self.active = filter_segment(&self.active);
    }

    /// Removes every record from `end` on, as a replica does to match a new leader.
    pub(crate) fn truncate(&mut self, end: Offset) {
        if end < self.end() {
            self.sealed.truncate(self.sealed.partition_point(|segment| segment.base < end.0));
            for segment in self.sealed.last_mut().map(Rc::make_mut).into_iter().chain([&mut self.active]) {
                segment.records.truncate(segment.count_before(end));
            }
            self.active.base = self.active.base.min(end.0);
            self.end = end.0;
            self.compactions.iter_mut().for_each(|(compacted, _)| *compacted = end.min(*compacted));
        }
    }

    /// Keeps each key's last record, and returns the number of records removed.
    ///
    /// As in Kafka's `LogCleaner`, a tombstone stays for `delete.retention.ms` after the first compaction that sees it
    /// (KIP-534), and a record with no key is dropped. Unlike in Kafka, the active segment is cleaned too.
    pub(crate) fn compact(&mut self, now_ms: u32, delete_retention_ms: u32) -> u64 {
        let expired = self.compactions.iter().rev().find(|&&(_, time_ms)| now_ms - time_ms >= delete_retention_ms);
        let expired_before = expired.map_or(Offset(0), |&(end, _)| end);

        let mut last_offsets = hashbrown::HashMap::with_hasher(foldhash::fast::FixedState::default());
        let to_key = |record: &Record| record.key.map(|key| (key.index() as u64) << 8 | u64::from(record.encoding));
        last_offsets.extend(self.read(self.start()).filter_map(|(offset, record)| Some((to_key(record)?, offset))));

        let previous_count = self.record_count();
        self.retain(&|offset, record| {
            to_key(record).is_some_and(|key| last_offsets.get(&key) == Some(&offset))
                && !(record.is_tombstone() && offset < expired_before)
        });
        if self.compactions.last().is_none_or(|&(end, _)| end < self.end()) {
            self.compactions.push((self.end(), now_ms));
        }
        previous_count - self.record_count()
    }
}
