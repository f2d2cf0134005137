//! A scenario's action buttons, and the tasks that they complete.

use super::SandboxSession;
use crate::error::{Problem, UnknownName};
use crate::limits;
use crate::prelude::*;
use crate::scenario::{ActionButton, Command, Scenario, Task};
use crate::simulation::{Event, World};
use crate::template::{ConditionError, Facts, Resize};

/// A sandbox session with undo and task tracking.
#[derive(Clone, Debug)]
pub struct Exercise {
    session: SandboxSession,
    /// For each action that has not been undone: the cursor before it, and its label.
    undo_stack: Vec<(usize, String)>,
    /// Indexed by task.
    completed: Vec<bool>,
}

impl Exercise {
    /// Runs the scenario, and validates its meters, task conditions and solutions.
    pub fn new(scenario: Scenario) -> Result<Self, Problem> {
        let completed = vec![false; scenario.tasks.as_ref().map_or(0, Vec::len)];
        let exercise = Self { session: SandboxSession::new(scenario)?, undo_stack: Vec::new(), completed };
        for (index, meter) in exercise.session.settings().meters.iter().flatten().enumerate() {
            exercise.facts().get(&meter.fact).map_err(|error| Problem::new(format!("meters[{index}].fact"), error))?;
        }
        limits::OFFERS.check_field("", exercise.actions().len().max(exercise.tasks().len()) as u64)?;
        for (index, task) in exercise.tasks().iter().enumerate() {
            exercise.evaluate_task(task).map_err(|error| Problem::new(format!("tasks[{index}].when"), error))?;
            for label in &task.solution {
                exercise.find_action(label).map_err(|error| Problem::new(format!("tasks[{index}].solution"), error))?;
            }
        }
        Ok(exercise)
    }

    pub fn session(&self) -> &SandboxSession {
        &self.session
    }

    pub fn world(&self) -> &World {
        self.session.world()
    }

    pub fn actions(&self) -> &[ActionButton] {
        self.session.settings().actions.as_deref().unwrap_or_default()
    }

    /// Returns the index of the action with `label`.
    pub fn find_action(&self, label: &str) -> Result<usize, UnknownName> {
        UnknownName::find_index("action", label, self.actions().iter().map(|action| &*action.label))
    }

    pub fn tasks(&self) -> &[Task] {
        self.session.settings().tasks.as_deref().unwrap_or_default()
    }

    /// Returns whether each task is complete. Undo does not clear it.
    pub fn completed_tasks(&self) -> &[bool] {
        &self.completed
    }

    /// Marks the task called `name` as completed on an earlier visit.
    pub fn mark_task_complete(&mut self, name: &str) {
        if let Some(index) = self.tasks().iter().position(|task| task.name == name) {
            self.completed[index] = true;
        }
    }

    fn facts(&self) -> Facts<'_> {
        Facts::new(self.world(), Resize::from_world(self.world()), None)
    }

    fn evaluate_task(&self, task: &Task) -> Result<bool, ConditionError> {
        self.facts().evaluate_condition(&task.when)
    }

    /// Runs the scenario's action at `index`.
    pub fn run_action(&mut self, index: usize) -> Result<(), Problem> {
        let ActionButton { label, commands } = self.actions().get(index).cloned().unwrap_or_default();
        self.apply_commands(label, &commands)
    }

    /// Applies `commands` as one undoable action called `label`.
    pub fn apply_commands(&mut self, label: String, commands: &[Command]) -> Result<(), Problem> {
        let cursor = self.session.cursor();
        self.session.apply_commands(commands)?;
        self.undo_stack.push((cursor, label));
        for index in 0..self.completed.len() {
            self.completed[index] |= matches!(self.evaluate_task(&self.tasks()[index]), Ok(true));
        }
        Ok(())
    }

    /// Returns the labels of the actions that have not been undone, in order.
    pub fn action_history(&self) -> impl Iterator<Item = &str> {
        self.undo_stack.iter().map(|(_, label)| &**label)
    }

    /// Returns the label and the events of the latest action that has not been undone.
    pub fn last_action(&self) -> Option<(&str, Vec<Event>)> {
        let (cursor, label) = self.undo_stack.last()?;
        Some((label, self.session.history(*cursor).flat_map(|(_, events)| events).cloned().collect()))
    }

    /// Undoes the latest action, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.undo_stack.pop().map(|(cursor, _)| self.session.seek(cursor)).is_some()
    }
}
