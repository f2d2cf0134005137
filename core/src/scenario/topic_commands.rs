//! The fields of the commands that administer topics and brokers, and of `wait`.

use crate::json_object::json_objects;
use crate::prelude::*;

json_objects! {
    /// The fields of `grow`.
    pub struct Grow {
        /// The new partition count.
        pub to: u32,
        /// Default: the first topic.
        pub topic: Option<String>,
    }

    /// The fields of `pad`.
    pub struct Pad {
        /// Default: the first topic.
        pub topic: Option<String>,
        /// Pads every partition. Default: only those that were never written to.
        pub all: Option<bool>,
        /// The end offset to reach. Default: the highest in the topic.
        pub to: Option<u64>,
    }

    /// The fields of `recreate`.
    pub struct Recreate {
        /// Default: the first topic.
        pub topic: Option<String>,
        /// The partition count. Default: unchanged.
        pub partitions: Option<u32>,
    }

    /// The fields of `compact`.
    pub struct TopicTarget {
        /// Default: the first topic.
        pub topic: Option<String>,
    }

    /// The fields of `setTopic`.
    pub struct SetTopic {
        /// Default: the first topic.
        pub topic: Option<String>,
        /// `min.insync.replicas`.
        pub min_insync_replicas: Option<u32>,
        /// `unclean.leader.election.enable`.
        pub unclean_election: Option<bool>,
    }

    /// The fields of `crashBroker`, `stallBroker` and `startBroker`.
    pub struct BrokerTarget {
        /// The broker's number, from 1.
        pub broker: u32,
    }

    /// The fields of `addBroker`.
    pub struct NoArguments {}

    /// The fields of `wait`.
    pub struct Wait {
        /// The duration.
        pub ms: u32,
    }
}
