//! A producer: a client library, a key serializer, a clock, and cached topic metadata.

use super::{Acks, Client, Encoding, KeyEncodingError, Keyless, LogId, Offset, Record, Topic};
use crate::prelude::*;
use crate::random::Random;

/// The input to partition selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Hash(u32),
    Keyless,
    Explicit(u32),
}

/// A producer's cached metadata for one topic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct TopicMetadata {
    partitions: u32,
    epoch: u16,
    /// The partition of the last keyless record, and the number of consecutive records sent there.
    keyless: Option<(u32, u32)>,
}

/// A record that was appended to a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProducedRecord {
    pub producer: usize,
    /// In an elastic topic, the hash is reduced to a point of the key space.
    pub route: Route,
    pub topic: usize,
    pub partition: u32,
    pub log: LogId,
    pub offset: Offset,
    pub record: Record,
}

/// A producer's configuration and state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Producer {
    pub name: String,
    pub client: Client,
    pub encoding: Encoding,
    /// Added to the timestamp of every record.
    pub clock_skew_ms: i32,
    /// `metadata.max.age.ms`. At 0 the producer sees a resize at once.
    pub metadata_max_age_ms: u32,
    /// The number of records in a sticky batch. It replaces `batch.size`, because simulated records have no size.
    pub batch_records: u32,
    pub acks: Acks,
    metadata: Vec<TopicMetadata>,
    random: Random,
}

impl Producer {
    /// Returns a Java producer of string keys, with no clock skew and no metadata.
    pub(crate) fn new(name: String, random: Random) -> Self {
        let (client, encoding) = Default::default();
        Self {
            name,
            client,
            encoding,
            clock_skew_ms: 0,
            metadata_max_age_ms: 0,
            batch_records: 16,
            acks: Acks::All,
            metadata: Vec::new(),
            random,
        }
    }

    /// Updates the cached metadata from `topics`.
    pub(crate) fn refresh(&mut self, topics: &[Topic]) {
        self.metadata.resize(topics.len(), TopicMetadata::default());
        for (metadata, topic) in self.metadata.iter_mut().zip(topics) {
            metadata.partitions = topic.partitions();
            metadata.epoch = topic.epoch;
            metadata.keyless = metadata.keyless.filter(|&(partition, _)| partition < metadata.partitions);
        }
    }

    /// Returns whether a periodic refresh falls after `start_ms` and no later than `end_ms`.
    pub(crate) fn is_refresh_due(&self, start_ms: u32, end_ms: u32) -> bool {
        end_ms.checked_div(self.metadata_max_age_ms) != start_ms.checked_div(self.metadata_max_age_ms)
    }

    /// Returns the partition count in the cached metadata of `topic`.
    #[inline]
    pub fn known_partitions(&self, topic: usize) -> u32 {
        self.metadata[topic].partitions
    }

    #[inline]
    pub fn known_epoch(&self, topic: usize) -> u16 {
        self.metadata[topic].epoch
    }

    /// Serializes and hashes a key.
    #[inline]
    pub fn route(&self, key: Option<&str>) -> Result<Route, KeyEncodingError> {
        let hash = match key {
            Some(key) if self.encoding != Encoding::String => self.hash_encoded(key)?,
            _ => self.client.hash(key.map(str::as_bytes)),
        };
        Ok(hash.map_or(Route::Keyless, Route::Hash))
    }

    /// Not inlined, so that [`route`](Self::route) stays small enough to inline.
    #[inline(never)]
    fn hash_encoded(&self, key: &str) -> Result<Option<u32>, KeyEncodingError> {
        Ok(self.client.hash(Some(&self.encoding.encode(key)?)))
    }

    #[inline]
    pub(crate) fn select_partition(&mut self, topic: usize, route: Route) -> u32 {
        match route {
            Route::Hash(hash) => hash % self.known_partitions(topic),
            Route::Explicit(partition) => partition,
            Route::Keyless => self.select_keyless_partition(topic),
        }
    }

    fn select_keyless_partition(&mut self, topic: usize) -> u32 {
        let metadata = &mut self.metadata[topic];
        let (partition, run_length) = match (self.client.keyless(), metadata.keyless) {
            (Keyless::Sticky, Some((partition, length))) if length < self.batch_records => (partition, length + 1),
            (Keyless::RoundRobin, Some((partition, _))) => ((partition + 1) % metadata.partitions, 1),
            _ => (self.random.below(metadata.partitions), 1),
        };
        metadata.keyless = Some((partition, run_length));
        partition
    }
}
