//! The `interview` figure: a menu, then a rehearsal, the questions and a debrief.

mod rehearsal;
mod transcript;

use partition_lab_core::Problem;
use partition_lab_core::practice::Library;
use partition_lab_core::practice::interview::{InterviewOverview, InterviewSession};
use yew::{Callback, Html, html};

use self::rehearsal::{Rehearsal, RehearsalMessage};
use super::components::{SEED_LIMIT, render_option, render_text};
use super::content::{load_library, load_script};
use super::store::{self, with_store};
use crate::figure::{Attributes, Effect, EffectQueue, Figure, Method};
use crate::widgets::{render_alert, render_button};

const FIGURE_NAME: &str = "interview";

pub struct InterviewFigure {
    library: &'static Library,
    active: Option<ActiveInterview>,
    /// Why the last interview or answer was not accepted.
    problem: Option<Problem>,
}

struct ActiveInterview {
    overview: &'static InterviewOverview,
    session: InterviewSession<'static>,
    rehearsal: Rehearsal,
    /// The steps selected so far for a plan, as indexes into the session's options.
    plan: Vec<usize>,
    /// The index of the turn whose story is open.
    open_story_index: Option<usize>,
    /// Whether the interview was resumed from a link and has not taken the focus yet.
    is_focus_pending: bool,
}

pub enum Message {
    Begin(&'static InterviewOverview),
    Leave,
    Rehearsal(RehearsalMessage),
    TogglePlanStep(usize),
    Answer(String),
    Undo,
    ToggleStory(usize),
}

impl ActiveInterview {
    fn new(overview: &'static InterviewOverview, seed: u32) -> Result<Self, Problem> {
        let (session, rehearsal) = (InterviewSession::new(load_script(&overview.id)?, seed)?, Rehearsal::default());
        Ok(Self { overview, session, rehearsal, plan: Vec::new(), open_story_index: None, is_focus_pending: false })
    }

    /// Skips the rehearsal and submits `answers`. After an error, the session is still at its first question.
    fn resume(&mut self, answers: &str) -> Result<(), Problem> {
        (self.rehearsal, self.is_focus_pending) = (Rehearsal::skipped(), true);
        self.session = self.session.clone().with_answers(answers)?;
        Ok(())
    }

    fn submit_answer(&mut self, answer: &str, effects: &mut EffectQueue) -> Result<(), Problem> {
        self.session = self.session.clone().with_answer(answer)?;
        self.plan.clear();
        let transcript = self.session.transcript();
        if transcript.verdict.is_some() {
            store::update_progress(FIGURE_NAME, effects, |progress, now_ms| {
                self.overview.record_grades(&transcript.grades, progress, now_ms);
            });
        }
        effects.push(Effect::Focus("latest"));
        Ok(())
    }

    fn undo_answer(&mut self, effects: &mut EffectQueue) -> Result<(), Problem> {
        self.session = self.session.without_last_answer()?;
        (self.plan, self.open_story_index) = (Vec::new(), None);
        effects.push(Effect::Focus("question"));
        Ok(())
    }

    fn toggle_plan_step(&mut self, option_index: usize) {
        if self.plan.contains(&option_index) {
            self.plan.retain(|&step| step != option_index);
        } else if self.plan.len() < self.session.remaining_selections() {
            self.plan.push(option_index);
        }
    }
}

fn render_menu_item(overview: &'static InterviewOverview, dispatch: &Callback<Message>) -> Html {
    let score = with_store(|store| overview.last_score(&store.progress));
    let score = score.map_or_default(|(earned, total)| format!(" Last time: {earned} of {total} points."));
    let (title, summary) = (format!("“{}”", overview.title), format!("{}{score}", overview.summary));
    let label = html! { <span><b>{ render_text(&title) }</b>{ " " }<small>{ render_text(&summary) }</small></span> };
    render_option(label, None, dispatch.reform(move |()| Message::Begin(overview)))
}

impl Figure for InterviewFigure {
    type Msg = Message;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let library = load_library()?;
        let index = attributes
            .parse_choice("name", &library.interviews.iter().map(|overview| &*overview.id).collect::<Vec<_>>());
        let seed = attributes.parse_number("seed", 0, SEED_LIMIT).unwrap_or(1) as u32;
        let mut active = index.map(|index| ActiveInterview::new(&library.interviews[index], seed)).transpose()?;
        let answers = attributes.get("answers").filter(|answers| !answers.is_empty());
        let problem = active.as_mut().zip(answers).and_then(|(active, answers)| active.resume(answers).err());
        Ok(Self { library, active, problem })
    }

    fn inherit_state(&mut self, old: &mut Self) {
        // A link to another part of the page must not end the interview.
        if self.active.is_none() || (self.problem.is_none() && self.settings() == old.settings()) {
            std::mem::swap(self, old);
        }
    }

    fn start(&mut self, effects: &mut EffectQueue) {
        store::load_progress(FIGURE_NAME, effects);
    }

    fn update(&mut self, message: Message, effects: &mut EffectQueue) {
        match (message, &mut self.active) {
            (Message::Begin(overview), _) => {
                let result = ActiveInterview::new(overview, store::generate_seed());
                self.problem = result.map(|active| self.active = Some(active)).err();
                effects.push(Effect::Focus("top"));
            }
            (Message::Leave, _) | (_, None) => {
                (self.active, self.problem) = (None, None);
                effects.push(Effect::Focus("top"));
            }
            (Message::Rehearsal(message), Some(active)) => active.rehearsal.update(message, effects),
            (Message::TogglePlanStep(index), Some(active)) => active.toggle_plan_step(index),
            (Message::Answer(answer), Some(active)) => self.problem = active.submit_answer(&answer, effects).err(),
            (Message::Undo, Some(active)) => self.problem = active.undo_answer(effects).err(),
            (Message::ToggleStory(index), Some(active)) => {
                active.open_story_index = (active.open_story_index != Some(index)).then_some(index);
            }
        }
    }

    fn view(&self, dispatch: &Callback<Message>) -> Html {
        let (problem, storage_error) =
            (self.problem.as_ref().map(render_alert), store::render_storage_error(FIGURE_NAME));
        html! {
            <div class="pl-stack pr">
                if let Some(active @ ActiveInterview { overview, rehearsal, .. }) = &self.active {
                    <div class="pr-head pr-bar">
                        <div tabindex="-1" data-focus="top">
                            <p class="pr-title">{ render_text(&format!("“{}”", overview.title)) }</p>
                        </div>
                        { render_button("Leave", dispatch.reform(|()| Message::Leave)) }
                    </div>
                    { problem }
                    <div class="pr-asks" tabindex="-1">
                        <span class="pl-label">{ "Interviewer" }</span><p>{ render_text(&overview.brief) }</p>
                    </div>
                    if rehearsal.is_finished() {
                        { transcript::render_transcript(active, dispatch) }
                    } else {
                        { rehearsal.view(overview, &dispatch.reform(Message::Rehearsal)) }
                    }
                    { storage_error }
                    { transcript::render_debrief(active, dispatch) }
                } else {
                    { problem }{ storage_error }
                    <div class="pr-menu" tabindex="-1" data-focus="top">
                        { for self.library.interviews.iter().map(|overview| render_menu_item(overview, dispatch)) }
                    </div>
                }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let session = self.active.as_ref().map(|active| &active.session);
        vec![
            ("name", session.map(|session| session.script().id.clone())),
            ("seed", session.map(|session| session.seed().to_string())),
            ("answers", session.map(|session| session.answers().join(".")).filter(|answers| !answers.is_empty())),
        ]
    }

    fn call_method(&mut self, method: Method, argument: &str, effects: &mut EffectQueue) -> Result<(), Problem> {
        store::handle_call(method, argument, effects)?;
        // A resumed interview takes the focus on the site's own page, but never on a third-party page.
        if let Some(active) = &mut self.active
            && store::is_first_party_page()
            && std::mem::take(&mut active.is_focus_pending)
        {
            effects.push(Effect::Focus(if active.session.answers().is_empty() { "question" } else { "latest" }));
        }
        Ok(())
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        self.active.as_ref()?.rehearsal.tick_delay_ms()
    }
}
