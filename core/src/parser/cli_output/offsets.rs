//! Output with one offset per line: `kafka-get-offsets` and `kcat -Q`. Neither labels it as a start or an end.

use core::mem;

use super::scan::{
    KCAT_END_PREFIX, Line, is_digits, is_missing, parse_offset, parse_partition_id, split_leading_digits,
};
use super::{LineResult, OffsetKind, PasteError, PasteParser, PasteSource, PasteWarning, check_topic_name};
use crate::format::{truncate_text, truncate_text_to};
use crate::prelude::*;

/// An offset whose kind no command line gives. [`resolve_bare_offsets`] applies it at the end of the paste.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BareOffset {
    topic: String,
    partition: u32,
    offset: u64,
    line_number: u32,
    source: PasteSource,
}

/// Splits `TOPIC [PARTITION] label OFFSET` into topic, partition and offset.
fn split_bracketed<'a>(text: &'a str, label: &str) -> Option<(&'a str, &'a str, &'a str)> {
    let (topic, rest) = text.split_once('[')?;
    let (id, rest) = rest.split_once(']')?;
    is_digits(id).then_some((topic.trim(), id, rest.trim_start().strip_prefix(label)?.trim()))
}

/// Splits `TOPIC:PARTITION:OFFSET`, unless `text` is a time of day.
fn split_colon_separated(text: &str) -> Option<(&str, &str, &str)> {
    let (rest, value) = text.rsplit_once(':')?;
    let (topic, id) = rest.rsplit_once(':')?;
    let (topic, id, value) = (topic.trim(), id.trim(), value.trim());
    let has_hour = topic.rsplit(['T', ' ', '[', '(']).next().is_some_and(|hour| hour.len() <= 2 && is_digits(hour));
    let is_time = has_hour && id.len() == 2 && split_leading_digits(value).is_some_and(|(second, _)| second.len() == 2);
    // A line with an invalid topic or an invalid offset is a malformed row. A line with both is not a row.
    let is_row = check_topic_name(topic).is_ok() || is_digits(value);
    (is_digits(id) && is_row && !is_time).then_some((topic, id, value))
}

fn split_kcat_end_message<'a>(line: &'a Line<'_>) -> Option<(&'a str, &'a str, &'a str)> {
    split_bracketed(line.trimmed().strip_prefix(KCAT_END_PREFIX)?, "at offset")
}

/// Returns the topic of kcat's end-of-partition messages, if they all name the same one.
pub fn find_dumped_topic(lines: &[Line<'_>]) -> Option<String> {
    let mut topics = lines.iter().filter_map(split_kcat_end_message).map(|(topic, ..)| topic);
    let first = topics.next()?;
    topics.all(|topic| topic == first).then(|| first.into())
}

/// Parses kcat's end-of-partition message, or the message of `kafka-get-offsets` about a skipped partition.
pub fn parse_tool_message(parser: &mut PasteParser, line: &Line) -> LineResult {
    if let Some((topic, id, end)) = split_kcat_end_message(line) {
        return Some(parse_offset(end.split(':').next().unwrap_or(end)).and_then(|end| {
            let row = parser.state.partition_mut(PasteSource::RecordDump, Some(topic), parse_partition_id(id)?)?;
            row.add_end_offset(end);
            row.dumped_to = row.dumped_to.max(Some(end));
            Ok(())
        }));
    }
    let (_, rest) = line.trimmed().split_once("Skip getting offsets")?;
    let name = rest.strip_prefix(" for topic-partition ").and_then(|rest| rest.split(' ').next());
    let Some((topic, id)) = name.and_then(|name| name.rsplit_once([':', '-'])) else {
        return Some(Err(PasteError::SkippedPartition));
    };
    let row =
        parse_partition_id(id).and_then(|id| parser.state.partition_mut(PasteSource::GetOffsets, Some(topic), id));
    Some(row.and_then(|row| Err(PasteError::OffsetLookupFailed { partition: row.id, reason: None })))
}

pub fn parse_offset_line(parser: &mut PasteParser, line: &Line) -> LineResult {
    let text = line.trimmed().trim_matches('`');
    let (source, (topic, id, value)) = match split_bracketed(text, "offset") {
        Some(fields @ (topic, ..)) if !topic.contains(' ') => (PasteSource::KcatQuery, fields),
        _ => (PasteSource::GetOffsets, split_colon_separated(text)?),
    };
    Some(parse_partition_id(id).and_then(|partition| {
        let row = parser.state.partition_mut(source, Some(topic), partition)?;
        if let Some((_, reason)) = value.split_once(": ") {
            return Err(PasteError::OffsetLookupFailed { partition, reason: Some(truncate_text_to(reason, 80)) });
        }
        if is_missing(value) {
            return Err(PasteError::MissingOffset { partition });
        }
        let offset = parse_offset(value)?;
        let (timestamps, query) = (&parser.invocation.timestamps, Some(format!("{topic}:{partition}")));
        let index = timestamps.binary_search_by_key(&&query, |(query, _)| query).unwrap_or(0);
        match timestamps.get(index).map(|(_, timestamp)| timestamp.as_str()) {
            Some("-2" | "earliest") => row.add_start_offset(offset),
            Some("-1" | "latest") => row.add_end_offset(offset),
            Some(timestamp) => return Err(PasteError::TimestampQuery { timestamp: truncate_text(timestamp) }),
            None if parser.invocation.is_get_offsets && parser.options.offsets.is_none() => row.add_end_offset(offset),
            None => {
                let (topic, line_number) = (topic.into(), line.number);
                parser.bare_offsets.push(BareOffset { topic, partition, offset, line_number, source });
            }
        }
        Ok(())
    }))
}

/// Applies the bare offsets as `options.offsets` specifies, or else as end offsets with a warning.
pub fn resolve_bare_offsets(parser: &mut PasteParser) {
    let Some(first) = parser.bare_offsets.first() else { return };
    let (state, kind) = (&mut *parser.state, parser.options.offsets);
    state.line_number = first.line_number;
    state.relevant_options.offsets = true;
    if kind.is_none() {
        state.add_warning(PasteWarning::AssumedEndOffsets);
    }
    parser.bare_offsets.sort_unstable();
    for samples in parser.bare_offsets.chunk_by(|a, b| (&a.topic, a.partition) == (&b.topic, b.partition)) {
        let (low, high, partition) = (&samples[0], &samples[samples.len() - 1], samples[0].partition);
        let is_first_repeat =
            low.offset != high.offset && !mem::replace(&mut state.relevant_options.offsets_repeat, true);
        if is_first_repeat && kind.is_none() {
            state.line_number = low.line_number.max(high.line_number);
            state.add_error(PasteError::AmbiguousOffsets { partition, low: low.offset, high: high.offset });
        }
        let Ok(row) = state.partition_mut(low.source, Some(&low.topic), partition) else { continue };
        match kind {
            None => row.add_end_offset(high.offset),
            Some(OffsetKind::End) => samples.iter().for_each(|sample| row.add_end_offset(sample.offset)),
            Some(OffsetKind::Start) => row.add_start_offset(high.offset),
            Some(OffsetKind::Both) if samples.len() == 1 => {
                state.line_number = low.line_number;
                state.add_error(PasteError::UnpairedOffset { partition });
            }
            Some(OffsetKind::Both) => {
                row.add_start_offset(low.offset);
                row.add_end_offset(high.offset);
            }
        }
    }
}
