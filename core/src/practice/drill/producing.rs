//! Questions about producers: where a key is written, how many keys a resize moves, and which writes survive a crash.

use super::{append_steps, build_write, sample_range};
use crate::analysis::movement::MovementShares;
use crate::format::compute_percent;
use crate::kafka::{Acks, Client};
use crate::prelude::*;
use crate::random::Random;
use crate::scenario::{BrokerTarget, Command, ProducerSettings, ProducerTarget, Scenario, TopicSettings};

/// Values of N for which the Java client's hash of `order-N` is below 1,000, which allows mental arithmetic.
const ORDER_IDS: [u32; 35] = [
    11595235, 12201304, 14801450, 15267734, 15734820, 15927536, 18863944, 19890709, 20095920, 21535012, 26085837,
    26251305, 26385398, 28707609, 31911827, 47369229, 50400465, 51910324, 52610697, 53462778, 55080371, 58371139,
    61693265, 67779147, 72741886, 72795747, 73621304, 74691342, 79076913, 86429210, 87363590, 88221318, 96468990,
    96660254, 98671866,
];

/// Which partition a key is written to, given its hash.
pub struct PlacementQuestion {
    pub key: String,
    pub hash: u32,
    pub old_count: u32,
    pub new_count: u32,
    /// The partition count in the producer's metadata: `old_count` or `new_count`.
    pub known_count: u32,
    /// The partition of the producer's previous record.
    pub last_partition: u32,
    /// The partition that round-robin would select after `last_partition`.
    pub next_partition: u32,
}

impl PlacementQuestion {
    pub fn generate(random: &mut Random) -> Self {
        let key = format!("order-{}", random.pick(&ORDER_IDS));
        let hash = Client::Java.family().hash(key.as_bytes());
        let old_count = sample_range(random, 3..=8);
        let new_count = sample_range(random, old_count + 1..=12);
        let known_count = if random.below(4) == 0 { old_count } else { new_count };
        let last_partition = random.below(old_count);
        let next_partition = (last_partition + 1) % known_count;
        Self { key, hash, old_count, new_count, known_count, last_partition, next_partition }
    }

    pub fn compute_partition(&self, partition_count: u32) -> u32 {
        self.hash % partition_count
    }

    pub fn build_scenario(&self) -> Scenario {
        let mut scenario = Scenario::new(self.old_count, vec![]);
        scenario.follow = Some(self.key.clone());
        scenario.producers = Some(vec![ProducerSettings { metadata_max_age_ms: Some(300_000), ..Default::default() }]);
        let writes = vec![Command::write(&self.key), Command::Write(build_write("other", None, self.last_partition))];
        let mut resize = vec![Command::grow(self.new_count)];
        resize.extend((self.known_count == self.new_count).then(|| Command::Refresh(ProducerTarget::default())));
        append_steps(scenario, [writes, resize, vec![Command::write(&self.key)]])
    }
}

/// The percentage of keys that a resize moves.
pub struct MovementQuestion {
    pub old_count: u32,
    pub new_count: u32,
    pub shares: MovementShares,
    pub moved_percent: u64,
    /// The percentage that consistent hashing would move.
    pub minimum_percent: u64,
    /// The percentage that would move if the new partition were independent of the old one.
    pub independent_percent: u64,
}

impl MovementQuestion {
    pub fn generate(random: &mut Random) -> Self {
        let old_count = *random.pick(&[2, 3, 4, 5, 6, 8, 9, 10, 12, 15, 16]);
        let new_count = match random.below(3) {
            0 => old_count * sample_range(random, 2..=3),
            _ => old_count + sample_range(random, 1..=old_count),
        };
        let shares = MovementShares::new(old_count, new_count);
        let moved_percent = compute_percent(shares.moved(), shares.whole);
        let minimum_percent = compute_percent((new_count - old_count).into(), new_count.into());
        let independent_percent = compute_percent((new_count - 1).into(), new_count.into());
        Self { old_count, new_count, shares, moved_percent, minimum_percent, independent_percent }
    }

    pub fn build_scenario(&self) -> Scenario {
        let steps = [vec![Command::rounds(1000, 1)], vec![Command::grow(self.new_count), Command::rounds(1000, 1)]];
        append_steps(Scenario::new(self.old_count, vec![]), steps)
    }
}

/// What happens to the latest writes when a leader crashes.
pub struct FailoverQuestion {
    pub is_acks_all: bool,
    pub min_insync_replicas: u32,
    pub is_unclean_election: bool,
    /// How many of the two followers crash before the writes. If it is 0, both stall instead.
    pub crash_count: u32,
    pub write_count: u32,
    /// Every outcome, shuffled.
    pub candidates: [FailoverOutcome; 5],
}

#[derive(Clone, Copy, PartialEq)]
pub enum FailoverOutcome {
    Rejected,
    Unacknowledged,
    Lost,
    Offline,
    Readable,
}

impl FailoverQuestion {
    pub fn generate(random: &mut Random) -> Self {
        use FailoverOutcome::*;
        let (is_acks_all, min_insync_replicas) = (random.below(3) > 0, sample_range(random, 1..=2));
        let (is_unclean_election, crash_count) = (random.below(2) == 0, *random.pick(&[0, 0, 1, 2, 2, 2]));
        let write_count = sample_range(random, 2..=6);
        let mut candidates = [Rejected, Unacknowledged, Lost, Offline, Readable];
        random.shuffle(&mut candidates);
        Self { is_acks_all, min_insync_replicas, is_unclean_election, crash_count, write_count, candidates }
    }

    pub fn in_sync_count(&self) -> u32 {
        3 - self.crash_count
    }

    pub fn compute_outcome(&self) -> FailoverOutcome {
        match self.crash_count {
            _ if self.is_acks_all && self.in_sync_count() < self.min_insync_replicas => FailoverOutcome::Rejected,
            0 if self.is_acks_all => FailoverOutcome::Unacknowledged,
            0 => FailoverOutcome::Lost,
            1 => FailoverOutcome::Readable,
            _ if self.is_unclean_election => FailoverOutcome::Lost,
            _ => FailoverOutcome::Offline,
        }
    }

    pub fn build_scenario(&self) -> Scenario {
        let acks = Some(if self.is_acks_all { Acks::All } else { Acks::Leader });
        let scenario = Scenario {
            version: Scenario::VERSION,
            brokers: Some(3),
            topics: Some(vec![TopicSettings {
                name: "orders".into(),
                partitions: 1,
                min_insync_replicas: Some(self.min_insync_replicas),
                unclean_election: Some(self.is_unclean_election),
                ..TopicSettings::default()
            }]),
            producers: Some(vec![ProducerSettings { acks, ..Default::default() }]),
            ..Scenario::default()
        };
        let map_followers = |build_command: fn(BrokerTarget) -> Command, count: u32| -> Vec<_> {
            (4 - count..4).map(|broker| build_command(BrokerTarget { broker })).collect()
        };
        // Followers crash because, since Kafka 4.1, one that stopped cleanly may still be eligible to lead (KIP-966).
        let follower_failure = match self.crash_count {
            0 => map_followers(Command::StallBroker, 2),
            count => map_followers(Command::CrashBroker, count),
        };
        let mut leader_failure = vec![Command::CrashBroker(BrokerTarget { broker: 1 })];
        leader_failure.extend(map_followers(Command::StartBroker, if self.crash_count == 1 { 0 } else { 2 }));
        append_steps(scenario, [follower_failure, vec![Command::rounds(self.write_count, 1)], leader_failure])
    }
}
