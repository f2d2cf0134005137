//! The syntax of a fact's name: `[scope.]fact[.partition]`.

use super::{Fact, FactScope};
use crate::format::truncate_text;
use crate::prelude::*;

/// A parsed name, such as `lag`, `billing.lag` or `payments.end.1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FactReference<'a> {
    /// The text that was parsed, for error messages.
    pub text: &'a str,
    /// The name of a topic or a group, which may contain dots.
    pub scope: Option<&'a str>,
    pub fact: Fact,
    /// `Some` if and only if `fact.is_per_partition()`.
    pub partition: Option<u32>,
}

/// A name that does not resolve to a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no fact called “{name}”: {kind}")]
pub struct FactError {
    /// The name with its scope and partition number, truncated.
    pub name: String,
    /// Why the name does not resolve.
    pub kind: FactErrorKind,
}

/// The cause of a [`FactError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FactErrorKind {
    #[error("expected a name that reference.html lists")]
    UnknownName,
    #[error("expected a partition number after `{name}`, as in `{name}.0`", name = .0.name())]
    MissingPartition(Fact),
    #[error("`{}` takes no partition number", .0.name())]
    UnexpectedPartition(Fact),
    #[error("`{}` takes no topic or group prefix", .0.name())]
    UnexpectedScope(Fact),
    #[error("expected the prefix to name a topic of this scenario")]
    UnknownTopic,
    #[error("expected the prefix to name a consumer group of this scenario")]
    UnknownGroup,
    #[error("expected the prefix to name a topic or a consumer group of this scenario")]
    UnknownTopicOrGroup,
    #[error("it describes a consumer group, and no group reads the topic")]
    NoGroup,
    #[error("it describes an elastic topic, and the topic has fixed partitions")]
    NotElastic,
}

impl<'a> FactReference<'a> {
    /// Parses `text`. The scope is resolved later, when the fact is evaluated.
    pub fn parse(text: &'a str) -> Result<Self, FactError> {
        let numbered = text.rsplit_once('.').and_then(|(path, number)| Some((path, number.parse().ok()?)));
        let (path, partition) = numbered.map_or((text, None), |(path, number)| (path, Some(number)));
        let (scope, name) = path.rsplit_once('.').map_or((None, path), |(scope, name)| (Some(scope), name));

        // `lag` is in the table twice: with a partition number and without one.
        let candidates = Fact::ALL.iter().copied().filter(|fact| fact.name() == name);
        let kind = match candidates.max_by_key(|fact| fact.is_per_partition() == partition.is_some()) {
            None => FactErrorKind::UnknownName,
            Some(fact) if fact.is_per_partition() && partition.is_none() => FactErrorKind::MissingPartition(fact),
            Some(fact) if !fact.is_per_partition() && partition.is_some() => FactErrorKind::UnexpectedPartition(fact),
            Some(fact) if fact.scope() == FactScope::Global && scope.is_some() => FactErrorKind::UnexpectedScope(fact),
            Some(fact) => return Ok(Self { text, scope, fact, partition }),
        };
        Err(FactError { name: truncate_text(text), kind })
    }
}
