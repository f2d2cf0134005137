//! Runs trials, and derives each fix's verdict from their scores.

use core::mem;

use super::{
    Fix, FixEvaluation, FixTiming, FixVerdict, Stress, StressSet, Trial, TrialScore, TrialVerdict, check_growth,
};
use crate::error::Problem;
use crate::kafka::Client;
use crate::limits;
use crate::prelude::*;
use crate::scenario::SinkSettings;
use crate::simulation::{Health, World};
use crate::simulation::{Timeline, TraceOptions};

/// The cached summary of a trial's final world.
#[derive(Clone, Debug)]
struct TrialResult {
    trial: Trial,
    score: TrialScore,
    /// The first key with a stale document or, if none is stale, the first with any wrong document.
    wrong_key: Option<String>,
}

impl TrialResult {
    fn new(trial: Trial, world: &World) -> Self {
        let sink = &world.sinks()[0];
        let audit = world.audit_index(sink);
        let is_match = |health: Health| if audit.stale > 0 { health == Health::Stale } else { health.is_wrong() };
        let entry = (audit.wrong_count() > 0)
            .then(|| world.check_documents(sink).find(|&(_, health)| is_match(health)))
            .flatten();
        Self {
            trial,
            score: TrialScore { audit, metrics: sink.metrics, filler_count: world.filler_count() },
            wrong_key: entry.map(|(key, _)| world.names().get(key).into()),
        }
    }
}

/// Runs and caches the trials for one resize and one client.
#[derive(Clone, Debug)]
pub struct ExperimentRunner {
    from: u32,
    to: u32,
    client: Client,
    /// The run before the first step, for each initial sink configuration.
    initial_timelines: Vec<(SinkSettings, Timeline)>,
    results: Vec<TrialResult>,
}

impl ExperimentRunner {
    /// Returns a runner for a topic that grows from `from` to `to` partitions.
    pub fn new(from: u32, to: u32, client: Client) -> Result<Self, Problem> {
        check_growth(from, to, limits::DRAWN_PARTITIONS)?;
        Ok(Self { from, to, client, initial_timelines: Vec::new(), results: Vec::new() })
    }

    /// Changes the resize and the client. The cached initial worlds are kept if only `to` changes.
    pub fn set_parameters(&mut self, from: u32, to: u32, client: Client) -> Result<(), Problem> {
        let previous = mem::replace(self, Self::new(from, to, client)?);
        if (previous.from, previous.client) == (from, client) {
            self.initial_timelines = previous.initial_timelines;
        }
        Ok(())
    }

    /// Returns the trial of `fix` under `stresses`, without running it.
    pub fn create_trial(&self, fix: Fix, stresses: StressSet) -> Trial {
        Trial { fix, from: self.from, to: self.to, client: self.client, stresses }
    }

    /// Returns the score of `fix` under `stresses`.
    pub fn compute_score(&mut self, fix: Fix, stresses: StressSet) -> Result<TrialScore, Problem> {
        Ok(self.run_cached_trial(fix, stresses)?.score)
    }

    /// Returns a key whose document is wrong at the end of the trial, preferring a stale one.
    pub fn find_wrong_key(&mut self, fix: Fix, stresses: StressSet) -> Result<Option<String>, Problem> {
        Ok(self.run_cached_trial(fix, stresses)?.wrong_key.clone())
    }

    /// Returns the score of `fix` under `stresses`, and a verdict that agrees with that score.
    pub fn compute_verdict(&mut self, fix: Fix, stresses: StressSet) -> Result<TrialVerdict, Problem> {
        Ok(TrialVerdict { stresses, score: self.compute_score(fix, stresses)?, evaluation: self.evaluate_fix(fix)? })
    }

    /// Runs `fix` without stress and under each single stress, and classifies it.
    pub fn evaluate_fix(&mut self, fix: Fix) -> Result<FixEvaluation, Problem> {
        let baseline = self.compute_score(fix, StressSet::EMPTY)?;
        for failing_stresses in [StressSet::EMPTY, Stress::Lag.into()] {
            if self.compute_score(fix, failing_stresses)?.audit.wrong_count() > 0 {
                return Ok(FixEvaluation { verdict: FixVerdict::Trap, baseline, failing_stresses });
            }
        }
        let mut failing_stresses = StressSet::EMPTY;
        for stress in Stress::ALL {
            let mut count_wrong = |fix| self.compute_score(fix, stress.into()).map(|score| score.audit.wrong_count());
            let wrong_count = count_wrong(fix)?;
            let unavoidable_count = if stress.loses_deletes() { count_wrong(Fix::SourceVersion)? } else { 0 };
            failing_stresses = failing_stresses.with_stress(stress, wrong_count > unavoidable_count);
        }
        let passes_first_resize = failing_stresses.with_stress(Stress::SecondResize, false).is_empty();
        let verdict = match fix.timing() {
            FixTiming::AfterDamage if passes_first_resize => FixVerdict::Repairs,
            _ if failing_stresses.is_empty() => FixVerdict::Prevents,
            _ => FixVerdict::Conditional,
        };
        Ok(FixEvaluation { verdict, baseline, failing_stresses })
    }

    fn run_cached_trial(&mut self, fix: Fix, stresses: StressSet) -> Result<&TrialResult, Problem> {
        let trial = self.create_trial(fix, stresses);
        if let Some(index) = self.results.iter().position(|result| result.trial == trial) {
            return Ok(&self.results[index]);
        }
        let sink = trial.build_initial_sink();
        let mut timeline = match self.initial_timelines.iter().find(|(cached_sink, _)| *cached_sink == sink) {
            Some((_, timeline)) => timeline.clone(),
            None => {
                // Every stress shares this timeline, so it needs the producers of all of them.
                let scenario = self.create_trial(fix, Stress::ALL.into_iter().collect()).build_scenario();
                let timeline = Timeline::from_scenario(&scenario, TraceOptions::default())?;
                self.initial_timelines.push_mut((sink, timeline)).1.clone()
            }
        };
        trial.build_steps().iter().try_for_each(|step| timeline.apply_commands(&step.commands))?;
        Ok(self.results.push_mut(TrialResult::new(trial, timeline.world())))
    }
}
