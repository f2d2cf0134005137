//! Splitting and merging by load. The cooldowns and the range limit default to those of Pulsar's PIP-483.

use super::{Lineage, RangeId, Reshard};
use crate::error::Problem;
use crate::json_object::json_objects;
use crate::prelude::*;

json_objects! {
    /// When a topic splits and merges by itself. Load is the number of records appended to a range in one window.
    #[derive(Copy, Eq)]
    pub struct SplitPolicy {
        /// Halves the busiest range if its load is above this. Default: never split.
        pub split_above: Option<u32>,
        /// Merges the least loaded adjacent ranges if their combined load is below this. Default: never merge.
        pub merge_below: Option<u32>,
        /// The measurement window. Default: one minute.
        pub window_ms: Option<u32>,
        /// The minimum time between splits. Default: one minute.
        pub split_cooldown_ms: Option<u32>,
        /// The minimum time from a split or a merge to the next merge. Default: five minutes.
        pub merge_cooldown_ms: Option<u32>,
        /// The maximum number of open ranges that splitting creates. Default: 64.
        pub max_ranges: Option<u32>,
    }
}

impl SplitPolicy {
    pub(crate) fn validate(&self) -> Result<(), Problem> {
        let window_ms = self.window_ms();
        (window_ms >= 1000).ok_or_else(|| Problem::invalid_value("windowMs", "at least 1,000", window_ms))?;
        (self.max_ranges != Some(0)).ok_or_else(|| Problem::invalid_value("maxRanges", "at least 1", 0))?;
        let Some((split_above, merge_below)) = self.split_above.zip(self.merge_below) else { return Ok(()) };
        let expected = format_args!("at most `splitAbove`, which is {split_above}");
        (merge_below <= split_above).ok_or_else(|| Problem::invalid_value("mergeBelow", expected, merge_below))
    }

    pub fn window_ms(&self) -> u32 {
        self.window_ms.unwrap_or(60_000)
    }

    pub fn is_enabled(&self) -> bool {
        self.split_above.or(self.merge_below).is_some()
    }
}

/// A policy and its measurements.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Autoscaler {
    pub policy: SplitPolicy,
    /// The start of the current window, and each range's end offset at that time.
    window_start_ms: u32,
    window_start_offsets: Vec<u64>,
    last_split_ms: Option<u32>,
    last_change_ms: Option<u32>,
}

impl Autoscaler {
    /// Starts a window under `policy`. Cooldowns continue.
    pub fn start_window(&mut self, policy: SplitPolicy, now_ms: u32, end_offsets: Vec<u64>) {
        (self.policy, self.window_start_ms, self.window_start_offsets) = (policy, now_ms, end_offsets);
    }

    /// Registers an automatic or manual split or merge, which starts a new window.
    pub fn register_reshard(&mut self, reshard: &Reshard, now_ms: u32, end_offsets: Vec<u64>) {
        self.last_change_ms = Some(now_ms);
        if reshard.children.len() > 1 {
            self.last_split_ms = Some(now_ms);
        }
        self.start_window(self.policy, now_ms, end_offsets);
    }

    /// Returns the end of the current window, if the policy is enabled.
    #[inline]
    pub fn due_ms(&self) -> Option<u32> {
        self.policy.is_enabled().then(|| self.window_start_ms.saturating_add(self.policy.window_ms()))
    }

    /// Ends the current window, and returns the split or merge that its load requires.
    pub fn end_window(
        &mut self,
        lineage: &Lineage,
        now_ms: u32,
        end_offsets: Vec<u64>,
        buddies_only: bool,
    ) -> Option<Reshard> {
        let (policy, open) = (self.policy, lineage.open());
        let get_load = |id: RangeId| end_offsets[id.index()] - self.window_start_offsets[id.index()];
        let cooldown_end = |since: Option<u32>, ms: u32| since.map_or(0, |since| since.saturating_add(ms));
        let may_split = now_ms >= cooldown_end(self.last_split_ms, policy.split_cooldown_ms.unwrap_or(60_000))
            && (open.len() as u32) < policy.max_ranges.unwrap_or(64);
        let merge_allowed_ms = cooldown_end(self.last_change_ms, policy.merge_cooldown_ms.unwrap_or(300_000));

        let try_split = |&id: &RangeId| {
            (may_split && get_load(id) > policy.split_above?.into()).then_some(())?;
            Some((get_load(id), lineage.plan_split(id, None).ok()?))
        };
        let try_merge = |pair: &[RangeId; 2]| {
            let combined_load = get_load(pair[0]) + get_load(pair[1]);
            (now_ms >= merge_allowed_ms && combined_load < policy.merge_below?.into()).then_some(())?;
            Some((combined_load, lineage.plan_merge(pair[0], pair[1], buddies_only).ok()?))
        };
        let selected = open.iter().filter_map(try_split).rev().max_by_key(|&(load, _)| load);
        let selected = selected.or_else(|| open.array_windows().filter_map(try_merge).min_by_key(|&(load, _)| load));

        (self.window_start_ms, self.window_start_offsets) = (now_ms, end_offsets);
        selected.map(|(_, reshard)| reshard)
    }
}
