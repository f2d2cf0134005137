//! The time until a partition's offsets exceed a stored version.

/// The `_version` of one listing in Vinted's production index, from a slide of Dainius Jocas's talk.
pub const VINTED_STORED_VERSION: u64 = 734_232_221;

/// Returns the seconds until a partition with end offset `end` assigns an offset above version `stored`, if `rate`
/// records per second are spread evenly over `partitions`. Returns `None` if `rate` is 0.
///
/// A stale document is repaired only by a write after that time, so a rejected delete is never repaired.
pub fn compute_catch_up_seconds(stored: u64, end: u64, rate: u64, partitions: u32) -> Option<u64> {
    let records = u128::from(stored.saturating_add(1).saturating_sub(end)) * u128::from(partitions);
    (rate > 0).then(|| u64::try_from(records.div_ceil(rate.into())).unwrap_or(u64::MAX))
}
