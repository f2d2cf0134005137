//! The source database. It is the source of truth for every audit, and no sink reads it.

use super::NameTable;
use crate::kafka::{Change, NameId, Revision, Sequence};
use crate::prelude::*;
use crate::sink::Values;

/// The latest change of every row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceDatabase {
    pub(super) names: NameTable,
    pub(super) values: Values,
    /// The changes that no consumer group can process, sorted.
    pub(super) poison: Vec<Sequence>,
    /// Indexed by [`NameId`]. A name that was never a row has revision 0.
    rows: Vec<Change>,
    last_sequence: Sequence,
}

impl SourceDatabase {
    /// Allocates the next position in the database's log.
    #[inline]
    pub(super) fn allocate_sequence(&mut self) -> Sequence {
        self.last_sequence.0 += 1;
        self.last_sequence
    }

    /// Updates or deletes the row of `entity`.
    #[inline]
    pub(super) fn change_row(&mut self, entity: NameId, deleted: bool) -> Change {
        let sequence = self.allocate_sequence();
        if self.rows.len() <= entity.index() {
            self.rows.resize(entity.index() + 1, Change::default());
        }
        // The value is built twice, because loading what was just stored stalls store forwarding.
        let row = &mut self.rows[entity.index()];
        let revision = Revision(row.revision.0 + 1);
        *row = Change { sequence, revision, deleted };
        Change { sequence, revision, deleted }
    }

    /// Returns the latest change of a row, or `None` if it never existed.
    #[inline]
    pub fn row(&self, entity: NameId) -> Option<Change> {
        self.rows.get(entity.index()).copied().filter(|row| row.revision.0 > 0)
    }

    /// Returns every row that ever existed, in order of first use.
    pub fn rows(&self) -> impl Iterator<Item = (NameId, Change)> {
        (0..self.rows.len()).map(NameId::from_index).filter_map(|entity| Some((entity, self.row(entity)?)))
    }

    /// Returns the position of the latest change to any row.
    pub fn last_sequence(&self) -> Sequence {
        self.last_sequence
    }

    /// Returns the changes that no consumer group can process, sorted.
    pub(crate) fn poison(&self) -> &[Sequence] {
        &self.poison
    }
}
