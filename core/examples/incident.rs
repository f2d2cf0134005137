//! Raises a topic from 6 to 24 partitions under a search index that uses offsets as versions.
//!
//! Run it with `cargo run -p partition-lab-core --example incident`.

use partition_lab_core::scenario::Rounds;
use partition_lab_core::{Command, Problem, Scenario, simulate};

fn main() -> Result<(), Problem> {
    let rounds_with_deletes = Rounds { keys: 1000, count: 1, delete_every: Some(10), ..Rounds::default() };
    let commands = vec![Command::rounds(1000, 20), Command::grow(24), Command::Rounds(rounds_with_deletes.into())];
    let report = simulate(&Scenario::new(6, commands))?;
    println!("{} stale documents, {} ghosts, lag {}", report.stale, report.ghosts, report.sinks[0].lag);
    Ok(())
}
