//! The write path from a producer, whose range map may be stale, to an open range.

use core::mem;

use super::{Bounds, ElasticTopic, Lineage, POINTS, RangeEvent, RangeId};
use crate::kafka::{Cluster, ProducedRecord, Producer, Record, Route, get_or_extend};
use crate::prelude::*;

/// The records for one range, each with its point, in the order written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    pub range: RangeId,
    pub records: Vec<(u32, Record)>,
}

/// A producer's unsent records for one elastic topic: one batch for each range of its cached range map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RecordAccumulator {
    /// Whether records wait for their batch to fill. If not, each is sent at once.
    is_batching: bool,
    /// The epoch of the map by which the records are grouped.
    epoch: u16,
    batches: Vec<Batch>,
}

impl RecordAccumulator {
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// Returns the number of buffered records.
    pub fn record_count(&self) -> u64 {
        self.batches.iter().map(|batch| batch.records.len() as u64).sum()
    }

    /// Adds a record to the batch for its range.
    fn add(&mut self, lineage: &Lineage, point: u32, record: Record) -> &Batch {
        let range = lineage.find_range_in_epoch(self.epoch, point);
        let index = self.batches.partition_point(|batch| batch.range < range);
        if self.batches.get(index).is_none_or(|batch| batch.range != range) {
            self.batches.insert(index, Batch { range, records: Vec::new() });
        }
        self.batches[index].records.push((point, record));
        &self.batches[index]
    }

    /// Regroups the records by the map of `epoch`, and returns the number that moved. A key's records share a batch
    /// before and after, so their order is preserved.
    pub(crate) fn regroup(&mut self, lineage: &Lineage, epoch: u16) -> u64 {
        if mem::replace(&mut self.epoch, epoch) == epoch {
            return 0;
        }
        let mut moved_count = 0;
        for batch in mem::take(&mut self.batches) {
            for (point, record) in batch.records {
                moved_count += u64::from(self.add(lineage, point, record).range != batch.range);
            }
        }
        moved_count
    }

    /// Removes a batch that its range has accepted.
    fn take(&mut self, range: RangeId) -> Vec<(u32, Record)> {
        let index = self.batches.iter().position(|batch| batch.range == range);
        index.map(|index| self.batches.remove(index).records).unwrap_or_default()
    }
}

/// Receives the records and the events of a [`RangeWriter`].
pub(crate) trait WriteObserver {
    fn on_produced(&mut self, produced: ProducedRecord);
    fn on_range_event(&mut self, event: RangeEvent);
}

/// One producer writing to one elastic topic.
pub(crate) struct RangeWriter<'a, O> {
    pub topic: usize,
    pub ranges: &'a mut ElasticTopic,
    pub cluster: &'a mut Cluster,
    pub producer_index: usize,
    pub producer: &'a mut Producer,
    pub observer: &'a mut O,
}

impl<O: WriteObserver> RangeWriter<'_, O> {
    fn accumulator(&mut self) -> &mut RecordAccumulator {
        &mut self.ranges.accumulators[self.producer_index]
    }

    /// Sends `record`, or buffers it while batching is on and its batch is not full. Returns its range.
    pub fn send(&mut self, point: u32, record: Record) -> RangeId {
        self.regroup_batches();
        let is_batching = self.accumulator().is_batching;
        let range = self.ranges.lineage.find_range_in_epoch(self.producer.known_epoch(self.topic), point);
        if !is_batching && self.ranges.accepts(range) {
            self.append_batch(range, &[(point, record)]);
            return range;
        }
        let batch = self.ranges.accumulators[self.producer_index].add(&self.ranges.lineage, point, record);
        if !is_batching || batch.records.len() >= self.producer.batch_records as usize {
            self.send_batch(range);
        }
        range
    }

    /// Enables batching, or disables it and sends every batch.
    pub fn set_batching(&mut self, enabled: bool) {
        self.regroup_batches();
        self.accumulator().is_batching = enabled;
        if !enabled {
            self.send_overlapping_batches(Bounds { lo: 0, hi: POINTS - 1 });
        }
    }

    /// Regroups the buffered records by the producer's current range map.
    fn regroup_batches(&mut self) {
        let ElasticTopic { accumulators, lineage, metrics, .. } = self.ranges;
        let accumulator = get_or_extend(accumulators, self.producer_index);
        let records = accumulator.regroup(lineage, self.producer.known_epoch(self.topic));
        if records > 0 {
            metrics.regrouped += records;
            self.observer.on_range_event(RangeEvent::Regrouped { producer: self.producer_index, records });
        }
    }

    fn send_overlapping_batches(&mut self, bounds: Bounds) {
        while let Some(range) = (self.ranges.accumulators[self.producer_index].batches().iter())
            .map(|batch| batch.range)
            .find(|&range| self.ranges.lineage[range].bounds.overlaps(bounds))
        {
            self.send_batch(range);
        }
    }

    /// A range accepts or rejects a batch atomically. After a rejection the producer refreshes its range map and
    /// resends the records before any newer ones, which preserves their order.
    fn send_batch(&mut self, range: RangeId) {
        if self.ranges.accepts(range) {
            let records = self.accumulator().take(range);
            return self.append_batch(range, &records);
        }
        let batch = self.accumulator().batches().iter().find(|batch| batch.range == range);
        let records = batch.map_or(0, |batch| batch.records.len() as u64);
        self.ranges.metrics.refused += records;
        self.observer.on_range_event(RangeEvent::Refused { producer: self.producer_index, range, records });
        self.producer.refresh(self.cluster.topics());
        self.regroup_batches();
        self.send_overlapping_batches(self.ranges.lineage[range].bounds);
    }

    /// Each record takes the epoch of its range, which is higher than that of the range's parents.
    fn append_batch(&mut self, range: RangeId, records: &[(u32, Record)]) {
        self.ranges.metrics.batches += 1;
        let (topic, partition, producer) = (self.topic, range.0, self.producer_index);
        let (epoch, log) = (self.ranges.lineage[range].epoch, self.cluster.log_id(topic, partition));
        for &(point, record) in records {
            let record = record.with_epoch(epoch);
            self.ranges.set_entity_point(record.entity, point);
            let offset = self.cluster.append(log, record);
            let route = Route::Hash(point);
            self.observer.on_produced(ProducedRecord { producer, route, topic, partition, log, offset, record });
        }
    }
}
