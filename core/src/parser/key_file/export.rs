//! CSV export of the keys that change partition.

use core::fmt::NumBuffer;
use core::mem;
use core::num::NonZeroU32;

use super::KeyHistogram;
use crate::parser::cli_output::scan::is_digits;
use crate::prelude::*;

/// Writes each moved key once, during a second pass over the keys of a [`KeyHistogram`].
pub struct MovedKeysWriter {
    from: NonZeroU32,
    to: NonZeroU32,
    is_written: Vec<bool>,
    writer: csv_core::Writer,
    output: Vec<u8>,
}

/// Whether `key` needs a `'` prefix, because a spreadsheet would evaluate it as a formula or round it as a number.
/// A key that starts with `'` also gets the prefix, so removing one `'` always restores the key.
fn needs_escape(key: &str) -> bool {
    let is_integer = |text: &str| is_digits(text.trim_start_matches(['+', '-']));
    key.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''])
        || key.starts_with(['\t', '\r', '\n'])
        || is_digits(key) && (key.len() > 11 || key.len() > 1 && key.starts_with('0'))
        || key.split_once(['e', 'E']).is_some_and(|(digits, exponent)| is_digits(digits) && is_integer(exponent))
}

impl MovedKeysWriter {
    /// Starts the CSV for a change from `from` to `to` partitions.
    pub fn new(histogram: &KeyHistogram, from: u32, to: u32) -> Self {
        let [from, to] = [from, to].map(|count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN));
        // Without a byte-order mark, Excel decodes the file with the system code page.
        let output = "\u{feff}key,partition_before,partition_after,records\n".into();
        let writer = csv_core::WriterBuilder::new().quote_style(csv_core::QuoteStyle::Always).build();
        Self { from, to, is_written: vec![false; histogram.keys().hashes().len()], writer, output }
    }

    /// Writes a row for `key`, unless it does not move or is already written.
    pub fn add(&mut self, histogram: &KeyHistogram, key: &str) {
        let Some(index) = histogram.find_index(key) else { return };
        let hash = histogram.keys().hashes()[index];
        let (before, after) = (hash % self.from, hash % self.to);
        if before == after || mem::replace(&mut self.is_written[index], true) {
            return;
        }
        // Always quoted, so that a spreadsheet which splits at semicolons cannot find a formula inside a key.
        let mut end = self.output.len();
        self.output.resize(end + 2 * key.len() + 4, 0);
        for part in [if needs_escape(key) { "'" } else { "" }, key] {
            end += self.writer.field(part.as_bytes(), &mut self.output[end..]).2;
        }
        end += self.writer.delimiter(&mut self.output[end..]).1;
        self.output.truncate(end);
        for (number, terminator) in [(before, b','), (after, b','), (histogram.keys().weight(index), b'\n')] {
            self.output.extend(number.format_into(&mut NumBuffer::new()).as_bytes());
            self.output.push(terminator);
        }
    }

    /// Returns the bytes written since the last call.
    pub fn take_output(&mut self) -> Vec<u8> {
        mem::take(&mut self.output)
    }
}
