//! Wording of stresses, verdicts and hash schemes. The text of fixes and steps is in `web/content/repair/`.

use crate::experiment::{HashScheme, Stress, StressSet, Trial, TrialVerdict};
use crate::format::{format_count, format_thousands};
use crate::prelude::*;

impl Stress {
    /// Returns the text of the stress's button.
    pub fn label(self) -> &'static str {
        match self {
            Self::Lag => "Lag",
            Self::ExpiredMarkers => "Expired delete markers",
            Self::TiedClocks => "Tied clocks",
            Self::SkewedClocks => "Skewed clocks",
            Self::LateProducer => "A late producer",
            Self::NotAMultiple => "A count that is not a multiple",
            Self::SecondResize => "A second resize",
            Self::Rebuild => "A rebuild",
        }
    }
}

impl Trial {
    /// Returns one sentence that states what `stress` changes at this trial's partition counts.
    pub fn describe_stress(&self, stress: Stress) -> String {
        let Self { from, to, .. } = *self;
        match stress {
            Stress::Lag => {
                "The connector is one round behind at the resize, and reads the new partitions first.".into()
            }
            Stress::ExpiredMarkers => "The connector lags for over 60 seconds, so delete markers expire.".into(),
            Stress::TiedClocks => "Two changes to each listing have the same timestamp.".into(),
            Stress::SkewedClocks => "A quarter of the keys get a timestamp that is 2 seconds early.".into(),
            Stress::LateProducer => "A quarter of the keys are sent by a producer with an old partition count.".into(),
            Stress::NotAMultiple if from == 1 => "Every count is a multiple of 1, so the count is unchanged.".into(),
            Stress::NotAMultiple if !to.is_multiple_of(from) => {
                format!("{to} is already not a multiple of {from}, so the count is unchanged.")
            }
            Stress::NotAMultiple => {
                format!("{to} is a multiple of {from}, so the topic grows to {} partitions instead.", from + 1)
            }
            Stress::SecondResize => format!(
                "Later the topic grows from {} to {} partitions, with no further fix.",
                self.target_count(),
                self.second_target_count()
            ),
            Stress::Rebuild => "A day later, the index is rebuilt from the compacted topic.".into(),
        }
    }
}

impl HashScheme {
    /// Returns the scheme's display name.
    pub fn label(self) -> &'static str {
        match self {
            Self::Modulo => "Modulo",
            Self::Jump => "Jump",
            Self::Linear => "Linear",
        }
    }
}

/// Formats `stresses` as a phrase: `without stress`, or `with lag, tied clocks`.
pub fn format_stress_label(stresses: StressSet) -> String {
    if stresses.is_empty() { "without stress".into() } else { format!("with {}", list_labels(stresses).join(", ")) }
}

impl TrialVerdict {
    /// Returns the text of the verdict's badge.
    pub fn label(&self) -> &'static str {
        match self.name() {
            "fails" => "fails here",
            "passes" => "passes here",
            "trap" if self.score.audit.wrong_count() == 0 => "trap under lag",
            name => name,
        }
    }
}

/// Formats the result of a trial, and the evidence from the fix's other trials, as one sentence.
pub fn format_verdict_reason(verdict: &TrialVerdict) -> String {
    let TrialVerdict { stresses, score, evaluation } = verdict;
    let wrong_listings = format_count(score.audit.wrong_count(), "listing", "listings");
    let baseline_count = evaluation.baseline.audit.wrong_count();
    if score.audit.wrong_count() > 0 {
        let baseline = if baseline_count == 0 { "none".into() } else { format_thousands(baseline_count) };
        return match stresses.is_empty() {
            true => format!("Even without stress it leaves {wrong_listings} wrong."),
            false => format!("It leaves {wrong_listings} wrong in this run, and {baseline} without stress."),
        };
    }
    let stress_list = match list_labels(evaluation.failing_stresses).as_slice() {
        [rest @ .., last] if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        labels => labels.concat(),
    };
    let evidence = match (baseline_count, stress_list.is_empty()) {
        (1.., _) => "but it fails without stress".into(),
        (0, true) => "or under any one stress that keeps delete markers and tombstones".into(),
        (0, false) => format!("but it fails with {stress_list}{}", if stresses.is_empty() { "" } else { " alone" }),
    };
    format!("It leaves no listing wrong in this run, {evidence}.")
}

fn list_labels(stresses: StressSet) -> Vec<String> {
    stresses.iter().map(|stress| stress.label().to_ascii_lowercase()).collect()
}
