//! The scenarios in the "Start from" menu.

use partition_lab_core::error::UnknownName;
use partition_lab_core::story::SandboxSession;
use partition_lab_core::{Problem, Scenario};

pub struct Preset {
    pub name: &'static str,
    pub label: &'static str,
    source: &'static str,
}

macro_rules! presets {
    ($($directory:literal / $name:literal: $label:literal,)*) => {
        &[$(Preset {
            name: $name,
            label: $label,
            source: include_str!(concat!("../../../content/scenarios/", $directory, "/", $name, ".json")),
        },)*]
    };
}

pub const PRESETS: &[Preset] = presets! {
    "presets" / "start": "A small topic",
    "presets" / "incident": "The frozen search index",
    "presets" / "hot-key": "A hot key",
    "presets" / "crash": "A crashed consumer",
    "presets" / "brokers": "Brokers",
    "presets" / "join": "Orders and payments",
    "presets" / "poison": "A poison record",
    "presets" / "largest": "256 partitions",
    "presets" / "ranges": "Key ranges that split and merge",
    "lessons" / "kinesis-children": "Kinesis: children read too soon",
    "lessons" / "kinesis-expired": "Kinesis: an expired parent",
    "lessons" / "kinesis-backlog": "Kinesis: a split and a backlog",
    "presets" / "ranges-largest": "A lineage of over 256 ranges",
};

/// Runs the preset called `name`, and returns the run and its name. A story stops at the first step that offers a fix.
pub fn load_preset(name: &str) -> Result<(SandboxSession, Option<&'static str>), Problem> {
    let index = UnknownName::find_index("preset", name, PRESETS.iter().map(|preset| preset.name));
    let preset = &PRESETS[index.map_err(|error| Problem::new("preset", error))?];
    let scenario = Scenario::from_json(preset.source)?;
    let last_step = scenario.steps.iter().find(|step| step.apply.is_some()).map(|step| step.name.clone());
    Ok((SandboxSession::from_step(scenario, last_step.as_deref())?, Some(preset.name)))
}
