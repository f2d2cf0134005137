//! Clones of the world that shorten a replay. Both their number and their total size are capped.

use super::World;
use crate::limits::{MAX_SNAPSHOT_CLONE_COST, MAX_SNAPSHOTS};
use crate::prelude::*;

#[derive(Clone, Debug)]
pub(super) struct Snapshot {
    /// The number of timeline entries that precede it.
    pub entry_count: usize,
    /// The cost of replaying those entries, in work units.
    pub replay_cost: u64,
    pub world: World,
}

/// Snapshots in timeline order. The first is the initial world, which is never evicted.
#[derive(Clone, Debug)]
pub(super) struct Snapshots(Vec<Snapshot>);

impl Snapshots {
    pub fn new(world: World) -> Self {
        Self(vec![Snapshot { entry_count: 0, replay_cost: 0, world }])
    }

    /// Returns the number of snapshots besides the initial world.
    pub fn count(&self) -> usize {
        self.0.len() - 1
    }

    /// Returns the latest snapshot that at most `entry_count` entries precede.
    pub fn find_latest(&self, entry_count: usize) -> &Snapshot {
        &self.0[self.0.partition_point(|snapshot| snapshot.entry_count <= entry_count) - 1]
    }

    pub fn remove_after(&mut self, entry_count: usize) {
        self.0.retain(|snapshot| snapshot.entry_count <= entry_count);
    }

    /// Appends `snapshot`. While over a cap, evicts the older snapshot whose neighbours are closest in replay cost.
    pub fn push(&mut self, snapshot: Snapshot) {
        self.0.push(snapshot);
        while (self.count() > MAX_SNAPSHOTS
            || self.0[1..].iter().map(|snapshot| snapshot.world.estimate_clone_cost()).sum::<u64>()
                > MAX_SNAPSHOT_CLONE_COST)
            && let Some(index) =
                (1..self.count()).min_by_key(|index| self.0[index + 1].replay_cost - self.0[index - 1].replay_cost)
        {
            self.0.remove(index);
        }
    }
}
