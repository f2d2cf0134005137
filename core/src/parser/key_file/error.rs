//! The causes of the diagnostics of a key file. Text that is quoted from the input is stored truncated.

use crate::format::{Thousands, format_count};
use crate::kafka::KeyEncodingError;
use crate::limits::{self, LimitError};
use crate::prelude::*;

/// An error that stops the parsing of a key file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KeyFileError {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Encoding(#[from] KeyEncodingError),
    #[error("There are no keys: it is empty")]
    Empty,
    #[error("There are no keys below the header")]
    HeaderOnly,
    #[error("Every row has an empty key or a count of 0")]
    NoRecords,
    #[error("this row is past the limit of 1 MB. Is a quotation mark left open?")]
    RowTooLong,
    #[error("a quotation mark opens here and never closes")]
    UnterminatedQuote,
    #[error("this row has {actual} cells where the first has {expected}. Does a value hold the separator?")]
    TooManyCells { actual: usize, expected: usize },
    #[error("“{row}” has no column {}, for the {field}", .column + 1)]
    MissingColumn { row: String, column: u32, field: &'static str },
    #[error("the key holds a zero byte. Is this a workbook, or UTF-16 with no byte-order mark? Save it as “CSV UTF-8”")]
    NulInKey(String),
    #[error("“{0}” is not UTF-8 or UTF-16 text. Save the file as “CSV UTF-8”")]
    InvalidUnicode(String),
    #[error("the count “{0}” is not a whole number")]
    InvalidCount(String),
    #[error("the count “{0}” may have a decimal mark or a thousands mark. Save counts as plain digits")]
    AmbiguousCount(String),
    #[error("the count “{}” is past the limit of {}", .0, Thousands(limits::KEY_COUNT.max))]
    CountOverflow(String),
}

/// A suspicious row that does not stop the parsing. Warnings are reported in the order of the variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(super) enum ParseWarning {
    #[error("spaces around the key were dropped")]
    TrimmedKey,
    #[error("there is no key, so the row was left out")]
    MissingKey,
    #[error("the count equals the sum of those above, so the row was left out as a total")]
    TotalRow,
    #[error("the key looks like a long number that a spreadsheet has rounded, which would hash differently")]
    RoundedNumber,
    #[error("the key holds a line break or another invisible character, which is hashed as it is")]
    InvisibleCharacter,
    #[error("an accent is a separate character, as macOS may save it. It hashes differently from an accented letter")]
    CombiningCharacter,
}

/// A warning and the number of rows that have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{warning}{}", format_repeats(*.row_count))]
pub(super) struct RepeatedWarning {
    pub warning: ParseWarning,
    pub row_count: u64,
}

fn format_repeats(row_count: u64) -> String {
    let more_rows = format_count(row_count.saturating_sub(1), "more row", "more rows");
    if row_count > 1 { format!(" (and in {more_rows})") } else { String::new() }
}
