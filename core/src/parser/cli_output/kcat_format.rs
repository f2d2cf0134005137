//! Records from `kcat -f`, matched against the format string by backtracking.

use self::Token::{Field, Literal, Whitespace};
use super::scan::{Line, is_digits, parse_offset, parse_partition_id, split_leading_digits};
use super::{DumpRecord, LineResult, PasteError, PasteParser, PasteResult, PasteSource, PasteWarning};
use crate::format::truncate_text;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token {
    /// A run of spaces and tabs.
    Whitespace,
    Literal(char),
    /// The letter of a `%` field.
    Field(char),
}

/// `%p\t%o\t%K\t%k\t%S\t%s`, with `%s` optional. It is tried by default, because its lengths validate a match.
const DEFAULT_FORMAT: [Token; 11] = {
    let tab = Whitespace;
    [Field('p'), tab, Field('o'), tab, Field('K'), tab, Field('k'), tab, Field('S'), tab, Field('s')]
};

pub const MAX_FORMAT_BYTES: usize = 500;
/// The maximum number of backtracking steps for one record, far above what a real record needs.
const MAX_STEPS: usize = 2_000;

/// A parsed format string: the tokens of each line of a record.
#[derive(Clone, Debug)]
pub struct KcatFormat(Vec<Vec<Token>>);

impl KcatFormat {
    pub fn parse(format: &str) -> PasteResult<Self> {
        (format.len() <= MAX_FORMAT_BYTES).ok_or(PasteError::FormatTooLong { length: format.len() })?;
        let unescaped = format.trim_matches(['\'', '"']).replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "");
        let mut lines = Vec::new();
        for line in unescaped.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (tokens, mut chars) = (lines.push_mut(Vec::new()), line.chars());
            while let Some(c) = chars.next() {
                tokens.push(match c {
                    '%' => match chars.next() {
                        Some('%') => Literal('%'),
                        Some(letter) if "poKkSstTh".contains(letter) => Field(letter),
                        _ => return Err(PasteError::UnsupportedFormatField(truncate_text(format))),
                    },
                    c if c.is_whitespace() => Whitespace,
                    c => Literal(c),
                });
            }
            tokens.dedup_by(|next, previous| (*previous, *next) == (Whitespace, Whitespace));
        }
        let has_field = |letter| lines.iter().any(|tokens| tokens.contains(&Field(letter)));
        (has_field('p') && has_field('k')).ok_or_else(|| PasteError::IncompleteFormat(truncate_text(format)))?;
        Ok(Self(lines))
    }
}

/// The fields of one record that have been matched so far.
#[derive(Default)]
struct Matcher<'a> {
    fields: Vec<(char, &'a str)>,
    step_count: usize,
}

impl<'a> Matcher<'a> {
    fn get(&self, letter: char) -> Option<&'a str> {
        self.fields.iter().rfind(|(found, _)| *found == letter).map(|(_, text)| *text)
    }

    /// Returns whether `tokens` match all of `text`, and captures their fields if so.
    fn match_tokens(&mut self, tokens: &[Token], text: &'a str) -> bool {
        self.step_count += 1;
        let Some((&token, tokens)) = tokens.split_first() else { return text.trim().is_empty() };
        match token {
            _ if self.step_count > MAX_STEPS => false,
            Literal(c) => text.strip_prefix(c).is_some_and(|rest| self.match_tokens(tokens, rest)),
            // One tab is tried first, which preserves an empty field after it.
            Whitespace if text.strip_prefix('\t').is_some_and(|rest| self.match_tokens(tokens, rest)) => true,
            Whitespace => {
                let rest = text.trim_start();
                // The separators on both sides of an empty field form one run, which is already consumed.
                let is_after_empty_field = self.fields.last().is_some_and(|(_, field)| field.is_empty());
                (rest.len() < text.len() || rest.is_empty() || is_after_empty_field) && self.match_tokens(tokens, rest)
            }
            Field(letter @ ('p' | 'o' | 'K' | 'S' | 'T')) => {
                let digit_count = split_leading_digits(text).map(|(digits, _)| digits.len());
                let null_length = (text.starts_with("-1") && !"po".contains(letter)).then_some(2);
                digit_count.or(null_length).is_some_and(|length| self.match_field(letter, length, tokens, text))
            }
            Field('k') if let Some(length) = self.get('K') => match length.parse() {
                // `-Z` prints NULL for both a null key and an empty key.
                Err(_) | Ok(0) => self.match_field('k', 0, tokens, text.strip_prefix("NULL").unwrap_or(text)),
                Ok(length) => self.match_field('k', length, tokens, text),
            },
            Field(letter) if tokens.is_empty() => self.match_field(letter, text.trim_end().len(), tokens, text),
            Field(letter) => {
                // If the line has tabs, a space does not end a field.
                let has_tabs = tokens[0] == Whitespace && text.contains('\t');
                let is_terminator = |c: char| match tokens[0] {
                    Whitespace => c == '\t' || c.is_whitespace() && !has_tabs,
                    Literal(next) => c == next,
                    Field(_) => true,
                };
                let ends = text.match_indices(is_terminator).map(|(index, _)| index).chain([text.len()]);
                ends.take(MAX_STEPS).any(|end| self.match_field(letter, end, tokens, text))
            }
        }
    }

    /// Captures the first `length` bytes of `text` as field `letter`, if `tokens` match the rest.
    fn match_field(&mut self, letter: char, length: usize, tokens: &[Token], text: &'a str) -> bool {
        let Some((field, rest)) = text.split_at_checked(length) else { return false };
        self.fields.push((letter, field));
        let is_match = self.match_tokens(tokens, rest);
        if !is_match {
            self.fields.pop();
        }
        is_match
    }

    fn add_record(&self, parser: &mut PasteParser) -> PasteResult {
        let is_blank = |text: &str| ["", "NULL"].contains(&text);
        let key = self.get('k').unwrap_or_default();
        let is_null_key = self.get('K').map_or(is_blank(key), |length| length == "-1");
        if is_null_key && self.get('K').is_none() {
            parser.state.add_warning(PasteWarning::BlankKey);
        }
        let tombstone = self.get('S').map_or(self.get('s').is_some_and(is_blank), |length| length == "-1");
        let value = self.get('s').filter(|value| !tombstone && (!value.is_empty() || self.get('S') == Some("0")));
        let record = DumpRecord {
            partition: parse_partition_id(self.get('p').unwrap_or_default())?,
            offset: self.get('o').map(parse_offset).transpose()?,
            key: (!is_null_key).then(|| key.into()),
            value: value.map(|value| value.replace('\u{a0}', " ")),
            tombstone,
        };
        parser.add_record(PasteSource::RecordDump, self.get('t'), record)
    }
}

/// Parses a record in the current format, or in [`DEFAULT_FORMAT`] if there is none.
pub fn parse_record(parser: &mut PasteParser, line: &Line) -> LineResult {
    if line.trimmed().starts_with("% ") {
        return None;
    }
    let Some(KcatFormat(format)) = &parser.format else {
        return match_default_format(line).map(|matcher| matcher.add_record(parser));
    };
    let lines = parser.lines[parser.next_index - 1..].get(..format.len())?.to_vec();
    let mut matcher = Matcher::default();
    for (tokens, line) in format.iter().zip(&lines) {
        [&line.raw, &line.normalized].into_iter().find(|text| matcher.match_tokens(tokens, text))?;
    }
    parser.next_index += format.len() - 1;
    parser.state.relevant_options.format |= parser.options.format.is_some();
    let has_value_after_key =
        format.iter().flat_map(|tokens| tokens.array_windows()).any(|run| *run == [Field('k'), Whitespace, Field('s')]);
    if has_value_after_key && matcher.get('K').is_none() && !line.raw.contains('\t') {
        parser.state.add_warning(PasteWarning::SpaceSeparatedKey);
    }
    Some(matcher.add_record(parser))
}

fn match_default_format<'a>(line: &'a Line<'_>) -> Option<Matcher<'a>> {
    // The key length determines whether a no-break space belongs to the key or was added by copying.
    let matcher = [&line.raw, &line.normalized].into_iter().find_map(|text| {
        let mut matcher = Matcher::default();
        matcher.match_tokens(&DEFAULT_FORMAT, text).then_some(matcher)
    })?;
    let (key, size, value) = (matcher.get('k')?, matcher.get('S')?, matcher.get('s')?);
    // Six space-separated numbers are a table row, unless the fifth is the size of the sixth.
    let has_valid_size = size == "-1" || value.is_empty() || size.parse() == Ok(value.len());
    let is_table_row = !line.raw.contains('\t') && !has_valid_size && (is_digits(key) || key.starts_with('['));
    (!is_table_row).then_some(matcher)
}

/// Returns an error for an unmatched line that starts with two numbers, which is probably a record.
pub fn reject_unknown_format(parser: &mut PasteParser, line: &Line) -> LineResult {
    let text = line.trimmed();
    let cells: Vec<_> = text.split([' ', '\t', ',', ';', ':', '|']).filter(|cell| !cell.is_empty()).take(6).collect();
    let number_count = cells.iter().take_while(|cell| is_digits(cell)).count();
    let is_time = text.get(2..6).is_some_and(|minutes| minutes.starts_with(':') && minutes.ends_with(':'));
    if number_count < 2 || cells.len() < 3 || is_time {
        return None;
    }
    parser.state.relevant_options.format = true;
    Some(Err(match parser.format {
        Some(_) => PasteError::FormatMismatch,
        None if number_count >= 3 && cells.len() >= 5 => PasteError::KeyLengthMismatch(truncate_text(cells[2])),
        None => PasteError::UnknownFormat,
    }))
}
