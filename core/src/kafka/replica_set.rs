//! The replicas of one partition: the leader, the in-sync replicas (ISR) and the high watermark.
//!
//! A follower's log is always a prefix of the leader's, so a replica is modelled as an end offset.

use serde::{Deserialize, Serialize};

use super::{Log, Offset};
use crate::prelude::*;

/// `replica.lag.time.max.ms`: how long a follower may be behind before it leaves the ISR.
const REPLICA_LAG_MS: u32 = 30_000;

/// `acks`: which replicas must have a record before its write is acknowledged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Acks {
    /// None. No write is ever acknowledged.
    #[serde(rename = "0")]
    None,
    /// The leader alone.
    #[serde(rename = "1")]
    Leader,
    /// Every replica that is in sync.
    #[default]
    #[serde(rename = "all")]
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrokerState {
    Up,
    /// Serving as a leader, but not fetching as a follower.
    Stalled,
    Down,
}

/// A topic's replication settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Durability {
    pub replication_factor: u32,
    /// `min.insync.replicas`.
    pub min_insync_replicas: u32,
    /// `unclean.leader.election.enable`.
    pub unclean_election: bool,
}

/// Why a broker rejected a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum WriteError {
    LeaderNotAvailable,
    NotEnoughReplicas,
}

impl WriteError {
    /// Returns the name of Kafka's error.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replica {
    /// The broker's index. Figures display it plus 1.
    pub broker: usize,
    pub end: Offset,
    pub in_sync: bool,
    /// Offsets past `end` that an election truncated. They stay on this broker's disk until it fetches again.
    pub diverged: u64,
    behind_since_ms: Option<u32>,
}

/// A change of leader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Election {
    /// `None` if no replica could lead, so that the partition is offline.
    pub leader: Option<usize>,
    pub unclean: bool,
    /// Records that the new leader never received.
    pub lost: u64,
    /// The subset of `lost` that had been acknowledged.
    pub lost_acknowledged: u64,
}

/// The replicas of one partition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplicaSet {
    /// The first is the preferred leader.
    pub replicas: Vec<Replica>,
    /// The leader's broker. `None` while the partition is offline.
    pub leader: Option<usize>,
    /// Every in-sync replica has the records below this offset. Consumers read only those.
    pub high_watermark: Offset,
    /// The `acks=all` writes at or above the high watermark, sorted.
    pending_acks: Vec<Offset>,
    /// Records that will never be acknowledged.
    unacknowledged: Vec<Offset>,
}

impl ReplicaSet {
    /// Assigns replicas to consecutive brokers, starting at index `partition` and preferring live ones.
    pub(super) fn new(partition: u32, replication_factor: u32, brokers: &[BrokerState], start: Offset) -> Self {
        let cycle = (0..brokers.len()).map(|step| (partition as usize + step) % brokers.len());
        let (live, down): (Vec<_>, Vec<_>) = cycle.partition(|&broker| brokers[broker] != BrokerState::Down);
        let new_replica = |&broker| Replica { broker, end: start, in_sync: true, diverged: 0, behind_since_ms: None };
        let replicas: Vec<_> = live.iter().chain(&down).take(replication_factor as usize).map(new_replica).collect();
        let leader = replicas.first().map(|replica| replica.broker);
        Self { replicas, leader, high_watermark: start, pending_acks: Vec::new(), unacknowledged: Vec::new() }
    }

    /// Returns the size of the ISR. An offline partition keeps its last leader in it.
    pub fn in_sync_count(&self) -> u32 {
        self.replicas.iter().filter(|replica| replica.in_sync).count() as u32
    }

    pub fn is_under_replicated(&self) -> bool {
        self.leader.is_some() && (self.in_sync_count() as usize) < self.replicas.len()
    }

    /// Returns the number of `acks=all` writes that await a response.
    pub fn pending_ack_count(&self) -> u64 {
        self.pending_acks.len() as u64
    }

    /// Fails if there is no leader, or if `acks=all` and the ISR is smaller than `min_isr`.
    pub(super) fn check_write(&self, acks: Acks, min_isr: u32) -> Result<(), WriteError> {
        self.leader.ok_or(WriteError::LeaderNotAvailable)?;
        (acks != Acks::All || self.in_sync_count() >= min_isr).ok_or(WriteError::NotEnoughReplicas)
    }

    /// Registers a write that the leader appended. Returns whether it is acknowledged at once.
    pub(super) fn register_write(&mut self, offset: Offset, acks: Acks) -> bool {
        match acks {
            Acks::None => self.unacknowledged.push(offset),
            Acks::Leader => {}
            Acks::All => self.pending_acks.push(offset),
        }
        acks == Acks::Leader
    }

    /// Removes dead brokers from the ISR and, if the partition has no live leader, elects one.
    ///
    /// `unclean` allows a leader from outside the ISR.
    /// The log is truncated to the new leader's end offset (`PartitionChangeBuilder`, KIP-101).
    pub(super) fn elect_leader(&mut self, log: &mut Log, brokers: &[BrokerState], unclean: bool) -> Option<Election> {
        let is_alive = |broker: usize| brokers[broker] != BrokerState::Down;
        let live = self.replicas.iter().copied().filter(|replica| is_alive(replica.broker));
        let clean = live.clone().find(|replica| replica.in_sync);
        let Some(elected) = clean.or(live.clone().next().filter(|_| unclean)) else {
            let offline = Election { leader: None, unclean: false, lost: 0, lost_acknowledged: 0 };
            return self.leader.take().map(|_| offline);
        };
        for replica in &mut self.replicas {
            replica.in_sync = replica.broker == elected.broker || replica.in_sync && is_alive(replica.broker);
        }
        if self.leader.is_some_and(is_alive) {
            return None;
        }

        let lost = log.read(elected.end).count() as u64;
        log.truncate(elected.end);
        let mut never_acknowledged = 0;
        for offsets in [&mut self.pending_acks, &mut self.unacknowledged] {
            let previous_count = offsets.len();
            offsets.retain(|&offset| offset < elected.end);
            never_acknowledged += (previous_count - offsets.len()) as u64;
        }
        for replica in &mut self.replicas {
            replica.diverged += replica.end.0.saturating_sub(elected.end.0);
            replica.end = replica.end.min(elected.end);
        }
        self.high_watermark = self.high_watermark.min(elected.end);
        self.leader = Some(elected.broker);
        let lost_acknowledged = lost.saturating_sub(never_acknowledged);
        Some(Election { leader: self.leader, unclean: clean.is_none(), lost, lost_acknowledged })
    }

    /// Lets followers fetch up to the leader's `end`, and advances the high watermark. Returns the number of
    /// pending writes that this acknowledges.
    pub(super) fn replicate(&mut self, end: Offset, brokers: &[BrokerState], min_isr: u32, now_ms: u32) -> u64 {
        let Some(leader) = self.leader else { return 0 };
        for replica in &mut self.replicas {
            if replica.broker == leader || brokers[replica.broker] == BrokerState::Up {
                *replica = Replica { end, in_sync: true, diverged: 0, behind_since_ms: None, ..*replica };
            } else if replica.end == end {
                replica.behind_since_ms = None;
            } else if now_ms - *replica.behind_since_ms.get_or_insert(now_ms) >= REPLICA_LAG_MS {
                replica.in_sync = false;
            }
        }
        let in_sync = self.replicas.iter().filter(|replica| replica.in_sync);
        self.high_watermark = in_sync.map(|replica| replica.end).min().unwrap_or(end);

        let has_min_isr = self.in_sync_count() >= min_isr;
        let replicated =
            self.pending_acks.drain(..self.pending_acks.partition_point(|&offset| offset < self.high_watermark));
        if has_min_isr {
            return replicated.len() as u64;
        }
        // `NotEnoughReplicasAfterAppend`: the records stay, but the producer gets an error.
        self.unacknowledged.extend(replicated);
        0
    }

    /// Returns when the next lagging follower leaves the ISR.
    pub fn next_isr_expiry_ms(&self) -> Option<u32> {
        let in_sync = self.replicas.iter().filter(|replica| replica.in_sync && self.leader.is_some());
        in_sync.filter_map(|replica| Some(replica.behind_since_ms? + REPLICA_LAG_MS)).min()
    }
}
