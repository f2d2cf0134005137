//! Compares the sizing calculation with worked examples and with the simulator.

mod support;

use partition_lab_core::analysis::sizing::{SizingConstraint, SizingInput, estimate_empty_partitions};

#[test]
fn high_rate_is_bound_by_consumer_throughput() {
    let demand = SizingInput {
        rate: 500_000,
        partition_rate: 25_000,
        consumer_rate: 10_000,
        hot_permille: 0,
        ..SizingInput::default()
    };
    let sizing = demand.compute_sizing(1).unwrap();
    assert_eq!((sizing.for_writing, sizing.for_reading, sizing.bound), (20, 50, SizingConstraint::Reading));
    assert_eq!((sizing.with_headroom, sizing.partitions), (75, 84));
}

#[test]
fn hot_key_raises_the_count_until_it_exceeds_partition_capacity() {
    let demand = SizingInput { rate: 5_000, consumer_rate: 1_000, hot_permille: 150, ..SizingInput::default() };
    // The hot key's 750 records per second leave capacity for 250 of the other 4,250.
    assert_eq!(
        demand.compute_sizing(1).map(|sizing| (sizing.for_skew, sizing.bound)),
        Ok((Some(17), SizingConstraint::Skew))
    );
    assert_eq!(demand.compute_sizing(10).unwrap().for_skew, None);
    assert_eq!(SizingInput { keys: 4, hot_permille: 0, ..demand }.compute_sizing(1).unwrap().for_skew, None);
}

#[test]
fn costs_scale_with_partition_count() {
    let costs = SizingInput { rate: 100, groups: 30, brokers: 6, ..SizingInput::default() }.estimate_costs(200);
    assert_eq!(
        (costs.positions, costs.replicas_per_broker, costs.files_per_broker, costs.elections),
        (6_000, 100, 300, 34)
    );
    assert_eq!((costs.downstream_files_per_day, costs.downstream_file_bytes), (57_600, 150_000));
    assert_eq!(costs.recovery_bytes, 4_320_000_000);
}

#[test]
fn estimates_empty_partitions() {
    assert_eq!(
        [(12, 12), (1, 15), (100, 100), (1_000_000_000_000, 9), (5, 1)]
            .map(|(keys, count)| estimate_empty_partitions(keys, count)),
        [4, 14, 37, 0, 0]
    );
}

#[test]
fn validates_fields_and_does_not_overflow_at_limits() {
    for extremes in 0..1u32 << SizingInput::FIELDS.len() {
        let mut demand = SizingInput::default();
        for (index, (_, field, min, limit)) in SizingInput::FIELDS.into_iter().enumerate() {
            *field(&mut demand) = if extremes >> index & 1 == 1 { limit.max } else { min };
        }
        assert_eq!(demand.compute_sizing(100).is_ok(), demand.replication_factor <= demand.brokers);
    }
    let error = SizingInput { brokers: 2, ..SizingInput::default() }.compute_sizing(1).unwrap_err();
    assert_eq!(error.to_string(), "replication: expected at most 2, the number of brokers, got 3");
    assert_eq!(SizingInput { consumer_rate: 0, ..SizingInput::default() }.compute_sizing(1).unwrap_err().path, "speed");
}

#[test]
fn simulated_lag_is_bounded_only_at_the_count_that_allows_for_skew() {
    let sizing = SizingInput { rate: 200, consumer_rate: 40, hot_permille: 150, ..SizingInput::default() }
        .compute_sizing(1)
        .unwrap();
    let simulate_count = |count: u64| {
        let traffic =
            serde_json::json!({ "op": "traffic", "seconds": 30, "rate": 200, "keys": 3000, "hotPercent": 15 });
        let group = serde_json::json!({ "consumers": count, "speed": 40, "commit": "each" });
        support::run_scenario(
            serde_json::json!({ "version": 1, "partitions": count, "groups": [group], "commands": [traffic] }),
        )
    };
    support::assert_condition(&simulate_count(sizing.partitions), "maxLag < 40");
    support::assert_condition(&simulate_count(sizing.for_reading + 1), "maxLag > 400");
}
