//! The scenario format: one JSON value that serves as lesson, share link, embed and test fixture.
//!
//! The doc comment of each field is also its description in the JSON Schema and in `reference.html`.

mod command;
mod config;
mod exercise;
mod group_commands;
mod range_commands;
mod record_commands;
mod share_link;
mod step;
mod tagged;
mod topic_commands;

pub use self::command::Command;
pub use self::config::{GroupSettings, ProducerSettings, RangeSettings, SinkSettings, TopicSettings};
pub use self::exercise::{ActionButton, Meter, Task};
pub use self::group_commands::{Consume, GroupTarget, Join, MemberTarget, Seek, SetConsumer};
pub use self::range_commands::{BatchTarget, CheckpointTarget, Merge, Split};
pub use self::record_commands::{
    ArrivalOrder, DirectRequest, Drain, DrainOrder, DualPublish, ProducerTarget, Reingest, Rounds, SinkTarget, Traffic,
    Write,
};
pub use self::share_link::LinkError;
pub(crate) use self::step::StepTree;
pub use self::step::{ConditionalText, Step};
pub use self::tagged::RecordValue;
pub use self::topic_commands::{BrokerTarget, Grow, NoArguments, Pad, Recreate, SetTopic, TopicTarget, Wait};
use crate::error::Problem;
use crate::json_object::json_objects;
use crate::kafka::{Client, Encoding};
use crate::prelude::*;
use crate::sink::VersionSource;
use crate::{input, limits};

json_objects! {
    /// The initial configuration of a world, and the commands to run on it.
    ///
    /// `partitions`, `client`, `encoding` and `versionSource` are shorthand for one topic, one producer and one sink.
    pub struct Scenario {
        /// The URL of the JSON Schema, for an editor. The simulator ignores it.
        #[serde(rename = "$schema")]
        pub schema: Option<String>,
        /// The version of this format: 1.
        pub version: u32,
        /// The accessible name of the figure.
        pub title: Option<String>,
        /// The seed of every random choice. Default: 0.
        pub seed: Option<u32>,
        /// The partition count of a single topic called `listings`. Give this or `topics`.
        pub partitions: Option<u32>,
        /// The client library of a single producer. Default: `java`.
        pub client: Option<Client>,
        /// The key encoding of a single producer. Default: `string`.
        pub encoding: Option<Encoding>,
        /// What a single sink sends as the document version. Default: `offset`.
        pub version_source: Option<VersionSource>,
        /// The topics.
        pub topics: Option<Vec<TopicSettings>>,
        /// The producers. Default: one, called `producer`.
        pub producers: Option<Vec<ProducerSettings>>,
        /// The connectors, each with its index. Default: one called `search`, or none if `groups` is given.
        pub sinks: Option<Vec<SinkSettings>>,
        /// The consumer groups.
        pub groups: Option<Vec<GroupSettings>>,
        /// The number of brokers. Without it, nothing is replicated and no write fails.
        pub brokers: Option<u32>,
        /// The key that a figure follows.
        pub follow: Option<String>,
        /// A currency symbol. If given, a figure shows a price for each write that has no `value`, instead of its revision.
        pub currency: Option<String>,
        /// The commands to run, in order.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub commands: Vec<Command>,
        /// The steps of a story, which starts after `commands`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub steps: Vec<Step>,
        /// The buttons of a figure that has no steps.
        pub actions: Option<Vec<ActionButton>>,
        /// The goals that the reader reaches with `actions`.
        pub tasks: Option<Vec<Task>>,
        /// The facts that the figure displays.
        pub meters: Option<Vec<Meter>>,
        /// The parts of the figure to draw, for a step that has no `show`.
        pub show: Option<Vec<String>>,
    }
}

impl Scenario {
    /// The format version that this release writes.
    pub const VERSION: u32 = 1;

    /// Returns a scenario with one topic, one producer and one sink, all with default settings.
    pub fn new(partitions: u32, commands: Vec<Command>) -> Self {
        Self { version: Self::VERSION, partitions: Some(partitions), commands, ..Self::default() }
    }

    /// Parses and [validates](Self::validate) a scenario.
    pub fn from_json(text: &str) -> Result<Self, Problem> {
        // A newer file may have fields that this release rejects, so its version is the more useful error.
        let scenario: Self = input::from_json(text).map_err(|problem| {
            input::read_format_version(text).and_then(|version| check_version(version).err()).unwrap_or(problem)
        })?;
        scenario.validate().map(|()| scenario)
    }

    /// [`from_json`](Self::from_json) for long command lists. Path tracking allocates for every field, so this parses
    /// without it first. It is a separate function because it links a second deserializer.
    pub fn from_long_json(text: &str) -> Result<Self, Problem> {
        limits::FILE_BYTES.check_field("", text.len() as u64)?;
        match serde_json::from_str::<Self>(text) {
            Ok(scenario) => scenario.validate().map(|()| scenario),
            Err(_) => Self::from_json(text),
        }
    }

    /// Returns the scenario's own commands, then those of each step.
    pub fn all_commands(&self) -> impl Iterator<Item = &Command> {
        self.commands.iter().chain(self.steps.iter().flat_map(|step| &step.commands))
    }

    /// Returns the sum of [`Command::estimate_record_count`] over all commands.
    pub fn estimate_record_count(&self) -> u64 {
        self.all_commands().map(Command::estimate_record_count).fold(0, u64::saturating_add)
    }

    /// Checks the version and the limits on records and steps, without running the scenario.
    pub fn validate(&self) -> Result<(), Problem> {
        check_version(self.version)?;
        limits::RECORDS.check_field("commands", self.estimate_record_count())?;
        limits::STEPS.check_field("steps", self.steps.len() as u64)
    }
}

/// A scenario whose `version` this release cannot read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this release reads scenario version {expected}, not {0}", expected = Scenario::VERSION)]
pub struct UnsupportedVersion(pub u32);

fn check_version(version: u32) -> Result<(), Problem> {
    (version == Scenario::VERSION).ok_or_else(|| Problem::new("version", UnsupportedVersion(version)))
}
