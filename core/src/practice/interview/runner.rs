//! Runs script moves on a world.

use alloc::rc::Rc;

use super::{BarChart, ChartKind, GaugeReading, InterviewScript, MoveOutcome, ScriptMove};
use crate::error::{Problem, UnknownName};
use crate::practice::push_step;
use crate::prelude::*;
use crate::scenario::{Command, ConditionalText, Scenario};
use crate::simulation::{CommandError, Timeline, TraceOptions};
use crate::template::{Condition, Facts, Resize, Span, Tone, render_template};

/// A world and the moves that produced it. Every error is a defect in the script.
#[derive(Clone, Debug)]
pub(super) struct MoveRunner<'a> {
    pub script: &'a InterviewScript,
    history: Vec<&'a ScriptMove>,
    /// For each move in `history` that a `before` field names: its id, and the state before it.
    checkpoints: Vec<(&'a str, Rc<Self>)>,
    pub timeline: Timeline,
    /// The last broker error of the latest move.
    broker_error: Option<CommandError>,
    /// The current world's scenario, with a step for each move that applied a command.
    pub story: Rc<Scenario>,
    /// The number of steps added to `story` and to the stories that it replaced.
    pub total_step_count: usize,
}

impl<'a> MoveRunner<'a> {
    pub fn new(script: &'a InterviewScript) -> Result<Self, Problem> {
        let story = Rc::new(Scenario::new(1, Vec::new()));
        let timeline = Timeline::from_scenario(&story, TraceOptions::default())?;
        let (history, checkpoints) = (Vec::new(), Vec::new());
        Ok(Self { script, history, checkpoints, timeline, broker_error: None, story, total_step_count: 0 })
    }

    /// Appends `script_move` to the history or, if it has `before`, inserts it there and replays the later moves.
    pub fn run_move(&mut self, script_move: &'a ScriptMove) -> Result<MoveOutcome, Problem> {
        let Some(id) = &script_move.before else { return self.append_move(script_move) };
        let (_, checkpoint) = find_by_id("earlier move", id, &self.checkpoints, |(id, _)| id)?;
        let mut replay = Self::clone(checkpoint);
        // Every step counts as added, so that the turn's story opens at its first step.
        replay.total_step_count = self.total_step_count + replay.story.steps.len();
        for &replayed in [script_move].iter().chain(&self.history[replay.history.len()..]) {
            replay.append_move(replayed)?;
        }
        *self = replay;
        self.build_outcome(script_move)
    }

    fn append_move(&mut self, script_move: &'a ScriptMove) -> Result<MoveOutcome, Problem> {
        let mut options = self.script.questions.iter().flat_map(|question| &question.options);
        if options.any(|option| option.before.as_ref() == Some(&script_move.id)) {
            self.checkpoints.push((&script_move.id, Rc::new(self.clone())));
        }
        self.history.push(script_move);
        self.broker_error = None;
        let accepted_commands = self.run_batches(script_move)?;
        let outcome = self.build_outcome(script_move)?;
        if !accepted_commands.is_empty() {
            // The wording of an inserted move describes the end of the replay, so it is not this step's caption.
            let caption = if script_move.before.is_some() { "" } else { &outcome.description };
            let step = push_step(Rc::make_mut(&mut self.story), accepted_commands);
            step.title = script_move.text.replace('{', "{{");
            step.say = vec![ConditionalText { condition: None, text: caption.replace('{', "{{") }];
            self.total_step_count += 1;
        }
        Ok(outcome)
    }

    /// Runs the batches of `script_move`, and returns the commands that the broker accepted.
    fn run_batches(&mut self, script_move: &ScriptMove) -> Result<Vec<Command>, Problem> {
        if let Some(scenario) = &script_move.scenario {
            self.timeline = Timeline::from_scenario(scenario, TraceOptions::default())?;
            self.story = Rc::new(scenario.clone());
        }
        let mut accepted_commands = Vec::new();
        for batch in &script_move.run {
            if !self.evaluate_condition(batch.condition.as_deref())? {
                continue;
            }
            if let Some(id) = &batch.routine {
                let routine = find_by_id("routine", id, &self.script.routines, |routine| &routine.id)?;
                accepted_commands.extend(self.run_batches(routine)?);
            }
            for command in &batch.commands {
                match self.timeline.apply_command(command) {
                    Ok(_) => accepted_commands.push(command.clone()),
                    Err(error) if error.is_broker_error() => self.broker_error = Some(error),
                    Err(error) => return Err(error.into_problem("commands")),
                }
            }
        }
        Ok(accepted_commands)
    }

    fn facts(&self) -> Facts<'_> {
        Facts::new(self.timeline.world(), Resize::from_world(self.timeline.world()), self.broker_error.as_ref())
    }

    /// Returns whether `condition` holds. `None` always holds.
    pub fn evaluate_condition(&self, condition: Option<&str>) -> Result<bool, Problem> {
        let find_last_move = |id: &str| self.history.iter().rposition(|script_move| script_move.id == id);
        let evaluate = |text| Condition::parse(text)?.evaluate_with_moves(&self.facts(), find_last_move);
        condition.map_or(Ok(true), evaluate).map_err(|error| Problem::new("if", error))
    }

    /// Renders `template`, and keeps only its `` `code` `` markup.
    pub fn render_text(&self, template: &str) -> Result<String, Problem> {
        let spans = render_template(template, &self.facts()).map_err(|error| Problem::new("text", error))?;
        let format_span = |Span { text, tone }| if tone == Tone::Code { format!("`{text}`") } else { text };
        Ok(spans.into_iter().map(format_span).collect())
    }

    fn build_outcome(&self, script_move: &ScriptMove) -> Result<MoveOutcome, Problem> {
        let chart = script_move.chart.map(|kind| BarChart { kind, values: self.read_chart_values(kind) });
        let mut outcome = MoveOutcome { label: script_move.text.clone(), chart, ..MoveOutcome::default() };
        for wording in &script_move.say {
            if self.evaluate_condition(wording.condition.as_deref())? {
                outcome.description = self.render_text(&wording.text)?;
                break;
            }
        }
        for id in &script_move.gauges {
            let gauge = find_by_id("gauge", id, &self.script.gauges, |gauge| &gauge.id)?;
            let is_unhealthy = gauge.alert_condition.as_deref().map(|text| self.evaluate_condition(Some(text)));
            let (label, value) = (gauge.label.clone(), self.render_text(&gauge.value)?);
            outcome.readings.push(GaugeReading { label, value, is_unhealthy: is_unhealthy.transpose()? });
        }
        Ok(outcome)
    }

    fn read_chart_values(&self, kind: ChartKind) -> Vec<u64> {
        let (cluster, group) = (self.timeline.world().cluster(), self.timeline.world().groups().first());
        let read_lag = |(log, _)| group.and_then(|group| group.lag(cluster, log)).unwrap_or(0);
        match kind {
            ChartKind::Records => cluster.end_offsets(0),
            ChartKind::Lag => cluster.partitions(0).map(read_lag).collect(),
        }
    }
}

fn find_by_id<'a, T>(kind: &'static str, id: &str, items: &'a [T], get_id: fn(&T) -> &str) -> Result<&'a T, Problem> {
    let index = UnknownName::find_index(kind, id, items.iter().map(get_id));
    index.map(|index| &items[index]).map_err(|error| Problem::new("", error))
}
