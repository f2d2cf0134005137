//! The sandbox's layout: controls, timeline, scene and event log.

use partition_lab_core::Command;
use partition_lab_core::format::{format_thousands, truncate_text};
use partition_lab_core::scenario::Consume;
use partition_lab_core::scene::panels::evaluate_default_meters;
use partition_lab_core::story::ScenarioLoader;
use partition_lab_core::template::Tone;
use partition_lab_core::text::{describe_command, describe_events};
use yew::{Callback, Html, html};

use super::controls::Controls;
use super::form::{Field, Selector};
use super::presets::PRESETS;
use super::share::render_share_controls;
use super::tabs::select_tabs;
use super::{Msg, Origin, Sandbox};
use crate::scene::panels::{Scene, render_meters, render_narration, render_panel};
use crate::widgets::{handle_arrow_keys, render_alert, render_choices, render_select, render_toggle_button};

const MAX_LOG_ENTRIES: usize = 8;

impl Sandbox {
    pub(super) fn render(&self, dispatch: &Callback<Msg>) -> Html {
        let (world, timeline, focus) = (self.run.world(), self.run.timeline(), self.form.focus());
        let events = self.run.history(0).next_back().map_or(&[][..], |(_, events)| events);
        let on_command = dispatch.reform(|command: Command| Msg::Submit(command.into()));
        let scene = Scene { world, events, focus, is_sandbox: true, on_command: Some(&on_command) };
        let ui = Controls { world, form: &self.form, dispatch };
        let tabs = select_tabs(world);
        let (tab, tab_names) = (&tabs[self.tab_index], tabs.each_ref().map(|tab| tab.name));

        let read_all = match ui.selected_name(Selector::Group) {
            None => Command::drain(),
            group => Command::Consume(Consume { group, ..Consume::default() }),
        };
        let (cursor, playback, on_navigate) =
            (timeline.position().command_index, self.playback(), dispatch.reform(Msg::Navigate));
        let position =
            format!("Step {cursor} of {}, clock {} s", playback.last, format_thousands(world.now_ms() / 1000));
        let seek_status = self.is_seeking().then(|| format!(", on the way to {}…", self.target_cursor));
        let tab_bar = render_choices("Controls", &tab_names, Some(self.tab_index), &dispatch.reform(Msg::SelectTab));
        let readings = evaluate_default_meters(world, focus);
        let alarms = readings.iter().filter(|reading| reading.tone == Tone::Rejected);
        let alarms: Vec<_> = alarms.map(|reading| format!("{} {}", reading.value, reading.label)).collect();
        html! {
            <div class="pl-sandbox" role="group" aria-label="Sandbox" onkeydown={handle_arrow_keys(&on_navigate)}
                data-trip={(!self.has_live_traffic).then(|| cursor.to_string())}>
                <div class="pl-desk pl-optional">
                    <div class="pl-pickers">
                        { self.render_preset_select(dispatch) }
                        { ui.render_selector("Topic", Selector::Topic) }{ ui.render_selector("Group", Selector::Group) }
                    </div>
                    <div class="pl-tabs">{ tab_bar }</div>
                    <div class="pl-tab" key={self.tab_index}>{ (tab.render)(&ui) }</div>
                </div>
                <div class="pl-bench">
                    <div class="pl-actions pl-clock pl-optional">
                        { render_toggle_button("Live traffic", self.has_live_traffic, dispatch.reform(|()| Msg::ToggleLiveTraffic)) }
                        { ui.render_button("Read all", read_all) }
                        { ui.render_button("+1 s", Command::wait(1000)) }{ ui.render_button("+1 min", Command::wait(60_000)) }
                    </div>
                    { playback.render(&position, &on_navigate) }
                    <div class="pl-said" tabindex="-1" data-focus="notice"
                        aria-live={(!self.has_live_traffic && self.pending_import.is_none()).then_some("polite")}>
                        <p class="pl-label">{ format!("{position}{}", seek_status.unwrap_or_default()) }</p>
                        { self.render_status() }
                        <p class="pl-bad pl-harm">{ alarms.join(", ") }</p>
                    </div>
                    <div class="pl-lab">{ render_meters(&readings) }{ scene.render_panels(tab.panels) }</div>
                </div>
                <div class="pl-history">{ scene.render_panels(&["lag-plot", "load-plot"]) }{ self.render_event_log() }</div>
                { render_share_controls(self.form.text(Field::SCENARIO), dispatch) }
            </div>
        }
    }

    fn render_preset_select(&self, dispatch: &Callback<Msg>) -> Html {
        let title = self.run.settings().title.as_deref().map_or("Your own run".into(), truncate_text);
        let custom_label = format!("This run: {title}");
        let mut options: Vec<_> = PRESETS.iter().map(|preset| (preset.name, preset.label)).collect();
        let selected = match self.origin {
            Origin::Preset(name) => name,
            Origin::Link(_) => options.push_mut(("", &custom_label)).0,
        };
        render_select("Start from", &options, selected, dispatch.reform(Msg::LoadPreset))
    }

    fn render_event_log(&self) -> Html {
        let history = (0..self.run.cursor()).rev().zip(self.run.history(0).rev());
        let entries = history.take(MAX_LOG_ENTRIES).map(|(index, (command, events))| {
            let narration = render_narration(&describe_events(self.run.world(), events, 3));
            html! { <li><b>{ format!("{}. {}. ", index + 1, describe_command(command)) }</b>{ narration }</li> }
        });
        let body = match self.run.cursor() {
            0 => html! { <p class="pl-faint">{ "Nothing yet." }</p> },
            _ => html! { <ol class="pl-events">{ for entries }</ol> },
        };
        render_panel("Event log, newest first", None, body)
    }

    /// Renders the import's progress, else the notice, else the last command.
    fn render_status(&self) -> Html {
        if let Some((written, total)) = self.pending_import.as_ref().map(ScenarioLoader::record_progress) {
            let (written, total) = (format_thousands(written), format_thousands(total));
            return format!("Importing: {written} of {total} records. Press any button to stop.").into();
        }
        match (&self.notice, self.run.history(0).next_back()) {
            (Some(Err(problem)), _) => render_alert(problem),
            (Some(Ok(message)), _) => (*message).into(),
            (_, Some((command, events))) => {
                let narration = render_narration(&describe_events(self.run.world(), events, 2));
                html! { <><b>{ format!("{}. ", describe_command(command)) }</b>{ narration }</> }
            }
            _ => {
                html! { <span class="pl-faint">{ "Write a record, or press “Live traffic”. You can always step back." }</span> }
            }
        }
    }
}
