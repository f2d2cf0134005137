//! Splits chunks of text into rows of cells with `csv-core`.

use core::mem;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::{KeyFileError, SplitMode};
use crate::limits;
use crate::parser::ParseDiagnostic;
use crate::prelude::*;

/// This byte never occurs in UTF-8, so as a delimiter it makes each line one cell.
const NO_SEPARATOR: u8 = 0xff;

pub struct RowSplitter {
    reader: Box<Reader>,
    split: SplitMode,
    /// The concatenated cells of the current row.
    bytes: Vec<u8>,
    /// The end index in `bytes` of each cell.
    ends: Vec<usize>,
    /// The used lengths of `bytes` and `ends`.
    lengths: (usize, usize),
    /// The line on which the last row ended.
    line_number: u32,
}

/// A row that is neither blank nor a code fence.
pub struct Row<'a> {
    pub line_number: u32,
    /// The concatenated cells.
    pub text: &'a str,
    ends: &'a [usize],
    is_counted: bool,
}

impl<'a> Row<'a> {
    pub fn cell_count(&self) -> usize {
        if self.is_counted { 2 } else { self.ends.len() }
    }

    #[inline]
    pub fn cell(&self, column: usize) -> Option<&'a str> {
        if self.is_counted {
            let text = self.text.trim_start();
            let (count, key) = text.split_once([' ', '\t']).unwrap_or((text, ""));
            return [count, key].get(column).copied();
        }
        let start = column.checked_sub(1).map_or(Some(&0), |previous| self.ends.get(previous))?;
        self.text.get(*start..*self.ends.get(column)?)
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        (0..self.cell_count()).filter_map(|column| self.cell(column))
    }
}

impl RowSplitter {
    pub fn new(split: SplitMode) -> Self {
        let separator = split.separator();
        let reader =
            ReaderBuilder::new().delimiter(separator.unwrap_or(NO_SEPARATOR)).quoting(separator.is_some()).build();
        let ends = vec![0; limits::COLUMNS.max as usize + 1];
        Self { reader: Box::new(reader), split, bytes: vec![0; 1024], ends, lengths: (0, 0), line_number: 0 }
    }

    /// Returns a diagnostic for the row that is not yet complete.
    fn locate_error(&self, error: KeyFileError) -> ParseDiagnostic {
        ParseDiagnostic::new(None, Some(self.line_number + 1), error)
    }

    /// Calls `on_row` for each row that `chunk` completes. The result is independent of the chunk boundaries.
    #[inline]
    pub fn feed(
        &mut self,
        chunk: &str,
        mut on_row: impl FnMut(&Row) -> Result<(), KeyFileError>,
    ) -> Result<(), ParseDiagnostic> {
        let mut input = chunk.as_bytes();
        while !input.is_empty() {
            let (bytes, ends) = (&mut self.bytes[self.lengths.0..], &mut self.ends[self.lengths.1..]);
            let (result, read_count, byte_count, end_count) = self.reader.read_record(input, bytes, ends);
            let ends_with_lf = input[..read_count].last() == Some(&b'\n');
            input = &input[read_count..];
            self.lengths = (self.lengths.0 + byte_count, self.lengths.1 + end_count);
            match result {
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
                ReadRecordResult::OutputEndsFull => {
                    limits::COLUMNS.check(self.lengths.1 as u64).map_err(|error| self.locate_error(error.into()))?;
                }
                ReadRecordResult::OutputFull if self.bytes.len() as u64 > limits::KEY_BYTES.max => {
                    return Err(self.locate_error(KeyFileError::RowTooLong));
                }
                ReadRecordResult::OutputFull => {
                    self.bytes.resize((self.bytes.len() * 2).min(limits::KEY_BYTES.max as usize + 1), 0);
                }
                ReadRecordResult::Record => {
                    let (length, cell_count) = mem::take(&mut self.lengths);
                    // `csv-core` counts only LF, and a file may end its lines with CR.
                    self.line_number = (self.reader.line() as u32 - u32::from(ends_with_lf)).max(self.line_number + 1);
                    let text = str::from_utf8(&self.bytes[..length]).unwrap_or("\u{fffd}");
                    let trimmed = text.trim_start();
                    if !trimmed.is_empty() && !trimmed.starts_with("```") {
                        let is_counted = self.split == SplitMode::Counted;
                        let row =
                            Row { line_number: self.line_number, text, ends: &self.ends[..cell_count], is_counted };
                        on_row(&row).map_err(|error| ParseDiagnostic::new(None, Some(self.line_number), error))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Flushes the last row, which may have no line terminator.
    pub fn finish(&mut self, on_row: impl FnMut(&Row) -> Result<(), KeyFileError>) -> Result<(), ParseDiagnostic> {
        self.feed("\n", on_row)?;
        if self.lengths == (0, 0) { Ok(()) } else { Err(self.locate_error(KeyFileError::UnterminatedQuote)) }
    }
}
