//! Interns the key and entity names of a run.

use alloc::rc::Rc;
use core::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;

use crate::kafka::NameId;
use crate::prelude::*;

#[derive(Clone, Debug, Default)]
struct Storage {
    text: String,
    ends: Vec<u32>,
    /// For lookup only. Ids follow the order of first use, so nothing depends on the hasher.
    by_hash: HashTable<NameId>,
}

/// Snapshots share the table until one of them interns a new name.
#[derive(Clone, Debug, Default)]
pub struct NameTable(Rc<Storage>);

#[inline]
fn hash_name(name: &[u8]) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    hasher.write(name);
    hasher.finish()
}

#[inline]
fn get_span(ends: &[u32], id: NameId) -> core::ops::Range<usize> {
    id.index().checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[id.index()] as usize
}

fn create_rehasher(text: &str, ends: &[u32]) -> impl Fn(&NameId) -> u64 {
    move |&id| hash_name(&text.as_bytes()[get_span(ends, id)])
}

impl NameTable {
    pub fn count(&self) -> usize {
        self.0.ends.len()
    }

    /// Returns the total length of the names.
    pub fn byte_count(&self) -> usize {
        self.0.text.len()
    }

    pub fn get(&self, id: NameId) -> &str {
        &self.0.text[get_span(&self.0.ends, id)]
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<NameId> {
        let Storage { text, ends, by_hash } = &*self.0;
        by_hash.find(hash_name(name.as_bytes()), |&id| &text.as_bytes()[get_span(ends, id)] == name.as_bytes()).copied()
    }

    #[inline]
    pub(super) fn intern(&mut self, name: &str) -> NameId {
        self.find(name).unwrap_or_else(|| self.insert(name))
    }

    /// Reserves capacity for `additional` names in one step, because each growth rehashes every name.
    pub(super) fn reserve(&mut self, additional: usize) {
        let Storage { text, ends, by_hash } = Rc::make_mut(&mut self.0);
        by_hash.reserve(additional, create_rehasher(text, ends));
    }

    fn insert(&mut self, name: &str) -> NameId {
        let Storage { text, ends, by_hash } = Rc::make_mut(&mut self.0);
        let id = NameId::from_index(ends.len());
        text.push_str(name);
        ends.push(text.len() as u32);
        by_hash.insert_unique(hash_name(name.as_bytes()), id, create_rehasher(text, ends));
        id
    }
}

impl PartialEq for NameTable {
    fn eq(&self, other: &Self) -> bool {
        self.0.text == other.0.text && self.0.ends == other.0.ends
    }
}
