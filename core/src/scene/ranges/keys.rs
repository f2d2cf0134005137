//! The keys of a run, positioned above the log to which each is sent.

use crate::elastic::{POINTS, hash_to_point};
use crate::format::{Thousands, truncate_text};
use crate::kafka::NameId;
use crate::prelude::*;
use crate::simulation::{Health, World};
use crate::template::queries::{compute_key_hash, count_pending, find_first_group, format_log_name, locate_key};

/// The maximum number of keys that are drawn individually.
const MAX_DRAWN_KEYS: usize = 60;

/// Two dots in one row are at least this many points apart.
const SPACING: u32 = 2_200;

/// The effect of a resize, split or merge on a key. The last variant that applies is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyStatus {
    /// It is sent to the log that it began with.
    Stayed,
    Moved,
    /// All readable records have been read, and the sink differs from the source.
    Wrong,
    /// A newer record was read before an older one.
    Disordered,
}

/// One drawn key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dot {
    pub point: u32,
    /// Dots that would overlap are stacked, from row 0.
    pub row: u32,
    pub status: KeyStatus,
    pub followed: bool,
}

/// The drawn keys of a topic, and counts over all keys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// The first keys of the run, and the followed one.
    pub dots: Vec<Dot>,
    /// How many of all the keys have each [`KeyStatus`], in the order of its variants.
    pub status_counts: [u64; 4],
    /// How many are now sent to another log, whatever their status.
    pub moved: u64,
    /// The followed key, its partition calculation, and the name of the resulting log.
    pub formula: Option<[String; 3]>,
}

impl Keys {
    /// The maximum height of a stack of dots. Further dots overlap.
    pub const ROWS: u32 = 4;

    /// Projects every source row onto `topic`.
    pub fn from_world(world: &World, topic: usize) -> Self {
        let (group, elastic) = (find_first_group(world, topic), world.ranges(topic));
        let count = world.topics()[topic].partitions();
        let connector =
            world.sinks().iter().find(|sink| sink.topic == topic && sink.summarize_lag(world.cluster()).total == 0);
        let drained_group = group.filter(|&index| count_pending(world, index) == 0).map(|index| &world.groups()[index]);
        let mut accumulators = elastic.iter().flat_map(|elastic| &elastic.accumulators);
        let has_unsent_records = accumulators.any(|accumulator| accumulator.record_count() > 0);
        let is_wrong = |key: NameId| {
            let in_group = drained_group.and_then(|group| world.source().check_group_state(group, key));
            let in_index = connector.and_then(|sink| world.check_document(sink, key));
            !has_unsent_records && in_group.into_iter().chain(in_index).any(Health::is_wrong)
        };

        let mut keys = Self::default();
        for (key, _) in world.source().rows() {
            let Some(hash) = compute_key_hash(world, key) else { continue };
            let Some((original, current)) = locate_key(world, topic, key) else { continue };
            let status = match group {
                Some(index) if world.groups()[index].order_check.is_disordered(key) => KeyStatus::Disordered,
                _ if is_wrong(key) => KeyStatus::Wrong,
                _ if original != current => KeyStatus::Moved,
                _ => KeyStatus::Stayed,
            };
            keys.status_counts[status as usize] += 1;
            keys.moved += u64::from(original != current);
            let followed = Some(key) == world.followed();
            // Within a fixed partition a key has no position, so its hash only spreads the dots.
            let spread = POINTS / 10 + (hash >> 8) % POINTS * 4 / 5;
            let point = if elastic.is_some() { hash_to_point(hash) } else { (current * POINTS + spread) / count };
            if keys.dots.len() < MAX_DRAWN_KEYS || followed {
                keys.stack_dot(point, status, followed);
            }
            if followed {
                let calculation = match elastic {
                    Some(_) => format!("hash % 65,536 = {}, in", Thousands(point.into())),
                    None => format!("hash % {count} = {current}, so"),
                };
                let name = truncate_text(world.names().get(key));
                keys.formula = Some([name, calculation, format_log_name(world, topic, current)]);
            }
        }
        keys
    }

    fn stack_dot(&mut self, point: u32, status: KeyStatus, followed: bool) {
        let clearance = |row: &u32| {
            let others = self.dots.iter().filter(|dot| dot.row == *row);
            others.map(|dot| dot.point.abs_diff(point)).fold(SPACING, u32::min)
        };
        let row = (0..Self::ROWS).rev().max_by_key(clearance).unwrap_or(0);
        self.dots.push(Dot { point, row, status, followed });
    }
}
