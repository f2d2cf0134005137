//! Records from `kafka-console-consumer`, in the field order of its `DefaultMessageFormatter`: timestamp, partition,
//! offset, delivery count, epoch, headers, key and value.

use serde::de::IgnoredAny;

use super::scan::{Line, parse_offset, parse_partition_id, split_leading_digits};
use super::{DumpRecord, LineResult, PasteError, PasteParser, PasteResult, PasteSource, PasteWarning};
use crate::format::truncate_text;
use crate::prelude::*;

/// The maximum number of separators that are tried as the end of a key.
const MAX_SEPARATORS_IN_KEY: usize = 32;

/// The field separator. `Spaces` matches a run of any length, because copying expands tabs.
#[derive(Clone, Copy)]
enum Separator<'a> {
    Literal(&'a str),
    Spaces,
}

impl Separator<'_> {
    fn split_once(self, text: &str) -> Option<(&str, &str)> {
        match self {
            Self::Literal(separator) => text.split_once(separator),
            Self::Spaces => text.split_once(' ').map(|(field, rest)| (field, rest.trim_start_matches(' '))),
        }
    }
}

pub fn parse_record(parser: &mut PasteParser, line: &Line) -> LineResult {
    const TIMESTAMP_LABELS: [&str; 3] = ["CreateTime:", "LogAppendTime:", "NO_TIMESTAMP"];
    let (prefix, rest) = line.normalized.split_once("Partition:")?;
    if !prefix.is_empty() && !TIMESTAMP_LABELS.iter().any(|label| prefix.starts_with(label)) {
        return None;
    }
    let (id, rest) = split_leading_digits(rest)?;
    let (separator, rest) = match rest.find("Offset:") {
        Some(length @ 1..=16) => rest.split_at(length),
        _ => rest.split_at_checked(1).filter(|(separator, _)| ["\t", " "].contains(separator))?,
    };
    let separator =
        if separator.trim_matches(' ').is_empty() { Separator::Spaces } else { Separator::Literal(separator) };
    // This tool prints no space after `Offset:` and no `Key:` label. Such a line is a labelled record.
    if rest.starts_with("Offset: ") || separator.split_once(rest).is_some_and(|(_, next)| next.starts_with("Key:")) {
        return None;
    }
    if line.raw != line.normalized {
        parser.state.add_warning(PasteWarning::NoBreakSpaces);
    }
    Some(parse_fields(parser, id, rest.trim_start_matches(' '), separator))
}

/// Parses `rest`, the fields after the partition `id`, and stores the record.
fn parse_fields(parser: &mut PasteParser, id: &str, mut rest: &str, separator: Separator) -> PasteResult {
    let mut take_field = |label: &str| {
        let field = rest.strip_prefix(label)?;
        let value;
        (value, rest) = separator.split_once(field).unwrap_or((field, ""));
        Some(value)
    };
    let offset = take_field("Offset:").map(parse_offset).transpose()?;
    take_field("Delivery:");
    take_field("Epoch:");
    if parser.has_record_headers {
        take_field("");
    }

    let (mut key, mut value) = split_key_and_value(parser, rest, separator)?;
    let may_be_headers = !parser.has_record_headers && key.contains(':');
    if let Some(pair) = value.split_once('\t').filter(|_| may_be_headers && !is_value(value)) {
        parser.state.add_warning(PasteWarning::AssumedHeaders);
        (key, value) = pair;
    }
    if key == "null" {
        parser.state.add_warning(PasteWarning::NullKey);
    }
    let [key, value] = [key, value.trim_end()].map(|field| (field != "null").then(|| String::from(field)));
    let record = DumpRecord { partition: parse_partition_id(id)?, offset, key, tombstone: value.is_none(), value };
    parser.add_record(PasteSource::ConsoleConsumer, None, record)
}

/// Whether `text` is exactly `null` or one JSON object or array, and so contains no part of a key.
fn is_value(text: &str) -> bool {
    text.trim_end() == "null" || text.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

fn split_key_and_value<'a>(
    parser: &mut PasteParser,
    text: &'a str,
    separator: Separator<'_>,
) -> PasteResult<(&'a str, &'a str)> {
    let (key, mut rest) = separator.split_once(text).filter(|_| !is_value(text)).ok_or(PasteError::MissingKey)?;
    let has_one_separator = separator.split_once(rest.trim_end()).is_none();
    if matches!(separator, Separator::Literal("\t")) || is_value(rest) || has_one_separator {
        return Ok((key, rest));
    }

    // The separator also occurs inside the key or the value.
    for _ in 0..MAX_SEPARATORS_IN_KEY {
        let Some((key_part, value)) = separator.split_once(rest) else { break };
        if is_value(value) {
            parser.state.add_warning(PasteWarning::SeparatorInKey);
            return Ok((&text[..text.len() - rest.len() + key_part.len()], value));
        }
        rest = value;
    }
    // If there is exactly one run of several spaces, it is the expanded tab.
    match text.split_once("  ") {
        Some((key, value)) if matches!(separator, Separator::Spaces) && !value.trim().contains("  ") => {
            Ok((key, value.trim_start()))
        }
        _ => Err(PasteError::AmbiguousKey(truncate_text(text))),
    }
}
