//! The wording of drills: prompts, options, explanations and captions.

mod consuming;
mod producing;
mod storage;

use crate::practice::drill::consuming::{IdleQuestion, OrderQuestion, OwnershipQuestion, SizingQuestion};
use crate::practice::drill::producing::{FailoverQuestion, MovementQuestion, PlacementQuestion};
use crate::practice::drill::storage::{CompactionQuestion, VersionQuestion};
use crate::practice::drill::{DrillKind, select_options};
use crate::practice::{QuizOption, create_rng};
use crate::prelude::*;
use crate::scenario::{ConditionalText, Meter, Scenario};

/// A worded drill. In its text, `` `code` `` is the only markup.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drill {
    /// The situation that the question is about.
    pub context: String,
    /// For each partition to draw, its records from offset 0.
    pub logs: Vec<Vec<String>>,
    pub question: String,
    /// Exactly one is correct, and all are distinct.
    pub options: Vec<QuizOption>,
    /// The lines of the worked solution.
    pub solution: Vec<String>,
    /// A story that demonstrates the answer.
    pub scenario: Scenario,
}

impl Drill {
    /// Generates and words the drill for `kind` and `seed`.
    pub fn new(kind: DrillKind, seed: u32) -> Self {
        let random = &mut create_rng(seed, kind.name());
        loop {
            let mut drill = Self::default();
            match kind {
                DrillKind::Placement => producing::write_placement(&mut drill, PlacementQuestion::generate(random)),
                DrillKind::Movement => producing::write_movement(&mut drill, MovementQuestion::generate(random)),
                DrillKind::Ownership => consuming::write_ownership(&mut drill, OwnershipQuestion::generate(random)),
                DrillKind::Order => consuming::write_order(&mut drill, OrderQuestion::generate(random)),
                DrillKind::Version => storage::write_version(&mut drill, VersionQuestion::generate(random)),
                DrillKind::Idle => consuming::write_idle(&mut drill, IdleQuestion::generate(random)),
                DrillKind::Compaction => storage::write_compaction(&mut drill, CompactionQuestion::generate(random)),
                DrillKind::Failover => producing::write_failover(&mut drill, FailoverQuestion::generate(random)),
                DrillKind::Sizing => consuming::write_sizing(&mut drill, SizingQuestion::generate(random)),
            }
            drill.scenario.title = Some(format_drill_title(kind).into());
            if let Some(options) = select_options(drill.options, random) {
                return Self { options, ..drill };
            }
        }
    }

    /// Adds a candidate for `select_options`. The first one added is the correct one.
    fn add_option(&mut self, text: impl Into<String>, explanation: &str) {
        let is_correct = self.options.is_empty();
        self.options.push(QuizOption { text: text.into(), is_correct, explanation: explanation.into() });
    }

    /// Sets the title and the caption template of the first step that has no title.
    fn label_next_step(&mut self, title: &str, caption: &str) {
        if let Some(step) = self.scenario.steps.iter_mut().find(|step| step.title.is_empty()) {
            step.title = title.into();
            step.say.push(ConditionalText { condition: None, text: caption.into() });
        }
    }

    /// Adds a caption to the last step, which overrides its other captions if `condition` holds.
    fn override_last_caption(&mut self, condition: &str, caption: &str) {
        if let Some(step) = self.scenario.steps.last_mut() {
            step.say.insert(0, ConditionalText { condition: Some(condition.into()), text: caption.into() });
        }
    }

    /// Shows only `panels` and `meters`, with no sink. Each meter is a fact and its label.
    fn set_panels(&mut self, panels: &[&str], meters: &[(&str, &str)]) {
        let meters = meters.iter().map(|&(fact, label)| Meter { fact: fact.into(), label: label.into(), alarm: None });
        self.scenario.sinks = Some(Vec::new());
        self.scenario.show = Some(panels.iter().map(|&panel| panel.into()).collect());
        self.scenario.meters = Some(meters.collect());
    }
}

/// Returns the title of `kind` in the menu and in its story.
pub fn format_drill_title(kind: DrillKind) -> &'static str {
    match kind {
        DrillKind::Placement => "Where a key lands",
        DrillKind::Movement => "How many keys move",
        DrillKind::Ownership => "Who owns which partition",
        DrillKind::Order => "Which orders are possible",
        DrillKind::Version => "Whether a write is accepted",
        DrillKind::Idle => "How many consumers idle",
        DrillKind::Compaction => "What survives compaction",
        DrillKind::Failover => "What a dead broker loses",
        DrillKind::Sizing => "How many partitions",
    }
}
