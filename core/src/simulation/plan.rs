//! Applies a scenario's command lists to a [`Timeline`], with one policy for errors and their paths.

use super::{CommandError, Event, ExecutionLimit, Timeline, TraceOptions, World};
use crate::error::Problem;
use crate::prelude::*;
use crate::scenario::{Command, Scenario, StepTree};

/// A list of commands that is read in order, and that may reuse one buffer for all of them.
pub trait CommandSource {
    /// Returns the command at `index`, or `None` past the end. `index` never decreases or skips a value.
    fn command_at(&mut self, index: usize) -> Option<&Command>;
}

impl CommandSource for &[Command] {
    #[inline]
    fn command_at(&mut self, index: usize) -> Option<&Command> {
        self.get(index)
    }
}

/// Called after each command with the world and the command's events. An error gets the command's path.
pub(crate) type CommandObserver<'a> = &'a mut dyn FnMut(&World, Vec<Event>) -> Result<(), Problem>;

/// The progress through a scenario's own commands, or those of one step.
#[derive(Clone, Debug, Default)]
pub(crate) struct CommandList {
    step_index: Option<usize>,
    allows_broker_error: bool,
    next_index: usize,
    /// The error that ended the list early.
    pub broker_error: Option<CommandError>,
}

impl CommandList {
    pub fn for_step(scenario: &Scenario, index: usize) -> Self {
        Self {
            step_index: Some(index),
            allows_broker_error: scenario.steps[index].may_refuse == Some(true),
            ..Self::default()
        }
    }

    pub fn commands<'a>(&self, scenario: &'a Scenario) -> &'a [Command] {
        self.step_index.map_or(&scenario.commands, |index| &scenario.steps[index].commands)
    }

    /// Applies the remaining commands. Returns `Ok(false)` if `limit` runs out first.
    pub fn resume(
        &mut self,
        timeline: &mut Timeline,
        mut commands: impl CommandSource,
        limit: &mut ExecutionLimit,
        observer: CommandObserver,
    ) -> Result<bool, Problem> {
        while let Some(command) = commands.command_at(self.next_index) {
            let result = match timeline.resume_command(command, limit) {
                Ok(None) => return Ok(false),
                Ok(Some(events)) => observer(timeline.world(), events).map_err(CommandError::from),
                Err(error) if self.allows_broker_error && error.is_broker_error() => {
                    self.broker_error = Some(error);
                    break;
                }
                Err(error) => Err(error),
            };
            result.map_err(|error| {
                let step_path = self.step_index.map(|index| format!("steps[{index}].")).unwrap_or_default();
                error.into_problem(&format!("{step_path}commands[{}]", self.next_index))
            })?;
            self.next_index += 1;
        }
        Ok(true)
    }
}

/// The command lists that remain on the way to one step, in reverse order.
#[derive(Clone, Debug)]
pub(crate) struct RunPlan(pub Vec<CommandList>);

impl RunPlan {
    /// Plans the scenario's own commands, then the steps that lead to `last_step`, by default the final step.
    pub fn new(scenario: &Scenario, last_step: Option<usize>) -> Result<Self, Problem> {
        let tree = StepTree::new(&scenario.steps)?;
        let steps = last_step.or(scenario.steps.len().checked_sub(1)).map_or_default(|last| tree.path_to(last));
        let step_lists = steps.into_iter().rev().map(|index| CommandList::for_step(scenario, index));
        Ok(Self(step_lists.chain([CommandList::default()]).collect()))
    }

    /// Applies the remaining lists. Returns `Ok(false)` if `limit` runs out first.
    pub fn resume(
        &mut self,
        timeline: &mut Timeline,
        scenario: &Scenario,
        limit: &mut ExecutionLimit,
        observer: CommandObserver,
    ) -> Result<bool, Problem> {
        while let Some(list) = self.0.last_mut() {
            if !list.resume(timeline, list.commands(scenario), limit, observer)? {
                return Ok(false);
            }
            self.0.pop();
        }
        Ok(true)
    }
}

impl Timeline {
    /// Returns a timeline after the scenario's own commands, before any step.
    pub fn from_scenario(scenario: &Scenario, options: TraceOptions) -> Result<Self, Problem> {
        let mut timeline = Self::new(scenario, options)?;
        timeline.apply_commands(&scenario.commands).map(|()| timeline)
    }

    /// Applies `commands` up to the first that fails.
    pub fn apply_commands(&mut self, commands: &[Command]) -> Result<(), Problem> {
        self.run_list(commands, CommandList::default()).map(drop)
    }

    /// Applies the commands of the step at `index`. Returns the broker error that ended it, if the step allows one.
    pub(crate) fn run_step(&mut self, scenario: &Scenario, index: usize) -> Result<Option<CommandError>, Problem> {
        self.run_list(&scenario.steps[index].commands, CommandList::for_step(scenario, index))
    }

    fn run_list(&mut self, commands: &[Command], mut list: CommandList) -> Result<Option<CommandError>, Problem> {
        list.resume(self, commands, &mut { ExecutionLimit::UNLIMITED }, &mut |_, _| Ok(()))?;
        Ok(list.broker_error)
    }
}
