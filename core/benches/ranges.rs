//! A million records through an elastic topic, compared with a fixed topic.

use divan::Bencher;
use divan::counter::ItemsCount;
use partition_lab_core::{Scenario, simulate};

fn main() {
    divan::main();
}

/// In each of ten rounds, 100,000 records are written, the topic gains a log, and a group with local state reads them.
#[divan::bench(args = ["fixed", "elastic"], max_time = 2)]
fn write_and_read_a_million_records(bencher: Bencher, topic_kind: &str) {
    let (settings, is_elastic) = if topic_kind == "elastic" { (r#", "elastic": {}"#, true) } else { ("", false) };
    let format_round = |round: u32| {
        let change = if is_elastic {
            format!(r#""split", "range": {round}"#)
        } else {
            format!(r#""grow", "to": {}"#, 7 + round)
        };
        format!(r#"{{ "op": "rounds", "keys": 1000, "count": 100 }}, {{ "op": {change} }}, {{ "op": "consume" }}"#)
    };
    let scenario = Scenario::from_json(&format!(
        r#"{{ "version": 1, "topics": [{{ "name": "orders", "partitions": 6{settings} }}],
            "groups": [{{ "consumers": 4, "sink": "count", "state": "local" }}], "commands": [{}] }}"#,
        (0..10).map(format_round).collect::<Vec<_>>().join(", ")
    ));
    let scenario = scenario.unwrap();
    bencher.counter(ItemsCount::new(1_000_000u32)).bench_local(|| simulate(&scenario).unwrap());
}
