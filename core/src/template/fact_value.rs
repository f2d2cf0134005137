//! The value of a fact in one world.

use core::cmp::Ordering;
use core::fmt::{self, Display, Formatter};

use crate::format::Thousands;
use crate::prelude::*;

/// The value of a [`Fact`](super::Fact). `Display` gives the text that a caption shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FactValue {
    Integer(u64),
    Text(String),
    Boolean(bool),
    /// The fact has no value yet, such as the offset of a key that has not been written.
    Absent,
}

impl FactValue {
    /// Returns false for 0, `false` and an absent value.
    pub(crate) fn is_truthy(&self) -> bool {
        !matches!(self, Self::Integer(0) | Self::Boolean(false) | Self::Absent)
    }
}

/// Only integers are ordered. Any other two values are equal or unequal.
impl PartialOrd for FactValue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => Some(left.cmp(right)),
            _ => (self == other).then_some(Ordering::Equal),
        }
    }
}

impl Display for FactValue {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => Thousands(*number).fmt(formatter),
            Self::Text(text) => formatter.write_str(text),
            Self::Boolean(value) => formatter.write_str(if *value { "yes" } else { "no" }),
            Self::Absent => formatter.write_str("none"),
        }
    }
}

macro_rules! impl_from {
    ($($value:ident: $source:ty => $converted:expr,)*) => {$(
        impl From<$source> for FactValue {
            fn from($value: $source) -> Self {
                $converted
            }
        }
    )*};
}

impl_from! {
    number: u64 => Self::Integer(number),
    number: u32 => Self::Integer(number.into()),
    number: usize => Self::Integer(number as u64),
    text: String => Self::Text(text),
    text: &str => Self::Text(text.into()),
    value: bool => Self::Boolean(value),
}

impl<T: Into<Self>> From<Option<T>> for FactValue {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, T::into)
    }
}
