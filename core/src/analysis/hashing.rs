//! Bulk hashing of lines.
//!
//! When short keys vary in length, mispredicting the exit branch of the hash loop costs more than the hashing. Such keys
//! are hashed in batches, grouped by length.

use core::mem;

use super::line_splitter::for_each_line;
use crate::limits::LimitError;
use crate::prelude::*;

/// An index into a batch fits in a `u8`.
const BATCH_SIZE: usize = 256;
/// Keys are binned by length modulo this, so the keys in a bin have the same tail length.
const BIN_COUNT: usize = 16;

/// Appends the hash of each line of `text`, in order.
#[inline(always)]
pub(super) fn hash_lines(text: &[u8], hashes: &mut Vec<u32>, hash: impl Fn(&[u8]) -> u32) -> Result<(), LimitError> {
    if !has_varying_lengths(text) {
        return for_each_line(text, |key| hashes.push(hash(key)));
    }
    let (mut batch, mut count) = ([&text[..0]; BATCH_SIZE], 0);
    for_each_line(text, |key| {
        batch[count % BATCH_SIZE] = key;
        count += 1;
        if count % BATCH_SIZE == 0 {
            hash_by_length(&batch, hashes, &hash);
        }
    })?;
    hash_by_length(&batch[..count % BATCH_SIZE], hashes, &hash);
    Ok(())
}

/// Whether the line length changes more than 32 times in the first 2,048 bytes.
fn has_varying_lengths(text: &[u8]) -> bool {
    let (mut change_count, mut previous_length) = (0, 0);
    _ = for_each_line(&text[..text.len().min(2048)], |key| {
        change_count += usize::from(mem::replace(&mut previous_length, key.len()) != key.len());
    });
    change_count > 32
}

#[inline(never)]
fn hash_by_length(keys: &[&[u8]], hashes: &mut Vec<u32>, hash: &impl Fn(&[u8]) -> u32) {
    let (mut bins, mut bin_lengths) = ([[0u8; BATCH_SIZE]; BIN_COUNT], [0; BIN_COUNT]);
    for (index, key) in keys.iter().enumerate() {
        let bin = key.len() % BIN_COUNT;
        bins[bin][bin_lengths[bin] % BATCH_SIZE] = index as u8;
        bin_lengths[bin] += 1;
    }
    let start = hashes.len();
    hashes.resize(start + keys.len(), 0);
    let hashes = &mut hashes[start..];
    for (bin, &length) in bins.iter().zip(&bin_lengths) {
        for &index in &bin[..length] {
            hashes[usize::from(index)] = hash(keys[usize::from(index)]);
        }
    }
}
