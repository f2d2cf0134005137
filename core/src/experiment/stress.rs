//! Faults and operational events that can be added to a trial.

use core::fmt::{self, Display, Formatter};
use core::str::FromStr;

use strum::{IntoStaticStr, VariantArray};

use crate::error::UnknownName;
use crate::prelude::*;

/// A condition that can make a fix fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum Stress {
    #[strum(serialize = "lag")]
    Lag,
    /// Implies `Lag`, because only a delayed write can arrive after a delete marker expires.
    #[strum(serialize = "expired")]
    ExpiredMarkers,
    #[strum(serialize = "tied")]
    TiedClocks,
    #[strum(serialize = "skewed")]
    SkewedClocks,
    #[strum(serialize = "late")]
    LateProducer,
    #[strum(serialize = "odd")]
    NotAMultiple,
    #[strum(serialize = "again")]
    SecondResize,
    #[strum(serialize = "rebuild")]
    Rebuild,
}

impl Stress {
    /// Every stress, in declaration order.
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.as_array().unwrap();

    /// Returns the name used in attributes and links.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns whether the stress discards delete markers or tombstones, which leaves ghosts under any version source.
    pub(super) fn loses_deletes(self) -> bool {
        matches!(self, Self::ExpiredMarkers | Self::Rebuild)
    }
}

/// A set of stresses. Its text form is a comma-separated list of names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StressSet(u8);

impl StressSet {
    pub const EMPTY: Self = Self(0);

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn contains(self, stress: Stress) -> bool {
        self.0 >> stress as u8 & 1 == 1
    }

    /// Returns whether the connector is behind at a resize, which `ExpiredMarkers` implies.
    pub fn has_lag(self) -> bool {
        self.contains(Stress::Lag) || self.contains(Stress::ExpiredMarkers)
    }

    /// Returns a copy that contains `stress` if and only if `is_enabled`.
    #[must_use]
    pub fn with_stress(self, stress: Stress, is_enabled: bool) -> Self {
        Self(self.0 & !(1 << stress as u8) | u8::from(is_enabled) << stress as u8)
    }

    /// Iterates in the order of [`Stress::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Stress> {
        Stress::ALL.into_iter().filter(move |&stress| self.contains(stress))
    }
}

impl From<Stress> for StressSet {
    fn from(stress: Stress) -> Self {
        Self::EMPTY.with_stress(stress, true)
    }
}

impl FromIterator<Stress> for StressSet {
    fn from_iter<I: IntoIterator<Item = Stress>>(stresses: I) -> Self {
        stresses.into_iter().fold(Self::EMPTY, |set, stress| set.with_stress(stress, true))
    }
}

impl Display for StressSet {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.iter().map(Stress::name).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for StressSet {
    type Err = UnknownName;

    fn from_str(names: &str) -> Result<Self, UnknownName> {
        names.split([',', ' ']).filter(|name| !name.is_empty()).try_fold(Self::EMPTY, |stresses, name| {
            let index = UnknownName::find_index("stress", name, Stress::ALL.map(Stress::name))?;
            Ok(stresses.with_stress(Stress::ALL[index], true))
        })
    }
}
