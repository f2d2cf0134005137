//! The forecast compared with the simulator and with precomputed values.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use partition_lab_core::forecast::{LoadBasis, RiskStatus};
use partition_lab_core::simulation::{EventReport, ReportOptions, simulate_with};
use partition_lab_core::text::forecast::{describe_bottleneck, describe_load, describe_movement, format_share};
use partition_lab_core::{Client, Report, Scenario};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::{format_dump_line, format_end_offsets, load_sample, run_forecast};

fn run_scenario(partitions: u32, client: Client, commands: &[Value]) -> Report {
    let scenario = json!({ "version": 1, "partitions": partitions, "client": client, "commands": commands });
    let scenario = Scenario::from_json(&scenario.to_string()).unwrap();
    simulate_with(&scenario, &scenario.commands[..], ReportOptions { documents: false, events: true }).unwrap()
}

/// Partition, offset, key and whether it is a tombstone.
type RecordRow = (u32, u64, String, bool);

fn list_records(report: &Report) -> Vec<RecordRow> {
    let to_row = |event: &EventReport| match event {
        EventReport::Produced { partition, offset, key, value, .. } => {
            Some((*partition, *offset, key.clone()?, value.is_none()))
        }
        _ => None,
    };
    report.events.iter().flatten().filter_map(to_row).collect()
}

fn list_rejected_keys(report: &Report) -> Vec<&str> {
    let events = report.events.iter().flatten();
    events
        .filter_map(
            |event| if let EventReport::Delivered { key, status: 409, .. } = event { Some(&**key) } else { None },
        )
        .collect()
}

/// The history of a topic, and a resize to forecast.
#[derive(Clone, Debug)]
struct ResizeCase {
    client: Client,
    initial_count: u32,
    /// Partitions added halfway through `writes`; 0 in three cases of four.
    earlier_increase: u32,
    increase: u32,
    keys: Vec<String>,
    /// An index into `keys`, and whether the write is a delete.
    writes: Vec<(usize, bool)>,
    /// The order in which `keys` are written after the resize.
    shuffled_keys: Vec<String>,
    /// The part of the log to dump if `earlier_increase` is 0: all (0), the head (1) or the tail (2).
    dump_part: usize,
}

fn generate_case() -> impl Strategy<Value = ResizeCase> {
    let workload = (0..1000u32, 5..45usize).prop_flat_map(|(prefix, key_count)| {
        let keys: Vec<_> = (0..key_count).map(|id| format!("s{prefix}-{id}")).collect();
        // Skews the writes towards low indexes.
        let key_index = (0..key_count, 0..key_count).prop_map(|(left, right)| left % (right + 1));
        let writes = prop::collection::vec((key_index, prop::bool::weighted(1.0 / 12.0)), 120);
        (Just(keys.clone()), writes, Just(keys).prop_shuffle())
    });
    let counts = (1..=8u32, prop_oneof![3 => Just(0), 1 => 1..=4u32], 1..=12u32);
    (select(Client::ALL.to_vec()), counts, workload, 0..3usize).prop_map(|(client, counts, workload, dump_part)| {
        let ((initial_count, earlier_increase, increase), (keys, writes, shuffled_keys)) = (counts, workload);
        ResizeCase { client, initial_count, earlier_increase, increase, keys, writes, shuffled_keys, dump_part }
    })
}

/// Returns the number of moved keys that were verified safe, and whether a certain rejection was verified.
fn assert_forecast_matches_simulation(case: ResizeCase) -> (usize, bool) {
    let ResizeCase { client, initial_count, .. } = case;
    let (from, was_resized) = (initial_count + case.earlier_increase, case.earlier_increase > 0);
    let build_write = |key: &String| json!({ "op": "write", "key": key });
    let mut commands: Vec<_> = case.keys.iter().map(build_write).collect();
    for (index, &(key_index, is_delete)) in case.writes.iter().enumerate() {
        if index == 60 && was_resized {
            commands.extend([json!({ "op": "drain" }), json!({ "op": "grow", "to": from })]);
        }
        commands.push(json!({ "op": if is_delete { "delete" } else { "write" }, "key": case.keys[key_index] }));
    }
    commands.extend([json!({ "op": "drain" }), json!({ "op": "wait", "ms": 61_000 })]);
    let before = run_scenario(initial_count, client, &commands);

    let records = list_records(&before);
    let dump_records = [&records[..], &records[..60], &records[100..]][if was_resized { 0 } else { case.dump_part }];
    let dump: String = dump_records
        .iter()
        .map(|(id, offset, key, tombstone)| format_dump_line(*id, *offset, key, *tombstone))
        .collect();
    let to = from + case.increase;
    let request =
        json!({ "paste": format_end_offsets(&before.end_offsets) + &dump, "from": from, "to": to, "client": client });
    let key_counts: Vec<_> = case.keys.iter().map(|key| (key.clone(), 1)).collect();
    let forecast = run_forecast(request, &key_counts).forecast;

    commands.push(json!({ "op": "grow", "to": to }));
    let run_after_resize = |writes: Vec<Value>| {
        run_scenario(initial_count, client, &[&commands[..], &writes, &[json!({ "op": "drain" })]].concat())
    };
    let after = run_after_resize(case.shuffled_keys.iter().map(build_write).collect());
    let rejected_keys: BTreeSet<_> =
        list_rejected_keys(&after)[list_rejected_keys(&before).len()..].iter().copied().collect();
    assert!(rejected_keys.len() as u64 <= forecast.risk.at_risk_keys.unwrap());
    let mut safe_move_count = 0;
    for document in &forecast.risk.documents {
        if matches!(document.status, RiskStatus::Safe | RiskStatus::Deleted) {
            assert!(!rejected_keys.contains(&*document.key), "{document:?}");
        }
        safe_move_count += usize::from(document.before != document.after && document.status == RiskStatus::Safe);
    }
    if !was_resized {
        let map_partitions = |records: &[RecordRow]| {
            records.iter().map(|(partition, _, key, _)| (key.clone(), *partition)).collect::<BTreeMap<_, _>>()
        };
        let (old, new) = (map_partitions(&records), map_partitions(&list_records(&after)));
        assert_eq!(forecast.moved_keys, Some(old.iter().filter(|(key, id)| new[*key] != **id).count() as u64));
    }
    // `Refused` predicts a key's next write only, and requires a dump with its last record.
    let document = forecast.risk.documents.iter().find(|document| document.status == RiskStatus::Refused);
    let document = document.filter(|_| dump_records.len() == records.len());
    if let Some(document) = document {
        let report = run_after_resize(vec![build_write(&document.key)]);
        assert_eq!(list_rejected_keys(&report)[list_rejected_keys(&before).len()..], [&*document.key]);
    }
    (safe_move_count, document.is_some())
}

#[test]
fn moved_keys_match_the_simulator_and_no_safe_key_is_rejected() {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 150,
        ..ProptestConfig::default()
    };
    let (safe_moves, rejections) = (Cell::new(0), Cell::new(0));
    let result = TestRunner::new(config).run(&generate_case(), |case| {
        let (safe_move_count, has_rejection) = assert_forecast_matches_simulation(case);
        safe_moves.update(|count| count + safe_move_count);
        rejections.update(|count| count + usize::from(has_rejection));
        Ok(())
    });
    result.unwrap();
    assert!(safe_moves.get() > 50 && rejections.get() > 30, "too few cases covered: {safe_moves:?}, {rejections:?}");
}

#[test]
fn reproduces_the_reference_incident() {
    let keys: Vec<_> = (0..1000).map(|id| (format!("item-{id}"), 1)).collect();
    let ends = run_scenario(6, Client::Java, &[json!({ "op": "rounds", "keys": 1000, "count": 20 })]).end_offsets;
    for (to, moved) in [(24, 758), (12, 506), (7, 866)] {
        assert_eq!(
            run_forecast(json!({ "paste": format_end_offsets(&ends), "to": to }), &keys).forecast.moved_keys,
            Some(moved)
        );
    }
    assert_eq!(
        run_forecast(json!({ "paste": format_end_offsets(&ends), "to": 24 }), &keys).forecast.risk.at_risk_keys,
        Some(684 + 74)
    );
}

#[test]
fn without_keys_the_closed_forms_agree_with_many_keys() {
    let keys: Vec<_> = (0..20_000).map(|id| (format!("k{id}"), 1)).collect();
    for to in [4, 6, 7, 9, 12, 25] {
        let request = json!({ "paste": load_sample("get-offsets-latest"), "to": to });
        let (even, counted) = (run_forecast(request.clone(), &[]).forecast, run_forecast(request, &keys).forecast);
        for (expected, actual) in even.nearby.iter().zip(&counted.nearby) {
            let differences = [expected.keys_moved - actual.keys_moved, expected.at_risk - actual.at_risk];
            assert!(differences.iter().all(|difference| difference.abs() < 0.015), "{expected:?} {actual:?}");
        }
        assert!((even.load.after.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn load_comes_from_the_best_evidence() {
    let forecast_load = |paste: String, keys: &[(String, u32)]| {
        run_forecast(json!({ "paste": paste, "offsets": "end", "to": 12 }), keys).forecast.load
    };
    let retained = forecast_load(load_sample("rpk-topic-describe"), &[]);
    assert_eq!((retained.basis, retained.before[3]), (LoadBasis::Retained, 55420.0 / 139577.0));
    assert_eq!((retained.after[3], retained.after[9]), (retained.before[3] / 2.0, retained.before[3] / 2.0));
    assert_eq!(forecast_load(format_end_offsets(&[10, 10]) + &format_end_offsets(&[40, 20]), &[]).before, [0.75, 0.25]);
    assert_eq!(forecast_load(load_sample("consumer-groups-describe-inactive"), &[]).basis, LoadBasis::Even);

    let mut keys: Vec<_> = (0..600).map(|id| (format!("k{id}"), 1)).collect();
    keys.push(("whale".into(), 400));
    let counted = forecast_load(load_sample("get-offsets-latest"), &keys);
    assert_eq!((counted.basis, counted.hot_keys.len(), counted.hot_keys[0].share), (LoadBasis::KeyCounts, 1, 0.4));

    // Partition 3 has 96,420 of 183,037 offsets, and this key is all of its dump.
    let dump: String = (96_390..96_420).map(|offset| format_dump_line(3, offset, "listing-1006", false)).collect();
    let sampled = forecast_load(load_sample("get-offsets-latest") + &dump, &[]);
    assert_eq!(sampled.after[sampled.hot_keys[0].after as usize], 96420.0 / 183037.0);
}

#[test]
fn warns_of_conflicting_offsets_and_of_a_hot_key_bottleneck() {
    let forecast_with_hot_key = |ends: &[u64], hot_key_records: u32| {
        let keys: Vec<_> =
            (0..600).map(|id| (format!("k{id}"), 2)).chain([("whale".into(), hot_key_records)]).collect();
        run_forecast(json!({ "paste": format_end_offsets(ends), "to": 8 }), &keys).forecast
    };
    let even = forecast_with_hot_key(&[1000; 4], 2);
    assert!(!describe_load(&even).text.contains("disagree") && describe_bottleneck(&even.load).is_none());
    assert!(
        describe_load(&forecast_with_hot_key(&[100, 100, 9000, 100], 2))
            .text
            .contains("by them the busiest is 2, with 97%")
    );
    assert!(
        describe_bottleneck(&forecast_with_hot_key(&[1000; 4], 1200).load)
            .unwrap()
            .contains("one key is 50% of the traffic")
    );
}

#[test]
fn estimates_catch_up_time_from_a_rate_or_two_readings() {
    // Each of 4 partitions takes 25 records a second, so partition 2 assigns offset 1,000 after 40 seconds.
    let given = run_forecast(json!({ "paste": format_end_offsets(&[1000, 1000]), "to": 4, "rate": 100 }), &[])
        .forecast
        .catch_up;
    let waits: Vec<_> = given.partitions.iter().map(|wait| (wait.partition, wait.must_pass, wait.seconds)).collect();
    assert_eq!(waits, [(2, 999, Some(40)), (3, 999, Some(40))]);
    let two_readings = json!({ "paste": format_end_offsets(&[500, 500]) + &format_end_offsets(&[1000, 1000]), "to": 4, "secondsBetween": 10 });
    assert_eq!(run_forecast(two_readings, &[]).forecast.catch_up.partitions, given.partitions);
}

#[test]
fn forecasts_a_sample_dump_and_states_its_assumptions() {
    let forecast = run_forecast(json!({ "paste": load_sample("kcat-format"), "to": 24 }), &[]).forecast;
    assert_eq!(
        (forecast.from, forecast.keys, forecast.traffic, forecast.risk.documents.len()),
        (6, Some(9), Some(12), 9)
    );
    assert!(describe_movement(&forecast).assumptions[0].contains("No paste says so"));
    for document in &forecast.risk.documents {
        let expected = if document.before == document.after { RiskStatus::Safe } else { RiskStatus::Refused };
        assert_eq!(document.status, if document.key == "listing-1010" { RiskStatus::Deleted } else { expected });
    }
    assert_eq!(
        [0.0, 0.0001, 0.083, 0.5, 2.0 / 3.0, 0.996, 0.99999, 1.0].map(format_share),
        ["0%", "under 0.1%", "8.3%", "50%", "67%", "99.6%", "over 99.9%", "100%"]
    );
}
