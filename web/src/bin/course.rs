//! The `course` bundle: its figures, and the progress rules that `static/course.js` calls.

use partition_lab_core::practice::course_progress::{CourseProgress, LessonStatus};
use partition_lab_web::{bundles, figure};
use wasm_bindgen::prelude::*;

fn main() {
    figure::register_bundle(&bundles::COURSE);
}

/// JavaScript bindings for [`CourseProgress`]; `static/bundles/course.d.ts` declares them.
#[wasm_bindgen]
pub struct StoredProgress(CourseProgress);

#[wasm_bindgen]
impl StoredProgress {
    /// Throws a message for the reader if `stored` is damaged or has a newer version.
    #[wasm_bindgen(constructor)]
    pub fn new(stored: Option<String>) -> Result<Self, JsError> {
        Ok(Self(CourseProgress::from_stored(stored.as_deref())?))
    }

    #[wasm_bindgen(getter, js_name = isEmpty)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the task names, separated by spaces.
    #[wasm_bindgen(getter, js_name = completedTasks)]
    pub fn completed_tasks(&self) -> String {
        self.0.completed_tasks().join(" ")
    }

    /// Returns the text to store, or `None` if `task` is already complete.
    #[wasm_bindgen(js_name = completeTask)]
    pub fn complete_task(&mut self, task: &str) -> Option<String> {
        self.0.complete_task(task).then(|| self.0.to_json())
    }

    /// Returns the text to store, or `None` if `lesson` is already read.
    #[wasm_bindgen(js_name = markRead)]
    pub fn mark_read(&mut self, lesson: &str) -> Option<String> {
        self.0.mark_read(lesson).then(|| self.0.to_json())
    }

    /// Returns `[isDone, label]`. `tasks` holds the lesson's task names, separated by spaces.
    #[wasm_bindgen(js_name = computeStatus)]
    pub fn compute_status(&self, lesson: &str, tasks: &str) -> Vec<JsValue> {
        let status = self.0.compute_status(lesson, &tasks.split_whitespace().collect::<Vec<_>>());
        vec![(status == LessonStatus::Done).into(), status.to_string().into()]
    }
}
