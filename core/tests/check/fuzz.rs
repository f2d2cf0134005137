//! Runs mutated samples through every parser and the forecast. Set `PROPTEST_CASES` for a longer run.

use partition_lab_core::forecast::{ForecastRequest, Forecaster};
use partition_lab_core::parser::cli_output::{OffsetKind, PasteOptions, read_paste};
use partition_lab_core::parser::key_file::{KeyFilePreview, KeyHistogram, MovedKeysWriter, SplitMode, read_keys};
use partition_lab_core::{Client, Encoding};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{SAMPLES, load_sample, proptest_config};

const EXTRA_CORPUS: [&str; 6] = [
    "$ kcat -C -t t -f '%t [%p] %o\\n%K:%k|%h|%s\\n' \\\n -Q -t t:0:-2\nt [3] 9\n3:a b||v\nt [0] offset 4",
    "rpk topic describe -p t\nNAME t\nPARTITIONS 2\ntopic \"t\" with 2 partitions:\npartition 0, leader 1, replicas: 1, isrs: 1",
    "{\n\"topic\": \"t\",\n\"key\": \"é\",\n\"partition\": 1,\n\"offset\": 9\n}\n{\"partition\":0,\"offset\":1,\"payload\":{}}",
    "Key (1 bytes): a\nValue (-1 bytes): \nPartition: 3 Offset: 9\nSkip getting offsets for topic-partition t-1 due",
    "CreateTime:1|Partition:3|Offset:9|NO_HEADERS|a|b|{}\n\u{1b}[0mkafka-1 | t:0:1\nt:0:2",
    "title\nkey;count\n\"a;b\";1 200\né;1.2e3\nTotal;2400\n   12 k\n1.2E+11,7",
];

const TOKENS: [&str; 31] = [
    "",
    " ",
    "\t",
    "\n",
    "\r",
    ":",
    ",",
    ";",
    "|",
    "[",
    "]",
    "\"",
    "'",
    "\\",
    "%",
    "-",
    "-1",
    "0",
    "7",
    "9999",
    "é",
    "\u{a0}",
    "\u{feff}",
    "\u{1b}[",
    "👩",
    "```",
    "null",
    "% Reached end of topic t [1] at offset 2\n",
    "4294967296",
    "9007199254740991",
    "18446744073709551615",
];

/// Returns a corpus entry with up to 8 ranges replaced by a token or by an excerpt of another entry.
fn mutated_text() -> impl Strategy<Value = String> {
    let corpus = select(Vec::from_iter(SAMPLES.map(load_sample).into_iter().chain(EXTRA_CORPUS.map(String::from))));
    let excerpt = (corpus.clone(), 0..200usize, 0..200usize)
        .prop_map(|(text, start, length)| text.chars().skip(start).take(length).collect::<String>());
    let replacement = prop_oneof![4 => select(&TOKENS).prop_map(String::from), 1 => excerpt];
    let mutation = (any::<Index>(), select(&[0, 0, 1, 1, 2, 5, 40]), replacement);
    (corpus, vec(mutation, 1..=8)).prop_map(|(text, mutations)| {
        let mut chars: Vec<char> = text.chars().collect();
        for (start, length, replacement) in mutations {
            let start = start.index(chars.len() + 1);
            chars.splice(start..chars.len().min(start + length), replacement.chars());
        }
        chars.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(proptest_config(600))]

    #[test]
    fn key_file_parser_never_panics(text in mutated_text(), split in select(&SplitMode::ALL), client in select(&Client::ALL)) {
        let layout = KeyFilePreview::detect(&text, split.separator()).layout;
        let mut histogram = KeyHistogram::new(client, Encoding::String);
        let _ = read_keys(&text, layout, &mut histogram);
        let mut writer = MovedKeysWriter::new(&histogram, 2, 3);
        text.lines().for_each(|key| writer.add(&histogram, key));
    }

    #[test]
    fn paste_parser_and_forecast_never_panic(
        text in mutated_text(),
        offsets in select(&[None, Some(OffsetKind::End), Some(OffsetKind::Start), Some(OffsetKind::Both)]),
        to in 1..=30u32,
        rate in select(&[1e-300, 0.5, 1e300]),
        encoding in select(&[None, None, Some(Encoding::Int32), Some(Encoding::Hex)]),
    ) {
        let result = read_paste(&text, &PasteOptions { offsets, ..PasteOptions::default() }).unwrap();
        assert!(!result.topics.is_empty() || !result.problems.is_empty(), "expected a topic or a problem");
        assert!(result.topics.iter().all(|topic| topic.partitions.is_sorted_by(|a, b| a.id < b.id)));
        let _ = read_paste(&text, &PasteOptions { format: text.lines().next().map(String::from), ..PasteOptions::default() });

        // Diagnosing a dump with thousands of partitions is slow in a debug build.
        for topic in result.topics.iter().filter(|topic| topic.at_least_partitions < 100).take(2) {
            let (paste, topic, to, rate) = (Some(text.clone()), topic.name.clone(), Some(to), Some(rate));
            let request = ForecastRequest { paste, offsets, topic, to, rate, encoding, ..ForecastRequest::default() };
            if let Ok(forecaster) = Forecaster::new(request) {
                let target = forecaster.finish().forecast.target;
                let shares = [target.keys_moved, target.traffic_moved, target.busiest, target.at_risk];
                assert!(shares.iter().all(|share| (0.0..1.000_001).contains(share)), "{target:?}");
            }
        }
    }
}
