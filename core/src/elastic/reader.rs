//! A consumer group's traversal of a lineage: finish the parents, transfer their state, start the children.

use alloc::rc::Rc;

use super::{Checkpoint, ElasticTopic, Fault, Phase, RangeId, RangeProgress, RangeStatus};
use crate::consumer::{CommitMode, Group, Member};
use crate::kafka::Cluster;
use crate::prelude::*;

/// The state of one group that reads an elastic topic.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RangeReader {
    pub topic: usize,
    pub progress: RangeProgress,
    /// Oldest first.
    pub checkpoints: Vec<Rc<Checkpoint>>,
}

impl RangeReader {
    /// Starts range `id` if its parents are finished, and returns the number of entities whose state it received.
    ///
    /// `state_owners` pairs each range that just finished with the member that holds its state.
    pub(crate) fn try_start(
        &mut self,
        ranges: &ElasticTopic,
        group: &mut Group,
        id: RangeId,
        state_owners: &[(RangeId, usize)],
    ) -> Option<u64> {
        if self.progress.phase(id) != Phase::Waiting || self.progress.unfinished_parents(ranges, id).next().is_some() {
            return None;
        }
        let range = &ranges.lineage[id];
        let is_in_range = |entity| range.bounds.contains(ranges.entity_point(entity));
        let parents = range.parents.iter().filter(|_| !ranges.has_fault(Fault::NoHandOff));
        let entity_count = parents.map(|parent| group.processor.transfer_state(parent.0, id.0, &is_in_range)).sum();
        self.progress.handed_over += entity_count;
        self.progress.set_phase(id, Phase::Reading);
        let state_owner = state_owners.iter().find(|(parent, _)| range.parents.contains(parent));
        group.acquire_lease(id.0, state_owner.map(|&(_, member)| member));
        Some(entity_count)
    }

    /// Finishes range `id` if it is sealed and fully read, or expired. Returns the number of records that expired
    /// unread, and the member that held the lease.
    pub(crate) fn try_finish(
        &mut self,
        ranges: &ElasticTopic,
        group: &mut Group,
        cluster: &Cluster,
        id: RangeId,
    ) -> Option<(u64, Option<usize>)> {
        let log = cluster.log_id(self.topic, id.0);
        let (next, committed, end) =
            (group.positions.next(log), group.positions.committed(log), cluster.log(log).end());
        let has_live_owner = || group.owner((self.topic, id.0)).is_some_and(Member::is_alive);
        match ranges.lineage[id].status {
            _ if self.progress.phase(id) != Phase::Reading => return None,
            RangeStatus::Sealed { .. } if committed == end => {}
            // At the end of a range a consumer commits without waiting for `auto.commit.interval.ms`.
            RangeStatus::Sealed { .. } if next == end && group.commit != CommitMode::Manual && has_live_owner() => {}
            RangeStatus::Expired if ranges.has_fault(Fault::WaitForExpired) => {
                return group.release_lease(id.0).and(None);
            }
            RangeStatus::Expired => {}
            RangeStatus::Open | RangeStatus::Sealed { .. } => return None,
        }
        // The uncommitted work of a crashed consumer is lost, and the expired records cannot be read again.
        let processed = if has_live_owner() { next } else { committed };
        if processed < next {
            group.processor.restore(id.0, false);
        }
        let lost_count = end.0 - processed.0;
        group.start_at(log, end);
        group.commit_partition(log, id.0);
        self.progress.expired_unread += lost_count;
        self.progress.set_phase(id, Phase::Finished);
        Some((lost_count, group.release_lease(id.0)))
    }

    /// Moves all state back to the root ranges and restarts from them, after a seek.
    pub(crate) fn restart(&mut self, ranges: &ElasticTopic, group: &mut Group) {
        for (child, range) in ranges.lineage.ranges().rev() {
            for &parent in &range.parents {
                let is_in_parent = |entity| ranges.lineage[parent].bounds.contains(ranges.entity_point(entity));
                group.processor.transfer_state(child.0, parent.0, &is_in_parent);
            }
        }
        self.set_progress(ranges, group, RangeProgress::default());
    }

    /// Commits, then saves the group's offsets and state as `name`, replacing any checkpoint of that name.
    pub(crate) fn save_checkpoint(&mut self, name: String, group: &mut Group, cluster: &Cluster) {
        group.commit_all(cluster);
        // A crashed member cannot commit, so its ranges are saved as of their last commit.
        let (mut positions, mut state) = (group.positions.clone(), group.processor.clone());
        positions.rewind_to_committed();
        let topic = &cluster.topics()[self.topic];
        (0..topic.partitions()).for_each(|range| state.restore(range, false));
        self.checkpoints.retain(|checkpoint| checkpoint.name != name);
        let progress = self.progress.clone();
        self.checkpoints.push(Rc::new(Checkpoint { name, epoch: topic.epoch, progress, positions, state }));
    }

    /// Restores offsets and state together. Ranges created since the checkpoint wait for their parents again.
    pub(crate) fn restore_checkpoint(&mut self, checkpoint: &Checkpoint, ranges: &ElasticTopic, group: &mut Group) {
        group.positions.clone_from(&checkpoint.positions);
        group.processor.copy_state_from(&checkpoint.state);
        self.set_progress(ranges, group, checkpoint.progress.clone());
    }

    /// Releases every lease, and acquires those of the ranges that `progress` is reading.
    fn set_progress(&mut self, ranges: &ElasticTopic, group: &mut Group, progress: RangeProgress) {
        group.reset_leases(true);
        group.members.iter_mut().for_each(|member| member.owned.clear());
        for (id, _) in ranges.lineage.ranges().filter(|&(id, _)| progress.phase(id) == Phase::Reading) {
            group.acquire_lease(id.0, None);
        }
        self.progress = progress;
    }
}
