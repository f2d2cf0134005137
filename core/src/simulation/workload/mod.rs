//! Commands that generate many records.

mod reingest;
mod rounds;
mod traffic;

pub(super) use reingest::ReingestTask;
pub(super) use rounds::RoundsTask;
pub(super) use traffic::TrafficTask;

use crate::error::Problem;
use crate::limits;

/// Returns the key prefix that a `prefix` field selects.
fn check_prefix(prefix: Option<&str>) -> Result<&str, Problem> {
    let prefix = prefix.unwrap_or("item-");
    limits::PREFIX_BYTES.check_field("prefix", prefix.len() as u64).map(|()| prefix)
}
