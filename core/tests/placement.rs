//! Key placement, compared with partitions recorded from the real clients.

mod support;

use partition_lab_core::kafka::Keyless;
use partition_lab_core::{Client, Encoding};
use serde_json::json;
use support::{as_array, read_vectors, run_scenario};

const VECTOR_NAMES: [(&str, &str); Client::ALL.len()] = [
    ("java", "java"),
    ("kafka-python", "kafka_python"),
    ("kafkajs", "kafkajs_default"),
    ("kafkajs-legacy", "kafkajs_legacy"),
    ("librdkafka", "librdkafka_consistent_random"),
    ("librdkafka-murmur2", "librdkafka_murmur2_random"),
    ("librdkafka-fnv1a", "librdkafka_fnv1a_random"),
    ("sarama", "sarama_hash"),
    ("sarama-reference", "sarama_reference_hash"),
    ("kafka-go-hash", "kafkago_hash"),
];

#[test]
fn every_client_selects_the_recorded_partition() {
    let vectors = read_vectors("partitioners");
    let mut case_count = 0;
    for key in as_array(&vectors["keys"]) {
        let bytes = key["hex"].as_str().map(|hex| Encoding::Hex.encode(hex).unwrap());
        for (name, vector_name) in VECTOR_NAMES {
            let client: Client = name.parse().unwrap();
            for (index, count) in as_array(&vectors["counts"]).iter().enumerate() {
                let partition = client.partition(bytes.as_deref(), count.as_u64().unwrap() as u32);
                assert_eq!(
                    json!(partition),
                    key["p"][vector_name][index],
                    "{name}, {count} partitions, key {}",
                    key["hex"]
                );
                case_count += 1;
            }
        }
    }
    assert_eq!(case_count, 144 * 10 * Client::ALL.len());
}

#[test]
fn encodings_give_the_recorded_bytes() {
    let mut case_count = 0;
    for key in as_array(&read_vectors("partitioners")["keys"]) {
        let (encoding, text) = match (key["kind"].as_str().unwrap(), key["text"].as_str()) {
            ("int32", _) => (Encoding::Int32, key["number"].as_str().unwrap()),
            ("int64", _) => (Encoding::Int64, key["number"].as_str().unwrap()),
            ("avro_long", _) => {
                (Encoding::AvroLong(key["schema_id"].as_u64().unwrap() as u32), key["number"].as_str().unwrap())
            }
            (_, Some(text)) => (Encoding::String, text),
            _ => continue,
        };
        assert_eq!(
            encoding.encode(text).unwrap(),
            Encoding::Hex.encode(key["hex"].as_str().unwrap()).unwrap(),
            "{key}"
        );
        assert_eq!(encoding.to_string().parse(), Ok(encoding));
        case_count += 1;
    }
    assert!(case_count > 100, "only {case_count} keys had text or a number");
}

#[test]
fn an_avro_string_is_its_length_then_its_bytes() {
    assert_eq!(*Encoding::AvroString(258).encode("foo").unwrap(), [0, 0, 0, 1, 2, 6, b'f', b'o', b'o']);
}

#[test]
fn keyless_rules_are_as_recorded() {
    let vectors = read_vectors("partitioners");
    for (name, vector_name) in VECTOR_NAMES {
        let rule = match name.parse::<Client>().unwrap().keyless() {
            Keyless::Sticky => "sticky",
            Keyless::RoundRobin => "round_robin",
            Keyless::Random => "random",
        };
        assert_eq!(vectors["clients"][vector_name]["null_key"], rule, "{name}");
    }
}

#[test]
fn keyless_records_are_sticky_round_robin_or_random() {
    let send_keyless = |client: &str| {
        let commands = vec![json!({ "op": "write", "entity": "trip-1" }); 12];
        let mut end_offsets =
            run_scenario(json!({ "version": 1, "partitions": 4, "client": client, "commands": commands }))
                .cluster()
                .end_offsets(0);
        end_offsets.sort_unstable();
        end_offsets
    };
    assert_eq!(send_keyless("java"), [0, 0, 0, 12]);
    assert_eq!(send_keyless("kafkajs"), [3, 3, 3, 3]);
    assert!(![[0, 0, 0, 12], [3, 3, 3, 3]].contains(&send_keyless("sarama").try_into().unwrap()));
}
