//! Intervals of the key space, and their identifiers.

use core::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};

use crate::format::Thousands;
use crate::prelude::*;

/// The size of the key space, as in Pulsar's scalable topics. Kinesis has 2^128.
pub const POINTS: u32 = 1 << 16;

/// Maps a hash to a point of the key space. It uses the low bits, because most clients clear the top one.
#[inline]
pub fn hash_to_point(hash: u32) -> u32 {
    hash % POINTS
}

/// A range's number, in order of creation. Numbers are never reused, and are unrelated to the bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RangeId(pub u32);

impl RangeId {
    /// Returns the range's index in its lineage, which is also its partition number.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Display for RangeId {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write!(formatter, "r{}", self.0)
    }
}

/// The points from `lo` to `hi`, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lo: u32,
    pub hi: u32,
}

impl Bounds {
    /// Returns part number `part`, from 0, of `count` equal parts of the key space.
    pub fn from_equal_part(part: u32, count: u32) -> Self {
        let compute_start = |part: u32| (u64::from(part) * u64::from(POINTS) / u64::from(count)) as u32;
        Self { lo: compute_start(part), hi: compute_start(part + 1) - 1 }
    }

    #[inline]
    pub fn contains(self, point: u32) -> bool {
        (self.lo..=self.hi).contains(&point)
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.lo <= other.hi && other.lo <= self.hi
    }

    pub fn width(self) -> u32 {
        self.hi - self.lo + 1
    }

    /// The first point of the upper half.
    pub fn middle(self) -> u32 {
        self.lo + self.width() / 2
    }
}

impl Display for Bounds {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} to {}", Thousands(self.lo.into()), Thousands(self.hi.into()))
    }
}

/// Kinesis calls these `OPEN`, `CLOSED` and `EXPIRED`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RangeStatus {
    Open,
    /// Replaced by its children at this time. It can be read but not written.
    Sealed {
        at_ms: u32,
    },
    /// Its records are deleted.
    Expired,
}

/// One node of a lineage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyRange {
    pub bounds: Bounds,
    pub status: RangeStatus,
    /// None, one after a split, or two after a merge; lower points first.
    pub parents: Vec<RangeId>,
    /// None, two after a split, or one after a merge; lower points first.
    pub children: Vec<RangeId>,
    /// The epoch in which it was created.
    pub epoch: u16,
}

impl KeyRange {
    pub(super) fn new(bounds: Bounds, parents: &[RangeId], epoch: u16) -> Self {
        Self { bounds, status: RangeStatus::Open, parents: parents.into(), children: Vec::new(), epoch }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.status == RangeStatus::Open
    }
}
