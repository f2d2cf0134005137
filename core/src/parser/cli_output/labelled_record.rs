//! Records with named fields: JSON from `kcat -J` or `rpk topic consume`, and labelled `kcat -f` formats.

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::scan::{Fields, Line, parse_offset, parse_partition_id};
use super::{DumpRecord, LineResult, PasteError, PasteParser, PasteSource};
use crate::input::from_json;
use crate::prelude::*;

/// The maximum number of lines in one pretty-printed rpk record, headers included.
const MAX_RECORD_LINES: usize = 400;

#[derive(Deserialize)]
struct JsonRecord {
    topic: Option<String>,
    partition: u64,
    offset: Option<u64>,
    key: Option<String>,
    /// `None` if the field is absent, and `Some(None)` if it is null.
    #[serde(default, alias = "value", deserialize_with = "deserialize_payload")]
    payload: Option<Option<String>>,
}

/// A payload that is neither a string nor null, such as a decoded Avro object, is kept as its JSON text.
fn deserialize_payload<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<String>>, D::Error> {
    let raw = <&RawValue>::deserialize(deserializer)?.get();
    Ok(Some(serde_json::from_str(raw).unwrap_or_else(|_| Some(raw.into()))))
}

/// Parses a JSON record, on one line or pretty-printed.
pub fn parse_json_record(parser: &mut PasteParser, line: &Line) -> LineResult {
    let mut text = String::from(Some(line.trimmed()).filter(|text| text.starts_with('{'))?);
    let mut extra_line_count = 0;
    if text == "{" {
        let mut depth = 1;
        for next in parser.lines[parser.next_index..].iter().take(MAX_RECORD_LINES).map(Line::trimmed) {
            depth += i32::from(next.ends_with('{')) - i32::from(next.starts_with('}'));
            text.push_str(next);
            extra_line_count += 1;
            if depth == 0 || extra_line_count == 1 && !next.starts_with("\"topic\"") {
                break;
            }
        }
    }
    if !text.contains("\"partition\"") || !text.contains("\"offset\"") {
        return None;
    }
    parser.next_index += extra_line_count;
    Some(from_json(&text).map_err(PasteError::InvalidJsonRecord).and_then(|json: JsonRecord| {
        let record = DumpRecord {
            partition: parse_partition_id(&json.partition.to_string())?,
            offset: json.offset.map(|offset| parse_offset(&offset.to_string())).transpose()?,
            key: json.key,
            tombstone: json.payload == Some(None),
            value: json.payload.flatten(),
        };
        parser.add_record(PasteSource::RecordDump, json.topic.as_deref(), record)
    }))
}

/// Parses `Key: a, Partition: 3, Offset: 9` in any order, on one line or with the key on an earlier line.
pub fn parse_record(parser: &mut PasteParser, line: &Line) -> LineResult {
    const LABELS: [&str; 9] = ["topic", "partition", "offset", "key", "value", "payload", "timestamp", "ts", "headers"];
    let text = line.trimmed();
    let fields = Fields::parse(text, &LABELS, &[':', '=']);
    let is_null = |field: &str| ["", "null", "NULL"].contains(&field);

    // `Key (0 bytes):` and `Value (0 bytes):`, in either case, are empty and not null.
    if let Some(key) = fields.get("key") {
        let key = (!is_null(key) || text.contains("ey (0 bytes)")).then(|| key.into());
        parser.partial_record = Some(DumpRecord { key, ..DumpRecord::default() });
    }
    let mut record = parser.partial_record.take()?;
    if let Some(value) = fields.get("value").or(fields.get("payload")) {
        record.tombstone = is_null(value) && !text.contains("ue (0 bytes)");
        record.value = (!record.tombstone).then(|| value.into());
    }
    let Some(id) = fields.first_word("partition") else {
        // Only the format with byte sizes is known to print the key first. In others it may belong to another record.
        parser.partial_record = Some(text.contains(" bytes):").then_some(record)?);
        return Some(Ok(()));
    };
    Some(parse_partition_id(id).and_then(|partition| {
        let offset = fields.first_word("offset").map(parse_offset).transpose()?;
        let record = DumpRecord { partition, offset, ..record };
        parser.add_record(PasteSource::RecordDump, fields.first_word("topic"), record)
    }))
}
