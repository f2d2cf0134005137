//! The figure that forecasts a resize of the user's own topic. It has no attributes or settings, so its input never
//! reaches the URL or storage.

mod example;
mod form;
mod key_list;
mod view;

use std::mem;

use partition_lab_core::Problem;
use partition_lab_core::forecast::{Forecast, ForecastRequest, KeyRequest, TopicSnapshot};
use partition_lab_core::parser::cli_output::{ParseResult, PastedTopic};
use partition_lab_core::parser::key_file::KeyFileLayout;
use partition_lab_core::text::forecast::render_markdown;
use yew::{Callback, Html};

use self::form::{FROM_LABEL, Field, Form, Paste};
use self::key_list::{KeyList, KeyListMsg, WorkerMessage};
use crate::figure::{Attributes, Effect, EffectQueue, Figure, FigureKind};

pub const FIGURES: &[FigureKind] = &[FigureKind::new::<TopicCheck>("check", &[])];

#[derive(Default)]
struct TopicCheck {
    form: Form,
    keys: KeyList,
    /// The user's input, while an example replaces it.
    saved_input: Option<(Form, KeyList)>,
    command_index: usize,
    /// The first partition that the offset table shows.
    first_partition: u32,
    last_copied: Option<CopySource>,

    parsed: ParseResult,
    paste_problem: Option<Problem>,
    /// The selected topic, with offset overrides applied.
    topic: PastedTopic,
    options: ForecastRequest,
    option_problems: Vec<Problem>,
    snapshot: Option<TopicSnapshot>,
    forecast: Option<Forecast>,
}

#[derive(PartialEq, Eq)]
enum CopySource {
    Code(String),
    Markdown,
}

#[derive(Clone)]
enum Msg {
    SetText(Field, String),
    SetDependency { index: usize, answer: Option<bool> },
    SelectPaste(usize),
    AddPaste,
    RemovePaste,
    SelectCommand(usize),
    SetFirstPartition(u32),
    Keys(KeyListMsg),
    Worker(WorkerMessage),
    LoadExample { is_resized: bool },
    CloseExample,
    CopyCode(String),
    CopyMarkdown,
    DownloadMovedKeys,
    Print,
    Focus(&'static str),
}

/// A stage of derived state, in order of computation. Recomputing one recomputes all later stages.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Pastes,
    Snapshot,
    Forecast,
}

impl Figure for TopicCheck {
    /// Each message carries the callback through which the worker sends its own.
    type Msg = (Msg, Option<Callback<WorkerMessage>>);

    fn open(_: &Attributes) -> Result<Self, Problem> {
        Ok(Self::default())
    }

    fn inherit_state(&mut self, old: &mut Self) {
        *self = mem::take(old);
    }

    fn update(&mut self, (message, on_worker_message): Self::Msg, effects: &mut EffectQueue) {
        self.keys.on_worker_message = on_worker_message.or(self.keys.on_worker_message.take());
        if let Some(stage) = self.handle_message(message, effects) {
            self.recompute_from(stage);
        }
    }

    fn view(&self, send: &Callback<Self::Msg>) -> Html {
        let on_worker_message = send.reform(|message| (Msg::Worker(message), None));
        view::render_page(self, &send.reform(move |message| (message, Some(on_worker_message.clone()))))
    }
}

impl TopicCheck {
    /// Returns the first stage that `message` invalidates.
    fn handle_message(&mut self, message: Msg, effects: &mut EffectQueue) -> Option<Stage> {
        let (stage, focus_target) = match &message {
            Msg::SetText(field, _) => (Some(field.first_affected_stage()), None),
            Msg::LoadExample { .. } => (Some(Stage::Pastes), None),
            Msg::AddPaste | Msg::RemovePaste | Msg::CloseExample => (Some(Stage::Pastes), Some("paste")),
            Msg::Keys(KeyListMsg::ConfirmLayout) => (Some(Stage::Forecast), Some("key-status")),
            Msg::Keys(KeyListMsg::Cancel) => (Some(Stage::Forecast), Some("key-file")),
            Msg::Keys(_) | Msg::SetDependency { .. } => (Some(Stage::Forecast), None),
            Msg::Focus(target) => (None, Some(*target)),
            _ => (None, None),
        };
        effects.extend(focus_target.map(Effect::Focus));
        match message {
            Msg::SetText(field, text) => self.form.set_text(field, text),
            Msg::SetDependency { index, answer } => self.form.dependencies[index] = answer,
            Msg::SelectPaste(index) => self.form.paste_index = index.min(self.form.pastes.len() - 1),
            Msg::AddPaste => {
                self.form.paste_index = self.form.pastes.len();
                self.form.pastes.push(Paste::default());
            }
            Msg::RemovePaste => self.form.remove_paste(),
            Msg::SelectCommand(index) => self.command_index = index,
            Msg::SetFirstPartition(partition) => self.first_partition = partition,
            Msg::Keys(message) => self.keys.update(message),
            Msg::Worker(message) => return self.keys.handle_worker_message(message).then_some(Stage::Forecast),
            Msg::LoadExample { is_resized } => {
                let form = mem::replace(&mut self.form, example::build_form(is_resized));
                self.saved_input.get_or_insert((form, mem::take(&mut self.keys).into_suspended()));
                self.keys.set_text(example::build_key_list());
            }
            Msg::CloseExample => {
                (self.form, self.keys) = self.saved_input.take().unwrap_or_default();
                self.keys.resume_worker();
            }
            Msg::CopyCode(code) => {
                effects.push(Effect::Copy(code.clone()));
                self.last_copied = Some(CopySource::Code(code));
            }
            Msg::CopyMarkdown => {
                effects.push(Effect::Copy(self.forecast.as_ref().map_or_default(render_markdown)));
                self.last_copied = Some(CopySource::Markdown);
            }
            Msg::DownloadMovedKeys => effects.extend(self.export_moved_keys()),
            Msg::Print => drop(web_sys::window().map(|window| window.print())),
            Msg::Focus(_) => {}
        }
        stage
    }

    fn recompute_from(&mut self, stage: Stage) {
        self.last_copied = None;
        if stage == Stage::Pastes {
            (self.parsed, self.paste_problem) = self.form.parse_pastes();
        }
        (self.options, self.option_problems) = self.form.parse_options();
        if stage <= Stage::Snapshot {
            self.topic = self.form.select_topic(&self.parsed);
            self.snapshot = None;
        }
        let has_count =
            self.options.from.or(self.topic.partition_count).is_some() || self.topic.at_least_partitions > 0;
        if self.snapshot.is_none() && has_count {
            match TopicSnapshot::new(self.topic.clone(), &self.options) {
                Ok(snapshot) => self.snapshot = Some(snapshot),
                Err(problem) => self.option_problems.push(problem.with_path(FROM_LABEL)),
            }
        }

        let (options, snapshot) = (&self.options, self.snapshot.as_ref());
        self.keys.submit_request(KeyRequest {
            layout: KeyFileLayout::default(),
            client: snapshot.map(|snapshot| snapshot.client).or(options.client).unwrap_or_default(),
            encoding: snapshot.map(|snapshot| snapshot.encoding).or(options.encoding).unwrap_or_default(),
            query: snapshot.map(|snapshot| snapshot.build_key_query(options)),
        });
        // An invalid count must not leave the plan for an earlier count on screen.
        let snapshot = snapshot.filter(|_| self.option_problems.is_empty());
        if snapshot.is_none() || self.forecast.is_none() || !self.keys.is_requerying() {
            self.forecast = snapshot.map(|snapshot| Forecast::new(snapshot, options, self.keys.statistics()));
        }
    }

    fn export_moved_keys(&mut self) -> Option<Effect> {
        let snapshot = self.snapshot.as_ref()?;
        let query = snapshot.build_key_query(&self.options);
        let file_name = format!("moved-keys-{}-to-{}.csv", query.from, query.to);
        let csv = match self.keys.statistics() {
            Some(_) => self.keys.export_moved_keys(&file_name)?,
            None => snapshot.export_moved_keys(query.to),
        };
        Some(Effect::Download { file_name, text: String::from_utf8_lossy(&csv).into_owned() })
    }
}
