//! The `reingest` command.

use alloc::collections::VecDeque;

use crate::kafka::Change;
use crate::scenario::Reingest;
use crate::simulation::budget::{Cost, PRODUCE_WORK, charge};
use crate::simulation::execution::{Paused, Task};
use crate::simulation::handlers::produce::{RecordTemplate, find_producer, send_record};
use crate::simulation::handlers::topics::find_topic;
use crate::simulation::recorder::sample_offsets;
use crate::simulation::{CommandError, ExecutionLimit, World};

/// A `reingest` in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct ReingestTask {
    topic: usize,
    unsent: VecDeque<(RecordTemplate, Change)>,
}

impl ReingestTask {
    pub fn begin(world: &mut World, reingest: &Reingest) -> Result<(), CommandError> {
        let topic = find_topic(world, reingest.topic.as_deref())?;
        let producer = find_producer(world, reingest.producer.as_deref())?;
        let mut unsent = VecDeque::new();
        for (entity, change) in world.source.rows().filter(|(_, change)| !change.deleted) {
            let route = world.producers[producer].route(Some(world.names().get(entity)))?;
            unsent.push_back((RecordTemplate::new(world, entity, Some(entity), route, producer), change));
        }
        charge(world, Cost { records: unsent.len() as u64, work: world.names().count() as u64, ..Cost::default() })?;
        world.task = Some(Task::Reingest(Self { topic, unsent }));
        Ok(())
    }

    pub fn resume(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        while let Some((template, change)) = self.unsent.front() {
            limit.acquire(PRODUCE_WORK)?;
            send_record(world, self.topic, template, *change);
            self.unsent.pop_front();
        }
        sample_offsets(world);
        Ok(())
    }
}
