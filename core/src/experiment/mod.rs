//! Variants of the reference incident: other partition counts, other hash schemes, and each proposed fix.
//!
//! All share one workload: [`KEY_COUNT`] keys are each written 20 times, the topic grows, and then every tenth key is
//! deleted and the others are written once more. Each experiment is a list of ordinary commands with a typed result.

mod fix;
mod hashing;
mod observation;
mod runner;
mod step;
mod stress;
mod sweep;
mod trial;
mod verdict;

pub use fix::{Fix, FixTiming};
pub use hashing::{HashScheme, HashSchemeResult};
pub use observation::KeyObservation;
pub use runner::ExperimentRunner;
pub use step::{TrialStep, TrialStepKind};
pub use stress::{Stress, StressSet};
pub use sweep::{ResizeSweep, SweepPoint};
pub use trial::Trial;
pub use verdict::{FixEvaluation, FixVerdict, TrialScore, TrialVerdict};

use crate::error::Problem;
use crate::input::check_partition_count;
use crate::kafka::InvalidPartitions;
use crate::limits::Limit;
use crate::prelude::*;
use crate::scenario::{Command, Rounds};
use crate::simulation::CommandError;

/// The number of keys in the workload.
pub const KEY_COUNT: u32 = 1000;
/// The number of writes to each key before the resize.
const ROUND_COUNT: u32 = 20;
/// After the resize, a key is deleted if its index is a multiple of this.
const DELETE_INTERVAL: u32 = 10;

/// Checks that `from` and `to` are within `limit`, and that `to` is greater than `from`, as Kafka requires.
pub fn check_growth(from: u32, to: u32, limit: Limit) -> Result<(), Problem> {
    check_partition_count("from", from, limit)?;
    check_partition_count("to", to, limit)?;
    if to > from {
        return Ok(());
    }
    Err(Problem::new(
        "to",
        CommandError::from(InvalidPartitions { topic: "listings".into(), current: from, requested: to }),
    ))
}

/// Returns a command that writes `count` rounds over the workload's keys. Other fields come from `options`.
fn build_rounds(count: u32, options: Rounds) -> Command {
    Command::Rounds(Box::new(Rounds { keys: KEY_COUNT, count, ..options }))
}
