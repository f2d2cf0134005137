//! A consumer group's progress through a lineage, and its checkpoints. As in Kinesis, parents are read first.

use super::{Bounds, ElasticTopic, Fault, Lineage, RangeId};
use crate::kafka::{LogId, Offset, Positions, get_or_extend};
use crate::prelude::*;
use crate::sink::Processor;

/// A group's state for one range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// A parent is not finished yet.
    #[default]
    Waiting,
    Reading,
    /// Sealed, read to its end and committed: the Kinesis client's `SHARD_END`. It is never read again.
    Finished,
}

/// The phase of every range, for one group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RangeProgress {
    /// Indexed by range. A range past the end is waiting.
    phases: Vec<Phase>,
    /// Records that expired before the group had processed them.
    pub expired_unread: u64,
    /// The number of entity states transferred from a parent to a child.
    pub handed_over: u64,
}

impl RangeProgress {
    pub fn phase(&self, range: RangeId) -> Phase {
        self.phases.get(range.index()).copied().unwrap_or_default()
    }

    pub(crate) fn set_phase(&mut self, range: RangeId, phase: Phase) {
        *get_or_extend(&mut self.phases, range.index()) = phase;
    }

    /// Returns the parents for which `range` still waits.
    ///
    /// Only a range that has started can finish, even if it is empty or has expired. Waiting for the parents
    /// therefore includes every ancestor.
    pub fn unfinished_parents(&self, topic: &ElasticTopic, range: RangeId) -> impl Iterator<Item = RangeId> {
        let parents = &topic.lineage[range].parents;
        let required_count = match (topic.has_fault(Fault::NoParentWait), topic.has_fault(Fault::OneParent)) {
            (true, _) => 0,
            (false, true) => 1,
            (false, false) => parents.len(),
        };
        parents.iter().copied().take(required_count).filter(|&parent| self.phase(parent) != Phase::Finished)
    }
}

/// A position in each unfinished range, the set of finished ones, and the state: like Pravega's `StreamCut`.
///
/// A range's bounds never change and its number is never reused, so a checkpoint remains valid after any later split
/// or merge. The ranges in it may be of different epochs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    pub name: String,
    /// The topic's epoch when it was taken.
    pub epoch: u16,
    pub progress: RangeProgress,
    pub positions: Positions,
    pub state: Processor,
}

impl Checkpoint {
    /// Returns the offset at which each range that was being read would resume.
    pub fn list_resume_offsets(&self, lineage: &Lineage, logs: &[LogId]) -> Vec<(RangeId, Bounds, Offset)> {
        let reading = lineage.ranges().filter(|&(id, _)| self.progress.phase(id) == Phase::Reading);
        reading.map(|(id, range)| (id, range.bounds, self.positions.committed(logs[id.index()]))).collect()
    }
}
