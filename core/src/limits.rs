//! Every limit, with its reason. Input that exceeds one is rejected with a message that names it.

use crate::error::Problem;
use crate::format::Thousands;

/// A named upper bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The largest value allowed.
    pub max: u64,
    /// What is counted, in the plural.
    pub what: &'static str,
}

/// A value that exceeds its [`Limit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is past the limit of {} {}", Thousands(*.value), Thousands(.limit.max), .limit.what)]
pub struct LimitError {
    pub limit: Limit,
    pub value: u64,
}

impl Limit {
    /// Fails if `value` exceeds the limit.
    #[inline]
    pub fn check(self, value: u64) -> Result<(), LimitError> {
        if value <= self.max { Ok(()) } else { Err(LimitError { limit: self, value }) }
    }

    /// [`check`](Self::check), with the path of the field in the error.
    #[inline]
    pub fn check_field(self, path: &str, value: u64) -> Result<(), Problem> {
        self.check(value).map_err(|error| Problem::new(path, error))
    }
}

const fn limit(max: u64, what: &'static str) -> Limit {
    Limit { max, what }
}

/// The largest integer that JavaScript holds exactly.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// Far above any topic that people resize by hand.
pub const PARTITIONS: Limit = limit(10_000, "partitions");
/// Past this, cells are too small to see on a phone.
pub const DRAWN_PARTITIONS: Limit = limit(256, "partitions in a drawn simulation");
/// Every partition of every topic, recreated ones included.
pub const LOGS: Limit = limit(100_000, "partitions created in one scenario");
/// Offsets cross into JavaScript as plain numbers.
pub const OFFSET: Limit = limit(MAX_SAFE_INTEGER, "for an offset");
/// A record takes 24 bytes, so this many fit in a phone's browser tab.
pub const RECORDS: Limit = limit(10_000_000, "records in a scenario");
/// Each index has a slot for every key of the source.
pub const DOCUMENTS: Limit = limit(20_000_000, "keys times indexes");
/// Replays and compactions revisit records without adding any; this bounds a run to a few seconds.
pub const WORK: Limit = limit(400_000_000, "visits to a record or partition in a scenario");
/// Events become objects on the other side of the API.
pub const EVENTS: Limit = limit(1_000_000, "listed events or documents");
/// A key's hash takes four bytes, and a frame has time to place about a million.
pub const KEYS: Limit = limit(10_000_000, "keys");
/// As many as a figure can place again between two frames.
pub const DRAWN_KEYS: Limit = limit(1_000_000, "keys in a figure");
/// Each count on the plot is a simulation and a bar.
pub const PLOTTED_PARTITIONS: Limit = limit(128, "partitions on the plot");
/// Flows become objects on the other side of the API.
pub const FLOWS: Limit = limit(1_000_000, "listed flows");
/// A key file or a scenario's text.
pub const FILE_BYTES: Limit = limit(512 << 20, "bytes (512 MB)");
/// All the pastes of tool output together. A text box is already slow at this size.
pub const PASTE_BYTES: Limit = limit(32 << 20, "bytes (32 MB) of pasted output");
/// They are looked up by linear search.
pub const PASTED_GROUPS: Limit = limit(1_000, "consumer groups on one topic");
/// A key's traffic is held in 32 bits.
pub const KEY_COUNT: Limit = limit(u32::MAX as u64, "records for one key");
/// Far wider than any export of keys.
pub const COLUMNS: Limit = limit(1_000, "columns in a key file");
/// Kafka's default `max.request.size`.
pub const KEY_BYTES: Limit = limit(1 << 20, "bytes in a key");
/// A prefix is repeated for every key of a `rounds` command.
pub const PREFIX_BYTES: Limit = limit(40, "bytes in a key prefix");
/// Of each: topics, producers and sinks. They are looked up by linear search.
pub const PARTS: Limit = limit(64, "topics, producers or sinks");
/// Kafka's own limit on a topic's name.
pub const NAME_BYTES: Limit = limit(249, "bytes in a name");
/// A record stores the encoding of its key in one byte.
pub const ENCODINGS: Limit = limit(256, "different key encodings");
/// An epoch shares a 63-bit version with 48 bits of offset.
pub const EPOCHS: Limit = limit((1 << 15) - 1, "resizes of one topic");
/// A record's time, skew included, fits 32 bits.
pub const CLOCK_MS: Limit = limit(20 * 86_400_000, "ms (20 days) of simulated time");
/// See [`CLOCK_MS`].
pub const SKEW_MS: Limit = limit(86_400_000, "ms (one day) of clock skew");
/// A scrubber with more positions is too imprecise.
pub const STEPS: Limit = limit(200, "steps in a story");
/// A caption is a sentence or two.
pub const CAPTION_BYTES: Limit = limit(2_000, "bytes in a caption");
/// More than a browser stores for one site, so that any progress that was saved can be read.
pub const PROGRESS_BYTES: Limit = limit(16 << 20, "bytes (16 MB) of study progress");

/// Each keeps its own state for every key.
pub const GROUPS: Limit = limit(16, "consumer groups");
/// Enough to leave some idle in the largest drawn topic.
pub const MEMBERS: Limit = limit(300, "consumers in a group");
/// More columns than this do not fit a phone.
pub const BROKERS: Limit = limit(9, "brokers");
/// `traffic` computes every key's route before it starts.
pub const TRAFFIC_KEYS: Limit = limit(1_000_000, "keys times producers in one `traffic` command");

/// Past this, a range is too thin to see in a bar.
pub const OPEN_RANGES: Limit = limit(256, "open ranges in an elastic topic");
/// Each is visited in every tick, whether open, sealed or expired.
pub const RANGES: Limit = limit(1_024, "ranges in a lineage");
/// Each holds a copy of the group's state.
pub const CHECKPOINTS: Limit = limit(16, "checkpoints of one group");

/// A link to this many is about 20 kB long, which chat and mail programs still accept.
pub const COMMANDS: Limit = limit(5_000, "commands in the sandbox");
/// [`COMMANDS`] of any ordinary length fit several times over.
pub const SHARED_BYTES: Limit = limit(4 << 20, "bytes (4 MB) in a shared scenario");
/// Each is a button or a line of a list.
pub const OFFERS: Limit = limit(24, "actions or tasks in a figure");

/// The maximum number of snapshots in a timeline.
pub const MAX_SNAPSHOTS: usize = 64;
/// The maximum total clone cost of the snapshots of one timeline, in work units. Records are shared and not counted.
pub const MAX_SNAPSHOT_CLONE_COST: u64 = 4_000_000;
