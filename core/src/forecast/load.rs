//! Traffic by partition before and after a resize, from the most reliable input available.

use serde::Serialize;

use super::{KeyStatistics, TopicSnapshot, compute_ratio};
use crate::analysis::movement::gcd;
use crate::prelude::*;

/// The fewest records of one partition that are treated as a sample of its traffic.
const MIN_SAMPLE_SIZE: u64 = 20;

/// The source of the traffic figures, most reliable first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum LoadBasis {
    KeyCounts,
    TwoReadings,
    /// End offset minus start offset.
    Retained,
    EndOffsets,
    /// Keys without counts.
    Keys,
    Even,
}

/// A key whose traffic exceeds one partition's even share at the target count.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "HotKey"))]
pub struct HotKeyShare {
    pub key: String,
    pub share: f64,
    pub before: u32,
    pub after: u32,
}

/// The distribution of traffic over partitions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ForecastLoad {
    pub basis: LoadBasis,
    /// Each partition's share of the traffic.
    pub before: Vec<f64>,
    pub after: Vec<f64>,
    /// Up to ten, busiest first.
    pub hot_keys: Vec<HotKeyShare>,
    /// Whether the traffic of any individual key is known.
    #[serde(skip)]
    pub has_busy_keys: bool,
    /// The busiest partition and its share according to the offsets, if they contradict the key list.
    #[serde(skip)]
    pub conflicting_busiest: Option<(usize, f64)>,
}

impl ForecastLoad {
    /// Returns the hottest key, if growth leaves the busiest partition with over 75% of its current load.
    pub fn find_bottleneck_key(&self) -> Option<&HotKeyShare> {
        let is_gain_small = find_busiest(&self.after).1 > find_busiest(&self.before).1 * 0.75;
        self.hot_keys.first().filter(|_| self.after.len() > self.before.len() && is_gain_small)
    }
}

/// A key whose traffic moves as one unit.
struct BusyKey<'a> {
    key: &'a str,
    hash: u32,
    share: f64,
}

/// The current traffic, in a form that can be redistributed over any partition count.
pub(super) struct TrafficModel<'a> {
    basis: LoadBasis,
    before: Vec<f64>,
    /// Busiest first.
    busy_keys: Vec<BusyKey<'a>>,
    /// The key list, if it is the basis.
    statistics: Option<&'a KeyStatistics>,
    conflicting_busiest: Option<(usize, f64)>,
}

fn normalize_weights(weights: &[u64]) -> Vec<f64> {
    let total: f64 = weights.iter().map(|&weight| weight as f64).sum();
    weights.iter().map(|&weight| weight as f64 / total.max(1.0)).collect()
}

/// Returns the index and value of the first maximum of `shares`.
pub fn find_busiest(shares: &[f64]) -> (usize, f64) {
    shares.iter().copied().enumerate().fold((0, 0.0), |max, next| if next.1 > max.1 { next } else { max })
}

/// Whether the busiest partition of either distribution has under two thirds of that share in the other.
fn are_conflicting(left: &[f64], right: &[f64]) -> bool {
    [(left, right), (right, left)].into_iter().any(|(shares, other_shares)| {
        let (partition, max_share) = find_busiest(shares);
        other_shares.get(partition).is_some_and(|share| share * 1.5 < max_share)
    })
}

impl<'a> TrafficModel<'a> {
    pub fn new(snapshot: &'a TopicSnapshot, statistics: Option<&'a KeyStatistics>) -> Self {
        // Two tools run seconds apart differ by a few records, which is too small a sample.
        let deltas =
            snapshot.compute_offset_deltas().filter(|deltas| deltas.iter().any(|&delta| delta >= MIN_SAMPLE_SIZE));
        let sources = [
            (LoadBasis::TwoReadings, deltas),
            (LoadBasis::Retained, snapshot.collect_by_partition(|row| row.end_offset?.checked_sub(row.start_offset?))),
            (LoadBasis::EndOffsets, snapshot.collect_by_partition(|row| row.end_offset)),
        ];
        let has_traffic = |weights: &Vec<u64>| weights.iter().any(|&weight| weight > 0);
        let source = sources.into_iter().find_map(|(basis, weights)| Some((basis, weights.filter(has_traffic)?)));
        let (basis, weights) = source.unwrap_or_else(|| (LoadBasis::Even, vec![1; snapshot.partition_count as usize]));
        let (shares, has_offsets) = (normalize_weights(&weights), basis != LoadBasis::Even);
        let Some(statistics) = statistics.filter(|statistics| statistics.is_weighted || !has_offsets) else {
            return Self::from_dump(snapshot, basis, shares);
        };

        let basis = if statistics.is_weighted { LoadBasis::KeyCounts } else { LoadBasis::Keys };
        let before = normalize_weights(&statistics.before);
        let busy_keys = statistics.hot_keys.iter().map(|hot| {
            let share = compute_ratio(hot.count.into(), statistics.traffic);
            BusyKey { key: &hot.key, hash: hot.hash, share }
        });
        let conflicting_busiest = (has_offsets && are_conflicting(&before, &shares)).then(|| find_busiest(&shares));
        Self { basis, before, busy_keys: busy_keys.collect(), statistics: Some(statistics), conflicting_busiest }
    }

    /// A dump samples each partition separately, so it gives a key's share of its partition, not of the topic.
    fn from_dump(snapshot: &'a TopicSnapshot, basis: LoadBasis, before: Vec<f64>) -> Self {
        let mut sample_sizes = vec![0; before.len()];
        snapshot.topic.records.iter().for_each(|record| sample_sizes[record.partition as usize] += 1);
        let mut busy_keys = Vec::new();
        for records in snapshot.group_records_by_key().filter(|records| records.len() >= 5) {
            let (Some(key), Some(hash)) = (records[0].key.as_deref(), snapshot.hash_key(records[0])) else { continue };
            let partition = (hash % snapshot.partition_count) as usize;
            let record_count = records.iter().filter(|record| record.partition as usize == partition).count() as u64;
            let sample_size = sample_sizes[partition];
            if sample_size >= MIN_SAMPLE_SIZE && record_count * 10 >= sample_size {
                let share = before[partition] * compute_ratio(record_count, sample_size);
                busy_keys.push(BusyKey { key, hash, share });
            }
        }
        busy_keys.sort_by(|left, right| right.share.total_cmp(&left.share));
        Self { basis, before, busy_keys, statistics: None, conflicting_busiest: None }
    }

    /// Returns each partition's share at `to` partitions, and the share of traffic that moves.
    pub fn redistribute(&self, to: u32) -> (Vec<f64>, f64) {
        if let Some(statistics) = self.statistics
            && let Some(remap) = statistics.find_remap(to)
        {
            return (normalize_weights(&remap.after), compute_ratio(remap.moved_traffic, statistics.traffic));
        }
        let (from, to) = (self.before.len(), to as usize);
        let (mut remaining, mut after, mut unmoved) = (self.before.clone(), vec![0.0; to], 0.0);
        for &BusyKey { hash, share, .. } in &self.busy_keys {
            let (old, new) = (hash as usize % from, hash as usize % to);
            remaining[old] -= share;
            after[new] += share;
            unmoved += if old == new { share } else { 0.0 };
        }
        // A key moves only between partitions that are congruent modulo gcd(from, to).
        let modulus = gcd(from as u64, to as u64) as usize;
        let mut residue_shares = vec![0.0; modulus];
        for (old, share) in remaining.iter().enumerate() {
            let part = share.max(0.0) / (to / modulus) as f64;
            residue_shares[old % modulus] += part;
            unmoved += if old < to { part } else { 0.0 };
        }
        after.iter_mut().enumerate().for_each(|(new, share)| *share += residue_shares[new % modulus]);
        (after, if from == to { 0.0 } else { (1.0 - unmoved).clamp(0.0, 1.0) })
    }

    pub fn forecast_load(&self, to: u32) -> ForecastLoad {
        let from = self.before.len() as u32;
        let hot_keys = self.busy_keys.iter().filter(|key| key.share * f64::from(to) > 1.0).take(10);
        let locate_key = |&BusyKey { key, hash, share }| HotKeyShare {
            key: String::from(key),
            share,
            before: hash % from,
            after: hash % to,
        };
        ForecastLoad {
            basis: self.basis,
            before: self.before.clone(),
            after: self.redistribute(to).0,
            hot_keys: hot_keys.map(locate_key).collect(),
            has_busy_keys: !self.busy_keys.is_empty(),
            conflicting_busiest: self.conflicting_busiest,
        }
    }
}
