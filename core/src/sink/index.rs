//! The versioning model of a search index. The rules were recorded from OpenSearch; see `docs/model.md`.

use alloc::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Version, VersionType};
use crate::kafka::{NameId, Sequence, get_or_extend};
use crate::prelude::*;

/// What the index stores for one id. `content` is the change that was last accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IndexEntry {
    #[default]
    Empty,
    Document {
        version: Version,
        content: Sequence,
    },
    /// A delete marker, kept for `index.gc_deletes` so that an older write cannot undo it.
    Marker {
        version: Version,
        content: Sequence,
        deleted_at_ms: u32,
    },
}

impl IndexEntry {
    /// The version and content of a document or marker.
    #[inline]
    pub fn stored(self) -> Option<(Version, Sequence)> {
        match self {
            Self::Empty => None,
            Self::Document { version, content } | Self::Marker { version, content, .. } => Some((version, content)),
        }
    }

    /// Returns the content that a search finds.
    #[inline]
    pub fn document(self) -> Option<Sequence> {
        if let Self::Document { content, .. } = self { Some(content) } else { None }
    }
}

/// The action of a bulk request item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum IndexAction {
    #[default]
    Index,
    Delete,
    /// An update with `doc_as_upsert`. The index allows no version on one.
    Upsert,
}

/// One item of a bulk request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexRequest {
    pub id: NameId,
    pub action: IndexAction,
    pub content: Sequence,
    /// `None` selects internal versioning.
    pub version: Option<Version>,
    pub version_type: VersionType,
}

/// A bulk item's `result`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum IndexOutcome {
    Created,
    Updated,
    Deleted,
    /// A delete with no document to remove. It is not an error, and it leaves a marker.
    NotFound,
    Noop,
    /// `version_conflict_engine_exception`.
    Conflict,
}

impl IndexOutcome {
    pub fn status(self) -> u16 {
        match self {
            Self::Created => 201,
            Self::Updated | Self::Deleted | Self::Noop => 200,
            Self::NotFound => 404,
            Self::Conflict => 409,
        }
    }
}

/// The index's response to an [`IndexRequest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexResponse {
    pub outcome: IndexOutcome,
    /// The version stored after the request.
    pub stored: Version,
    /// The entry before the request.
    pub before: IndexEntry,
}

impl IndexResponse {
    /// Returns OpenSearch's error message, if the outcome is a conflict.
    pub fn format_conflict(&self, id: &str, request: &IndexRequest) -> Option<String> {
        let provided = request.version.filter(|_| self.outcome == IndexOutcome::Conflict)?;
        let comparison = match request.version_type {
            VersionType::External => "higher or equal to",
            VersionType::ExternalGte => "higher than",
        };
        Some(format!(
            "[{id}]: version conflict, current version [{}] is {comparison} the one provided [{provided}]",
            self.stored
        ))
    }
}

/// Documents and delete markers, indexed by [`NameId`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Index {
    entries: Vec<IndexEntry>,
    /// `index.gc_deletes`.
    pub gc_deletes_ms: u32,
}

impl Index {
    pub const DEFAULT_GC_DELETES_MS: u32 = 60_000;

    pub fn new(gc_deletes_ms: u32) -> Self {
        Self { entries: Vec::new(), gc_deletes_ms }
    }

    /// Returns the entry of `id` at `now_ms`. An expired delete marker is [`IndexEntry::Empty`].
    #[inline]
    pub fn entry(&self, id: NameId, now_ms: u32) -> IndexEntry {
        let is_expired = |deleted_at_ms: u32| now_ms - deleted_at_ms > self.gc_deletes_ms;
        match self.entries.get(id.index()).copied().unwrap_or_default() {
            IndexEntry::Marker { deleted_at_ms, .. } if is_expired(deleted_at_ms) => IndexEntry::Empty,
            entry => entry,
        }
    }

    #[inline(always)]
    pub fn apply(&mut self, request: &IndexRequest, now_ms: u32, values: &Values) -> IndexResponse {
        let before = self.entry(request.id, now_ms);
        let respond = |outcome, stored| IndexResponse { outcome, stored, before };

        let version = match (request.version, before.stored()) {
            (Some(version), Some((current, _))) => {
                if version < current || version == current && request.version_type == VersionType::External {
                    return respond(IndexOutcome::Conflict, current);
                }
                version
            }
            (Some(version), None) => version,
            (None, Some((current, content))) => {
                let upserts_document = request.action == IndexAction::Upsert && before.document().is_some();
                if upserts_document && values.are_equal(content, request.content) {
                    return respond(IndexOutcome::Noop, current);
                }
                current.next()
            }
            (None, None) => Version::FIRST,
        };

        let (content, has_document) = (request.content, before.document().is_some());
        let (entry, outcome) = if request.action == IndexAction::Delete {
            let outcome = if has_document { IndexOutcome::Deleted } else { IndexOutcome::NotFound };
            (IndexEntry::Marker { version, content, deleted_at_ms: now_ms }, outcome)
        } else {
            let outcome = if has_document { IndexOutcome::Updated } else { IndexOutcome::Created };
            (IndexEntry::Document { version, content }, outcome)
        };
        *get_or_extend(&mut self.entries, request.id.index()) = entry;
        respond(outcome, version)
    }
}

/// The explicit record values, sorted by the change that wrote them. An omitted value differs from every other.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values(Rc<Vec<(Sequence, Rc<str>)>>);

impl Values {
    /// Stores the value of `change`, which must be later than every stored one.
    pub fn push(&mut self, change: Sequence, value: &str) {
        Rc::make_mut(&mut self.0).push((change, value.into()));
    }

    pub fn get(&self, change: Sequence) -> Option<&str> {
        self.0.binary_search_by_key(&change, |&(sequence, _)| sequence).ok().map(|index| &*self.0[index].1)
    }

    /// Returns whether two changes wrote the same value.
    #[inline]
    pub fn are_equal(&self, left: Sequence, right: Sequence) -> bool {
        left == right || self.get(left).is_some_and(|value| self.get(right) == Some(value))
    }
}
