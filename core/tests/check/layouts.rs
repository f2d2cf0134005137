//! Output of older and newer tool versions, and malformed output. The layouts follow the tools' source and public reports; the values are invented.

use partition_lab_core::parser::cli_output::{OffsetKind, PasteError, PasteOptions, PastedTopic, read_paste};

use crate::{assert_has_message, load_sample, parse_paste};

fn parse_end_offsets(text: &str) -> Vec<(String, u32, Option<u64>)> {
    let topics = parse_paste(text).topics.into_iter();
    let to_rows = |topic: PastedTopic| {
        topic.partitions.into_iter().map(move |row| (topic.name.clone().unwrap_or_default(), row.id, row.end_offset))
    };
    topics.flat_map(to_rows).collect()
}

fn parse_records(text: &str) -> Vec<(u32, Option<u64>, Option<String>, bool)> {
    let result = parse_paste(text);
    assert_eq!(result.problems, [], "{text}");
    result.topics[0]
        .records
        .iter()
        .map(|record| (record.partition, record.offset, record.key.clone(), record.tombstone))
        .collect()
}

#[test]
fn parses_group_tables_of_every_version() {
    for text in [
        "Group Topic Pid Offset logSize Lag Owner\ng t 0 5 9 4 none",
        "GROUP, TOPIC, PARTITION, CURRENT OFFSET, LOG END OFFSET, LAG, OWNER\ng, t, 0, 5, 9, 4, consumer-1_/10.0.0.1",
        "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG OWNER\ng t 0 5 9 4 consumer-1_/10.0.0.1",
        "Note: This will not show information about old Zookeeper-based consumers.\n\n\
         TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\nt 0 5 9 4 c-1 /h c\n- - - - - c-2 /h c",
        "GROUP TOPIC PARTITION LEADER-EPOCH CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\ng t 0 7 5 9 4 c-1 /h c",
        "Warning: Consumer group 'my app' is rebalancing.\n\
         GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\nmy app t 0 5 9 4 - - -",
        "GROUP g\nCOORDINATOR 1\nSTATE Empty\nBALANCER\nMEMBERS 0\n\
         TOPIC PARTITION CURRENT-OFFSET LOG-START-OFFSET LOG-END-OFFSET LAG MEMBER-ID CLIENT-ID HOST\nt 0 5 2 9 4",
        "| GROUP | TOPIC | PARTITION | CURRENT-OFFSET | LOG-END-OFFSET | LAG |\n|---|---|---|---|---|---|\n| g | t | 0 | 5 | 9 | 4 |",
        "g t 0 5 9 4 c-1 /h c",
        "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\nError-handler t 0 5 9 4 - - -",
        "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\nkcat t 0 5 9 4 - - -",
    ] {
        let result = parse_paste(text);
        let [topic] = &result.topics[..] else { panic!("{text}: {result:#?}") };
        let rows: Vec<_> = topic.partitions.iter().map(|row| (row.committed_offset, row.end_offset, row.lag)).collect();
        assert_eq!(
            (topic.name.as_deref(), rows, result.problems),
            (Some("t"), vec![(Some(5), Some(9), Some(4))], vec![]),
            "{text}"
        );
    }
}

#[test]
fn parses_repeated_headers_and_skips_other_tables() {
    let header = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID";
    let text = format!(
        "{header}\na t 0 5 9 4 - - -\na u 0 unknown 3 unknown - - -\n\n{header}\nb t 0 8 9 1 - - -\n\
         GROUP TOPIC PARTITION NEW-OFFSET\nb t 1 0\nGROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS\nb c-1 /h c 2"
    );
    assert_eq!(parse_end_offsets(&text), [("t".into(), 0, Some(9)), ("u".into(), 0, Some(3))]);
    let result = parse_paste(&text);
    assert_eq!(
        result.topics[0].groups.iter().map(|group| group.partitions[0].lag).collect::<Vec<_>>(),
        [Some(4), Some(1)]
    );
    assert_eq!((result.topics[1].partitions[0].committed_offset, result.problems), (None, vec![]));
}

#[test]
fn parses_topic_descriptions_of_every_version() {
    for text in [
        "Topic:t\tPartitionCount:1\tReplicationFactor:2\tConfigs:\n\tTopic: t\tPartition: 0\tLeader: -1\tReplicas: 1,2\tIsr: ",
        "Topic: t PartitionCount: 1 ReplicationFactor: 2 Configs: MarkedForDeletion: true\n\
         Topic: t Partition: 0 Leader: none Replicas: 1,2 Isr: Adding Replicas: 3 Removing Replicas: 1",
        "Topic: t TopicId: x PartitionCount: 1 ReplicationFactor: 2 Configs:\n\
         Topic: t Partition: 0 Leader: none Replicas: 1,2 Isr: Offline: 1,2 Observers: 3 Elr: N/A LastKnownElr: N/A",
        "Metadata for t (from broker 1: h:9092/1):\n 1 topics:\n  topic \"t\" with 1 partitions:\n    \
         partition 0, leader -1, replicas: 1,2, isrs: , Broker: Leader not available",
    ] {
        let topic = &parse_paste(text).topics[0];
        let row = &topic.partitions[0];
        assert_eq!((topic.name.as_deref(), topic.partition_count), (Some("t"), Some(1)), "{text}");
        assert_eq!(
            (row.leader, row.offline, &row.replicas, &row.isr),
            (None, true, &Some(vec![1, 2]), &Some(vec![])),
            "{text}"
        );
    }
}

#[test]
fn parses_every_rpk_section_and_optional_column() {
    let result = parse_paste(
        "SUMMARY\n=======\nNAME t\nPARTITIONS 2\nREPLICAS 3\n\nCONFIGS\n=======\nKEY VALUE SOURCE\n\
         cleanup.policy compact DYNAMIC_TOPIC_CONFIG\n\nPARTITIONS\n==========\n\
         PARTITION LEADER EPOCH REPLICAS OFFLINE-REPLICAS LOAD-ERROR LOG-START-OFFSET LAST-STABLE-OFFSET HIGH-WATERMARK\n\
         0 1 4 [1 2 3] [] - 5 8 9\n\
         1 -1 4 [1 2 3] [2 3] LEADER_NOT_AVAILABLE: There is no leader for this topic-partition. - - NOT_LEADER_FOR_PARTITION",
    );
    let topic = &result.topics[0];
    assert_eq!((topic.name.as_deref(), topic.partition_count, topic.is_compacted()), (Some("t"), Some(2), Some(true)));
    let offsets: Vec<_> = topic.partitions.iter().map(|row| (row.start_offset, row.end_offset, row.offline)).collect();
    assert_eq!(offsets, [(Some(5), Some(9), false), (None, None, true)]);
    assert_has_message(&result.problems, "Line 16: the tool could not get the end of partition 1");

    let old = "  Name t\n  Partitions 1 - 1 out of 1\n  Partition Leader Replicas In-Sync Replicas High Watermark\n  0 2 [0 2] [2] 7";
    assert_eq!(parse_end_offsets(old), [("t".into(), 0, Some(7))]);
    assert_eq!(
        parse_end_offsets("$ rpk topic describe -p --brokers h:9092 t\n0 1 1 [1] 2 7"),
        [("t".into(), 0, Some(7))]
    );
}

#[test]
fn command_line_determines_offset_kind() {
    for command in [
        "[root@h ~]# bin/kafka-get-offsets.sh --topic t --time earliest",
        "$ kafka-run-class.sh kafka.tools.GetOffsetShell \\\n  --topic t \\\n  --time -2",
        "PS C:\\kafka> .\\bin\\windows\\kafka-get-offsets.bat `\n --time=-2",
        "% docker exec kafka kcat -b h:9092 -Q -t t:0:-2",
    ] {
        let result = parse_paste(&format!("{command}\nt:0:5"));
        let row = &result.topics[0].partitions[0];
        assert_eq!((row.start_offset, row.end_offset, result.notices), (Some(5), None, vec![]), "{command}");
    }
    assert_has_message(
        &parse_paste("$ kafka-get-offsets --time 1700000000000\nt:0:5").problems,
        "Line 2: the command asks for the offset at a time",
    );
}

#[test]
fn two_bare_offsets_for_one_partition_are_ambiguous() {
    let both = load_sample("get-offsets-earliest") + &load_sample("get-offsets-latest");
    let parse_row = |offsets| {
        let row = read_paste(&both, &PasteOptions { offsets, ..PasteOptions::default() }).unwrap().topics[0].partitions
            [0]
        .clone();
        (row.start_offset, row.earlier_end_offset, row.end_offset)
    };
    assert_has_message(&parse_paste(&both).problems, "Line 7: partition 0 is listed with both 1,200 and 18,450");
    assert_eq!(parse_row(None), (None, None, Some(18450)));
    assert_eq!(parse_row(Some(OffsetKind::Both)), (Some(1200), None, Some(18450)));
    assert_eq!(parse_row(Some(OffsetKind::End)), (None, Some(1200), Some(18450)));
}

#[test]
fn sorts_partitions_numerically_and_separates_topics() {
    assert_eq!(
        parse_end_offsets("t:10:1\nt.dlq:0:2\nt:2:3"),
        [("t".into(), 2, Some(3)), ("t".into(), 10, Some(1)), ("t.dlq".into(), 0, Some(2))]
    );
    let unnamed = format!("a:0:1\nb:0:1\n{}", load_sample("rpk-topic-describe"));
    assert_has_message(&parse_paste(&unnamed).problems, "Say which topic");
    let named = read_paste(&unnamed, &PasteOptions { topic: Some("c".into()), ..PasteOptions::default() }).unwrap();
    assert_eq!((named.topics[2].name.as_deref(), named.topics[2].partitions.len()), (Some("c"), 6));
}

#[test]
fn malformed_output_reports_line_and_cause() {
    let group = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID";
    for (text, expected) in [
        ("", "There is no output here"),
        ("dear diary", "Line 1: “dear diary” is not output from"),
        ("t:0:1\nt:1:18,450", "Line 2: the offset “18,450” is not a whole number"),
        ("t:0:12ana@h", "Line 1: the offset “12ana@h”"),
        ("t:0:", "Line 1: partition 0 has no offset"),
        ("t:0:9007199254740992", "past the limit of 9,007,199,254,740,991"),
        ("t:10000:1", "past the limit of 10,000 partitions"),
        ("$(reboot):0:1", "is not a topic name"),
        ("t [1] offset -1: Broker: Unknown topic or partition", "could not get the offset of partition 1"),
        ("t:0:1\nSkip getting offsets for topic-partition t-1 due to error: x", "no end offset for partition 1"),
        (&format!("{group}\ng t 0 5 96"), "Line 2: this row has 5 of the header’s 9 columns"),
        ("TOPIC PARTITION CURRENT-OFFSET LOG-EN\nt 0 5 96", "Line 1: this header has no column of end offsets"),
        ("Topic: t PartitionCount: 1\nt:3:9", "partition 3 appears too"),
        ("0 1 1 [1] 2 7\n$ kcat -Q -t t:0:-2\nt [0] offset 9", "starts at 9, past its end at 7"),
        ("3\t9\tkey\tvalue", "Give the kcat -f format"),
        ("3\t9\t5\tcafe\t2\t{}", "not the 5 bytes"),
        ("Partition:3 Offset:9 a b c", "no telling where the key ends"),
        ("Partition:3\tOffset:9\t{\"a\": 1}", "print.key=true"),
        ("Partition:3\tOffset:9\t\0\0\0*\tv", "the key is binary"),
        ("Partition:3\tOffset:9\ta\tv\nPartition:3\tOffset:9\tb\tv", "two different keys"),
        ("$ kcat -C -f '%o %s\\n'", "must print the partition (%p) and the key (%k)"),
    ] {
        assert_has_message(&parse_paste(text).problems, expected);
    }
    let too_long = read_paste(&"\n".repeat(33 << 20), &PasteOptions::default()).unwrap_err();
    assert!(too_long.to_string().contains("32 MB"));
}

#[test]
fn diagnostic_carries_the_line_and_the_typed_cause() {
    let diagnostic = parse_paste("t:0:1\nt:1:18,450").problems.remove(0);
    let expected = PasteError::InvalidInteger { field: "offset", text: "18,450".into() };
    assert_eq!((diagnostic.line, diagnostic.cause.unwrap().downcast_ref()), (Some(2), Some(&expected)));
}

#[test]
fn parses_record_dumps_in_other_formats() {
    for text in [
        "CreateTime:1700000000000\tPartition:3\tOffset:9\tDelivery:1\tEpoch:2\tNO_HEADERS\ta b\tnull",
        "LogAppendTime:1700000000000|Partition:3|Offset:9|a b|null",
        "Partition:3 | Offset:9 | a b | null",
        "Partition:3\tOffset:9\ttrace:1,span:2\ta b\tnull",
        "3\t9\t3\ta b\t-1\tNULL",
        "3 9 3 a b -1",
        "3\t9\t3\ta% Reached end of topic t [3] at offset 10\n% Reached end of topic t [0] at offset 0: exiting\n b\t-1",
        r#"{"topic":"t","partition":3,"offset":9,"tstype":"create","ts":1,"broker":1,"key":"a b","payload":null}"#,
        "{\n  \"topic\": \"t\",\n  \"key\": \"a b\",\n  \"value\": null,\n  \"headers\": [\n {\n \"key\": \"h\"\n }\n ],\n  \"partition\": 3,\n  \"offset\": 9\n}",
        "Key: a b, Value: NULL, Partition: 3, Offset: 9",
        "topic=t partition=3 offset=9 key=a b value=",
        "Key (3 bytes): a b\t\nValue (-1 bytes): \nTimestamp: 1\tPartition: 3\tOffset: 9\n--",
        "$ kcat -C -t t -f 'Topic %t [%p] at offset %o: key %k: %s\\n'\nTopic t [3] at offset 9: key a b: ",
        "$ kafkacat -C -t t -f \"%k,%o,%p,%S\\n\"\na b,9,3,-1",
        "$ kcat -C -t t -f '%o/%p\\n%k\\n%S\\n'\n9/3\na b\n-1",
    ] {
        assert_eq!(parse_records(text), [(3, Some(9), Some("a b".into()), true)], "{text}");
    }
    let options = PasteOptions { format: Some(r"%o\t%p\t%k\n".into()), ..PasteOptions::default() };
    assert_eq!(read_paste("9\t3\ta b", &options).unwrap().topics[0].records[0].partition, 3);
}

#[test]
fn parses_null_empty_and_whitespace_keys() {
    let parse_keys = |text| parse_records(text).into_iter().map(|record| record.2).collect::<Vec<_>>();
    let some_key = |key: &str| Some(String::from(key));
    assert_eq!(
        parse_keys("0\t1\t-1\t\t1\tv\n0\t2\t0\t\t1\tv\n0 3 -1 NULL 1 v\n0 4 0  1 v"),
        [None, some_key(""), None, some_key("")]
    );
    assert_eq!(
        parse_keys("0\t1\t3\t a \t1\tv\n0\t2\t4\ta\u{a0}b\t1\tv\n0 3 2 42 1 v"),
        [some_key(" a "), some_key("a\u{a0}b"), some_key("42")]
    );
    assert_eq!(parse_keys(r#"Partition:0 Offset:1 {"id": 1} {"a": {"b": 2}}"#), [some_key(r#"{"id": 1}"#)]);
    assert_eq!(parse_keys("Partition:0\tOffset:1\tnull\tv\nPartition:0\tk\tv"), [None, some_key("k")]);
    assert_eq!(parse_keys("Partition:0\tOffset:1\tkcat\t-x ERROR: Key: a Value: b"), [some_key("kcat")]);
}

#[test]
fn skips_kafka_4_console_consumer_messages() {
    let result = parse_paste(
        "Option --property is deprecated and will be removed in a future version. Use --formatter-property instead.\n\
         The consumer rebalance protocol (KIP-848) is production-ready! Set group.protocol=consumer to try it out.\n\
         Partition:0\tOffset:4\ta\t{}\n\
         org.apache.kafka.common.errors.TimeoutException\n\
         Processed a total of 1 messages",
    );
    assert_eq!((result.topics[0].records.len(), result.problems, result.notices), (1, vec![], vec![]));
}
