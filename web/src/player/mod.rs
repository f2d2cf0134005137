//! Plays a scenario's steps: navigation, animation, guesses, and reruns with the reader's settings.

mod animation;
mod form;
mod navigation;
mod overrides;
mod scene_view;
mod transport;
mod view;

use partition_lab_core::story::{Retarget, Story, StoryStep};
use partition_lab_core::template::to_plain_text;
use partition_lab_core::{Problem, Scenario, World};

use self::animation::Animation;
use self::form::RetargetForm;
pub use self::overrides::{override_faults, read_retarget};
pub use self::scene_view::SceneSlots;
use crate::figure::{Attributes, Effect, EffectQueue, Progress};
use crate::scene::diagram::Selection;
use crate::widgets::{Navigation, PlaybackControls};

/// The attributes that a [`Player`] reads.
pub const ATTRIBUTES: [&str; 6] = ["step", "steps", "from", "to", "client", "key"];

pub enum Msg {
    Navigate(Navigation),
    /// Pauses at a position of the scrubber: 1000 for each step after the first of the range.
    Scrub(u32),
    Guess(usize),
    /// New text for the field `from`, `to` or `key`, which may be incomplete.
    Type(&'static str, String),
    /// The typed text is complete.
    Commit,
    /// Complete values for some of the fields `from`, `to`, `client` and `key`.
    Set(Vec<(&'static str, String)>),
    /// The slider's count after the resize.
    Slide(u32),
    Reset,
    Select(Option<Selection>),
    Request(Effect),
}

pub struct Player {
    /// The scenario before `retarget` is applied.
    original: Scenario,
    retarget: Retarget,
    /// `retarget` without any text that is still being typed.
    committed: Retarget,
    story: Story,
    controls: PlaybackControls,
    /// The world at the end of the current step.
    world: World,
    /// `None` unless the player draws the scene.
    animation: Option<Animation>,
    /// Whether the step was reached from its predecessor, so that its records move into their panels.
    has_advanced: bool,
    /// Whether a `live` step starts by itself, which needs a pause button.
    can_autoplay: bool,
    /// The index of the user's guess at each step.
    guesses: Vec<Option<usize>>,
    form: RetargetForm,
    selection: Option<Selection>,
    /// The step that the reader left by dragging the slider.
    return_index: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
#[error("the first step comes after the last: expected an ascending range, got steps {0} to {1}")]
struct ReversedStepRange(usize, usize);

impl Player {
    /// Plays `original` with the overrides in `attributes`. An invalid override is reported and ignored.
    pub fn open(original: Scenario, attributes: &Attributes) -> Result<Self, Problem> {
        let mut retarget = read_retarget(attributes);
        let has_requested_to = retarget.to.is_some();
        loop {
            let problem = match retarget.apply(&original).and_then(Story::new) {
                Ok(story) => return Ok(Self::from_story(story, original, retarget, attributes)),
                Err(problem) if retarget == Retarget::default() => return Err(problem),
                Err(problem) => problem,
            };
            // A rejected `to` is already reported, and `from` now conflicts only with the default that replaced it.
            let is_duplicate = problem.path == "from" && has_requested_to && retarget.to.is_none();
            retarget = match &*problem.path {
                "to" if retarget.to.is_some() => Retarget { to: None, ..retarget },
                "from" if retarget.from.is_some() => Retarget { from: None, ..retarget },
                _ if retarget.key.is_some() => Retarget { key: None, ..retarget },
                _ => Retarget::default(),
            };
            if !is_duplicate {
                attributes.report(problem);
            }
        }
    }

    /// Plays `scenario` unchanged, reading only the attributes `step` and `steps`.
    pub fn without_overrides(scenario: Scenario, attributes: &Attributes) -> Result<Self, Problem> {
        Ok(Self::from_story(Story::new(scenario.clone())?, scenario, Retarget::default(), attributes))
    }

    fn from_story(mut story: Story, original: Scenario, retarget: Retarget, attributes: &Attributes) -> Self {
        let step_count = story.steps().len();
        let step_range =
            attributes.get("steps").and_then(|text| attributes.ok_or_report(parse_step_range(&story, text)));
        let (first, last) = step_range.unwrap_or((0, step_count - 1));
        let mut controls = PlaybackControls { first, index: first, last, is_playing: false };
        if let Some(index) =
            attributes.get("step").and_then(|step| attributes.ok_or_report(story.find_step("step", step)))
        {
            controls.navigate(Navigation::Seek(index));
        }
        Self {
            world: story.seek_to_step(controls.index).clone(),
            form: RetargetForm::from_scenario(story.scenario()),
            committed: retarget.clone(),
            can_autoplay: attributes.get("controls") != Some("none"),
            guesses: vec![None; step_count],
            animation: None,
            has_advanced: false,
            selection: None,
            return_index: None,
            original,
            retarget,
            story,
            controls,
        }
    }

    /// Makes each step an animation, which [`render_scene`](Self::render_scene) draws.
    #[must_use]
    pub fn with_scene(mut self) -> Self {
        let mut animation = Animation::new(&mut self.story, self.controls.index, 0);
        if self.shows("live") {
            animation.seek(0);
        }
        Self { animation: Some(animation), ..self }
    }

    pub fn start(&mut self, effects: &mut EffectQueue) {
        self.start_live_step();
        self.publish_transcript(effects);
    }

    pub fn selection(&self) -> Option<Selection> {
        self.selection
    }

    /// Opens the inspector of `selection`. Unlike [`Msg::Select`], it does not move the focus.
    pub fn set_selection(&mut self, selection: Option<Selection>) {
        self.selection = selection;
    }

    pub fn story(&self) -> &Story {
        &self.story
    }

    pub fn step_index(&self) -> usize {
        self.controls.index
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn page(&self) -> &StoryStep {
        &self.story.steps()[self.step_index()]
    }

    /// Returns whether the current step's `show` list contains `part`.
    pub fn shows(&self, part: &str) -> bool {
        self.story.scenario().steps[self.step_index()].shows(part)
    }

    /// Returns the index of the step that draws which keys move.
    fn find_moved_step(&self) -> Option<usize> {
        self.story.scenario().steps.iter().position(|step| step.shows("moved"))
    }

    pub fn update(&mut self, msg: Msg, effects: &mut EffectQueue) {
        match msg {
            Msg::Navigate(Navigation::Play) if self.animation.as_ref().is_some_and(|item| !item.is_finished()) => {
                self.animation.iter_mut().for_each(|animation| animation.set_running(true));
            }
            Msg::Navigate(navigation) => self.navigate(navigation),
            Msg::Scrub(position) => {
                let offset = position.saturating_sub(1) / 1000;
                self.navigate(Navigation::Seek(self.controls.first + offset as usize));
                self.animation.iter_mut().for_each(|animation| animation.seek(position - offset * 1000));
            }
            Msg::Guess(guess) => {
                self.guesses[self.controls.index] = Some(guess);
                self.navigate(Navigation::Next);
                // The next step removes the focused button.
                effects.push(Effect::Focus("story"));
            }
            Msg::Type(name, text) => self.form.set_text(name, &text),
            Msg::Commit => {
                self.apply_form(effects);
                self.committed = self.retarget.clone();
            }
            Msg::Set(values) => {
                values.iter().for_each(|(name, text)| self.form.set_text(name, text));
                self.update(Msg::Commit, effects);
            }
            Msg::Slide(count) => {
                let PlaybackControls { first, index, last, .. } = self.controls;
                let moved_index = self.find_moved_step().filter(|moved| (first..=last).contains(moved));
                self.return_index = self.return_index.or(moved_index.filter(|&moved| moved != index).and(Some(index)));
                self.controls.navigate(Navigation::Seek(moved_index.unwrap_or(index)));
                self.update(Msg::Set(vec![("to", count.to_string())]), effects);
                self.load_step();
                self.animation.iter_mut().for_each(Animation::restart);
            }
            Msg::Reset => {
                self.form = RetargetForm::from_scenario(&self.original);
                self.update(Msg::Commit, effects);
            }
            Msg::Select(selection) => {
                let was_open = std::mem::replace(&mut self.selection, selection).is_some();
                if was_open != selection.is_some() {
                    effects.push(Effect::Focus(if was_open { "story" } else { "inspector" }));
                }
            }
            Msg::Request(effect) => {
                self.update(Msg::Select(None), effects);
                effects.push(effect);
            }
        }
    }

    /// Reruns the story with the form's text. If that is invalid, it reverts to the last complete values.
    fn apply_form(&mut self, effects: &mut EffectQueue) {
        let result = self.form.read_changes(&self.original).and_then(|retarget| self.set_retarget(retarget, effects));
        let result = result.or_else(|problem| self.set_retarget(self.committed.clone(), effects).and(Err(problem)));
        self.form.set_result(result.err());
    }

    fn set_retarget(&mut self, retarget: Retarget, effects: &mut EffectQueue) -> Result<(), Problem> {
        if retarget != self.retarget {
            self.story = Story::new(retarget.apply(&self.original)?)?;
            self.retarget = retarget;
            self.guesses.fill(None);
            self.load_step();
            self.start(effects);
        }
        Ok(())
    }

    fn publish_transcript(&self, effects: &mut EffectQueue) {
        let steps = self.story.steps().iter().map(|step| [step.title.clone(), to_plain_text(&step.caption)]);
        effects.extend(serde_json::to_string(&steps.collect::<Vec<_>>()).map(Effect::SetTranscript));
    }

    pub fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let Retarget { from, to, client, key } = &self.retarget;
        vec![
            ("step", (self.controls.index > self.controls.first).then(|| self.progress().name)),
            ("from", from.map(|count| count.to_string())),
            ("to", to.map(|count| count.to_string())),
            ("client", client.map(|client| client.name().into())),
            ("key", key.clone()),
        ]
    }

    pub fn progress(&self) -> Progress {
        let PlaybackControls { index, is_playing, .. } = self.controls;
        let name = self.story.scenario().steps[index].name.clone();
        Progress { name, number: index + 1, total: self.guesses.len(), playing: is_playing }
    }
}

/// Parses a single step or `first..last` into step indexes. Either bound may be omitted.
fn parse_step_range(story: &Story, text: &str) -> Result<(usize, usize), Problem> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let parse_bound =
        |step: &str, default| if step.trim().is_empty() { Ok(default) } else { story.find_step("steps", step) };
    let (first, last) = (parse_bound(first, 0)?, parse_bound(last, story.steps().len() - 1)?);
    if first <= last { Ok((first, last)) } else { Err(Problem::new("steps", ReversedStepRange(first + 1, last + 1))) }
}
