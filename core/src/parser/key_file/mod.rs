//! Key files: one key per line, or a table with a key column and an optional count column.
//!
//! Decoded text arrives in chunks. A [`KeyFilePreview`] of the first rows proposes a [`KeyFileLayout`], a [`KeyReader`]
//! yields the keys, and a [`KeyHistogram`] counts them.

mod error;
mod export;
mod histogram;
mod layout;
mod reader;
mod rows;

pub use self::error::KeyFileError;
pub use self::export::MovedKeysWriter;
pub use self::histogram::{HotKey, KeyHistogram};
pub use self::layout::{KeyFileLayout, KeyFilePreview, SplitMode};
pub use self::reader::{KeyCallback, KeyReader};
use super::ParseDiagnostic;
use crate::prelude::*;

/// Adds every key in `text` to `histogram`, and returns the warnings.
pub fn read_keys(
    text: &str,
    layout: KeyFileLayout,
    histogram: &mut KeyHistogram,
) -> Result<Vec<ParseDiagnostic>, ParseDiagnostic> {
    KeyReader::new(layout).finish(text, &mut |key, count| histogram.add(key, count))
}
