//! Runs a test on each step of the site's stories and of random ones.

use std::fs;
use std::ops::Range;

use partition_lab_core::simulation::{EventSink, Position, TimedEvent, TraceOptions};
use partition_lab_core::story::Story;
use partition_lab_core::{Scenario, Timeline, World};
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::strategies::{any_run, check_property, one_of};
use super::{list_scenario_files, parse_command, parse_scenario};

/// One step of a story.
pub struct StepCase<'a> {
    pub story: &'a mut Story,
    pub index: usize,
    /// A clone of the story's timeline.
    pub timeline: Timeline,
    /// The timeline entries that the step animates.
    pub indices: Range<usize>,
    /// The worlds before and after `indices`.
    pub start: World,
    pub end: World,
    /// Random numbers, for strides and display times.
    pub seeds: [u32; 8],
}

/// Yields a scenario whose steps are the commands of [`any_run`] that succeed. The last step may start a branch.
fn any_story() -> impl Strategy<Value = Value> {
    let any_step = (1..25usize, one_of([None, None, Some("live"), Some("moved")]), option::weighted(0.15, 0..4));
    let strategy = (any_run(60), vec(any_step, 1..6), one_of([0, 0, 3, 40]), weighted(0.3), any::<bool>());
    strategy.prop_map(|((mut scenario, commands), steps, speed, has_branch, has_currency)| {
        scenario["sinks"] = json!([{ "speed": speed }]);
        scenario["currency"] = json!(has_currency.then_some("$"));
        let initial = World::new(&parse_scenario(scenario.clone()), TraceOptions::default()).unwrap();
        let (mut world, mut commands, step_count) = (initial.clone(), commands.into_iter(), steps.len());
        let steps = steps.into_iter().enumerate().map(|(index, (command_count, show, play_from))| {
            let after = (has_branch && index + 1 == step_count).then_some("start");
            if after.is_some() {
                world = initial.clone();
            }
            let valid = commands.by_ref().filter(|command| world.apply(&parse_command(command.clone())).is_ok());
            json!({
                "name": format!("step-{index}"), "title": "Step", "after": after, "playFrom": play_from,
                "show": Vec::from_iter(show), "commands": Vec::from_iter(valid.take(command_count)),
            })
        });
        scenario["steps"] = steps.collect();
        scenario
    })
}

/// Runs `test` on each step of `scenario`.
pub fn check_story(scenario: Scenario, seeds: [u32; 8], mut test: impl FnMut(StepCase)) {
    let mut story = Story::new(scenario).unwrap();
    for index in 0..story.steps().len() {
        let Range { start, end } = story.steps()[index].interval;
        let indices = (start + story.scenario().steps[index].play_from.unwrap_or(0) as usize).min(end)..end;
        let mut timeline = story.timeline_mut().clone();
        let [start, end] = [indices.start, indices.end].map(|entry_count| {
            timeline.seek(entry_count);
            timeline.world().clone()
        });
        test(StepCase { story: &mut story, index, timeline, indices, start, end, seeds });
    }
}

/// Runs `test` on each step of the site's scenarios, and of `cases` random stories.
pub fn check_steps(cases: u32, mut test: impl FnMut(StepCase)) {
    for path in list_scenario_files() {
        println!("{}", path.display());
        let scenario = Scenario::from_json(&fs::read_to_string(path).unwrap()).unwrap();
        check_property(1, any::<[u32; 8]>().no_shrink(), |seeds| check_story(scenario.clone(), seeds, &mut test));
    }
    check_property(cases, (any_story(), any::<[u32; 8]>().no_shrink()), |(scenario, seeds)| {
        check_story(parse_scenario(scenario), seeds, &mut test);
    });
}

struct StreamRecorder {
    events: Vec<TimedEvent>,
    end: Position,
    end_world: Option<World>,
}

impl EventSink for StreamRecorder {
    fn on_events(&mut self, events: &[TimedEvent], position: Position, world: &World) {
        self.events.extend_from_slice(events);
        if position == self.end {
            self.end_world = Some(world.clone());
        }
    }
}

/// Returns the concatenated events of the entries at `indices`, and the streamed world after them.
pub fn record_stream(timeline: &mut Timeline, indices: Range<usize>, stride: u64) -> (Vec<TimedEvent>, World) {
    let mut recorder = StreamRecorder { events: Vec::new(), end: indices.end.into(), end_world: None };
    timeline.stream_events(indices.clone(), stride, &mut recorder);
    (recorder.events, if indices.is_empty() { timeline.world().clone() } else { recorder.end_world.unwrap() })
}
