//! Partitions as key ranges that split and merge. Kafka has no such feature: these are the rules that Kinesis, Pulsar's
//! scalable topics and Pravega share. Route by range, seal the old log, open new ones, and finish parents first.
//!
//! Each range has an ordinary log, which is the topic's partition of the same number. [`Lineage`] is the range map and
//! its history, [`RecordAccumulator`] is a producer's state, and [`RangeReader`] is a consumer group's.

mod fault;
mod key_range;
mod lineage;
mod progress;
mod reader;
mod split_policy;
mod topic;
mod writer;

pub use fault::Fault;
pub use key_range::{Bounds, KeyRange, POINTS, RangeId, RangeStatus, hash_to_point};
pub use lineage::{Lineage, Reshard, ReshardError};
pub use progress::{Checkpoint, Phase, RangeProgress};
pub use reader::RangeReader;
pub use split_policy::{Autoscaler, SplitPolicy};
pub use topic::{ElasticTopic, RangeEvent, RangeWriteMetrics};
pub use writer::{Batch, RecordAccumulator};
pub(crate) use writer::{RangeWriter, WriteObserver};
