//! Lexing: lines without terminal and chat decoration, integers, and labelled fields.

use alloc::borrow::Cow;
use core::mem;

use super::{PasteError, PasteResult};
use crate::format::truncate_text;
use crate::limits;
use crate::prelude::*;

/// The start of the message that kcat prints at the end of a partition.
pub const KCAT_END_PREFIX: &str = "% Reached end of topic ";

const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// A non-empty line of a paste.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// From 1.
    pub number: u32,
    /// The text with its no-break spaces, which may be part of a key.
    pub raw: Cow<'a, str>,
    /// The text with no-break spaces replaced by U+0020.
    pub normalized: Cow<'a, str>,
}

impl<'a> Line<'a> {
    fn new(number: u32, raw: Cow<'a, str>) -> Option<Self> {
        let replaced = raw.contains(NO_BREAK_SPACES).then(|| raw.replace(NO_BREAK_SPACES, " ").into());
        (!raw.is_empty()).then(|| Self { number, normalized: replaced.unwrap_or_else(|| raw.clone()), raw })
    }

    pub fn trimmed(&self) -> &str {
        self.normalized.trim()
    }
}

/// Splits `text` at LF, CRLF or CR, and strips ANSI codes and other decoration from each line.
pub fn split_lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    // With `2>&1`, kcat's end-of-partition message can interrupt a record, which continues on the next line.
    let mut interrupted = String::new();
    for (line, number) in text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r')).zip(1..) {
        let mut raw = match strip_ansi_codes(line) {
            _ if !interrupted.is_empty() && !line.contains(KCAT_END_PREFIX) => {
                (mem::take(&mut interrupted) + line).into()
            }
            Some(text) => String::from(strip_decoration(&text)).into(),
            None => Cow::from(strip_decoration(line)),
        };
        if let Some(index @ 1..) = raw.find(KCAT_END_PREFIX) {
            interrupted.extend(raw.to_mut().drain(..index));
        }
        lines.extend(Line::new(number, raw));
    }
    let last_number = lines.last().map_or(1, |line| line.number);
    lines.extend(Line::new(last_number, interrupted.into()));
    lines
}

/// Removes each sequence of ESC, `[`, parameters and a final letter. Returns `None` if `line` has none.
fn strip_ansi_codes(line: &str) -> Option<String> {
    let (prefix, rest) = line.split_once("\u{1b}[")?;
    let strip_code = |part| str::split_once(part, |c: char| c.is_ascii_alphabetic()).map_or("", |(_, text)| text);
    Some([prefix].into_iter().chain(rest.split("\u{1b}[").map(strip_code)).collect())
}

/// Removes indentation, `>` quoting, code fences and the `kafka-1  | ` prefix of `docker compose`.
fn strip_decoration(line: &str) -> &str {
    let mut line = line.trim_start_matches(|c: char| c.is_whitespace() || ['\u{feff}', '\u{200b}', '>'].contains(&c));
    if let Some(fenced) = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~")) {
        let is_language_tag = fenced.trim().chars().all(|c| c.is_ascii_alphabetic() || "`~-".contains(c));
        line = if is_language_tag { "" } else { fenced };
    }
    line = line.strip_suffix("```").unwrap_or(line);
    if let Some((service, rest)) = line.split_once(char::is_whitespace)
        && let Some(rest) = rest.trim_start().strip_prefix('|')
        && service.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(['-', '_'])
        && !service.contains(':')
    {
        return rest.trim_start();
    }
    line
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits `text` after its leading digits. Returns `None` if it has none.
pub fn split_leading_digits(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    (length > 0).then(|| text.split_at(length))
}

fn parse_integer(field: &'static str, text: &str) -> PasteResult<u64> {
    is_digits(text).ok_or_else(|| PasteError::InvalidInteger { field, text: truncate_text(text) })?;
    text.parse().map_err(|_| PasteError::IntegerOverflow { field, text: truncate_text(text) })
}

pub fn parse_partition_id(text: &str) -> PasteResult<u32> {
    let id = parse_integer("partition", text)?;
    limits::PARTITIONS.check(id.saturating_add(1))?;
    Ok(id as u32)
}

pub fn parse_partition_count(text: &str) -> PasteResult<u32> {
    let count = parse_integer("partition count", text)?;
    limits::PARTITIONS.check(count)?;
    if count == 0 { Err(PasteError::ZeroPartitions) } else { Ok(count as u32) }
}

pub fn parse_offset(text: &str) -> PasteResult<u64> {
    let offset = parse_integer("offset", text)?;
    limits::OFFSET.check(offset)?;
    Ok(offset)
}

/// Whether `text` is a placeholder that some tool prints for a missing value.
pub fn is_missing(text: &str) -> bool {
    ["", "-", "–", "—", "-1", "unknown", "N/A", "none", "null"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Parses `1,2,3` or `[1 2 3]`.
pub fn parse_broker_ids(text: &str) -> PasteResult<Vec<u32>> {
    let ids = text.split([',', ' ', '[', ']']).filter(|id| !id.is_empty());
    ids.map(|id| id.parse().map_err(|_| PasteError::InvalidBrokerList(truncate_text(text)))).collect()
}

/// The `Label: value` or `label=value` fields of a line. A value ends at the next known label.
pub struct Fields<'a>(Vec<(&'static str, &'a str)>);

impl<'a> Fields<'a> {
    /// Finds the first occurrence of each of the lowercase `labels`, in any case, followed by one of `delimiters`.
    pub fn parse(line: &'a str, labels: &[&'static str], delimiters: &[char]) -> Self {
        let mut fields: Vec<(&str, &str)> = Vec::new();
        let (mut value_start, mut is_after_boundary) = (0, true);
        for (index, c) in line.char_indices() {
            let is_word_start = mem::replace(&mut is_after_boundary, c.is_whitespace() || ",;|([".contains(c));
            if !is_word_start || index < value_start || !c.is_ascii_alphabetic() {
                continue;
            }
            let mut unused = labels.iter().filter(|label| fields.iter().all(|(used, _)| used != *label));
            let field = unused.find_map(|label| Some((*label, strip_label(&line[index..], label, delimiters)?)));
            let Some((label, value)) = field else { continue };
            if let Some((_, previous_value)) = fields.last_mut() {
                *previous_value = &line[value_start..index];
            }
            fields.push((label, value));
            value_start = line.len() - value.len();
        }
        Self(fields)
    }

    pub fn get(&self, label: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(found, _)| *found == label)?;
        Some(value.trim().trim_end_matches([',', ';', '|']).trim_end())
    }

    /// The first word of a value, which excludes any following field with an unknown label.
    pub fn first_word(&self, label: &str) -> Option<&'a str> {
        self.get(label).map(|value| value.split_whitespace().next().unwrap_or_default())
    }
}

/// Strips `label:` or `label (12 bytes):` from the start of `text`.
fn strip_label<'a>(text: &'a str, label: &str, delimiters: &[char]) -> Option<&'a str> {
    let (_, rest) = text.split_at_checked(label.len()).filter(|(start, _)| start.eq_ignore_ascii_case(label))?;
    let unit = rest.strip_prefix(" (").map(|size| size.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit()));
    let rest = unit.and_then(|unit| unit.strip_prefix(" bytes)")).unwrap_or(rest);
    rest.strip_prefix(' ').unwrap_or(rest).strip_prefix(delimiters)
}
