//! Keys stored as hashes, so that each partition count costs one modulo operation per key.

use super::LineSplitter;
use super::hashing::hash_lines;
use crate::format::KeyFormatter;
use crate::kafka::{Client, HashFamily};
use crate::limits::{self, LimitError};
use crate::prelude::*;

/// The distribution of traffic over generated keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TrafficDistribution {
    #[default]
    Even,
    /// Zipf's law: the second key has half the traffic of the first, the third a third, and so on.
    Skewed,
}

/// One client's hashes of a list of keys, in order. A repeated key counts each time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeySet {
    client: Client,
    hashes: Vec<u32>,
    /// Empty while every weight is 1.
    weights: Vec<u32>,
    undecided_count: u64,
}

impl KeySet {
    pub fn new(client: Client) -> Self {
        Self { client, ..Self::default() }
    }

    /// Hashes each line of `file` as a key.
    pub fn from_lines(client: Client, file: &[u8]) -> Result<Self, LimitError> {
        let (mut keys, mut splitter) = (Self::new(client), LineSplitter::default());
        keys.feed(&mut splitter, file)?;
        keys.feed(&mut splitter, b"\n")?;
        Ok(keys)
    }

    pub fn client(&self) -> Client {
        self.client
    }

    /// One hash for each key that determines its partition, which is `hash % partition_count`.
    pub fn hashes(&self) -> &[u32] {
        &self.hashes
    }

    /// The traffic of the key at `index` in [`hashes`](Self::hashes).
    #[inline(always)]
    pub fn weight(&self, index: usize) -> u32 {
        self.weights.get(index).copied().unwrap_or(1)
    }

    /// Whether any key has a weight other than 1.
    pub(crate) fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
    }

    /// The number of keys that the client does not partition by hash: librdkafka's empty keys.
    pub fn undecided_count(&self) -> u64 {
        self.undecided_count
    }

    /// Adds a key, already encoded.
    #[inline]
    pub fn push(&mut self, key: &[u8]) -> Result<(), LimitError> {
        self.push_weighted(key, 1)
    }

    /// Adds a key that carries `weight` units of traffic, such as records per day.
    #[inline]
    pub fn push_weighted(&mut self, key: &[u8], weight: u32) -> Result<(), LimitError> {
        limits::KEY_BYTES.check(key.len() as u64)?;
        limits::KEYS.check(self.hashes.len() as u64 + self.undecided_count + 1)?;
        let Some(hash) = self.client.hash(Some(key)) else {
            self.undecided_count += 1;
            return Ok(());
        };
        if weight != 1 || self.is_weighted() {
            self.weights.resize(self.hashes.len(), 1);
            self.weights.push(weight);
        }
        self.hashes.push(hash);
        Ok(())
    }

    /// Adds `item-0`, `item-1` and so on, numbered from the current length, until there are `count` keys.
    pub fn extend_sample(&mut self, count: u32, traffic: TrafficDistribution) -> Result<(), LimitError> {
        limits::KEYS.check(count.into())?;
        let mut formatter = KeyFormatter::new("item-");
        (self.hashes.len() as u32..count).try_for_each(|number| {
            let weight = if traffic == TrafficDistribution::Skewed { u32::MAX / (number + 1) } else { 1 };
            self.push_weighted(formatter.format_key(number).as_bytes(), weight)
        })
    }

    /// Changes the traffic of the key at `index` in [`hashes`](Self::hashes).
    pub(crate) fn set_weight(&mut self, index: usize, weight: u32) {
        self.weights.resize(self.hashes.len(), 1);
        self.weights[index] = weight;
    }

    /// Adds the lines that `chunk` completes. Feed a newline at the end of the file.
    pub fn feed(&mut self, splitter: &mut LineSplitter, chunk: &[u8]) -> Result<(), LimitError> {
        // `KEYS` is checked after each 1 MiB, which bounds the memory used by an oversized file.
        for part in chunk.chunks(1 << 20) {
            let (hashes, family) = (&mut self.hashes, self.client.family());
            let text = splitter.take_complete_lines(part, &mut |key| hashes.push(family.hash(key)))?;
            match family {
                // The default family has a specialized loop with no dispatch per key.
                HashFamily::Murmur2 => hash_lines(text, hashes, |key| HashFamily::Murmur2.hash(key)),
                _ => hash_lines(text, hashes, |key| family.hash(key)),
            }?;
            limits::KEYS.check(self.hashes.len() as u64 + self.undecided_count)?;
        }
        Ok(())
    }
}
