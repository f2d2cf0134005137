//! Derives a verdict and its findings from the partitioner candidates of a dump.

use serde::Serialize;

use super::{CandidateRole, ForecastRequest, PartitionerCandidate, TopicSnapshot, sort_distinct};
use crate::kafka::{Client, Encoding, HashFamily};
use crate::parser::cli_output::DumpRecord;
use crate::prelude::*;

/// The number of placements that is enough to identify any supported client.
const SUFFICIENT_PLACEMENTS: u64 = 40;

/// What a record dump shows about the history of the topic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum DiagnosisVerdict {
    /// There is no dump, or it has no keys.
    #[default]
    NoEvidence,
    TooThin,
    /// One hash at the current count explains every record.
    Consistent,
    Resized,
    SecondClient,
    /// No supported client explains the placements.
    Unexplained,
}

impl DiagnosisVerdict {
    /// Whether the dump shows records outside their expected partitions.
    pub fn has_misplaced_keys(self) -> bool {
        matches!(self, Self::Resized | Self::SecondClient | Self::Unexplained)
    }
}

/// A key with records in more than one partition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SplitKey {
    pub key: String,
    pub partitions: Vec<u32>,
    /// Whether a record outside its current partition has an offset at least as high as all those inside.
    pub outranked: bool,
}

/// One conclusion of a diagnosis. The variants up to `TooThin` state the verdict.
///
/// `supplements_current` marks an earlier count in a dump that also shows the current count. `is_tentative` means that
/// no candidate was accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DiagnosisFinding {
    NoDump,
    NoKeys,
    SinglePartition,
    Consistent,
    Resized { earlier_count: u32 },
    SecondClient,
    PartlyUnexplained,
    Unexplained,
    TooThin { placement_count: u64 },
    Fit { candidate: PartitionerCandidate, placement_count: u64, supplements_current: bool },
    Remainder { placement_count: u64, rivals: Vec<PartitionerCandidate> },
    Rivals { rivals: Vec<PartitionerCandidate>, is_tentative: bool },
    CurrentCountUnused,
    SplitKeys { key_count: u64, outranked_count: u64 },
    NoSplitKeys,
    ClientMismatch { selected: Client, inferred: HashFamily },
    EncodingMismatch { selected: Encoding, inferred: Encoding },
    UnencodableKey { key: String, encoding: Encoding },
    OffsetDiscontinuity { partition: usize },
}

/// The analysis of a record dump.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    pub verdict: DiagnosisVerdict,
    /// The number of distinct pairs of key and partition.
    pub placements: u64,
    pub unexplained: u64,
    pub candidates: Vec<PartitionerCandidate>,
    pub split_keys: Vec<SplitKey>,
    /// The first states the verdict.
    #[serde(skip)]
    pub findings: Vec<DiagnosisFinding>,
}

impl Diagnosis {
    pub(super) fn accepted_candidates(&self) -> impl Iterator<Item = &PartitionerCandidate> {
        self.candidates.iter().filter(|candidate| candidate.role != CandidateRole::Rival)
    }
}

fn detect_split_key(snapshot: &TopicSnapshot, records: &[&DumpRecord]) -> Option<SplitKey> {
    let partitions = sort_distinct(records.iter().map(|record| record.partition));
    let key = records[0].key.clone().filter(|key| !key.is_empty() && partitions.len() > 1)?;
    let current = snapshot.hash_key(records[0]).map(|hash| hash % snapshot.partition_count);
    let find_max_offset = |is_current| {
        let records = records.iter().filter(|record| (Some(record.partition) == current) == is_current);
        records.filter_map(|record| record.offset).max()
    };
    let outranked =
        find_max_offset(true).zip(find_max_offset(false)).is_some_and(|(inside, outside)| outside >= inside);
    Some(SplitKey { key, partitions, outranked })
}

/// Returns the highest partition from which all end offsets are under half of every earlier one, as after growth.
fn find_offset_discontinuity(end_offsets: &[u64]) -> Option<usize> {
    let mut prefix_minimums = vec![u64::MAX];
    for (index, &offset) in end_offsets.iter().enumerate() {
        prefix_minimums.push(offset.min(prefix_minimums[index]));
    }
    let mut suffix_maximum = 0;
    (1..end_offsets.len()).rev().find(|&partition| {
        suffix_maximum = end_offsets[partition].max(suffix_maximum);
        // In a small topic, one low partition is likely to be chance.
        let is_significant = partition >= 2 && end_offsets.len() - partition >= 2 || partition >= 6;
        is_significant && prefix_minimums[partition] >= 100 && suffix_maximum < prefix_minimums[partition] / 2
    })
}

/// Sets `verdict`, `split_keys` and `findings` on the result of `find_candidates`.
pub(super) fn complete_diagnosis(
    diagnosis: Diagnosis,
    snapshot: &TopicSnapshot,
    request: &ForecastRequest,
) -> Diagnosis {
    use {DiagnosisFinding as Finding, DiagnosisVerdict as Verdict};

    let Diagnosis { placements: placement_count, unexplained, .. } = diagnosis;
    let filter_role = |role| diagnosis.candidates.iter().copied().filter(move |candidate| candidate.role == role);
    let (current, earlier) =
        (filter_role(CandidateRole::Current).next(), filter_role(CandidateRole::EarlierCount).next());
    let (verdict, summary) = match earlier {
        _ if snapshot.topic.records.is_empty() => (Verdict::NoEvidence, Finding::NoDump),
        _ if placement_count == 0 => (Verdict::NoEvidence, Finding::NoKeys),
        Some(earlier) => (Verdict::Resized, Finding::Resized { earlier_count: earlier.partitions }),
        _ if filter_role(CandidateRole::SecondClient).count() > 0 => (Verdict::SecondClient, Finding::SecondClient),
        _ if snapshot.partition_count == 1 => (Verdict::Consistent, Finding::SinglePartition),
        _ if unexplained == 0 => (Verdict::Consistent, Finding::Consistent),
        _ if current.is_some() => (Verdict::Unexplained, Finding::PartlyUnexplained),
        _ if placement_count >= SUFFICIENT_PLACEMENTS => (Verdict::Unexplained, Finding::Unexplained),
        _ => (Verdict::TooThin, Finding::TooThin { placement_count }),
    };

    let mut findings = vec![summary];
    for &candidate in diagnosis.accepted_candidates() {
        let supplements_current = candidate.role == CandidateRole::EarlierCount && current.is_some();
        findings.push(Finding::Fit { candidate, placement_count, supplements_current });
    }
    let rivals: Vec<_> = filter_role(CandidateRole::Rival).take(4).collect();
    if unexplained > 0 && unexplained < placement_count {
        findings.push(Finding::Remainder { placement_count: unexplained, rivals });
    } else if !rivals.is_empty() {
        findings.push(Finding::Rivals { rivals, is_tentative: unexplained > 0 });
    }
    if earlier.is_some() && current.is_none() {
        findings.push(Finding::CurrentCountUnused);
    }

    let split_keys: Vec<_> =
        snapshot.group_records_by_key().filter_map(|records| detect_split_key(snapshot, &records)).collect();
    if !split_keys.is_empty() {
        let outranked_count = split_keys.iter().filter(|key| key.outranked).count() as u64;
        findings.push(Finding::SplitKeys { key_count: split_keys.len() as u64, outranked_count });
    } else if placement_count > 0 && snapshot.partition_count > 1 {
        findings.push(Finding::NoSplitKeys);
    }

    if let Some(PartitionerCandidate { family, encoding, .. }) = current.or(earlier) {
        let client = request.client.filter(|client| client.family() != family);
        findings.extend(client.map(|selected| Finding::ClientMismatch { selected, inferred: family }));
        let selected = request.encoding.filter(|&selected| selected != encoding);
        findings.extend(selected.map(|selected| Finding::EncodingMismatch { selected, inferred: encoding }));
    }
    if let Some(key) = snapshot.dump_keys().find(|key| snapshot.encoding.encode(key).is_err()) {
        findings.push(Finding::UnencodableKey { key: key.into(), encoding: snapshot.encoding });
    }
    let end_offsets = snapshot.collect_by_partition(|row| row.end_offset).unwrap_or_default();
    let discontinuity = find_offset_discontinuity(&end_offsets);
    findings.extend(discontinuity.map(|partition| Finding::OffsetDiscontinuity { partition }));
    Diagnosis { verdict, split_keys, findings, ..diagnosis }
}
