//! Renderers for the core's projections.

pub mod diagram;
pub mod panels;
mod ranges;

use partition_lab_core::World;
use partition_lab_core::simulation::Health;

pub use self::ranges::format_command_label;

/// Returns whether `world` has an elastic topic, which selects the default panels and the sandbox's tabs.
pub fn has_elastic_topic(world: &World) -> bool {
    world.elastic_topics().next().is_some()
}

/// Returns the sandbox page whose prose describes `world`. Either page can open any run.
pub fn select_sandbox_page(world: &World) -> &'static str {
    if has_elastic_topic(world) { "sandbox-ranges.html" } else { "sandbox.html" }
}

/// Returns the `data-kind` of a document or a row.
fn format_health_kind(health: Health) -> &'static str {
    match health {
        Health::Fresh => "fresh",
        Health::Stale => "stale",
        Health::Ghost => "ghost",
        Health::Missing => "missing",
        Health::Gone => "gone",
    }
}
