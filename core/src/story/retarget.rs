//! Rewrites a scenario for the reader's partition counts, client and key.

use crate::error::Problem;
use crate::kafka::{Client, InvalidPartitions};
use crate::prelude::*;
use crate::scenario::{Command, Scenario};
use crate::simulation::CommandError;
use crate::template::Resize;

/// Overrides for any scenario. A field that is `None` keeps the scenario's value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Retarget {
    /// The initial partition count of the first topic.
    pub from: Option<u32>,
    /// Replaces the count of the scenario's first `grow`, wherever that count appears.
    pub to: Option<u32>,
    /// The first producer's client.
    pub client: Option<Client>,
    /// Replaces the followed key, wherever it appears.
    pub key: Option<String>,
}

impl Resize {
    /// Returns the initial partition count of the first topic, and the count of the scenario's first `grow`.
    pub fn from_scenario(scenario: &Scenario) -> Self {
        let first_topic_count = scenario.topics.iter().flatten().next().map(|topic| topic.partitions);
        let from = scenario.partitions.or(first_topic_count).unwrap_or(1).max(1);
        let to = scenario
            .all_commands()
            .find_map(|command| if let Command::Grow(grow) = command { Some(grow.to) } else { None });
        Self { from, to: to.unwrap_or(from).max(1) }
    }
}

impl Retarget {
    /// Returns a copy of `original` with the overrides applied.
    pub fn apply(&self, original: &Scenario) -> Result<Scenario, Problem> {
        let mut scenario = original.clone();
        let planned = Resize::from_scenario(original);
        let (from, to) = (self.from.unwrap_or(planned.from), self.to.unwrap_or(planned.to));
        let has_resize = planned.to > planned.from;
        if has_resize && to <= from {
            let error = InvalidPartitions { topic: "listings".into(), current: from, requested: to };
            return Err(Problem::new(if self.to.is_some() { "to" } else { "from" }, CommandError::from(error)));
        }
        if self.key.as_deref() == Some("") {
            return Err(Problem::invalid_value("key", "at least one character", "an empty key"));
        }

        match scenario.topics.iter_mut().flatten().next() {
            Some(topic) => topic.partitions = self.from.unwrap_or(topic.partitions),
            None => scenario.partitions = self.from.or(scenario.partitions),
        }
        let client =
            scenario.producers.iter_mut().flatten().next().map_or(&mut scenario.client, |first| &mut first.client);
        *client = self.client.or(*client);

        let replace_key = |name: &mut String| {
            if let Some(key) = self.key.as_ref().filter(|_| original.follow.as_ref() == Some(name)) {
                name.clone_from(key);
            }
        };
        let replace_count = |count: &mut u32| {
            if has_resize && *count == planned.to {
                *count = to;
            }
        };
        for command in scenario.commands.iter_mut().chain(scenario.steps.iter_mut().flat_map(|step| &mut step.commands))
        {
            match command {
                Command::Write(write) | Command::Delete(write) => {
                    write.key.iter_mut().chain(&mut write.entity).for_each(replace_key)
                }
                Command::Rounds(rounds) => rounds.except.iter_mut().flatten().for_each(replace_key),
                Command::Request(request) => replace_key(&mut request.key),
                Command::Grow(grow) => replace_count(&mut grow.to),
                Command::Recreate(recreate) => recreate.partitions.iter_mut().for_each(replace_count),
                _ => {}
            }
        }
        scenario.follow = self.key.clone().or(scenario.follow);
        Ok(scenario)
    }
}
