//! Loads a scenario into a [`SandboxSession`] in time slices, so that a long run does not block the page.

use super::{SandboxSession, check_drawable};
use crate::error::{Problem, UnknownName};
use crate::limits;
use crate::prelude::*;
use crate::scenario::{Command, Scenario};
use crate::simulation::{ExecutionLimit, RunPlan, Timeline, TraceOptions};

/// Enough events to describe a command that is about a few records.
const TRACE_OPTIONS: TraceOptions = TraceOptions { record_events: 24, samples: true, history: true };

/// A scenario that is partly run.
#[derive(Debug)]
pub struct ScenarioLoader {
    scenario: Scenario,
    plan: RunPlan,
    timeline: Timeline,
    total_record_count: u64,
}

impl ScenarioLoader {
    /// Prepares to run up to the end of the step called `last_step`, by default the final step.
    pub fn new(scenario: Scenario, last_step: Option<&str>) -> Result<Self, Problem> {
        let timeline = Timeline::new(&scenario, TRACE_OPTIONS)?;
        check_drawable(timeline.world())?;
        let find_step = |name| UnknownName::find_index("step", name, scenario.steps.iter().map(|step| &*step.name));
        let plan =
            RunPlan::new(&scenario, last_step.map(find_step).transpose().map_err(|error| Problem::new("", error))?)?;
        let commands = || plan.0.iter().flat_map(|list| list.commands(&scenario));
        limits::COMMANDS.check_field("commands", commands().count() as u64)?;
        let total_record_count = commands().map(Command::estimate_record_count).sum();
        Ok(Self { scenario, plan, timeline, total_record_count })
    }

    /// Runs for about `work` work units, and returns whether the scenario has finished.
    pub fn advance(&mut self, work: u64) -> Result<bool, Problem> {
        let mut limit = ExecutionLimit::from_work(work);
        self.plan.resume(&mut self.timeline, &self.scenario, &mut limit, &mut |world, _| {
            check_drawable(world).map_err(|problem| problem.with_path(""))
        })
    }

    /// Returns the number of records produced so far, and the total.
    pub fn record_progress(&self) -> (u64, u64) {
        let produced_count = self.timeline.world().record_count();
        (produced_count, self.total_record_count.max(produced_count))
    }

    /// Returns the session, once [`advance`](Self::advance) has returned `true`.
    pub fn into_session(self) -> SandboxSession {
        SandboxSession {
            settings: Scenario { commands: Vec::new(), steps: Vec::new(), ..self.scenario },
            timeline: self.timeline,
        }
    }
}
