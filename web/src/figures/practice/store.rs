//! The study progress that a page's figures share, and its synchronisation with the page's storage.
//!
//! Every update is applied in memory first, so the figures also work without storage.

use std::cell::RefCell;

use partition_lab_core::Problem;
use partition_lab_core::practice::{Clock, ProgressError, StudyProgress};
use yew::Html;

use crate::figure::{Effect, EffectQueue, Method};
use crate::widgets::render_alert;

const STORAGE_KEY: &str = "partition-lab.practice";
const EXPORT_HINT: &str = "You can carry on, but new answers are not being saved. To keep them, export your progress.";

#[derive(Default)]
pub struct ProgressStore {
    pub progress: StudyProgress,
    /// The result of the last storage access. `None` until the page responds, which a third-party page never does.
    pub status: Option<Result<(), StorageError>>,
    /// The name of the figure that was used last. Only that figure shows a storage error.
    active_figure: Option<&'static str>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum StorageError {
    #[error("This browser blocks storage for this page. {EXPORT_HINT}")]
    Blocked,
    #[error("This browser’s storage is full. What was saved before is still there. {EXPORT_HINT}")]
    Full,
    #[error("The saved progress has been left untouched, because {cause}. {EXPORT_HINT}")]
    Unreadable { cause: ProgressError, stored_text: String },
}

thread_local! {
    static STORE: RefCell<ProgressStore> = RefCell::default();
}

pub fn with_store<T>(read: impl FnOnce(&ProgressStore) -> T) -> T {
    STORE.with_borrow(read)
}

/// Whether the page has responded to a storage request, which only the site's own page does.
pub fn is_first_party_page() -> bool {
    with_store(|store| store.status.is_some())
}

pub fn load_progress(figure_name: &'static str, effects: &mut EffectQueue) {
    STORE.with_borrow_mut(|store| store.active_figure = store.active_figure.or(Some(figure_name)));
    effects.push(Effect::Load { key: STORAGE_KEY });
}

/// Calls `update` with the progress and the time in ms. [`handle_call`] saves the result, after merging the stored value.
pub fn update_progress<T>(
    figure_name: &'static str,
    effects: &mut EffectQueue,
    update: impl FnOnce(&mut StudyProgress, u64) -> T,
) -> T {
    effects.push(Effect::Load { key: STORAGE_KEY });
    STORE.with_borrow_mut(|store| {
        store.active_figure = Some(figure_name);
        update(&mut store.progress, read_clock().now_ms)
    })
}

pub fn record_answer(figure_name: &'static str, key: &str, is_correct: bool, effects: &mut EffectQueue) {
    update_progress(figure_name, effects, |progress, now_ms| progress.record_answer(key, is_correct, now_ms));
}

/// Handles the page's storage responses, and `redraw`, which only triggers a render.
pub fn handle_call(method: Method, argument: &str, effects: &mut EffectQueue) -> Result<(), Problem> {
    STORE.with_borrow_mut(|store| {
        store.status = Some(match (method, argument) {
            (Method::Redraw, _) => return Ok(()),
            (Method::StorageFailed, "full") => Err(StorageError::Full),
            (Method::StorageFailed, _) => Err(StorageError::Blocked),
            (Method::Stored, _) => (store.progress.sync(Some(argument).filter(|text| !text.is_empty())))
                .map(|merged| effects.extend(merged.map(|text| Effect::Store { key: STORAGE_KEY, text })))
                .map_err(|cause| StorageError::Unreadable { cause, stored_text: argument.into() }),
            _ => return Err(method.to_unsupported_error()),
        });
        Ok(())
    })
}

/// Renders the storage error, if there is one and `figure_name` is the active figure.
pub fn render_storage_error(figure_name: &str) -> Html {
    with_store(|store| match &store.status {
        Some(Err(error)) if store.active_figure == Some(figure_name) => render_alert(&Problem::new("", error.clone())),
        _ => Html::default(),
    })
}

/// Returns the browser's time, or the Unix epoch during server-side rendering.
pub fn read_clock() -> Clock {
    if !cfg!(target_family = "wasm") {
        return Clock::default();
    }
    let date = js_sys::Date::new_0();
    Clock { now_ms: date.get_time() as u64, offset_minutes: -date.get_timezone_offset() as i32 }
}

/// Returns a random seed of at most six digits.
pub fn generate_seed() -> u32 {
    (js_sys::Math::random() * 1e6) as u32
}
