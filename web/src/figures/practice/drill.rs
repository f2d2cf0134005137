//! The `drill` figure: one generated question at a time.

use partition_lab_core::Problem;
use partition_lab_core::practice::drill::DrillKind;
use partition_lab_core::text::{Drill, format_drill_title};
use yew::{Callback, Html, html};

use super::components::{SEED_LIMIT, render_quiet_button, render_quiz, render_story, render_text};
use super::store;
use crate::figure::{Attributes, Effect, EffectQueue, Figure, Method};
use crate::widgets::{render_primary_button, render_select, render_toggle_button};

const FIGURE_NAME: &str = "drill";
const DEFAULT_SEED: u32 = 2;

#[derive(Default)]
pub struct DrillFigure {
    kind: DrillKind,
    seed: u32,
    drill: Drill,
    /// Whether each question is of the next kind.
    cycles_kinds: bool,
    selected_index: Option<usize>,
    is_story_open: bool,
    is_link_copied: bool,
    /// Whether each answer since the page loaded was correct.
    results: Vec<bool>,
}

pub enum Message {
    SelectKind(Option<DrillKind>),
    SelectOption(usize),
    ToggleStory,
    CopyLink,
    ShowNext,
}

impl DrillFigure {
    fn new(kind: DrillKind, seed: u32, cycles_kinds: bool, results: Vec<bool>) -> Self {
        Self { kind, seed, drill: Drill::new(kind, seed), cycles_kinds, results, ..Self::default() }
    }

    fn generate_drill(&mut self, kind: DrillKind, cycles_kinds: bool) {
        *self = Self::new(kind, store::generate_seed(), cycles_kinds, std::mem::take(&mut self.results));
    }

    fn render_solution(&self, is_correct: bool, dispatch: &Callback<Message>) -> Html {
        let correct_count = self.results.iter().filter(|&&is_correct| is_correct).count();
        let copy_label = if self.is_link_copied { "Link copied" } else { "Copy link" };
        html! {
            <div class="pl-stack">
                <div class="pr-working" tabindex="-1" data-focus="working">
                    <div class="pr-head">
                        <b>{ if is_correct { "Right." } else { "Not quite." } }</b>{ " " }
                        <span class="pr-note">{ format!("{correct_count} of {} right so far", self.results.len()) }</span>
                    </div>
                    <ol>for line in &self.drill.solution { <li>{ render_text(line) }</li> }</ol>
                </div>
                <div class="pl-row">
                    { render_primary_button("Next question", dispatch.reform(|()| Message::ShowNext)) }
                    { render_toggle_button("Show me", self.is_story_open, dispatch.reform(|()| Message::ToggleStory)) }
                    if store::is_first_party_page() {
                        { render_quiet_button(copy_label, dispatch.reform(|()| Message::CopyLink)) }
                    }
                </div>
                if self.is_story_open { { render_story(&self.drill.scenario, 0) } }
            </div>
        }
    }
}

fn render_log((partition, records): (usize, &Vec<String>)) -> Html {
    html! {
        <div class="pr-log">
            <span class="pl-label">{ format!("Partition {partition}") }</span>
            <ol>
                for (offset, record) in records.iter().enumerate() {
                    <li><small>{ format!("{offset} ") }</small><b>{ record }</b></li>
                }
            </ol>
        </div>
    }
}

impl Figure for DrillFigure {
    type Msg = Message;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let kind = attributes.parse_value::<DrillKind>("kind");
        let seed = attributes.parse_number("seed", 0, SEED_LIMIT).map_or(DEFAULT_SEED, |seed| seed as u32);
        Ok(Self::new(kind.unwrap_or_default(), seed, kind.is_none(), Vec::new()))
    }

    fn inherit_state(&mut self, old: &mut Self) {
        self.results.clone_from(&old.results);
        if (self.kind, self.seed) == (old.kind, old.seed) {
            std::mem::swap(self, old);
        }
    }

    fn start(&mut self, effects: &mut EffectQueue) {
        store::load_progress(FIGURE_NAME, effects);
    }

    fn update(&mut self, message: Message, effects: &mut EffectQueue) {
        match message {
            Message::SelectKind(kind) => self.generate_drill(kind.unwrap_or(self.kind), kind.is_none()),
            Message::SelectOption(index) => {
                let (Some(option), None) = (self.drill.options.get(index), self.selected_index) else { return };
                self.selected_index = Some(index);
                self.results.push(option.is_correct);
                store::record_answer(FIGURE_NAME, &self.kind.progress_key(), option.is_correct, effects);
                effects.push(Effect::Focus("working"));
            }
            Message::ToggleStory => self.is_story_open = !self.is_story_open,
            Message::CopyLink => {
                self.is_link_copied = true;
                effects.push(Effect::Share { query: format!("kind={}&seed={}", self.kind.name(), self.seed) });
            }
            Message::ShowNext => {
                let mut kinds = DrillKind::ALL.into_iter().cycle().skip_while(|&kind| kind != self.kind);
                self.generate_drill(kinds.nth(self.cycles_kinds.into()).unwrap_or(self.kind), self.cycles_kinds);
                effects.push(Effect::Focus("question"));
            }
        }
    }

    fn view(&self, dispatch: &Callback<Message>) -> Html {
        let Drill { context, logs, question, options, .. } = &self.drill;
        let mut kinds = vec![("all", "A bit of everything")];
        kinds.extend(DrillKind::ALL.map(|kind| (kind.name(), format_drill_title(kind))));
        let selected_kind = if self.cycles_kinds { "all" } else { self.kind.name() };
        let on_select_kind = dispatch.reform(|name: String| Message::SelectKind(name.parse().ok()));
        html! {
            <div class="pl-stack pr">
                { store::render_storage_error(FIGURE_NAME) }
                <div class="pr-head pl-optional">{ render_select("Drill", &kinds, selected_kind, on_select_kind) }</div>
                <div class="pl-stack" tabindex="-1" data-focus="question">
                    <p>{ render_text(context) }</p>
                    <div class="pr-logs">{ for logs.iter().enumerate().map(render_log) }</div>
                    <p class="pr-question">{ render_text(question) }</p>
                </div>
                { render_quiz(options, self.selected_index, &dispatch.reform(Message::SelectOption)) }
                { self.selected_index.map(|index| self.render_solution(options[index].is_correct, dispatch)) }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let is_changed = (self.kind, self.seed) != (DrillKind::default(), DEFAULT_SEED) || !self.cycles_kinds;
        vec![("kind", is_changed.then(|| self.kind.name().into())), ("seed", is_changed.then(|| self.seed.to_string()))]
    }

    fn call_method(&mut self, method: Method, argument: &str, effects: &mut EffectQueue) -> Result<(), Problem> {
        store::handle_call(method, argument, effects)
    }
}
