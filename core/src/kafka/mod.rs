//! Kafka's rules: how a key selects a partition, what a partition stores, and how it is replicated and read.

mod assignor;
mod cluster;
mod fetcher;
mod key_encoding;
mod log;
mod partitioner;
mod positions;
mod producer;
mod record;
mod replica_set;
mod replication;
mod topic;

pub use assignor::{Assignor, Subscription, TopicPartition};
pub use cluster::Cluster;
pub use fetcher::ConsumeOrder;
pub(crate) use fetcher::Fetcher;
pub use key_encoding::{Encoding, KeyEncodingError};
pub use log::Log;
pub use partitioner::{Client, HashFamily, Keyless};
pub use positions::{LagSummary, Positions};
pub use producer::{ProducedRecord, Producer, Route};
pub(crate) use record::get_or_extend;
pub use record::{Change, NameId, Offset, Record, Revision, Sequence};
pub use replica_set::{Acks, BrokerState, Durability, Election, Replica, ReplicaSet, WriteError};
pub use replication::{Replication, ReplicationMetrics};
pub use topic::{InvalidPartitions, LogId, Topic};

#[cfg(test)]
mod tests;
