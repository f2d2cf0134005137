//! Counts the records of each distinct key without storing the key text.

use core::cmp::Reverse;
use core::hash::BuildHasher;

use foldhash::quality::FixedState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use super::KeyFileError;
use crate::analysis::KeySet;
use crate::kafka::{Client, Encoding};
use crate::limits;
use crate::prelude::*;

/// Sharding bounds peak memory: only one small table is reallocated at a time, and the next reuses its memory.
const SHARD_COUNT: usize = 64;
const MAX_HOT_KEYS: usize = 10;

/// One of the keys with the highest record counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HotKey {
    pub key: String,
    pub hash: u32,
    pub count: u32,
}

/// A key is identified by the client's hash and 38 bits of a second hash: 6 for the shard and 32 for `fingerprint`.
/// Among 10 million keys, the probability of any collision is about 1 in 10 million.
#[derive(Clone, Copy, Debug)]
struct Entry {
    fingerprint: u32,
    /// The key's index in the [`KeySet`].
    index: u32,
}

/// The record count of each distinct key.
#[derive(Clone, Debug)]
pub struct KeyHistogram {
    encoding: Encoding,
    keys: KeySet,
    shards: Vec<HashTable<Entry>>,
    /// Sorted by descending count.
    hot_keys: Vec<HotKey>,
    row_count: u64,
}

/// Repeats `fingerprint` in both halves, because `HashTable` takes tags from the high bits and slots from the low bits.
fn to_table_hash(fingerprint: u32) -> u64 {
    u64::from(fingerprint) << 32 | u64::from(fingerprint)
}

impl KeyHistogram {
    pub fn new(client: Client, encoding: Encoding) -> Self {
        let shards = vec![HashTable::new(); SHARD_COUNT];
        Self { encoding, keys: KeySet::new(client), shards, hot_keys: Vec::new(), row_count: 0 }
    }

    pub fn keys(&self) -> &KeySet {
        &self.keys
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The 10 keys with the highest counts above 1, in descending order.
    pub fn hot_keys(&self) -> &[HotKey] {
        &self.hot_keys
    }

    /// Returns the shard index and the fingerprint of an encoded key.
    #[inline]
    fn compute_fingerprint(bytes: &[u8]) -> (usize, u32) {
        let bits = FixedState::default().hash_one(bytes);
        ((bits >> 32) as usize % SHARD_COUNT, bits as u32)
    }

    /// Returns the index of `key` in [`keys`](Self::keys), if it has been added.
    pub fn find_index(&self, key: &str) -> Option<usize> {
        let bytes = self.encoding.encode(key).ok()?;
        self.find_encoded(&bytes, Self::compute_fingerprint(&bytes))
    }

    #[inline]
    fn find_encoded(&self, bytes: &[u8], (shard, fingerprint): (usize, u32)) -> Option<usize> {
        let get_hash = |entry: &Entry| Some(self.keys.hashes()[entry.index as usize]);
        let is_match =
            |entry: &Entry| entry.fingerprint == fingerprint && get_hash(entry) == self.keys.client().hash(Some(bytes));
        self.shards[shard].find(to_table_hash(fingerprint), is_match).map(|entry| entry.index as usize)
    }

    /// Adds `count` records of `key`.
    #[inline]
    pub fn add(&mut self, key: &str, count: u32) -> Result<(), KeyFileError> {
        self.row_count += 1;
        limits::KEYS.check(self.row_count)?;
        let bytes = self.encoding.encode(key)?;
        let (shard, fingerprint) = Self::compute_fingerprint(&bytes);
        let (index, count) = if let Some(index) = self.find_encoded(&bytes, (shard, fingerprint)) {
            let sum = u64::from(self.keys.weight(index)) + u64::from(count);
            limits::KEY_COUNT.check(sum)?;
            self.keys.set_weight(index, sum as u32);
            (index, sum as u32)
        } else {
            let index = self.keys.hashes().len();
            self.keys.push_weighted(&bytes, count)?;
            if self.keys.hashes().len() == index {
                return Ok(());
            }
            let entry = Entry { fingerprint, index: index as u32 };
            self.shards[shard]
                .insert_unique(to_table_hash(fingerprint), entry, |entry| to_table_hash(entry.fingerprint));
            (index, count)
        };
        if count > self.hot_keys.get(MAX_HOT_KEYS - 1).map_or(1, |last| last.count) {
            self.update_hot_key(key, self.keys.hashes()[index], count);
        }
        Ok(())
    }

    /// Inserts or updates `key` in `hot_keys`. Counts never decrease, so an evicted key can only return through `add`.
    fn update_hot_key(&mut self, key: &str, hash: u32, count: u32) {
        if let Some(entry) = self.hot_keys.iter_mut().find(|entry| entry.hash == hash && entry.key == key) {
            entry.count = count;
        } else {
            self.hot_keys.truncate(MAX_HOT_KEYS - 1);
            self.hot_keys.push(HotKey { key: key.into(), hash, count });
        }
        self.hot_keys.sort_by_key(|entry| Reverse(entry.count));
    }
}
