//! Native benchmarks of a paste, a drill, a seek, and groups with and without replicas.

use divan::Bencher;
use partition_lab_core::parser::cli_output::{PasteOptions, read_paste};
use partition_lab_core::practice::drill::DrillKind;
use partition_lab_core::simulation::TraceOptions;
use partition_lab_core::text::Drill;
use partition_lab_core::{Command, Scenario, Timeline, simulate};

fn main() {
    divan::main();
}

#[divan::bench(args = [1_000, 10_000], max_time = 1)]
fn read_end_offsets(bencher: Bencher, partition_count: u32) {
    let text: String =
        (0..partition_count).map(|partition| format!("orders:{partition}:{}\n", partition * 7919)).collect();
    bencher.bench_local(|| read_paste(&text, &PasteOptions::default()).unwrap());
}

#[divan::bench(max_time = 1)]
fn generate_one_drill_of_each_kind(bencher: Bencher) {
    let mut seeds = 0..;
    bencher.bench_local(|| {
        DrillKind::ALL.into_iter().zip(&mut seeds).map(|(kind, seed)| Drill::new(kind, seed)).collect::<Vec<_>>()
    });
}

#[divan::bench(args = [100_000, 1_000_000], max_time = 1)]
fn seek_among_records(bencher: Bencher, record_count: u32) {
    let commands = vec![Command::rounds(1000, record_count / 100_000); 100];
    let mut timeline = Timeline::from_scenario(
        &Scenario::new(24, commands),
        TraceOptions { history: true, ..TraceOptions::default() },
    )
    .unwrap();
    bencher.bench_local(|| timeline.seek((timeline.position().command_index + 37) % 101));
}

#[divan::bench(args = ["", r#""brokers": 6,"#], max_time = 2)]
fn consume_a_million_records(bencher: Bencher, brokers: &str) {
    let scenario = Scenario::from_json(&format!(
        r#"{{ "version": 1, "partitions": 24, {brokers} "groups": [{{ "consumers": 8 }}],
            "commands": [{{ "op": "rounds", "keys": 1000, "count": 1000 }}, {{ "op": "consume" }}] }}"#
    ));
    let scenario = scenario.unwrap();
    bencher.bench_local(|| simulate(&scenario).unwrap());
}
