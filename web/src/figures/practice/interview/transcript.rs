//! A session's transcript: the turns so far, the options of the open question, and the debrief.

use partition_lab_core::format::{compute_percent, format_compact, format_count, format_thousands};
use partition_lab_core::practice::interview::{
    AnswerForm, BarChart, ChartKind, END_EVIDENCE, GaugeReading, InterviewSession, MoveOutcome, PointGrade, Transcript,
    Turn, encode_answer,
};
use partition_lab_core::template::Tone;
use yew::{Callback, Html, html};

use super::{ActiveInterview, Message};
use crate::figures::practice::components::{
    render_graded, render_lesson_link, render_option, render_quiet_button, render_story, render_text,
};
use crate::widgets::{
    render_button, render_hidden_table, render_primary_button, render_stat, render_styled_button, render_toggle_button,
};

/// A phone's screen cannot fit a label on more bars than this.
const MAX_LABELLED_BARS: usize = 12;

/// The part of a turn that the last answer added. It takes the focus and scrolls to the top of the viewport.
#[derive(Clone, Copy, PartialEq)]
enum FocusTarget {
    LastAnswer,
    /// The result that follows [`END_EVIDENCE`].
    Result,
    /// The whole turn, if [`END_EVIDENCE`] closed the previous turn with no result.
    Turn,
}

/// Returns a turn's index, and the part of that turn to focus.
fn find_focus_target(session: &InterviewSession) -> Option<(usize, FocusTarget)> {
    let Transcript { turns, verdict, .. } = session.transcript();
    if session.answers().last()? != END_EVIDENCE {
        return Some((turns.iter().rposition(|turn| !turn.answers.is_empty())?, FocusTarget::LastAnswer));
    }
    let index = turns.len().checked_sub(if verdict.is_some() { 1 } else { 2 })?;
    Some(if turns[index].result.is_some() { (index, FocusTarget::Result) } else { (index + 1, FocusTarget::Turn) })
}

fn render_undo_button(dispatch: &Callback<Message>) -> Html {
    render_quiet_button("Take back my last answer", dispatch.reform(|()| Message::Undo))
}

pub fn render_transcript(interview: &ActiveInterview, dispatch: &Callback<Message>) -> Html {
    let session = &interview.session;
    let (turns, focus_target) = (&session.transcript().turns, find_focus_target(session));
    let position = session.question_index().map(|index| match session.script().questions.len() - index - 1 {
        0 => ", last question".into(),
        later_count => format!(", question {} of up to {}", turns.len(), turns.len() + later_count),
    });
    let items = turns.iter().enumerate().map(|(index, turn)| {
        let open_position = position.as_deref().filter(|_| index + 1 == turns.len());
        let is_story_open = interview.open_story_index == Some(index);
        let get_focus_name = |target| (focus_target == Some((index, target))).then_some("latest");
        html! {
            <div class="pr-turn" tabindex="-1" data-focus={get_focus_name(FocusTarget::Turn)}>
                <div class="pr-asks" tabindex="-1" data-focus={open_position.map(|_| "question")}>
                    <span class="pl-label">{ "Interviewer" }{ open_position }</span>
                    { render_outcome(&turn.question) }
                </div>
                { render_answers(turn, get_focus_name(FocusTarget::LastAnswer), get_focus_name(FocusTarget::Result)) }
                if let Some((story, step_index)) = &turn.story {
                    <div class="pl-row">
                        { render_toggle_button("Show me", is_story_open, dispatch.reform(move |()| Message::ToggleStory(index))) }
                    </div>
                    if is_story_open { { render_story(story, *step_index) } }
                }
                if open_position.is_some() { { render_options(interview, turn.form, dispatch) } }
            </div>
        }
    });
    items.collect()
}

/// Renders the answers and result of `turn`. `answer_focus` and `result_focus` are their `data-focus` values.
fn render_answers(turn: &Turn, answer_focus: Option<&'static str>, result_focus: Option<&'static str>) -> Html {
    let render_label = |answer: &MoveOutcome| html! { <p class="pr-said">{ render_text(&answer.label) }</p> };
    let render_result = |outcomes: Html| {
        html! {
            <div class="pr-ran" tabindex="-1" data-focus={result_focus}>
                <span class="pl-label">{ "What happened" }</span>{ outcomes }{ turn.result.as_ref().map(render_outcome) }
            </div>
        }
    };
    match (turn.form, &*turn.answers) {
        (AnswerForm::Evidence, answers) => html! {
            <>
                for (index, answer) in answers.iter().enumerate() {
                    <div class="pr-turn" tabindex="-1" data-focus={answer_focus.filter(|_| index + 1 == answers.len())}>
                        { render_label(answer) }<div class="pr-ran">{ render_outcome(answer) }</div>
                    </div>
                }
                if turn.result.is_some() { { render_result(Html::default()) } }
            </>
        },
        (_, []) => Html::default(),
        (AnswerForm::One, [answer, ..]) => html! {
            <div class="pr-turn" tabindex="-1" data-focus={answer_focus}>
                { render_label(answer) }{ render_result(render_outcome(answer)) }
            </div>
        },
        (AnswerForm::Plan, steps) => {
            let render_step =
                |step: &MoveOutcome| html! { <li><b>{ render_text(&step.label) }</b>{ render_outcome(step) }</li> };
            let plan = html! { <ol class="pr-plan">{ for steps.iter().map(render_step) }</ol> };
            html! { <div tabindex="-1" data-focus={answer_focus}>{ render_result(plan) }</div> }
        }
    }
}

fn render_options(interview: &ActiveInterview, form: AnswerForm, dispatch: &Callback<Message>) -> Html {
    let ActiveInterview { session, plan, .. } = interview;
    let on_submit = |option_ids: &[&str]| {
        let answer = encode_answer(option_ids);
        dispatch.reform(move |()| Message::Answer(answer.clone()))
    };
    let options = session.options().iter().enumerate().map(|(index, option)| {
        let label = html! { <span>{ render_text(&option.text) }</span> };
        if form != AnswerForm::Plan {
            return render_option(label, None, on_submit(&[&option.id]));
        }
        let badge = plan.iter().position(|&step| step == index).map_or_default(|position| (position + 1).to_string());
        render_option(label, Some(&badge), dispatch.reform(move |()| Message::TogglePlanStep(index)))
    });
    let plan_ids: Vec<_> = plan.iter().filter_map(|&index| Some(&*session.options().get(index)?.id)).collect();
    let count = session.remaining_selections() as u64;
    let (hint, submit_button) = match form {
        AnswerForm::One => ("Choose one.".into(), Html::default()),
        AnswerForm::Evidence => (
            format!("Choose one. You have {} left.", format_count(count, "request", "requests")),
            render_button("I have seen enough", on_submit(&[])),
        ),
        AnswerForm::Plan => (
            format!("Pick up to {count} steps, in the order that you would do them. Press one again to drop it."),
            render_styled_button("pl-button pl-primary", "Run my plan", !plan_ids.is_empty(), on_submit(&plan_ids)),
        ),
    };
    html! {
        <div class="pr-turn">
            <p class="pr-note">{ hint }</p>
            <div class="pr-options">{ for options }</div>
            <div class="pl-row">{ submit_button }if !session.answers().is_empty() { { render_undo_button(dispatch) } }</div>
        </div>
    }
}

fn render_outcome(outcome: &MoveOutcome) -> Html {
    let readings = outcome.readings.iter().map(|GaugeReading { label, value, is_unhealthy }| {
        let tone = is_unhealthy.map(|is_unhealthy| if is_unhealthy { Tone::Rejected } else { Tone::Accepted });
        render_stat(label, value, tone.unwrap_or(Tone::Plain))
    });
    html! {
        <>
            <p>{ render_text(&outcome.description) }</p>
            <div class="pr-readings">{ for readings }</div>
            { outcome.chart.as_ref().and_then(render_chart) }
        </>
    }
}

/// Returns `None` if every value is 0.
fn render_chart(BarChart { kind, values }: &BarChart) -> Option<Html> {
    let (&min, &max) = (values.iter().min()?, values.iter().max().filter(|&&max| max > 0)?);
    let title = match kind {
        ChartKind::Records => "Records in each partition",
        ChartKind::Lag => "Lag in each partition",
    };
    let has_labels = values.len() <= MAX_LABELLED_BARS;
    let bars = values.iter().enumerate().map(|(partition, &value)| {
        let height = compute_percent(value, max).max(value.min(1));
        let top = format!("{}%", 100 - height);
        html! {
            <div>
                <svg>
                    <rect width="100%" y={top.clone()} height={format!("{height}%")} />
                    if has_labels { <text x="50%" y={top} dy="-4">{ format_compact(value) }</text> }
                </svg>
                <small>if has_labels || partition % 6 == 0 { { format!("P{partition}") } }</small>
            </div>
        }
    });
    let range = (!has_labels).then(|| format!(": from {} to {}", format_thousands(min), format_thousands(max)));
    let rows =
        values.iter().enumerate().map(|(partition, &value)| vec![partition.to_string(), format_thousands(value)]);
    Some(html! {
        <div>
            <span class="pl-label">{ title }{ range }</span>
            <div class="pr-chart" aria-hidden="true">{ for bars }</div>
            { render_hidden_table(title, &["Partition", "Records"], rows.collect()) }
        </div>
    })
}

/// Renders the verdict, the grades and the model answers, or nothing until the session has a verdict.
pub fn render_debrief(interview: &ActiveInterview, dispatch: &Callback<Message>) -> Html {
    let Transcript { verdict: Some(verdict), grades, .. } = interview.session.transcript() else {
        return Html::default();
    };
    let (overview, script) = (interview.overview, interview.session.script());
    let (earned, missed): (Vec<_>, Vec<_>) = grades.iter().partition(|grade| grade.is_earned);
    let render_grade = |grade: &PointGrade| {
        let point = overview.points.iter().find(|point| point.id == grade.point_id && !grade.is_earned);
        render_feedback(grade.is_earned, &grade.feedback, point.map(|point| &*point.lesson))
    };
    let omitted = overview.checklist.iter().enumerate().filter(|&(index, _)| interview.rehearsal.is_omitted(index));
    let omitted = omitted.map(|(_, item)| render_feedback(false, &format!("{}.", item.text), Some(&item.lesson)));
    let render_model_answer = |paragraphs: &[String]| {
        vec![html! { <div class="pr-model">for text in paragraphs { <p>{ render_text(text) }</p> }</div> }]
    };
    let sections = [
        ("What was strong", earned.iter().copied().map(render_grade).collect()),
        ("What was missed", missed.into_iter().map(render_grade).collect()),
        ("Left out of your own words", omitted.collect()),
        ("A model answer in 30 seconds", render_model_answer(std::slice::from_ref(&script.short))),
        ("A model answer in 2 minutes", render_model_answer(&script.long)),
    ];
    html! {
        <div class="pl-stack pr-debrief">
            <div class="pr-verdict">
                <p class="pr-title">{ format!("The verdict: {} of {} points", earned.len(), grades.len()) }</p>
                { render_outcome(verdict) }
            </div>
            for (title, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
                <div class="pr-section"><p class="pr-question">{ title }</p>{ for items }</div>
            }
            <div class="pl-row">
                { render_primary_button("Another interview", dispatch.reform(|()| Message::Leave)) }
                { render_button("Sit it again", dispatch.reform(move |()| Message::Begin(overview))) }
                { render_undo_button(dispatch) }
            </div>
        </div>
    }
}

fn render_feedback(is_correct: bool, text: &str, lesson: Option<&str>) -> Html {
    let content = html! { <><span>{ render_text(&format!("{text} ")) }</span>{ lesson.map(render_lesson_link) }</> };
    render_graded(is_correct, content)
}
