//! The history of the ranges of a topic. A split or a merge moves no records.

use super::{Bounds, KeyRange, RangeId, RangeStatus};
use crate::format::Thousands;
use crate::limits::{self, LimitError};
use crate::prelude::*;

/// An invalid split or merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReshardError {
    #[error("there is no range {requested}; the newest is {newest}")]
    UnknownRange { requested: RangeId, newest: RangeId },
    #[error("there is no point {}; the key space runs from 0 to 65,535", Thousands((*.0).into()))]
    NoSuchPoint(u32),
    #[error("range {0} is sealed, and only an open range can be split or merged")]
    Sealed(RangeId),
    #[error("range {0} is a single point, so it cannot be split")]
    SinglePoint(RangeId),
    #[error("range {range} covers {bounds}, so a cut at {} would leave one side empty", Thousands((*.at).into()))]
    EmptyChild { range: RangeId, bounds: Bounds, at: u32 },
    #[error("range {0} cannot be merged with itself")]
    SameRange(RangeId),
    #[error("ranges {0} and {1} are not neighbours, and a range cannot have a gap in it")]
    NotAdjacent(RangeId, RangeId),
    #[error("ranges {0} and {1} are not the halves of one split, and this topic merges only those")]
    NotSiblings(RangeId, RangeId),
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// A split or a merge that has been checked against a lineage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reshard {
    /// The ranges to seal, lower points first.
    pub parents: Vec<RangeId>,
    /// The bounds of the ranges that replace them.
    pub children: Vec<Bounds>,
}

/// The ranges of one topic, as a directed acyclic graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineage {
    /// By id, so parents come before their children.
    ranges: Vec<KeyRange>,
    /// From the lowest points to the highest.
    open: Vec<RangeId>,
    /// The initial number of ranges.
    root_count: usize,
}

impl Lineage {
    /// Divides the key space evenly into `count` ranges, from 1 up to [`POINTS`](super::POINTS).
    pub fn new(count: u32) -> Self {
        let ranges = (0..count).map(|index| KeyRange::new(Bounds::from_equal_part(index, count), &[], 0)).collect();
        Self { ranges, open: (0..count).map(RangeId).collect(), root_count: count as usize }
    }

    /// Oldest first.
    pub fn ranges(&self) -> impl DoubleEndedIterator<Item = (RangeId, &KeyRange)> + ExactSizeIterator + Clone {
        self.ranges.iter().enumerate().map(|(index, range)| (RangeId(index as u32), range))
    }

    /// Returns the open ranges, from the lowest points to the highest.
    pub fn open(&self) -> &[RangeId] {
        &self.open
    }

    /// Returns the number of splits and merges.
    pub fn epoch(&self) -> u16 {
        self.ranges.last().map_or(0, |newest| newest.epoch)
    }

    /// Returns every range that has contained `point`, oldest first.
    pub fn range_history(&self, point: u32) -> impl Iterator<Item = RangeId> {
        let root = self.ranges[..self.root_count].partition_point(|root| root.bounds.hi < point);
        core::iter::successors(Some(RangeId(root as u32)), move |&id| {
            self[id].children.iter().copied().find(|&child| self[child].bounds.contains(point))
        })
    }

    /// Returns the open range that contains `point`.
    #[inline]
    pub fn find_open_range(&self, point: u32) -> RangeId {
        self.open[self.open.partition_point(|&id| self[id].bounds.hi < point)]
    }

    /// Returns the range that contained `point` in `epoch`.
    #[inline]
    pub fn find_range_in_epoch(&self, epoch: u16, point: u32) -> RangeId {
        let open_range = self.find_open_range(point);
        if self[open_range].epoch <= epoch {
            return open_range;
        }
        self.range_history(point).take_while(|&id| self[id].epoch <= epoch).last().unwrap_or(open_range)
    }

    fn get_open_bounds(&self, id: RangeId) -> Result<Bounds, ReshardError> {
        let newest = RangeId(self.ranges.len() as u32 - 1);
        let range = self.ranges.get(id.index()).ok_or(ReshardError::UnknownRange { requested: id, newest })?;
        if range.is_open() { Ok(range.bounds) } else { Err(ReshardError::Sealed(id)) }
    }

    /// Validates a split, by default in the middle. The upper child begins at `at`, as with Kinesis's `NewStartingHashKey`.
    pub fn plan_split(&self, range: RangeId, at: Option<u32>) -> Result<Reshard, ReshardError> {
        let bounds = self.get_open_bounds(range)?;
        (bounds.width() > 1).ok_or(ReshardError::SinglePoint(range))?;
        let at = at.unwrap_or(bounds.middle());
        (bounds.lo < at && at <= bounds.hi).ok_or(ReshardError::EmptyChild { range, bounds, at })?;
        self.check_limits(&[range], &[Bounds { hi: at - 1, ..bounds }, Bounds { lo: at, ..bounds }])
    }

    /// Validates a merge of two adjacent ranges, given in either order.
    pub fn plan_merge(&self, first: RangeId, second: RangeId, buddies_only: bool) -> Result<Reshard, ReshardError> {
        let mut pair = [(first, self.get_open_bounds(first)?), (second, self.get_open_bounds(second)?)];
        if pair[0].1.lo > pair[1].1.lo {
            pair.reverse();
        }
        let [(lower, below), (upper, above)] = pair;
        let joined = Bounds { lo: below.lo, hi: above.hi };
        // The halves may have been split and merged since, so they are identified by bounds and not by id.
        let is_common_parent = |parent: &KeyRange| {
            parent.bounds == joined && parent.children.first().is_some_and(|&child| self[child].bounds == below)
        };
        (first != second).ok_or(ReshardError::SameRange(first))?;
        (below.hi + 1 == above.lo).ok_or(ReshardError::NotAdjacent(first, second))?;
        (!buddies_only || self.ranges.iter().any(is_common_parent)).ok_or(ReshardError::NotSiblings(first, second))?;
        self.check_limits(&[lower, upper], &[joined])
    }

    fn check_limits(&self, parents: &[RangeId], children: &[Bounds]) -> Result<Reshard, ReshardError> {
        limits::RANGES.check((self.ranges.len() + children.len()) as u64)?;
        limits::OPEN_RANGES.check((self.open.len() + children.len() - parents.len()) as u64)?;
        Ok(Reshard { parents: parents.into(), children: children.into() })
    }

    /// Seals the parents and opens the children atomically. `reshard` must have been planned on the current state.
    pub fn apply(&mut self, reshard: &Reshard, now_ms: u32) -> Vec<RangeId> {
        let Reshard { parents, children } = reshard;
        let (epoch, first) = (self.epoch() + 1, self.ranges.len() as u32);
        let ids: Vec<_> = (first..first + children.len() as u32).map(RangeId).collect();
        for parent in parents {
            let parent = &mut self.ranges[parent.index()];
            (parent.status, parent.children) = (RangeStatus::Sealed { at_ms: now_ms }, ids.clone());
        }
        self.ranges.extend(children.iter().map(|&bounds| KeyRange::new(bounds, parents, epoch)));
        let index = self.open.iter().take_while(|&&id| id != parents[0]).count();
        self.open.splice(index..index + parents.len(), ids.iter().copied());
        ids
    }

    /// Expires every range that was sealed at least `retention_ms` ago. A parent never expires after its child.
    pub fn expire_ranges(&mut self, now_ms: u32, retention_ms: u32) -> Vec<RangeId> {
        let mut expired = Vec::new();
        for (index, range) in (0..).zip(&mut self.ranges) {
            if matches!(range.status, RangeStatus::Sealed { at_ms } if now_ms - at_ms >= retention_ms) {
                range.status = RangeStatus::Expired;
                expired.push(RangeId(index));
            }
        }
        expired
    }
}

impl core::ops::Index<RangeId> for Lineage {
    type Output = KeyRange;

    #[inline]
    fn index(&self, id: RangeId) -> &KeyRange {
        &self.ranges[id.index()]
    }
}
