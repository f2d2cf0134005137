//! `simulate`.

use std::ops::Range;
use std::slice;

use partition_lab_core::input::from_json;
use partition_lab_core::simulation::{CommandSource, reserve_heap, simulate_with};
use partition_lab_core::{Command, Scenario, limits};
use wasm_bindgen::prelude::*;

use crate::{split_keys, to_js_value};

#[wasm_bindgen]
pub fn simulate(scenario: &str, options: &str) -> Result<JsValue, JsError> {
    let options = from_json(options).map_err(|problem| problem.with_parent("options"))?;
    // Parsed commands take about twice the memory of their text, in many small allocations.
    reserve_heap(scenario.len() as u64 / 16);
    let scenario = Scenario::from_long_json(scenario)?;
    to_js_value(&simulate_with(&scenario, &scenario.commands[..], options)?)
}

/// [`simulate`] for a scenario that `static/api/pack.js` packed. Returns `undefined` if the parts are invalid, so that
/// the caller falls back to `simulate`, whose errors have the original paths.
#[wasm_bindgen(js_name = simulatePacked)]
pub fn simulate_packed(rest: &str, ops: &[u8], keys: &[u8], options: &str) -> Result<JsValue, JsError> {
    let (Ok(options), Ok(scenario), Ok(text)) = (from_json(options), Scenario::from_json(rest), str::from_utf8(keys))
    else {
        return Ok(JsValue::UNDEFINED);
    };
    let packed_count = ops.len().saturating_sub(scenario.commands.len());
    let Some(key_spans) = split_keys(keys, packed_count) else { return Ok(JsValue::UNDEFINED) };
    let record_count = scenario.estimate_record_count() + packed_count as u64;
    limits::RECORDS.check_field("commands", record_count)?;
    reserve_heap(record_count);
    let (others, buffers) = (scenario.commands.iter(), [Command::write(""), Command::delete("")]);
    let commands = PackedCommands { ops, text, key_spans, others, buffers };
    to_js_value(&simulate_with(&scenario, commands, options)?)
}

struct PackedCommands<'a, I> {
    /// For each command: 0 for the next of `others`, 1 for a plain write and 2 for a plain delete.
    ops: &'a [u8],
    /// The keys of the plain commands, at `key_spans`.
    text: &'a str,
    key_spans: I,
    others: slice::Iter<'a, Command>,
    /// A write and a delete that are reused, so that a record costs no allocation.
    buffers: [Command; 2],
}

impl<I: Iterator<Item = Range<usize>>> CommandSource for PackedCommands<'_, I> {
    #[inline]
    fn command_at(&mut self, index: usize) -> Option<&Command> {
        let Some(buffer_index) = self.ops.get(index)?.checked_sub(1) else { return self.others.next() };
        let command = self.buffers.get_mut(usize::from(buffer_index))?;
        if let Command::Write(write) | Command::Delete(write) = command {
            self.text[self.key_spans.next()?].clone_into(write.key.get_or_insert_default());
        }
        Some(command)
    }
}
