//! Native benchmarks of key hashing, remapping, simulation and fix evaluation.

use divan::Bencher;
use divan::counter::ItemsCount;
use partition_lab_core::analysis::{KeySet, Remap};
use partition_lab_core::experiment::{ExperimentRunner, Fix};
use partition_lab_core::{Client, Command, Scenario, simulate};

const MILLION: u32 = 1_000_000;

fn main() {
    divan::main();
}

fn generate_key_file() -> Vec<u8> {
    (0..MILLION).flat_map(|number| format!("item-{number}\n").into_bytes()).collect()
}

#[divan::bench(args = [Client::Java, Client::Librdkafka, Client::Sarama, Client::KafkajsLegacy], max_time = 1)]
fn hash_a_million_lines(bencher: Bencher, client: Client) {
    let file = generate_key_file();
    bencher.counter(ItemsCount::new(MILLION)).bench_local(|| KeySet::from_lines(client, &file).unwrap());
}

#[divan::bench(args = [(6, 24), (9_999, 10_000)], max_time = 1)]
fn remap_a_million_hashes(bencher: Bencher, (from, to): (u32, u32)) {
    let keys = KeySet::from_lines(Client::Java, &generate_key_file()).unwrap();
    bencher.counter(ItemsCount::new(MILLION)).bench_local(|| Remap::compute(&keys, from, to).unwrap());
}

#[divan::bench(args = [1_000, 50_000], max_time = 1)]
fn simulate_a_million_records(bencher: Bencher, keys: u32) {
    let scenario =
        Scenario::new(6, vec![Command::rounds(keys, MILLION / keys - 1), Command::grow(24), Command::rounds(keys, 1)]);
    bencher.counter(ItemsCount::new(MILLION)).bench_local(|| simulate(&scenario).unwrap());
}

#[divan::bench(max_time = 1)]
fn evaluate_every_fix() -> usize {
    let mut runner = ExperimentRunner::new(6, 24, Client::Java).unwrap();
    Fix::ALL.into_iter().filter(|&fix| runner.evaluate_fix(fix).is_ok()).count()
}
