//! The table of facts: the named values that captions, conditions and meters read from a world.
//!
//! The names are part of the scenario format. `reference.html` is generated from this table.

/// The type of a fact's value. A fact of any type may also be [absent](super::FactValue::Absent).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactType {
    Integer,
    Text,
    Boolean,
}

/// What the prefix of a fact's name may identify, as `billing` does in `billing.lag`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactScope {
    /// The fact takes no prefix.
    Global,
    Topic,
    Group,
    TopicOrGroup,
}

/// Declares [`Fact`], and one enum for each category. A category is `Variant(Enum), scope, "title" { rows }`, and a row
/// is `Variant = "name", type in "unit", "description";` with an optional unit.
macro_rules! declare_facts {
    ($($category:ident($facts:ident), $scope:ident, $title:literal {
        $($variant:ident = $name:literal, $type:ident $(in $unit:literal)?, $description:literal;)*
    })*) => {
        /// A named value of a world.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Fact { $(#[doc = $title] $category($facts),)* }

        $(#[doc = $title]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $facts { $(#[doc = $description] $variant,)* })*

        impl Fact {
            /// Every fact, grouped by category.
            pub const ALL: &[Self] = &[$($(Self::$category($facts::$variant),)*)*];

            /// Returns the name that scenarios store, without a scope or a partition number.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$category($facts::$variant) => $name,)*)* }
            }

            /// Returns the type of the value.
            pub fn value_type(self) -> FactType {
                match self { $($(Self::$category($facts::$variant) => FactType::$type,)*)* }
            }

            /// Returns the unit of the value, or an empty string if it has none.
            pub fn unit(self) -> &'static str {
                match self { $($(Self::$category($facts::$variant) => concat!($($unit)?),)*)* }
            }

            /// Returns the meaning of the value, with code in backticks.
            pub fn description(self) -> &'static str {
                match self { $($(Self::$category($facts::$variant) => $description,)*)* }
            }

            /// Returns the title of the category.
            pub fn category(self) -> &'static str {
                match self { $(Self::$category(_) => $title,)* }
            }

            /// Returns what a prefix of the name may identify.
            pub fn scope(self) -> FactScope {
                match self { $(Self::$category(_) => FactScope::$scope,)* }
            }

            /// Returns whether the name must end with a partition number, as in `end.2`.
            pub fn is_per_partition(self) -> bool {
                matches!(self, Self::Partition(_))
            }
        }
    };
}

declare_facts! {
    Run(RunFact), Global, "The run" {
        Records = "records", Integer in "records", "Records produced to all topics.";
        Changes = "changes", Integer in "changes", "Changes made to the source database.";
        Rows = "rows", Integer in "rows", "Rows that have ever existed in the source database.";
        Seconds = "seconds", Integer in "s", "Simulated time, rounded down.";
        Filler = "filler", Integer in "offsets", "Offsets consumed by `pad` commands.";
        Groups = "groups", Integer in "groups", "Consumer groups.";
        Client = "client", Text, "The client library of the first producer.";
        HashName = "hashName", Text, "The hash function of the first producer.";
        CommandError = "refusal", Text, "The broker error that ended this step. See a step's `mayRefuse`.";
    }
    Resize(ResizeFact), Global, "The first resize" {
        From = "from", Integer in "partitions", "The first topic's partition count before the resize.";
        To = "to", Integer in "partitions", "In a story, the count of the first `grow`; otherwise the current count.";
        Added = "added", Integer in "partitions", "`to` minus `from`, or 0 if that is negative.";
        Multiple = "multiple", Boolean, "Whether `to` is a multiple of `from`.";
        MovedKeys = "movedKeys", Integer in "rows", "Rows whose key the resize maps to another partition.";
        MovedPercent = "movedPercent", Integer in "%", "`movedKeys` as a share of `rows`.";
        ExpectedMovedPercent = "expectedMovedPercent", Integer in "%", "The share of keys that a uniform hash moves.";
    }
    Key(KeyFact), Global, "The followed key" {
        Key = "key", Text, "The key that the scenario's `follow` names.";
        Hash = "hash", Integer, "The first producer's hash of the key.";
        Partition = "partition", Integer, "The partition of the key's newest record.";
        Offset = "offset", Integer, "The offset of the key's newest record.";
        OldPartition = "oldPartition", Integer, "The partition of the key's last record before it moved.";
        OldOffset = "oldOffset", Integer, "The offset of the key's last record before it moved.";
        Moved = "moved", Boolean, "Whether the key has left a record in a log other than its current one.";
        Value = "value", Text, "The key's value in the source database.";
        Deleted = "deleted", Boolean, "Whether the key's row is deleted in the source database.";
    }
    Topic(TopicFact), Topic, "A topic" {
        Partitions = "partitions", Integer in "partitions", "The partition count.";
        Held = "held", Integer in "records", "Records retained in all partitions.";
        Used = "used", Integer in "partitions", "Partitions that retain at least one record.";
        Empty = "empty", Integer in "partitions", "Partitions that retain no record.";
        Busiest = "busiest", Integer, "The lowest-numbered partition of those that retain the most records.";
        BusiestPercent = "busiestPercent", Integer in "%", "The share of `held` that is in the `busiest` partition.";
        StaleProducers = "staleProducers", Integer in "producers", "Producers with an outdated partition count.";
        Home = "home", Integer, "The lowest partition that retains a record of the followed key.";
        Homes = "homes", Integer in "partitions", "Partitions that retain a record of the followed key.";
    }
    Partition(PartitionFact), TopicOrGroup, "One partition" {
        End = "end", Integer, "The log end offset.";
        HighWatermark = "highWatermark", Integer, "The offset below which consumers may read.";
        Position = "position", Integer, "The next offset that the group will read.";
        Committed = "committed", Integer, "The group's committed offset.";
        Lag = "lag", Integer in "offsets", "The high watermark minus the group's committed offset.";
        Owner = "owner", Text, "The consumer to which the partition is assigned.";
        Leader = "leader", Integer, "The leader's broker number, from 1. No value while the partition is offline.";
        InSync = "inSync", Integer in "replicas", "The size of the in-sync replica set.";
    }
    Sink(SinkFact), Group, "An index or a group's sink, compared with the source" {
        IsFresh = "isFresh", Boolean, "Whether the sink has the followed key's current state.";
        IsStale = "isStale", Boolean, "Whether the sink has an outdated state for the followed key.";
        IsGhost = "isGhost", Boolean, "Whether the sink still has the followed key after its row was deleted.";
        IsMissing = "isMissing", Boolean, "Whether the sink lacks the followed key although its row exists.";
        Fresh = "fresh", Integer in "rows", "Rows whose current state is in the sink.";
        Stale = "stale", Integer in "rows", "Rows for which the sink has an outdated state.";
        Ghosts = "ghosts", Integer in "rows", "Deleted rows that are still in the sink.";
        Missing = "missing", Integer in "rows", "Existing rows that are not in the sink.";
        Wrong = "wrong", Integer in "rows", "The sum of `stale`, `ghosts` and `missing`.";
        WrongPercent = "wrongPercent", Integer in "%", "`wrong` as a share of all rows.";
        Lag = "lag", Integer in "offsets", "Consumer lag, summed over all partitions.";
    }
    Index(IndexFact), Global, "The first index" {
        IndexedValue = "indexedValue", Text, "The value of the followed key's document.";
        StoredVersion = "storedVersion", Integer, "The version of the followed key's document or delete marker.";
        SentVersion = "sentVersion", Integer, "The version in the newest request for the followed key.";
        Rejected = "rejected", Boolean, "Whether the newest request for the followed key had a version conflict.";
        RejectedUpdates = "rejectedUpdates", Integer in "requests", "Updates rejected with a version conflict.";
        RejectedDeletes = "rejectedDeletes", Integer in "requests", "Deletes rejected with a version conflict.";
        Conflicts = "conflicts", Integer in "requests", "The sum of `rejectedUpdates` and `rejectedDeletes`.";
        HarmfulConflicts = "harmfulConflicts", Integer in "requests", "Rejected changes newer than the stored one.";
        HarmlessConflicts = "harmlessConflicts", Integer in "requests", "`conflicts` minus `harmfulConflicts`.";
    }
    Group(GroupFact), Group, "A consumer group" {
        Consumers = "consumers", Integer in "consumers", "Live members.";
        Crashed = "crashed", Integer in "consumers", "Crashed members whose session has not timed out yet.";
        Idle = "idle", Integer in "consumers", "Live members with nothing assigned to read.";
        Working = "working", Integer in "consumers", "Live members that have processed at least one record.";
        MostOwned = "mostOwned", Integer in "partitions", "The largest assignment of a live member.";
        FewestOwned = "fewestOwned", Integer in "partitions", "The smallest assignment of a live member.";
        Assignor = "assignor", Text, "The partition assignor.";
        Rebalances = "rebalances", Integer in "rebalances", "Rebalances after the initial assignment.";
        Reassigned = "reassigned", Integer in "partitions", "Partitions that changed owner in the last rebalance.";
        Revoked = "revoked", Integer in "partitions", "Partitions revoked, even briefly, in the last rebalance.";
        Stopped = "stopped", Text, "The error that stopped a Kafka Streams application. No value while it runs.";
        Processed = "processed", Integer in "records", "Records processed, including duplicates.";
        Duplicates = "duplicates", Integer in "records", "Records whose change the group had already read.";
        Skipped = "skipped", Integer in "records", "Unread records that an offset reset or a `seek` passed over.";
        Quarantined = "quarantined", Integer in "records", "Poison records that the group set aside.";
        Uncommitted = "uncommitted", Integer in "offsets", "Offsets processed but not committed.";
        Unread = "unread", Integer in "records", "Records at or after the group's positions.";
        MaxLag = "maxLag", Integer in "offsets", "The highest lag of one partition.";
        MaxLagPartition = "maxLagPartition", Integer, "The partition that has `maxLag`.";
        AverageLag = "averageLag", Integer in "offsets", "The mean lag per partition, rounded.";
        OldestSeconds = "oldestSeconds", Integer in "s", "The age of the oldest unprocessed record.";
        Stuck = "stuck", Integer in "partitions", "Partitions blocked by a poison record.";
        Unnoticed = "unnoticed", Integer in "partitions", "Partitions in which the group has no position yet.";
    }
    Processor(ProcessorFact), Group, "A consumer group's sink" {
        State = "state", Text, "The value that the sink holds for the followed key.";
        Count = "count", Integer in "records", "The sink's count for the followed key.";
        Counted = "counted", Integer in "records", "The sum of the counts of all rows.";
        Overcounted = "overcounted", Integer in "records", "The total by which counts exceed the source's changes.";
        Undercounted = "undercounted", Integer in "records", "The total by which counts fall short of those changes.";
        Backwards = "backwards", Integer in "records", "Records read after a newer record of the same row.";
        Regressions = "regressions", Integer in "records", "Records that replaced a newer state with an older one.";
        Matched = "matched", Integer in "records", "Records that a join matched.";
        Buffered = "buffered", Integer in "records", "Records that a join holds until their match arrives.";
        Dropped = "dropped", Integer in "records", "Records that a join discarded without a match.";
    }
    Cluster(ClusterFact), Global, "Brokers" {
        Brokers = "brokers", Integer in "brokers", "Brokers, including crashed ones.";
        BrokersDown = "brokersDown", Integer in "brokers", "Crashed brokers.";
        Offline = "offline", Integer in "partitions", "Partitions with no leader.";
        UnderReplicated = "underReplicated", Integer in "partitions", "Partitions with a replica that is out of sync.";
        Elections = "elections", Integer in "elections", "Leader elections.";
        Acknowledged = "acknowledged", Integer in "records", "Writes acknowledged to a producer.";
        AwaitingAck = "awaitingAck", Integer in "records", "Writes that wait for replication to be acknowledged.";
        FailedWrites = "failedWrites", Integer in "records", "Writes that returned an error to the producer.";
        Lost = "lost", Integer in "records", "Records truncated because a new leader did not have them.";
        LostAcknowledged = "lostAcknowledged", Integer in "records", "`lost` records that had been acknowledged.";
    }
    Movement(MovementFact), TopicOrGroup, "Key movement in a fixed or elastic topic" {
        Disturbed = "disturbed", Integer in "rows", "Rows whose key maps to another log than at the start.";
        DisturbedPercent = "disturbedPercent", Integer in "%", "`disturbed` as a share of `rows`.";
    }
    Elastic(ElasticFact), TopicOrGroup, "An elastic topic" {
        OpenRanges = "openRanges", Integer in "ranges", "Open ranges.";
        SealedRanges = "sealedRanges", Integer in "ranges", "Sealed ranges that have not expired.";
        ExpiredRanges = "expiredRanges", Integer in "ranges", "Ranges whose retention has ended.";
        AllRanges = "allRanges", Integer in "ranges", "Ranges ever created.";
        Splits = "splits", Integer in "splits", "Splits so far.";
        Merges = "merges", Integer in "merges", "Merges so far.";
        Epoch = "epoch", Integer, "The epoch of the range map, which each split or merge increments.";
        Point = "point", Integer, "The followed key's hash modulo 65,536.";
        Range = "range", Text, "The open range that contains `point`, such as `r3`.";
        ParentRange = "parentRange", Text, "The range that contained `point` before `range` did.";
        RangeWidth = "rangeWidth", Integer in "points", "The width of `range`.";
        RangeEpoch = "rangeEpoch", Integer, "The epoch in which `range` was created.";
        RangesVisited = "rangesVisited", Integer in "ranges", "Ranges that have ever contained `point`.";
        StaleMaps = "staleMaps", Integer in "producers", "Producers with an outdated range map.";
        RecordsHeld = "recordsHeld", Integer in "records", "Records in producers' unsent batches.";
        BatchesHeld = "batchesHeld", Integer in "batches", "Producers' unsent batches.";
        BatchesSent = "batchesSent", Integer in "batches", "Accepted batches. An unbatched record counts as one.";
        RefusedWrites = "refusedWrites", Integer in "records", "Records rejected by a sealed range and then resent.";
        Regrouped = "regrouped", Integer in "records", "Unsent records that a new range map moved to another batch.";
        Faults = "faults", Integer in "faults", "Enabled faults.";
        NoSeal = "noSeal", Boolean, "Fault: a parent accepts writes from producers with an outdated range map.";
        NoParentWait = "noParentWait", Boolean, "Fault: a child is read before its parents are finished.";
        OneParent = "oneParent", Boolean, "Fault: a merged child waits only for its lower parent.";
        ChildrenAtLatest = "childrenAtLatest", Boolean, "Fault: a child is read from its end offset.";
        NoHandOff = "noHandOff", Boolean, "Fault: a child starts with no state.";
        WaitForExpired = "waitForExpired", Boolean, "Fault: a child keeps waiting for an expired parent.";
    }
    Progress(ProgressFact), TopicOrGroup, "A consumer group's order and progress through ranges" {
        Overtaken = "overtaken", Integer in "records", "Records first read after a newer record of their key.";
        Disordered = "disordered", Integer in "keys", "Keys that have an `overtaken` record.";
        IsDisordered = "isDisordered", Boolean, "Whether the followed key has an `overtaken` record.";
        WaitingRanges = "waitingRanges", Integer in "ranges", "Ranges that wait for a parent to be finished.";
        ReadingRanges = "readingRanges", Integer in "ranges", "Ranges that the group is reading.";
        FinishedRanges = "finishedRanges", Integer in "ranges", "Ranges that the group has finished.";
        WaitingRecords = "waitingRecords", Integer in "records", "Unread records in `waitingRanges`.";
        ReadableRecords = "readableRecords", Integer in "records", "Unread records in `readingRanges`.";
        Stranded = "stranded", Integer in "records", "Records written to a range after the group finished it.";
        ExpiredUnread = "expiredUnread", Integer in "records", "Records that expired before the group read them.";
        NeverRead = "neverRead", Integer in "records", "The sum of `skipped`, `stranded` and `expiredUnread`.";
        Uncounted = "uncounted", Integer in "records", "`undercounted` minus the records that are still to be read.";
        HandedOver = "handedOver", Integer in "transfers", "Transfers of one row's state from a parent to a child.";
        Checkpoints = "checkpoints", Integer in "checkpoints", "Saved checkpoints.";
    }
}
