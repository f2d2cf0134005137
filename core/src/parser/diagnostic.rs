//! Errors and warnings with their position in the input.

use alloc::sync::Arc;
use core::error::Error;

use serde::{Deserialize, Serialize};

use crate::format::{format_list, format_thousands};
use crate::prelude::*;

/// An error or a warning about parsed input.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{message}")]
pub struct ParseDiagnostic {
    /// The index of the paste, from 0. Null if the diagnostic applies to all pastes, or to a key file.
    pub paste: Option<u32>,
    /// The line number, from 1. Null if the diagnostic applies to no single line.
    pub line: Option<u32>,
    /// A complete sentence, prefixed with the line number if there is one.
    pub message: String,
    /// The typed cause, for `downcast_ref`. `None` after deserialization.
    #[serde(skip)]
    pub cause: Option<Arc<dyn Error + Send + Sync>>,
}

impl ParseDiagnostic {
    pub(super) fn new(paste: Option<u32>, line: Option<u32>, cause: impl Error + Send + Sync + 'static) -> Self {
        let mut message = line.map_or_default(|line| format!("Line {}: ", format_thousands(line)));
        message += &format!("{cause}");
        if !message.ends_with('?') {
            message.push('.');
        }
        Self { paste, line, message, cause: Some(Arc::new(cause)) }
    }
}

impl PartialEq for ParseDiagnostic {
    fn eq(&self, other: &Self) -> bool {
        (self.paste, self.line, &self.message) == (other.paste, other.line, &other.message)
    }
}

impl Eq for ParseDiagnostic {}

/// Formats at most 8 of `numbers`: `4`, `4 and 7`, or `1, … 8 and 12 more`.
pub(crate) fn format_number_list(numbers: &[u32]) -> String {
    const MAX_LISTED: usize = 8;
    let rest = numbers.get(MAX_LISTED..).filter(|rest| !rest.is_empty());
    let rest = rest.map(|rest| format!("{} more", format_thousands(rest.len() as u64)));
    format_list(numbers.iter().take(MAX_LISTED).map(|&number| format_thousands(number)).chain(rest))
}
