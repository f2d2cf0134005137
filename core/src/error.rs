//! Input errors. A [`Problem`] pairs the path of a field with a typed cause that carries the bad value.

use alloc::sync::Arc;
use core::error::Error;
use core::fmt::{self, Display, Formatter};

use crate::format::truncate_text;
use crate::prelude::*;

/// Invalid input: the field at fault, and the cause.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The path of the field, such as `commands[2].to`. Empty if the input as a whole is invalid.
    pub path: String,
    /// The typed cause, such as an [`InvalidValue`]. Use `downcast_ref` to read its fields.
    pub cause: Arc<dyn Error + Send + Sync>,
}

impl Problem {
    /// Attaches `path` to any error.
    pub fn new(path: impl Into<String>, cause: impl Error + Send + Sync + 'static) -> Self {
        Self { path: path.into(), cause: Arc::new(cause) }
    }

    /// Returns a problem that reads `path: expected EXPECTED, got ACTUAL`.
    pub fn invalid_value(path: impl Into<String>, expected: impl Display, actual: impl Display) -> Self {
        Self::new(path, InvalidValue { expected: expected.to_string(), actual: actual.to_string() })
    }

    /// Returns a problem that reads `path: expected EXPECTED, got “TEXT”`, with `text` truncated.
    pub fn invalid_text(path: impl Into<String>, expected: impl Display, text: &str) -> Self {
        Self::invalid_value(path, expected, format_args!("“{}”", truncate_text(text)))
    }

    /// Prefixes the path with `parent`, the path of the enclosing value.
    #[must_use]
    pub fn with_parent(self, parent: &str) -> Self {
        let has_separator = parent.is_empty() || self.path.is_empty() || self.path.starts_with('[');
        Self { path: format!("{parent}{}{}", if has_separator { "" } else { "." }, self.path), ..self }
    }

    /// Replaces the path.
    #[must_use]
    pub fn with_path(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }
}

impl Display for Problem {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(formatter, "{}: ", self.path)?;
        }
        Display::fmt(&self.cause, formatter)
    }
}

impl Error for Problem {}

impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Problem {}

/// A value outside its domain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, got {actual}")]
pub struct InvalidValue {
    /// The domain, such as `0 to 100`.
    pub expected: String,
    /// The value that was given.
    pub actual: String,
}

/// A name that is not in a list of valid names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    /// What the name should identify, such as `topic`.
    pub category: &'static str,
    /// The name that was given, truncated.
    pub name: String,
    /// The valid names. Empty if there are too many to list.
    pub valid_names: Vec<String>,
}

impl UnknownName {
    /// Copies `name` and `valid_names`.
    pub fn new<'a>(category: &'static str, name: &str, valid_names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { category, name: truncate_text(name), valid_names: valid_names.into_iter().map(String::from).collect() }
    }

    /// Returns the index of `name` in `valid_names`.
    pub fn find_index<'a>(
        category: &'static str,
        name: &str,
        valid_names: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Result<usize, Self> {
        let valid_names = valid_names.into_iter();
        valid_names.clone().position(|valid| valid == name).ok_or_else(|| Self::new(category, name, valid_names))
    }
}

impl Display for UnknownName {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        write!(formatter, "there is no {} called “{}”", self.category, self.name)?;
        if !self.valid_names.is_empty() {
            write!(formatter, "; choose from {}", self.valid_names.join(", "))?;
        }
        Ok(())
    }
}

impl Error for UnknownName {}
