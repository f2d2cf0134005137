//! The incident for one initial partition count and any target count.

use super::{DELETE_INTERVAL, KEY_COUNT, ROUND_COUNT, build_rounds, check_growth};
use crate::analysis::{KeyMovement, KeySet, Remap, TrafficDistribution};
use crate::error::Problem;
use crate::input::check_partition_count;
use crate::kafka::Client;
use crate::limits;
use crate::scenario::{Command, Rounds, Scenario};
use crate::simulation::Audit;
use crate::simulation::{Timeline, TraceOptions};

/// The result of the workload when the topic grows to `to` partitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SweepPoint {
    pub to: u32,
    /// The number of keys that change partition.
    pub moved_count: u32,
    /// The number of keys that move to an added partition.
    pub moved_to_new_count: u32,
    pub audit: Audit,
}

/// The state before the resize, simulated once and shared by every target count.
#[derive(Clone, Debug)]
pub struct ResizeSweep {
    from: u32,
    initial_timeline: Timeline,
    keys: KeySet,
}

impl ResizeSweep {
    /// Simulates the workload up to the resize, on `from` partitions.
    pub fn new(from: u32, client: Client) -> Result<Self, Problem> {
        check_partition_count("from", from, limits::PLOTTED_PARTITIONS)?;
        let commands = vec![Command::rounds(KEY_COUNT, ROUND_COUNT)];
        let scenario = Scenario { client: Some(client), ..Scenario::new(from, commands) };
        let mut keys = KeySet::new(client);
        keys.extend_sample(KEY_COUNT, TrafficDistribution::Even).map_err(|cause| Problem::new("keys", cause))?;
        Ok(Self { from, initial_timeline: Timeline::from_scenario(&scenario, TraceOptions::default())?, keys })
    }

    /// Simulates the resize to `to` partitions and the round after it.
    pub fn compute_point(&self, to: u32) -> Result<SweepPoint, Problem> {
        check_growth(self.from, to, limits::PLOTTED_PARTITIONS)?;
        let mut timeline = self.initial_timeline.clone();
        let last_round = build_rounds(1, Rounds { delete_every: Some(DELETE_INTERVAL), ..Rounds::default() });
        timeline.apply_commands(&[Command::grow(to), last_round])?;
        let remap = Remap::compute(&self.keys, self.from, to)?;
        let (moved_count, moved_to_new_count) =
            (remap.moved().keys as u32, remap.amount(KeyMovement::ToNew).keys as u32);
        Ok(SweepPoint {
            to,
            moved_count,
            moved_to_new_count,
            audit: timeline.world().audit_index(&timeline.world().sinks()[0]),
        })
    }
}
