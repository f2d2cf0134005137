//! Import and export of runs as links, files and embed snippets.

use partition_lab_core::input::{from_json, parse_integer};
use partition_lab_core::limits::{Limit, SHARED_BYTES};
use partition_lab_core::story::{Retarget, SandboxSession, ScenarioLoader};
use partition_lab_core::text::export_story;
use partition_lab_core::{Problem, Scenario};
use web_sys::HtmlInputElement;
use yew::{Callback, Event, Html, TargetCast, html};

use super::Msg;
use super::form::Field;
use crate::browser::{build_page_url, read_file, resolve_site_url};
use crate::figure::{Attributes, Effect};
use crate::player::{override_faults, read_retarget};
use crate::scene::select_sandbox_page;
use crate::widgets::{render_button, render_styled_button, render_text_area};

/// The number of trailing commands that become steps in an embed snippet.
const SNIPPET_STEP_COUNT: usize = 12;

#[derive(Clone, Copy)]
pub enum ExportFormat {
    Link,
    File,
    Snippet,
}

/// Parses a pasted or uploaded scenario, and prepares to run it incrementally.
pub fn start_import(json: &str) -> Result<ScenarioLoader, Problem> {
    SHARED_BYTES.check_field("", json.len() as u64)?;
    ScenarioLoader::new(Scenario::from_json(json)?, None)
}

/// Runs the scenario `source` with the overrides in `attributes`, up to the step `upto`, then the moves in `pressed`.
pub fn load_source(source: &str, attributes: &Attributes) -> Result<SandboxSession, Problem> {
    let mut scenario = Scenario::from_json(source)?;
    let retarget = read_retarget(attributes);
    if retarget != Retarget::default() {
        scenario = retarget.apply(&scenario)?;
    }
    override_faults(&mut scenario, attributes);
    let actions = scenario.actions.take().unwrap_or_default();
    let action_limit = Limit { max: actions.len() as u64, what: "actions in this scenario" };
    (scenario.tasks, scenario.meters, scenario.show) = Default::default();
    let mut run = SandboxSession::from_step(scenario, attributes.get("upto"))?;
    for token in attributes.get("pressed").unwrap_or_default().split(' ').filter(|token| !token.is_empty()) {
        if token.starts_with('{') {
            run.apply_commands(&[from_json(token)?])?;
        } else {
            run.apply_commands(&actions[parse_integer("pressed", token, 1, action_limit)? as usize - 1].commands)?;
        }
    }
    Ok(run)
}

/// Returns the effect that exports `run` up to its cursor, and a confirmation message.
pub fn export_run(run: &SandboxSession, format: ExportFormat) -> (Effect, &'static str) {
    match format {
        ExportFormat::Link => {
            let link = run.to_scenario(run.cursor()).to_link();
            let url = build_page_url(select_sandbox_page(run.world()), &[("run", &link)]);
            (Effect::Copy(url), "Copied a link to the run up to this step.")
        }
        ExportFormat::Snippet => {
            // `<` is escaped so that a key cannot close the script element.
            let json = export_story(run, SNIPPET_STEP_COUNT).to_file().replace('<', "\\u003c");
            let snippet = format!(
                "<script type=\"module\" src=\"{}\"></script>\n<partition-lab figure=\"lesson\">\n\
                 <script type=\"application/json\">\n{json}</script>\n</partition-lab>\n",
                resolve_site_url("partition-lab.js")
            );
            (Effect::Copy(snippet), "Copied HTML that plays the last steps of this run in any page.")
        }
        ExportFormat::File => {
            let schema = Some(resolve_site_url("scenario.schema.json"));
            let text = Scenario { schema, ..run.to_scenario(run.cursor()) }.to_file();
            let download = Effect::Download { file_name: "scenario.json".into(), text };
            (download, "Saved the run up to this step as scenario.json.")
        }
    }
}

pub fn render_share_controls(pasted_text: &str, dispatch: &Callback<Msg>) -> Html {
    let render_export_button = |class, label, format: ExportFormat| {
        render_styled_button(class, label, true, dispatch.reform(move |()| Msg::Export(format)))
    };
    let on_load = dispatch.reform(Msg::Import);
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            read_file(&file, SHARED_BYTES, on_load.clone());
        }
        // Clearing the value makes selecting the same file again fire `change`.
        input.set_value("");
    };
    let json = pasted_text.to_owned();
    html! {
        <details class="pl-more pl-share pl-optional">
            <summary>{ "Share, export or import" }</summary>
            <div class="pl-actions">
                { render_export_button("pl-button pl-needs-site", "Copy link", ExportFormat::Link) }
                { render_export_button("pl-button pl-needs-site", "Copy as an embed", ExportFormat::Snippet) }
                { render_export_button("pl-button", "Export a file", ExportFormat::File) }
                <label class="pl-button pl-file">{ "Import a file" }<input type="file" accept=".json,application/json" {onchange} /></label>
            </div>
            { render_text_area(Field::SCENARIO.label, pasted_text, dispatch.reform(|text| Msg::SetText(Field::SCENARIO, text))) }
            <div class="pl-actions">{ render_button("Run what is pasted", dispatch.reform(move |()| Msg::Import(Ok(json.clone())))) }</div>
        </details>
    }
}
