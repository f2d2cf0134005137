//! Functions from a hash to a partition, and the incident under each.

use core::iter;

use super::{DELETE_INTERVAL, KEY_COUNT, ROUND_COUNT, check_growth};
use crate::analysis::movement::MovementShares;
use crate::error::Problem;
use crate::format::KeyFormatter;
use crate::kafka::Client;
use crate::limits;
use crate::prelude::*;
use crate::scenario::{Command, Scenario, Write};
use crate::simulation::Audit;
use crate::simulation::{Timeline, TraceOptions};

/// A function from a hash to a partition. Kafka clients implement only `Modulo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashScheme {
    Modulo,
    /// Lamping and Veach's jump consistent hash.
    Jump,
    /// Litwin's linear hashing: each added partition takes half of one old partition's keys.
    Linear,
}

/// The result of the workload under one [`HashScheme`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HashSchemeResult {
    /// The number of keys that change partition.
    pub moved_count: u32,
    /// The number of keys that move to an added partition.
    pub moved_to_new_count: u32,
    /// The number of keys in each partition after the resize.
    pub key_counts: Vec<u32>,
    pub audit: Audit,
}

impl HashScheme {
    /// Every scheme, in declaration order.
    pub const ALL: [Self; 3] = [Self::Modulo, Self::Jump, Self::Linear];

    /// Returns the partition of `hash` in a topic that has grown from `initial_count` to `count` partitions.
    /// Requires `1 <= initial_count <= count`.
    pub fn select_partition(self, hash: u32, initial_count: u32, count: u32) -> u32 {
        match self {
            Self::Modulo => hash % count,
            Self::Jump => compute_jump_hash(hash.into(), count),
            Self::Linear => {
                let unsplit_count = initial_count << (count / initial_count).ilog2();
                let partition = hash % (2 * unsplit_count);
                if partition < count { partition } else { hash % unsplit_count }
            }
        }
    }

    /// Returns the exact fraction of uniform hashes that move from `from` to `to` partitions, as (numerator, denominator).
    pub fn compute_moved_fraction(self, from: u32, to: u32) -> (u64, u64) {
        let shares = MovementShares::new(from, to);
        match self {
            Self::Modulo => (shares.moved(), shares.whole),
            Self::Jump => (shares.to_new, shares.whole),
            // Whether a hash moves depends only on its remainder modulo twice the unsplit count.
            Self::Linear => {
                let period = 2 * (from << (to / from).ilog2());
                let moved_hashes = (0..period).filter(|&hash| self.select_partition(hash, from, to) != hash % from);
                (moved_hashes.count() as u64, period.into())
            }
        }
    }

    /// Runs the workload with a producer that sets each record's partition by this scheme.
    pub fn run_workload(self, from: u32, to: u32, client: Client) -> Result<HashSchemeResult, Problem> {
        check_growth(from, to, limits::DRAWN_PARTITIONS)?;
        let (mut moved_count, mut moved_to_new_count, mut key_counts) = (0, 0, vec![0; to as usize]);
        let (mut round, mut last_round) = (Vec::new(), vec![Command::grow(to)]);
        let mut key_formatter = KeyFormatter::new("item-");
        for index in 0..KEY_COUNT {
            let key = key_formatter.format_key(index);
            let hash = client.family().hash(key.as_bytes());
            let [before, after] = [from, to].map(|count| self.select_partition(hash, from, count));
            moved_count += u32::from(after != before);
            moved_to_new_count += u32::from(after >= from);
            key_counts[after as usize] += 1;

            let build_write =
                |partition| Write { key: Some(key.into()), partition: Some(partition), ..Write::default() };
            let build_change = if index.is_multiple_of(DELETE_INTERVAL) { Command::Delete } else { Command::Write };
            round.push(Command::Write(build_write(before)));
            last_round.push(build_change(build_write(after)));
        }

        let mut timeline = Timeline::from_scenario(&Scenario::new(from, Vec::new()), TraceOptions::default())?;
        for commands in iter::repeat_n(&round, ROUND_COUNT as usize).chain([&last_round]) {
            timeline.apply_commands(commands)?;
            timeline.apply_commands(&[Command::drain()])?;
        }
        Ok(HashSchemeResult {
            moved_count,
            moved_to_new_count,
            key_counts,
            audit: timeline.world().audit_index(&timeline.world().sinks()[0]),
        })
    }
}

/// Uses integer division in place of the paper's floating-point division, so that every platform agrees.
fn compute_jump_hash(mut state: u64, count: u32) -> u32 {
    let mut partition = 0;
    loop {
        state = state.wrapping_mul(2_862_933_555_777_941_757).wrapping_add(1);
        let next_partition = ((partition + 1) << 31) / ((state >> 33) + 1);
        if next_partition >= u64::from(count) {
            return partition as u32;
        }
        partition = next_partition;
    }
}
