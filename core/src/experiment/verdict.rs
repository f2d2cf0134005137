//! The results of trials: a score for each trial, and a verdict for each fix.

use strum::IntoStaticStr;

use super::{Stress, StressSet};
use crate::simulation::Audit;
use crate::sink::ConnectorMetrics;

/// The final state of one trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrialScore {
    pub audit: Audit,
    pub metrics: ConnectorMetrics,
    /// The number of filler records that `pad` commands wrote.
    pub filler_count: u64,
}

/// The classification of a fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FixVerdict {
    /// It is applied after the damage, and fails under no stress except possibly a second resize.
    Repairs,
    /// It fails under no single stress, apart from the ghosts that a lost delete leaves under any version source.
    Prevents,
    /// It passes without stress and under lag, but fails under another stress.
    Conditional,
    /// It fails without stress, or under lag, which no pipeline can rule out.
    Trap,
}

impl FixVerdict {
    /// Returns the lower-case name, which is also the value of the `data-verdict` attribute.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A verdict and its evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixEvaluation {
    pub verdict: FixVerdict,
    /// The score without stress.
    pub baseline: TrialScore,
    /// The stresses that individually leave more wrong documents than is unavoidable. For a `Trap` this is empty or
    /// `Lag`, because evaluation stops at its first failed trial.
    pub failing_stresses: StressSet,
}

/// The result of one trial, together with the classification of its fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrialVerdict {
    pub stresses: StressSet,
    /// The score under `stresses`.
    pub score: TrialScore,
    pub evaluation: FixEvaluation,
}

impl TrialVerdict {
    /// Returns the value of the `data-verdict` attribute. It is the name of `evaluation.verdict` unless `score`
    /// contradicts that, in which case it is `fails` or `passes`.
    pub fn name(&self) -> &'static str {
        let FixEvaluation { verdict, failing_stresses, .. } = self.evaluation;
        let fails_only_under_absent_lag = failing_stresses.contains(Stress::Lag) && !self.stresses.has_lag();
        match (verdict == FixVerdict::Trap, self.score.audit.wrong_count()) {
            (false, 1..) => "fails",
            (true, 0) if !fails_only_under_absent_lag => "passes",
            _ => verdict.name(),
        }
    }

    /// Returns the classification against which to mark a guess. A fix that fails in this trial is at best conditional.
    pub fn classify(&self) -> FixVerdict {
        match self.evaluation.verdict {
            FixVerdict::Repairs | FixVerdict::Prevents if self.score.audit.wrong_count() > 0 => FixVerdict::Conditional,
            verdict => verdict,
        }
    }
}
