//! The `traffic` command.

use super::check_prefix;
use crate::error::Problem;
use crate::format::KeyFormatter;
use crate::kafka::{NameId, Route};
use crate::limits;
use crate::prelude::*;
use crate::scenario::Traffic;
use crate::simulation::budget::{Cost, PRODUCE_WORK, charge};
use crate::simulation::error::check_positive;
use crate::simulation::execution::{Paused, Task};
use crate::simulation::handlers::produce::{RecordTemplate, find_producers, send_record};
use crate::simulation::handlers::topics::find_topic;
use crate::simulation::recorder::sample_offsets;
use crate::simulation::scheduler::advance_clock;
use crate::simulation::{CommandError, ExecutionLimit, World};

/// A `traffic` command in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct TrafficTask {
    options: Traffic,
    topic: usize,
    producers: Vec<usize>,
    /// The plain keys, then the salted ones.
    keys: Vec<NameId>,
    /// The route of each of `keys` for each of `producers`. Empty if the records are keyless.
    routes: Vec<Route>,
    start_ms: u32,
    sent_count: u64,
}

impl TrafficTask {
    pub fn begin(world: &mut World, traffic: &Traffic) -> Result<(), CommandError> {
        let topic = find_topic(world, traffic.topic.as_deref())?;
        let producers = find_producers(world, traffic.producers.as_deref())?;
        check_positive("keys", Some(traffic.keys))?;
        check_positive("salt", traffic.salt)?;
        if let Some(percent @ 101..) = traffic.hot_percent {
            return Err(Problem::invalid_value("hotPercent", "0 to 100", percent).into());
        }
        let (prefix, salt) = (check_prefix(traffic.prefix.as_deref())?, traffic.salt.unwrap_or(1));
        limits::TRAFFIC_KEYS
            .check_field("keys", (u64::from(traffic.keys) + u64::from(salt) - 1) * producers.len() as u64)?;

        let salted_count = if salt > 1 { salt } else { 0 };
        let for_each_key = |visit: &mut dyn FnMut(&str) -> Result<(), CommandError>| {
            let (mut plain, mut salted) = (KeyFormatter::new(prefix), KeyFormatter::new(&format!("{prefix}0#")));
            (0..traffic.keys).try_for_each(|number| visit(plain.format_key(number)))?;
            (0..salted_count).try_for_each(|number| visit(salted.format_key(number)))
        };
        let (mut routes, mut keys) = (Vec::new(), Vec::new());
        if traffic.keyless != Some(true) {
            for_each_key(&mut |key| {
                for &producer in &producers {
                    routes.push(world.producers[producer].route(Some(key))?);
                }
                Ok(())
            })?;
        }
        let (seconds, name_count) = (u64::from(traffic.seconds), u64::from(traffic.keys) + u64::from(salted_count));
        let cost = Cost {
            records: seconds * u64::from(traffic.rate),
            work: name_count * producers.len() as u64 * 8 + seconds,
            names: name_count,
            name_bytes: name_count * (prefix.len() as u64 + 20),
            duration_ms: seconds * 1000,
            logs: 0,
        };
        charge(world, cost)?;
        for_each_key(&mut |key| {
            keys.push(world.source.names.intern(key));
            Ok(())
        })?;
        let (options, start_ms) = (traffic.clone(), world.now_ms);
        world.task = Some(Task::Traffic(Self { options, topic, producers, keys, routes, start_ms, sent_count: 0 }));
        Ok(())
    }

    pub fn resume(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        let Traffic { seconds, rate, keys: key_count, hot_percent, salt, .. } = self.options;
        let (rate, hot_percent, salt) = (u64::from(rate), hot_percent.unwrap_or(0), salt.unwrap_or(1));
        while self.sent_count < u64::from(seconds) * rate {
            advance_clock(world, self.start_ms + (self.sent_count * 1000 / rate) as u32, limit)?;
            limit.acquire(PRODUCE_WORK)?;
            // Every record makes all three draws, so that runs with and without skew or salt select the same entities.
            let random = &mut world.workload_random;
            let (percentile, uniform_index, salt_index) =
                (random.below(100), random.below(key_count), random.below(salt));
            let entity_index = if percentile < hot_percent { 0 } else { uniform_index as usize };
            let key_index =
                if entity_index == 0 && salt > 1 { (key_count + salt_index) as usize } else { entity_index };
            let producer_index = (self.sent_count % self.producers.len() as u64) as usize;
            let route = self.routes.get(key_index * self.producers.len() + producer_index).copied();
            let (entity, key) = (self.keys[entity_index], route.map(|_| self.keys[key_index]));
            let template = RecordTemplate::new(
                world,
                entity,
                key,
                route.unwrap_or(Route::Keyless),
                self.producers[producer_index],
            );
            let change = world.source.change_row(entity, false);
            send_record(world, self.topic, &template, change);
            self.sent_count += 1;
        }
        advance_clock(world, self.start_ms + seconds * 1000, limit)?;
        sample_offsets(world);
        Ok(())
    }
}
