//! The user's key list. A short plain list is parsed on the page's thread; a file, a table or a long list in a worker.

use std::mem;

use partition_lab_core::forecast::{KeyReply, KeyRequest, KeyStatistics};
use partition_lab_core::limits::{self, LimitError};
use partition_lab_core::parser::ParseDiagnostic;
use partition_lab_core::parser::key_file::{
    KeyFileLayout, KeyFilePreview, KeyHistogram, KeyReader, MovedKeysWriter, SplitMode, read_keys,
};
use wasm_bindgen::prelude::*;
use web_sys::File;
use yew::Callback;

/// Pasted text up to this size can be parsed again on every change within one frame.
const MAX_LOCAL_BYTES: usize = 200_000;

type Listener = Closure<dyn Fn(String, String, f64)>;

#[wasm_bindgen(raw_module = "../check/key-file.js")]
extern "C" {
    type KeyChannel;

    #[wasm_bindgen(constructor, catch)]
    fn new(listener: &Listener) -> Result<KeyChannel, JsValue>;

    /// Cancels any earlier request. `file` is a `File` or a string.
    #[wasm_bindgen(method, js_name = sendRequest)]
    fn send_request(this: &KeyChannel, kind: &str, file: &JsValue, request: &str, file_name: &str);

    #[wasm_bindgen(method)]
    fn close(this: &KeyChannel);
}

/// Why a key list could not be read.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum KeyListError {
    #[error("It is too large: {0}. A random sample of the keys forecasts nearly as well.")]
    TooLarge(LimitError),
    #[error("This page’s policy does not let the figure read key files.")]
    WorkerBlocked,
    #[error("The reply could not be read.")]
    InvalidReply,
    #[error(transparent)]
    InvalidRow(#[from] ParseDiagnostic),
    /// The message of a JavaScript exception.
    #[error("{0}")]
    Worker(String),
}

/// `Head` has the start of the text, and its separator if it is a table.
#[derive(Clone)]
pub(super) enum WorkerMessage {
    Head { text: String, separator: Option<u8> },
    Progress { byte_count: u64 },
    Reply(Box<KeyReply>),
    Exported,
    Failed(KeyListError),
}

/// Terminates the worker when dropped.
struct KeyWorker {
    channel: KeyChannel,
    _listener: Listener,
}

impl KeyWorker {
    /// Returns `None` if the page's content security policy forbids a worker.
    fn spawn(on_message: Callback<WorkerMessage>) -> Option<Self> {
        let listener = Closure::new(move |kind: String, text: String, number: f64| {
            on_message.emit(match &*kind {
                "peeked" => WorkerMessage::Head { text, separator: Some(number as u8).filter(|&byte| byte > 0) },
                "progress" => WorkerMessage::Progress { byte_count: number as u64 },
                "measured" => serde_json::from_str(&text)
                    .map_or(WorkerMessage::Failed(KeyListError::InvalidReply), WorkerMessage::Reply),
                "exported" => WorkerMessage::Exported,
                _ => WorkerMessage::Failed(KeyListError::Worker(text)),
            });
        });
        Some(Self { channel: KeyChannel::new(&listener).ok()?, _listener: listener })
    }
}

impl Drop for KeyWorker {
    fn drop(&mut self) {
        self.channel.close();
    }
}

#[derive(Clone)]
pub(super) enum KeyListMsg {
    SetText(String),
    /// Keeps the text, which applies again if the file is removed.
    SetFile(File),
    SetSeparator(SplitMode),
    SetLayout(KeyFileLayout),
    ConfirmLayout,
    /// Stops an export if one is running. Otherwise removes the file or, without one, clears the text.
    Cancel,
}

/// The worker's current job. A number is the count of bytes read so far.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum WorkerTask {
    #[default]
    Idle,
    ReadingHead,
    Parsing(u64),
    Exporting(u64),
}

#[derive(Default)]
pub(super) struct KeyList {
    pub text: String,
    /// Takes precedence over `text`.
    pub file: Option<File>,
    pub on_worker_message: Option<Callback<WorkerMessage>>,
    /// Set once `head` is known.
    pub preview: Option<KeyFilePreview>,
    pub task: WorkerTask,
    pub reply: Option<KeyReply>,
    pub error: Option<KeyListError>,
    /// The start of the text or file.
    head: String,
    worker: Option<KeyWorker>,
    last_request: Option<KeyRequest>,
}

impl KeyList {
    pub fn update(&mut self, message: KeyListMsg) {
        match message {
            KeyListMsg::SetText(text) => self.set_text(text),
            KeyListMsg::SetFile(file) => {
                self.clear_results();
                (self.file, self.worker, self.preview, self.last_request) = (Some(file), None, None, None);
                self.request_head();
            }
            KeyListMsg::SetSeparator(split) => self.preview = Some(KeyFilePreview::with_split(&self.head, split)),
            KeyListMsg::SetLayout(layout) => self.preview.iter_mut().for_each(|preview| preview.layout = layout),
            KeyListMsg::ConfirmLayout => self.preview.iter_mut().for_each(|preview| preview.is_confirmed = true),
            KeyListMsg::Cancel if matches!(self.task, WorkerTask::Exporting(_)) => self.last_request = None,
            KeyListMsg::Cancel => {
                let text = mem::take(&mut self.text);
                self.set_text(if self.file.is_some() { text } else { String::new() });
            }
        }
    }

    fn clear_results(&mut self) {
        (self.reply, self.error, self.task) = (None, None, WorkerTask::Idle);
    }

    fn is_local(&self) -> bool {
        self.file.is_none() && self.worker.is_none()
    }

    fn text_without_bom(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    pub fn byte_count(&self) -> u64 {
        self.file.as_ref().map_or(self.text.len() as u64, |file| file.size() as u64)
    }

    pub fn set_text(&mut self, text: String) {
        self.clear_results();
        (self.text, self.file, self.preview, self.last_request) = (text, None, None, None);
        if self.text.len() > MAX_LOCAL_BYTES || SplitMode::contains_separator(&self.text) {
            return self.request_head();
        }
        self.worker = None;
        self.head = self.text_without_bom().into();
        self.preview = (!self.head.trim().is_empty()).then(|| KeyFilePreview::detect(&self.head, None));
    }

    fn request_head(&mut self) {
        match limits::FILE_BYTES.check(self.byte_count()) {
            Ok(()) => self.start_task(WorkerTask::ReadingHead, "peek", "", ""),
            Err(cause) => self.error = Some(KeyListError::TooLarge(cause)),
        }
    }

    fn start_task(&mut self, task: WorkerTask, kind: &str, request: &str, file_name: &str) {
        self.worker = self.worker.take().or_else(|| KeyWorker::spawn(self.on_worker_message.clone()?));
        let Some(worker) = &self.worker else { return self.error = Some(KeyListError::WorkerBlocked) };
        let source = self.file.as_ref().map_or_else(|| JsValue::from(&self.text), JsValue::from);
        worker.channel.send_request(kind, &source, request, file_name);
        self.task = task;
    }

    /// Terminates the worker, and keeps the input for [`resume_worker`](Self::resume_worker).
    pub fn into_suspended(self) -> Self {
        Self { worker: None, last_request: None, ..self }
    }

    pub fn resume_worker(&mut self) {
        let has_unread_text = self.file.is_none() && self.preview.is_none() && !self.text.trim().is_empty();
        if self.task == WorkerTask::ReadingHead || has_unread_text {
            self.request_head();
        }
    }

    /// Runs `request` with the previewed layout, unless the layout is unconfirmed or the request is unchanged.
    pub fn submit_request(&mut self, request: KeyRequest) {
        let Some(preview) = &self.preview else { return };
        let request = preview.is_confirmed.then_some(KeyRequest { layout: preview.layout, ..request });
        if request == self.last_request {
            return;
        }
        let requests = request.as_ref().zip(self.last_request.as_ref());
        if !requests.is_some_and(|(request, last)| request.has_same_parse_options(last)) {
            self.clear_results();
        }
        self.last_request.clone_from(&request);
        let Some(request) = request.filter(|_| self.error.is_none()) else { return };
        if !self.is_local() || self.text.len() > MAX_LOCAL_BYTES {
            let request = serde_json::to_string(&request).unwrap_or_default();
            return self.start_task(WorkerTask::Parsing(0), "measure", &request, "");
        }
        match self.build_histogram(&request) {
            Ok((histogram, notices)) => self.reply = Some(request.build_reply(&histogram, notices)),
            Err(error) => self.error = Some(error),
        }
    }

    fn build_histogram(&self, request: &KeyRequest) -> Result<(KeyHistogram, Vec<ParseDiagnostic>), KeyListError> {
        let mut histogram = KeyHistogram::new(request.client, request.encoding);
        let notices = read_keys(self.text_without_bom(), request.layout, &mut histogram)?;
        Ok((histogram, notices))
    }

    /// Returns true if the forecast must be recomputed.
    pub fn handle_worker_message(&mut self, message: WorkerMessage) -> bool {
        match message {
            _ if self.task == WorkerTask::Idle => return false,
            WorkerMessage::Progress { byte_count } => {
                self.task = match self.task {
                    WorkerTask::Exporting(_) => WorkerTask::Exporting(byte_count),
                    _ => WorkerTask::Parsing(byte_count),
                };
                return false;
            }
            WorkerMessage::Head { text, separator } => {
                (self.preview, self.head) = (Some(KeyFilePreview::detect(&text, separator)), text)
            }
            WorkerMessage::Reply(reply) => self.reply = Some(*reply),
            WorkerMessage::Exported => {}
            WorkerMessage::Failed(error) => (self.reply, self.error) = (None, Some(error)),
        }
        self.task = WorkerTask::Idle;
        true
    }

    pub fn statistics(&self) -> Option<&KeyStatistics> {
        self.reply.as_ref()?.statistics.as_ref()
    }

    /// Whether the worker is running a new query on keys that it has already parsed.
    pub fn is_requerying(&self) -> bool {
        self.statistics().is_some() && matches!(self.task, WorkerTask::Parsing(_))
    }

    /// Returns the moved keys as CSV, or `None` if the worker produces the download.
    pub fn export_moved_keys(&mut self, file_name: &str) -> Option<Vec<u8>> {
        let request = self.last_request.clone().filter(|_| self.task == WorkerTask::Idle)?;
        if !self.is_local() {
            self.start_task(WorkerTask::Exporting(0), "export", &serde_json::to_string(&request).ok()?, file_name);
            return None;
        }
        let (query, (histogram, _)) = (request.query.as_ref()?, self.build_histogram(&request).ok()?);
        let mut moved = MovedKeysWriter::new(&histogram, query.from, query.to);
        let mut add_key = |key: &str, _| {
            moved.add(&histogram, key);
            Ok(())
        };
        KeyReader::new(request.layout).finish(self.text_without_bom(), &mut add_key).ok()?;
        Some(moved.take_output())
    }
}
