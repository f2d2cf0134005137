//! The fields of the commands for consumer groups.

use crate::consumer::OffsetReset;
use crate::json_object::json_objects;
use crate::kafka::ConsumeOrder;
use crate::prelude::*;

json_objects! {
    /// The fields of `consume`.
    pub struct Consume {
        /// Default: the first group.
        pub group: Option<String>,
        /// The only member that consumes. Default: every live member.
        pub member: Option<String>,
        /// The only topic to read. Default: every subscribed topic.
        pub topic: Option<String>,
        /// The only partition to read. Default: every partition.
        pub partition: Option<u32>,
        /// The maximum number of records.
        pub limit: Option<u32>,
        /// How partitions are interleaved. Default: `turns`.
        pub order: Option<ConsumeOrder>,
        /// Commits the offsets. Default: true.
        pub commit: Option<bool>,
    }

    /// The fields of `join`.
    pub struct Join {
        /// Default: the first group.
        pub group: Option<String>,
        /// The new member's name. Default: the next letter.
        pub member: Option<String>,
        /// `group.instance.id`. Static members sort first in an assignment.
        pub instance_id: Option<String>,
        /// Records per second. Default: the group's `speed`.
        pub speed: Option<u32>,
    }

    /// The fields of `commit` and `refreshGroup`.
    pub struct GroupTarget {
        /// Default: the first group.
        pub group: Option<String>,
    }

    /// The fields of `leave` and `crashConsumer`.
    pub struct MemberTarget {
        /// Default: the first group.
        pub group: Option<String>,
        /// Default: the live member that joined last.
        pub member: Option<String>,
    }

    /// The fields of `setConsumer`.
    pub struct SetConsumer {
        /// Default: the first group.
        pub group: Option<String>,
        /// Default: the live member that joined last.
        pub member: Option<String>,
        /// Records per second. 0 pauses the member.
        pub speed: u32,
    }

    /// The fields of `seek`.
    pub struct Seek {
        /// Default: the first group.
        pub group: Option<String>,
        /// The new position.
        pub to: OffsetReset,
        /// Also clears the group's state and counters, which lets a stopped Kafka Streams application restart.
        pub clear: Option<bool>,
    }
}
