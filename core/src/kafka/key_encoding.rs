//! Key serializers. A partitioner hashes bytes, so the partition of a key depends on its encoding.

use alloc::borrow::Cow;
use core::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::UnknownName;
use crate::format::truncate_text;
use crate::prelude::*;

/// How a key's text becomes bytes: `string`, `int32`, `int64`, `hex`, `avro-long:ID` or `avro-string:ID`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
#[strum(serialize_all = "lowercase")]
pub enum Encoding {
    /// UTF-8.
    #[default]
    String,
    /// Four bytes, big-endian, as `IntegerSerializer` writes them.
    Int32,
    /// Eight bytes, big-endian, as `LongSerializer` writes them.
    Int64,
    /// Raw bytes, written in hexadecimal.
    Hex,
    /// An Avro `long` in the schema registry's wire format, whose header holds this schema id.
    #[strum(to_string = "avro-long:{0}")]
    AvroLong(u32),
    /// An Avro `string` in the same format.
    #[strum(to_string = "avro-string:{0}")]
    AvroString(u32),
}

/// A key that its encoding cannot represent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the key “{key}” is not {expected}, which the {encoding} encoding needs")]
pub struct KeyEncodingError {
    key: String,
    expected: &'static str,
    encoding: Encoding,
}

impl Encoding {
    /// Returns the bytes that the partitioner hashes.
    #[inline]
    pub fn encode(self, key: &str) -> Result<Cow<'_, [u8]>, KeyEncodingError> {
        let to_error = |expected| KeyEncodingError { key: truncate_text(key), expected, encoding: self };
        let parse_int = || key.parse::<i32>().map_err(|_| to_error("a whole number that fits 32 bits"));
        let parse_long = || key.parse::<i64>().map_err(|_| to_error("a whole number that fits 64 bits"));
        Ok(Cow::Owned(match self {
            Self::String => return Ok(Cow::Borrowed(key.as_bytes())),
            Self::Int32 => parse_int()?.to_be_bytes().into(),
            Self::Int64 => parse_long()?.to_be_bytes().into(),
            Self::Hex => hex::decode(key).map_err(|_| to_error("pairs of hexadecimal digits"))?,
            Self::AvroLong(schema) => encode_avro(schema, parse_long()?, &[]),
            Self::AvroString(schema) => encode_avro(schema, key.len() as i64, key.as_bytes()),
        }))
    }
}

/// Encodes a zero byte, `schema`, `number` as a zigzag varint, and `rest`. For a `string`, `number` is its length.
fn encode_avro(schema: u32, number: i64, rest: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(15 + rest.len());
    bytes.push(0);
    bytes.extend(schema.to_be_bytes());
    let mut zigzag = (number << 1 ^ number >> 63) as u64;
    while zigzag >= 0x80 {
        bytes.push(zigzag as u8 | 0x80);
        zigzag >>= 7;
    }
    bytes.push(zigzag as u8);
    bytes.extend(rest);
    bytes
}

impl FromStr for Encoding {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        const NAMES: [&str; 6] = ["string", "int32", "int64", "hex", "avro-long:ID", "avro-string:ID"];
        let unknown_name = || UnknownName::new("encoding", name, NAMES);
        let parse_schema_id = |id: &str| id.parse().map_err(|_| unknown_name());
        match (name, name.split_once(':')) {
            ("string", _) => Ok(Self::String),
            ("int32", _) => Ok(Self::Int32),
            ("int64", _) => Ok(Self::Int64),
            ("hex", _) => Ok(Self::Hex),
            (_, Some(("avro-long", id))) => parse_schema_id(id).map(Self::AvroLong),
            (_, Some(("avro-string", id))) => parse_schema_id(id).map(Self::AvroString),
            _ => Err(unknown_name()),
        }
    }
}

impl TryFrom<String> for Encoding {
    type Error = UnknownName;

    fn try_from(name: String) -> Result<Self, UnknownName> {
        name.parse()
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.to_string()
    }
}
