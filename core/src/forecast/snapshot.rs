//! The current state of a topic: pasted data, completed by the request or by recorded assumptions.

use super::diagnosis::find_candidates;
use super::findings::complete_diagnosis;
use super::request::RequestError;
use super::risk::OffsetBounds;
use super::{Diagnosis, DiagnosisVerdict, EvidenceStrength, ForecastRequest, KeyQuery, sort_distinct};
use crate::error::Problem;
use crate::input::check_partition_count;
use crate::kafka::{Client, Encoding};
use crate::limits;
use crate::parser::cli_output::{DumpRecord, PastedPartition, PastedTopic, check_topic_name};
use crate::parser::key_file::{KeyHistogram, MovedKeysWriter};
use crate::prelude::*;

/// A topic with its resolved partition count, partitioner and diagnosis.
#[derive(Clone, Debug, PartialEq)]
pub struct TopicSnapshot {
    pub(super) topic: PastedTopic,
    pub partition_count: u32,
    pub client: Client,
    pub encoding: Encoding,
    pub(super) diagnosis: Diagnosis,
    /// The origin of `partition_count`, if no input states it.
    pub count_assumption: Option<CountAssumption>,
    /// Indexes of the keyed records in `topic.records`, sorted by key.
    record_indexes: Vec<u32>,
    /// Whether every dumped record is in the partition that `client` and `partition_count` select.
    pub(super) is_placement_stable: bool,
}

/// An inferred partition count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountAssumption {
    /// The count that explains the record dump.
    FromDump(u32),
    /// One more than the highest pasted partition id.
    FromHighestPartition(u32),
}

impl TopicSnapshot {
    /// Reads only `from`, `client` and `encoding` of `request`.
    pub fn new(topic: PastedTopic, request: &ForecastRequest) -> Result<Self, Problem> {
        if let Some(name) = topic.name.as_deref().filter(|name| check_topic_name(name).is_err()) {
            let expected = "up to 249 letters, digits, dots, underscores and hyphens";
            return Err(Problem::invalid_text("topic", expected, name));
        }
        let (stated_count, min_count) = (request.from.or(topic.partition_count), topic.at_least_partitions);
        if let Some(count) = stated_count {
            check_partition_count("from", count, limits::PARTITIONS)?;
            if count < min_count {
                let highest_partition = min_count - 1;
                return Err(Problem::new("from", RequestError::CountTooLow { count, highest_partition }));
            }
        } else if min_count == 0 {
            return Err(Problem::new("from", RequestError::MissingCount));
        }

        let get_key = |index: &u32| &topic.records[*index as usize].key;
        let mut record_indexes: Vec<_> =
            (0..topic.records.len() as u32).filter(|index| get_key(index).is_some()).collect();
        record_indexes.sort_by_key(get_key);
        let mut snapshot = Self {
            partition_count: stated_count.unwrap_or(min_count),
            client: request.client.unwrap_or_default(),
            encoding: request.encoding.unwrap_or_default(),
            diagnosis: Diagnosis::default(),
            count_assumption: None,
            is_placement_stable: true,
            record_indexes,
            topic,
        };
        let diagnosis = find_candidates(&snapshot, stated_count);
        let supported = diagnosis.accepted_candidates().filter(|candidate| candidate.strength > EvidenceStrength::Thin);
        let best = supported.min_by_key(|candidate| candidate.role);
        if let Some(best) = best {
            snapshot.client = request.client.unwrap_or(best.client());
            snapshot.encoding = request.encoding.unwrap_or(best.encoding);
        }
        if stated_count.is_none() {
            (snapshot.partition_count, snapshot.count_assumption) = match best.map(|best| best.partitions) {
                Some(count) if count >= min_count => (count, Some(CountAssumption::FromDump(count))),
                _ => (min_count, Some(CountAssumption::FromHighestPartition(min_count))),
            };
        }
        let is_placement_stable = snapshot.group_records_by_key().all(|records| {
            let expected = snapshot.hash_key(records[0]).map(|hash| hash % snapshot.partition_count);
            records[0].key.as_deref() == Some("") && expected.is_none()
                || records.iter().all(|record| Some(record.partition) == expected)
        });
        snapshot.is_placement_stable = is_placement_stable;
        snapshot.diagnosis = complete_diagnosis(diagnosis, &snapshot, request);
        Ok(snapshot)
    }

    /// Returns the dumped records of each key. No group is empty.
    pub(super) fn group_records_by_key(&self) -> impl Iterator<Item = Vec<&DumpRecord>> {
        let get_record = |&index: &u32| &self.topic.records[index as usize];
        let groups = self.record_indexes.chunk_by(move |left, right| get_record(left).key == get_record(right).key);
        groups.map(move |indexes| indexes.iter().map(get_record).collect())
    }

    /// Returns the key of each keyed record, in paste order.
    pub(super) fn dump_keys(&self) -> impl Iterator<Item = &str> {
        self.topic.records.iter().filter_map(|record| record.key.as_deref())
    }

    /// Returns `None` if the client does not hash this key, or if the key is invalid in the encoding.
    pub(super) fn hash_key(&self, record: &DumpRecord) -> Option<u32> {
        self.client.hash(Some(&self.encoding.encode(record.key.as_deref()?).ok()?))
    }

    /// Returns the partition counts that placed the dumped keys, or `None` if they do not explain every record.
    pub(super) fn find_historical_counts(&self) -> Option<Vec<u32>> {
        if self.is_placement_stable {
            return Some(Vec::new());
        }
        let is_explained = self.diagnosis.verdict == DiagnosisVerdict::Resized
            && self.diagnosis.unexplained == 0
            && self.diagnosis.accepted_candidates().all(|candidate| {
                (candidate.family, candidate.encoding) == (self.client.family(), self.encoding)
                    && candidate.partitions <= self.partition_count
            });
        is_explained.then(|| self.diagnosis.accepted_candidates().map(|candidate| candidate.partitions).collect())
    }

    /// Returns `None` if no dumped key is valid in the encoding.
    pub(super) fn build_dump_histogram(&self) -> Option<KeyHistogram> {
        let mut histogram = KeyHistogram::new(self.client, self.encoding);
        for key in self.dump_keys() {
            // `DiagnosisFinding::UnencodableKey` reports invalid keys.
            let _ = histogram.add(key, 1);
        }
        (!histogram.keys().hashes().is_empty()).then_some(histogram)
    }

    /// Returns the dumped keys that move at `to` partitions, as CSV.
    pub fn export_moved_keys(&self, to: u32) -> Vec<u8> {
        let Some(histogram) = self.build_dump_histogram() else { return Vec::new() };
        let mut moved = MovedKeysWriter::new(&histogram, self.partition_count, to);
        self.dump_keys().for_each(|key| moved.add(&histogram, key));
        moved.take_output()
    }

    /// Returns one value for each partition, or `None` if any is unknown.
    pub(super) fn collect_by_partition(&self, get_value: fn(&PastedPartition) -> Option<u64>) -> Option<Vec<u64>> {
        (0..self.partition_count).map(|id| get_value(self.topic.partition(id)?)).collect()
    }

    /// Returns the increase of each end offset between two readings.
    pub fn compute_offset_deltas(&self) -> Option<Vec<u64>> {
        self.collect_by_partition(|row| row.end_offset?.checked_sub(row.earlier_end_offset?))
    }

    /// Returns the query for `request.to`, which defaults to twice the partition count, and for counts near it.
    pub fn build_key_query(&self, request: &ForecastRequest) -> KeyQuery {
        let (from, max_count) = (self.partition_count, limits::PARTITIONS.max as u32);
        let to = request.to.unwrap_or(from * 2).clamp(1, max_count);
        let (multiple, step) = (to / from * from, 2 * (from / 6).max(1));
        let neighbors = [to.saturating_sub(step), to - 1, to + 1, to + step];
        let multiples = [from * 2, multiple, multiple + from, multiple + 2 * from];
        let nearby = neighbors.into_iter().chain(multiples).filter(|&count| count > from && count <= max_count);
        let (partition_counts, bounds) = (sort_distinct(nearby.chain([to])), OffsetBounds::new(self));
        KeyQuery { client: self.client, encoding: self.encoding, from, to, partition_counts, bounds }
    }
}
