//! Multiple-choice questions generated from a seed. `text::practice` words them.
//!
//! A question holds its parameters, its correct answer and the answers that common misconceptions give, all computed
//! without the simulator. `build_scenario` demonstrates the correct answer, in steps that have no titles or captions.
//!
//! A link stores only a kind and a seed, so a change to the order of RNG calls changes what existing links show.

pub(crate) mod consuming;
pub(crate) mod producing;
pub(crate) mod storage;

use core::ops::RangeInclusive;
use core::str::FromStr;

use super::{QuizOption, push_step};
use crate::error::UnknownName;
use crate::prelude::*;
use crate::random::Random;
use crate::scenario::{Command, RecordValue, Scenario, Write};

const OPTION_COUNT: RangeInclusive<usize> = 3..=4;

/// A family of questions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum DrillKind {
    #[default]
    Placement,
    Movement,
    Ownership,
    Order,
    Version,
    Idle,
    Compaction,
    Failover,
    Sizing,
}

impl DrillKind {
    /// In menu order.
    pub const ALL: [Self; 9] = {
        use DrillKind::*;
        [Placement, Movement, Ownership, Order, Version, Idle, Compaction, Failover, Sizing]
    };

    /// The name in links and progress keys, which must not change.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The id of the kind's [`StudyTopic`](super::StudyTopic).
    pub fn topic_id(self) -> &'static str {
        match self {
            Self::Placement => "keys",
            Self::Movement => "growth",
            Self::Ownership | Self::Idle => "groups",
            Self::Order => "order",
            Self::Version | Self::Compaction => "versions",
            Self::Failover => "replicas",
            Self::Sizing => "sizing",
        }
    }

    /// The kind's key in [`StudyProgress`](super::StudyProgress).
    pub fn progress_key(self) -> String {
        format!("drill/{}", self.name())
    }
}

impl FromStr for DrillKind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        UnknownName::find_index("drill", name, Self::ALL.map(Self::name)).map(|index| Self::ALL[index])
    }
}

/// Shuffles the first `candidates` that repeat no earlier text or explanation. Returns `None` if there are too few.
pub(crate) fn select_options(candidates: Vec<QuizOption>, random: &mut Random) -> Option<Vec<QuizOption>> {
    let mut options: Vec<QuizOption> = Vec::new();
    for candidate in candidates {
        if options.iter().all(|option| option.text != candidate.text && option.explanation != candidate.explanation) {
            options.push(candidate);
        }
    }
    options.truncate(*OPTION_COUNT.end());
    OPTION_COUNT.contains(&options.len()).then(|| {
        random.shuffle(&mut options);
        options
    })
}

/// Appends one step to `scenario` for each list of commands.
fn append_steps(mut scenario: Scenario, steps: impl IntoIterator<Item = Vec<Command>>) -> Scenario {
    for commands in steps {
        push_step(&mut scenario, commands);
    }
    scenario
}

fn sample_range(random: &mut Random, range: RangeInclusive<u32>) -> u32 {
    range.start() + random.below(range.end() - range.start() + 1)
}

/// Returns a write to an explicit `partition`.
fn build_write(key: &str, value: Option<&str>, partition: u32) -> Write {
    let value = value.map(|value| RecordValue(value.into()));
    Write { key: Some(key.into()), value, partition: Some(partition), ..Write::default() }
}
