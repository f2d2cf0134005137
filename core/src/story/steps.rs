//! A story: named intervals of a timeline, each with a caption.

use core::ops::Range;

use super::check_drawable;
use crate::error::{Problem, UnknownName};
use crate::limits;
use crate::prelude::*;
use crate::scenario::{ConditionalText, Scenario, Step, StepTree};
use crate::simulation::{CommandError, Event, Timeline, TraceOptions, World};
use crate::template::{Facts, Resize, Span, render_template, to_plain_text};

/// Enough events to draw every record of a step that is about single records.
const TRACE_OPTIONS: TraceOptions = TraceOptions { record_events: 64, samples: true, history: true };

/// One step after it has run, with its templates rendered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoryStep {
    /// The indices of its commands in the timeline.
    pub interval: Range<usize>,
    pub title: String,
    /// The caption until the outcome is on screen.
    pub intro: Vec<Span>,
    /// The label of the button that leads to the next step.
    pub action: Option<String>,
    pub caption: Vec<Span>,
    /// The options of a guess about the next step.
    pub guesses: Vec<Guess>,
    pub events: Vec<Event>,
    /// The number of wrong documents in the first sink's index afterwards.
    pub wrong_count: u32,
    /// The broker error that ended the step early.
    pub broker_error: Option<CommandError>,
}

/// One option of a guess.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guess {
    pub text: String,
    pub is_correct: bool,
}

/// A scenario whose steps have all run once, so seeking cannot fail.
#[derive(Clone, Debug)]
pub struct Story {
    scenario: Scenario,
    resize: Resize,
    timeline: Timeline,
    steps: Vec<StoryStep>,
}

impl Story {
    /// Runs every step and renders its text. A scenario with no steps gets one, which shows its result.
    pub fn new(mut scenario: Scenario) -> Result<Self, Problem> {
        if scenario.steps.is_empty() {
            let title = scenario.title.as_deref().unwrap_or("The result").replace('{', "{{");
            scenario.steps.push(Step { name: "result".into(), title, ..Step::default() });
        }
        let timeline = Timeline::from_scenario(&scenario, TRACE_OPTIONS)?;
        let (tree, start) = (StepTree::new(&scenario.steps)?, timeline.entry_count());
        let (steps, mut has_run) =
            (vec![StoryStep::default(); scenario.steps.len()], vec![false; scenario.steps.len()]);
        let mut story = Self { resize: Resize::from_scenario(&scenario), scenario, timeline, steps };
        // The work of all branches together, which the budget of any one world does not include.
        let mut total_work = 0;
        for index in (0..story.steps.len()).flat_map(|index| tree.path_to(index)) {
            if !core::mem::replace(&mut has_run[index], true) {
                total_work += story
                    .run_step(index, tree.parent(index).map_or(start, |parent| story.steps[parent].interval.end))?;
                limits::WORK.check_field("steps", total_work)?;
                story.render_step(index)?;
            }
        }
        Ok(story)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Returns the change of partition count that the story is about.
    pub fn resize(&self) -> Resize {
        self.resize
    }

    /// Returns the steps. There is at least one.
    pub fn steps(&self) -> &[StoryStep] {
        &self.steps
    }

    /// Returns the index of a step, given its name, an alias or its number from 1. `field` is the path of any error.
    pub fn find_step(&self, field: &str, step: &str) -> Result<usize, Problem> {
        let names = self.scenario.steps.iter().map(|step| &*step.name);
        let has_alias = |candidate: &Step| candidate.aliases.iter().any(|alias| alias == step.trim());
        match step.trim().parse::<u64>() {
            Ok(number) if (1..=self.steps.len() as u64).contains(&number) => Ok(number as usize - 1),
            Ok(number) => {
                Err(Problem::invalid_value(field, format_args!("a step from 1 to {}", self.steps.len()), number))
            }
            Err(_) if let Some(index) = self.scenario.steps.iter().position(has_alias) => Ok(index),
            Err(_) => UnknownName::find_index("step", step.trim(), names).map_err(|error| Problem::new(field, error)),
        }
    }

    /// Returns the timeline, to seek in it. Appending to it does not change the steps.
    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    /// Seeks to the end of the step at `index`, or of the last step, and returns the world there.
    pub fn seek_to_step(&mut self, index: usize) -> &World {
        self.timeline.seek(self.steps[index.min(self.steps.len() - 1)].interval.end);
        self.timeline.world()
    }

    /// Appends a step that continues from the world after `origin` entries, and returns the work that it took.
    fn run_step(&mut self, index: usize, origin: usize) -> Result<u64, Problem> {
        let (timeline, step) = (&mut self.timeline, &mut self.steps[index]);
        if origin != timeline.entry_count() {
            timeline.start_branch(origin);
        }
        if let Some(intro) = &self.scenario.steps[index].intro {
            let intro = render_template(intro, &Facts::new(timeline.world(), self.resize, None));
            step.intro = intro.map_err(|error| Problem::new(format!("steps[{index}].intro"), error))?;
        }
        let (start, work_before) = (timeline.entry_count(), timeline.world().work_unit_count());
        step.broker_error = timeline.run_step(&self.scenario, index)?;
        step.interval = start..timeline.entry_count();
        step.events = timeline.commands(step.interval.clone()).flat_map(|(_, events)| events).cloned().collect();
        let world = timeline.world();
        step.wrong_count = world.sinks().first().map_or(0, |sink| world.audit_index(sink).wrong_count());
        check_drawable(world)?;
        Ok(world.work_unit_count() - work_before + world.estimate_clone_cost())
    }

    /// Renders the text of the step that has just run, and evaluates the guesses of the step before it.
    fn render_step(&mut self, index: usize) -> Result<(), Problem> {
        let (step, broker_error) = (&self.scenario.steps[index], self.steps[index].broker_error.clone());
        let facts = Facts::new(self.timeline.world(), self.resize, broker_error.as_ref());
        let path = |index: usize, field: &str| format!("steps[{index}].{field}");
        let render = |path: &str, text: &str| render_template(text, &facts).map_err(|error| Problem::new(path, error));
        let evaluate = |path: &str, wording: &ConditionalText| {
            let is_true =
                wording.condition.as_deref().map_or(Ok(true), |condition| facts.evaluate_condition(condition));
            Ok::<_, Problem>((render(path, &wording.text)?, is_true.map_err(|error| Problem::new(path, error))?))
        };

        self.steps[index].title = to_plain_text(&render(&path(index, "title"), &step.title)?);
        // A label that is not a valid template is plain text.
        let render_label =
            |label: &String| render("", label).map_or_else(|_| label.clone(), |spans| to_plain_text(&spans));
        self.steps[index].action = step.apply.as_ref().map(render_label);
        if let Some(condition) = step.say.last().and_then(|last| last.condition.as_deref()) {
            return Err(Problem::invalid_text(
                path(index, "say"),
                "no `if` on the last wording, so that one always applies",
                condition,
            ));
        }
        // In reverse, so that every wording is validated and the first true one wins.
        for wording in step.say.iter().rev() {
            if let (caption, true) = evaluate(&path(index, "say"), wording)? {
                self.steps[index].caption = caption;
            }
        }
        if index + 1 == self.steps.len() && !step.ask.is_empty() {
            return Err(Problem::invalid_value(
                path(index, "ask"),
                "no options, because no step follows to answer them",
                step.ask.len(),
            ));
        }
        if let Some(previous) = index.checked_sub(1) {
            for wording in &self.scenario.steps[previous].ask {
                let (text, is_correct) = evaluate(&path(previous, "ask"), wording)?;
                self.steps[previous].guesses.push(Guess { text: to_plain_text(&text), is_correct });
            }
        }
        Ok(())
    }
}
