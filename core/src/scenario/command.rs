//! Every operation on a world. Buttons, links, files and the JavaScript API all produce a [`Command`].

use serde::{Deserialize, Serialize};

use super::tagged::commands;
use super::*;
use crate::prelude::*;

commands! {
    /// Changes a row in the source database and produces a record of the change.
    "write" => Write(Write),
    /// Deletes a row and produces a tombstone.
    "delete" => Delete(Write),
    /// Writes `item-0` to `item-(keys-1)` in order and drains, `count` times.
    "rounds" => Rounds(Box<Rounds>),
    /// Delivers unread records to the index: by default all of them, one at a time, lowest partition first.
    "drain" => Drain(Drain),
    /// Adds empty partitions. No record moves.
    "grow" => Grow(Grow),
    /// Compacts every partition of a topic.
    "compact" => Compact(TopicTarget),
    /// Advances the clock: consumers work, delete markers and tombstones age, and clients refresh metadata.
    "wait" => Wait(Wait),
    /// Raises end offsets with filler records.
    "pad" => Pad(Pad),
    /// Replaces a topic with an empty one, whose offsets start at 0.
    "recreate" => Recreate(Recreate),
    /// Produces a record for every live row, without changing any row.
    "reingest" => Reingest(Reingest),
    /// Points a sink at a new, empty index. Its positions are unchanged.
    "replaceIndex" => ReplaceIndex(SinkTarget),
    /// Moves a sink to the start of every partition.
    "replay" => Replay(SinkTarget),
    /// Restarts a sink from its committed offsets, so that uncommitted records are delivered again.
    "crash" => Crash(SinkTarget),
    /// Makes a producer refresh its metadata.
    "refresh" => Refresh(ProducerTarget),
    /// Changes the given settings of a sink.
    "setSink" => SetSink(Box<SinkSettings>),
    /// Changes the given settings of a producer, which restarts and so refreshes its metadata.
    "setProducer" => SetProducer(Box<ProducerSettings>),
    /// Sends one request directly to an index, bypassing Kafka and the source database.
    "request" => Request(Box<DirectRequest>),
    /// Writes at a constant rate while the clock advances, so consumers work meanwhile.
    "traffic" => Traffic(Box<Traffic>),
    /// Writes a record that no consumer group can process.
    "poison" => Poison(Write),
    /// Sends every later record for one topic to a second topic as well.
    "dualPublish" => DualPublish(DualPublish),
    /// Creates a topic.
    "addTopic" => AddTopic(Box<TopicSettings>),
    /// Changes the replication settings of a topic.
    "setTopic" => SetTopic(SetTopic),
    /// Creates a producer.
    "addProducer" => AddProducer(Box<ProducerSettings>),
    /// Creates a consumer group.
    "addGroup" => AddGroup(Box<GroupSettings>),
    /// Changes the given settings of a consumer group.
    "setGroup" => SetGroup(Box<GroupSettings>),
    /// Adds a member to a group, which rebalances.
    "join" => Join(Join),
    /// Stops a member cleanly. Its group rebalances at once.
    "leave" => Leave(MemberTarget),
    /// Kills a member. Its group rebalances when the session times out.
    "crashConsumer" => CrashConsumer(MemberTarget),
    /// Changes the speed of one member.
    "setConsumer" => SetConsumer(SetConsumer),
    /// Makes a group refresh its metadata.
    "refreshGroup" => RefreshGroup(GroupTarget),
    /// Makes a group consume without advancing the clock: by default every unread record, followed by a commit.
    "consume" => Consume(Consume),
    /// Commits the positions of a group's live members.
    "commit" => Commit(GroupTarget),
    /// Moves a group's position in every partition, as `kafka-consumer-groups --reset-offsets` does.
    "seek" => Seek(Seek),
    /// Adds an empty broker. Only partitions created later get replicas on it.
    "addBroker" => AddBroker(NoArguments),
    /// Kills a broker. The partitions that it led elect new leaders.
    "crashBroker" => CrashBroker(BrokerTarget),
    /// Stops a broker from fetching records from other brokers.
    "stallBroker" => StallBroker(BrokerTarget),
    /// Restarts a crashed or stalled broker. It catches up at once.
    "startBroker" => StartBroker(BrokerTarget),
    /// Seals an open range and opens two children. Select the range by `range`, by `key` or by `at`.
    "split" => Split(Split),
    /// Seals two adjacent open ranges and opens one child.
    "merge" => Merge(Merge),
    /// Changes the given settings of an elastic topic.
    "setRanges" => SetRanges(Box<RangeSettings>),
    /// Makes a producer buffer one batch for each range, until the batch is full or flushed.
    "hold" => Hold(BatchTarget),
    /// Sends every batch that a producer has buffered, and stops buffering.
    "flush" => Flush(BatchTarget),
    /// Commits, then saves a group's positions, finished ranges and state.
    "checkpoint" => Checkpoint(CheckpointTarget),
    /// Restores a group's positions and state from a checkpoint.
    "restore" => Restore(CheckpointTarget),
}

impl Command {
    /// Returns a `write` of `key` with default options.
    pub fn write(key: &str) -> Self {
        Self::Write(Write { key: Some(key.into()), ..Write::default() })
    }

    /// Returns a `delete` of `key` with default options.
    pub fn delete(key: &str) -> Self {
        Self::Delete(Write { key: Some(key.into()), ..Write::default() })
    }

    /// Returns `count` rounds over `keys` keys with default options.
    pub fn rounds(keys: u32, count: u32) -> Self {
        Self::Rounds(Box::new(Rounds { keys, count, ..Rounds::default() }))
    }

    /// Returns a `grow` of the first topic to `to` partitions.
    pub fn grow(to: u32) -> Self {
        Self::Grow(Grow { to, topic: None })
    }

    /// Returns a `drain` of every sink with default options.
    pub fn drain() -> Self {
        Self::Drain(Drain::default())
    }

    /// Returns a `wait` of `ms` milliseconds.
    pub fn wait(ms: u32) -> Self {
        Self::Wait(Wait { ms })
    }

    /// Returns the number of records that the command produces, as far as its fields determine it.
    pub fn estimate_record_count(&self) -> u64 {
        match self {
            Self::Write(_) | Self::Delete(_) | Self::Request(_) => 1,
            Self::Rounds(rounds) => u64::from(rounds.keys) * u64::from(rounds.count),
            Self::Traffic(traffic) => u64::from(traffic.seconds) * u64::from(traffic.rate),
            _ => 0,
        }
    }
}
