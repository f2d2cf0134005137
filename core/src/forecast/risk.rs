//! Finds the documents whose writes a resize would make the index reject if the offset is the version,
//! and estimates for how long.
//!
//! An index accepts a write only if its version is above the stored one. A key is therefore safe if the end offset of
//! its new partition is above every offset that the key can have had.

use serde::{Deserialize, Serialize};

use super::{ForecastLoad, ForecastRequest, KeyQuery, KeyStatistics, TopicSnapshot, compute_ratio};
use crate::analysis::catch_up::compute_catch_up_seconds;
use crate::analysis::movement::gcd;
use crate::limits::MAX_SAFE_INTEGER;
use crate::parser::cli_output::DumpRecord;
use crate::prelude::*;

const UNKNOWN_OFFSET: u64 = u64::MAX;
/// A partition's rate is converted to an integer number of records per this many seconds.
const RATE_PERIOD_SECONDS: u32 = 1_000_000_000;

/// Bounds on versions and next offsets, indexed by partition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct OffsetBounds {
    /// An exclusive upper bound on the stored versions of the partition's keys, or `UNKNOWN_OFFSET`.
    version_bounds: Vec<u64>,
    min_next_offsets: Vec<u64>,
    is_placement_stable: bool,
}

/// Returns the highest offset in each class of indexes that are congruent modulo `modulus`.
fn find_max_by_residue(offsets: &[u64], modulus: usize) -> Vec<u64> {
    (0..modulus).map(|residue| offsets.iter().copied().skip(residue).step_by(modulus).max().unwrap_or(0)).collect()
}

impl OffsetBounds {
    pub fn new(snapshot: &TopicSnapshot) -> Self {
        let from = snapshot.partition_count;
        let read_offsets = |id| {
            let row = snapshot.topic.partition(id);
            // A dump may be newer than the end offsets.
            let next_offset = row.and_then(|row| row.end_offset.max(row.dumped_to)).unwrap_or(0);
            (next_offset, row.and_then(|row| row.end_offset).map_or(UNKNOWN_OFFSET, |_| next_offset))
        };
        let (min_next_offsets, end_offsets): (Vec<_>, Vec<_>) = (0..from).map(read_offsets).unzip();
        // A key may hold a version from its partition at an earlier count, or from any partition if that is unknown.
        let history = match snapshot.find_historical_counts() {
            Some(counts) => counts.into_iter().map(|count| (count, gcd(count.into(), from.into()))).collect(),
            None => vec![(from, 1)],
        };
        let mut version_bounds = end_offsets.clone();
        for (count, modulus) in history {
            let max_offsets = find_max_by_residue(&end_offsets[..count as usize], modulus as usize);
            for (bound, &offset) in version_bounds.iter_mut().zip(max_offsets.iter().cycle()) {
                *bound = offset.max(*bound);
            }
        }
        Self { version_bounds, min_next_offsets, is_placement_stable: snapshot.is_placement_stable }
    }

    fn has_unknown_offset(&self) -> bool {
        self.version_bounds.contains(&UNKNOWN_OFFSET)
    }

    /// Returns a lower bound on the next offset of `partition`. A `to` below the current count implies an empty topic.
    #[inline]
    fn min_next_offset(&self, partition: u32, to: u32) -> u64 {
        let offsets = &self.min_next_offsets;
        offsets.get(partition as usize).copied().filter(|_| to as usize >= offsets.len()).unwrap_or(0)
    }

    /// Whether every key that moves from partition `before` to partition `after` is safe at `to` partitions.
    #[inline]
    pub fn is_safe(&self, before: u32, after: u32, to: u32) -> bool {
        let is_same_log = before == after && to as usize >= self.min_next_offsets.len();
        is_same_log && self.is_placement_stable
            || self.min_next_offset(after, to) >= self.version_bounds[before as usize]
    }

    /// Assumes uniformly hashed keys: all partition pairs that are congruent modulo gcd(from, to) are equally likely.
    pub fn compute_share_at_risk(&self, to: u32) -> f64 {
        let from = self.min_next_offsets.len() as u32;
        let modulus = gcd(from.into(), to.into()) as usize;
        let mut pairs_at_risk = 0;
        for residue in 0..modulus as u32 {
            let mut offsets: Vec<_> = (residue..to).step_by(modulus).map(|id| self.min_next_offset(id, to)).collect();
            offsets.sort_unstable();
            for id in (residue..from).step_by(modulus) {
                let bound = self.version_bounds[id as usize];
                let is_exempt = id < to && self.min_next_offset(id, to) < bound && self.is_safe(id, id, to);
                pairs_at_risk += offsets.partition_point(|&offset| offset < bound) as u64 - u64::from(is_exempt);
            }
        }
        compute_ratio(pairs_at_risk, u64::from(from) * u64::from(to) / modulus as u64)
    }
}

/// The predicted result of a dumped key's next write, most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum RiskStatus {
    /// Rejected until the key's partition passes the stored version.
    Refused,
    /// The pasted data does not determine the result.
    AtRisk,
    Safe,
    /// The key's last record is a tombstone, so it has no document.
    Deleted,
}

/// The forecast for one dumped key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ForecastDocument {
    pub key: String,
    pub before: u32,
    pub after: u32,
    /// The key's highest offset in the dump.
    pub version: Option<u64>,
    /// The next offset of partition `after`.
    pub next_offset: Option<u64>,
    #[serde(rename = "standing")]
    pub status: RiskStatus,
}

/// What the dump shows about the earlier partitions of keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyHistory {
    /// No dumped record is outside its key's current partition.
    Stable,
    /// Earlier partition counts explain every record.
    Explained,
    Unknown,
}

/// The effect of offset versions. Computed whether or not a sink uses them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Risk {
    /// Counted in the key list. Null without one.
    pub at_risk_keys: Option<u64>,
    pub safe_keys: Option<u64>,
    /// One for each key in the dump, most severe first.
    pub documents: Vec<ForecastDocument>,
    #[serde(skip)]
    pub history: KeyHistory,
    #[serde(skip)]
    pub has_unknown_end_offset: bool,
}

fn assess_document(snapshot: &TopicSnapshot, query: &KeyQuery, records: &[&DumpRecord]) -> Option<ForecastDocument> {
    let KeyQuery { ref bounds, from, to, .. } = *query;
    let (hash, latest) = (snapshot.hash_key(records[0])?, records.iter().max_by_key(|record| record.offset)?);
    let (before, after) = (hash % from, hash % to);
    let get_end = |id| snapshot.topic.partition(id).and_then(|row| row.end_offset);
    let next_offset =
        (after >= from || to < from || get_end(after).is_some()).then(|| bounds.min_next_offset(after, to));
    // A dump that stops before the end offset may lack a later record of the key.
    let dumped_to = snapshot.topic.partition(before).and_then(|row| row.dumped_to);
    let has_offsets = records.iter().all(|record| record.offset.is_some());
    let is_last =
        bounds.is_placement_stable && has_offsets && get_end(before).is_some() && dumped_to >= get_end(before);
    let has_final_tombstone = records.iter().any(|record| record.tombstone && record.offset >= latest.offset);
    let status = match latest.offset.zip(next_offset) {
        _ if is_last && latest.tombstone => RiskStatus::Deleted,
        _ if bounds.is_safe(before, after, to) => RiskStatus::Safe,
        Some((version, next)) if version >= next && !has_final_tombstone => RiskStatus::Refused,
        Some((version, next)) if version < next && is_last => RiskStatus::Safe,
        _ => RiskStatus::AtRisk,
    };
    Some(ForecastDocument { key: latest.key.clone()?, before, after, version: latest.offset, next_offset, status })
}

impl Risk {
    pub(super) fn new(snapshot: &TopicSnapshot, query: &KeyQuery, statistics: Option<&KeyStatistics>) -> Self {
        let mut documents: Vec<_> =
            snapshot.group_records_by_key().filter_map(|records| assess_document(snapshot, query, &records)).collect();
        documents.sort_by_key(|document| document.status);
        let at_risk_keys = statistics.and_then(|statistics| statistics.find_remap(query.to)).map(|remap| remap.at_risk);
        let safe_keys = statistics.zip(at_risk_keys).map(|(statistics, at_risk)| statistics.key_count - at_risk);
        let history = match snapshot.find_historical_counts() {
            _ if snapshot.is_placement_stable => KeyHistory::Stable,
            Some(_) => KeyHistory::Explained,
            None => KeyHistory::Unknown,
        };
        Self { at_risk_keys, safe_keys, documents, history, has_unknown_end_offset: query.bounds.has_unknown_offset() }
    }
}

/// A partition whose end offset would be below a stored version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CatchUpWait {
    pub partition: u32,
    pub end_offset: u64,
    /// The highest version that a key of this partition can hold.
    pub must_pass: u64,
    /// Null without a rate, or if the partition would receive no traffic.
    pub seconds: Option<u64>,
}

/// How long writes would be rejected under offset versions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CatchUp {
    /// Records per second over the whole topic, as given or from two readings.
    pub rate: Option<f64>,
    /// Empty unless every end offset is known.
    pub partitions: Vec<CatchUpWait>,
    /// Whether `rate` comes from two readings.
    #[serde(skip)]
    pub is_rate_measured: bool,
}

impl CatchUp {
    pub(super) fn new(
        snapshot: &TopicSnapshot,
        request: &ForecastRequest,
        query: &KeyQuery,
        load: &ForecastLoad,
    ) -> Self {
        let KeyQuery { ref bounds, from, to, .. } = *query;
        let measure_rate = || {
            let record_count: f64 = snapshot.compute_offset_deltas()?.iter().map(|&delta| delta as f64).sum();
            Some(record_count / request.seconds_between?)
        };
        let rate = request.rate.or_else(measure_rate).filter(|rate| rate.is_finite() && *rate > 0.0);

        let modulus = gcd(from.into(), to.into()) as usize;
        let version_bounds = find_max_by_residue(&bounds.version_bounds, modulus);
        let estimate_wait = |partition: u32| {
            let end_offset = bounds.min_next_offset(partition, to);
            let must_pass = version_bounds[partition as usize % modulus].checked_sub(1)?;
            let seconds = rate.and_then(|rate| {
                let records = (rate * load.after[partition as usize] * f64::from(RATE_PERIOD_SECONDS) + 0.5) as u64;
                compute_catch_up_seconds(must_pass, end_offset, records, RATE_PERIOD_SECONDS)
            });
            let seconds = seconds.map(|seconds| seconds.min(MAX_SAFE_INTEGER));
            (end_offset <= must_pass).then_some(CatchUpWait { partition, end_offset, must_pass, seconds })
        };
        let partitions =
            if bounds.has_unknown_offset() { Vec::new() } else { (0..to).filter_map(estimate_wait).collect() };
        Self { rate, partitions, is_rate_measured: rate.is_some() && request.rate.is_none() }
    }
}
