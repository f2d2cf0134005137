//! The `review` figure: spaced repetition, one card at a time.

use partition_lab_core::Problem;
use partition_lab_core::format::format_count;
use partition_lab_core::input::parse_integer;
use partition_lab_core::limits::Limit;
use partition_lab_core::practice::{AnswerRecord, Library};
use partition_lab_core::template::Tone;
use yew::{Callback, Html, html};

use super::components::{render_lesson_link, render_text};
use super::content::load_library;
use super::schedule::{NEW_CARDS_PER_DAY, ReviewQueue, ReviewSchedule};
use super::store::{self, update_progress, with_store};
use crate::figure::{Attributes, Effect, EffectQueue, Figure, Method};
use crate::widgets::{render_alert, render_button, render_primary_button, render_stat, render_text_field};

const FIGURE_NAME: &str = "review";
const DAYS_LABEL: &str = "Days until my interview";
const DAYS_LIMIT: Limit = Limit { max: 365, what: "days" };

pub struct ReviewFigure {
    library: &'static Library,
    /// The index of the card whose answer is shown. An update from another tab does not change it.
    revealed_index: Option<usize>,
    /// The day on which the reader raised the quota of new cards, and that quota.
    raised_quota: Option<(u32, usize)>,
    /// The text of the days field and its error, while the text is invalid.
    invalid_days: Option<(String, Problem)>,
}

pub enum Message {
    Reveal(usize),
    Grade { is_remembered: bool },
    SetQuota(usize),
    SetDays(String),
}

fn format_relative_day(day: u32) -> String {
    match day.saturating_sub(store::read_clock().today()) {
        0 => "today".into(),
        1 => "tomorrow".into(),
        day_count => format!("in {day_count} days"),
    }
}

fn format_plan(interview_day: Option<u32>, today: u32) -> String {
    let Some(day) = interview_day else {
        return format!(
            "Leave it empty for {NEW_CARDS_PER_DAY} new cards a day. Fill it in to finish the deck in time."
        );
    };
    let advice = match day - today {
        0 | 1 => "Common myths come first, so stop when you like.",
        _ => "Do each day’s cards, and you will see them all.",
    };
    format!("Your interview is {}. {advice}", format_relative_day(day))
}

/// Renders the card's layout: the focusable `front`, then `back`, then `buttons`.
fn render_layout(front: Html, back: Option<Html>, buttons: Html) -> Html {
    html! {
        <div class="pr-card">
            <div tabindex="-1" data-focus="card">{ front }</div>
            if let Some(back) = back { <div class="pr-back" tabindex="-1" data-focus="back">{ back }</div> } else { <div /> }
            <div class="pr-grades">{ buttons }</div>
        </div>
    }
}

fn render_empty_queue(queue: &ReviewQueue, dispatch: &Callback<Message>) -> Html {
    let next_due =
        queue.next_due_day.map_or_default(|day| format!("The next cards are due {}.", format_relative_day(day)));
    let front = html! { <><p class="pr-question">{ "That is all for today." }</p><p>{ render_text(&next_due) }</p></> };
    let (count, quota) = (queue.deferred_count.min(NEW_CARDS_PER_DAY), queue.started_count + NEW_CARDS_PER_DAY);
    let label = format!("Learn {}", format_count(count as u64, "more card", "more cards"));
    let button = (count > 0).then(|| render_button(&label, dispatch.reform(move |()| Message::SetQuota(quota))));
    render_layout(front, None, button.unwrap_or_default())
}

impl ReviewFigure {
    fn render_card(&self, index: usize, schedule: &ReviewSchedule, dispatch: &Callback<Message>) -> Html {
        let card = &self.library.cards[index];
        let topic = self.library.topics.iter().find(|topic| topic.id == card.topic).map_or("", |topic| &topic.title);
        let front =
            html! { <><p class="pl-label">{ topic }</p><p class="pr-question">{ render_text(&card.front) }</p></> };
        if self.revealed_index.is_none() {
            let on_reveal = dispatch.reform(move |()| Message::Reveal(index));
            return render_layout(front, None, render_primary_button("Show the answer", on_reveal));
        }
        let mut answers = schedule.past_answers(card).to_vec();
        answers.push(AnswerRecord { key: card.progress_key(), timestamp_ms: schedule.clock.now_ms, is_correct: true });
        let due_if_remembered = schedule.compute_due_day(&answers).map_or_default(format_relative_day);
        let back = html! {
            <>
                <p>{ render_text(&card.back) }</p>
                <p class="pr-note">{ card.myth.as_ref().map(|myth| render_text(&format!("The myth: {myth}."))) }</p>
                { render_lesson_link(&card.lesson) }
            </>
        };
        let buttons = html! {
            <>
                { render_button("Forgot", dispatch.reform(|()| Message::Grade { is_remembered: false })) }
                { render_primary_button("Remembered", dispatch.reform(|()| Message::Grade { is_remembered: true })) }
                <small class="pl-faint">{ "comes back today" }</small>
                <small class="pl-faint">{ format!("comes back {due_if_remembered}") }</small>
            </>
        };
        render_layout(front, Some(back), buttons)
    }
}

impl Figure for ReviewFigure {
    type Msg = Message;

    fn open(_: &Attributes) -> Result<Self, Problem> {
        Ok(Self { library: load_library()?, revealed_index: None, raised_quota: None, invalid_days: None })
    }

    fn inherit_state(&mut self, old: &mut Self) {
        std::mem::swap(self, old);
    }

    fn start(&mut self, effects: &mut EffectQueue) {
        store::load_progress(FIGURE_NAME, effects);
    }

    fn update(&mut self, message: Message, effects: &mut EffectQueue) {
        let today = store::read_clock().today();
        match message {
            Message::Reveal(index) => {
                self.revealed_index = Some(index);
                effects.push(Effect::Focus("back"));
            }
            Message::Grade { is_remembered } => {
                let Some(index) = self.revealed_index.take() else { return };
                store::record_answer(FIGURE_NAME, &self.library.cards[index].progress_key(), is_remembered, effects);
                effects.push(Effect::Focus("card"));
            }
            Message::SetQuota(quota) => {
                self.raised_quota = Some((today, quota));
                effects.push(Effect::Focus("card"));
            }
            Message::SetDays(text) => {
                let day_count = (!text.trim().is_empty()).then(|| parse_integer(DAYS_LABEL, &text, 0, DAYS_LIMIT));
                let save_day = |day_count: Option<u64>| {
                    let day = day_count.map(|day_count| today + day_count as u32);
                    update_progress(FIGURE_NAME, effects, |progress, now_ms| progress.set_interview_day(day, now_ms));
                };
                self.invalid_days = day_count.transpose().map(save_day).err().map(|problem| (text, problem));
            }
        }
    }

    fn view(&self, dispatch: &Callback<Message>) -> Html {
        with_store(|store| {
            let schedule = ReviewSchedule { progress: &store.progress, clock: store::read_clock() };
            let today = schedule.clock.today();
            let quota = self.raised_quota.filter(|&(day, _)| day == today).map_or(0, |(_, quota)| quota);
            let queue = schedule.build_queue(&self.library.cards, quota);
            let interview_day = store.progress.interview_day(today);
            let valid_days = interview_day.map_or_default(|day| (day - today).to_string());
            let days_text = self.invalid_days.as_ref().map_or(&valid_days, |(text, _)| text);
            let card = match self.revealed_index.or(queue.cards().next()) {
                Some(index) => self.render_card(index, &schedule, dispatch),
                None => render_empty_queue(&queue, dispatch),
            };
            html! {
                <div class="pl-stack pr">
                    { store::render_storage_error(FIGURE_NAME) }
                    <div class="pr-head pr-pace">
                        { render_text_field(DAYS_LABEL, days_text, true, dispatch.reform(Message::SetDays)) }
                        <div class="pr-counts">
                            for (label, cards) in [("due", &queue.due), ("new", &queue.new), ("again", &queue.relearning)] {
                                { render_stat(label, &cards.len().to_string(), Tone::Plain) }
                            }
                        </div>
                    </div>
                    if let Some((_, problem)) = &self.invalid_days {
                        { render_alert(problem) }
                    } else {
                        <p class="pr-note">{ format_plan(interview_day, today) }</p>
                    }
                    { card }
                </div>
            }
        })
    }

    fn call_method(&mut self, method: Method, argument: &str, effects: &mut EffectQueue) -> Result<(), Problem> {
        store::handle_call(method, argument, effects)
    }
}
