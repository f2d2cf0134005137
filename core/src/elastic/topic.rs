//! The state of an elastic topic besides its logs, and its events.

use super::{Autoscaler, Bounds, Fault, Lineage, RangeId, RangeStatus, RecordAccumulator};
use crate::kafka::{NameId, get_or_extend};
use crate::prelude::*;

/// Counters of the writes to one elastic topic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RangeWriteMetrics {
    /// Batches that a range accepted. An unbuffered record is a batch of one.
    pub batches: u64,
    /// Records that a sealed range rejected. Each was sent again.
    pub refused: u64,
    /// Buffered records that a new range map moved to another batch.
    pub regrouped: u64,
}

/// The lineage, settings and producer batches of one elastic topic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ElasticTopic {
    pub lineage: Lineage,
    pub faults: Vec<Fault>,
    /// How long a sealed range can still be read.
    pub retention_ms: u32,
    /// Whether only the two halves of a split may merge, as in LinkedIn's Northguard.
    pub buddies_only: bool,
    pub scaler: Autoscaler,
    /// Indexed by producer, up to the last one that has written.
    pub accumulators: Vec<RecordAccumulator>,
    pub metrics: RangeWriteMetrics,
    /// Indexed by entity: the point of its newest record. It replaces rehashing the keys of a state store.
    points: Vec<u16>,
}

impl ElasticTopic {
    /// Returns a topic of `count` equal ranges that keeps a sealed one for a day, as Kinesis does by default.
    pub fn new(count: u32) -> Self {
        let (faults, scaler, accumulators, metrics, points) = Default::default();
        let lineage = Lineage::new(count);
        Self { lineage, faults, retention_ms: 86_400_000, buddies_only: false, scaler, accumulators, metrics, points }
    }

    pub fn has_fault(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    /// Returns whether `range` accepts writes.
    #[inline]
    pub fn accepts(&self, range: RangeId) -> bool {
        match self.lineage[range].status {
            RangeStatus::Open => true,
            RangeStatus::Sealed { .. } => self.has_fault(Fault::NoSeal),
            RangeStatus::Expired => false,
        }
    }

    /// Returns when the next range expires or the policy's window ends.
    pub fn next_timer_ms(&self) -> Option<u32> {
        let expiries = self.lineage.ranges().filter_map(|(_, range)| match range.status {
            RangeStatus::Sealed { at_ms } => Some(at_ms.saturating_add(self.retention_ms)),
            RangeStatus::Open | RangeStatus::Expired => None,
        });
        expiries.chain(self.scaler.due_ms()).min()
    }

    /// Returns the point that determines which range owns the state of `entity`.
    pub fn entity_point(&self, entity: NameId) -> u32 {
        self.points.get(entity.index()).map_or(0, |&point| point.into())
    }

    #[inline]
    pub(crate) fn set_entity_point(&mut self, entity: NameId, point: u32) {
        *get_or_extend(&mut self.points, entity.index()) = point as u16;
    }
}

/// An event of an elastic topic, a producer or a group. `topic`, `producer` and `group` are indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RangeEvent {
    /// A split or a merge.
    Resharded { topic: usize, parents: Vec<RangeId>, children: Vec<(RangeId, Bounds)>, by_policy: bool },
    /// A sealed range rejected a batch, and the producer refreshed its range map.
    Refused { producer: usize, range: RangeId, records: u64 },
    /// A new range map moved buffered records to other batches.
    Regrouped { producer: usize, records: u64 },
    /// The retention period of a sealed range ended.
    Expired { topic: usize, range: RangeId },
    /// A group started a child range, with the state of `entities` entities from its parents.
    Started { group: usize, range: RangeId, entities: u64 },
    /// A group finished a range, of which `lost` records expired unread.
    Finished { group: usize, range: RangeId, lost: u64 },
    /// A group saved a checkpoint.
    Checkpointed { group: usize, name: String },
    /// A group restored a checkpoint.
    Restored { group: usize, name: String },
}
