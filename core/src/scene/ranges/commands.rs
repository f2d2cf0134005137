//! The commands that are available at a point of the key space.

use crate::elastic::{Bounds, RangeId};
use crate::prelude::*;
use crate::scenario::{Command, Merge, Split};

/// Returns the `split` at `point` and the `merge` across the boundary nearest to `point`, in that order.
/// `open_ranges` must be sorted by bounds. A `topic` of `None` means the first elastic topic.
pub fn list_commands_at(topic: Option<&str>, open_ranges: &[(RangeId, Bounds)], point: u32) -> [Option<Command>; 2] {
    let topic = topic.map(String::from);
    let containing = open_ranges.iter().find(|(_, bounds)| bounds.contains(point));
    let split = containing.map(|&(id, _)| Split { topic: topic.clone(), range: Some(id), key: None, at: Some(point) });
    let nearest_pair = open_ranges.array_windows().min_by_key(|[_, (_, upper)]| upper.lo.abs_diff(point));
    let merge = nearest_pair.map(|&[(lower, _), (upper, _)]| Merge { topic, ranges: [lower, upper] });
    [split.map(Command::Split), merge.map(Command::Merge)]
}
