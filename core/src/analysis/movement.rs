//! The share of keys that a change of partition count moves, in closed form.

/// The movement of uniformly hashed keys, as numerators over `whole`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MovementShares {
    pub stay: u64,
    /// Moved to a partition that did not exist before, or, for a lower count, from one that no longer does.
    pub to_new: u64,
    /// Moved between partitions that exist both before and after.
    pub between_old: u64,
    pub whole: u64,
}

impl MovementShares {
    /// A key stays if `hash % from == hash % to`, which holds for gcd(from, to) in every max(from, to) hashes.
    pub fn new(from: u32, to: u32) -> Self {
        let (min_count, max_count) = (u64::from(from.min(to)), u64::from(from.max(to)));
        let stay = gcd(min_count, max_count);
        Self { stay, to_new: max_count - min_count, between_old: min_count.saturating_sub(stay), whole: max_count }
    }

    pub fn moved(&self) -> u64 {
        self.whole - self.stay
    }
}

/// The greatest common divisor.
pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
