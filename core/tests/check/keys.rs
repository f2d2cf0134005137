//! Key files as people and spreadsheets save them. Each case supplies the separator in place of a CSV sniffer.

use std::collections::BTreeMap;

use partition_lab_core::parser::ParseDiagnostic;
use partition_lab_core::parser::key_file::{
    KeyFileError, KeyFileLayout, KeyFilePreview, KeyHistogram, KeyReader, MovedKeysWriter, SplitMode, read_keys,
};
use partition_lab_core::{Client, Encoding};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{assert_has_message, proptest_config};

type KeyCounts = Vec<(String, u32)>;

fn parse_in_chunks(
    text: &str,
    layout: KeyFileLayout,
    chunk_size: usize,
) -> Result<(KeyCounts, Vec<ParseDiagnostic>), ParseDiagnostic> {
    let (mut keys, mut reader) = (Vec::new(), KeyReader::new(layout));
    let mut add_key = |key: &str, count| {
        keys.push((key.into(), count));
        Ok(())
    };
    for chunk in text.chars().collect::<Vec<_>>().chunks(chunk_size) {
        reader.feed(&chunk.iter().collect::<String>(), &mut add_key)?;
    }
    let notices = reader.finish("", &mut add_key)?;
    Ok((keys, notices))
}

fn parse_key_file(text: &str, separator: Option<u8>) -> Result<(KeyCounts, Vec<ParseDiagnostic>), ParseDiagnostic> {
    let layout = KeyFilePreview::detect(text, separator).layout;
    let unchunked = parse_in_chunks(text, layout, usize::MAX);
    assert_eq!(parse_in_chunks(text, layout, 1), unchunked, "{text}");
    unchunked
}

#[test]
fn parses_tables_from_spreadsheets_and_shells() {
    for (text, separator) in [
        ("key,count\na-1,1200\ncafé 2,7", Some(b',')),
        ("Top keys;\r\n;\r\nKey;Count\r\n\"a-1\";\"1\u{a0}200\"\r\n;\r\n\"café 2\";7,0\r\n;\r\n", Some(b';')),
        ("sep=,\nRecords ,Listing ID ,\n\"1,200\", a-1 ,\n7,café 2,\n1207,Total,", Some(b',')),
        ("```\nprice\tkey\tcount\r3\ta-1\t1.2e3\r4\tcafé 2\t7.0\r```", Some(b'\t')),
        ("#TYPE Row\n\"Key\",\"Count\"\n\"a-1\",\"1200\"\n\"café 2\",\"7\"", Some(b',')),
        (" key    | count\n--------+------\n a-1    | 1200\n café 2 | 7", Some(b'|')),
        ("   1200 a-1\n      7 café 2", None),
    ] {
        assert_eq!(parse_key_file(text, separator).unwrap().0, [("a-1".into(), 1200), ("café 2".into(), 7)], "{text}");
        assert!(KeyFilePreview::detect(text, separator).is_confirmed, "{text}");
    }
}

#[test]
fn parses_one_key_per_line() {
    for text in [
        "a-1\nb 2",
        "a-1 \r\n\r\n  \r\nb 2\r\n",
        "key\na-1\nb 2",
        "\nKey\n---\na-1\nb 2",
        "\"Id\"\n\"a-1\"\n\"b 2\"",
        "Export\n\nkey\na-1\nb 2",
    ] {
        assert_eq!(parse_key_file(text, None).unwrap().0, [("a-1".into(), 1), ("b 2".into(), 1)], "{text}");
    }
    let json = r#"{"a":1,"b":2}"#;
    assert_eq!(parse_key_file(json, Some(b',')).unwrap().0, [(json.into(), 1)]);
    let spaced = parse_in_chunks(" a ", KeyFileLayout { keep_spaces: true, ..KeyFileLayout::default() }, 9);
    assert_eq!(spaced.unwrap(), (vec![(" a ".into(), 1)], vec![]));
}

#[test]
fn ambiguous_layout_needs_confirmation() {
    for (text, separator) in [
        ("a,1\nb,2", Some(b',')),
        ("user_id,shop_id\n1,2", Some(b',')),
        ("\"a\"\n\"b\"", None),
        ("a;b\nc;d", None),
        ("seller\n1\n2\n3", None),
        ("1200 a-1\n7 b-2", None),
    ] {
        assert!(!KeyFilePreview::detect(text, separator).is_confirmed, "{text}");
    }
    assert_eq!(parse_key_file("1200 a-1\n7 b-2", None).unwrap().0, [("a-1".into(), 1200), ("b-2".into(), 7)]);
    let layout = KeyFileLayout { split: SplitMode::Comma, count_column: Some(1), ..KeyFileLayout::default() };
    assert_eq!(KeyFilePreview::detect("a,1\nb,2", Some(b',')).layout, layout);
}

#[test]
fn invalid_rows_report_line_and_cause() {
    for (text, expected) in [
        ("", "it is empty"),
        ("key,count\n", "no keys below the header"),
        ("key,count\r\n\r\na,n/a\r\n", "Line 3: the count “n/a” is not a whole number"),
        ("key,count\na,1\nb,", "Line 3: the count “” is not"),
        ("key,count\na,2.5", "“2.5” is not a whole number"),
        ("key,count\na,-1", "“-1” is not a whole number"),
        ("key,count\na,1.200", "decimal mark or a thousands mark"),
        ("key,count\na,1,200", "Line 2: this row has 3 cells"),
        ("key,count\na", "Line 2: “a” has no column 2"),
        ("key,count\na,5000000000", "past the limit"),
        ("key,note\na,\"open\nb,x", "Line 2: a quotation mark opens"),
        ("key,count\ncaf\u{fffd},1", "CSV UTF-8"),
        ("key,count\na\0,1", "zero byte"),
    ] {
        assert_has_message(&[parse_key_file(text, Some(b',')).unwrap_err()], expected);
    }
    assert_has_message(
        &[parse_in_chunks(&"k".repeat(3 << 20), KeyFileLayout::default(), usize::MAX).unwrap_err()],
        "1 MB",
    );
    let mut histogram = KeyHistogram::new(Client::Java, Encoding::Int32);
    assert_has_message(
        &[read_keys("1\nx", KeyFileLayout::default(), &mut histogram).unwrap_err()],
        "Line 2: the key “x” is not a whole number",
    );

    assert_has_message(&parse_key_file("cafe\u{301}", None).unwrap().1, "Line 1: an accent is a separate character");
    let (_, notices) = parse_key_file("key,count\n a,1\nb ,1\n,4\n1.23457E+11,1\nTotal,3", Some(b',')).unwrap();
    for expected in [
        "Line 2: spaces around the key were dropped (and in 1 more row)",
        "Line 4: there is no key",
        "Line 5",
        "Line 6",
    ] {
        assert_has_message(&notices, expected);
    }
}

proptest! {
    #![proptest_config(proptest_config(20))]

    #[test]
    fn histogram_matches_a_map_of_counts(rows in vec((1..=900u32, any::<u32>(), 0..4u32), 2000)) {
        let mut histogram = KeyHistogram::new(Client::Sarama, Encoding::String);
        let mut expected = BTreeMap::<String, u32>::new();
        // A random modulus skews the keys towards low numbers.
        for (modulus, number, count) in rows {
            let key = format!("k{}", number % modulus);
            histogram.add(&key, count).unwrap();
            *expected.entry(key).or_default() += count;
        }
        assert_eq!(histogram.keys().hashes().len(), expected.len());
        assert!(expected.iter().all(|(key, &count)| histogram.keys().weight(histogram.find_index(key).unwrap()) == count));
        let mut counts: Vec<_> = expected.values().copied().collect();
        counts.sort_by(|a, b| b.cmp(a));
        assert_eq!(histogram.hot_keys().iter().map(|hot| expected[&hot.key]).collect::<Vec<_>>(), counts[..10]);
    }
}

#[test]
fn diagnostic_carries_the_line_and_the_typed_cause() {
    let diagnostic = parse_key_file("key,count\na,1\nb,n/a", Some(b',')).unwrap_err();
    assert_eq!(diagnostic.line, Some(3));
    assert_eq!(diagnostic.cause.unwrap().downcast_ref(), Some(&KeyFileError::InvalidCount("n/a".into())));
}

#[test]
fn export_deduplicates_keys_and_escapes_formulas() {
    let keys = ["=1+1", "@x", "a;=1", "say \"hi\", ok", "007", "'q", "42", "42"];
    let mut histogram = KeyHistogram::new(Client::Java, Encoding::String);
    keys.iter().for_each(|key| histogram.add(key, 1).unwrap());
    let mut writer = MovedKeysWriter::new(&histogram, 1, 10_000);
    keys.iter().for_each(|key| writer.add(&histogram, key));

    let cells = ["'=1+1", "'@x", "a;=1", "say \"\"hi\"\", ok", "'007", "''q", "42"];
    let format_row = |(cell, key): (&str, &str)| {
        let after = Client::Java.partition(Some(key.as_bytes()), 10_000).unwrap();
        format!("\"{cell}\",0,{after},{}\n", if key == "42" { 2 } else { 1 })
    };
    let rows: String = cells.into_iter().zip(keys).map(format_row).collect();
    assert_eq!(
        String::from_utf8(writer.take_output()).unwrap(),
        format!("\u{feff}key,partition_before,partition_after,records\n{rows}")
    );
}
