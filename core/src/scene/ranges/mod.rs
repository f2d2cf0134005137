//! Projections of an elastic topic's key space and lineage.
//!
//! Horizontal coordinates are points of the key space, from 0 to
//! [`POINTS`](crate::elastic::POINTS). A fixed topic can be drawn in the same way, with its partitions as equal shares.

mod blocks;
mod clients;
mod commands;
mod keys;

pub use blocks::{Block, Contents, OffsetSpan, ReadStatus, build_blocks};
pub use clients::{ProducerRangeMap, build_range_maps, describe_ranges, format_checkpoint, format_consumers};
pub use commands::list_commands_at;
pub use keys::{Dot, KeyStatus, Keys};
