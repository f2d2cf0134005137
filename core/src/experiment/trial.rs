//! Translates a fix and a set of stresses into commands.

use core::iter;

use super::{DELETE_INTERVAL, Fix, ROUND_COUNT, Stress, StressSet, TrialStep, TrialStepKind as Kind, build_rounds};
use crate::kafka::Client;
use crate::prelude::*;
use crate::scenario::{Command, Drain, DrainOrder, Pad, ProducerSettings, Rounds, Scenario, SinkSettings};
use crate::sink::{Index, VersionSource, VersionType, WriteMethod};

/// The time between rounds.
const PAUSE_MS: u32 = 1000;
const DAY_MS: u32 = 86_400_000;
/// Coprime with [`DELETE_INTERVAL`], so that the second resize deletes keys that the first did not.
const SECOND_DELETE_INTERVAL: u32 = 7;
const MAIN_PRODUCER: &str = "listings-app";
const SLOW_PRODUCER: &str = "slow-clock";
const LATE_PRODUCER: &str = "stale-metadata";

/// The parameters of one run of one fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trial {
    pub fix: Fix,
    pub stresses: StressSet,
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(super) client: Client,
}

impl Trial {
    /// Returns the partition count after the first resize: `to`, or `from + 1` if [`Stress::NotAMultiple`] applies.
    pub fn target_count(&self) -> u32 {
        let avoids_multiple =
            self.stresses.contains(Stress::NotAMultiple) && self.from > 1 && self.to.is_multiple_of(self.from);
        if avoids_multiple { self.from + 1 } else { self.to }
    }

    /// Returns the partition count after the resize that [`Stress::SecondResize`] adds.
    pub fn second_target_count(&self) -> u32 {
        self.target_count() * 2
    }

    /// Returns the configuration and the commands that precede [`build_steps`](Self::build_steps).
    pub fn build_scenario(&self) -> Scenario {
        let build_producer =
            |name: &str| ProducerSettings { name: Some(name.into()), client: Some(self.client), ..Default::default() };
        let mut producers = vec![build_producer(MAIN_PRODUCER)];
        if self.stresses.contains(Stress::SkewedClocks) {
            producers.push(ProducerSettings { clock_skew_ms: Some(-2000), ..build_producer(SLOW_PRODUCER) });
        }
        if self.stresses.contains(Stress::LateProducer) {
            producers.push(ProducerSettings { metadata_max_age_ms: Some(300_000), ..build_producer(LATE_PRODUCER) });
        }
        Scenario {
            currency: Some("€".into()),
            producers: Some(producers),
            sinks: Some(vec![self.build_initial_sink()]),
            ..Scenario::new(self.from, vec![build_edits(ROUND_COUNT - 1)])
        }
    }

    /// Returns the steps in order. The first (`Idea`) and the last (`Verdict`) have no commands.
    pub fn build_steps(&self) -> Vec<TrialStep> {
        let target_count = self.target_count();
        let mut steps = vec![TrialStep::new(Kind::Idea, []), self.build_resize(target_count)];
        steps.extend(self.build_fix_at_resize());
        steps.push(self.build_changes(DELETE_INTERVAL));
        steps.extend(self.build_delivery(self.from));
        steps.extend(self.build_fix_after_damage());
        if self.stresses.contains(Stress::SecondResize) {
            let writes = [self.build_resize(self.second_target_count()), self.build_changes(SECOND_DELETE_INTERVAL)];
            let second_steps = iter::chain(writes, self.build_delivery(target_count));
            steps.extend(second_steps.map(|step| TrialStep { is_second_resize: true, ..step }));
        }
        if self.stresses.contains(Stress::Rebuild) {
            let compact = Command::Compact(Default::default());
            steps.push(TrialStep::new(Kind::Compact, [compact.clone(), Command::wait(DAY_MS), compact]));
            steps.push(TrialStep::new(Kind::Rebuild, self.build_replay()));
        }
        steps.push(TrialStep::new(Kind::Verdict, []));
        steps
    }

    /// Returns the sink settings before the first record, which hold any `FixTiming::FromStart` fix.
    pub(super) fn build_initial_sink(&self) -> SinkSettings {
        match self.fix {
            Fix::ExternalGte => SinkSettings { version_type: Some(VersionType::ExternalGte), ..Default::default() },
            Fix::NoVersions => build_sink(VersionSource::None),
            Fix::SourceVersion => build_sink(VersionSource::Revision),
            Fix::Timestamp => build_sink(VersionSource::Timestamp),
            Fix::ProducerEpoch => build_sink(VersionSource::ProducerEpoch),
            Fix::SinkEpoch => build_sink(VersionSource::SinkEpoch),
            _ => SinkSettings::default(),
        }
    }

    /// Writes the last round at the old count, then grows the topic to `to` partitions.
    fn build_resize(&self, to: u32) -> TrialStep {
        let kind = if self.stresses.has_lag() { Kind::ResizeWithLag } else { Kind::Resize };
        let round = Rounds { drain: self.stresses.has_lag().then_some(false), ..build_edit_options() };
        TrialStep::new(kind, [build_rounds(1, round), Command::grow(to)])
    }

    fn build_fix_at_resize(&self) -> Option<TrialStep> {
        let build_pad = |all| Command::Pad(Pad { all: Some(all), ..Pad::default() });
        let upsert = SinkSettings { write_method: Some(WriteMethod::Upsert), ..Default::default() };
        // Unread records were written without the version header, so they are delivered before the switch.
        let build_header_switch = |version_source| {
            let drain = self.stresses.has_lag().then(|| build_drain(DrainOrder::Written));
            drain.into_iter().chain([build_version_switch(version_source)]).collect()
        };
        let (kind, commands) = match self.fix {
            Fix::Upsert => (Kind::SwitchToUpsert, vec![Command::SetSink(Box::new(upsert))]),
            Fix::RowCounterLater => (Kind::SwitchToRowCounter, build_header_switch(VersionSource::Revision)),
            Fix::LogPositionLater => (Kind::SwitchToLogPosition, build_header_switch(VersionSource::Sequence)),
            Fix::PadNew => (Kind::PadNew, vec![build_pad(false)]),
            Fix::PadAll => (Kind::PadAll, vec![build_pad(true)]),
            _ => return None,
        };
        Some(TrialStep::new(kind, commands))
    }

    /// Deletes one key in `delete_interval` and edits the others, without delivering the records.
    fn build_changes(&self, delete_interval: u32) -> TrialStep {
        let select_producer = |stress, name| if self.stresses.contains(stress) { name } else { MAIN_PRODUCER };
        let build_options = |producers: [&str; 4]| Rounds {
            producers: Some(producers.map(String::from).into()),
            drain: Some(false),
            ..build_edit_options()
        };
        let (slow, late) = (
            select_producer(Stress::SkewedClocks, SLOW_PRODUCER),
            select_producer(Stress::LateProducer, LATE_PRODUCER),
        );
        let round = Rounds {
            delete_every: Some(delete_interval),
            pause_ms: Some(if self.stresses.contains(Stress::TiedClocks) { 0 } else { PAUSE_MS }),
            ..build_options([slow, MAIN_PRODUCER, late, MAIN_PRODUCER])
        };
        if !self.stresses.contains(Stress::LateProducer) {
            return TrialStep::new(Kind::Changes, [build_rounds(1, round)]);
        }
        // Stale metadata only affects a key that another producer also writes, so there are two rounds.
        let first_round = build_options([MAIN_PRODUCER, MAIN_PRODUCER, MAIN_PRODUCER, LATE_PRODUCER]);
        TrialStep::new(Kind::ChangesWithLateProducer, [build_rounds(1, first_round), build_rounds(1, round)])
    }

    /// Delivers all pending records. Under lag, partitions from `first_new_partition` upwards are delivered first.
    fn build_delivery(&self, first_new_partition: u32) -> Vec<TrialStep> {
        if !self.stresses.has_lag() {
            return vec![TrialStep::new(Kind::Deliver, [build_drain(DrainOrder::Written)])];
        }
        let drain_new = Command::Drain(Drain { from_partition: Some(first_new_partition), ..Drain::default() });
        let mut steps = vec![TrialStep::new(Kind::DeliverNewPartitions, [drain_new])];
        if self.stresses.contains(Stress::ExpiredMarkers) {
            steps.push(TrialStep::new(Kind::ExpireMarkers, [Command::wait(Index::DEFAULT_GC_DELETES_MS + PAUSE_MS)]));
        }
        steps.push(TrialStep::new(Kind::DeliverBacklog, [build_drain(DrainOrder::Written)]));
        steps
    }

    fn build_fix_after_damage(&self) -> Vec<TrialStep> {
        let build_edit_step = |kind, round_count| TrialStep::new(kind, [build_edits(round_count)]);
        match self.fix {
            Fix::Wait => vec![build_edit_step(Kind::Wait, 60), build_edit_step(Kind::WaitMore, 90)],
            Fix::Replay | Fix::ReplayUnversioned => {
                let kind = if self.stresses.has_lag() { Kind::ReplayNewFirst } else { Kind::ReplayOldFirst };
                let mut step = TrialStep::new(kind, self.build_replay());
                if self.fix == Fix::ReplayUnversioned {
                    step.commands.insert(0, build_version_switch(VersionSource::None));
                }
                vec![step]
            }
            Fix::NewTopic | Fix::NewTopicAndIndex => {
                let commands =
                    [Command::Recreate(Default::default()), Command::Reingest(Default::default()), Command::drain()];
                let mut step = TrialStep::new(Kind::ReingestIntoOldIndex, commands);
                if self.fix == Fix::NewTopicAndIndex {
                    step.kind = Kind::ReingestIntoNewIndex;
                    step.commands.insert(0, Command::ReplaceIndex(Default::default()));
                }
                vec![step, build_edit_step(Kind::ResumeWrites, 1)]
            }
            _ => Vec::new(),
        }
    }

    /// Reads the whole topic into an empty index. Under lag the new partitions, which are shorter, finish first.
    fn build_replay(&self) -> [Command; 3] {
        let order = if self.stresses.has_lag() { DrainOrder::HighestFirst } else { DrainOrder::LowestFirst };
        [Command::ReplaceIndex(Default::default()), Command::Replay(Default::default()), build_drain(order)]
    }
}

fn build_sink(version_source: VersionSource) -> SinkSettings {
    SinkSettings { version_source: Some(version_source), ..Default::default() }
}

fn build_version_switch(version_source: VersionSource) -> Command {
    Command::SetSink(Box::new(build_sink(version_source)))
}

/// Returns options for rounds that skip deleted keys and are [`PAUSE_MS`] apart.
fn build_edit_options() -> Rounds {
    Rounds { skip_deleted: Some(true), pause_ms: Some(PAUSE_MS), ..Rounds::default() }
}

fn build_edits(round_count: u32) -> Command {
    build_rounds(round_count, build_edit_options())
}

fn build_drain(order: DrainOrder) -> Command {
    Command::Drain(Drain { order: Some(order), ..Drain::default() })
}
