//! The diagnosis, on dumps whose history is known.

use std::ops::Range;

use partition_lab_core::forecast::{CandidateRole, Diagnosis, DiagnosisFinding, DiagnosisVerdict, EvidenceStrength};
use partition_lab_core::text::forecast::describe_findings;
use partition_lab_core::{Client, Encoding};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::{format_dump_line, format_end_offsets, load_sample, run_forecast};

/// Returns a dump of `keys` as `client` places them on `count` partitions.
fn build_dump(client: Client, count: u32, keys: Range<u32>, first_offset: u64) -> String {
    let format_record = |(id, offset)| {
        let key = format!("user-{id}");
        format_dump_line(client.partition(Some(key.as_bytes()), count).unwrap(), offset, &key, false)
    };
    keys.zip(first_offset..).map(format_record).collect()
}

fn diagnose_paste(paste: &str, from: Option<u32>) -> Diagnosis {
    run_forecast(json!({ "paste": paste, "from": from }), &[]).forecast.diagnosis
}

fn list_candidates(diagnosis: &Diagnosis, role: CandidateRole) -> Vec<(Client, u32)> {
    diagnosis
        .candidates
        .iter()
        .filter(|candidate| candidate.role == role)
        .map(|candidate| (candidate.client(), candidate.partitions))
        .collect()
}

const FAMILIES: [Client; 5] =
    [Client::Java, Client::Librdkafka, Client::LibrdkafkaFnv1a, Client::SaramaReference, Client::KafkajsLegacy];

/// Generates an earlier partition count and a higher current one, which is a multiple in half of the cases.
fn generate_resize() -> impl Strategy<Value = (u32, u32)> {
    prop_oneof![
        (1..=24u32, 2..=4u32).prop_map(|(earlier, factor)| (earlier, earlier * factor)),
        (1..=24u32, 1..=30u32).prop_map(|(earlier, increase)| (earlier, earlier + increase)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 120, ..ProptestConfig::default() })]

    #[test]
    fn finds_the_hash_family_and_the_earlier_count(
        client in select(Client::ALL.to_vec()),
        (earlier, current) in generate_resize(),
        (first_key, old_key_count, new_key_count) in (0..1_000_000u32, 90..190u32, 60..160u32),
        is_count_stated in prop::bool::weighted(2.0 / 3.0),
    ) {
        let dump = build_dump(client, earlier, first_key..first_key + old_key_count, 5000)
            + &build_dump(client, current, first_key..first_key + new_key_count, 0);
        let diagnosis = diagnose_paste(&dump, is_count_stated.then_some(current));
        let has_candidate = |count| {
            diagnosis.candidates.iter().any(|candidate| (candidate.family, candidate.partitions) == (client.family(), count))
        };
        prop_assert!(has_candidate(earlier) && has_candidate(current), "{diagnosis:#?}");
        prop_assert_eq!((diagnosis.verdict, diagnosis.unexplained), (DiagnosisVerdict::Resized, 0));
        prop_assert!(diagnosis.split_keys.iter().any(|key| key.outranked));
    }

    #[test]
    fn random_placements_are_unexplained(partitions in prop::collection::vec(0..8u32, 80)) {
        let format_record = |(partition, offset)| format_dump_line(partition, offset, &format!("k{offset}"), false);
        let dump: String = partitions.into_iter().zip(0..).map(format_record).collect();
        prop_assert_eq!(diagnose_paste(&dump, Some(8)).verdict, DiagnosisVerdict::Unexplained);
    }
}

#[test]
fn after_an_earlier_resize_only_the_keys_that_moved_then_are_at_risk() {
    let ends = format_end_offsets(&[9000, 9100, 9200, 500, 500, 500]);
    let compute_risk =
        |dump: String| run_forecast(json!({ "paste": ends.clone() + &dump, "to": 6 }), &[]).forecast.target.at_risk;
    let current_dump = build_dump(Client::Java, 6, 0..80, 0);
    assert_eq!(compute_risk(current_dump.clone()), 0.0);
    assert_eq!(compute_risk(current_dump + &build_dump(Client::Java, 3, 0..80, 5000)), 0.5);
}

#[test]
fn detects_a_second_client_without_false_positives() {
    for (main, other) in FAMILIES.into_iter().flat_map(|main| FAMILIES.map(|other| (main, other))) {
        let diagnosis =
            diagnose_paste(&(build_dump(main, 12, 0..300, 0) + &build_dump(other, 12, 300..360, 1000)), Some(12));
        assert_eq!(list_candidates(&diagnosis, CandidateRole::Current), [(main, 12)]);
        let (verdict, second) = if main == other {
            (DiagnosisVerdict::Consistent, vec![])
        } else {
            (DiagnosisVerdict::SecondClient, vec![(other, 12)])
        };
        assert_eq!(
            (diagnosis.verdict, list_candidates(&diagnosis, CandidateRole::SecondClient)),
            (verdict, second),
            "{main:?}, {other:?}"
        );
    }
}

#[test]
fn reports_the_strength_of_the_evidence() {
    let thin = diagnose_paste(&build_dump(Client::Java, 6, 0..2, 0), Some(6));
    assert!(thin.verdict == DiagnosisVerdict::TooThin && describe_findings(&thin)[0].contains("too thin"));
    assert_eq!(thin.findings[0], DiagnosisFinding::TooThin { placement_count: 2 });
    assert!(list_candidates(&thin, CandidateRole::Rival).contains(&(Client::Java, 6)));
    let samples = diagnose_paste(&load_sample("console-consumer"), None);
    assert_eq!(
        (list_candidates(&samples, CandidateRole::Current), samples.candidates[0].strength),
        (vec![(Client::Java, 6)], EvidenceStrength::Fair)
    );
    assert_eq!(
        diagnose_paste(&build_dump(Client::Java, 6, 0..40, 0), Some(6)).candidates[0].strength,
        EvidenceStrength::Strong
    );
    assert_eq!(diagnose_paste(&format_end_offsets(&[1, 1]), None).verdict, DiagnosisVerdict::NoEvidence);
}

#[test]
fn numbers_printed_as_text_are_tried_as_integers_and_the_forecast_follows() {
    let format_record = |id: u64| {
        let partition = Client::Librdkafka.partition(Some(&id.to_be_bytes()), 10).unwrap();
        format_dump_line(partition, id, &id.to_string(), false)
    };
    let forecast = run_forecast(json!({ "paste": (0..50).map(format_record).collect::<String>() }), &[]).forecast;
    assert_eq!((forecast.client, forecast.encoding, forecast.from), (Client::Librdkafka, Encoding::Int64, 10));
}

#[test]
fn end_offsets_alone_can_hint_at_a_resize() {
    let describe_offsets = |ends: &[u64]| describe_findings(&diagnose_paste(&format_end_offsets(ends), None)).concat();
    assert!(describe_offsets(&[9000, 8000, 9500, 700, 650, 720]).contains("growth from 3 partitions"));
    assert!(!describe_offsets(&[18450, 17210, 16980, 96420, 15875, 18102]).contains("growth"));
}
