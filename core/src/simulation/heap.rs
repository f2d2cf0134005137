//! Grows WebAssembly memory in one step.

use crate::prelude::*;

/// The 24 bytes of a record, plus its share of the tables beside it.
const BYTES_PER_RECORD: u64 = 32;

/// Makes the allocator acquire memory for `record_count` records now.
///
/// Otherwise it grows by 64 kB at a time, and a browser may collect garbage at each growth, so that ten million records
/// take seconds. Pages that are never written use no physical memory.
pub fn reserve_heap(record_count: u64) {
    if cfg!(target_arch = "wasm32") {
        let mut buffer = Vec::<u8>::new();
        // The run may still fit if this reservation fails.
        _ = buffer.try_reserve_exact(usize::try_from(record_count.saturating_mul(BYTES_PER_RECORD)).unwrap_or(0));
        core::hint::black_box(buffer);
    }
}
