//! Parses each recorded sample, unmodified and with the distortions that copying introduces.

use partition_lab_core::parser::cli_output::{
    OffsetKind, PasteOptions, PastedPartition, PastedTopic, read_paste, read_pastes,
};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::{SAMPLES, assert_has_message, load_sample, parse_paste, proptest_config};

const STARTS: [u64; 6] = [1200, 0, 950, 41000, 0, 310];
const ENDS: [u64; 6] = [18450, 17210, 16980, 96420, 15875, 18102];
const COMMITTED: [Option<u64>; 6] = [Some(18450), Some(17198), Some(16980), Some(71305), None, Some(18060)];
const LAGS: [Option<u64>; 6] = [Some(0), Some(12), Some(0), Some(25115), None, Some(42)];
const LEADERS: [u32; 6] = [1, 2, 3, 1, 2, 3];
const REPLICAS: [[u32; 3]; 6] = [[1, 2, 3], [2, 3, 1], [3, 1, 2], [1, 3, 2], [2, 1, 3], [3, 2, 1]];
const RECORDS: [(u32, u64, &str, Option<u32>); 12] = [
    (3, 96413, "listing-1006", Some(120)),
    (3, 96417, "listing-1006", Some(125)),
    (3, 96418, "listing-1013", Some(340)),
    (3, 96419, "listing-1006", Some(119)),
    (0, 18447, "listing-1010", Some(89)),
    (0, 18448, "listing-1010", None),
    (0, 18449, "eu:listing:7", Some(180)),
    (5, 18100, "listing-1002", Some(99)),
    (5, 18101, "café 12", Some(64)),
    (1, 17209, "listing-1001", Some(210)),
    (4, 15874, "listing-1004", Some(560)),
    (2, 16979, "listing-1011", Some(75)),
];

fn parse_topic(name: &str) -> PastedTopic {
    let mut result = parse_paste(&load_sample(name));
    assert_eq!((result.topics.len(), &result.problems[..]), (1, &[][..]));
    result.topics.remove(0)
}

fn collect_column<T>(topic: &PastedTopic, get: impl Fn(&PastedPartition) -> T) -> Vec<T> {
    topic.partitions.iter().map(get).collect()
}

#[test]
fn bare_offsets_default_to_end_offsets_with_a_notice() {
    for name in ["get-offsets-latest", "kcat-query"] {
        let topic = parse_topic(name);
        assert_eq!((topic.name.as_deref(), topic.partition_count), (Some("listings"), None));
        assert_eq!(collect_column(&topic, |row| (row.start_offset, row.end_offset)), ENDS.map(|end| (None, Some(end))));
        assert_has_message(&parse_paste(&load_sample(name)).notices, "read as end offsets");
    }
    let options = PasteOptions { offsets: Some(OffsetKind::Start), ..PasteOptions::default() };
    let starts = read_paste(&load_sample("get-offsets-earliest"), &options).unwrap();
    let rows = collect_column(&starts.topics[0], |row| (row.start_offset, row.end_offset));
    assert_eq!((rows, starts.notices), (STARTS.map(|start| (Some(start), None)).into(), vec![]));
}

#[test]
fn parses_group_commits_lags_and_owners_with_dash_as_none() {
    let topic = parse_topic("consumer-groups-describe");
    assert_eq!(collect_column(&topic, |row| row.end_offset.unwrap()), ENDS);
    assert_eq!(collect_column(&topic, |row| row.committed_offset), COMMITTED);
    assert_eq!(collect_column(&topic, |row| row.lag), LAGS);
    let clients = [1, 1, 2, 2, 3, 3].map(|member| format!("consumer-search-indexer-{member}"));
    assert_eq!(collect_column(&topic, |row| row.client_id.clone().unwrap()), clients);
    assert_eq!((topic.groups[0].name.as_deref(), topic.groups[0].members), (Some("search-indexer"), 3));
}

#[test]
fn missing_row_is_a_problem() {
    let result = parse_paste(&load_sample("consumer-groups-describe-inactive"));
    let topic = &result.topics[0];
    let expected = [0, 1, 2, 3, 5].map(|id| (id as u32, Some(ENDS[id]), COMMITTED[id], LAGS[id], None));
    assert_eq!(
        collect_column(topic, |row| (row.id, row.end_offset, row.committed_offset, row.lag, row.client_id.clone())),
        expected
    );
    assert_eq!((topic.partition_count, topic.at_least_partitions, topic.groups[0].members), (None, 6, 0));
    assert_has_message(&result.problems, "no end offset for partition 4");
}

#[test]
fn parses_count_replicas_and_configs() {
    let topic = parse_topic("topics-describe");
    assert_eq!((topic.partition_count, topic.replication_factor, topic.is_compacted()), (Some(6), Some(3), Some(true)));
    assert_eq!((&*topic.configs["cleanup.policy"], &*topic.configs["min.insync.replicas"]), ("compact,delete", "2"));
    assert_eq!(
        collect_column(&topic, |row| (row.leader.unwrap(), row.end_offset)),
        LEADERS.map(|leader| (leader, None))
    );
    assert_eq!(collect_column(&topic, |row| row.replicas.clone().unwrap()), REPLICAS);
    assert_eq!(topic.partitions[3].isr, Some(vec![1, 2]));
    assert_eq!(collect_column(&topic, PastedPartition::is_under_replicated), [false, false, false, true, false, false]);
}

#[test]
fn parses_rpk_offsets_without_topic_name() {
    let topic = parse_topic("rpk-topic-describe");
    assert_eq!(topic.name, None);
    assert_eq!(collect_column(&topic, |row| row.start_offset.unwrap()), STARTS);
    assert_eq!(collect_column(&topic, |row| row.end_offset.unwrap()), ENDS);
    assert_eq!(collect_column(&topic, |row| row.leader.unwrap()), LEADERS);
    assert_eq!(collect_column(&topic, |row| row.leader_epoch.unwrap()), [1, 1, 2, 3, 1, 2]);
    assert_eq!(
        collect_column(&topic, |row| (row.replicas.clone().unwrap(), row.isr.clone())),
        vec![(vec![1, 2, 3], None); 6]
    );
}

#[test]
fn both_dump_formats_parse_to_the_same_records() {
    for name in ["kcat-format", "console-consumer"] {
        let records = parse_topic(name).records.into_iter();
        let actual: Vec<_> = records
            .map(|record| {
                (record.partition, record.offset.unwrap(), record.key.unwrap(), record.value, record.tombstone)
            })
            .collect();
        let format_value = |price: Option<u32>| price.map(|price| format!("{{\"price\": {price}}}"));
        assert_eq!(
            actual,
            RECORDS.map(|(id, offset, key, price)| (id, offset, key.into(), format_value(price), price.is_none()))
        );
    }
}

fn expand_tabs(text: &str) -> String {
    let expand = |line: &str| {
        let cells = line.split('\t').map(String::from);
        cells.reduce(|line, cell| format!("{line}{}{cell}", " ".repeat(8 - line.chars().count() % 8))).unwrap()
    };
    text.lines().map(|line| expand(line) + "\n").collect()
}

fn map_lines(text: &str, transform: fn(&str) -> String) -> String {
    text.lines().map(|line| transform(line) + "\n").collect()
}

type Distortion = fn(&str) -> String;

const DISTORTIONS: [(&str, Distortion); 16] = [
    ("one space for a tab", |text| text.replace('\t', " ")),
    ("four spaces for a tab", |text| text.replace('\t', "    ")),
    ("tab stops", expand_tabs),
    ("trimmed lines", |text| map_lines(text, |line| line.trim().into())),
    ("trailing spaces", |text| map_lines(text, |line| format!("{line}  "))),
    ("indented", |text| map_lines(text, |line| format!("    {line}"))),
    ("colours", |text| map_lines(text, |line| format!("\u{1b}[1;32m{line}\u{1b}[0m"))),
    ("container log", |text| map_lines(text, |line| format!("kafka-1  | {line}"))),
    ("quoted in a reply", |text| map_lines(text, |line| format!("> {line}"))),
    ("log noise", |text| {
        let noise = "[2026-03-01 12:30:45,120] WARN [AdminClient clientId=adminclient-1] Connection to node 3 \
                     (localhost/127.0.0.1:9094) could not be established. (org.apache.kafka.clients.NetworkClient)\n\
                     SLF4J: Class path contains multiple SLF4J bindings.\n%3|1700000000.123|FAIL|rdkafka#consumer-1| down\n\
                     12:30:45\n2026-03-01T12:30:45Z\nSun Mar  1 12:30:45 UTC 2026\n";
        format!("{noise}{}", text.replacen('\n', &format!("\n{noise}"), 3))
    }),
    ("prompts", |text| format!("ana@broker-1:~$ ./check.sh\n{text}\nana@broker-1:~$ \nPS C:\\kafka> ")),
    ("code fence", |text| format!("Here it is:\n```console\n{}\n```\n", text.trim_end())),
    ("no-break spaces", |text| text.replace(' ', "\u{a0}")),
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("no last newline", |text| text.trim_end().into()),
    ("byte-order mark", |text| format!("\u{feff}{text}")),
];

#[track_caller]
fn assert_distortions_are_ignored(name: &str, distortions: &[(&str, Distortion)]) {
    let expected = parse_paste(&load_sample(name));
    let actual = parse_paste(&distortions.iter().fold(load_sample(name), |text, (_, distort)| distort(&text)));
    let labels: Vec<_> = distortions.iter().map(|(label, _)| label).collect();
    assert_eq!((actual.topics, actual.problems), (expected.topics, expected.problems), "{name}: {labels:?}");
}

#[test]
fn single_distortion_does_not_change_the_result() {
    for name in SAMPLES {
        DISTORTIONS.iter().for_each(|&distortion| assert_distortions_are_ignored(name, &[distortion]));
        let expected = parse_paste(&load_sample(name)).topics;
        assert_eq!(parse_paste(&load_sample(name).replace('\n', "\r")).topics, expected, "{name}: CR");
        assert_eq!(parse_paste(&format!("```{}```", load_sample(name).trim())).topics, expected, "{name}: tight fence");
    }
}

/// Returns the name of a sample and its lines in random order.
fn shuffled_sample() -> impl Strategy<Value = (&'static str, Vec<String>)> {
    let split_lines = |name| Vec::from_iter(load_sample(name).lines().map(String::from));
    select(&SAMPLES).prop_flat_map(move |name| (Just(name), Just(split_lines(name)).prop_shuffle()))
}

proptest! {
    #![proptest_config(proptest_config(40))]

    #[test]
    fn combined_distortions_do_not_change_the_result(distortions in subsequence(&DISTORTIONS, 2..=10)) {
        SAMPLES.iter().for_each(|name| assert_distortions_are_ignored(name, &distortions));
    }
}

proptest! {
    #![proptest_config(proptest_config(90))]

    #[test]
    fn line_order_does_not_change_the_result((name, lines) in shuffled_sample()) {
        let parse_sorted = |text: &str| {
            let mut topics = parse_paste(text).topics;
            topics[0].records.sort_by_key(|record| (record.partition, record.offset));
            topics
        };
        assert_eq!(parse_sorted(&lines.join("\n")), parse_sorted(&load_sample(name)));
    }

    #[test]
    fn pastes_merge_in_any_order_separate_or_concatenated(mut names in Just(SAMPLES.to_vec()).prop_shuffle()) {
        names.retain(|name| !name.ends_with("inactive"));
        let get_command = |name: &str| match name {
            "get-offsets-earliest" => "$ kafka-get-offsets.sh --topic listings --time earliest\n",
            "get-offsets-latest" => "$ kafka-get-offsets.sh --topic listings\n",
            "kcat-query" => "$ kcat -Q -t listings:0:-1\n",
            _ => "",
        };
        let texts: Vec<_> = names.iter().map(|name| format!("{}{}", get_command(name), load_sample(name))).collect();
        let options = PasteOptions::default();
        let separate = read_pastes(&texts.iter().map(|text| (&**text, &options)).collect::<Vec<_>>()).unwrap();
        for result in [separate, parse_paste(&texts.concat())] {
            let [topic] = &result.topics[..] else { panic!("{result:#?}") };
            assert_eq!(result.problems, []);
            assert_eq!(collect_column(topic, |row| row.start_offset.unwrap()), STARTS);
            assert_eq!(
                collect_column(topic, |row| (row.end_offset, row.earlier_end_offset)),
                ENDS.map(|end| (Some(end), None))
            );
            assert_eq!(collect_column(topic, |row| row.lag), LAGS);
            assert_eq!(collect_column(topic, |row| row.replicas.clone().unwrap()), REPLICAS);
            assert_eq!((topic.partition_count, topic.records.len()), (Some(6), 12));
        }
    }
}
