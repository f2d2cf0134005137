//! The fields of the commands for elastic topics.

use crate::elastic::RangeId;
use crate::json_object::json_objects;
use crate::prelude::*;

json_objects! {
    /// The fields of `split`.
    pub struct Split {
        /// Default: the first elastic topic.
        pub topic: Option<String>,
        /// The number of the range to split.
        pub range: Option<RangeId>,
        /// A key in the range to split.
        pub key: Option<String>,
        /// The first point of the upper child, up to 65,535. Default: the middle of the range.
        pub at: Option<u32>,
    }

    /// The fields of `merge`.
    pub struct Merge {
        /// Default: the first elastic topic.
        pub topic: Option<String>,
        /// The numbers of two adjacent open ranges, in either order.
        pub ranges: [RangeId; 2],
    }

    /// The fields of `hold` and `flush`.
    pub struct BatchTarget {
        /// Default: the first elastic topic.
        pub topic: Option<String>,
        /// Default: the first producer.
        pub producer: Option<String>,
    }

    /// The fields of `checkpoint` and `restore`.
    pub struct CheckpointTarget {
        /// Default: the first group that reads an elastic topic.
        pub group: Option<String>,
        /// The checkpoint's name. Default: an unused number for `checkpoint`, and the newest for `restore`.
        pub name: Option<String>,
    }
}
