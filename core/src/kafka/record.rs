//! A record, and the numbers that it carries. They are distinct types, so that one cannot be used as another.

use core::num::NonZeroU32;

use crate::prelude::*;

/// A record's position in one log. Offsets of different logs are not comparable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offset(pub u64);

/// The number of changes to one row of the source database, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(pub u32);

/// A change's position in the source database's own log, from 1. It also identifies the value written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sequence(pub u32);

/// An interned name: an entity, a record's key, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(NonZeroU32);

impl NameId {
    #[inline]
    pub fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Names are numbered from 0 in order of first use, so a table keyed by name is a `Vec`.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Returns `table[index]`, first extending `table` with default values if it is too short.
#[inline(always)]
pub(crate) fn get_or_extend<T: Clone + Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if table.len() <= index {
        table.resize(index + 1, T::default());
    }
    &mut table[index]
}

/// One change to one row of the source database.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub sequence: Sequence,
    pub revision: Revision,
    pub deleted: bool,
}

/// One entry of a log, in 24 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The row that changed. It is usually the key, but a record can have another key or none.
    pub entity: NameId,
    pub key: Option<NameId>,
    pub sequence: Sequence,
    pub revision: Revision,
    /// The producer's clock, in ms from the start of the run.
    pub time: i32,
    /// The index of the key's encoding. Compaction compares bytes, so it distinguishes encodings.
    pub encoding: u8,
    /// The offset minus the base offset of its segment.
    pub(super) delta: u8,
    /// `epoch << 1 | is_tombstone`.
    flags: u16,
}

impl Record {
    #[inline]
    pub fn new(entity: NameId, key: Option<NameId>, change: Change, time: i32, encoding: u8, epoch: u16) -> Self {
        let Change { sequence, revision, deleted } = change;
        Self { entity, key, sequence, revision, time, encoding, delta: 0, flags: epoch << 1 | u16::from(deleted) }
    }

    /// Whether the value is null, which means "delete".
    #[inline]
    pub fn is_tombstone(&self) -> bool {
        self.flags & 1 == 1
    }

    /// Returns the number of resizes and recreations in the producer's metadata.
    #[inline]
    pub fn epoch(&self) -> u16 {
        self.flags >> 1
    }

    pub(crate) fn with_epoch(self, epoch: u16) -> Self {
        Self { flags: epoch << 1 | self.flags & 1, ..self }
    }
}
