//! The methods that a page can call on a figure.

use partition_lab_core::Problem;
use partition_lab_core::error::UnknownName;
use strum::{EnumString, IntoStaticStr, VariantNames};

/// The first parameter of the element's `call(method, argument)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    Back,
    Next,
    Play,
    Pause,
    /// Skips the rest of the current step's animation.
    Finish,
    /// The argument is a step's name or its 1-based number.
    Seek,
    /// The argument lists the names of completed tasks, separated by spaces.
    Done,
    /// The argument is the stored text that `Effect::Load` requested.
    Stored,
    /// The argument is `full` if the storage quota is exceeded.
    StorageFailed,
    /// State that figures share has changed.
    Redraw,
    /// The argument is an event of the embed builder page, as JSON.
    Notify,
}

impl Method {
    pub(super) fn from_name(name: &str) -> Result<Self, UnknownName> {
        name.parse().map_err(|_| UnknownName::new("method", name, Self::VARIANTS.iter().copied()))
    }

    /// Returns the error for a figure that does not implement this method.
    pub(crate) fn to_unsupported_error(self) -> Problem {
        Problem::new("", UnknownName::new("method of this figure", self.into(), []))
    }
}
