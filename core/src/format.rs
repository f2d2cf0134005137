//! Formatting of numbers, durations and untrusted text.

use core::fmt::{self, Display, Formatter, NumBuffer, Write};

use crate::prelude::*;

/// Displays an integer with thousands separators: `734,232,221`.
#[derive(Clone, Copy, Debug)]
pub struct Thousands(pub u64);

impl Display for Thousands {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let mut buffer = NumBuffer::new();
        let digits = self.0.format_into(&mut buffer);
        for (index, digit) in digits.chars().enumerate() {
            if index > 0 && (digits.len() - index).is_multiple_of(3) {
                formatter.write_char(',')?;
            }
            formatter.write_char(digit)?;
        }
        Ok(())
    }
}

/// Returns [`Thousands`] as a string.
pub fn format_thousands(number: impl Into<u64>) -> String {
    Thousands(number.into()).to_string()
}

/// Formats a count with its noun: `1 key`, `1,000 keys`.
pub fn format_count(count: impl Into<u64>, singular: &str, plural: &str) -> String {
    let count = count.into();
    format!("{} {}", Thousands(count), if count == 1 { singular } else { plural })
}

/// Formats a number in at most five characters, rounded down: `9999`, `12k`, `734M`.
pub fn format_compact(number: u64) -> String {
    if number < 10_000 {
        return number.to_string();
    }
    let exponent = number.ilog10() / 3;
    let suffix = ["", "k", "M", "G", "T", "P", "E"][exponent as usize];
    format!("{}{suffix}", number / 1000u64.pow(exponent))
}

/// Returns `100 * part / whole` rounded to the nearest integer, or 0 if `whole` is 0.
pub fn compute_percent(part: u64, whole: u64) -> u64 {
    let (part, whole) = (u128::from(part), u128::from(whole));
    (part * 200 + whole).checked_div(whole * 2).unwrap_or(0) as u64
}

/// Formats `part / whole` as a percentage with one decimal: `85.7%`.
pub fn format_percent(part: u64, whole: u64) -> String {
    let tenths = compute_percent(part.saturating_mul(10), whole);
    format!("{}.{}%", tenths / 10, tenths % 10)
}

/// Formats a duration in the largest unit that gives a value of at least 2: `90 seconds`, `17 days`.
pub fn format_duration(seconds: u64) -> String {
    const UNITS: [(u64, &str); 4] = [(31_557_600, "years"), (86_400, "days"), (3_600, "hours"), (60, "minutes")];
    match UNITS.iter().find(|(size, _)| seconds >= 2 * size) {
        Some((size, unit)) => format!("{} {unit}", Thousands(seconds.saturating_add(size / 2) / size)),
        None => format_count(seconds, "second", "seconds"),
    }
}

/// Joins items as `a`, `a and b` or `a, b and c`.
pub fn format_list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Truncates user text to 40 characters, which fits a message or a caption.
pub fn truncate_text(text: &str) -> String {
    truncate_text_to(text, 40)
}

/// Truncates `text` to `max_chars` characters and an ellipsis.
pub fn truncate_text_to(text: &str, max_chars: usize) -> String {
    text.char_indices().nth(max_chars).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// Formats a prefix and a number into one reused buffer.
pub(crate) struct KeyFormatter {
    buffer: String,
    prefix_length: usize,
}

impl KeyFormatter {
    pub fn new(prefix: &str) -> Self {
        Self { buffer: prefix.into(), prefix_length: prefix.len() }
    }

    #[inline]
    pub fn format_key(&mut self, number: u32) -> &str {
        self.buffer.truncate(self.prefix_length);
        self.buffer.push_str(number.format_into(&mut NumBuffer::new()));
        &self.buffer
    }
}
