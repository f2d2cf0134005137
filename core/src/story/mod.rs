//! Scenarios that a reader steps through or acts on. Each type here is a view of one [`Timeline`](crate::Timeline).

mod exercise;
mod loader;
mod retarget;
mod sandbox;
mod steps;

pub use exercise::Exercise;
pub use loader::ScenarioLoader;
pub use retarget::Retarget;
pub use sandbox::SandboxSession;
pub use steps::{Guess, Story, StoryStep};

use crate::error::Problem;
use crate::limits;
use crate::simulation::World;

/// Fails if a fixed topic has too many partitions to draw. An elastic topic's own limits keep it drawable.
fn check_drawable(world: &World) -> Result<(), Problem> {
    let fixed_topics = world.topics().iter().enumerate().filter(|&(index, _)| world.ranges(index).is_none());
    let max_count = fixed_topics.map(|(_, topic)| topic.partitions()).max().unwrap_or(0);
    limits::DRAWN_PARTITIONS.check_field("partitions", max_count.into())
}
