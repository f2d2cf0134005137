//! Questions about stored data: which writes a versioned index accepts, and which records compaction keeps.

use super::{append_steps, build_write, sample_range};
use crate::prelude::*;
use crate::random::Random;
use crate::scenario::{Command, Pad, Scenario, SinkSettings, TopicSettings, TopicTarget};
use crate::sink::{Index, VersionType};

/// How long the index keeps the version of a deleted document.
pub const GC_DELETES_SECONDS: u32 = Index::DEFAULT_GC_DELETES_MS / 1000;
const KEYS: [&str; 3] = ["a", "b", "c"];

/// Whether a versioned index accepts a write.
pub struct VersionQuestion {
    pub stored: u32,
    pub incoming: u32,
    /// Whether the version type is `external_gte`, not `external`.
    pub accepts_equal: bool,
    /// Whether `stored` is the version of a delete.
    pub is_deleted: bool,
    pub elapsed_seconds: u32,
    pub is_delete_expired: bool,
    pub is_accepted: bool,
}

impl VersionQuestion {
    pub fn generate(random: &mut Random) -> Self {
        let stored = sample_range(random, 200..=900);
        let incoming = match random.below(5) {
            0 => stored,
            1 | 2 => stored + sample_range(random, 2..=90),
            _ => sample_range(random, 2..=stored - 1),
        };
        let (accepts_equal, is_deleted) = (random.below(3) == 0, random.below(3) == 0);
        let elapsed_seconds = *random.pick(&[5, 20, 45, 90, 300, 600]);
        let is_delete_expired = is_deleted && elapsed_seconds > GC_DELETES_SECONDS;
        let is_accepted = is_delete_expired || incoming > stored || incoming == stored && accepts_equal;
        Self { stored, incoming, accepts_equal, is_deleted, elapsed_seconds, is_delete_expired, is_accepted }
    }

    /// The version that the index would store if the write had no external version.
    pub fn internal_version(&self) -> u32 {
        self.stored + 1
    }

    pub fn build_scenario(&self) -> Scenario {
        let start_offsets = Some(vec![self.stored.into()]);
        let topic = TopicSettings { name: "listings".into(), partitions: 1, start_offsets, ..Default::default() };
        let version_type = if self.accepts_equal { VersionType::ExternalGte } else { VersionType::External };
        let scenario = Scenario {
            version: Scenario::VERSION,
            topics: Some(vec![topic]),
            sinks: Some(vec![SinkSettings { version_type: Some(version_type), ..Default::default() }]),
            follow: Some("listing".into()),
            ..Scenario::default()
        };
        let old_write = match self.is_deleted {
            true => Command::Delete(build_write("listing", None, 0)),
            false => Command::Write(build_write("listing", Some("40"), 0)),
        };
        let new_write = vec![
            Command::wait(self.elapsed_seconds * 1000),
            Command::grow(2),
            Command::Pad(Pad { to: Some(self.incoming.into()), ..Pad::default() }),
            Command::Write(build_write("listing", Some("25"), 1)),
            Command::drain(),
        ];
        append_steps(scenario, [vec![old_write, Command::drain()], new_write])
    }
}

#[derive(Clone, Copy)]
pub struct KeyedRecord {
    key: &'static str,
    pub partition: u32,
    /// The write's sequence number, from 1. `None` is a tombstone.
    value: Option<u32>,
}

impl KeyedRecord {
    /// Returns `key=value`.
    pub fn to_label(self) -> String {
        format!("{}={}", self.key, self.value.map_or("null".into(), |value| value.to_string()))
    }
}

/// Which records compaction keeps in a topic that has grown from one partition to two.
pub struct CompactionQuestion {
    pub moved_key: &'static str,
    /// In write order.
    pub records: Vec<KeyedRecord>,
    /// How many of `records` precede the resize.
    old_record_count: usize,
}

/// The correct rule, or a misconception.
#[derive(Clone, Copy)]
pub enum CompactionRule {
    Correct,
    AcrossPartitions,
    DropsTombstones,
    KeepsFirst,
    KeepsAll,
}

impl CompactionQuestion {
    pub fn generate(random: &mut Random) -> Self {
        let moved_key = *random.pick(&KEYS);
        let (old_count, new_count) = (sample_range(random, 3..=4), sample_range(random, 2..=3));
        let generate_record = |sequence| {
            let key = if sequence == old_count + 1 { moved_key } else { *random.pick(&KEYS) };
            KeyedRecord { key, partition: u32::from(sequence > old_count && key == moved_key), value: Some(sequence) }
        };
        let mut records: Vec<_> = (1..=old_count + new_count).map(generate_record).collect();
        records[random.below(old_count) as usize].key = moved_key;
        if random.below(2) == 0 {
            records[(old_count + random.below(new_count)) as usize].value = None;
        }
        Self { moved_key, records, old_record_count: old_count as usize }
    }

    /// Returns the records that are kept according to `rule`, ordered by partition and offset.
    pub fn list_kept_records(&self, rule: CompactionRule) -> Vec<KeyedRecord> {
        let is_kept = |&(index, record): &(usize, &KeyedRecord)| {
            let (earlier, later) = (&self.records[..index], &self.records[index + 1..]);
            let is_duplicate = |other: &KeyedRecord| (other.key, other.partition) == (record.key, record.partition);
            match rule {
                CompactionRule::Correct => !later.iter().any(is_duplicate),
                CompactionRule::AcrossPartitions => later.iter().all(|other| other.key != record.key),
                CompactionRule::DropsTombstones => !later.iter().any(is_duplicate) && record.value.is_some(),
                CompactionRule::KeepsFirst => !earlier.iter().any(is_duplicate),
                CompactionRule::KeepsAll => true,
            }
        };
        let mut kept: Vec<_> = self.records.iter().enumerate().filter(is_kept).map(|(_, &record)| record).collect();
        kept.sort_by_key(|record| record.partition);
        kept
    }

    pub fn build_scenario(&self) -> Scenario {
        let mut writes = self.records.iter().map(|record| match record.value {
            Some(_) => Command::Write(build_write(record.key, Some(&record.to_label()), record.partition)),
            None => Command::Delete(build_write(record.key, None, record.partition)),
        });
        let old_writes = writes.by_ref().take(self.old_record_count).collect();
        let new_writes = [Command::grow(2)].into_iter().chain(writes).collect();
        let scenario = Scenario { follow: Some(self.moved_key.into()), ..Scenario::new(1, vec![]) };
        append_steps(scenario, [old_writes, new_writes, vec![Command::Compact(TopicTarget::default())]])
    }
}
