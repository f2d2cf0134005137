//! Commands that add, stop and restart brokers, and that configure replication.

use super::topics::find_topic;
use super::update_setting;
use crate::error::Problem;
use crate::kafka::{BrokerState, Durability, Replication};
use crate::limits;
use crate::prelude::*;
use crate::scenario::{BrokerTarget, SetTopic, TopicSettings};
use crate::simulation::budget::{charge_work, estimate_scan_work};
use crate::simulation::error::check_positive;
use crate::simulation::stream::stream_changes;
use crate::simulation::{CommandError, Event, World};

/// A replication command or setting in a world that cannot have it.
#[derive(Debug, thiserror::Error)]
pub enum ReplicationUnavailable {
    #[error("this scenario has no brokers; give it `brokers`, such as 3")]
    NoBrokers,
    #[error("replicas of ranges are not modelled, so an elastic topic needs a scenario with no `brokers`")]
    ElasticTopic,
}

fn require_replication(world: &World) -> Result<&Replication, Problem> {
    world.cluster.replication().ok_or_else(|| Problem::new("", ReplicationUnavailable::NoBrokers))
}

pub fn create_brokers(world: &mut World, count: u32) -> Result<(), Problem> {
    check_positive("brokers", Some(count))?;
    limits::BROKERS.check_field("brokers", count.into())?;
    world.cluster.replication = Some(Replication::new(count, Vec::new()));
    Ok(())
}

/// Stores the replication settings of the topic that is being added.
pub fn add_durability(world: &mut World, settings: &TopicSettings) -> Result<(), Problem> {
    let TopicSettings { replication_factor, min_insync_replicas, unclean_election, .. } = *settings;
    if replication_factor.or(min_insync_replicas).is_some() || unclean_election.is_some() {
        require_replication(world)?;
    }
    let Some(replication) = &mut world.cluster.replication else { return Ok(()) };
    let broker_count = replication.brokers.len() as u32;
    let replication_factor = replication_factor.unwrap_or(broker_count.min(3));
    if !(1..=broker_count).contains(&replication_factor) {
        let expected = format_args!("1 to {broker_count}, the number of brokers");
        return Err(Problem::invalid_value("replicationFactor", expected, replication_factor));
    }
    check_positive("minInsyncReplicas", min_insync_replicas)?;
    let (min_insync_replicas, unclean_election) = (min_insync_replicas.unwrap_or(1), unclean_election == Some(true));
    replication.durability.push(Durability { replication_factor, min_insync_replicas, unclean_election });
    Ok(())
}

pub fn set_durability(world: &mut World, settings: &SetTopic) -> Result<(), CommandError> {
    let topic = find_topic(world, settings.topic.as_deref())?;
    check_positive("minInsyncReplicas", settings.min_insync_replicas)?;
    update_replication(world, |replication| {
        update_setting(&mut replication.durability[topic].min_insync_replicas, settings.min_insync_replicas);
        update_setting(&mut replication.durability[topic].unclean_election, settings.unclean_election);
    })
}

/// The first broker gets the only replica of every existing partition. Later brokers start empty.
pub fn add_broker(world: &mut World) -> Result<(), CommandError> {
    if let Some(replication) = world.cluster.replication() {
        limits::BROKERS.check(replication.brokers.len() as u64 + 1)?;
        return update_replication(world, |replication| replication.brokers.push(BrokerState::Up));
    }
    (!world.has_elastic_topics).ok_or_else(|| Problem::new("", ReplicationUnavailable::ElasticTopic))?;
    charge_work(world, estimate_scan_work(world))?;
    let durability = Durability { replication_factor: 1, min_insync_replicas: 1, unclean_election: false };
    world.cluster.replication = Some(Replication::new(1, vec![durability; world.topics().len()]));
    reconcile_replicas(world);
    Ok(())
}

pub fn set_broker_state(world: &mut World, target: &BrokerTarget, state: BrokerState) -> Result<(), CommandError> {
    let broker_count = require_replication(world)?.brokers.len() as u32;
    if !(1..=broker_count).contains(&target.broker) {
        return Err(Problem::invalid_value("broker", format_args!("1 to {broker_count}"), target.broker).into());
    }
    update_replication(world, |replication| replication.brokers[target.broker as usize - 1] = state)
}

fn update_replication(world: &mut World, update: impl FnOnce(&mut Replication)) -> Result<(), CommandError> {
    require_replication(world)?;
    charge_work(world, estimate_scan_work(world) + world.budget.records)?;
    world.cluster.replication.as_mut().map(update);
    reconcile_replicas(world);
    Ok(())
}

/// Runs the elections that are due, and moves every consumer that is past a truncation point back to it.
pub fn reconcile_replicas(world: &mut World) {
    for ((topic, partition), election) in world.cluster.reconcile_replicas(world.now_ms) {
        let log = world.cluster.log_id(topic, partition);
        let group_positions = world.groups.iter_mut().map(|group| &mut group.positions);
        for positions in group_positions.chain(world.sinks.iter_mut().map(|sink| &mut sink.positions)) {
            positions.truncate(log, world.cluster.log(log).end());
        }
        world.recorder.emit(Event::Elected { topic, partition, election });
    }
    stream_changes(world);
}
