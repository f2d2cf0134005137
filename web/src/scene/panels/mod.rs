//! A scene made of panels, each rendered from the world. A scenario's `show` list selects them by name.

mod brokers;
mod charts;
mod group;
mod logs;
mod sink;

use partition_lab_core::error::UnknownName;
use partition_lab_core::scene::panels::{Focus, MeterValue, evaluate_default_meters, evaluate_meters};
use partition_lab_core::template::{Span, Tone};
use partition_lab_core::{Command, Event, Problem, Scenario, World};
use yew::{Callback, Html, html};

use super::has_elastic_topic;
use super::ranges::panels as ranges;
use crate::widgets::render_stat;

/// Returns `None` if the world has no data for the panel.
type PanelRenderer = fn(&Scene) -> Option<Html>;

const PANELS: &[(&str, PanelRenderer)] = &[
    ("producers", logs::render_producers),
    ("logs", logs::render_logs),
    ("load", charts::render_load_bars),
    ("lag", charts::render_lag_bars),
    ("load-plot", charts::render_load_plot),
    ("lag-plot", charts::render_lag_plot),
    ("group", group::render_focused_group),
    ("groups", group::render_all_groups),
    ("brokers", brokers::render_brokers),
    ("arrivals", sink::render_arrivals),
    ("sink", sink::render_verdict),
    ("entities", sink::render_entities),
    ("ranges", |scene| Some(ranges::render_key_space(scene, scene.focus.topic, false))),
    ("ranges-state", |scene| Some(ranges::render_key_space(scene, scene.focus.topic, true))),
    ("ranges-compare", ranges::render_comparison),
    ("ranges-table", ranges::render_table_panel),
    ("maps", ranges::render_producer_maps),
    ("version", ranges::render_version_check),
];

/// Above this total partition count, the default panel is `load` instead of `logs`.
const MAX_LOG_PARTITIONS: u32 = 8;

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub world: &'a World,
    /// The events of the latest step or command.
    pub events: &'a [Event],
    pub focus: Focus,
    /// The sandbox shows range tables, and limits `logs` to the focused topic if there are more than two.
    pub is_sandbox: bool,
    /// Receives the commands of gestures. `None` makes the scene read-only.
    pub on_command: Option<&'a Callback<Command>>,
}

/// Returns whether `scenario` is a story about one key's path from a database to an index, which needs no panels.
pub fn uses_pipeline(scenario: &Scenario) -> bool {
    let Scenario { groups: None, brokers: None, meters: None, show: None, actions: None, .. } = scenario else {
        return false;
    };
    scenario.sinks.as_ref().is_none_or(|sinks| !sinks.is_empty())
        && scenario.topics.iter().flatten().all(|topic| topic.elastic.is_none())
        && scenario.steps.iter().flat_map(|step| &step.show).all(|name| find_panel(name).is_err())
}

/// Checks that each `show` list of `scenario` contains only panel names.
pub fn validate_panel_names(scenario: &Scenario) -> Result<(), Problem> {
    let step_lists =
        scenario.steps.iter().enumerate().map(|(index, step)| (format!("steps[{index}].show"), &step.show));
    for (path, names) in scenario.show.iter().map(|show| ("show".into(), show)).chain(step_lists) {
        names.iter().try_for_each(|name| find_panel(name).map(drop)).map_err(|error| Problem::new(path, error))?;
    }
    Ok(())
}

fn find_panel(name: &str) -> Result<PanelRenderer, UnknownName> {
    UnknownName::find_index("panel", name, PANELS.iter().map(|(name, _)| *name)).map(|index| PANELS[index].1)
}

impl<'a> Scene<'a> {
    /// Returns a read-only scene focused on the first group and its first topic.
    pub fn new(world: &'a World, events: &'a [Event]) -> Self {
        let topic = world.groups().first().map_or(0, |group| group.topics[0]);
        Self { world, events, focus: Focus { topic, group: 0 }, is_sandbox: false, on_command: None }
    }

    /// Renders the meters and the first non-empty list of: `step_panels`, the scenario's `show`, the default panels.
    pub fn render(&self, scenario: &Scenario, step_panels: &[String]) -> Html {
        let names = if step_panels.is_empty() { scenario.show.as_deref().unwrap_or_default() } else { step_panels };
        let partition_count: u32 = self.world.topics().iter().map(|topic| topic.partitions()).sum();
        let names = match names {
            [] if has_elastic_topic(self.world) => vec!["ranges"],
            [] => vec![if partition_count <= MAX_LOG_PARTITIONS { "logs" } else { "load" }, "brokers", "group", "sink"],
            _ => names.iter().map(String::as_str).collect(),
        };
        let values = match &scenario.meters {
            Some(meters) => evaluate_meters(self.world, meters).unwrap_or_default(),
            None => evaluate_default_meters(self.world, self.focus),
        };
        html! { <div class="pl-lab">{ self.render_panels(&names) }{ render_meters(&values) }</div> }
    }

    pub fn render_panels(&self, names: &[&str]) -> Html {
        names.iter().filter_map(|name| find_panel(name).ok()?(self)).collect()
    }
}

pub fn render_meters(meters: &[MeterValue]) -> Html {
    let stats = meters.iter().map(|meter| render_stat(&meter.label, &meter.value, meter.tone));
    html! { <div class="pl-meters">{ for stats }</div> }
}

/// Renders a titled panel. Hovering over text with the tone `part` outlines it.
pub fn render_panel(title: &str, part: Option<&'static str>, body: Html) -> Html {
    html! { <div class="pl-panel" data-part={part}><p class="pl-label">{ title }</p>{ body }</div> }
}

/// Renders narrated events, with failures highlighted.
pub fn render_narration(spans: &[Span]) -> Html {
    html! { for span in spans { <span class={(span.tone == Tone::Rejected).then_some("pl-bad")}>{ format!("{} ", span.text) }</span> } }
}

#[cfg(test)]
mod tests {
    use partition_lab_core::story::SandboxSession;

    use super::*;

    #[test]
    fn every_panel_renders_fixed_and_elastic_topics() {
        let fixed = include_str!("../../../content/scenarios/presets/start.json");
        let elastic = include_str!("../../../content/scenarios/lessons/kinesis-expired.json");
        let long_lineage = include_str!("../../../content/scenarios/presets/ranges-largest.json");
        for source in [fixed, elastic, long_lineage] {
            let run = Scenario::from_json(source).and_then(SandboxSession::new).unwrap();
            let scene = Scene::new(run.world(), &[]);
            let rendered: Vec<_> = PANELS.iter().filter_map(|(name, render)| render(&scene).map(|_| *name)).collect();
            assert!(rendered.contains(&"logs") && rendered.contains(&"ranges"), "{rendered:?}");
        }
    }
}
