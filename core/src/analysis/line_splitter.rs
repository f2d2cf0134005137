//! Splits a stream of byte chunks into lines.

use crate::limits::{self, LimitError};
use crate::prelude::*;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line ends with LF or CRLF, or with the file. Empty lines and a UTF-8 byte-order mark are skipped.
///
/// The result is independent of the chunk boundaries. Only a line that spans two chunks is copied.
#[derive(Clone, Debug, Default)]
pub struct LineSplitter {
    partial_line: Vec<u8>,
    is_past_first_line: bool,
    byte_count: u64,
}

impl LineSplitter {
    /// Calls `on_line` for each line that `chunk` completes.
    #[inline(always)]
    pub fn feed(&mut self, chunk: &[u8], mut on_line: impl FnMut(&[u8])) -> Result<(), LimitError> {
        for_each_line(self.take_complete_lines(chunk, &mut on_line)?, on_line)
    }

    /// Calls `on_line` for the first line that `chunk` completes, buffers its unterminated tail, and returns the rest.
    pub(super) fn take_complete_lines<'a>(
        &mut self,
        chunk: &'a [u8],
        mut on_line: &mut dyn FnMut(&[u8]),
    ) -> Result<&'a [u8], LimitError> {
        self.byte_count += chunk.len() as u64;
        limits::FILE_BYTES.check(self.byte_count)?;
        let (Some(start), Some(end)) = (memchr::memchr(b'\n', chunk), memchr::memrchr(b'\n', chunk)) else {
            return self.buffer_part(chunk).map(|()| &chunk[..0]);
        };
        self.buffer_part(&chunk[..start])?;
        let without_bom = self.partial_line.strip_prefix(BYTE_ORDER_MARK).filter(|_| !self.is_past_first_line);
        emit_line(without_bom.unwrap_or(&self.partial_line), &mut on_line)?;
        self.partial_line.clear();
        self.is_past_first_line = true;
        self.buffer_part(&chunk[end + 1..])?;
        Ok(&chunk[start + 1..=end])
    }

    fn buffer_part(&mut self, part: &[u8]) -> Result<(), LimitError> {
        // A byte-order mark and a CR may still be stripped, so `emit_line` makes the exact check.
        let length = (self.partial_line.len() + part.len()) as u64;
        if length > limits::KEY_BYTES.max + BYTE_ORDER_MARK.len() as u64 + 1 {
            limits::KEY_BYTES.check(length)?;
        }
        self.partial_line.extend_from_slice(part);
        Ok(())
    }
}

/// Calls `on_line` for each LF-terminated line of `text`.
#[inline(always)]
pub(super) fn for_each_line<'a>(text: &'a [u8], mut on_line: impl FnMut(&'a [u8])) -> Result<(), LimitError> {
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        emit_line(&text[start..end], &mut on_line)?;
        start = end + 1;
    }
    Ok(())
}

#[inline(always)]
fn emit_line<'a>(line: &'a [u8], on_line: &mut impl FnMut(&'a [u8])) -> Result<(), LimitError> {
    let key = if let [key @ .., b'\r'] = line { key } else { line };
    limits::KEY_BYTES.check(key.len() as u64)?;
    if !key.is_empty() {
        on_line(key);
    }
    Ok(())
}
