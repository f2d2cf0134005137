//! The movement of a set of keys when the partition count changes.

use core::ops::{Add, AddAssign};

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use serde::Serialize;
use strength_reduce::StrengthReducedU32;

use super::KeySet;
use super::movement::gcd;
use crate::error::Problem;
use crate::input::check_partition_count;
use crate::limits;
use crate::prelude::*;

/// The maximum length of the histogram of remainders. A longer one misses the CPU cache.
const MAX_PERIOD: u64 = 1 << 16;

/// A key count and the sum of those keys' weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeyLoad {
    pub keys: u64,
    pub traffic: u64,
}

impl Add for KeyLoad {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { keys: self.keys + other.keys, traffic: self.traffic + other.traffic }
    }
}

impl AddAssign for KeyLoad {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// The effect of a change of partition count on one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyMovement {
    Stays,
    /// To a partition that did not exist before or, for a lower count, from one that no longer does.
    ToNew,
    BetweenOld,
}

impl KeyMovement {
    pub const ALL: [Self; 3] = [Self::Stays, Self::ToNew, Self::BetweenOld];

    /// Classifies a move from partition `before` to `after`. `min_count` is the lower of the two partition counts.
    #[inline(always)]
    fn classify(before: u32, after: u32, min_count: u32) -> Self {
        // A table lookup, because a branch on a hash is unpredictable.
        Self::ALL[usize::from(before != after) << usize::from(before.max(after) < min_count)]
    }
}

/// The keys that go from one partition to another, or to the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyFlow {
    pub before: u32,
    pub after: u32,
    pub amount: KeyLoad,
}

/// The totals of a change of count. `to` may be lower than `from`, as when moving to a new topic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remap {
    /// The load of each partition at the old count.
    pub before: Vec<KeyLoad>,
    /// The load of each partition at the new count.
    pub after: Vec<KeyLoad>,
    by_movement: [KeyLoad; 3],
}

impl Remap {
    /// Computes the totals in O(keys + partitions) time.
    pub fn compute(keys: &KeySet, from: u32, to: u32) -> Result<Self, Problem> {
        Self::compute_with_visitor(keys, from, to, |_, _| {})
    }

    /// Like [`compute`](Self::compute), and calls `visit` for each flow. One pair of partitions may recur.
    #[inline(always)]
    pub(crate) fn compute_with_visitor(
        keys: &KeySet,
        from: u32,
        to: u32,
        mut visit: impl FnMut(KeyFlow, KeyMovement),
    ) -> Result<Self, Problem> {
        Self::check_counts(from, to)?;
        let new_loads = |count: u32| vec![KeyLoad::default(); count as usize];
        let mut remap = Self { before: new_loads(from), after: new_loads(to), by_movement: Default::default() };
        let (from_divisor, to_divisor, min_count) =
            (StrengthReducedU32::new(from), StrengthReducedU32::new(to), from.min(to));

        // `hash % lcm(from, to)` determines both `hash % from` and `hash % to`.
        let period = u64::from(from) * u64::from(to) / gcd(from.into(), to.into());
        let histogram = (period <= MAX_PERIOD).then(|| count_remainders(keys, period as u32));
        for index in 0..histogram.as_ref().map_or(keys.hashes().len(), Vec::len) {
            let (hash, amount) = match &histogram {
                Some(histogram) if histogram[index].keys == 0 => continue,
                Some(histogram) => (index as u32, histogram[index]),
                None => (keys.hashes()[index], KeyLoad { keys: 1, traffic: keys.weight(index).into() }),
            };
            let (before, after) = (compute_remainder(hash, from_divisor), compute_remainder(hash, to_divisor));
            let movement = KeyMovement::classify(before, after, min_count);
            remap.before[before as usize] += amount;
            remap.after[after as usize] += amount;
            remap.by_movement[movement as usize] += amount;
            visit(KeyFlow { before, after, amount }, movement);
        }
        Ok(remap)
    }

    /// Like [`compute`](Self::compute), and also returns one flow for each pair of partitions, sorted.
    pub fn compute_with_flows(keys: &KeySet, from: u32, to: u32) -> Result<(Self, Vec<KeyFlow>), Problem> {
        let mut pairs = HashMap::<_, KeyLoad, _>::with_hasher(FixedState::default());
        let remap = Self::compute_with_visitor(keys, from, to, |flow, _| {
            if pairs.len() as u64 <= limits::FLOWS.max {
                *pairs.entry((flow.before, flow.after)).or_default() += flow.amount;
            }
        })?;
        limits::FLOWS.check_field("flows", pairs.len() as u64)?;
        let mut flows: Vec<_> =
            pairs.into_iter().map(|((before, after), amount)| KeyFlow { before, after, amount }).collect();
        flows.sort_unstable_by_key(|flow| (flow.before, flow.after));
        Ok((remap, flows))
    }

    /// Validates `from` and `to`, which a caller can do before it reads any keys.
    pub fn check_counts(from: u32, to: u32) -> Result<(), Problem> {
        check_partition_count("from", from, limits::PARTITIONS)?;
        check_partition_count("to", to, limits::PARTITIONS)
    }

    pub fn amount(&self, movement: KeyMovement) -> KeyLoad {
        self.by_movement[movement as usize]
    }

    pub fn moved(&self) -> KeyLoad {
        self.amount(KeyMovement::ToNew) + self.amount(KeyMovement::BetweenOld)
    }

    pub fn total(&self) -> KeyLoad {
        self.amount(KeyMovement::Stays) + self.moved()
    }
}

/// Returns `hash % count`. The `%` of `strength_reduce` needs a 128-bit multiplication, which WebAssembly lacks.
#[inline(always)]
fn compute_remainder(hash: u32, count: StrengthReducedU32) -> u32 {
    StrengthReducedU32::div_rem(hash, count).1
}

/// Returns the load of each value of `hash % count`.
fn count_remainders(keys: &KeySet, count: u32) -> Vec<KeyLoad> {
    let divisor = StrengthReducedU32::new(count);
    if keys.is_weighted() {
        let mut histogram = vec![KeyLoad::default(); count as usize];
        for (index, &hash) in keys.hashes().iter().enumerate() {
            histogram[compute_remainder(hash, divisor) as usize] +=
                KeyLoad { keys: 1, traffic: keys.weight(index).into() };
        }
        return histogram;
    }
    let mut histogram = vec![0u32; count as usize];
    for &hash in keys.hashes() {
        histogram[compute_remainder(hash, divisor) as usize] += 1;
    }
    histogram.into_iter().map(|keys| KeyLoad { keys: keys.into(), traffic: keys.into() }).collect()
}

/// The movement of keys when the partition count changes. A repeated key counts each time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RemapReport {
    /// The sum of `stayedKeys`, `movedKeys` and `undecidedKeys`.
    pub keys: u64,
    pub stayed_keys: u64,
    pub moved_keys: u64,
    /// Moved to a partition that did not exist before or, for a lower count, from one that no longer does.
    pub moved_to_new: u64,
    /// Moved between partitions that exist both before and after.
    pub moved_between_old: u64,
    /// Keys that the client does not partition by hash: librdkafka's empty keys.
    pub undecided_keys: u64,
    /// The key count of each partition at the old count.
    pub before: Vec<u64>,
    /// The key count of each partition at the new count.
    pub after: Vec<u64>,
    /// One entry for each pair of partitions that has keys, sorted. Present only if requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flows: Option<Vec<FlowReport>>,
}

/// The number of keys that go from partition `from` to partition `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FlowReport {
    pub from: u32,
    pub to: u32,
    pub keys: u64,
}

impl RemapReport {
    /// Computes the report. `flows` is `None` unless `list_flows` is set.
    pub fn new(keys: &KeySet, from: u32, to: u32, list_flows: bool) -> Result<Self, Problem> {
        let (remap, flows) = if list_flows {
            let (remap, flows) = Remap::compute_with_flows(keys, from, to)?;
            let flows =
                flows.iter().map(|flow| FlowReport { from: flow.before, to: flow.after, keys: flow.amount.keys });
            (remap, Some(flows.collect()))
        } else {
            (Remap::compute(keys, from, to)?, None)
        };
        let to_key_counts = |loads: &[KeyLoad]| loads.iter().map(|load| load.keys).collect();
        Ok(Self {
            keys: remap.total().keys + keys.undecided_count(),
            stayed_keys: remap.amount(KeyMovement::Stays).keys,
            moved_keys: remap.moved().keys,
            moved_to_new: remap.amount(KeyMovement::ToNew).keys,
            moved_between_old: remap.amount(KeyMovement::BetweenOld).keys,
            undecided_keys: keys.undecided_count(),
            before: to_key_counts(&remap.before),
            after: to_key_counts(&remap.after),
            flows,
        })
    }
}
