//! Document versions and their sources.

use core::fmt::{self, Display, Formatter};

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::format::format_thousands;
use crate::kafka::{Offset, Record};
use crate::limits::MAX_SAFE_INTEGER;
use crate::prelude::*;

/// The Unix time in ms at which every run starts.
const RUN_START_MS: i64 = 1_600_000_000_000;

/// A document's version, from 0 to 2^63 - 1. In JSON it is a number up to 2^53 - 1 and a decimal string past that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u64);

impl Version {
    pub const MAX: Self = Self(i64::MAX as u64);
    pub(super) const FIRST: Self = Self(1);

    pub fn new(number: u64) -> Option<Self> {
        (number <= Self::MAX.0).then_some(Self(number))
    }

    pub fn get(self) -> u64 {
        self.0
    }

    /// Formats as `1,234`, or `(epoch 2, offset 1,234)` if it has an epoch above its offset.
    pub fn format_with_epoch(self) -> String {
        let (epoch, offset) = self.split_epoch();
        let offset = format_thousands(offset);
        if epoch == 0 { offset } else { format!("(epoch {epoch}, offset {offset})") }
    }

    /// Returns the top 16 bits and the rest.
    pub fn split_epoch(self) -> (u64, u64) {
        (self.0 >> 48, self.0 & ((1 << 48) - 1))
    }

    pub(super) fn next(self) -> Self {
        Self(self.0 + 1).min(Self::MAX)
    }
}

/// The index's `version_type`, for requests that carry a version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum VersionType {
    /// Accepts only a higher version.
    #[default]
    External,
    /// Accepts an equal version too.
    ExternalGte,
}

/// What a connector sends as the version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum VersionSource {
    /// The record's offset: the default of both Confluent's and Aiven's connector.
    #[default]
    Offset,
    /// No version. The index counts writes itself (internal versioning) and accepts them all.
    None,
    /// A counter on the source row.
    Revision,
    /// The change's position in the source database's log.
    Sequence,
    /// The producer's clock, in ms.
    Timestamp,
    /// `epoch << 48 | offset`, with the epoch that the producer knew when it wrote.
    ProducerEpoch,
    /// `epoch << 48 | offset`, with the topic's epoch when the connector reads.
    SinkEpoch,
}

impl VersionSource {
    #[inline]
    pub fn version(self, offset: Offset, record: &Record, topic_epoch: u16) -> Option<Version> {
        let add_epoch = |epoch: u16| u64::from(epoch) << 48 | offset.0;
        Some(Version(match self {
            // An offset increases only while a key stays in one log. After the key moves, its offsets can be lower than
            // the stored version, and the index then rejects every newer write.
            Self::Offset => offset.0,
            Self::None => return None,
            Self::Revision => record.revision.0.into(),
            Self::Sequence => record.sequence.0.into(),
            Self::Timestamp => (RUN_START_MS + i64::from(record.time)) as u64,
            Self::ProducerEpoch => add_epoch(record.epoch()),
            Self::SinkEpoch => add_epoch(topic_epoch),
        }))
    }
}

impl Display for Version {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 <= MAX_SAFE_INTEGER { serializer.serialize_u64(self.0) } else { serializer.collect_str(self) }
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct VersionVisitor;

        impl Visitor<'_> for VersionVisitor {
            type Value = Version;

            fn expecting(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                formatter.write_str("a version from 0 to 2^63 - 1, as a whole number or a decimal string")
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Version, E> {
                Version::new(number).ok_or_else(|| E::invalid_value(Unexpected::Unsigned(number), &self))
            }

            fn visit_str<E: de::Error>(self, digits: &str) -> Result<Version, E> {
                let version = digits.parse().ok().and_then(Version::new);
                version.ok_or_else(|| E::invalid_value(Unexpected::Str(digits), &self))
            }
        }

        deserializer.deserialize_any(VersionVisitor)
    }
}
