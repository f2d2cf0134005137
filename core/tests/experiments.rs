//! Checks trials, sweeps and hash schemes against recorded runs and published values.

mod support;

use partition_lab_core::Client;
use partition_lab_core::experiment::{ExperimentRunner, Fix, FixVerdict, HashScheme, ResizeSweep, Stress, StressSet};
use partition_lab_core::random::Random;
use serde_json::json;
use support::{as_array, read_vectors};

fn create_runner(from: u32, to: u32) -> ExperimentRunner {
    ExperimentRunner::new(from, to, Client::Java).unwrap()
}

#[test]
fn scores_match_results_recorded_from_opensearch() {
    let vectors = read_vectors("fix-experiments");
    let mut runner = create_runner(6, 24);
    for (fix, stresses, name) in [
        ("external-gte", "", "external_gte"),
        ("no-versions", "", "unversioned"),
        ("no-versions", "lag", "unversioned_lag"),
        ("upsert", "", "upsert_switch"),
        ("wait", "", "wait"),
        ("replay", "", "replay_ascending"),
        ("replay", "lag", "replay_descending"),
        ("replay-unversioned", "", "replay_unversioned_ascending"),
        ("replay-unversioned", "lag", "replay_unversioned_descending"),
        ("new-topic", "", "new_topic_same_index_next_round"),
        ("new-topic-and-index", "", "new_topic_new_index_alias"),
        ("source-version", "lag", "source_version_lag"),
        ("source-version", "expired", "source_version_lag_after_gc"),
        ("source-version", "rebuild", "replay_source_version_tombstones_purged"),
        ("row-counter-later", "", "row_counter_retrofit"),
        ("log-position-later", "", "log_position_retrofit"),
        ("timestamp", "lag", "timestamp_lag"),
        ("timestamp", "tied", "timestamp_tie"),
        ("timestamp", "skewed", "timestamp_skew"),
        ("producer-epoch", "lag", "epoch_producer_lag"),
        ("producer-epoch", "lag,odd", "epoch_producer_lag"),
        ("sink-epoch", "lag", "epoch_sink_lag"),
        ("pad-new", "", "pad_new"),
        ("pad-new", "odd", "pad_new"),
        ("pad-all", "odd", "pad_all"),
    ] {
        let (fix, stresses) = (fix.parse().unwrap(), stresses.parse().unwrap());
        let (to, score) =
            (runner.create_trial(fix, stresses).target_count(), runner.compute_score(fix, stresses).unwrap());
        let recorded = as_array(&vectors["results"])
            .iter()
            .find(|run| run["name"] == name && run["partitions_after"] == to)
            .unwrap();
        assert_eq!(
            json!([score.audit.stale, score.audit.ghosts, score.audit.missing, score.filler_count]),
            json!([
                recorded["stale_docs"],
                recorded["ghost_docs"],
                recorded["missing_docs"],
                recorded["padding_records"].as_u64().unwrap_or(0)
            ]),
            "{name} under {stresses}"
        );
    }
}

#[test]
fn each_fix_has_its_expected_verdict_and_failing_stresses() {
    use FixVerdict::{Conditional, Prevents, Repairs, Trap};
    let mut runner = create_runner(6, 24);
    let actual = Fix::ALL.map(|fix| {
        let evaluation = runner.evaluate_fix(fix).unwrap();
        (fix.name(), evaluation.verdict, evaluation.failing_stresses.to_string())
    });
    let expected = [
        ("nothing", Trap, ""),
        ("external-gte", Trap, ""),
        ("no-versions", Trap, "lag"),
        ("upsert", Trap, ""),
        ("wait", Trap, ""),
        ("replay", Trap, ""),
        ("replay-unversioned", Trap, "lag"),
        ("new-topic", Trap, ""),
        ("new-topic-and-index", Repairs, "again"),
        ("source-version", Prevents, ""),
        ("row-counter-later", Trap, ""),
        ("log-position-later", Prevents, ""),
        ("timestamp", Conditional, "tied,skewed"),
        ("producer-epoch", Conditional, "late"),
        ("sink-epoch", Trap, "lag"),
        ("pad-new", Conditional, "late,odd,again"),
        ("pad-all", Conditional, "late,again"),
    ];
    assert_eq!(actual, expected.map(|(name, verdict, stresses)| (name, verdict, stresses.to_owned())));
    assert_eq!(create_runner(6, 7).evaluate_fix(Fix::PadNew).unwrap().verdict, Trap);
}

#[test]
fn a_reconfigured_runner_matches_a_new_runner() {
    let mut reused_runner = create_runner(6, 24);
    for (from, to, client) in
        [(6, 24, Client::Java), (6, 7, Client::Java), (5, 7, Client::Java), (5, 7, Client::Sarama)]
    {
        reused_runner.set_parameters(from, to, client).unwrap();
        assert!(reused_runner.set_parameters(from, from, client).is_err());
        let mut new_runner = ExperimentRunner::new(from, to, client).unwrap();
        assert_eq!(reused_runner.evaluate_fix(Fix::PadNew), new_runner.evaluate_fix(Fix::PadNew));
        assert_eq!(
            reused_runner.compute_score(Fix::Nothing, StressSet::EMPTY),
            new_runner.compute_score(Fix::Nothing, StressSet::EMPTY)
        );
    }
}

#[test]
fn the_source_version_has_only_harmless_conflicts_under_lag() {
    let metrics = create_runner(6, 24).compute_score(Fix::SourceVersion, Stress::Lag.into()).unwrap().metrics;
    assert_eq!((metrics.harmless_conflicts(), metrics.harmful_conflicts), (758, 0));
}

#[test]
fn names_round_trip_and_unknown_names_are_rejected() {
    assert_eq!(Fix::ALL.map(|fix| fix.name().parse()), Fix::ALL.map(Ok));
    assert_eq!("again, lag".parse::<StressSet>().unwrap().to_string(), "lag,again");
    let error = "lag,fire".parse::<StressSet>().unwrap_err();
    assert_eq!((error.category, &*error.name), ("stress", "fire"));
    assert_eq!(error.valid_names, ["lag", "expired", "tied", "skewed", "late", "odd", "again", "rebuild"]);
}

#[test]
fn sweep_points_match_the_reference_runs() {
    let sweep = ResizeSweep::new(6, Client::Java).unwrap();
    for run in as_array(&read_vectors("incident-reference")["runs"]) {
        let point = sweep.compute_point(run["partitions_after"].as_u64().unwrap() as u32).unwrap();
        assert_eq!(
            json!([
                point.moved_count,
                point.moved_count - point.moved_to_new_count,
                point.audit.stale,
                point.audit.ghosts
            ]),
            json!([run["moved_keys"], run["moved_between_old_partitions"], run["stale_docs"], run["ghost_docs"]])
        );
    }
    assert_eq!(
        sweep.compute_point(129).unwrap_err().to_string(),
        "to: 129 is past the limit of 128 partitions on the plot"
    );
    assert!(sweep.compute_point(6).unwrap_err().to_string().contains("already has 6"));
}

/// The values in Guava's `HashingTest`, for keys 0 to 19 and 100 buckets.
#[test]
fn jump_hashing_matches_guava() {
    let expected = [0, 55, 62, 8, 45, 59, 86, 97, 82, 59, 73, 37, 17, 56, 86, 21, 90, 37, 38, 83];
    assert!((0..20).map(|key| HashScheme::Jump.select_partition(key, 1, 100)).eq(expected));
}

#[test]
fn each_scheme_moves_its_exact_fraction() {
    let expected = [
        (6, 7, [857, 143, 83]),
        (6, 8, [750, 250, 167]),
        (6, 12, [500; 3]),
        (6, 24, [750; 3]),
        (24, 25, [960, 40, 21]),
    ];
    for (from, to, per_mille) in expected {
        for (scheme, per_mille) in HashScheme::ALL.into_iter().zip(per_mille) {
            let (numerator, denominator) = scheme.compute_moved_fraction(from, to);
            assert_eq!(
                (numerator * 2000 + denominator) / (2 * denominator),
                per_mille,
                "{scheme:?} from {from} to {to}"
            );
            let mut random = Random::new(1, 0);
            let hashes = (0..20_000).map(|_| random.bits());
            let moved_count = hashes
                .filter(|&hash| scheme.select_partition(hash, from, from) != scheme.select_partition(hash, from, to))
                .count();
            assert!((moved_count as u64 / 20).abs_diff(per_mille) <= 10, "{scheme:?} from {from} to {to}");
        }
    }
}

#[test]
fn jump_and_linear_hashing_damage_every_moved_key() {
    let modulo = HashScheme::Modulo.run_workload(6, 7, Client::Java).unwrap();
    assert_eq!((modulo.moved_count, modulo.audit.stale, modulo.audit.ghosts), (866, 305, 41));
    for scheme in [HashScheme::Jump, HashScheme::Linear] {
        for (to, expected_range) in [(7, 50..180), (24, 700..800)] {
            let result = scheme.run_workload(6, to, Client::Java).unwrap();
            assert!(expected_range.contains(&result.moved_count), "{scheme:?} to {to}");
            let new_partition_key_count: u32 = result.key_counts[6..].iter().sum();
            assert_eq!(result.moved_to_new_count, new_partition_key_count, "{scheme:?} to {to}");
            assert_eq!(
                (new_partition_key_count, result.audit.wrong_count()),
                (result.moved_count, result.moved_count),
                "{scheme:?} to {to}"
            );
        }
    }
}

#[test]
fn a_verdict_agrees_with_the_score_of_its_trial() {
    let mut runner = create_runner(6, 24);
    for (fix, stresses, label, wrong_count) in [
        (Fix::SourceVersion, "", "prevents", 0),
        (Fix::SourceVersion, "expired", "fails here", 74),
        (Fix::Timestamp, "lag", "conditional", 0),
        (Fix::Timestamp, "skewed", "fails here", 250),
        (Fix::NoVersions, "", "trap under lag", 0),
        (Fix::NoVersions, "lag", "trap", 758),
        (Fix::NewTopic, "rebuild", "passes here", 0),
    ] {
        let verdict = runner.compute_verdict(fix, stresses.parse().unwrap()).unwrap();
        assert_eq!((verdict.label(), verdict.score.audit.wrong_count()), (label, wrong_count), "{fix:?} {stresses}");
    }
    let verdict = runner.compute_verdict(Fix::SourceVersion, Stress::Rebuild.into()).unwrap();
    assert_eq!(verdict.classify(), FixVerdict::Conditional);
}

#[test]
fn a_stress_is_described_for_the_counts_of_its_trial() {
    for (from, to, target_count, expected) in [
        (6, 24, 7, "24 is a multiple of 6, so the topic grows to 7 partitions instead."),
        (12, 18, 18, "18 is already not a multiple of 12, so the count is unchanged."),
        (1, 4, 4, "Every count is a multiple of 1, so the count is unchanged."),
    ] {
        let trial = create_runner(from, to).create_trial(Fix::Nothing, "odd,again".parse().unwrap());
        assert_eq!((trial.target_count(), &*trial.describe_stress(Stress::NotAMultiple)), (target_count, expected));
        let second_resize = format!("from {target_count} to {} partitions", 2 * target_count);
        assert!(trial.describe_stress(Stress::SecondResize).contains(&second_resize));
    }
}

#[test]
fn a_second_resize_past_the_drawn_limit_is_scored() {
    let audit = create_runner(6, 200).compute_score(Fix::PadAll, Stress::SecondResize.into()).unwrap().audit;
    assert_eq!((audit.stale, audit.ghosts), (385, 67));
}
