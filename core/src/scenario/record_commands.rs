//! The fields of the commands that produce records or deliver them to an index.

use serde::{Deserialize, Serialize};

use super::RecordValue;
use crate::json_object::json_objects;
use crate::prelude::*;
use crate::sink::{IndexAction, Version, VersionType};

json_objects! {
    /// The fields of `write`, `delete` and `poison`.
    pub struct Write {
        /// The record's key. For a record with no key, omit it and give `entity`.
        pub key: Option<String>,
        /// The row that changes. Default: `key`.
        pub entity: Option<String>,
        /// The value to display. Default: a value that differs from every other.
        pub value: Option<RecordValue>,
        /// Default: the first topic.
        pub topic: Option<String>,
        /// Default: the first producer.
        pub producer: Option<String>,
        /// An explicit partition, which bypasses the partitioner.
        pub partition: Option<u32>,
    }

    /// The fields of `rounds`.
    pub struct Rounds {
        /// The number of keys.
        pub keys: u32,
        /// The number of rounds.
        pub count: u32,
        /// Deletes the keys whose number is a multiple of this, and writes the rest.
        pub delete_every: Option<u32>,
        /// The key prefix. Default: `item-`.
        pub prefix: Option<String>,
        /// Keys to skip.
        pub except: Option<Vec<String>>,
        /// Skips the keys of deleted rows. Default: false.
        pub skip_deleted: Option<bool>,
        /// Drains every sink after each round. Default: true.
        pub drain: Option<bool>,
        /// The delay before each round.
        pub pause_ms: Option<u32>,
        /// The delay before each record.
        pub interval_ms: Option<u32>,
        /// Default: the first topic.
        pub topic: Option<String>,
        /// Key `i` is sent by the producer at index `i` modulo the length of this list. Default: the first producer.
        pub producers: Option<Vec<String>>,
    }

    /// The fields of `traffic`.
    pub struct Traffic {
        /// The duration.
        pub seconds: u32,
        /// Records per second.
        pub rate: u32,
        /// The number of keys. Each record picks one of `item-0` to `item-(keys-1)` uniformly.
        pub keys: u32,
        /// The key prefix. Default: `item-`.
        pub prefix: Option<String>,
        /// The share of records that use `item-0` instead, from 0 to 100.
        pub hot_percent: Option<u32>,
        /// Spreads `item-0` over this many keys: `item-0#0`, `item-0#1` and so on.
        pub salt: Option<u32>,
        /// Sends the records with no key. Default: false.
        pub keyless: Option<bool>,
        /// Default: the first topic.
        pub topic: Option<String>,
        /// The producers, used round-robin. Default: the first producer.
        pub producers: Option<Vec<String>>,
    }

    /// The fields of `reingest`.
    pub struct Reingest {
        /// Default: the first topic.
        pub topic: Option<String>,
        /// Default: the first producer.
        pub producer: Option<String>,
    }

    /// The fields of `dualPublish`.
    pub struct DualPublish {
        /// The topic whose records are duplicated. Default: the first topic.
        pub topic: Option<String>,
        /// The second topic. Omit it to stop dual publishing.
        pub to: Option<String>,
    }

    /// The fields of `refresh`.
    pub struct ProducerTarget {
        /// Default: the first producer.
        pub producer: Option<String>,
    }

    /// The fields of `drain`.
    pub struct Drain {
        /// Default: every sink.
        pub sink: Option<String>,
        /// The order in which partitions are read. Default: `lowestFirst`.
        pub order: Option<DrainOrder>,
        /// Skips the partitions below this one.
        pub from_partition: Option<u32>,
        /// The maximum number of records for each sink.
        pub limit: Option<u32>,
        /// The number of concurrent requests. Default: 1.
        pub in_flight: Option<u32>,
        /// The order in which concurrent requests arrive. Default: `seeded`.
        pub arrival: Option<ArrivalOrder>,
        /// Commits the offsets. Default: true.
        pub commit: Option<bool>,
    }

    /// The fields of `request`.
    pub struct DirectRequest {
        /// The bulk action.
        pub action: IndexAction,
        /// The document id.
        pub key: String,
        /// The value to display.
        pub value: Option<RecordValue>,
        /// The external version. Omit it for internal versioning.
        pub version: Option<Version>,
        /// How `version` is compared. Default: the sink's `versionType`.
        pub version_type: Option<VersionType>,
        /// Default: every sink.
        pub sink: Option<String>,
    }

    /// The fields of `replaceIndex`, `replay` and `crash`.
    pub struct SinkTarget {
        /// Default: every sink.
        pub sink: Option<String>,
    }
}

/// The order in which a sink reads partitions. Within a partition, records are read in offset order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum DrainOrder {
    /// All of the lowest partition, then the next.
    #[default]
    LowestFirst,
    /// All of the highest partition, then the next.
    HighestFirst,
    /// In the order of the source database's changes.
    Written,
}

/// The order in which concurrent requests arrive at the index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum ArrivalOrder {
    /// In a random order, drawn from the scenario's seed.
    #[default]
    Seeded,
    /// In reverse order.
    NewestFirst,
}
