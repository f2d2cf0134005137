//! A scenario as a file, and as URL-safe text: its JSON, compressed with zlib and encoded as base64url.
//!
//! A link's format version is the scenario's own. The zlib checksum detects a modified link.

use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use base64::{DecodeError, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::Scenario;
use crate::error::Problem;
use crate::format::Thousands;
use crate::limits::SHARED_BYTES;
use crate::prelude::*;

/// Why a share link could not be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    /// The character at this index, from 0, is not base64url.
    #[error("this link is damaged: character {} does not belong in it", Thousands(*.0 as u64 + 1))]
    InvalidCharacter(usize),
    /// The compressed data ends early.
    #[error("this link is damaged: it has been cut short")]
    Truncated,
    /// The compressed data or its checksum is invalid.
    #[error("this link is damaged: some of it has been changed")]
    Corrupted,
    /// The decompressed data is not UTF-8.
    #[error("this link is damaged: it does not hold text")]
    InvalidUtf8,
    /// The decompressed data exceeds [`SHARED_BYTES`].
    #[error("this link is past the limit of {} {}", Thousands(SHARED_BYTES.max), SHARED_BYTES.what)]
    TooLarge,
}

impl Scenario {
    /// Returns compact JSON.
    pub fn to_json(&self) -> String {
        // Serialization fails only for maps with non-string keys, and a scenario has none.
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Returns JSON with one command on each line, for a file that people edit.
    pub fn to_file(&self) -> String {
        // Quotes inside strings are escaped, so the pattern matches only the start of a command.
        self.to_json().replace("{\"op\":", "\n  {\"op\":") + "\n"
    }

    /// Returns the `run` value of a share link.
    pub fn to_link(&self) -> String {
        URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(self.to_json().as_bytes(), 6))
    }

    /// Parses the `run` value of a share link.
    pub fn from_link(link: &str) -> Result<Self, Problem> {
        Self::from_json(&decode_link(link).map_err(|error| Problem::new("", error))?)
    }
}

fn decode_link(link: &str) -> Result<String, LinkError> {
    let compressed = URL_SAFE_NO_PAD.decode(link.trim()).map_err(|error| match error {
        DecodeError::InvalidByte(index, _) => LinkError::InvalidCharacter(index),
        _ => LinkError::Truncated,
    })?;
    let json =
        decompress_to_vec_zlib_with_limit(&compressed, SHARED_BYTES.max as usize).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => LinkError::TooLarge,
                TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => LinkError::Truncated,
                _ => LinkError::Corrupted,
            }
        })?;
    String::from_utf8(json).map_err(|_| LinkError::InvalidUtf8)
}
