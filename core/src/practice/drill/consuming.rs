//! Questions about consumers: partition assignment, delivery order and throughput.

use super::{append_steps, build_write, sample_range};
use crate::consumer::CommitMode;
use crate::kafka::{Assignor, Client};
use crate::prelude::*;
use crate::random::Random;
use crate::scenario::{Command, Consume, GroupSettings, Join, Scenario, TopicSettings, Traffic};

/// Which partitions a member of a group owns.
pub struct OwnershipQuestion {
    pub consumer_count: u32,
    pub partition_count: u32,
    /// The index of the member that the question is about.
    pub member: u32,
    pub assignor: Assignor,
}

impl OwnershipQuestion {
    pub fn generate(random: &mut Random) -> Self {
        let consumer_count = sample_range(random, 2..=5);
        let partition_count = sample_range(random, consumer_count + 1..=14);
        Self { consumer_count, partition_count, member: random.below(consumer_count), assignor: pick_assignor(random) }
    }

    pub fn assign_partitions(&self, member: u32, assignor: Assignor) -> Vec<u32> {
        let Self { consumer_count, partition_count, .. } = *self;
        let (quotient, remainder) = (partition_count / consumer_count, partition_count % consumer_count);
        let compute_start = |member: u32| member * quotient + member.min(remainder);
        match assignor {
            Assignor::Range => (compute_start(member)..compute_start(member + 1)).collect(),
            _ => (member..partition_count).step_by(consumer_count as usize).collect(),
        }
    }

    /// Returns the partitions that `member` would own if the range assignor gave the remainder to the last consumer.
    pub fn assign_remainder_to_last(&self) -> Vec<u32> {
        let Self { consumer_count, partition_count, member, .. } = *self;
        let quotient = partition_count / consumer_count;
        let end = if member + 1 == consumer_count { partition_count } else { (member + 1) * quotient };
        (member * quotient..end).collect()
    }

    pub fn build_scenario(&self) -> Scenario {
        let mut scenario = Scenario::new(self.partition_count, vec![]);
        scenario.groups = Some(vec![build_group("billing", 1, Some(self.assignor))]);
        append_scaling_steps(scenario, self.consumer_count)
    }
}

/// How many members of a group own no partition.
pub struct IdleQuestion {
    /// In each topic.
    pub partition_count: u32,
    pub topic_count: u32,
    pub consumer_count: u32,
    /// The size of a second group that reads the same topic, or 0.
    pub other_group_size: u32,
    pub assignor: Assignor,
    /// The largest number of consumers that the assignor can give a partition.
    pub max_active_count: u32,
}

/// The correct rule, or a misconception.
pub enum IdleRule {
    Correct,
    PooledTopics,
    SeparateTopics,
    CompetingGroups,
    SharedPartitions,
    IdleLeader,
    SingleActive,
}

impl IdleQuestion {
    pub fn generate(random: &mut Random) -> Self {
        let partition_count = sample_range(random, 3..=8);
        let consumer_count = sample_range(random, partition_count - 1..=2 * partition_count + 3);
        let assignor = pick_assignor(random);
        let (topic_count, other_group_size) = *random.pick(&[(1, 0), (2, 0), (1, 2), (1, 3)]);
        let max_active_count = partition_count * if assignor == Assignor::Range { 1 } else { topic_count };
        Self { partition_count, topic_count, consumer_count, other_group_size, assignor, max_active_count }
    }

    /// Returns the number of idle consumers according to `rule`.
    pub fn count_idle(&self, rule: IdleRule) -> u32 {
        self.consumer_count.saturating_sub(match rule {
            IdleRule::Correct => self.max_active_count,
            IdleRule::PooledTopics => self.topic_count * self.partition_count,
            IdleRule::SeparateTopics => self.partition_count,
            IdleRule::CompetingGroups => self.max_active_count.saturating_sub(self.other_group_size),
            IdleRule::SharedPartitions => self.consumer_count,
            IdleRule::IdleLeader => self.max_active_count - 1,
            IdleRule::SingleActive => 1,
        })
    }

    pub fn build_scenario(&self) -> Scenario {
        let names = ["orders", "payments"].into_iter().take(self.topic_count as usize).map(String::from);
        let mut groups = vec![build_group("billing", 1, Some(self.assignor))];
        groups[0].topics = Some(names.clone().collect());
        groups.extend((self.other_group_size > 0).then(|| build_group("search", self.other_group_size, None)));
        let topics = names.map(|name| TopicSettings { name, partitions: self.partition_count, ..Default::default() });
        let (topics, groups) = (Some(topics.collect()), Some(groups));
        let scenario = Scenario { version: Scenario::VERSION, topics, groups, ..Scenario::default() };
        append_scaling_steps(scenario, self.consumer_count)
    }
}

fn pick_assignor(random: &mut Random) -> Assignor {
    *random.pick(&[Assignor::Range, Assignor::Range, Assignor::RoundRobin])
}

fn build_group(name: &str, consumer_count: u32, assignor: Option<Assignor>) -> GroupSettings {
    GroupSettings { name: Some(name.into()), consumers: Some(consumer_count), assignor, ..GroupSettings::default() }
}

/// Appends an empty step, and one that scales the `billing` group to `consumer_count`.
fn append_scaling_steps(scenario: Scenario, consumer_count: u32) -> Scenario {
    append_steps(scenario, [vec![], vec![Command::SetGroup(build_group("billing", consumer_count, None).into())]])
}

/// Record keys in send order. A record is an index into this list.
pub const RECORD_KEYS: [&str; 6] = ["A", "B", "C", "D", "E", "F"];

/// Which delivery orders are possible for a consumer of several partitions.
pub struct OrderQuestion {
    /// The partition of each record.
    pub partitions: Vec<u32>,
    /// The records of each partition.
    pub logs: Vec<Vec<usize>>,
    /// Whether the correct option is the only possible order, or the only impossible one.
    pub asks_for_possible: bool,
    /// The possible order that the scenario demonstrates.
    pub example_order: Vec<usize>,
    /// Delivery orders. The first is the correct answer.
    pub candidates: Vec<(Vec<usize>, OrderKind)>,
}

pub enum OrderKind {
    SendOrder,
    /// Possible: the first record is delivered before the second, which was sent earlier to another partition.
    Interleaved(usize, usize),
    /// Impossible: the first record is delivered before the second, which precedes it in the same partition.
    Reordered(usize, usize),
}

impl OrderQuestion {
    pub fn generate(random: &mut Random) -> Self {
        let partition_count = sample_range(random, 2..=3);
        let record_count = sample_range(random, partition_count + 3..=6);
        let mut partitions: Vec<_> = (0..record_count).map(|record| record % partition_count).collect();
        random.shuffle(&mut partitions);
        let list_records =
            |partition| (0..partitions.len()).filter(|&record| partitions[record] == partition).collect();
        let logs: Vec<Vec<_>> = (0..partition_count).map(list_records).collect();
        let asks_for_possible = random.below(2) == 0;
        let mut adjacent_pairs: Vec<[usize; 2]> = logs.iter().flat_map(|log| log.array_windows()).copied().collect();
        random.shuffle(&mut adjacent_pairs);

        let (mut candidates, mut example_order) = (Vec::new(), Vec::new());
        for index in 0..4 {
            // Every interleaving of the logs is possible. Swapping two records of one log makes it impossible.
            let mut reads = partitions.clone();
            random.shuffle(&mut reads);
            let mut cursors: Vec<_> = logs.iter().map(|log| log.iter().copied()).collect();
            let mut order: Vec<_> = reads.iter().filter_map(|&partition| cursors[partition as usize].next()).collect();
            let kind = if (index == 0) == asks_for_possible {
                example_order.clone_from(&order);
                match order.array_windows().find(|[first, second]| first > second) {
                    Some(&[later, earlier]) => OrderKind::Interleaved(later, earlier),
                    None => OrderKind::SendOrder,
                }
            } else {
                let [earlier, later] = adjacent_pairs[index % adjacent_pairs.len()];
                for record in order.iter_mut().filter(|record| [earlier, later].contains(record)) {
                    *record = earlier + later - *record;
                }
                OrderKind::Reordered(later, earlier)
            };
            candidates.push((order, kind));
        }
        Self { partitions, logs, asks_for_possible, example_order, candidates }
    }

    pub fn build_scenario(&self) -> Scenario {
        let join = Command::Join(Join { member: Some("reader".into()), ..Join::default() });
        let mut scenario = Scenario::new(self.logs.len() as u32, vec![join]);
        scenario.groups = Some(vec![GroupSettings { consumers: Some(0), ..GroupSettings::default() }]);
        let records = RECORD_KEYS.iter().zip(&self.partitions);
        let writes = records.map(|(key, &partition)| Command::Write(build_write(key, None, partition))).collect();
        let reads = self.example_order.iter().map(|&record| {
            let read = Consume { partition: Some(self.partitions[record]), limit: Some(1), ..Consume::default() };
            vec![Command::Consume(read)]
        });
        append_steps(scenario, [writes].into_iter().chain(reads))
    }
}

/// The partition count that a peak rate needs. Rates are in records per second.
pub struct SizingQuestion {
    pub consumer_rate: u32,
    pub peak_rate: u32,
    pub average_rate: u32,
    /// The write throughput of one partition.
    pub partition_rate: u32,
    pub broker_count: u32,
    pub count_for_writes: u32,
    pub count_for_reads: u32,
    /// The count for reading at `average_rate`.
    pub count_for_average: u32,
    /// `count_for_reads`, rounded down instead of up.
    pub truncated_count: u32,
}

impl SizingQuestion {
    pub fn generate(random: &mut Random) -> Self {
        let consumer_rate = *random.pick(&[20, 30, 40, 50]);
        let peak_rate = consumer_rate * sample_range(random, 3..=8) + *random.pick(&[0, 10, 10, consumer_rate - 10]);
        let average_rate = peak_rate / sample_range(random, 2..=3) / 10 * 10;
        let partition_rate = *random.pick(&[5_000, 10_000]);
        Self {
            consumer_rate,
            peak_rate,
            average_rate,
            partition_rate,
            broker_count: sample_range(random, 3..=6),
            count_for_writes: peak_rate.div_ceil(partition_rate),
            count_for_reads: peak_rate.div_ceil(consumer_rate),
            count_for_average: average_rate.div_ceil(consumer_rate),
            truncated_count: peak_rate / consumer_rate,
        }
    }

    pub fn build_scenario(&self) -> Scenario {
        let count = self.count_for_reads;
        let build_group = |consumer_count| GroupSettings {
            consumers: Some(consumer_count),
            speed: Some(self.consumer_rate),
            commit: Some(CommitMode::Each),
            ..GroupSettings::default()
        };
        let mut scenario = Scenario::new(count - 1, vec![]);
        // KafkaJS partitions keyless records round-robin, which gives the even load that the question states.
        scenario.client = Some(Client::Kafkajs);
        scenario.groups = Some(vec![build_group(count - 1)]);
        let load = Traffic { seconds: 5, rate: self.peak_rate, keys: 100, keyless: Some(true), ..Traffic::default() };
        let (traffic, scale) = (Command::Traffic(load.into()), Command::SetGroup(build_group(count).into()));
        let resize = vec![Command::wait(10_000), Command::grow(count), scale, traffic.clone()];
        append_steps(scenario, [vec![traffic], resize])
    }
}
