//! A synthetic topic. Its keys go through the real partitioner, so its pastes are consistent with each other.

use partition_lab_core::Client;
use partition_lab_core::random::Random;

use super::form::{Field, Form, Paste};

const PARTITION_COUNT: u32 = 12;
/// The partition count of the resized example before its resize.
const EARLIER_PARTITION_COUNT: u32 = 6;
const KEY_COUNT: u32 = 2000;

fn format_key(id: u32) -> String {
    format!("seller-{}", 1000 + id)
}

/// One hot key, and a long tail.
fn compute_daily_records(id: u32) -> u32 {
    if id == 0 { 9000 } else { 20 + 600 / (id + 4) }
}

fn compute_partition(id: u32, partition_count: u32) -> usize {
    Client::Java.partition(Some(format_key(id).as_bytes()), partition_count).unwrap_or(0) as usize
}

/// Returns the keys in the format of `uniq -c`.
pub(super) fn build_key_list() -> String {
    (0..KEY_COUNT).map(|id| format!("{:>7} {}\n", compute_daily_records(id), format_key(id))).collect()
}

pub(super) fn build_form(is_resized: bool) -> Form {
    let (mut end_offsets, mut dump, mut random) = ([0u64; PARTITION_COUNT as usize], String::new(), Random::new(1, 0));
    let periods: &[(u32, u64)] =
        if is_resized { &[(EARLIER_PARTITION_COUNT, 700), (PARTITION_COUNT, 30)] } else { &[(PARTITION_COUNT, 730)] };
    for &(count, days) in periods {
        for id in 0..KEY_COUNT {
            end_offsets[compute_partition(id, count)] += u64::from(compute_daily_records(id)) * days;
        }
        for _ in 0..120 {
            let id = random.below(150);
            let (partition, key, value_size) = (compute_partition(id, count), format_key(id), 180 + random.below(90));
            dump += &format!("{partition}\t{}\t{}\t{key}\t{value_size}\n", end_offsets[partition], key.len());
            end_offsets[partition] += 1;
        }
    }

    let mut topic = format!(
        "Topic: listings\tPartitionCount: {PARTITION_COUNT}\tReplicationFactor: 3\tConfigs: min.insync.replicas=2,cleanup.policy=delete\n"
    );
    let mut group = String::from(
        "GROUP    TOPIC     PARTITION  CURRENT-OFFSET  LOG-END-OFFSET  LAG    CONSUMER-ID  HOST        CLIENT-ID\n",
    );
    for (id, end) in end_offsets.into_iter().enumerate() {
        let [leader, second, third] = [0, 1, 2].map(|replica| (id + replica) % 3 + 1);
        let brokers = format!("{leader},{second},{third}");
        topic +=
            &format!("\tTopic: listings\tPartition: {id}\tLeader: {leader}\tReplicas: {brokers}\tIsr: {brokers}\n");
        let lag = if id == compute_partition(0, PARTITION_COUNT) { 41_250 } else { random.below(60).into() };
        let (committed, member) = (end - lag, format!("indexer-{id}"));
        group += &format!(
            "indexer  listings  {id:<10} {committed:<15} {end:<15} {lag:<6} {member:<12} /192.0.2.7  indexer\n"
        );
    }

    let mut form = Form::default();
    form.pastes = [group, topic, dump].map(|text| Paste { text, ..Paste::default() }).into();
    form.dependencies = [Some(true), None, Some(false), Some(false), Some(true)];
    form.set_text(Field::To, if is_resized { "12" } else { "18" }.into());
    form.set_text(Field::Rate, (0..KEY_COUNT).map(compute_daily_records).sum::<u32>().to_string());
    form.set_text(Field::RatePeriod, "86400".into());
    form
}
