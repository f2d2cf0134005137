//! Estimates the minimum partition count for a workload, and its operating costs.

use crate::error::Problem;
use crate::limits::{self, Limit};

/// A topic's traffic, consumers and cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizingInput {
    /// Peak records per second.
    pub rate: u64,
    pub record_bytes: u64,
    /// The measured write throughput of one partition, in records per second.
    pub partition_rate: u64,
    /// The measured throughput of one consumer, in records per second.
    pub consumer_rate: u64,
    /// The required number of concurrent consumers in one group.
    pub consumers: u64,
    /// The number of distinct keys.
    pub keys: u64,
    /// The busiest key's share of the records, in thousandths.
    pub hot_permille: u64,
    /// Spare capacity for growth.
    pub headroom_percent: u64,
    pub groups: u64,
    pub brokers: u64,
    pub replication_factor: u64,
    /// The interval at which a downstream sink closes one file per partition.
    pub flush_minutes: u64,
    pub retention_hours: u64,
}

impl Default for SizingInput {
    fn default() -> Self {
        Self {
            rate: 5_000,
            record_bytes: 1_000,
            partition_rate: 10_000,
            consumer_rate: 1_000,
            consumers: 4,
            keys: 100_000,
            hot_permille: 5,
            headroom_percent: 50,
            groups: 5,
            brokers: 3,
            replication_factor: 3,
            flush_minutes: 5,
            retention_hours: 24,
        }
    }
}

/// The ZooKeeper-era guideline for replicas on one broker. Kafka does not enforce it.
pub const REPLICAS_PER_BROKER: u64 = 4_000;

/// `log.segment.bytes`.
const SEGMENT_BYTES: u128 = 1 << 30;

/// A segment is a log, an offset index and a time index.
const FILES_PER_SEGMENT: u64 = 3;

/// The constraint that determines the minimum partition count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizingConstraint {
    Parallelism,
    Writing,
    Reading,
    Skew,
}

/// The recommended partition count, with the intermediate values in the order of calculation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizingResult {
    pub demand: SizingInput,
    /// `rate / partition_rate`, rounded up.
    pub for_writing: u64,
    /// `rate / consumer_rate`, rounded up.
    pub for_reading: u64,
    /// The busiest key's records per second.
    pub hot_rate: u64,
    /// The minimum count at which the busiest key's partition is within capacity. `None` if that key alone exceeds it.
    pub for_skew: Option<u64>,
    pub floor: u64,
    pub bound: SizingConstraint,
    pub with_headroom: u64,
    /// `with_headroom`, rounded up to a count that many group sizes divide.
    pub partitions: u64,
    /// The expected number of partitions that receive no key.
    pub empty: u64,
    pub costs: PartitionCosts,
}

/// The operating costs of a partition count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartitionCosts {
    /// Committed offsets to store and monitor: one for each partition and group.
    pub positions: u64,
    pub replicas_per_broker: u64,
    /// Segment files on each broker, at a sustained peak rate.
    pub files_per_broker: u64,
    pub downstream_files_per_day: u64,
    pub downstream_file_bytes: u64,
    /// Leader elections when one broker fails.
    pub elections: u64,
    /// The bytes that a broker must replicate after it loses its disk.
    pub recovery_bytes: u64,
}

/// One field of a [`SizingInput`]: its attribute name, accessor, minimum and maximum.
pub type SizingField = (&'static str, fn(&mut SizingInput) -> &mut u64, u64, Limit);

const fn new_limit(max: u64, what: &'static str) -> Limit {
    Limit { max, what }
}

impl SizingInput {
    /// Every field, in form order.
    pub const FIELDS: [SizingField; 13] = [
        ("rate", |demand| &mut demand.rate, 1, new_limit(1_000_000_000, "records a second")),
        ("intake", |demand| &mut demand.partition_rate, 1, new_limit(1_000_000_000, "records a second")),
        ("speed", |demand| &mut demand.consumer_rate, 1, new_limit(1_000_000_000, "records a second")),
        ("consumers", |demand| &mut demand.consumers, 1, new_limit(limits::PARTITIONS.max, "consumers")),
        ("keys", |demand| &mut demand.keys, 1, new_limit(1_000_000_000_000, "keys")),
        ("hot", |demand| &mut demand.hot_permille, 0, new_limit(1_000, "thousandths")),
        ("headroom", |demand| &mut demand.headroom_percent, 0, new_limit(1_000, "per cent")),
        ("bytes", |demand| &mut demand.record_bytes, 1, new_limit(10_000_000, "bytes in a record")),
        ("groups", |demand| &mut demand.groups, 1, new_limit(10_000, "groups")),
        ("brokers", |demand| &mut demand.brokers, 1, new_limit(10_000, "brokers")),
        ("replication", |demand| &mut demand.replication_factor, 1, new_limit(10, "copies")),
        ("flush", |demand| &mut demand.flush_minutes, 1, new_limit(1_440, "minutes")),
        ("retention", |demand| &mut demand.retention_hours, 1, new_limit(87_600, "hours")),
    ];

    fn validate(mut self) -> Result<(), Problem> {
        for (name, field, min, limit) in Self::FIELDS {
            let value = *field(&mut self);
            limit.check_field(name, value)?;
            (value >= min).ok_or_else(|| Problem::invalid_value(name, format_args!("at least {min}"), value))?;
        }
        if self.replication_factor > self.brokers {
            let expected = format_args!("at most {}, the number of brokers", self.brokers);
            return Err(Problem::invalid_value("replication", expected, self.replication_factor));
        }
        Ok(())
    }

    /// Sizes the topic for `scale` times the rate, with all other fields unchanged.
    pub fn compute_sizing(self, scale: u16) -> Result<SizingResult, Problem> {
        self.validate()?;
        let demand = Self { rate: self.rate * u64::from(scale.max(1)), ..self };
        let (for_writing, for_reading) =
            (demand.rate.div_ceil(self.partition_rate), demand.rate.div_ceil(self.consumer_rate));

        // The busiest key's partition takes all of that key and an even share of the rest.
        let (capacity, average_key_rate) = (self.partition_rate.min(self.consumer_rate), demand.rate / self.keys);
        // With few keys, even an average key can exceed the capacity.
        let min_hot_rate = if average_key_rate > capacity { average_key_rate } else { 0 };
        let hot_rate = (demand.rate * self.hot_permille / 1000).max(min_hot_rate);
        let other_rate = demand.rate - hot_rate;
        let for_skew = match capacity.checked_sub(hot_rate) {
            Some(_) if other_rate == 0 => Some(1),
            Some(spare @ 1..) => Some(other_rate.div_ceil(spare)),
            _ => None,
        };

        let bounds = [
            (for_writing, SizingConstraint::Writing),
            (for_reading, SizingConstraint::Reading),
            (for_skew.unwrap_or(0), SizingConstraint::Skew),
        ];
        let (floor, bound) = (bounds.into_iter())
            .fold((self.consumers, SizingConstraint::Parallelism), |max, next| if next.0 > max.0 { next } else { max });
        let with_headroom = (floor * (100 + self.headroom_percent)).div_ceil(100);
        let partitions = round_up_to_divisible(with_headroom);
        Ok(SizingResult {
            demand,
            for_writing,
            for_reading,
            hot_rate,
            for_skew,
            floor,
            bound,
            with_headroom,
            partitions,
            empty: estimate_empty_partitions(self.keys, partitions),
            costs: demand.estimate_costs(partitions),
        })
    }

    /// Estimates the operating costs of `partitions`.
    pub fn estimate_costs(&self, partitions: u64) -> PartitionCosts {
        let saturate = |value: u128| u64::try_from(value).unwrap_or(u64::MAX);
        let (partitions, brokers) = (partitions.max(1), self.brokers.max(1));
        let compute_bytes = |seconds: u64| u128::from(self.rate) * u128::from(self.record_bytes) * u128::from(seconds);
        let retained = compute_bytes(self.retention_hours * 3600);
        let replicas_per_broker = partitions.saturating_mul(self.replication_factor).div_ceil(brokers);
        let segments = saturate((retained / u128::from(partitions)).div_ceil(SEGMENT_BYTES).max(1));
        PartitionCosts {
            positions: partitions.saturating_mul(self.groups),
            replicas_per_broker,
            files_per_broker: replicas_per_broker.saturating_mul(segments).saturating_mul(FILES_PER_SEGMENT),
            downstream_files_per_day: partitions.saturating_mul(1440 / self.flush_minutes.max(1)),
            downstream_file_bytes: saturate(compute_bytes(self.flush_minutes * 60) / u128::from(partitions)),
            elections: partitions.div_ceil(brokers),
            recovery_bytes: saturate(retained * u128::from(self.replication_factor) / u128::from(brokers)),
        }
    }
}

/// Rounds `count` up to 1, 2, 3, 4, 6 or a multiple of 12.
fn round_up_to_divisible(count: u64) -> u64 {
    match count {
        0..=4 => count.max(1),
        5 | 6 => 6,
        _ => count.next_multiple_of(12),
    }
}

/// Returns the expected number of empty partitions under a uniform hash, `n (1 - 1/n)^keys`, rounded to an integer.
pub fn estimate_empty_partitions(mut keys: u64, partitions: u64) -> u64 {
    // Fixed point, with 62 fractional bits.
    const ONE: u128 = 1 << 62;
    let count = u128::from(partitions.max(1));
    let (mut probability, mut base) = (ONE, ONE - ONE / count);
    while keys > 0 {
        if keys & 1 == 1 {
            probability = probability * base / ONE;
        }
        (base, keys) = (base * base / ONE, keys >> 1);
    }
    ((count * probability + ONE / 2) / ONE) as u64
}
