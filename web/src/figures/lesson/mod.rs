//! Plays any scenario: as an exercise if it has `actions`, otherwise as a story. `elastic` adds a default scenario.

mod exercise;

use partition_lab_core::elastic::Fault;
use partition_lab_core::scene::panels::evaluate_meters;
use partition_lab_core::{Problem, Scenario, World};
use yew::{Callback, Html, html};

use self::exercise::ExerciseView;
use crate::browser::build_page_url;
use crate::figure::{Attributes, EffectQueue, Figure, FigureKind, Method, Progress};
use crate::player::{self, Player, SceneSlots, override_faults};
use crate::scene::panels::{Scene, uses_pipeline, validate_panel_names};
use crate::scene::select_sandbox_page;
use crate::widgets::render_checkbox;

pub(crate) const FIGURES: &[FigureKind] = &[
    FigureKind::new::<Lesson>("lesson", &["scenario", "step", "steps", "from", "to", "client", "key", "faults"]),
    FigureKind {
        name: "elastic",
        attributes: &["scenario", "step", "steps", "faults"],
        open: |attributes| {
            let source = attributes.get("scenario").unwrap_or(DEFAULT_ELASTIC_SCENARIO);
            Ok(Box::new(Lesson::from_source(source, attributes)?))
        },
    },
];

const DEFAULT_ELASTIC_SCENARIO: &str = include_str!("../../../content/scenarios/lessons/ranges-cut.json");

/// The entry of a scenario's `show` list that adds the fault checkboxes.
const FAULT_SWITCHES: &str = "switches";

struct Lesson {
    /// The scenario's JSON without indentation.
    source: String,
    attributes: Attributes,
    /// The enabled faults, or `None` if the fault checkboxes are not shown.
    switchable_faults: Option<Vec<Fault>>,
    mode: Mode,
}

enum Mode {
    Story(Box<Player>),
    Exercise(Box<ExerciseView>),
}

enum Msg {
    Player(player::Msg),
    Exercise(exercise::Msg),
    ToggleFault(Fault),
}

#[derive(Debug, thiserror::Error)]
#[error("this figure plays a scenario; give one by `src`, or inside the element")]
struct MissingScenario;

impl Lesson {
    fn from_source(source: &str, attributes: &Attributes) -> Result<Self, Problem> {
        let mut scenario = Scenario::from_json(source)?;
        override_faults(&mut scenario, attributes);
        let has_switches = scenario.show.iter().flatten().any(|name| name == FAULT_SWITCHES);
        let range_settings = scenario.topics.iter().flatten().find_map(|topic| topic.elastic.as_ref());
        let switchable_faults =
            range_settings.filter(|_| has_switches).map(|settings| settings.faults.clone().unwrap_or_default());
        scenario.show.iter_mut().for_each(|show| show.retain(|name| name != FAULT_SWITCHES));
        if !uses_pipeline(&scenario) {
            validate_panel_names(&scenario)?;
        }
        let mode = if scenario.actions.is_some() {
            Mode::Exercise(Box::new(ExerciseView::new(scenario)?))
        } else {
            let has_scene = uses_pipeline(&scenario);
            let player = Player::open(scenario, attributes)?;
            let player = if has_scene { player.with_scene() } else { player };
            evaluate_meters(player.world(), player.story().scenario().meters.as_deref().unwrap_or_default())?;
            Mode::Story(Box::new(player))
        };
        // A JSON string cannot contain a line break, so this changes no value.
        let source = source.split('\n').map(str::trim_ascii).collect();
        Ok(Self { source, attributes: attributes.clone(), switchable_faults, mode })
    }

    /// Reruns the scenario with `toggled` inverted, and stays on the current step.
    fn toggle_fault(&mut self, toggled: Fault) {
        let enabled = self.switchable_faults.as_deref().unwrap_or_default();
        let faults = Fault::ALL.into_iter().filter(|fault| enabled.contains(fault) != (*fault == toggled));
        let names = faults.map(Fault::name).collect::<Vec<_>>().join(",");
        let mut attributes = self.attributes.clone();
        attributes.set("step", self.progress().map(|progress| progress.name).as_deref());
        attributes.set("faults", Some(if names.is_empty() { "none" } else { &names }));
        if let Ok(lesson) = Self::from_source(&self.source, &attributes) {
            *self = lesson;
        }
    }

    /// Renders a link that continues the run in the sandbox. `position` is its `upto` or `pressed` attribute.
    fn render_sandbox_link(&self, world: &World, position: (&str, &str)) -> Html {
        let settings = self.settings();
        let overrides = settings.iter().filter(|(name, _)| *name != "step");
        let mut attributes = vec![("source", &*self.source), position];
        attributes.extend(overrides.filter_map(|(name, value)| Some((*name, value.as_deref()?))));
        let href = build_page_url(select_sandbox_page(world), &attributes);
        html! { <a class="pl-open pl-optional" {href} target="_top">{ "Open in the sandbox" }</a> }
    }

    fn render_story(&self, player: &Player, dispatch: &Callback<player::Msg>) -> Html {
        let scenario = player.story().scenario();
        let step = &scenario.steps[player.step_index()];
        // `Story` adds one step to a scenario that has none, and `source` does not contain that step.
        let link =
            self.render_sandbox_link(player.world(), ("upto", if scenario.steps.len() > 1 { &step.name } else { "" }));
        if uses_pipeline(scenario) {
            return player.render_scene(SceneSlots { drawer: link, ..SceneSlots::default() }, dispatch);
        }
        let scene = Scene::new(player.world(), &player.page().events).render(scenario, &step.show);
        player.render(html! { <>{ scene }{ link }</> }, dispatch)
    }
}

impl Figure for Lesson {
    type Msg = Msg;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        Self::from_source(attributes.get("scenario").ok_or_else(|| Problem::new("src", MissingScenario))?, attributes)
    }

    fn start(&mut self, effects: &mut EffectQueue) {
        if let Mode::Story(player) = &mut self.mode
            && uses_pipeline(player.story().scenario())
        {
            player.start(effects);
        }
    }

    fn update(&mut self, msg: Msg, effects: &mut EffectQueue) {
        match (msg, &mut self.mode) {
            (Msg::Player(msg), Mode::Story(player)) => player.update(msg, effects),
            (Msg::Exercise(msg), Mode::Exercise(exercise)) => exercise.update(msg, effects),
            (Msg::ToggleFault(fault), _) => self.toggle_fault(fault),
            // The message came from the view of a figure that has since been replaced.
            _ => {}
        }
    }

    fn view(&self, dispatch: &Callback<Msg>) -> Html {
        let content = match &self.mode {
            Mode::Story(player) => self.render_story(player, &dispatch.reform(Msg::Player)),
            Mode::Exercise(exercise) => {
                let link = self.render_sandbox_link(exercise.world(), ("pressed", &exercise.format_pressed()));
                exercise.render(link, &dispatch.reform(Msg::Exercise))
            }
        };
        html! {
            <>
                if let Some(enabled) = &self.switchable_faults {
                    <div class="pl-switches pl-optional" role="group" aria-label="Rules to break">
                        for &fault in Fault::SWITCHES {
                            { render_checkbox(fault.label(), enabled.contains(&fault), dispatch.reform(move |_| Msg::ToggleFault(fault))) }
                        }
                    </div>
                }
                { content }
            </>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let mut settings = if let Mode::Story(player) = &self.mode { player.settings() } else { Vec::new() };
        settings.push(("faults", self.attributes.get("faults").map(String::from)));
        settings
    }

    fn progress(&self) -> Option<Progress> {
        if let Mode::Story(player) = &self.mode { Some(player.progress()) } else { None }
    }

    fn call_method(&mut self, method: Method, argument: &str, _: &mut EffectQueue) -> Result<(), Problem> {
        match &mut self.mode {
            Mode::Story(player) => player.call_method(method, argument),
            Mode::Exercise(exercise) => exercise.call_method(method, argument),
        }
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        if let Mode::Story(player) = &self.mode { player.tick_delay_ms() } else { None }
    }

    fn tick(&mut self, effects: &mut EffectQueue) {
        if let Mode::Story(player) = &mut self.mode {
            player.tick(effects);
        }
    }
}
