//! Projections of logs, groups and sinks for the lesson figures and the sandbox.

mod logs;
mod metrics;

pub use logs::{LogRow, OffsetCell, OffsetStatus, build_log_rows, format_record_name};
pub use metrics::{
    MeterValue, PartitionBars, Plot, Routing, build_health_check, build_lag_bars, build_load_bars, compare_with_source,
    compute_routings, evaluate_default_meters, evaluate_meters,
};

use crate::consumer::Group;
use crate::simulation::World;

/// The topic and the group that a figure shows, as indexes into the world's lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub topic: usize,
    pub group: usize,
}

impl Focus {
    pub fn group(self, world: &World) -> Option<&Group> {
        world.groups().get(self.group)
    }
}
