//! The steps of a trial.

use strum::{IntoStaticStr, VariantArray};

use crate::prelude::*;
use crate::scenario::Command;

/// What a step does. Converts to a kebab-case key, under which a caller can store the step's title and caption.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum TrialStepKind {
    Idea,
    Resize,
    ResizeWithLag,
    SwitchToUpsert,
    SwitchToRowCounter,
    SwitchToLogPosition,
    PadNew,
    PadAll,
    Changes,
    ChangesWithLateProducer,
    Deliver,
    DeliverNewPartitions,
    ExpireMarkers,
    DeliverBacklog,
    Wait,
    WaitMore,
    ReplayOldFirst,
    ReplayNewFirst,
    ReingestIntoOldIndex,
    ReingestIntoNewIndex,
    ResumeWrites,
    Compact,
    Rebuild,
    Verdict,
}

impl TrialStepKind {
    /// Every kind, in declaration order.
    pub const ALL: &[Self] = Self::VARIANTS;
}

/// A group of commands in a trial.
#[derive(Clone, Debug, PartialEq)]
pub struct TrialStep {
    pub kind: TrialStepKind,
    pub commands: Vec<Command>,
    /// Whether [`Stress::SecondResize`](super::Stress::SecondResize) added the step.
    pub is_second_resize: bool,
}

impl TrialStep {
    pub(super) fn new(kind: TrialStepKind, commands: impl Into<Vec<Command>>) -> Self {
        Self { kind, commands: commands.into(), is_second_resize: false }
    }

    /// Returns the name that links and the `step` attribute use. It is unique within a trial.
    pub fn name(&self) -> String {
        use TrialStepKind::*;
        let name = match self.kind {
            Idea | Wait | WaitMore | Compact | Rebuild | Verdict => self.kind.into(),
            Resize | ResizeWithLag => "resize",
            SwitchToUpsert | SwitchToRowCounter | SwitchToLogPosition | PadNew | PadAll => "fix",
            ReplayOldFirst | ReplayNewFirst | ReingestIntoOldIndex | ReingestIntoNewIndex => "fix",
            Changes | ChangesWithLateProducer => "changes",
            Deliver | DeliverBacklog => "deliver",
            DeliverNewPartitions => "overtake",
            ExpireMarkers => "expire",
            ResumeWrites => "carry-on",
        };
        format!("{}{name}", if self.is_second_resize { "second-" } else { "" })
    }
}
