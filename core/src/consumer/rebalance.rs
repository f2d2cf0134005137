//! When a group rebalances, and what a rebalance does to assignments, offsets and state.

use super::{CommitMode, Group};
use crate::kafka::{Subscription, Topic};
use crate::prelude::*;

/// The outcome of one rebalance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rebalance {
    /// Partitions that changed owner.
    pub moved: u32,
    /// Partitions that were revoked, including those that were assigned to the same member again.
    pub revoked: u32,
    /// Offsets that were processed but not committed, and so are read again.
    pub replayed: u64,
}

impl Group {
    /// Returns whether a subscribed topic was resized or recreated since the last rebalance.
    pub fn has_stale_metadata(&self, topics: &[Topic]) -> bool {
        self.leases.is_none() && !self.topics.iter().map(|&topic| &topics[topic].epoch).eq(&self.topic_epochs)
    }

    /// Returns when a session times out or, at the first metadata refresh after `since_ms`, a resize is detected.
    pub(crate) fn next_rebalance_ms(&self, topics: &[Topic], since_ms: u32) -> Option<u32> {
        let timeouts =
            self.members.iter().filter_map(|member| Some(member.crashed_at?.saturating_add(self.session_timeout_ms)));
        let refresh_ms = (since_ms + 1).checked_next_multiple_of(self.metadata_max_age_ms.max(1));
        timeouts.chain(refresh_ms.filter(|_| self.has_stale_metadata(topics))).min()
    }

    /// Removes the crashed members and those at the indices in `leaving`, then reassigns the partitions.
    pub(crate) fn rebalance(&mut self, topics: &[Topic], leaving: &[usize]) {
        self.topic_epochs = self.topics.iter().map(|&topic| topics[topic].epoch).collect();
        self.failure = self.check_streams_topics(topics);
        let old_members = core::mem::take(&mut self.members);
        let remains = |index: &usize| old_members[*index].is_alive() && !leaving.contains(index);
        self.members = (0..old_members.len()).filter(remains).map(|index| old_members[index].clone()).collect();
        let is_eager = self.leases.is_none() && self.assignor.is_eager();
        if self.leases.is_some() {
            self.balance_leases();
        } else {
            // The cooperative protocol revokes in one round and assigns in a second.
            (0..if is_eager { 1 } else { 2 }).for_each(|_| self.run_assignor(topics));
        }

        let (mut outcome, mut new_index) = (Rebalance::default(), 0);
        for (old_index, member) in old_members.iter().enumerate() {
            let is_remaining = remains(&old_index);
            for assigned @ &(topic, partition) in &member.owned {
                let is_retained = is_remaining && self.members[new_index].owned.binary_search(assigned).is_ok();
                let Some(&log) = topics[topic].logs.get(partition as usize) else { continue };
                if is_retained && !is_eager {
                    continue;
                }
                if member.is_alive() && self.commit != CommitMode::Manual {
                    self.commit_partition(log, partition);
                }
                let committed = self.positions.committed(log);
                outcome.revoked += 1;
                outcome.moved += u32::from(!is_retained);
                outcome.replayed += self.positions.next(log).0 - committed.0;
                self.positions.seek(log, committed, false);
                self.processor.restore(partition, !is_retained);
            }
            new_index += usize::from(is_remaining);
        }
        self.generation += 1;
        self.last_rebalance = outcome;
    }

    fn run_assignor(&mut self, topics: &[Topic]) {
        let is_subscribed = |index| self.failure.is_none() && self.topics.contains(&index);
        let partition_counts: Vec<_> = (topics.iter().enumerate())
            .map(|(index, topic)| (&*topic.name, if is_subscribed(index) { topic.partitions() } else { 0 }))
            .collect();
        let subscriptions = self.members.iter().map(|member| Subscription {
            id: &member.name,
            instance_id: member.instance_id.as_deref(),
            topics: None,
            owned: &member.owned,
        });
        let assignments = self.assignor.assign(&partition_counts, &subscriptions.collect::<Vec<_>>());
        self.members.iter_mut().zip(assignments).for_each(|(member, owned)| member.owned = owned);
    }

    /// Returns the error message of `CopartitionedTopicsEnforcer` or `InternalTopicManager`. Both compare only counts.
    fn check_streams_topics(&mut self, topics: &[Topic]) -> Option<String> {
        let expected = topics[*self.topics.first().filter(|_| self.streams)?].partitions();
        if self.topics.iter().any(|&topic| topics[topic].partitions() != expected) {
            return Some("Topics not co-partitioned".into());
        }
        let actual = *self.changelog_partitions.get_or_insert(expected);
        let topic = format!("{}-state-changelog", self.name);
        (actual != expected).then(|| {
            format!("Existing internal topic {topic} has invalid partitions: expected: {expected}; actual: {actual}.")
        })
    }
}

// In an elastic topic, members hold leases on key ranges, and no assignor runs.
impl Group {
    /// Starts with no leases if `enabled`, and otherwise returns to the assignor.
    pub(crate) fn reset_leases(&mut self, enabled: bool) {
        self.leases = enabled.then(Vec::new);
    }

    /// Leases `range` to the live member with the fewest leases. `preferred_member` wins a tie.
    pub(crate) fn acquire_lease(&mut self, range: u32, preferred_member: Option<usize>) {
        self.leases.get_or_insert_default().push(range);
        self.assign_range(range, preferred_member);
    }

    /// Ends the lease on `range`, and returns the index of the member that held it.
    pub(crate) fn release_lease(&mut self, range: u32) -> Option<usize> {
        self.leases.as_mut()?.retain(|&leased| leased != range);
        let partition = (self.topics[0], range);
        let holder = self.members.iter().position(|member| member.owned.binary_search(&partition).is_ok())?;
        self.members[holder].owned.retain(|&owned| owned != partition);
        Some(holder)
    }

    /// Assigns the unowned leases, then moves the fewest leases that make the counts differ by at most 1.
    fn balance_leases(&mut self) {
        let (topic, leases) = (self.topics[0], self.leases.clone().unwrap_or_default());
        for member in &mut self.members {
            member.owned.retain(|(owned_topic, range)| *owned_topic == topic && leases.contains(range));
        }
        for range in leases {
            if self.owner((topic, range)).is_none() {
                self.assign_range(range, None);
            }
        }
        while let Some(min_count) = self.members.iter().map(|member| member.owned.len()).min()
            && let Some(most_loaded) = self.members.iter_mut().max_by_key(|member| member.owned.len())
            && most_loaded.owned.len() > min_count + 1
            && let Some((_, range)) = most_loaded.owned.pop()
        {
            self.assign_range(range, None);
        }
    }

    fn assign_range(&mut self, range: u32, preferred_member: Option<usize>) {
        let partition = (self.topics[0], range);
        let live = self.members.iter_mut().enumerate().filter(|(_, member)| member.is_alive());
        let least_loaded = live.min_by_key(|(index, member)| (member.owned.len(), Some(*index) != preferred_member));
        if let Some((_, member)) = least_loaded {
            member.owned.insert(member.owned.partition_point(|&owned| owned < partition), partition);
        }
    }
}
