//! A timeline that the reader edits, kept small enough to draw and to share.

use super::{ScenarioLoader, check_drawable};
use crate::error::Problem;
use crate::limits;
use crate::scenario::{Command, Scenario};
use crate::simulation::{CommandError, Event, Timeline, World};

/// A scenario's settings, and the commands applied to it so far.
#[derive(Clone, Debug)]
pub struct SandboxSession {
    pub(super) settings: Scenario,
    pub(super) timeline: Timeline,
}

impl SandboxSession {
    /// Runs the scenario's commands, then the steps that lead to its final step.
    pub fn new(scenario: Scenario) -> Result<Self, Problem> {
        Self::from_step(scenario, None)
    }

    /// [`new`](Self::new), but only up to the step called `last_step`.
    pub fn from_step(scenario: Scenario, last_step: Option<&str>) -> Result<Self, Problem> {
        let mut loader = ScenarioLoader::new(scenario, last_step)?;
        loader.advance(u64::MAX).map(|_| loader.into_session())
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    /// Returns the scenario without its commands and steps.
    pub fn settings(&self) -> &Scenario {
        &self.settings
    }

    /// Returns the number of commands before the cursor.
    pub fn cursor(&self) -> usize {
        self.timeline.position().command_index
    }

    /// Returns the commands from `first_index` up to the cursor, each with its events.
    pub fn history(&self, first_index: usize) -> impl DoubleEndedIterator<Item = (&Command, &[Event])> {
        self.timeline.commands(first_index..self.cursor())
    }

    /// See [`Timeline::seek`].
    pub fn seek(&mut self, cursor: usize) {
        self.timeline.seek(cursor);
    }

    /// See [`Timeline::seek_with_budget`].
    pub fn seek_with_budget(&mut self, cursor: usize, work: u64) -> bool {
        self.timeline.seek_with_budget(cursor, work)
    }

    /// Applies all of `commands` at the cursor, or none of them.
    pub fn apply_commands(&mut self, commands: &[Command]) -> Result<(), Problem> {
        let to_problem = |error: CommandError| error.into_problem("");
        limits::COMMANDS.check_field("", (self.cursor() + commands.len()) as u64)?;
        // A single command is atomic, so it needs a dry run only if it can make the world too large to draw.
        if matches!(commands, [_, _, ..] | [Command::Grow(_) | Command::Recreate(_) | Command::AddTopic(_)]) {
            let mut world = self.world().clone();
            commands.iter().try_for_each(|command| {
                world.apply(command).map_err(to_problem).and_then(|_| check_drawable(&world))
            })?;
        }
        commands.iter().try_for_each(|command| self.timeline.apply_command(command).map(drop).map_err(to_problem))
    }

    /// Returns the scenario of the first `command_count` commands.
    pub fn to_scenario(&self, command_count: usize) -> Scenario {
        let commands = self.timeline.commands(0..command_count).map(|(command, _)| command.clone()).collect();
        Scenario { commands, ..self.settings.clone() }
    }
}
