//! `readPaste` and `forecast`. Keys are passed in chunks, as for `remap`.

use std::{mem, vec};

use partition_lab_core::analysis::LineSplitter;
use partition_lab_core::forecast;
use partition_lab_core::input::from_json;
use partition_lab_core::parser::cli_output;
use partition_lab_core::text::forecast::ForecastResult;
use wasm_bindgen::prelude::*;

use crate::{split_keys, to_js_value, to_keys_error};

/// Parses CLI output. `options` is JSON text.
#[wasm_bindgen(js_name = readPaste)]
pub fn read_paste(text: &str, options: &str) -> Result<JsValue, JsError> {
    to_js_value(&cli_output::read_paste(text, &from_json(options)?)?)
}

/// Accepts keys, then returns the forecast.
#[wasm_bindgen]
pub struct Forecaster {
    forecaster: forecast::Forecaster,
    /// The record counts of the remaining keys. Once exhausted, each key counts as one record.
    counts: vec::IntoIter<u32>,
    lines: LineSplitter,
}

#[wasm_bindgen]
impl Forecaster {
    #[wasm_bindgen(constructor)]
    pub fn new(request: &str, counts: Vec<u32>) -> Result<Self, JsError> {
        let forecaster = forecast::Forecaster::new(from_json(request)?)?;
        Ok(Self { forecaster, counts: counts.into_iter(), lines: LineSplitter::default() })
    }

    #[wasm_bindgen(js_name = addFileChunk)]
    pub fn add_file_chunk(&mut self, chunk: &[u8]) -> Result<(), JsError> {
        let (mut lines, mut key_result) = (mem::take(&mut self.lines), Ok(()));
        let feed_result = lines.feed(chunk, |key| {
            if key_result.is_ok() {
                key_result = self.add_key(key);
            }
        });
        self.lines = lines;
        feed_result.map_err(to_keys_error).and(key_result)
    }

    #[wasm_bindgen(js_name = addJoinedKeys)]
    pub fn add_joined_keys(&mut self, keys: &[u8], count: usize) -> Result<bool, JsError> {
        let Some(mut spans) = split_keys(keys, count) else { return Ok(false) };
        spans.try_for_each(|span| self.add_key(&keys[span])).map(|()| true)
    }

    #[wasm_bindgen(js_name = addKey)]
    pub fn add_key(&mut self, key: &[u8]) -> Result<(), JsError> {
        let key =
            str::from_utf8(key).map_err(|_| to_keys_error("a line is not UTF-8 text; give binary keys as hex"))?;
        self.forecaster.histogram.add(key, self.counts.next().unwrap_or(1)).map_err(to_keys_error)
    }

    pub fn finish(&mut self) -> Result<JsValue, JsError> {
        self.add_file_chunk(b"\n")?;
        to_js_value(&ForecastResult::from(&self.forecaster.finish()))
    }
}
