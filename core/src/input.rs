//! Parsers for typed numbers and JSON text. Each error names the field at fault.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::Problem;
use crate::format::{Thousands, format_thousands, truncate_text, truncate_text_to};
use crate::limits::{self, Limit};
use crate::prelude::*;

/// Parses a whole number from `min` to `limit.max`. Commas are accepted only as thousands separators.
pub fn parse_integer(field: &str, text: &str, min: u64, limit: Limit) -> Result<u64, Problem> {
    let digits = text.trim().replace(',', "");
    let has_valid_commas = |number: u64| digits == text.trim() || format_thousands(number) == text.trim();
    let number = digits.parse().ok().filter(|&number| number >= min && has_valid_commas(number)).ok_or_else(|| {
        let expected = format_args!("a whole number from {} to {}", Thousands(min), Thousands(limit.max));
        Problem::invalid_text(field, expected, text)
    })?;
    limit.check_field(field, number).map(|()| number)
}

/// Parses a partition count from 1 to `limit.max`.
pub fn parse_partition_count(field: &str, text: &str, limit: Limit) -> Result<u32, Problem> {
    parse_integer(field, text, 1, limit).map(|count| count as u32)
}

/// Checks that `count` is from 1 to `limit.max`.
pub fn check_partition_count(field: &str, count: u32, limit: Limit) -> Result<(), Problem> {
    if count == 0 {
        return Err(Problem::invalid_value(field, "at least 1 partition", 0));
    }
    limit.check_field(field, count.into())
}

/// JSON text that is malformed, or that does not match the expected type.
#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    /// The text is not JSON.
    #[error("this is not valid JSON: {0}")]
    Syntax(serde_json::Error),
    /// A value has the wrong type or range, or a field is unknown or missing.
    #[error("{0}")]
    Data(String),
}

/// Starts the message of an error in a buffered field, as in ``in field `to`: CAUSE``. A serde error carries only text,
/// so [`from_json`] moves the field from the message to the path.
pub(crate) const FIELD_PREFIX: &str = "in field `";

/// Deserializes JSON text, which may start with a byte-order mark.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    limits::FILE_BYTES.check_field("", text.len() as u64)?;
    let text = text.trim_start_matches('\u{feff}');
    // A syntax error takes precedence over a data error that occurs earlier in the text.
    serde_json::from_str::<serde::de::IgnoredAny>(text).map_err(|error| Problem::new("", JsonError::Syntax(error)))?;
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
        .map_err(|error| convert_data_error(text, &error.path().to_string(), error.inner()))
}

/// Returns the `version` field of a stored format, ignoring every other field.
pub fn read_format_version(text: &str) -> Option<u32> {
    #[derive(serde::Deserialize)]
    struct Header {
        version: u32,
    }

    serde_json::from_str::<Header>(text.trim_start_matches('\u{feff}')).ok().map(|header| header.version)
}

/// Converts the `error` at `path` in the syntactically valid JSON `text`.
fn convert_data_error(text: &str, path: &str, error: &serde_json::Error) -> Problem {
    // A line and column would refer to text that a caller of `api.js` never saw. The path replaces them.
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let (field, message) =
        message.strip_prefix(FIELD_PREFIX).and_then(|rest| rest.split_once("`: ")).unwrap_or(("", message));
    let path = truncate_text_to(format!("{path}.{field}").trim_matches('.'), 120);

    // These serde messages omit the value, so it is read from `text`.
    let (cause, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let expected = to_json_term(expected);
    let expected_shape = match cause {
        "expected value" => Some("a name in quotes"),
        "trailing characters" => Some("a shorter list"),
        _ => cause.starts_with("invalid length").then_some(expected),
    };
    let pointer = format!("/{}", path.replace(['.', '['], "/").replace(']', ""));
    if let Some(expected) = expected_shape
        && let Ok(root) = serde_json::from_str::<Value>(text)
        && let Some(actual) = root.pointer(pointer.trim_end_matches('/'))
    {
        return Problem::invalid_value(path, expected, truncate_text(&actual.to_string()));
    }

    let cause = match cause.split_once(": ") {
        Some(("invalid type" | "invalid value", actual)) => format!("found {actual}"),
        _ => cause.replacen("unknown variant", "unknown value", 1),
    };
    let message = if expected.is_empty() { cause } else { format!("{cause}, expected {expected}") };
    Problem::new(path, JsonError::Data(truncate_text_to(&message, 600)))
}

/// Replaces a Rust type name from a serde message with its JSON term.
fn to_json_term(expected: &str) -> &str {
    match expected {
        "u32" => "a whole number from 0 to 4,294,967,295",
        "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "f64" => "a number",
        "unit" => "null",
        "a sequence" => "a list",
        _ if expected.starts_with("struct ") => "an object",
        _ => expected,
    }
}
