//! Compares an index or a group's state with the source database.

use super::{SourceDatabase, World};
use crate::consumer::Group;
use crate::kafka::{NameId, Sequence};
use crate::sink::{Connector, SinkKind};

/// How one document compares with its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// Live in both, with the same value.
    Fresh,
    /// Live in both, with different values.
    Stale,
    /// In the index, but not live in the source.
    Ghost,
    /// Live in the source, but not in the index.
    Missing,
    /// In neither.
    Gone,
}

impl Health {
    pub fn is_wrong(self) -> bool {
        matches!(self, Self::Stale | Self::Ghost | Self::Missing)
    }
}

/// The number of documents in each [`Health`] state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Audit {
    pub fresh: u32,
    pub stale: u32,
    pub ghosts: u32,
    pub missing: u32,
    pub gone: u32,
}

impl Audit {
    /// Returns the number of stale, ghost and missing documents.
    pub fn wrong_count(&self) -> u32 {
        self.stale + self.ghosts + self.missing
    }

    /// Returns the number of rows that ever existed.
    pub fn row_count(&self) -> u32 {
        self.fresh + self.gone + self.wrong_count()
    }

    /// Returns the number of documents that a search finds.
    pub fn document_count(&self) -> u32 {
        self.fresh + self.stale + self.ghosts
    }
}

impl FromIterator<Health> for Audit {
    fn from_iter<I: IntoIterator<Item = Health>>(documents: I) -> Self {
        let mut audit = Self::default();
        for health in documents {
            *match health {
                Health::Fresh => &mut audit.fresh,
                Health::Stale => &mut audit.stale,
                Health::Ghost => &mut audit.ghosts,
                Health::Missing => &mut audit.missing,
                Health::Gone => &mut audit.gone,
            } += 1;
        }
        audit
    }
}

impl SourceDatabase {
    /// Compares the change that a sink stores for `entity` with the row. Returns `None` if neither exists.
    #[inline]
    fn compare_document(&self, entity: NameId, document: Option<Sequence>) -> Option<Health> {
        let Some(row) = self.row(entity) else { return document.map(|_| Health::Ghost) };
        Some(match (row.deleted, document) {
            (false, Some(content)) if self.values.are_equal(content, row.sequence) => Health::Fresh,
            (false, Some(_)) => Health::Stale,
            (false, None) => Health::Missing,
            (true, Some(_)) => Health::Ghost,
            (true, None) => Health::Gone,
        })
    }

    /// Compares a group's state for `entity` with the row. Returns `None` if the row never existed.
    ///
    /// A count is fresh if it equals the number of changes. A join is stale if it dropped or still buffers a record.
    pub fn check_group_state(&self, group: &Group, entity: NameId) -> Option<Health> {
        let (row, state) = (self.row(entity)?, group.processor.state(entity));
        let to_health = |is_fresh| Some(if is_fresh { Health::Fresh } else { Health::Stale });
        match group.processor.kind {
            SinkKind::Fold => {
                self.compare_document(entity, state.held.filter(|held| !held.is_tombstone()).map(|held| held.sequence))
            }
            _ if state.count == 0 => Some(Health::Missing),
            SinkKind::Count => to_health(state.count == row.revision.0),
            SinkKind::Join => to_health(state.dropped + state.buffered == 0),
        }
    }

    /// Applies [`check_group_state`](Self::check_group_state) to every row.
    pub fn audit_group(&self, group: &Group) -> Audit {
        self.rows().filter_map(|(entity, _)| self.check_group_state(group, entity)).collect()
    }

    /// Returns by how many records a group's counts are too high, and too low, summed over all rows.
    pub fn count_group_errors(&self, group: &Group) -> (u64, u64) {
        self.rows().fold((0, 0), |(over, under), (entity, row)| {
            let (counted, actual) = (u64::from(group.processor.state(entity).count), u64::from(row.revision.0));
            (over + counted.saturating_sub(actual), under + actual.saturating_sub(counted))
        })
    }
}

impl World {
    /// Compares one document of a sink's index with its row. Returns `None` if neither exists.
    pub fn check_document(&self, sink: &Connector, entity: NameId) -> Option<Health> {
        self.source.compare_document(entity, sink.index.entry(entity, self.now_ms).document())
    }

    /// Applies [`check_document`](Self::check_document) to every row and document, in order of first use.
    pub fn check_documents(&self, sink: &Connector) -> impl Iterator<Item = (NameId, Health)> {
        let entities = (0..self.source.names.count()).map(NameId::from_index);
        entities.filter_map(|entity| Some((entity, self.check_document(sink, entity)?)))
    }

    /// Counts the results of [`check_documents`](Self::check_documents).
    pub fn audit_index(&self, sink: &Connector) -> Audit {
        self.check_documents(sink).map(|(_, health)| health).collect()
    }
}
