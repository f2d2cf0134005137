//! Free play on the whole simulator. `sandbox` and `elastic-sandbox` differ only in their default preset.

mod controls;
mod form;
mod presets;
mod share;
mod tabs;
mod view;

use partition_lab_core::input::parse_integer;
use partition_lab_core::limits::{DRAWN_PARTITIONS, Limit};
use partition_lab_core::story::{SandboxSession, ScenarioLoader};
use partition_lab_core::{Command, Problem, Scenario};
use yew::{Callback, Html};

use self::controls::Submission;
use self::form::{Field, Form, Selector};
use self::presets::{PRESETS, load_preset};
use self::share::{ExportFormat, export_run, load_source, start_import};
use self::tabs::select_tabs;
use crate::figure::{Attributes, Effect, EffectQueue, Figure, FigureKind, Method, Progress};
use crate::widgets::{Navigation, PlaybackControls};

const ATTRIBUTES: &[&str] =
    &["scenario", "preset", "run", "step", "source", "upto", "pressed", "from", "to", "client", "key", "faults"];

pub(crate) const FIGURES: &[FigureKind] = &[
    FigureKind::new::<Sandbox>("sandbox", ATTRIBUTES),
    FigureKind {
        name: "elastic-sandbox",
        attributes: ATTRIBUTES,
        open: |attributes| Ok(Box::new(Sandbox::from_attributes(attributes, "ranges")?)),
    },
];

/// The interval between commands during playback, and between simulated seconds of live traffic.
const TICK_INTERVAL_MS: u32 = 700;
/// The work units for one tick of a seek or an import, which take under 10 ms.
const TICK_WORK_BUDGET: u64 = 400_000;

struct Sandbox {
    run: SandboxSession,
    origin: Origin,
    /// The preset that is loaded if no attribute gives a run.
    default_preset: &'static str,
    /// The requested cursor. The scene shows the run's own cursor until a long seek reaches this one.
    target_cursor: usize,
    pending_import: Option<ScenarioLoader>,
    form: Form,
    tab_index: usize,
    is_playing: bool,
    has_live_traffic: bool,
    /// The confirmation or error of the last action, if it added no command.
    notice: Option<Result<&'static str, Problem>>,
}

/// How the run is stored in attributes.
enum Origin {
    /// The name of an unmodified preset.
    Preset(&'static str),
    /// The value of the `run` attribute.
    Link(String),
}

/// A run, and its name if it is a preset.
type LoadedRun = (SandboxSession, Option<&'static str>);

enum Msg {
    Submit(Submission),
    SetText(Field, String),
    Select(Selector, usize),
    SelectTab(usize),
    Navigate(Navigation),
    ToggleLiveTraffic,
    LoadPreset(String),
    Import(Result<String, Problem>),
    Export(ExportFormat),
}

impl Sandbox {
    /// Loads the first of `source`, `run`, `preset` and `scenario` that is set. If it is invalid, loads a preset.
    fn from_attributes(attributes: &Attributes, default_preset: &'static str) -> Result<Self, Problem> {
        let preset_names: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
        let preset = attributes.parse_choice("preset", &preset_names).map(|index| preset_names[index]);
        let custom_run = if let Some(source) = attributes.get("source") {
            Some(load_source(source, attributes).map_err(|problem| problem.with_parent("source")))
        } else if let Some(link) = attributes.get("run") {
            Some(Scenario::from_link(link).and_then(SandboxSession::new).map_err(|problem| problem.with_parent("run")))
        } else {
            let json = attributes.get("scenario").filter(|_| preset.is_none());
            json.map(|json| Scenario::from_json(json).and_then(SandboxSession::new))
        };
        let (run, preset) = match custom_run.and_then(|result| attributes.ok_or_report(result)) {
            Some(run) => (run, None),
            None => load_preset(preset.unwrap_or(default_preset))?,
        };
        let mut sandbox = Self::new(run, preset, default_preset);
        if let Some(step) = attributes.get("step") {
            attributes.ok_or_report(sandbox.call_method(Method::Seek, step, &mut EffectQueue::default()));
            sandbox.seek_with_budget(u64::MAX);
        }
        Ok(sandbox)
    }

    fn new(run: SandboxSession, preset: Option<&'static str>, default_preset: &'static str) -> Self {
        let (world, scenario, mut form) = (run.world(), run.settings(), Form::default());
        let doubled_count = (world.topics()[0].partitions() * 2).min(DRAWN_PARTITIONS.max as u32);
        form.set_text(Field::PARTITIONS, doubled_count.to_string());
        if let Some(key) = &scenario.follow {
            form.set_text(Field::KEY, key.clone());
        }
        // Open the tab whose first panel is the scenario's first panel.
        let first_panel = scenario.show.iter().flatten().next().map(String::as_str);
        Self {
            origin: preset
                .map_or_else(|| Origin::Link(run.to_scenario(run.timeline().entry_count()).to_link()), Origin::Preset),
            default_preset,
            target_cursor: run.cursor(),
            pending_import: None,
            form,
            tab_index: select_tabs(world).iter().position(|tab| Some(tab.panels[0]) == first_panel).unwrap_or(0),
            is_playing: false,
            has_live_traffic: false,
            notice: None,
            run,
        }
    }

    fn playback(&self) -> PlaybackControls {
        let last = self.run.timeline().entry_count();
        PlaybackControls { first: 0, index: self.target_cursor, last, is_playing: self.is_playing }
    }

    fn is_seeking(&self) -> bool {
        self.target_cursor != self.run.cursor()
    }

    fn seek_with_budget(&mut self, work_budget: u64) {
        self.run.seek_with_budget(self.target_cursor, work_budget);
        self.form.clamp_selections(self.run.world());
    }

    fn update_playback(&mut self, change: impl FnOnce(&mut PlaybackControls)) {
        let mut playback = self.playback();
        change(&mut playback);
        (self.target_cursor, self.is_playing, self.has_live_traffic) = (playback.index, playback.is_playing, false);
        self.seek_with_budget(TICK_WORK_BUDGET);
    }

    fn submit(&mut self, Submission(commands): Submission) {
        self.seek_with_budget(u64::MAX);
        match commands.and_then(|commands| self.run.apply_commands(&commands)) {
            Ok(()) => self.origin = Origin::Link(self.run.to_scenario(self.run.cursor()).to_link()),
            Err(problem) => (self.notice, self.has_live_traffic) = (Some(Err(problem)), false),
        }
        (self.target_cursor, self.is_playing) = (self.run.cursor(), false);
        self.form.clamp_selections(self.run.world());
    }

    /// On error, keeps the run and shows the error.
    fn replace_run(&mut self, result: Result<LoadedRun, Problem>, effects: &mut EffectQueue) {
        match result {
            Ok((run, preset)) => *self = Self::new(run, preset, self.default_preset),
            Err(problem) => {
                self.notice = Some(Err(problem));
                effects.push(Effect::Focus("notice"));
            }
        }
    }

    fn continue_import(&mut self, mut loader: ScenarioLoader, effects: &mut EffectQueue) {
        match loader.advance(TICK_WORK_BUDGET) {
            Ok(false) => self.pending_import = Some(loader),
            result => self.replace_run(result.map(|_| (loader.into_session(), None)), effects),
        }
    }
}

impl Figure for Sandbox {
    type Msg = Msg;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        Self::from_attributes(attributes, "start")
    }

    fn update(&mut self, msg: Msg, effects: &mut EffectQueue) {
        if !matches!(msg, Msg::SetText(..) | Msg::Select(..)) {
            (self.notice, self.pending_import) = (None, None);
        }
        match msg {
            Msg::Submit(submission) => self.submit(submission),
            Msg::SetText(field, text) => self.form.set_text(field, text),
            Msg::Select(selector, index) => {
                self.form.select(selector, index);
                self.form.clamp_selections(self.run.world());
            }
            Msg::SelectTab(index) => self.tab_index = index,
            Msg::Navigate(navigation) => self.update_playback(|playback| playback.navigate(navigation)),
            Msg::ToggleLiveTraffic => (self.has_live_traffic, self.is_playing) = (!self.has_live_traffic, false),
            // The option with no name is the current run.
            Msg::LoadPreset(name) if name.is_empty() => {}
            Msg::LoadPreset(name) => self.replace_run(load_preset(&name), effects),
            Msg::Import(json) => match json.and_then(|json| start_import(&json)) {
                Ok(loader) => self.continue_import(loader, effects),
                Err(problem) => self.replace_run(Err(problem), effects),
            },
            Msg::Export(format) => {
                self.seek_with_budget(u64::MAX);
                let (effect, confirmation) = export_run(&self.run, format);
                effects.push(effect);
                self.notice = Some(Ok(confirmation));
            }
        }
    }

    fn view(&self, dispatch: &Callback<Msg>) -> Html {
        self.render(dispatch)
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let PlaybackControls { index, last, .. } = self.playback();
        let (preset, link) = match &self.origin {
            Origin::Preset(name) => ((*name != self.default_preset).then(|| name.to_string()), None),
            Origin::Link(link) => (None, Some(link.clone())),
        };
        let step = (index < last).then(|| (index + 1).to_string());
        // `run` includes the effect of `source`, `upto` and `pressed`.
        vec![("preset", preset), ("step", step), ("source", None), ("upto", None), ("pressed", None), ("run", link)]
    }

    /// Step 1 is the world before any command.
    fn progress(&self) -> Option<Progress> {
        let PlaybackControls { index, last, is_playing, .. } = self.playback();
        Some(Progress { name: (index + 1).to_string(), number: index + 1, total: last + 1, playing: is_playing })
    }

    fn call_method(&mut self, method: Method, argument: &str, _: &mut EffectQueue) -> Result<(), Problem> {
        let step_limit = Limit { max: self.playback().last as u64 + 1, what: "steps in this run" };
        let find_step = || Ok(parse_integer("step", argument, 1, step_limit)? as usize - 1);
        let navigation = Navigation::from_method(method, find_step)?;
        self.update_playback(|playback| playback.navigate(navigation));
        Ok(())
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        let is_busy = self.is_seeking() || self.pending_import.is_some();
        if is_busy { Some(0) } else { (self.is_playing || self.has_live_traffic).then_some(TICK_INTERVAL_MS) }
    }

    fn tick(&mut self, effects: &mut EffectQueue) {
        if let Some(loader) = self.pending_import.take() {
            self.continue_import(loader, effects);
        } else if self.is_seeking() {
            self.seek_with_budget(TICK_WORK_BUDGET);
        } else if self.has_live_traffic {
            let traffic = self.form.build_traffic(self.run.world(), 1, false);
            let drain = (!self.run.world().sinks().is_empty()).then(Command::drain);
            self.submit(Submission(traffic.map(|traffic| [traffic].into_iter().chain(drain).collect())));
        } else if self.is_playing {
            self.update_playback(PlaybackControls::advance);
        }
    }
}
