//! Fault injection: each fault disables one rule of the protocol.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// One disabled rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Fault {
    /// A parent keeps accepting writes from producers that have a stale range map.
    NoSeal,
    /// A child is read as soon as it exists.
    NoParentWait,
    /// A merged child waits only for the parent with the lower points.
    OneParent,
    /// A child is read from its end, and not from its first record.
    ChildrenAtLatest,
    /// A child starts with no state.
    NoHandOff,
    /// A child keeps waiting for a parent that has expired.
    WaitForExpired,
}

impl Fault {
    pub const ALL: [Self; 6] = *Self::VARIANTS.as_array().unwrap();

    /// The faults that a lesson offers as switches. `WaitForExpired` has no effect until the retention period ends.
    pub const SWITCHES: &[Self] = Self::ALL.split_at(5).0;

    /// The display name.
    pub fn label(self) -> &'static str {
        match self {
            Self::NoSeal => "No seal",
            Self::NoParentWait => "No wait for the parent",
            Self::OneParent => "Wait for one parent only",
            Self::ChildrenAtLatest => "Children start at the latest offset",
            Self::NoHandOff => "No state hand-off",
            Self::WaitForExpired => "Wait for expired parents",
        }
    }

    /// The name used in scenarios and facts.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
