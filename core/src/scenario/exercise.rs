//! The buttons, meters and tasks of an interactive figure.

use super::Command;
use crate::json_object::json_objects;
use crate::prelude::*;

json_objects! {
    /// A button that runs commands.
    pub struct ActionButton {
        /// The button's text.
        pub label: String,
        /// The commands to run: all of them, or none if one fails.
        pub commands: Vec<Command>,
    }

    /// A fact that a figure displays.
    pub struct Meter {
        /// The fact's name.
        pub fact: String,
        /// The text beside the value.
        pub label: String,
        /// Marks the value as good at 0 and bad above 0. Default: false.
        pub alarm: Option<bool>,
    }

    /// A goal for the reader, which is complete once its condition holds.
    pub struct Task {
        /// A stable name, under which the reader's progress is stored.
        pub name: String,
        /// The goal, as shown to the reader.
        pub text: String,
        /// The condition, in the syntax of a caption's `if`.
        pub when: String,
        /// The labels of the actions that complete the task from the start, in order. It is shown as a hint.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub solution: Vec<String>,
    }
}
