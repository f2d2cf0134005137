//! The settings of topics, producers, sinks and groups. In a `set…` command, an omitted field is unchanged.

use crate::consumer::{CommitMode, OffsetReset, PoisonPolicy};
use crate::elastic::{Fault, SplitPolicy};
use crate::json_object::json_objects;
use crate::kafka::{Acks, Assignor, Client, Encoding};
use crate::prelude::*;
use crate::sink::{FoldBy, SinkKind, StateStoreKind, VersionSource, VersionType, WriteMethod};

json_objects! {
    /// The settings of a topic.
    pub struct TopicSettings {
        /// The topic's name.
        pub name: String,
        /// The partition count.
        pub partitions: u32,
        /// The log start offset of each partition, or one for all. Default: 0.
        pub start_offsets: Option<Vec<u64>>,
        /// `delete.retention.ms`: how long compaction keeps a tombstone. Default: one day.
        pub delete_retention_ms: Option<u32>,
        /// The number of replicas. Default: 3, or the number of brokers if that is lower.
        pub replication_factor: Option<u32>,
        /// `min.insync.replicas`. Default: 1.
        pub min_insync_replicas: Option<u32>,
        /// `unclean.leader.election.enable`. Default: false.
        pub unclean_election: Option<bool>,
        /// Makes the partitions key ranges that split and merge, which Kafka cannot do. `{}` selects every default.
        pub elastic: Option<RangeSettings>,
    }

    /// The settings of an elastic topic.
    pub struct RangeSettings {
        /// Only in `setRanges`. Default: the first elastic topic.
        pub topic: Option<String>,
        /// The rules to disable. An empty list enables all of them.
        pub faults: Option<Vec<Fault>>,
        /// How long a sealed range stays readable. Default: one day.
        pub retention_ms: Option<u32>,
        /// Allows only the two halves of a split to merge. Default: false.
        pub buddies_only: Option<bool>,
        /// Splits and merges automatically by load. An empty object disables it.
        pub policy: Option<SplitPolicy>,
    }

    /// The settings of a producer.
    pub struct ProducerSettings {
        /// The producer's name. Default: `producer`, or in `setProducer` the first producer.
        pub name: Option<String>,
        /// The client library, which selects the partitioner. Default: `java`.
        pub client: Option<Client>,
        /// The key encoding. Default: `string`.
        pub encoding: Option<Encoding>,
        /// How far the producer's clock is ahead; negative if behind. Default: 0.
        pub clock_skew_ms: Option<i32>,
        /// `metadata.max.age.ms`. Default: 0, so that the producer sees a resize at once.
        pub metadata_max_age_ms: Option<u32>,
        /// The number of records in a batch, for the sticky partitioner and for `hold`. Default: 16.
        pub batch_records: Option<u32>,
        /// `acks`. Default: `all`.
        pub acks: Option<Acks>,
    }

    /// The settings of a connector and its index.
    pub struct SinkSettings {
        /// The sink's name. Default: `search`, or in `setSink` every sink.
        pub name: Option<String>,
        /// The topic to read. Default: the first topic.
        pub topic: Option<String>,
        /// What the connector sends as the document version. Default: `offset`.
        pub version_source: Option<VersionSource>,
        /// The index's `version_type`. Default: `external`.
        pub version_type: Option<VersionType>,
        /// The connector's `write.method`. Default: `insert`.
        pub write_method: Option<WriteMethod>,
        /// `index.gc_deletes`: how long the index keeps a delete marker. Default: one minute.
        pub gc_deletes_ms: Option<u32>,
        /// Records per second that the connector delivers while the clock advances. Default: 0, so only `drain` delivers.
        pub speed: Option<u32>,
    }

    /// The settings of a consumer group and its processor.
    pub struct GroupSettings {
        /// `group.id`. Default: `app`, or in `setGroup` the first group.
        pub name: Option<String>,
        /// The subscribed topics. A join needs two. Default: the first topic.
        pub topics: Option<Vec<String>>,
        /// The number of live members. Default: 1.
        pub consumers: Option<u32>,
        /// Records per second for each member while the clock advances. 0 pauses them. Default: 10.
        pub speed: Option<u32>,
        /// `partition.assignment.strategy`. Default: `range`.
        pub assignor: Option<Assignor>,
        /// `auto.offset.reset`. Default: `latest`.
        pub auto_offset_reset: Option<OffsetReset>,
        /// The duration of `by_duration`. Default: ten minutes.
        pub reset_duration_ms: Option<u32>,
        /// When offsets are committed. Default: `auto`.
        pub commit: Option<CommitMode>,
        /// `metadata.max.age.ms`. Default: 0, so that the group sees a resize at once.
        pub metadata_max_age_ms: Option<u32>,
        /// `session.timeout.ms`. Default: 45 seconds.
        pub session_timeout_ms: Option<u32>,
        /// Stops on an unexpected partition count, as a stateful Kafka Streams application does. Default: false.
        pub streams: Option<bool>,
        /// What the processor computes. Changing it clears the state. Default: `fold`.
        pub sink: Option<SinkKind>,
        /// How a fold selects the latest record. Default: `arrival`.
        pub fold_by: Option<FoldBy>,
        /// Where the processor stores its state. Changing it clears the state. Default: `shared`.
        pub state: Option<StateStoreKind>,
        /// Skips a change that was already applied. Default: false.
        pub idempotent: Option<bool>,
        /// Makes a join buffer a record that has no match yet. Default: false.
        pub buffer: Option<bool>,
        /// How long a join buffers a record, in event time. Default: indefinitely.
        pub lateness_ms: Option<u32>,
        /// What happens to a record that cannot be processed. Default: `retry`.
        pub on_poison: Option<PoisonPolicy>,
    }
}
