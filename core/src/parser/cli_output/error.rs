//! The causes of the diagnostics of a paste. Text that is quoted from the input is stored truncated.

use super::kcat_format::MAX_FORMAT_BYTES;
use crate::error::Problem;
use crate::format::{Thousands, format_count};
use crate::limits::LimitError;
use crate::parser::diagnostic::format_number_list;
use crate::prelude::*;

const TOOLS: &str = "kafka-get-offsets, kafka-consumer-groups, kafka-topics, kcat, rpk or the console consumer";

/// Input that is invalid, inconsistent or ambiguous.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasteError {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("There is no output here from {TOOLS}")]
    Empty,
    #[error("“{0}” is not output from {TOOLS}")]
    UnknownOutput(String),
    #[error("“{0}” is not a topic name: Kafka allows up to 249 letters, digits, dots, underscores and hyphens")]
    InvalidTopicName(String),
    #[error("the {field} “{text}” is not a whole number")]
    InvalidInteger { field: &'static str, text: String },
    #[error("the {field} {text} is too large")]
    IntegerOverflow { field: &'static str, text: String },
    #[error("a topic has at least 1 partition, not 0")]
    ZeroPartitions,
    #[error("“{0}” is not a list of broker ids")]
    InvalidBrokerList(String),

    #[error("the tool skipped a partition, so the topic has more than these rows show")]
    SkippedPartition,
    #[error("the tool could not get the offset of partition {partition}{}", format_reason(.reason))]
    OffsetLookupFailed { partition: u32, reason: Option<String> },
    #[error("the tool could not get the end of partition {partition}: “{reason}”")]
    EndOffsetLookupFailed { partition: u32, reason: String },
    #[error("partition {partition} has no offset")]
    MissingOffset { partition: u32 },
    #[error("the command asks for the offset at a time, which is neither start nor end")]
    TimestampQuery { timestamp: String },
    #[error("partition {partition} is listed with both {} and {}. The higher is kept as its end. \
             Is the lower its start, or an earlier reading?", Thousands(*.low), Thousands(*.high))]
    AmbiguousOffsets { partition: u32, low: u64, high: u64 },
    #[error("partition {partition} is listed once, so this may be its start or its end")]
    UnpairedOffset { partition: u32 },
    #[error("this header has no column of end offsets. Was it cut short or wrapped?")]
    TruncatedHeader,
    #[error("this row has {cell_count} of the header’s {column_count} columns. Was it cut short or wrapped?")]
    TruncatedRow { cell_count: usize, column_count: usize },

    #[error("in this record, {0}")]
    InvalidJsonRecord(Problem),
    #[error("this record shows no key. Run the console consumer with print.key=true")]
    MissingKey,
    #[error("there is no telling where the key ends in “{0}”. Paste it again with its tabs")]
    AmbiguousKey(String),
    #[error(
        "the key is binary, and its bytes do not survive a paste. Print it with a key deserializer and choose its encoding"
    )]
    BinaryKey(String),
    #[error("a kcat format may have up to {MAX_FORMAT_BYTES} bytes")]
    FormatTooLong { length: usize },
    #[error("the format “{0}” has a % field that cannot be read as text")]
    UnsupportedFormatField(String),
    #[error("the format “{0}” must print the partition (%p) and the key (%k)")]
    IncompleteFormat(String),
    #[error("this line does not fit the kcat format")]
    FormatMismatch,
    #[error("the key is not the {0} bytes that its length says, or this is another layout. Give the kcat -f format")]
    KeyLengthMismatch(String),
    #[error("this looks like a record, but nothing says which field is which. Give the kcat -f format")]
    UnknownFormat,

    #[error("Some output names no topic, and there are several. Say which topic it is about")]
    AmbiguousTopic,
    #[error("{}: partition {partition} starts at {}, past its end at {}. Are they swapped?",
            format_topic(.topic), Thousands(*.start), Thousands(*.end))]
    StartAfterEnd { topic: Option<String>, partition: u32, start: u64, end: u64 },
    #[error("{}: two different keys are at partition {partition}, offset {}. Are these dumps of two topics?",
            format_topic(.topic), Thousands(*.offset))]
    ConflictingKeys { topic: Option<String>, partition: u32, offset: u64 },
    #[error("{} is said to have {count} partitions, but partition {partition} appears too. Has it grown since?",
            format_topic(.topic))]
    PartitionOutOfRange { topic: Option<String>, count: u32, partition: u32 },
    #[error("{} has no end offset for partition{} {}. A missing row is not a smaller topic",
            format_topic(.topic), if .partitions.len() == 1 { "" } else { "s" }, format_number_list(.partitions))]
    MissingEndOffsets { topic: Option<String>, partitions: Vec<u32> },
    #[error("{} not listed", format_count(*.0, "problem is", "problems are"))]
    Omitted(u64),
}

/// An assumption that the parser made, or input that it skipped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasteWarning {
    #[error("skipped {} with nothing to read{}, starting “{first_text}”",
            format_count(.lines.len() as u64, "line", "lines"), format_line_numbers(.lines))]
    SkippedLines { lines: Vec<u32>, first_text: String },
    #[error("the tool reported “{0}”")]
    ToolError(String),
    #[error("the group was rebalancing, so its owners may be missing")]
    Rebalancing,
    #[error("the count is given as both {0} and {1}; the higher is taken as the later")]
    ConflictingCounts(u32, u32),
    #[error("Output that names no topic is taken to be about “{0}”")]
    AssumedTopic(String),
    #[error("these are read as end offsets, as nothing says that they are start offsets")]
    AssumedEndOffsets,
    #[error("this table has no offsets, so it is left out")]
    SkippedTable,
    #[error("there is no header row, so the columns are taken to be in the tool’s usual order")]
    AssumedColumns,
    #[error("no-break spaces are read as ordinary spaces, in keys too")]
    NoBreakSpaces,
    #[error("there are three fields after the offset, so they are read as headers, key and value")]
    AssumedHeaders,
    #[error("the key “null” is read as no key; this tool prints the two alike")]
    NullKey,
    #[error("a blank key is read as no key; only %K tells it from an empty one")]
    BlankKey,
    #[error("a key holds the separator, so it is taken to run up to the value that follows it")]
    SeparatorInKey,
    #[error("only a space parts the key from the value, so a key is taken to end at its first space")]
    SpaceSeparatedKey,
}

fn format_topic(name: &Option<String>) -> String {
    name.as_ref().map_or("The topic".into(), |name| format!("“{name}”"))
}

fn format_reason(reason: &Option<String>) -> String {
    reason.as_ref().map_or_default(|reason| format!(": “{reason}”"))
}

fn format_line_numbers(lines: &[u32]) -> String {
    if lines.len() > 1 { format!(" (lines {})", format_number_list(lines)) } else { String::new() }
}
