//! The wasm side of `static/api.js`. Options arrive as JSON text or as plain values, and results leave as plain objects.

mod check;
mod placement;
mod remap;
mod simulation;

use core::fmt::Display;
use core::mem;
use core::ops::Range;
use core::str::FromStr;

use partition_lab_core::limits;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

fn main() {}

/// Checks the size of the `keys` option before any of it is read.
#[wasm_bindgen(js_name = checkKeysSize)]
pub fn check_keys_size(key_count: f64, byte_count: f64) -> Result<(), JsError> {
    limits::KEYS.check(key_count as u64).and(limits::FILE_BYTES.check(byte_count as u64)).map_err(to_keys_error)
}

/// Returns a JavaScript `Error` for the option `field`.
fn to_field_error(field: &str, cause: impl Display) -> JsError {
    JsError::new(&format!("{field}: {cause}"))
}

fn to_keys_error(cause: impl Display) -> JsError {
    to_field_error("keys", cause)
}

/// Parses the option `field`, or returns the default if `text` is `None`.
fn parse_option<T: Default + FromStr<Err: Display>>(field: &str, text: Option<String>) -> Result<T, JsError> {
    text.map_or(Ok(T::default()), |text| text.parse().map_err(|error| to_field_error(field, error)))
}

/// Serializes `result` as plain objects, arrays and numbers.
fn to_js_value(result: &impl Serialize) -> Result<JsValue, JsError> {
    result.serialize(&Serializer::json_compatible()).map_err(|error| JsError::new(&error.to_string()))
}

/// Returns the byte range of each newline-separated key in `joined`, if there are exactly `count` keys.
fn split_keys(joined: &[u8], count: usize) -> Option<impl Iterator<Item = Range<usize>>> {
    let newlines = memchr::memchr_iter(b'\n', joined);
    let mut start = 0;
    let to_range = move |end| mem::replace(&mut start, end + 1)..end;
    (newlines.clone().count() + 1 == count).then(|| newlines.chain([joined.len()]).map(to_range))
}
