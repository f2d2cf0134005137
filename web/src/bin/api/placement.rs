//! `partitionFor`. It is called once per key, so its options are passed as primitive values and not as JSON.

use partition_lab_core::input::check_partition_count;
use partition_lab_core::{Client, Encoding, limits};
use wasm_bindgen::prelude::*;

use crate::{parse_option, to_field_error};

#[wasm_bindgen(js_name = partitionForText)]
pub fn partition_for_text(
    key: &str,
    partitions: u32,
    client: Option<String>,
    encoding: Option<String>,
) -> Result<Option<u32>, JsError> {
    let bytes = parse_option::<Encoding>("encoding", encoding)?.encode(key);
    compute_partition(Some(&bytes.map_err(|error| to_field_error("key", error))?), partitions, client)
}

#[wasm_bindgen(js_name = partitionForBytes)]
pub fn partition_for_bytes(
    key: Option<Box<[u8]>>,
    partitions: u32,
    client: Option<String>,
) -> Result<Option<u32>, JsError> {
    compute_partition(key.as_deref(), partitions, client)
}

fn compute_partition(key: Option<&[u8]>, partitions: u32, client: Option<String>) -> Result<Option<u32>, JsError> {
    check_partition_count("partitions", partitions, limits::PARTITIONS)?;
    limits::KEY_BYTES.check_field("key", key.map_or(0, <[u8]>::len) as u64)?;
    Ok(parse_option::<Client>("client", client)?.partition(key, partitions))
}
