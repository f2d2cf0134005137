//! English wording of commands, events, findings and plans.

mod experiment;
pub use experiment::{format_stress_label, format_verdict_reason};

mod event;
pub use event::{describe_command, describe_events, describe_range_event};

mod practice;
pub use practice::{Drill, format_drill_title};

mod story_export;
pub use story_export::export_story;

pub mod forecast;
