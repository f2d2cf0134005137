//! Deserialization of a command, whose `op` field selects the variant.
//!
//! The serde derive for an internally tagged enum buffers each object first. That is slow for a long command list, and
//! an error inside the buffer loses its field path.

use alloc::borrow::Cow;
use alloc::vec;
use core::fmt::{self, Formatter};

use serde::de::value::{CowStrDeserializer, MapAccessDeserializer};
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_path_to_error::Track;

use super::Command;
use crate::input::FIELD_PREFIX;
use crate::prelude::*;

/// Declares [`Command`] from a list of `"op" => Variant(Fields)`, so that each name is written once.
macro_rules! commands {
    ($($(#[doc = $doc:literal])* $op:literal => $variant:ident($fields:ty),)*) => {
        /// One operation on a world. In JSON it is an object whose `op` field names the variant.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(tag = "op")]
        pub enum Command {
            $($(#[doc = $doc])* #[serde(rename = $op)] $variant($fields),)*
        }

        impl Command {
            /// Returns the command's `op`.
            pub fn op(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $op,)*
                }
            }

            /// Every valid `op`.
            pub const OPS: &[&str] = &[$($op,)*];

            pub(super) fn deserialize_fields<'de, D: serde::Deserializer<'de>>(op: &str, fields: D) -> Result<Self, D::Error> {
                match op {
                    $($op => <$fields>::deserialize(fields).map(Self::$variant),)*
                    _ => Err(serde::de::Error::custom(crate::error::UnknownName::new("op", op, Self::OPS.iter().copied()))),
                }
            }
        }
    };
}
pub(super) use commands;

#[derive(Deserialize)]
#[serde(transparent)]
struct BorrowedText<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct CommandVisitor;

        impl<'de> Visitor<'de> for CommandVisitor {
            type Value = Command;

            fn expecting(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                formatter.write_str("a command: an object with an `op`")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut rest: A) -> Result<Command, A::Error> {
                let mut buffered = Vec::new();
                while let Some(BorrowedText(name)) = rest.next_key()? {
                    if name == "op" {
                        let BorrowedText(op) = rest.next_value()?;
                        let fields = Fields { buffered: buffered.into_iter(), current: None, rest };
                        return Command::deserialize_fields(&op, MapAccessDeserializer::new(fields));
                    }
                    buffered.push((name, rest.next_value()?));
                }
                Err(de::Error::missing_field("op"))
            }
        }

        deserializer.deserialize_map(CommandVisitor)
    }
}

/// Yields the fields that preceded `op`, then the remaining ones.
struct Fields<'de, A> {
    buffered: vec::IntoIter<(Cow<'de, str>, &'de RawValue)>,
    current: Option<(Cow<'de, str>, &'de RawValue)>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Fields<'de, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        self.current = self.buffered.next();
        match &self.current {
            Some((name, _)) => seed
                .deserialize(CowStrDeserializer::<A::Error>::new(name.clone()))
                .map(Some)
                .map_err(|error| prefix_error(name, error)),
            None => self.rest.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        let Some((name, value)) = &self.current else { return self.rest.next_value_seed(seed) };
        let (mut json, mut track) = (serde_json::Deserializer::from_str(value.get()), Track::new());
        seed.deserialize(serde_path_to_error::Deserializer::new(&mut json, &mut track)).map_err(|error| {
            let path = format!("{name}.{}", track.path()).replace(".[", "[");
            prefix_error(path.trim_end_matches('.'), error)
        })
    }
}

/// Adds the `path` of a buffered field to the message of `error`.
fn prefix_error<E: de::Error>(path: &str, error: impl fmt::Display) -> E {
    E::custom(format_args!("{FIELD_PREFIX}{path}`: {error}"))
}

/// A record's value: text, or a whole number, which is stored as its decimal digits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("type" = ["string", "integer"])))]
pub struct RecordValue(pub String);

impl<'de> Deserialize<'de> for RecordValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ValueVisitor;

        impl Visitor<'_> for ValueVisitor {
            type Value = RecordValue;

            fn expecting(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                formatter.write_str("text or a whole number")
            }

            fn visit_str<E>(self, text: &str) -> Result<RecordValue, E> {
                Ok(RecordValue(text.into()))
            }

            fn visit_u64<E>(self, number: u64) -> Result<RecordValue, E> {
                Ok(RecordValue(number.to_string()))
            }

            fn visit_i64<E>(self, number: i64) -> Result<RecordValue, E> {
                Ok(RecordValue(number.to_string()))
            }
        }

        deserializer.deserialize_any(ValueVisitor)
    }
}
