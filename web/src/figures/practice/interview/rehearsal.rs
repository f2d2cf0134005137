//! The optional first stage of an interview: a timed free-form answer, then a checklist.

use partition_lab_core::practice::interview::InterviewOverview;
use partition_lab_core::template::Tone;
use yew::{Callback, Html, html};

use crate::figure::{Effect, EffectQueue};
use crate::figures::practice::components::render_status;
use crate::figures::practice::store::read_clock;
use crate::widgets::{render_bar, render_button, render_checkbox, render_primary_button, render_text_area};

const TIME_LIMIT_MS: u64 = 120_000;

#[derive(Default)]
pub struct Rehearsal {
    stage: Stage,
    /// Never stored or put in the URL.
    draft: String,
    /// Indexes of the checked checklist items. `None` if the checklist was never shown.
    checked_items: Option<Vec<usize>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    NotStarted,
    Answering {
        deadline_ms: u64,
    },
    Checklist,
    Finished,
}

pub enum RehearsalMessage {
    StartTimer,
    SetDraft(String),
    ShowChecklist,
    SetChecked(usize, bool),
    Finish,
}

impl Rehearsal {
    pub fn skipped() -> Self {
        Self { stage: Stage::Finished, ..Self::default() }
    }

    pub fn is_finished(&self) -> bool {
        self.stage == Stage::Finished
    }

    /// Whether the checklist was shown and its item at `index` is unchecked.
    pub fn is_omitted(&self, index: usize) -> bool {
        self.checked_items.as_ref().is_some_and(|items| !items.contains(&index))
    }

    fn remaining_ms(&self) -> u64 {
        let Stage::Answering { deadline_ms } = self.stage else { return 0 };
        deadline_ms.saturating_sub(read_clock().now_ms).min(TIME_LIMIT_MS)
    }

    pub fn tick_delay_ms(&self) -> Option<u32> {
        (self.remaining_ms() > 0).then_some(250)
    }

    pub fn update(&mut self, message: RehearsalMessage, effects: &mut EffectQueue) {
        self.stage = match message {
            RehearsalMessage::SetDraft(draft) => return self.draft = draft,
            RehearsalMessage::SetChecked(index, is_checked) => {
                let items = self.checked_items.get_or_insert_default();
                items.retain(|&item| item != index);
                return items.extend(is_checked.then_some(index));
            }
            RehearsalMessage::StartTimer => Stage::Answering { deadline_ms: read_clock().now_ms + TIME_LIMIT_MS },
            RehearsalMessage::ShowChecklist => {
                self.checked_items = Some(Vec::new());
                Stage::Checklist
            }
            RehearsalMessage::Finish => Stage::Finished,
        };
        effects.push(Effect::Focus(if self.is_finished() { "question" } else { "rehearsal" }));
    }

    pub fn view(&self, overview: &InterviewOverview, dispatch: &Callback<RehearsalMessage>) -> Html {
        use RehearsalMessage::*;
        let seconds = self.remaining_ms().div_ceil(1000);
        html! {
            <div class="pl-stack" tabindex="-1" data-focus="rehearsal">
                if let Stage::Answering { .. } = self.stage {
                    <div class="pr-timer">
                        <b role="timer">{ format!("{}:{:02}", seconds / 60, seconds % 60) }</b>
                        { render_bar(self.remaining_ms(), TIME_LIMIT_MS, Tone::Followed) }
                    </div>
                    { render_status(if seconds == 0 { "Time is up. Finish your sentence." } else { "" }) }
                    { render_text_area("Speak, or draft your answer here. It is not saved.", &self.draft, dispatch.reform(SetDraft)) }
                    <div class="pl-row">{ render_primary_button("I have finished", dispatch.reform(|()| ShowChecklist)) }</div>
                } else if self.stage == Stage::Checklist {
                    <p class="pr-draft">{ self.draft.trim() }</p>
                    <p class="pr-question">{ "Tick what you covered." }</p>
                    <div>
                        for (index, item) in overview.checklist.iter().enumerate() {
                            { render_checkbox(&item.text, !self.is_omitted(index), dispatch.reform(move |is_checked| SetChecked(index, is_checked))) }
                        }
                    </div>
                    <div class="pl-row">{ render_primary_button("On to the questions", dispatch.reform(|()| Finish)) }</div>
                } else {
                    <p>{ "A real interview has no options to pick from. Try it in your own words first: two minutes, aloud or typed." }</p>
                    <div class="pl-row">
                        { render_primary_button("Start the timer", dispatch.reform(|()| StartTimer)) }
                        { render_button("Skip to the choices", dispatch.reform(|()| Finish)) }
                    </div>
                }
            </div>
        }
    }
}
