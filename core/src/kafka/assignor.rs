//! Partition assignment: the assignors of Kafka's Java client, for groups without racks.

use alloc::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// A topic's index and a partition number.
pub type TopicPartition = (usize, u32);

/// The index of the member that owns each partition, by topic and partition.
type Owners = [Vec<Option<usize>>];

/// `partition.assignment.strategy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Assignor {
    /// Each member gets a contiguous range of each topic.
    #[default]
    Range,
    /// The partitions of all topics are assigned round-robin.
    RoundRobin,
    /// Members keep their partitions, up to their quota.
    CooperativeSticky,
}

/// The subscription that a member sends when it joins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subscription<'a> {
    pub id: &'a str,
    /// `group.instance.id`.
    pub instance_id: Option<&'a str>,
    /// `None` means every topic. The cooperative assignor is modelled for equal subscriptions only, and ignores this.
    pub topics: Option<&'a [usize]>,
    pub owned: &'a [TopicPartition],
}

impl Subscription<'_> {
    fn subscribes_to(&self, topic: usize) -> bool {
        self.topics.is_none_or(|topics| topics.contains(&topic))
    }
}

impl Assignor {
    pub const ALL: [Self; 3] = [Self::Range, Self::RoundRobin, Self::CooperativeSticky];

    pub fn label(self) -> &'static str {
        self.into()
    }

    /// Returns whether a rebalance revokes every partition from every member.
    pub fn is_eager(self) -> bool {
        self != Self::CooperativeSticky
    }

    /// Runs one round and returns each member's partitions, sorted. `topics` holds each topic's name and count.
    ///
    /// Under the cooperative assignor, a partition that leaves a member has no owner until a second round.
    pub fn assign(self, topics: &[(&str, u32)], members: &[Subscription]) -> Vec<Vec<TopicPartition>> {
        let mut by_name: Vec<_> = (0..topics.len()).collect();
        by_name.sort_by_key(|&topic| topics[topic].0);
        // `MemberInfo`: static members first, by instance id; then the rest, by member id as text.
        let to_sort_key = |member: usize| match members[member].instance_id {
            Some(instance) if self.is_eager() => (false, instance),
            _ => (true, members[member].id),
        };
        let mut order: Vec<_> = (0..members.len()).collect();
        order.sort_by_key(|&member| to_sort_key(member));
        let partitions =
            by_name.iter().flat_map(|&topic| (0..topics[topic].1).map(move |partition| (topic, partition)));

        let mut owners: Vec<Vec<Option<usize>>> = topics.iter().map(|topic| vec![None; topic.1 as usize]).collect();
        match self {
            _ if members.is_empty() => {}
            Self::Range => assign_ranges(&mut owners, members, &order),
            Self::RoundRobin => {
                let mut cycle = order.iter().copied().cycle();
                for (topic, partition) in partitions {
                    let is_subscribed = |&member: &usize| members[member].subscribes_to(topic);
                    owners[topic][partition as usize] = cycle.by_ref().take(order.len()).find(is_subscribed);
                }
            }
            Self::CooperativeSticky => assign_sticky(&mut owners, &partitions.collect::<Vec<_>>(), members, &order),
        }

        let mut assigned = vec![Vec::new(); members.len()];
        for (topic, owners) in owners.iter().enumerate() {
            for (partition, owner) in (0..).zip(owners) {
                if let Some(owner) = *owner {
                    assigned[owner].push((topic, partition));
                }
            }
        }
        assigned
    }
}

/// `RangeAssignor`: with P partitions and C consumers each takes P / C, and the first P % C take one more.
fn assign_ranges(owners: &mut Owners, members: &[Subscription], order: &[usize]) {
    for (topic, owners) in owners.iter_mut().enumerate() {
        let consumers: Vec<usize> =
            order.iter().copied().filter(|&member| members[member].subscribes_to(topic)).collect();
        let (count, mut unowned) = (owners.len(), owners.iter_mut());
        for (index, &member) in consumers.iter().enumerate() {
            let quota = count / consumers.len() + usize::from(index < count % consumers.len());
            unowned.by_ref().take(quota).for_each(|owner| *owner = Some(member));
        }
    }
}

/// `AbstractStickyAssignor`, for equal subscriptions.
fn assign_sticky(owners: &mut Owners, partitions: &[TopicPartition], members: &[Subscription], order: &[usize]) {
    let (quota, mut extra_count) = (partitions.len() / members.len(), partitions.len() % members.len());
    let mut was_owned: Vec<Vec<bool>> = owners.iter().map(|owners| vec![false; owners.len()]).collect();
    // The members that can take another partition, with their partition counts: those under `quota`, then those at it.
    let mut queues = [VecDeque::new(), VecDeque::new()];
    let enqueue = |queues: &mut [VecDeque<_>; 2], member: usize, count: usize| {
        queues[usize::from(count == quota)].extend((count <= quota).then_some((member, count)));
    };

    for &member in order {
        let mut kept_count = 0;
        for &(topic, partition) in members[member].owned {
            let Some(was_owned) = was_owned.get_mut(topic).and_then(|row| row.get_mut(partition as usize)) else {
                continue;
            };
            *was_owned = true;
            if kept_count < quota || kept_count == quota && extra_count > 0 {
                extra_count -= usize::from(kept_count == quota);
                kept_count += 1;
                owners[topic][partition as usize] = Some(member);
            }
        }
        enqueue(&mut queues, member, kept_count);
    }

    for &(topic, partition) in partitions {
        let owner = &mut owners[topic][partition as usize];
        if owner.is_none()
            && let Some((member, count)) = queues.iter_mut().find_map(VecDeque::pop_front)
        {
            // The old owner must revoke it first, so that two members never read it concurrently.
            *owner = (!was_owned[topic][partition as usize]).then_some(member);
            enqueue(&mut queues, member, count + 1);
        }
    }
}
