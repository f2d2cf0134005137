//! A scenario's action buttons and its task list.

use partition_lab_core::story::Exercise;
use partition_lab_core::text::describe_events;
use partition_lab_core::{Command, Problem, Scenario, World};
use yew::{Callback, Html, html};

use crate::figure::{Effect, EffectQueue, Method};
use crate::scene::format_command_label;
use crate::scene::panels::{Scene, render_narration};
use crate::widgets::{render_button, render_styled_button};

/// The history line shows at most this many entries, including an ellipsis.
const MAX_HISTORY_ENTRIES: usize = 8;

pub struct ExerciseView {
    exercise: Exercise,
    /// The moves that have not been undone, in the format of the sandbox's `pressed` attribute.
    pressed: Vec<String>,
    /// The error of the last move.
    error: Option<Problem>,
    shows_hints: bool,
}

pub enum Msg {
    RunAction(usize),
    RunCommand(Command),
    Undo,
    Restart,
    ToggleHints,
}

impl ExerciseView {
    pub fn new(scenario: Scenario) -> Result<Self, Problem> {
        Ok(Self { exercise: Exercise::new(scenario)?, pressed: Vec::new(), error: None, shows_hints: false })
    }

    pub fn world(&self) -> &World {
        self.exercise.world()
    }

    /// Returns the sandbox's `pressed` attribute: 1-based action numbers and JSON commands, separated by spaces.
    pub fn format_pressed(&self) -> String {
        self.pressed.join(" ")
    }

    pub fn update(&mut self, msg: Msg, effects: &mut EffectQueue) {
        self.error = None;
        let was_done = self.exercise.completed_tasks().to_vec();
        match msg {
            Msg::RunAction(index) => {
                self.error = self.exercise.run_action(index).err();
                self.pressed.push((index + 1).to_string());
            }
            Msg::RunCommand(command) => {
                // Compact JSON has spaces only inside strings, where they can be escaped.
                self.pressed.push(serde_json::to_string(&command).unwrap_or_default().replace(' ', "\\u0020"));
                self.error = self.exercise.apply_commands(format_command_label(&command), &[command]).err();
            }
            Msg::Undo => _ = self.exercise.undo(),
            Msg::Restart => while self.exercise.undo() {},
            Msg::ToggleHints => self.shows_hints = !self.shows_hints,
        }
        self.pressed.truncate(self.exercise.action_history().count());
        for (index, task) in self.exercise.tasks().iter().enumerate() {
            if self.exercise.completed_tasks()[index] && !was_done[index] {
                effects.push(Effect::CompleteTask(task.name.clone()));
            }
        }
    }

    pub fn call_method(&mut self, method: Method, argument: &str) -> Result<(), Problem> {
        (method == Method::Done).ok_or_else(|| method.to_unsupported_error())?;
        argument.split(' ').for_each(|name| self.exercise.mark_task_complete(name));
        Ok(())
    }

    pub fn render(&self, sandbox_link: Html, dispatch: &Callback<Msg>) -> Html {
        let (exercise, last_move) = (&self.exercise, self.exercise.last_action());
        let (scenario, cursor) = (exercise.session().settings(), exercise.session().cursor());
        let events = last_move.as_ref().map_or(&[][..], |(_, events)| events);
        let tasks = exercise.tasks().iter().zip(exercise.completed_tasks()).map(|(task, &is_done)| {
            html! {
                <li data-done={is_done.then_some("")}>
                    <span class="pl-hidden">{ if is_done { "Done: " } else { "To do: " } }</span>{ &task.text }
                    if self.shows_hints && !task.solution.is_empty() {
                        <small>{ format!("From the start: {}", task.solution.join(" → ")) }</small>
                    }
                </li>
            }
        });
        let status = match (&self.error, &last_move) {
            (Some(problem), _) => html! { <span class="pl-tone" data-tone="rejected">{ problem.to_string() }</span> },
            (_, Some((label, _))) => {
                html! { <><b>{ format!("{label}. ") }</b>{ render_narration(&describe_events(self.world(), events, 2)) }</> }
            }
            _ => {
                html! { <span class="pl-faint">{ "Press the buttons in any order. You can undo, or start again." }</span> }
            }
        };
        let mut history: Vec<_> = exercise.action_history().collect();
        if history.len() > MAX_HISTORY_ENTRIES {
            history.splice(..=history.len() - MAX_HISTORY_ENTRIES, ["…"]);
        }
        let on_command = dispatch.reform(Msg::RunCommand);
        let scene = Scene { on_command: Some(&on_command), ..Scene::new(self.world(), events) };
        let label = scenario.title.clone().unwrap_or_else(|| "Try it".into());
        let hints_label = if self.shows_hints { "Hide hints" } else { "Hints" };
        html! {
            <div class="pl-playground" role="group" aria-label={label} data-trip={cursor.to_string()}>
                if !exercise.tasks().is_empty() { <div aria-live="polite"><ul class="pl-tasks">{ for tasks }</ul></div> }
                <div class="pl-actions">
                    for (index, action) in exercise.actions().iter().enumerate() {
                        { render_button(&action.label, dispatch.reform(move |()| Msg::RunAction(index))) }
                    }
                </div>
                <p class="pl-said" aria-live="polite">{ status }</p>
                { scene.render(scenario, &[]) }
                if last_move.is_some() { <p class="pl-so-far">{ format!("So far: {}", history.join(" → ")) }</p> }
                <div class="pl-row pl-foot">
                    { render_styled_button("pl-quiet", "Undo", last_move.is_some(), dispatch.reform(|()| Msg::Undo)) }
                    { render_styled_button("pl-quiet", "Start again", last_move.is_some(), dispatch.reform(|()| Msg::Restart)) }
                    if exercise.tasks().iter().any(|task| !task.solution.is_empty()) {
                        { render_styled_button("pl-quiet", hints_label, true, dispatch.reform(|()| Msg::ToggleHints)) }
                    }
                    { sandbox_link }
                </div>
            </div>
        }
    }
}
