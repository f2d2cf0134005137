//! Infers the hash functions and partition counts that placed a dump's keys.
//!
//! A placement is a distinct pair of key and partition. Each round scores every hash family at every count, accepts the
//! fit that is least likely to be chance, and passes the placements that it does not explain to the next round.

use serde::Serialize;

use super::{Diagnosis, TopicSnapshot, sort_distinct};
use crate::kafka::{Client, Encoding, HashFamily};
use crate::limits;
use crate::prelude::*;

/// Evidence thresholds in bits: chance fits of about 1 in 1,000 and 1 in 1,000,000.
const FAIR_BITS: f64 = 10.0;
const STRONG_BITS: f64 = 20.0;
/// The number of modulo operations that one round may spend on its sample.
const SAMPLE_BUDGET: usize = 600_000;
const SHORTLIST_LENGTH: usize = 8;
const MAX_ROUNDS: usize = 5;

/// How unlikely it is that a fit is chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum EvidenceStrength {
    /// Inconclusive.
    Thin,
    /// The probability of a chance fit is below 1 in 1,000.
    Fair,
    /// The probability of a chance fit is below 1 in 1,000,000.
    Strong,
}

/// A candidate's part in the history of the topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum CandidateRole {
    /// Places keys at the current partition count.
    Current,
    EarlierCount,
    /// Uses another hash or encoding.
    SecondClient,
    /// Fits about as well as an accepted candidate, or fits too few placements to be accepted.
    Rival,
}

/// A hash family, encoding and partition count that explain some placements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PartitionerCandidate {
    pub family: HashFamily,
    pub encoding: Encoding,
    pub partitions: u32,
    pub role: CandidateRole,
    /// The number of placements that it explains.
    pub explains: u64,
    pub strength: EvidenceStrength,
}

impl PartitionerCandidate {
    /// The first client in `Client::ALL` that uses this hash family.
    pub fn client(&self) -> Client {
        Client::ALL.into_iter().find(|client| client.family() == self.family).unwrap_or_default()
    }
}

/// The hash of each placement's key under one family and encoding.
struct HashScheme {
    family: HashFamily,
    encoding: Encoding,
    hashes: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Fit {
    scheme_index: usize,
    partition_count: u32,
    bits: f64,
}

struct FitSearch {
    /// The partition of each placement.
    partitions: Vec<u32>,
    schemes: Vec<HashScheme>,
    max_partition_count: u32,
    distinct_partition_count: u32,
}

/// Returns -log2 of the Chernoff bound on `hits` successes in `trials`, each with probability `1 / outcome_count`.
fn compute_chernoff_score(hits: usize, trials: usize, outcome_count: u32) -> f64 {
    let (hits, trials, probability) = (hits as f64, trials as f64, 1.0 / f64::from(outcome_count));
    let compute_term =
        |actual: f64, expected: f64| if actual > 0.0 { actual * libm::log2(actual / expected) } else { 0.0 };
    if hits <= trials * probability {
        return 0.0;
    }
    compute_term(hits, trials * probability) + compute_term(trials - hits, trials * (1.0 - probability))
}

/// Returns `first`, then the other `items` in order.
fn move_to_front<T: Copy + PartialEq>(first: T, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    [first].into_iter().chain(items.into_iter().filter(move |&item| item != first))
}

impl FitSearch {
    fn new(snapshot: &TopicSnapshot, stated_count: Option<u32>) -> Self {
        let (mut keys, mut partitions) = (Vec::new(), Vec::new());
        for records in snapshot.group_records_by_key() {
            // Some clients place the empty key at random.
            let Some(key) = records[0].key.as_deref().filter(|key| !key.is_empty()) else { continue };
            partitions.extend(sort_distinct(records.iter().map(|record| record.partition)));
            keys.resize(partitions.len(), key);
        }
        let mut schemes = Vec::new();
        // A deserializer prints an integer key as text, but the producer hashed its binary form.
        for encoding in move_to_front(snapshot.encoding, [Encoding::String, Encoding::Int32, Encoding::Int64]) {
            let Ok(bytes) = keys.iter().map(|key| encoding.encode(key)).collect::<Result<Vec<_>, _>>() else {
                continue;
            };
            for family in move_to_front(snapshot.client.family(), HashFamily::ALL) {
                let hashes = bytes.iter().map(|key| family.hash(key)).collect();
                schemes.push(HashScheme { family, encoding, hashes });
            }
        }
        let default_max = (snapshot.partition_count * 4).clamp(128, limits::PARTITIONS.max as u32);
        let distinct_partition_count = sort_distinct(partitions.iter().copied()).len() as u32;
        Self { partitions, schemes, max_partition_count: stated_count.unwrap_or(default_max), distinct_partition_count }
    }

    fn is_explained(&self, fit: Fit, placement: usize) -> bool {
        self.schemes[fit.scheme_index].hashes[placement] % fit.partition_count == self.partitions[placement]
    }

    fn count_hits(&self, fit: Fit, placements: &[usize]) -> usize {
        placements.iter().filter(|&&placement| self.is_explained(fit, placement)).count()
    }

    /// Returns the evidence for `fit` in `placements`, in bits.
    fn score_fit(&self, fit: Fit, placements: &[usize], is_first_round: bool) -> f64 {
        let count = fit.partition_count;
        if count == 1 {
            // One partition fits any hash. The evidence is that the remaining placements are in partition 0.
            let hits = if is_first_round { 0 } else { self.count_hits(fit, placements) };
            return compute_chernoff_score(hits, placements.len(), self.distinct_partition_count);
        }
        // Index 0 counts partition 0 and index 1 the others. If the topic began with one partition, its old records in
        // partition 0 would dominate a combined score.
        let (mut hits, mut trials) = ([0; 2], [0; 2]);
        for &placement in placements.iter().filter(|&&placement| self.partitions[placement] < count) {
            let index = usize::from(self.partitions[placement] > 0);
            hits[index] += usize::from(self.is_explained(fit, placement));
            trials[index] += 1;
        }
        let combined = compute_chernoff_score(hits[0] + hits[1], trials[0] + trials[1], count);
        combined.max(compute_chernoff_score(hits[1], trials[1], count) - 1.0)
    }

    /// Returns the best fits, best first. Ties go to `preferred_scheme`, then to the lower partition count.
    fn build_shortlist(&self, placements: &[usize], preferred_scheme: usize, is_first_round: bool) -> Vec<Fit> {
        let sample_size = (SAMPLE_BUDGET / (self.schemes.len() * self.max_partition_count as usize)).max(24);
        let sample: Vec<_> =
            placements.iter().copied().step_by(placements.len().div_ceil(sample_size).max(1)).collect();
        let rank_fits = |mut fits: Vec<Fit>, placements: &[usize]| {
            fits.iter_mut().for_each(|fit| fit.bits = self.score_fit(*fit, placements, is_first_round));
            fits.retain(|fit| fit.bits > 0.0);
            fits.sort_by(|left, right| right.bits.total_cmp(&left.bits));
            fits.truncate(SHORTLIST_LENGTH);
            fits
        };
        let fits = move_to_front(preferred_scheme, 0..self.schemes.len()).flat_map(|scheme_index| {
            let counts = if scheme_index == preferred_scheme { 1 } else { 2 }..=self.max_partition_count;
            counts.map(move |partition_count| Fit { scheme_index, partition_count, bits: 0.0 })
        });
        rank_fits(rank_fits(fits.collect(), &sample), placements)
    }

    /// Applies a Bonferroni correction for the number of fits that were tried.
    fn classify_strength(&self, fit: Fit) -> EvidenceStrength {
        match fit.bits - libm::log2(self.schemes.len() as f64 * f64::from(self.max_partition_count)) {
            bits if bits >= STRONG_BITS => EvidenceStrength::Strong,
            bits if bits >= FAIR_BITS => EvidenceStrength::Fair,
            _ => EvidenceStrength::Thin,
        }
    }
}

/// Returns a diagnosis with only `placements`, `unexplained` and `candidates` set.
pub(super) fn find_candidates(snapshot: &TopicSnapshot, stated_count: Option<u32>) -> Diagnosis {
    let search = FitSearch::new(snapshot, stated_count);
    let placements: Vec<_> = (0..search.partitions.len()).collect();
    let (mut remaining, mut accepted, mut rivals) = (placements.clone(), Vec::<Fit>::new(), Vec::new());
    while !remaining.is_empty() && accepted.len() < MAX_ROUNDS {
        let preferred_scheme = accepted.first().map_or(0, |fit| fit.scheme_index);
        let shortlist = search.build_shortlist(&remaining, preferred_scheme, accepted.is_empty());
        let Some(&best) = shortlist.first() else { break };
        if search.classify_strength(best) == EvidenceStrength::Thin {
            // No fit is conclusive, so report those that explain every remaining placement.
            rivals.extend(shortlist.into_iter().filter(|&fit| search.count_hits(fit, &remaining) == remaining.len()));
            break;
        }
        rivals.extend(shortlist[1..].iter().filter(|fit| best.bits - fit.bits < 3.0));
        remaining.retain(|&placement| !search.is_explained(best, placement));
        accepted.push(best);
    }
    let is_covered_by = |fit: Fit, others: &[Fit]| {
        let mut explained = placements.iter().filter(|&&placement| search.is_explained(fit, placement));
        explained.all(|&placement| others.iter().any(|&other| search.is_explained(other, placement)))
    };
    // Two families can agree at some counts, as both FNV-1a variants do at 2. Prefer the scheme of the highest count.
    let scheme_index = accepted.iter().max_by_key(|fit| fit.partition_count).map_or(0, |fit| fit.scheme_index);
    for fit in &mut accepted {
        if is_covered_by(*fit, &[Fit { scheme_index, ..*fit }]) {
            fit.scheme_index = scheme_index;
        }
    }
    let get_identity = |fit: &Fit| (fit.scheme_index, fit.partition_count);
    rivals.retain(|rival| accepted.iter().all(|fit| get_identity(fit) != get_identity(rival)));
    // A count between two real ones can win a round, and then explain nothing that they do not.
    for index in (0..accepted.len()).rev() {
        let fit = accepted.remove(index);
        if !is_covered_by(fit, &accepted) {
            accepted.insert(index, fit);
        }
    }

    let max_count = accepted.iter().map(|fit| fit.partition_count).fold(snapshot.partition_count, u32::max);
    let current_index = accepted.iter().position(|fit| fit.partition_count == stated_count.unwrap_or(max_count));
    let main_scheme = accepted.get(current_index.unwrap_or(0)).map(|fit| fit.scheme_index);
    let to_candidate = |(index, &fit): (usize, &Fit)| {
        let HashScheme { family, encoding, .. } = search.schemes[fit.scheme_index];
        let role = match index {
            _ if index >= accepted.len() => CandidateRole::Rival,
            _ if Some(index) == current_index => CandidateRole::Current,
            _ if Some(fit.scheme_index) == main_scheme => CandidateRole::EarlierCount,
            _ => CandidateRole::SecondClient,
        };
        let (explains, strength) = (search.count_hits(fit, &placements) as u64, search.classify_strength(fit));
        PartitionerCandidate { family, encoding, partitions: fit.partition_count, role, explains, strength }
    };
    let mut candidates: Vec<_> = accepted.iter().chain(&rivals).enumerate().map(to_candidate).collect();
    candidates.sort_by_key(|candidate| candidate.role);
    let (placements, unexplained) = (placements.len() as u64, remaining.len() as u64);
    Diagnosis { placements, unexplained, candidates, ..Diagnosis::default() }
}
