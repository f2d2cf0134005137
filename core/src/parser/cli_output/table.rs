//! Tables with a header: `kafka-consumer-groups --describe`, `rpk topic describe` and `rpk group describe`.
//!
//! Columns are found by name, because they differ between releases.

use self::Column::*;
use super::describe::set_brokers;
use super::scan::{Line, is_digits, is_missing, parse_offset, parse_partition_id};
use super::{LineResult, PasteError, PasteParser, PasteResult, PasteSource, PasteWarning, PastedPosition};
use crate::format::truncate_text;
use crate::prelude::*;

/// A column, parsed from its name. `PID`, `OFFSET` and `LOGSIZE` are those of `kafka-consumer-offset-checker`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "SCREAMING-KEBAB-CASE")]
enum Column {
    Group,
    Topic,
    #[strum(serialize = "PARTITION", serialize = "PID")]
    Partition,
    #[strum(serialize = "CURRENT-OFFSET", serialize = "OFFSET")]
    Committed,
    #[strum(serialize = "LOG-START-OFFSET")]
    Start,
    #[strum(serialize = "LOG-END-OFFSET", serialize = "LOGSIZE", serialize = "HIGH-WATERMARK")]
    End,
    Lag,
    #[strum(serialize = "CONSUMER-ID", serialize = "MEMBER-ID", serialize = "OWNER")]
    Consumer,
    Host,
    ClientId,
    Leader,
    Epoch,
    Replicas,
    InSyncReplicas,
    LoadError,
    Unknown,
}

/// The column orders that are tried for a row with no header, as `grep` leaves it.
const DEFAULT_COLUMNS: [&[Column]; 3] = [
    &[Group, Topic, Partition, Committed, End, Lag, Consumer, Host, ClientId],
    &[Topic, Partition, Committed, End, Lag, Consumer, Host, ClientId],
    &[Partition, Leader, Epoch, Replicas, Start, End],
];

#[derive(Clone, Debug)]
pub struct TableHeader(Vec<Column>);

/// Splits `text` at whitespace and `|`, except between square brackets.
fn split_cells(text: &str) -> Vec<&str> {
    let mut is_bracketed = false;
    let is_separator = |c: char| {
        is_bracketed = c == '[' || is_bracketed && c != ']';
        !is_bracketed && (c.is_whitespace() || c == '|')
    };
    text.split(is_separator).map(|cell| cell.trim_end_matches(',')).filter(|cell| !cell.is_empty()).collect()
}

impl TableHeader {
    /// Returns `None` unless at least 2 columns, and at least half of all columns, are known.
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > 1000 || !["PARTITION", "Partition", "Pid"].iter().any(|name| text.contains(name)) {
            return None;
        }
        let mut header = text.to_ascii_uppercase();
        // Early releases print these names with spaces.
        for name in ["CURRENT OFFSET", "LOG END OFFSET", "HIGH WATERMARK", "IN-SYNC REPLICAS"] {
            header = header.replace(name, &name.replace(' ', "-"));
        }
        let names = split_cells(&header);
        let columns: Vec<_> = names.iter().map(|name| name.parse().unwrap_or(Unknown)).collect();
        let known_count = columns.iter().filter(|&&column| column != Unknown).count();
        let has_only_names = names.iter().all(|name| name.starts_with(|c: char| c == '#' || c.is_ascii_uppercase()));
        (has_only_names && known_count >= 2 && 2 * known_count >= columns.len()).then_some(Self(columns))
    }

    fn find_column(&self, column: Column) -> Option<usize> {
        self.0.iter().position(|&known| known == column)
    }

    fn has_column(&self, column: Column) -> bool {
        self.0.contains(&column)
    }

    /// Splits `text` into at most one cell per column. Returns `None` if the partition column holds no id.
    fn split_row(&self, text: &str) -> Option<Row<'_>> {
        let mut cells: Vec<String> = split_cells(text).into_iter().map(String::from).collect();
        let id_index = self.find_column(Partition)?;
        // A group name, a client id and rpk's error may contain spaces, so their words are joined into one cell.
        let max_shift = if self.0[0] == Group { cells.len().saturating_sub(self.0.len()) } else { 0 };
        let is_id = |shift: &usize| cells.get(id_index + shift).is_some_and(|id| is_digits(id) || id == "-");
        let shift = (0..=max_shift).find(is_id)?;
        cells.splice(..=shift, [cells[..=shift].join(" ")]);
        if cells.len() > self.0.len() {
            let start = self.find_column(LoadError).unwrap_or(self.0.len() - 1);
            let end = start + cells.len() - self.0.len();
            cells.splice(start..=end, [cells[start..=end].join(" ")]);
        }
        Some(Row { header: self, cells })
    }
}

struct Row<'a> {
    header: &'a TableHeader,
    cells: Vec<String>,
}

impl Row<'_> {
    fn cell(&self, column: Column) -> Option<&str> {
        self.cells.get(self.header.find_column(column)?).map(String::as_str)
    }

    /// Parses an offset or a lag. Returns `Ok(None)` for a placeholder, a negative lag or an error name from rpk.
    fn parse_number(&self, column: Column) -> PasteResult<Option<u64>> {
        let Some(cell) = self.cell(column) else { return Ok(None) };
        let is_error_name = cell.contains('_') && cell.chars().all(|c| c == '_' || c.is_ascii_uppercase());
        // The tool fetches the end offset and the committed offset separately, so a lag can be negative.
        let is_negative_lag = column == Lag && cell.strip_prefix('-').is_some_and(is_digits);
        if is_missing(cell) || is_error_name || is_negative_lag { Ok(None) } else { parse_offset(cell).map(Some) }
    }

    /// Whether at least half of the numeric columns look numeric. This rejects a date, which also contains numbers.
    fn has_numbers(&self) -> bool {
        let cells = [Leader, Epoch, Start, Committed, End, Lag].into_iter().filter_map(|column| self.cell(column));
        let is_numeric =
            |cell: &&str| is_missing(cell) || cell.chars().all(|c| c.is_ascii_digit() || ",.-".contains(c));
        self.cells.len() > 2 && 2 * cells.clone().filter(is_numeric).count() >= cells.count()
    }

    /// Whether the cells satisfy an invariant of real rows, such as `committed + lag == end`.
    fn is_consistent(&self) -> bool {
        match [Start, Committed, End, Lag].map(|column| self.parse_number(column)) {
            [_, Ok(Some(committed)), Ok(Some(end)), Ok(Some(lag))] => committed + lag == end,
            [Ok(Some(start)), _, Ok(Some(end)), _] => {
                start <= end && self.cell(Replicas).is_some_and(|list| list.starts_with('['))
            }
            [_, Ok(None), Ok(Some(_)), Ok(None)] => self.cell(Host).is_some_and(|host| host.starts_with(['/', '-'])),
            _ => false,
        }
    }
}

/// Parses a header, a row under the last header, or a row in one of the [`DEFAULT_COLUMNS`] orders.
pub fn parse_table_line(parser: &mut PasteParser, line: &Line) -> LineResult {
    let text = line.trimmed();
    if let Some(header) = TableHeader::parse(text) {
        let header = parser.table_header.insert(header);
        let expects_end = [Start, Committed, Leader].iter().any(|&column| header.has_column(column));
        if !header.has_column(End) {
            if header.has_column(Partition) && expects_end {
                return Some(Err(PasteError::TruncatedHeader));
            }
            parser.state.add_warning(PasteWarning::SkippedTable);
        }
        return Some(Ok(()));
    }
    let header = parser.table_header.clone();
    if let Some(row) = header.as_ref().and_then(|header| header.split_row(text)).filter(Row::has_numbers) {
        if !row.header.has_column(End) && !row.header.has_column(Leader) {
            return Some(Ok(()));
        } else if row.cell(Replicas).is_none_or(|list| list.starts_with('[')) {
            return Some(add_row(parser, &row));
        }
    }
    let cell_count = split_cells(text).len();
    let header = TableHeader(DEFAULT_COLUMNS.into_iter().find(|columns| columns.len() == cell_count)?.into());
    let row = header.split_row(text).filter(Row::is_consistent)?;
    parser.state.add_warning(PasteWarning::AssumedColumns);
    Some(add_row(parser, &row))
}

fn add_row(parser: &mut PasteParser, row: &Row<'_>) -> PasteResult {
    // A member with no assigned partition has a row of dashes.
    let Some(id) = row.cell(Partition).filter(|id| *id != "-") else { return Ok(()) };
    let id = parse_partition_id(id)?;
    let is_group_row = row.header.has_column(Committed);
    let source = if is_group_row { PasteSource::ConsumerGroups } else { PasteSource::Rpk };
    let topic = row.cell(Topic).map(String::from).or_else(|| parser.default_topic());
    let partition = parser.state.partition_mut(source, topic.as_deref(), id)?;

    // A short row must reach its last numeric column. If it ends there, that number must not be truncated.
    let (cell_count, column_count) = (row.cells.len(), row.header.0.len());
    let min_count = row.header.find_column(End).max(row.header.find_column(Lag)).unwrap_or(0) + 1;
    let is_complete = cell_count == column_count;
    let may_be_truncated = !is_complete && cell_count == min_count && !row.is_consistent();
    if cell_count < min_count || may_be_truncated && row.parse_number(Lag)?.is_some() {
        return Err(PasteError::TruncatedRow { cell_count, column_count });
    }
    let (start, end) = (row.parse_number(Start)?, row.parse_number(End)?);
    let (committed_offset, lag) = (row.parse_number(Committed)?, row.parse_number(Lag)?);
    set_brokers(partition, [Leader, Replicas, InSyncReplicas].map(|column| row.cell(column)))?;
    partition.leader_epoch = row.cell(Epoch).and_then(|epoch| epoch.parse().ok()).or(partition.leader_epoch);
    start.into_iter().for_each(|start| partition.add_start_offset(start));
    end.into_iter().for_each(|end| partition.add_end_offset(end));

    if let Some(topic) = topic.filter(|_| is_group_row) {
        // In a short row, the remaining cells cannot be matched to the owner columns.
        let [consumer_id, host, client_id] = [Consumer, Host, ClientId]
            .map(|column| row.cell(column).filter(|cell| is_complete && !is_missing(cell)).map(String::from));
        let position = PastedPosition { id, committed_offset, lag, consumer_id, host, client_id };
        let group = row.cell(Group).or(parser.group.as_deref()).or(parser.invocation.group.as_deref());
        parser.state.add_position(&topic, group, position)?;
    }
    match row.cell(End).filter(|cell| end.is_none() && !is_missing(cell)) {
        Some(reason) => Err(PasteError::EndOffsetLookupFailed { partition: id, reason: truncate_text(reason) }),
        None => Ok(()),
    }
}
