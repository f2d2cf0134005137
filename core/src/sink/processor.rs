//! What a consumer group does with its records: keep each entity's latest state, count them, or join two topics.
//!
//! It also counts the records whose revision is lower than one already read. It never reads the source database.

use alloc::collections::VecDeque;
use core::mem;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::kafka::{NameId, Record, Revision, get_or_extend};
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum SinkKind {
    /// Keeps each entity's latest state.
    #[default]
    Fold,
    /// Adds one for each record, so a duplicate corrupts the count.
    Count,
    /// Matches each record of the second topic with its entity's record in the first.
    Join,
}

/// How a fold selects the latest record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum FoldBy {
    /// The last to be read.
    #[default]
    Arrival,
    /// The highest producer timestamp. The last to be read wins a tie.
    Timestamp,
    /// The highest counter on the source row.
    Version,
}

/// Where a processor stores its state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum StateStoreKind {
    /// In one database that every consumer writes to.
    #[default]
    Shared,
    /// In the consumer's memory, by partition number. It is lost when the partition changes owner.
    Local,
    /// By partition number, and saved with each commit, so that state and position are restored together.
    Checkpointed,
}

/// The result of processing one record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ProcessOutcome {
    Applied,
    /// It replaced a newer state.
    #[strum(serialize = "went back")]
    WentBack,
    /// The fold stores a record that it considers later.
    Ignored,
    /// An idempotent processor had already applied it.
    #[strum(serialize = "seen before")]
    Duplicate,
    Matched,
    /// A join buffered it until its match arrives.
    Buffered,
    /// A join found no match and discarded it.
    Dropped,
    Quarantined,
}

impl ProcessOutcome {
    /// Returns whether the outcome loses or corrupts data.
    pub fn is_harmful(self) -> bool {
        matches!(self, Self::WentBack | Self::Dropped | Self::Quarantined)
    }

    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// A processor's state for one entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EntityState {
    /// The record that a fold considers the latest, or a join's record from the first topic.
    pub held: Option<Record>,
    pub count: u32,
    pub matched: u32,
    pub buffered: u32,
    pub dropped: u32,
    highest_revision: Revision,
}

/// The state of one partition number, or of all if it is shared. The maps are for lookup and sums only.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Store {
    entities: HashMap<NameId, EntityState, FixedState>,
    /// The changes that an idempotent sink has applied, each with its entity.
    applied: HashMap<u32, NameId, FixedState>,
    /// Each record since the last commit, with the state that it replaced.
    undo_log: Vec<(Record, EntityState)>,
    /// Buffered records in order of arrival, with their event times.
    buffer: VecDeque<(NameId, i32)>,
    /// The highest event time read.
    stream_time: Option<i32>,
}

/// The settings and the state of the code that a consumer group runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Processor {
    pub kind: SinkKind,
    pub fold_by: FoldBy,
    pub store_kind: StateStoreKind,
    /// Whether it skips a change whose id it has applied before.
    pub idempotent: bool,
    /// Whether a join buffers a record that has no match yet.
    pub buffer: bool,
    /// How long it buffers, in event time. `None` means indefinitely.
    pub lateness_ms: Option<u32>,
    /// Records that were older than one already read for their entity.
    pub backwards: u64,
    /// Records that replaced a fold's state with an older revision.
    pub regressions: u64,
    stores: Vec<Store>,
    /// Indexed by entity: the store that processed its latest record.
    last_store: Vec<u32>,
}

impl Processor {
    /// Processes one record of `partition`. `is_second_topic` selects the side of a join.
    pub(crate) fn process(&mut self, record: &Record, partition: u32, is_second_topic: bool) -> ProcessOutcome {
        let store_index = if self.store_kind == StateStoreKind::Shared { 0 } else { partition };
        *get_or_extend(&mut self.last_store, record.entity.index()) = store_index;
        let store = get_or_extend(&mut self.stores, store_index as usize);
        if self.idempotent && store.applied.insert(record.sequence.0, record.entity).is_some() {
            return ProcessOutcome::Duplicate;
        }
        if self.kind == SinkKind::Join {
            store.advance_stream_time(record.time, self.lateness_ms);
        }
        let state = store.entities.entry(record.entity).or_default();
        if self.store_kind == StateStoreKind::Checkpointed {
            store.undo_log.push((*record, *state));
        }
        self.backwards += u64::from(record.revision < state.highest_revision);
        state.highest_revision = state.highest_revision.max(record.revision);
        state.count += 1;

        let outcome = match self.kind {
            SinkKind::Fold => state.fold(record, self.fold_by),
            SinkKind::Count => ProcessOutcome::Applied,
            SinkKind::Join => state.join(record, is_second_topic, self.buffer),
        };
        if outcome == ProcessOutcome::Buffered {
            store.buffer.push_back((record.entity, record.time));
        }
        self.regressions += u64::from(outcome == ProcessOutcome::WentBack);
        outcome
    }

    /// Returns the state that a query for `entity` would see.
    pub fn state(&self, entity: NameId) -> EntityState {
        let store = self.last_store.get(entity.index()).and_then(|&store_index| self.stores.get(store_index as usize));
        store.and_then(|store| store.entities.get(&entity)).copied().unwrap_or_default()
    }

    /// Returns the sum of `select` over every entity in every store.
    pub fn sum_states(&self, select: &dyn Fn(&EntityState) -> u32) -> u64 {
        self.stores.iter().flat_map(|store| store.entities.values()).map(|state| u64::from(select(state))).sum()
    }

    /// Returns the number of entities in the store of `partition`.
    pub fn count_entities(&self, partition: u32) -> u64 {
        let store = self.stores.get(partition as usize).filter(|_| self.store_kind != StateStoreKind::Shared);
        store.map_or(0, |store| store.entities.len() as u64)
    }

    /// Returns the estimated cost of a clone, in work units.
    pub(crate) fn estimate_clone_cost(&self) -> usize {
        self.stores
            .iter()
            .map(|store| 2 * store.entities.len() + store.applied.len() / 4 + 2 * store.undo_log.len())
            .sum()
    }

    /// Saves the state of `partition`, whose offset was committed.
    pub(crate) fn checkpoint(&mut self, partition: u32) {
        if let Some(store) = self.stores.get_mut(partition as usize) {
            store.undo_log.clear();
        }
    }

    /// Restores the state of `partition` to its last commit. Local state is lost if `new_owner` is set.
    pub(crate) fn restore(&mut self, partition: u32, new_owner: bool) {
        let Some(store) = self.stores.get_mut(partition as usize) else { return };
        if self.store_kind == StateStoreKind::Local && new_owner {
            *store = Store::default();
        }
        while let Some((record, before)) = store.undo_log.pop() {
            store.applied.remove(&record.sequence.0);
            *store.entities.entry(record.entity).or_default() = before;
        }
    }

    /// Moves the state of the entities that `is_selected` accepts from store `from` to store `to`. Returns their number.
    pub(crate) fn transfer_state(&mut self, from: u32, to: u32, is_selected: &dyn Fn(NameId) -> bool) -> u64 {
        if self.store_kind == StateStoreKind::Shared || self.stores.len() <= from as usize {
            return 0;
        }
        let mut source = mem::take(&mut self.stores[from as usize]);
        let (target, previous_count) = (get_or_extend(&mut self.stores, to as usize), source.entities.len());
        for (entity, state) in source.entities.extract_if(|&entity, _| is_selected(entity)) {
            target.entities.insert(entity, state);
            self.last_store[entity.index()] = to;
        }
        target.applied.extend(source.applied.extract_if(|_, &mut entity| is_selected(entity)));
        source.undo_log.retain(|(record, _)| !is_selected(record.entity));
        source.entities.shrink_to_fit();
        let moved_count = previous_count - source.entities.len();
        self.stores[from as usize] = source;
        moved_count as u64
    }

    /// Replaces the state with that of `saved`. The settings and the counters are unchanged.
    pub(crate) fn copy_state_from(&mut self, saved: &Self) {
        self.stores.clone_from(&saved.stores);
        self.last_store.clone_from(&saved.last_store);
    }

    /// Clears the state and the counters. The settings are unchanged.
    pub(crate) fn clear(&mut self) {
        self.stores.clear();
        (self.backwards, self.regressions) = (0, 0);
    }
}

impl Store {
    /// Advances event time, and drops the buffered records that exceed `lateness_ms`.
    fn advance_stream_time(&mut self, time: i32, lateness_ms: Option<u32>) {
        let now = self.stream_time.map_or(time, |before| before.max(time));
        self.stream_time = Some(now);
        while let Some(&(entity, since)) = self.buffer.front()
            && lateness_ms.is_some_and(|lateness| now.abs_diff(since) > lateness)
        {
            self.buffer.pop_front();
            if let Some(state) = self.entities.get_mut(&entity).filter(|state| state.buffered > 0) {
                state.buffered -= 1;
                state.dropped += 1;
            }
        }
    }
}

impl EntityState {
    fn fold(&mut self, record: &Record, by: FoldBy) -> ProcessOutcome {
        let is_later = self.held.is_none_or(|held| match by {
            FoldBy::Arrival => true,
            FoldBy::Timestamp => record.time >= held.time,
            FoldBy::Version => record.revision > held.revision,
        });
        if !is_later {
            return ProcessOutcome::Ignored;
        }
        let is_regression = self.held.replace(*record).is_some_and(|previous| record.revision < previous.revision);
        if is_regression { ProcessOutcome::WentBack } else { ProcessOutcome::Applied }
    }

    fn join(&mut self, record: &Record, is_second_topic: bool, buffer: bool) -> ProcessOutcome {
        if !is_second_topic {
            self.held = Some(*record);
            let matched_count = mem::take(&mut self.buffered);
            self.matched += matched_count;
            return if matched_count > 0 { ProcessOutcome::Matched } else { ProcessOutcome::Applied };
        }
        let (counter, outcome) = match self.held {
            Some(_) => (&mut self.matched, ProcessOutcome::Matched),
            None if buffer => (&mut self.buffered, ProcessOutcome::Buffered),
            None => (&mut self.dropped, ProcessOutcome::Dropped),
        };
        *counter += 1;
        outcome
    }
}
