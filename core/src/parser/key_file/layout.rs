//! The layout of a key file, and its detection from the first rows.

use serde::{Deserialize, Serialize};

use super::KeyFileError;
use super::reader::parse_count;
use super::rows::{Row, RowSplitter};
use crate::parser::cli_output::scan::split_leading_digits;
use crate::prelude::*;

/// The maximum number of rows in a preview.
const MAX_PREVIEW_ROWS: usize = 30;

/// How a line is split into cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SplitMode {
    /// The whole line is the key, quotation marks included.
    #[default]
    Lines,
    /// A count, a space and the key, as `uniq -c` prints.
    Counted,
    Comma,
    Semicolon,
    Tab,
    Bar,
}

impl SplitMode {
    /// In menu order.
    pub const ALL: [Self; 6] = [Self::Lines, Self::Comma, Self::Semicolon, Self::Tab, Self::Bar, Self::Counted];

    pub fn separator(self) -> Option<u8> {
        match self {
            Self::Lines | Self::Counted => None,
            Self::Comma => Some(b','),
            Self::Semicolon => Some(b';'),
            Self::Tab => Some(b'\t'),
            Self::Bar => Some(b'|'),
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Lines => "One key a line",
            Self::Counted => "Count, then key (uniq -c)",
            Self::Comma => "Commas",
            Self::Semicolon => "Semicolons",
            Self::Tab => "Tabs",
            Self::Bar => "Bars",
        }
    }

    /// Whether `text` contains any supported separator. If not, CSV sniffing is unnecessary.
    pub fn contains_separator(text: &str) -> bool {
        text.bytes().any(|byte| Self::ALL.iter().any(|split| split.separator() == Some(byte)))
    }
}

/// The position of the keys and the counts in a file. Column indices start at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyFileLayout {
    pub split: SplitMode,
    /// The number of non-blank rows before the first key. The last of them is the header.
    pub header_rows: u32,
    pub key_column: u32,
    pub count_column: Option<u32>,
    /// Whether spaces around a key are part of it.
    pub keep_spaces: bool,
}

/// The first rows of a file, and the layout that they suggest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyFilePreview {
    /// The line number and the cells of each row.
    pub rows: Vec<(u32, Vec<String>)>,
    pub layout: KeyFileLayout,
    /// False if `layout` is ambiguous and the user has not yet confirmed it.
    pub is_confirmed: bool,
}

/// Converts a header cell to lowercase, with underscores between words.
fn normalize_name(cell: &str) -> String {
    cell.trim().to_ascii_lowercase().replace([' ', '-', '.'], "_")
}

/// Scores a header cell as the key column: 2 if it names a key, 1 if it names an id, and 0 otherwise.
fn score_key_header(cell: &str) -> u8 {
    let (cell, name) = (cell.trim(), normalize_name(cell));
    let is_identifier = name.bytes().all(|byte| byte == b'_' || byte.is_ascii_lowercase());
    match &*name {
        "key" | "keys" | "message_key" | "record_key" | "kafka_key" | "partition_key" => 2,
        "id" | "ids" | "uuid" | "sku" => 1,
        _ => u8::from(is_identifier && (name.ends_with("_id") || name.ends_with("_key") || cell.ends_with("Id"))),
    }
}

fn is_count_header(cell: &str) -> bool {
    const MEASURES: [&str; 7] = ["count", "cnt", "n", "frequency", "traffic", "weight", "total"];
    const UNITS: [&str; 5] = ["records", "messages", "writes", "events", "updates"];
    normalize_name(cell).split(['_', '(']).any(|word| MEASURES.contains(&word) || UNITS.contains(&word))
}

impl KeyFilePreview {
    /// Detects the layout from `head`, the start of the text. `separator` is the delimiter that a CSV sniffer found.
    pub fn detect(head: &str, separator: Option<u8>) -> Self {
        let lines = Self::with_split(head, SplitMode::Lines);
        let all_lines = |predicate: fn(&str) -> bool| lines.rows.iter().all(|(_, cells)| predicate(&cells[0]));
        let is_counted = |line: &str| {
            split_leading_digits(line.trim_start()).is_some_and(|(_, key)| key.starts_with(' ') && key.len() > 1)
        };
        let sniffed_split =
            SplitMode::ALL.into_iter().find(|split| separator.is_some() && split.separator() == separator);
        if lines.rows.is_empty() || all_lines(|line| line.starts_with('{') && line.trim_end().ends_with('}')) {
            lines
        } else if all_lines(is_counted) && lines.rows.iter().any(|(_, cells)| cells[0].starts_with(' ')) {
            Self::with_split(head, SplitMode::Counted)
        } else if let Some(split) = sniffed_split {
            Self::with_split(head, split)
        } else if all_lines(is_counted) {
            // Without the padding of `uniq -c`, the number may be part of the key.
            Self { is_confirmed: false, ..Self::with_split(head, SplitMode::Counted) }
        } else if all_lines(|line| line.starts_with('"') || line.starts_with("#TYPE ")) {
            // A spreadsheet's quotation marks are not part of a key. Those of a JSON string are.
            let table = Self::with_split(head, SplitMode::Comma);
            Self { is_confirmed: table.layout.header_rows > 0, ..table }
        } else {
            // The sniffer can miss columns, for example under a long title. Whole rows would then be parsed as keys.
            let delimited_count =
                lines.rows.iter().filter(|(_, cells)| SplitMode::contains_separator(&cells[0])).count();
            Self { is_confirmed: lines.is_confirmed && 2 * delimited_count <= lines.rows.len(), ..lines }
        }
    }

    /// Detects the rest of the layout for a given `split`.
    pub fn with_split(head: &str, split: SplitMode) -> Self {
        let (mut rows, mut splitter) = (Vec::new(), RowSplitter::new(split));
        let mut add_row = |row: &Row<'_>| {
            rows.push((row.line_number, row.cells().map(String::from).collect::<Vec<_>>()));
            if rows.len() < MAX_PREVIEW_ROWS { Ok(()) } else { Err(KeyFileError::Empty) }
        };
        // Any error ends the preview. An error in the text is reported when the whole file is parsed.
        let _ = splitter.feed(head, &mut add_row).and_then(|()| splitter.finish(&mut add_row));
        let mut preview =
            Self { rows, layout: KeyFileLayout { split, ..KeyFileLayout::default() }, is_confirmed: true };
        if split == SplitMode::Counted {
            (preview.layout.key_column, preview.layout.count_column) = (1, Some(0));
        } else {
            preview.detect_columns();
        }
        preview
    }

    /// The maximum number of cells in a row, excluding trailing empty cells.
    pub fn width(&self) -> usize {
        let count_used =
            |cells: &[String]| cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
        self.rows.iter().map(|(_, cells)| count_used(cells)).max().unwrap_or(0)
    }

    fn detect_columns(&mut self) {
        let width = self.width();
        let rows: Vec<&[String]> = self.rows.iter().map(|(_, cells)| &cells[..]).collect();
        let find_key_column = |cells: &[String]| {
            (0..cells.len()).rev().max_by_key(|&column| score_key_header(&cells[column])).unwrap_or(0)
        };
        let score_row = |cells: &[String]| score_key_header(&cells[find_key_column(cells)]);
        let is_count = |cells: &[String], column: usize| {
            cells.get(column).is_some_and(|cell| parse_count(cell, SplitMode::Comma).is_ok())
        };

        // With one column, only its position distinguishes a header from a key, so fewer rows are searched.
        let search_depth = if width > 1 { 12 } else { 3 };
        let top_score = rows.iter().take(search_depth).map(|cells| score_row(cells)).max().unwrap_or(0);
        let named_row = rows.iter().take(search_depth).position(|cells| top_score > 0 && score_row(cells) == top_score);
        // With no named key column, the header is the row above the first number in the last numeric column.
        let numeric_column =
            (0..width).rev().find(|&column| width > 1 && rows.last().is_some_and(|last| is_count(last, column)));
        let first_number_row = numeric_column.and_then(|column| rows.iter().position(|cells| is_count(cells, column)));
        // With one column, a first row with no digit is a header if all other rows have one.
        let has_digit = |cells: &[String]| cells[0].contains(|c: char| c.is_ascii_digit());
        let has_text_header =
            width == 1 && rows.len() > 3 && !has_digit(rows[0]) && rows[1..].iter().all(|cells| has_digit(cells));
        let header = named_row.or(first_number_row.and_then(|row| row.checked_sub(1))).or(has_text_header.then_some(0));

        let header_cells = header.map_or(&[][..], |row| rows[row]);
        let mut key_column = named_row.map(|_| find_key_column(header_cells));
        let named_count_column = (0..header_cells.len())
            .find(|&column| Some(column) != key_column && is_count_header(&header_cells[column]));
        let count_column = named_count_column.or(numeric_column.filter(|_| header.is_none() && width == 2));
        key_column = key_column.or((0..width).find(|&column| Some(column) != count_column));

        self.layout.header_rows = header.map_or(0, |row| row as u32 + 1);
        self.layout.key_column = key_column.unwrap_or(0) as u32;
        self.layout.count_column = count_column.filter(|_| width > 1).map(|column| column as u32);
        let candidate_count = header_cells.iter().filter(|cell| score_key_header(cell) == top_score).count();
        self.is_confirmed = if width > 1 {
            named_row.is_some() && candidate_count == 1
        } else {
            header.is_none_or(|row| row == 0 && top_score > 0 || top_score == 2)
        };
    }
}
