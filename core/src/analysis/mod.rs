//! Calculations that need no simulation: key movement, partition sizing and catch-up time.

pub mod catch_up;
mod hashing;
mod key_set;
mod line_splitter;
pub mod movement;
mod remap;
pub mod sizing;

pub use key_set::{KeySet, TrafficDistribution};
pub use line_splitter::LineSplitter;
pub use remap::{FlowReport, KeyFlow, KeyLoad, KeyMovement, Remap, RemapReport};
