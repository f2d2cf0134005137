//! Compares `Remap` with partitioning each key separately, and with the closed form.

use std::collections::BTreeMap;

use partition_lab_core::analysis::movement::MovementShares;
use partition_lab_core::analysis::{KeyLoad, KeyMovement, KeySet, LineSplitter, Remap, TrafficDistribution};
use partition_lab_core::scene::flows::{COLUMN_WIDTH, FlowDiagram};
use partition_lab_core::scene::placements::KeyPlacements;
use partition_lab_core::{Client, Encoding, limits};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn hash_item_keys(client: Client, count: u32) -> KeySet {
    let file: String = (0..count).map(|number| format!("item-{number}\n")).collect();
    KeySet::from_lines(client, file.as_bytes()).unwrap()
}

#[test]
fn reference_incidents_move_the_recorded_key_counts() {
    let keys = hash_item_keys(Client::Java, 1000);
    let remap = |to| Remap::compute(&keys, 6, to).unwrap();
    assert_eq!([24, 12, 7].map(|to| remap(to).moved().keys), [758, 506, 866]);
    assert_eq!([24, 12, 7].map(|to| remap(to).amount(KeyMovement::BetweenOld).keys), [0, 0, 726]);
}

fn proptest_config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(proptest_config(60))]

    #[test]
    fn totals_loads_and_flows_match_partitioning_each_key(
        client in select(&Client::ALL),
        (from, to) in select(&[4u32, 64, 10_000]).prop_flat_map(|max| (1..=max, 1..=max)),
        rows in vec((0..200u32, any::<u32>()), 300),
        is_weighted: bool,
    ) {
        let mut keys = KeySet::new(client);
        let mut expected = BTreeMap::<_, KeyLoad>::new();
        for (index, (number, weight)) in rows.into_iter().enumerate() {
            let (key, weight) = (format!("k{number}"), if is_weighted && index >= 5 { weight } else { 1 });
            keys.push_weighted(key.as_bytes(), weight).unwrap();
            let pair = [from, to].map(|count| client.partition(Some(key.as_bytes()), count).unwrap());
            *expected.entry(pair).or_default() += KeyLoad { keys: 1, traffic: weight.into() };
        }
        let sum_where = |predicate: &dyn Fn(u32, u32) -> bool| {
            let matching = expected.iter().filter(|(pair, _)| predicate(pair[0], pair[1]));
            matching.fold(KeyLoad::default(), |sum, (_, &load)| sum + load)
        };

        let (remap, flows) = Remap::compute_with_flows(&keys, from, to).unwrap();
        assert!(flows.iter().map(|flow| ([flow.before, flow.after], flow.amount)).eq(expected.clone()));
        assert_eq!(remap.amount(KeyMovement::Stays), sum_where(&|before, after| before == after));
        assert_eq!(remap.amount(KeyMovement::ToNew), sum_where(&|before, after| after >= from || before >= to));
        assert_eq!(remap.total(), sum_where(&|_, _| true));
        for flow in flows.iter().take(20) {
            assert_eq!(remap.before[flow.before as usize], sum_where(&|before, _| before == flow.before));
            assert_eq!(remap.after[flow.after as usize], sum_where(&|_, after| after == flow.after));
        }
    }
}

#[test]
fn large_key_set_approximates_the_closed_form() {
    let keys = hash_item_keys(Client::Java, 50_000);
    for (from, to) in [(6, 24), (6, 12), (6, 7), (24, 25), (12, 8), (5, 5), (1, 9), (9_999, 10_000)] {
        let (remap, shares) = (Remap::compute(&keys, from, to).unwrap(), MovementShares::new(from, to));
        for (movement, share) in KeyMovement::ALL.into_iter().zip([shares.stay, shares.to_new, shares.between_old]) {
            assert!(
                remap.amount(movement).keys.abs_diff(50_000 * share / shares.whole) < 500,
                "{from} to {to}: {movement:?}"
            );
        }
    }
}

/// Returns up to `max_count` pairs of a key and its line terminator. Each key has at most one of `max_lengths` characters.
fn key_lines(max_count: usize, max_lengths: &'static [usize]) -> impl Strategy<Value = Vec<(String, &'static str)>> {
    let key = select(max_lengths).prop_flat_map(|max| vec(select(&['a', '7', ' ', 'é', '鍵']), 1..=max));
    vec((key.prop_map(String::from_iter), select(&["\n", "\n", "\r\n", "\n\n", "\r\n\r\n"])), 0..max_count)
}

proptest! {
    #![proptest_config(proptest_config(200))]

    #[test]
    fn line_terminators_and_chunk_boundaries_do_not_change_the_keys(
        client in select(&Client::ALL),
        prefix in select(&["", "\u{feff}", "\r\n"]),
        // Many short keys take the path that hashes in batches.
        lines in prop_oneof![7 => key_lines(40, &[3, 30, 200]), 1 => key_lines(900, &[2, 9])],
        has_final_newline: bool,
        chunk_lengths in vec(prop_oneof![0..2usize, 0..500usize], 0..400),
    ) {
        let (mut expected, mut file) = (KeySet::new(client), String::from(prefix));
        for (key, terminator) in &lines {
            expected.push(key.as_bytes()).unwrap();
            file.extend([key.as_str(), terminator]);
        }
        let mut rest = if has_final_newline { &file } else { file.trim_end_matches('\n') }.as_bytes();
        assert_eq!(KeySet::from_lines(client, rest).unwrap(), expected);

        let (mut keys, mut splitter) = (KeySet::new(client), LineSplitter::default());
        for length in chunk_lengths.into_iter().chain([usize::MAX]) {
            keys.feed(&mut splitter, rest.split_off(..rest.len().min(length)).unwrap()).unwrap();
        }
        keys.feed(&mut splitter, b"\n").unwrap();
        assert_eq!(keys, expected);
    }
}

#[test]
fn empty_key_is_counted_only_if_the_client_hashes_it() {
    for (client, hashed) in [(Client::Java, 1), (Client::Librdkafka, 0)] {
        let mut keys = KeySet::new(client);
        keys.push(b"").unwrap();
        assert_eq!((Remap::compute(&keys, 6, 24).unwrap().total().keys, keys.undecided_count()), (hashed, 1 - hashed));
    }
}

#[test]
fn limit_errors_name_the_field_and_the_limit() {
    let get_error = |from, to| Remap::compute(&KeySet::default(), from, to).unwrap_err().to_string();
    assert_eq!(get_error(6, 10_001), "to: 10,001 is past the limit of 10,000 partitions");
    assert_eq!(get_error(0, 6), "from: expected at least 1 partition, got 0");

    let mut longest = vec![b'x'; limits::KEY_BYTES.max as usize];
    longest.extend(b"\r\n");
    assert_eq!(KeySet::from_lines(Client::Java, &longest).unwrap().hashes().len(), 1);
    longest.insert(0, b'x');
    assert_eq!(KeySet::from_lines(Client::Java, &longest).unwrap_err().limit, limits::KEY_BYTES);
}

#[test]
fn flow_diagram_conserves_traffic_and_keeps_ribbons_inside_columns() {
    for (traffic, from, to) in [
        (TrafficDistribution::Even, 6, 24),
        (TrafficDistribution::Skewed, 24, 25),
        (TrafficDistribution::Skewed, 10_000, 9_999),
        (TrafficDistribution::Even, 1, 1),
    ] {
        let mut keys = KeySet::new(Client::Java);
        keys.extend_sample(400, traffic).unwrap();
        keys.extend_sample(1000, traffic).unwrap();
        assert_eq!(keys.hashes(), hash_item_keys(Client::Java, 1000).hashes());
        assert_eq!(keys.weight(0) / keys.weight(9), if traffic == TrafficDistribution::Skewed { 10 } else { 1 });

        let flows = FlowDiagram::new(&keys, from, to).unwrap();
        assert!(flows.before.len() <= 32);
        for (movement, row) in
            KeyMovement::ALL.into_iter().flat_map(|movement| [(movement, &flows.before), (movement, &flows.after)])
        {
            assert_eq!(
                row.iter().map(|load| load[movement as usize]).sum::<u64>(),
                flows.remap.amount(movement).traffic
            );
        }
        for ribbon in &flows.ribbons {
            assert!(
                [&ribbon.before, &ribbon.after].iter().all(|end| end.start / COLUMN_WIDTH == end.end / COLUMN_WIDTH)
            );
            assert!(ribbon.before.len().abs_diff(ribbon.after.len()) <= 1);
            assert!(
                ribbon.movement != KeyMovement::Stays
                    || ribbon.before.start / COLUMN_WIDTH == ribbon.after.start / COLUMN_WIDTH
            );
        }
    }
}

/// KafkaJS issue 1154 reported the first and third.
#[test]
fn key_inspector_groups_clients_by_hash() {
    let placements = KeyPlacements::new("TT0124", Encoding::String, 15, 15).unwrap();
    let get_partition = |client| {
        placements
            .client_groups
            .iter()
            .find(|agreement| agreement.clients.contains(&client))
            .unwrap()
            .hash_and_partitions
            .unwrap()[1]
    };
    assert_eq!([Client::Kafkajs, Client::Sarama, Client::Librdkafka].map(get_partition), [10, 2, 9]);
    assert_eq!(
        placements.client_groups.iter().map(|agreement| agreement.clients.len()).sum::<usize>(),
        Client::ALL.len()
    );
    assert_eq!(placements.count_moving_clients(), 0);
    assert_eq!(KeyPlacements::new("a", Encoding::String, 1, 2).unwrap().count_distinct_partitions(), 1);
}
