//! The sandbox's tabs, one for each subsystem.

mod consumers;
mod producers;
mod ranges;
mod sink;
mod topic;

use partition_lab_core::World;
use yew::Html;

use super::controls::Controls;
use crate::scene::has_elastic_topic;

pub struct Tab {
    pub name: &'static str,
    pub render: fn(&Controls) -> Html,
    /// The scene's panels for this tab. On a phone, the first is shown above the controls.
    pub panels: &'static [&'static str],
}

const FIXED_TABS: [Tab; 5] = [
    Tab { name: "Produce", render: producers::render_fixed_tab, panels: &["logs", "producers", "group"] },
    Tab { name: "Topic", render: topic::render_topic_tab, panels: &["logs", "load"] },
    Tab { name: "Consumers", render: consumers::render_fixed_tab, panels: &["group", "lag", "logs"] },
    Tab { name: "Brokers", render: topic::render_brokers_tab, panels: &["brokers", "logs"] },
    Tab { name: "Sink", render: sink::render_tab, panels: &["arrivals", "sink", "entities", "logs"] },
];

const ELASTIC_TABS: [Tab; 5] = [
    Tab { name: "Ranges", render: ranges::render_ranges_tab, panels: &["ranges"] },
    Tab { name: "Produce", render: producers::render_elastic_tab, panels: &["maps", "ranges"] },
    Tab { name: "Read", render: consumers::render_elastic_tab, panels: &["ranges-state"] },
    Tab { name: "Sink", render: sink::render_tab, panels: &["version", "ranges-state"] },
    Tab { name: "Break", render: ranges::render_faults_tab, panels: &["ranges"] },
];

const METADATA_AGE_OPTIONS: &[(u32, &str)] = &[(0, "at once"), (30_000, "within 30 s"), (300_000, "within 5 min")];

/// Both sets have the same length, so a tab index stays valid when a command adds an elastic topic.
pub fn select_tabs(world: &World) -> &'static [Tab; 5] {
    if has_elastic_topic(world) { &ELASTIC_TABS } else { &FIXED_TABS }
}
