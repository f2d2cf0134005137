//! Topic descriptions: `kafka-topics --describe`, `kcat -L` and the summary sections of `rpk`.

use super::PasteSource::{KcatList, Rpk, TopicsDescribe};
use super::scan::{Fields, Line, is_digits, is_missing, parse_broker_ids, parse_partition_count, parse_partition_id};
use super::{LineResult, PasteParser, PasteResult, PastedPartition};
use crate::prelude::*;

/// Fields are found by label, because copying expands tabs.
const LABELS: [&str; 8] =
    ["topic", "partitioncount", "replicationfactor", "configs", "partition", "leader", "replicas", "isr"];
/// These labels only terminate the preceding value.
const IGNORED_LABELS: [&str; 8] = [
    "topicid",
    "elr",
    "lastknownelr",
    "adding replicas",
    "removing replicas",
    "offline",
    "observers",
    "markedfordeletion",
];

/// Parses a topic line or a partition line of `kafka-topics --describe`.
pub fn parse_kafka_topics_line(parser: &mut PasteParser, line: &Line) -> LineResult {
    let text = Some(line.trimmed()).filter(|text| text.starts_with("Topic:"))?;
    let fields = Fields::parse(text, [LABELS, IGNORED_LABELS].as_flattened(), &[':']);
    let name = fields.get("topic");
    if let Some(count) = fields.first_word("partitioncount") {
        return Some(parse_partition_count(count).and_then(|count| {
            parser.state.add_count(TopicsDescribe, name, count)?;
            let topic = parser.state.topic_mut(TopicsDescribe, name)?;
            topic.replication_factor = fields.first_word("replicationfactor").and_then(|factor| factor.parse().ok());
            topic.configs.extend(parse_configs(fields.get("configs").unwrap_or_default()));
            Ok(())
        }));
    }
    let (id, leader) = (fields.first_word("partition")?, fields.first_word("leader")?);
    let [replicas, isr] = ["replicas", "isr"].map(|label| find_broker_list(&fields, label));
    let row = parse_partition_id(id).and_then(|id| parser.state.partition_mut(TopicsDescribe, name, id));
    Some(row.and_then(|row| set_brokers(row, [Some(leader), replicas, isr])))
}

/// Returns the value of `label`, without any unknown field that follows it.
fn find_broker_list<'a>(fields: &Fields<'a>, label: &str) -> Option<&'a str> {
    fields.get(label)?.split(|c: char| c.is_ascii_alphabetic() || c == '\t').next()
}

/// Parses `a=1,cleanup.policy=compact,delete`. An item with no `=` continues the preceding value.
fn parse_configs(text: &str) -> Vec<(String, String)> {
    let mut configs: Vec<(String, String)> = Vec::new();
    for item in text.split(',') {
        match (item.split_once('='), configs.last_mut()) {
            (Some((name, value)), _) => configs.push((name.trim().into(), value.into())),
            (None, Some((_, value))) => value.extend([",", item]),
            (None, None) => {}
        }
    }
    configs
}

/// Parses the broker ids in `leader`, `replicas` and `isr` into `row`.
pub fn set_brokers(row: &mut PastedPartition, [leader, replicas, isr]: [Option<&str>; 3]) -> PasteResult {
    let (replicas, isr) = (replicas.map(parse_broker_ids).transpose()?, isr.map(parse_broker_ids).transpose()?);
    if let Some(leader) = leader {
        row.offline = is_missing(leader);
        row.leader = if row.offline { None } else { parse_broker_ids(leader)?.first().copied() };
    }
    // rpk sorts the replicas and prints no ISR. Tools that print an ISR list the preferred leader first, so they win.
    if isr.is_some() || row.replicas.is_none() {
        row.replicas = replicas;
    }
    row.isr = isr.or(row.isr.take());
    Ok(())
}

/// Parses a line of `kcat -L`, or a line that `rpk` prints above a table.
pub fn parse_summary_line(parser: &mut PasteParser, line: &Line) -> LineResult {
    let text = line.trimmed();
    let words: Vec<_> = text.split_whitespace().take(7).collect();
    let default_topic = parser.default_topic();
    let (name, state) = (default_topic.as_deref(), &mut *parser.state);
    Some(match words[..] {
        ["topic", quoted_name, "with", count, "partitions:", ..] => {
            let name = quoted_name.trim_matches('"');
            (parser.topic, parser.invocation.topic) = (Some(name.into()), None);
            parse_partition_count(count).and_then(|count| state.add_count(KcatList, Some(name), count))
        }
        ["partition", id, "leader", leader, "replicas:", ..] => {
            let fields = Fields::parse(text, &["replicas", "isrs"], &[':']);
            let [replicas, isr] = ["replicas", "isrs"].map(|label| find_broker_list(&fields, label));
            let row =
                parse_partition_id(id.trim_end_matches(',')).and_then(|id| state.partition_mut(KcatList, name, id));
            row.and_then(|row| set_brokers(row, [Some(leader.trim_end_matches(',')), replicas, isr]))
        }
        ["NAME" | "Name", name] => {
            (parser.topic, parser.invocation.topic) = (Some(name.into()), None);
            state.topic_mut(Rpk, Some(name)).map(drop)
        }
        ["GROUP", group] => {
            parser.group = Some(group.into());
            Ok(())
        }
        ["PARTITIONS" | "partition_count", count, ..] | ["Partitions", _, "-", _, "out", "of", count]
            if is_digits(count) =>
        {
            parse_partition_count(count).and_then(|count| state.add_count(Rpk, name, count))
        }
        ["REPLICAS" | "replication_factor", factor, ..] if is_digits(factor) => {
            state.topic_mut(Rpk, name).map(|topic| topic.replication_factor = factor.parse().ok())
        }
        [config, value, source, ..] if source.ends_with("_CONFIG") || config == "cleanup.policy" => {
            state.topic_mut(Rpk, name).map(|topic| drop(topic.configs.insert(config.into(), value.into())))
        }
        ["SUMMARY" | "CONFIGS" | "PARTITIONS"]
        | ["KEY", "VALUE", "SOURCE"]
        | ["COORDINATOR" | "STATE" | "BALANCER" | "MEMBERS" | "TOTAL-LAG" | "INTERNAL", _] => Ok(()),
        _ if text.chars().all(|c| "=-|: +".contains(c)) => Ok(()),
        _ => return None,
    })
}
