//! A reference model of the pipeline: the partitioner, an end offset for each log, and a map for the index.

use std::collections::BTreeMap;

use partition_lab_core::Client;

/// The scenario writes `listing-0` to `listing-22`, and the followed key.
const LISTING_COUNT: u32 = 23;

/// What a change does to its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Price(u32),
    /// A write of a value that differs from every other.
    Edit,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub change: Change,
    /// The number of changes to its row, including this one.
    pub revision: u64,
    pub partition: u32,
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionSource {
    Offset,
    Revision,
    None,
}

/// It has no clock, so it is valid only until a delete marker expires.
#[derive(Clone, Debug)]
pub struct Oracle {
    client: Client,
    pub version_source: VersionSource,
    /// Indexed by partition.
    pub end_offsets: Vec<u64>,
    /// The newest record of each key.
    pub rows: BTreeMap<String, Record>,
    /// The last accepted record of each key.
    pub index: BTreeMap<String, Record>,
    pub rejected_count: u32,
}

/// Lists the numbers and the keys of all listings except `followed_key`.
pub fn list_other_keys(followed_key: &str) -> Vec<(u32, String)> {
    let keys = (0..LISTING_COUNT).map(|number| (number, format!("listing-{number}")));
    keys.filter(|(_, key)| key != followed_key).collect()
}

impl Oracle {
    /// Returns the state before the first step.
    pub fn new(client: Client, partition_count: u32, followed_key: &str) -> Self {
        let mut oracle = Self {
            client,
            version_source: VersionSource::Offset,
            end_offsets: vec![0; partition_count as usize],
            rows: BTreeMap::new(),
            index: BTreeMap::new(),
            rejected_count: 0,
        };
        oracle.edit_other_rows(followed_key, 100);
        oracle.write_row(followed_key, Change::Price(60));
        oracle
    }

    pub fn compute_partition(&self, key: &str, partition_count: u32) -> u32 {
        self.client.partition(Some(key.as_bytes()), partition_count).unwrap()
    }

    pub fn grow_topic(&mut self, partition_count: u32) {
        self.end_offsets.resize(partition_count as usize, 0);
    }

    /// Changes the row of `key` and appends its record, without delivering it.
    pub fn produce_record(&mut self, key: &str, change: Change) -> Record {
        let partition = self.compute_partition(key, self.end_offsets.len() as u32);
        let revision = self.rows.get(key).map_or(0, |row| row.revision) + 1;
        let record = Record { change, revision, partition, offset: self.end_offsets[partition as usize] };
        self.end_offsets[partition as usize] += 1;
        self.rows.insert(key.into(), record);
        record
    }

    /// Sends `record` to the index, and returns whether it is accepted.
    pub fn deliver_record(&mut self, key: &str, record: Record) -> bool {
        let is_accepted = self.index.get(key).is_none_or(|stored| match self.version_source {
            VersionSource::Offset => record.offset > stored.offset,
            VersionSource::Revision => record.revision > stored.revision,
            VersionSource::None => true,
        });
        if is_accepted {
            self.index.insert(key.into(), record);
        } else {
            self.rejected_count += 1;
        }
        is_accepted
    }

    /// Produces and delivers one record, and returns whether it is accepted.
    pub fn write_row(&mut self, key: &str, change: Change) -> bool {
        let record = self.produce_record(key, change);
        self.deliver_record(key, record)
    }

    /// Edits each listing `round_count` times, except `followed_key` and those that are deleted.
    pub fn edit_other_rows(&mut self, followed_key: &str, round_count: u32) {
        let mut keys = list_other_keys(followed_key);
        keys.retain(|(_, key)| self.rows.get(key).is_none_or(|row| row.change != Change::Delete));
        for (_, key) in (0..round_count).flat_map(|_| &keys) {
            self.write_row(key, Change::Edit);
        }
    }

    /// Empties the logs and the index, then sends every row that is not deleted.
    pub fn rebuild_topic_and_index(&mut self) {
        self.end_offsets.fill(0);
        self.index.clear();
        for (key, row) in self.rows.clone().into_iter().filter(|(_, row)| row.change != Change::Delete) {
            self.write_row(&key, row.change);
        }
    }

    /// Lists the keys whose document differs from their row.
    pub fn list_wrong_keys(&self) -> Vec<&str> {
        let get_revision = |record: &Record| (record.change != Change::Delete).then_some(record.revision);
        let rows =
            self.rows.iter().filter(|&(key, row)| get_revision(row) != self.index.get(key).and_then(get_revision));
        rows.map(|(key, _)| key.as_str()).collect()
    }

    /// Counts the deleted rows that still have a document.
    pub fn count_ghosts(&self) -> usize {
        self.list_wrong_keys().into_iter().filter(|&key| self.rows[key].change == Change::Delete).count()
    }
}
