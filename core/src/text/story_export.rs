//! Exports a sandbox session as a captioned story.

use super::{describe_command, describe_events};
use crate::prelude::*;
use crate::scenario::{ConditionalText, Scenario, Step};
use crate::story::SandboxSession;

/// Returns a scenario in which each of the last `max_steps` commands is a step, captioned with its events.
pub fn export_story(session: &SandboxSession, max_steps: usize) -> Scenario {
    let mut scenario = Scenario { actions: None, tasks: None, ..session.to_scenario(session.cursor()) };
    let first_index = scenario.commands.len().saturating_sub(max_steps);
    scenario.commands.truncate(first_index);
    // Captions contain keys typed by the user, which must not be parsed as markup.
    let escape_markup = |text: &str| text.replace('{', "{{").replace('`', "'").replace("](#", "] (#");
    scenario.steps.push(Step { name: "before".into(), title: "Before".into(), ..Step::default() });
    for (index, (command, events)) in session.history(first_index).enumerate() {
        let sentences: Vec<_> = describe_events(session.world(), events, 2).into_iter().map(|span| span.text).collect();
        scenario.steps.push(Step {
            name: format!("step-{}", index + 1),
            title: escape_markup(&describe_command(command)),
            commands: vec![command.clone()],
            say: vec![ConditionalText { condition: None, text: escape_markup(&sentences.join(" ")) }],
            ..Step::default()
        });
    }
    scenario
}
