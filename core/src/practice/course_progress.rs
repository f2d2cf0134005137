//! The tasks that a reader has completed and the lessons that they have read.
//!
//! Browser tabs share one stored value. To merge an entry into it, parse the value immediately before writing, add the
//! entry, and write the result. If parsing fails, the stored value must not be overwritten.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::Problem;
use crate::input::{from_json, read_format_version};
use crate::prelude::*;

/// The format version that this release reads and writes.
const VERSION: u32 = 1;

/// Progress through the course, in its stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CourseProgress {
    version: u32,
    tasks: Vec<String>,
    read: Vec<String>,
    /// Preserved on write.
    #[serde(flatten)]
    unknown_fields: Map<String, Value>,
}

/// A stored value that this release must not overwrite. The messages are shown to the reader.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CourseProgressError {
    /// The format version is greater than the one that this release reads.
    #[error("Your progress was saved by a newer version of this site, so it is left as it is.")]
    NewerVersion(u32),
    /// The value does not match the format.
    #[error(
        "Your saved progress is damaged, so it is left as it is. “Forget my progress” on the course map clears it."
    )]
    Damaged(#[source] Problem),
}

/// Progress through one lesson. It displays as its label on the course map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum LessonStatus {
    /// Not read to the end, and no task is complete.
    #[strum(to_string = "")]
    NotStarted,
    /// Read to the end, but none of its tasks is complete.
    #[strum(to_string = "· read")]
    Read,
    /// Some of its tasks are complete.
    #[strum(to_string = "· {completed_count} of {task_count} tasks")]
    InProgress { completed_count: usize, task_count: usize },
    /// Every task is complete. A lesson with no tasks is done once it is read.
    #[strum(to_string = "· done")]
    Done,
}

impl CourseProgress {
    /// Parses the stored JSON text. Returns empty progress if `stored` is `None`.
    pub fn from_stored(stored: Option<&str>) -> Result<Self, CourseProgressError> {
        let Some(text) = stored else {
            return Ok(Self { version: VERSION, tasks: Vec::new(), read: Vec::new(), unknown_fields: Map::new() });
        };
        match read_format_version(text) {
            Some(version) if version > VERSION => Err(CourseProgressError::NewerVersion(version)),
            Some(0) => Err(CourseProgressError::Damaged(Problem::invalid_value("version", VERSION, 0))),
            _ => from_json(text).map_err(CourseProgressError::Damaged),
        }
    }

    /// Returns the text to store.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Returns the names of the completed tasks, in order of completion.
    pub fn completed_tasks(&self) -> &[String] {
        &self.tasks
    }

    /// Returns `true` if no task is complete and no lesson is read.
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.read.is_empty()
    }

    /// Marks `task` as complete. Returns `false` if it already was.
    pub fn complete_task(&mut self, task: &str) -> bool {
        insert_unique(&mut self.tasks, task)
    }

    /// Marks `lesson` as read. Returns `false` if it already was.
    pub fn mark_read(&mut self, lesson: &str) -> bool {
        insert_unique(&mut self.read, lesson)
    }

    /// Returns the status of `lesson`, given the names of all its `tasks`.
    pub fn compute_status(&self, lesson: &str, tasks: &[&str]) -> LessonStatus {
        let is_read = self.read.iter().any(|name| name == lesson);
        let completed_count = tasks.iter().filter(|&task| self.tasks.iter().any(|name| name == task)).count();
        match completed_count {
            0 if !is_read => LessonStatus::NotStarted,
            _ if completed_count == tasks.len() => LessonStatus::Done,
            0 => LessonStatus::Read,
            _ => LessonStatus::InProgress { completed_count, task_count: tasks.len() },
        }
    }
}

fn insert_unique(names: &mut Vec<String>, name: &str) -> bool {
    let is_new = names.iter().all(|existing| existing != name);
    if is_new {
        names.push(name.into());
    }
    is_new
}
