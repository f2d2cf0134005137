//! The proposed fixes. [`ExperimentRunner`](super::ExperimentRunner) computes whether each one works.

use core::str::FromStr;

use strum::{IntoStaticStr, VariantArray};

use crate::error::UnknownName;

/// A change that is meant to prevent or repair the incident.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Fix {
    /// The unmodified incident: the control for the other fixes.
    Nothing,
    ExternalGte,
    NoVersions,
    Upsert,
    Wait,
    Replay,
    ReplayUnversioned,
    NewTopic,
    NewTopicAndIndex,
    SourceVersion,
    RowCounterLater,
    LogPositionLater,
    Timestamp,
    ProducerEpoch,
    SinkEpoch,
    PadNew,
    PadAll,
}

/// When a fix is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixTiming {
    /// Before the first record is written.
    FromStart,
    /// After the partitions are added, and before anything is written to them.
    AtResize,
    /// After the index has rejected writes.
    AfterDamage,
}

impl Fix {
    /// Every fix, in declaration order.
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.as_array().unwrap();

    /// Returns the name used in attributes and links.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns when the fix is applied.
    pub fn timing(self) -> FixTiming {
        use Fix::*;
        match self {
            ExternalGte | NoVersions | SourceVersion | Timestamp | ProducerEpoch | SinkEpoch => FixTiming::FromStart,
            Upsert | RowCounterLater | LogPositionLater | PadNew | PadAll => FixTiming::AtResize,
            Nothing | Wait | Replay | ReplayUnversioned | NewTopic | NewTopicAndIndex => FixTiming::AfterDamage,
        }
    }
}

impl FromStr for Fix {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::find_index("fix", name, Self::ALL.map(Self::name)).map(|index| Self::ALL[index])
    }
}
