//! The `flaws` figure: find the incorrect sentence, then choose its correction.

use partition_lab_core::Problem;
use partition_lab_core::practice::{Flaw, Library, QuizOption, Sentence};
use yew::{Callback, Html, html};

use super::components::{render_graded, render_lesson_link, render_option, render_quiz, render_text};
use super::content::load_library;
use super::store::{self, with_store};
use crate::figure::{Attributes, Effect, EffectQueue, Figure, Method};
use crate::widgets::render_primary_button;

const FIGURE_NAME: &str = "flaws";

pub struct FlawFigure {
    library: &'static Library,
    flaw_index: usize,
    /// Whether an attribute or an interaction has fixed `flaw_index`. If not, stored progress may change it.
    is_pinned: bool,
    /// Indexes of the sentences that the reader has selected, in order.
    selected_sentences: Vec<usize>,
    /// Empty until the flawed sentence is selected.
    fixes: Vec<QuizOption>,
    selected_fix: Option<usize>,
}

pub enum Message {
    SelectSentence(usize),
    SelectFix(usize),
    ShowNext,
}

impl FlawFigure {
    fn new(library: &'static Library, flaw_index: usize, is_pinned: bool) -> Self {
        Self { library, flaw_index, is_pinned, selected_sentences: Vec::new(), fixes: Vec::new(), selected_fix: None }
    }

    fn flaw(&self) -> &'static Flaw {
        &self.library.flaws[self.flaw_index]
    }

    fn find_next_flaw(&self, current_index: usize) -> usize {
        with_store(|store| self.library.find_next_flaw(&store.progress, current_index))
    }

    fn render_sentence(&self, index: usize, sentence: &Sentence, dispatch: &Callback<Message>) -> Html {
        let is_selected = self.selected_sentences.contains(&index);
        let tag = if sentence.flawed && is_selected { "s" } else { "span" };
        let text = html! { <@{tag}>{ render_text(&sentence.text) }</@> };
        if is_selected {
            let (class, verdict) = match sentence.flawed {
                true => ("pr-judged", "You found it."),
                false => ("pr-judged pr-other", "Not this one: it is sound."),
            };
            let explanation = render_text(&format!("{verdict} {}", sentence.explanation));
            let focus_name = (self.selected_sentences.last() == Some(&index)).then_some("accused");
            html! {
                <div {class} tabindex="-1" data-focus={focus_name}>
                    { render_graded(!sentence.flawed, html! { <>{ text }<p class="pr-why">{ explanation }</p></> }) }
                </div>
            }
        } else if self.fixes.is_empty() {
            render_option(text, None, dispatch.reform(move |()| Message::SelectSentence(index)))
        } else {
            html! { <div class="pr-judged pr-other">{ render_graded(true, text) }</div> }
        }
    }
}

impl Figure for FlawFigure {
    type Msg = Message;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let library = load_library()?;
        let index = attributes.parse_choice("name", &library.flaws.iter().map(|flaw| &*flaw.id).collect::<Vec<_>>());
        Ok(Self::new(library, index.unwrap_or(0), index.is_some()))
    }

    fn inherit_state(&mut self, old: &mut Self) {
        if !self.is_pinned || self.flaw_index == old.flaw_index {
            std::mem::swap(self, old);
        }
    }

    fn start(&mut self, effects: &mut EffectQueue) {
        store::load_progress(FIGURE_NAME, effects);
    }

    fn update(&mut self, message: Message, effects: &mut EffectQueue) {
        self.is_pinned = true;
        match message {
            Message::SelectSentence(index) => {
                self.selected_sentences.push(index);
                if self.flaw().answer.get(index).is_some_and(|sentence| sentence.flawed) {
                    self.fixes = self.flaw().shuffle_fixes(store::generate_seed());
                }
                effects.push(Effect::Focus("accused"));
            }
            Message::SelectFix(index) => {
                let Some(fix) = self.fixes.get(index).filter(|_| self.selected_fix.is_none()) else { return };
                self.selected_fix = Some(index);
                let is_correct = fix.is_correct && self.selected_sentences.len() == 1;
                store::record_answer(FIGURE_NAME, &self.flaw().progress_key(), is_correct, effects);
                effects.push(Effect::Focus("fixes"));
            }
            Message::ShowNext => {
                *self = Self::new(self.library, self.find_next_flaw(self.flaw_index), true);
                effects.push(Effect::Focus("question"));
            }
        }
    }

    fn view(&self, dispatch: &Callback<Message>) -> Html {
        let Flaw { question, answer, lesson, .. } = self.flaw();
        let sentences =
            answer.iter().enumerate().map(|(index, sentence)| self.render_sentence(index, sentence, dispatch));
        html! {
            <div class="pl-stack pr">
                { store::render_storage_error(FIGURE_NAME) }
                <div tabindex="-1" data-focus="question">
                    <p class="pl-label">{ format!("Question {} of {}", self.flaw_index + 1, self.library.flaws.len()) }</p>
                    <p class="pr-question">{ render_text(question) }</p>
                    <p class="pl-faint">{ "A candidate answers. Which sentence is wrong?" }</p>
                </div>
                <div class="pr-options">{ for sentences }</div>
                if !self.fixes.is_empty() {
                    <div class="pl-stack" tabindex="-1" data-focus="fixes">
                        <p class="pr-question">{ "What should they have said?" }</p>
                        { render_quiz(&self.fixes, self.selected_fix, &dispatch.reform(Message::SelectFix)) }
                    </div>
                }
                if self.selected_fix.is_some() {
                    <div class="pl-row">
                        { render_primary_button("Next question", dispatch.reform(|()| Message::ShowNext)) }
                        { render_lesson_link(lesson) }
                    </div>
                }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        vec![("name", self.is_pinned.then(|| self.flaw().id.clone()))]
    }

    fn call_method(&mut self, method: Method, argument: &str, effects: &mut EffectQueue) -> Result<(), Problem> {
        store::handle_call(method, argument, effects)?;
        // A returning reader starts at a flaw that they have not answered.
        let is_answered = with_store(|store| !store.progress.answers(&self.flaw().progress_key()).is_empty());
        if method == Method::Stored && !self.is_pinned && is_answered {
            self.flaw_index = self.find_next_flaw(0);
        }
        Ok(())
    }
}
