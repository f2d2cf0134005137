//! Controls that emit commands for the selected topic, group, producer and member.

use partition_lab_core::consumer::Group;
use partition_lab_core::{Command, Problem, World};
use serde::Serialize;
use yew::{Callback, Html};

use super::Msg;
use super::form::{Field, Form, Selector};
use crate::widgets::{render_button, render_checkbox, render_primary_button, render_select, render_text_field};

/// The commands of one control, or the error of an invalid field that they depend on.
#[derive(Clone)]
pub struct Submission(pub Result<Vec<Command>, Problem>);

impl From<Command> for Submission {
    fn from(command: Command) -> Self {
        Self(Ok(vec![command]))
    }
}

impl From<[Command; 2]> for Submission {
    fn from(commands: [Command; 2]) -> Self {
        Self(Ok(commands.into()))
    }
}

impl From<Result<Command, Problem>> for Submission {
    fn from(result: Result<Command, Problem>) -> Self {
        Self(result.map(|command| vec![command]))
    }
}

pub struct Controls<'a> {
    pub world: &'a World,
    pub form: &'a Form,
    pub dispatch: &'a Callback<Msg>,
}

impl Controls<'_> {
    pub fn selected_name(&self, selector: Selector) -> Option<String> {
        self.form.selected_name(selector, self.world)
    }

    pub fn group(&self) -> Option<&Group> {
        self.form.focus().group(self.world)
    }

    fn create_callback(&self, submission: Submission) -> Callback<()> {
        self.dispatch.reform(move |()| Msg::Submit(submission.clone()))
    }

    pub fn render_button(&self, label: &str, submission: impl Into<Submission>) -> Html {
        render_button(label, self.create_callback(submission.into()))
    }

    pub fn render_primary_button(&self, label: &str, submission: impl Into<Submission>) -> Html {
        render_primary_button(label, self.create_callback(submission.into()))
    }

    /// Renders a checkbox that submits `toggle_command` when it changes.
    pub fn render_checkbox(&self, label: &str, is_checked: bool, toggle_command: Command) -> Html {
        render_checkbox(label, is_checked, self.create_callback(toggle_command.into()).reform(drop))
    }

    pub fn render_fields(&self, fields: &[Field]) -> Html {
        let render_field = |&field: &Field| {
            let on_input = self.dispatch.reform(move |text| Msg::SetText(field, text));
            render_text_field(field.label, self.form.text(field), field.is_numeric(), on_input)
        };
        fields.iter().map(render_field).collect()
    }

    /// Returns `None` if `selector` has fewer than two options.
    pub fn render_selector(&self, label: &str, selector: Selector) -> Option<Html> {
        let names = self.form.list_names(selector, self.world);
        let values: Vec<_> = (0..names.len()).map(|index| index.to_string()).collect();
        let options: Vec<_> = values.iter().map(String::as_str).zip(names).collect();
        let on_change = self.dispatch.reform(move |value: String| Msg::Select(selector, value.parse().unwrap_or(0)));
        (options.len() > 1)
            .then(|| render_select(label, &options, &self.form.selected_index(selector).to_string(), on_change))
    }

    /// Renders a menu that submits `to_command(value)` when it changes. `current` is appended if `options` lacks it.
    /// An option with an empty label shows its serialized value.
    pub fn render_menu<T: Copy + PartialEq + Serialize>(
        &self,
        label: &str,
        current: T,
        options: &[(T, &str)],
        to_command: impl Fn(T) -> Command,
    ) -> Html {
        let format_value = |value: T| serde_json::to_string(&value).unwrap_or_default().replace('"', "");
        let unlisted = options.iter().all(|(value, _)| *value != current).then_some((current, ""));
        let options = options.iter().copied().chain(unlisted);
        let entries = options.map(|(value, label)| (format_value(value), label, to_command(value))).collect();
        self.render_command_select(label, &format_value(current), entries)
    }

    /// Each of `entries` is an option's value, label and command.
    fn render_command_select(&self, label: &str, current: &str, entries: Vec<(String, &str, Command)>) -> Html {
        let options = entries.iter().map(|(value, label, _)| (&**value, if label.is_empty() { value } else { *label }));
        let commands: Vec<_> = entries.iter().map(|(value, _, command)| (value.clone(), command.clone())).collect();
        let dispatch = self.dispatch.clone();
        let on_change = Callback::from(move |selected: String| {
            if let Some((_, command)) = commands.iter().find(|(value, _)| *value == selected) {
                dispatch.emit(Msg::Submit(command.clone().into()));
            }
        });
        render_select(label, &options.collect::<Vec<_>>(), current, on_change)
    }
}
