//! Extracts the key and the count of each row.

use alloc::collections::BTreeMap;

use super::error::{KeyFileError, ParseWarning, RepeatedWarning};
use super::rows::{Row, RowSplitter};
use super::{KeyFileLayout, SplitMode};
use crate::format::truncate_text;
use crate::limits;
use crate::parser::ParseDiagnostic;
use crate::parser::cli_output::scan::is_digits;
use crate::prelude::*;

/// Receives each key with its count. An error stops the parsing.
pub type KeyCallback<'a> = &'a mut dyn FnMut(&str, u32) -> Result<(), KeyFileError>;

/// A streaming parser of a key file. It stops at the first invalid row.
pub struct KeyReader {
    splitter: RowSplitter,
    parser: RowParser,
}

#[derive(Default)]
struct RowParser {
    layout: KeyFileLayout,
    row_count: u64,
    /// The number of cells in the header, or else in the first row.
    column_count: usize,
    /// The sum of the counts so far.
    record_count: u64,
    /// The first line number and the row count of each warning.
    warnings: BTreeMap<ParseWarning, (u32, u64)>,
}

impl KeyReader {
    pub fn new(layout: KeyFileLayout) -> Self {
        Self { splitter: RowSplitter::new(layout.split), parser: RowParser { layout, ..RowParser::default() } }
    }

    /// Calls `on_key` for each row that `chunk` completes.
    pub fn feed(&mut self, chunk: &str, on_key: KeyCallback<'_>) -> Result<(), ParseDiagnostic> {
        self.splitter.feed(chunk, |row| self.parser.parse_row(row, on_key))
    }

    /// Parses the last `chunk`, and returns the warnings for the whole file.
    pub fn finish(&mut self, chunk: &str, on_key: KeyCallback<'_>) -> Result<Vec<ParseDiagnostic>, ParseDiagnostic> {
        self.feed(chunk, on_key)?;
        self.splitter.finish(|row| self.parser.parse_row(row, on_key))?;
        if self.parser.record_count == 0 {
            let error = match self.parser.row_count {
                0 => KeyFileError::Empty,
                count if count <= self.parser.layout.header_rows.into() => KeyFileError::HeaderOnly,
                _ => KeyFileError::NoRecords,
            };
            return Err(ParseDiagnostic::new(None, None, error));
        }
        let warnings = self.parser.warnings.iter().map(|(&warning, &(line, row_count))| {
            ParseDiagnostic::new(None, Some(line), RepeatedWarning { warning, row_count })
        });
        Ok(warnings.collect())
    }
}

impl RowParser {
    fn add_warning(&mut self, warning: ParseWarning, row: &Row<'_>) {
        self.warnings.entry(warning).or_insert((row.line_number, 0)).1 += 1;
    }

    #[inline]
    fn parse_row(&mut self, row: &Row<'_>, on_key: KeyCallback<'_>) -> Result<(), KeyFileError> {
        const TOTAL_LABELS: [&str; 4] = ["total", "totals", "sum", "grand total"];
        let KeyFileLayout { split, header_rows, key_column, count_column, keep_spaces } = self.layout;
        self.row_count += 1;
        if self.row_count <= header_rows.max(1).into() {
            self.column_count = row.cell_count();
        }
        // PowerShell and SQL clients underline their header.
        let is_underline = || header_rows > 0 && self.record_count == 0 && row.text.chars().all(|c| "-=+ ".contains(c));
        if self.row_count <= header_rows.into() || is_underline() {
            return Ok(());
        }
        let (actual, expected) = (row.cell_count(), self.column_count);
        if actual > expected && row.cells().skip(expected).any(|cell| !cell.trim().is_empty()) {
            return Err(KeyFileError::TooManyCells { actual, expected });
        }
        let get_cell = |column: u32, field| {
            let to_error = || KeyFileError::MissingColumn { row: truncate_text(row.text), column, field };
            row.cell(column as usize).ok_or_else(to_error)
        };

        let raw_key = get_cell(key_column, "key")?;
        let key = if keep_spaces { raw_key } else { raw_key.trim() };
        if key.is_empty() {
            self.add_warning(ParseWarning::MissingKey, row);
            return Ok(());
        }
        // Nearly every key is printable ASCII. This test has no branch per byte, so it is vectorized.
        if key.bytes().fold(false, |is_unusual, byte| is_unusual | !(b' '..=b'~').contains(&byte) | (byte == b'+')) {
            self.check_unusual_key(key, row)?;
        }
        let count = count_column.map(|column| parse_count(get_cell(column, "count")?, split)).transpose()?;
        let is_key = |label: &&str| key.trim_end_matches(':').eq_ignore_ascii_case(label);
        if count == Some(self.record_count) && TOTAL_LABELS.iter().any(is_key) {
            self.add_warning(ParseWarning::TotalRow, row);
            return Ok(());
        }
        let count = count.unwrap_or(1);
        limits::KEY_COUNT.check(count)?;
        if key.len() < raw_key.len() {
            self.add_warning(ParseWarning::TrimmedKey, row);
        }
        self.record_count += count;
        on_key(key, count as u32)
    }

    #[cold]
    fn check_unusual_key(&mut self, key: &str, row: &Row<'_>) -> Result<(), KeyFileError> {
        if key.contains('\0') {
            return Err(KeyFileError::NulInKey(truncate_text(key)));
        }
        if key.contains(char::REPLACEMENT_CHARACTER) {
            return Err(KeyFileError::InvalidUnicode(truncate_text(key)));
        }
        if key.contains(|c: char| c.is_control() || ['\u{a0}', '\u{200b}', '\u{feff}'].contains(&c)) {
            self.add_warning(ParseWarning::InvisibleCharacter, row);
        }
        if key.contains(|c| ('\u{300}'..='\u{36f}').contains(&c)) {
            self.add_warning(ParseWarning::CombiningCharacter, row);
        }
        let (mantissa, exponent) = key.split_once("E+").unwrap_or_default();
        if is_digits(exponent) && is_digits(&mantissa.replace(['.', ','], "")) {
            self.add_warning(ParseWarning::RoundedNumber, row);
        }
        Ok(())
    }
}

/// Parses an integer in a spreadsheet's notation: `1200`, `1200.0`, `1.2e3`, `1 200` or, if `split` is `Comma`, `1,200`.
pub(super) fn parse_count(cell: &str, split: SplitMode) -> Result<u64, KeyFileError> {
    let cell = cell.trim();
    if let Ok(count) = cell.parse() {
        return Ok(count);
    }
    let invalid_count = || KeyFileError::InvalidCount(truncate_text(cell));
    let is_grouped_by = |separators: &[char]| {
        let mut groups = cell.split(separators);
        groups.next().is_some_and(|first| is_digits(first) && first.len() <= 3)
            && groups.all(|group| is_digits(group) && group.len() == 3)
    };
    let may_be_decimal = is_grouped_by(&['.']) || split != SplitMode::Comma && is_grouped_by(&[',']);
    if may_be_decimal && cell.matches(['.', ',']).count() == 1 {
        return Err(KeyFileError::AmbiguousCount(cell.into()));
    }
    if may_be_decimal || is_grouped_by(&[',', ' ', '\u{a0}', '\u{202f}', '\'']) {
        return cell.replace(|c: char| !c.is_ascii_digit(), "").parse().map_err(|_| invalid_count());
    }

    let (mantissa, exponent) = cell.split_once(['e', 'E']).unwrap_or((cell, "0"));
    let (integer, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zero_count = exponent.parse::<u32>().ok().and_then(|exponent| exponent.checked_sub(fraction.len() as u32));
    let digits = format!("{integer}{fraction}");
    let significand = digits.parse::<u64>().ok().filter(|_| is_digits(&digits));
    let (significand, zero_count) = significand.zip(zero_count).ok_or_else(invalid_count)?;
    let count = 10u64.checked_pow(zero_count).and_then(|scale| significand.checked_mul(scale));
    count.ok_or_else(|| KeyFileError::CountOverflow(truncate_text(cell)))
}
