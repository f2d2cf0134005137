//! The `progress` figure: topic scores, recommendations, and export and import.

use partition_lab_core::Problem;
use partition_lab_core::format::format_count;
use partition_lab_core::limits::PROGRESS_BYTES;
use partition_lab_core::practice::{Library, Proficiency, StudyProgress, TopicScore};
use web_sys::HtmlInputElement;
use yew::{Callback, Event, Html, TargetCast, html};

use super::components::{render_lesson_link, render_link, render_status, render_text};
use super::content::load_library;
use super::schedule::ReviewSchedule;
use super::store::{self, ProgressStore, StorageError, with_store};
use crate::browser::read_file;
use crate::figure::{Attributes, Effect, EffectQueue, Figure, Method};
use crate::widgets::{compute_per_mille, render_alert, render_button};

const FIGURE_NAME: &str = "progress";

pub struct ProgressFigure {
    library: &'static Library,
    /// The number of answers that the last import added, or its error.
    import_result: Option<Result<usize, Problem>>,
}

pub enum Message {
    Export,
    DownloadUnreadable(String),
    /// The result of reading the selected file.
    Import(Result<String, Problem>),
}

#[derive(Debug, thiserror::Error)]
#[error("That file was not imported, because {}. Your progress is unchanged.", .0.cause)]
struct ImportError(Problem);

impl ProgressFigure {
    /// Returns the text and links of each recommendation, most useful first.
    fn list_recommendations(&self, progress: &StudyProgress) -> Vec<(String, Html)> {
        let (mut recommendations, seed) = (Vec::new(), progress.answer_count());
        if let Some(score) = self.library.find_weakest_topic(progress).filter(|_| progress.answer_count() > 0) {
            let (title, correct, answered) = (&score.topic.title, score.correct, score.correct + score.incorrect);
            let text = match score.proficiency() {
                Proficiency::Weak => format!("Your weakest topic is “{title}”: {correct} of {answered} right."),
                Proficiency::Untried => format!("You have not tried “{title}” yet."),
                _ => format!("Most of “{title}” is still to do."),
            };
            let drill_link = score.recommend_drill(progress).map(|kind| {
                render_link(&format!("interview.html#v=1&drill.kind={}&drill.seed={seed}", kind.name()), "Drill it")
            });
            recommendations.push((text, html! { <>{ render_lesson_link(score.lesson) }{ drill_link }</> }));
        }
        let scores = self.library.interviews.iter().map(|interview| (interview, interview.last_score(progress)));
        let lowest =
            scores.min_by_key(|(_, score)| score.map(|(earned, total)| compute_per_mille(earned.into(), total.into())));
        if let Some((interview, score)) = lowest
            && score.is_none_or(|(earned, total)| earned < total)
        {
            let text = format!("Sit “{}”{}.", interview.title, if score.is_some() { " again" } else { "" });
            let path = format!("interview.html#v=1&name={}&seed={seed}", interview.id);
            recommendations.push((text, render_link(&path, "Start the interview")));
        }
        let queue = ReviewSchedule { progress, clock: store::read_clock() }.build_queue(&self.library.cards, 0);
        if let count @ 1.. = queue.cards().count() {
            let text = format!("Review today’s {}.", format_count(count as u64, "card", "cards"));
            recommendations.push((text, render_link("interview.html#review", "Go to the cards")));
        }
        recommendations
    }
}

fn render_score(score: &TopicScore) -> Html {
    let TopicScore { topic, correct, incorrect, unanswered, .. } = *score;
    let (rating, tone) = match score.proficiency() {
        Proficiency::Weak => ("Weak", Some("rejected")),
        Proficiency::Untried => ("Not tried", None),
        Proficiency::Started => ("Started", None),
        Proficiency::Strong => ("Strong", Some("accepted")),
    };
    let label = format!("{correct} right, {incorrect} wrong, {unanswered} not tried");
    html! {
        <li>
            <b>{ render_text(&topic.title) }</b>
            <span class="pr-dots" role="img" aria-label={label}>
                for _ in 0..correct { <i class="pr-right" /> }
                for _ in 0..incorrect { <i class="pr-wrong" /> }
                for _ in 0..unanswered { <i /> }
            </span>
            <span class="pl-tone" data-tone={tone}>{ rating }</span>
        </li>
    }
}

fn format_answer_count(count: usize) -> String {
    format_count(count as u64, "answer", "answers")
}

fn format_storage_status(store: &ProgressStore) -> String {
    let answers = format_answer_count(store.progress.answer_count());
    match store.status {
        Some(Err(StorageError::Unreadable { .. })) => format!(
            "{answers}, not saved. To save here again, download the old data and then clear this site’s data in your browser."
        ),
        _ if store.progress.answer_count() == 0 => "Your answers never leave this browser.".into(),
        Some(Ok(())) => format!("{answers} saved in this browser, and nowhere else."),
        _ => format!("{answers}, kept until this tab closes."),
    }
}

fn read_selected_file(event: &Event, on_read: Callback<Result<String, Problem>>) {
    let input: HtmlInputElement = event.target_unchecked_into();
    if let Some(file) = input.files().and_then(|files| files.get(0)) {
        read_file(&file, PROGRESS_BYTES, on_read);
    }
    // Without this reset, selecting the same file again fires no `change` event.
    input.set_value("");
}

impl Figure for ProgressFigure {
    type Msg = Message;

    fn open(_: &Attributes) -> Result<Self, Problem> {
        Ok(Self { library: load_library()?, import_result: None })
    }

    fn start(&mut self, effects: &mut EffectQueue) {
        store::load_progress(FIGURE_NAME, effects);
    }

    fn update(&mut self, message: Message, effects: &mut EffectQueue) {
        match message {
            Message::Export => {
                let text = with_store(|store| store.progress.to_json());
                effects.push(Effect::Download { file_name: "partition-lab-progress.json".into(), text });
            }
            Message::DownloadUnreadable(text) => {
                effects.push(Effect::Download { file_name: "partition-lab-unreadable-progress.txt".into(), text });
            }
            Message::Import(text) => {
                let parse = |text: String| StudyProgress::from_json(&text).map_err(|error| Problem::new("", error));
                let merge = |other| store::update_progress(FIGURE_NAME, effects, |progress, _| progress.merge(&other));
                let result = text.and_then(parse).map(merge);
                self.import_result = Some(result.map_err(|problem| Problem::new("", ImportError(problem))));
            }
        }
    }

    fn view(&self, dispatch: &Callback<Message>) -> Html {
        let on_read = dispatch.reform(Message::Import);
        let onchange = move |event: Event| read_selected_file(&event, on_read.clone());
        let import_status = match self.import_result {
            Some(Ok(count)) => format!("Imported. The file added {}.", format_answer_count(count)),
            _ => String::new(),
        };
        with_store(|store| {
            let recommendations = self.list_recommendations(&store.progress);
            html! {
                <div class="pl-stack pr">
                    { store::render_storage_error(FIGURE_NAME) }
                    <ul class="pr-topics">{ for self.library.score_topics(&store.progress).iter().map(render_score) }</ul>
                    <div class="pr-working">
                        <b>{ "What to do next" }</b>
                        <ol class="pr-advice">
                            if recommendations.is_empty() {
                                <li>{ "Every Kafka topic is strong and nothing is due. Print the cheat sheet, and rest." }</li>
                            }
                            for (text, links) in recommendations {
                                <li><span>{ render_text(&text) }</span><div class="pl-row">{ links }</div></li>
                            }
                        </ol>
                    </div>
                    <p class="pr-note">{ format_storage_status(store) }</p>
                    <div class="pl-row">
                        { render_button("Export progress", dispatch.reform(|()| Message::Export)) }
                        <label class="pl-button pr-file">{ "Import progress" }<input type="file" accept=".json" {onchange} /></label>
                        if let Some(Err(StorageError::Unreadable { stored_text, .. })) = store.status.clone() {
                            { render_button("Download the old data", dispatch.reform(move |()| Message::DownloadUnreadable(stored_text.clone()))) }
                        }
                    </div>
                    { render_status(&import_status) }
                    if let Some(Err(problem)) = &self.import_result { { render_alert(problem) } }
                </div>
            }
        })
    }

    fn call_method(&mut self, method: Method, argument: &str, effects: &mut EffectQueue) -> Result<(), Problem> {
        store::handle_call(method, argument, effects)
    }
}
