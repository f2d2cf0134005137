//! `remap`. Keys arrive in chunks that fit in the CPU cache, and only their hashes are kept.

use partition_lab_core::Encoding;
use partition_lab_core::analysis::{KeySet, LineSplitter, Remap, RemapReport};
use wasm_bindgen::prelude::*;

use crate::{parse_option, split_keys, to_js_value, to_keys_error};

/// The state of one `remap` call.
#[wasm_bindgen]
pub struct Remapper {
    from: u32,
    to: u32,
    encoding: Encoding,
    keys: KeySet,
    splitter: LineSplitter,
}

fn push_key(keys: &mut KeySet, encoding: Encoding, key: &[u8]) -> Result<(), JsError> {
    if encoding == Encoding::String {
        return keys.push(key).map_err(to_keys_error);
    }
    let text = str::from_utf8(key).map_err(|_| to_keys_error("a line is not UTF-8 text, so it cannot be encoded"))?;
    keys.push(&encoding.encode(text).map_err(to_keys_error)?).map_err(to_keys_error)
}

#[wasm_bindgen]
impl Remapper {
    #[wasm_bindgen(constructor)]
    pub fn new(from: u32, to: u32, client: Option<String>, encoding: Option<String>) -> Result<Self, JsError> {
        Remap::check_counts(from, to)?;
        let keys = KeySet::new(parse_option("client", client)?);
        Ok(Self { from, to, encoding: parse_option("encoding", encoding)?, keys, splitter: LineSplitter::default() })
    }

    /// Adds the lines that `chunk` completes.
    #[wasm_bindgen(js_name = addFileChunk)]
    pub fn add_file_chunk(&mut self, chunk: &[u8]) -> Result<(), JsError> {
        if self.encoding == Encoding::String {
            return self.keys.feed(&mut self.splitter, chunk).map_err(to_keys_error);
        }
        let mut result = Ok(());
        let on_line = |key: &[u8]| {
            if result.is_ok() {
                result = push_key(&mut self.keys, self.encoding, key);
            }
        };
        self.splitter.feed(chunk, on_line).map_err(to_keys_error).and(result)
    }

    /// Adds `count` newline-separated keys. Returns false and adds nothing if a key contains a newline.
    #[wasm_bindgen(js_name = addJoinedKeys)]
    pub fn add_joined_keys(&mut self, keys: &[u8], count: usize) -> Result<bool, JsError> {
        let Some(mut ranges) = split_keys(keys, count) else { return Ok(false) };
        ranges.try_for_each(|range| push_key(&mut self.keys, self.encoding, &keys[range])).map(|()| true)
    }

    #[wasm_bindgen(js_name = addKey)]
    pub fn add_key(&mut self, key: &[u8]) -> Result<(), JsError> {
        push_key(&mut self.keys, self.encoding, key)
    }

    pub fn finish(&mut self, flows: bool) -> Result<JsValue, JsError> {
        self.add_file_chunk(b"\n")?;
        to_js_value(&RemapReport::new(&self.keys, self.from, self.to, flows)?)
    }
}
