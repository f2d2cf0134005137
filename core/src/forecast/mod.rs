//! Forecasts a resize of a user's topic, diagnoses earlier resizes, and plans the change.
//!
//! A [`TopicSnapshot`] is the current state of the topic. Its keys may be held by another thread, so they are reached
//! through a [`KeyQuery`], and the [`Forecast`] is computed from the resulting [`KeyStatistics`]. A [`Forecaster`] runs
//! all three stages. Results are typed; `text::forecast` words them.

mod diagnosis;
mod findings;
mod key_query;
mod load;
mod plan;
mod request;
mod risk;
mod snapshot;

use serde::Serialize;

pub use self::diagnosis::{CandidateRole, EvidenceStrength, PartitionerCandidate};
pub use self::findings::{Diagnosis, DiagnosisFinding, DiagnosisVerdict, SplitKey};
pub use self::key_query::{KeyQuery, KeyReply, KeyRequest, KeyStatistics};
use self::load::TrafficModel;
pub use self::load::{ForecastLoad, HotKeyShare, LoadBasis, find_busiest};
pub use self::plan::{Advice, Dependency, Plan, PlanReason, PlanStep, ResizeStrategy, WatchItem};
pub use self::request::{ConsumerOffsetReset, Dependents, ForecastOutcome, ForecastRequest, Forecaster};
pub use self::risk::{CatchUp, CatchUpWait, ForecastDocument, KeyHistory, Risk, RiskStatus};
pub use self::snapshot::{CountAssumption, TopicSnapshot};
use crate::analysis::movement::MovementShares;
use crate::kafka::{Client, Encoding};
use crate::prelude::*;

/// The effect of one target partition count. Shares are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct TargetEstimate {
    pub partitions: u32,
    pub keys_moved: f64,
    /// The part of `keysMoved` that moves between partitions which exist both before and after.
    pub keys_between_old: f64,
    pub traffic_moved: f64,
    /// The share of traffic on the busiest partition.
    pub busiest: f64,
    /// The share of keys that cannot be proved safe under offset versions.
    pub at_risk: f64,
}

/// The totals of a forecast.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    pub topic: Option<String>,
    pub from: u32,
    pub to: u32,
    pub client: Client,
    pub encoding: Encoding,
    /// Distinct keys in the key list or, without one, in the record dump. Null with neither, as are the next three.
    pub keys: Option<u64>,
    pub moved_keys: Option<u64>,
    /// The record count of those keys.
    pub traffic: Option<u64>,
    pub moved_traffic: Option<u64>,
    /// Measured on the key list or, without one, computed for uniformly hashed keys.
    pub target: TargetEstimate,
    // `text::forecast::ForecastResult` serializes the remaining fields together with their wording.
    #[serde(skip)]
    pub basis: ForecastBasis,
    #[serde(skip)]
    pub load: ForecastLoad,
    #[serde(skip)]
    pub risk: Risk,
    #[serde(skip)]
    pub catch_up: CatchUp,
    /// The target and other counts near it, in ascending order.
    #[serde(skip)]
    pub nearby: Vec<TargetEstimate>,
    #[serde(skip)]
    pub diagnosis: Diagnosis,
    #[serde(skip)]
    pub plan: Plan,
}

/// Which inputs of a forecast were given, assumed or missing.
#[derive(Clone, Debug, PartialEq)]
pub struct ForecastBasis {
    pub has_key_list: bool,
    pub count_assumption: Option<CountAssumption>,
    /// Whether `to` defaulted to twice `from`.
    pub is_target_assumed: bool,
    /// The share of uniformly hashed keys that would move.
    pub uniform_keys_moved: f64,
    pub missing_inputs: Vec<MissingInput>,
}

/// An absent input that would improve the forecast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingInput {
    PartitionCount,
    EndOffsets,
    Keys,
    KeyCounts,
    RecordDump,
    WriteRate,
    ReadingInterval,
    Client,
    ConsumerGroup,
}

impl Forecast {
    /// Ignores `statistics` unless they answer [`TopicSnapshot::build_key_query`] for the same `request`.
    /// `snapshot` replaces `request.paste` and its options.
    pub fn new(snapshot: &TopicSnapshot, request: &ForecastRequest, statistics: Option<&KeyStatistics>) -> Self {
        let query = snapshot.build_key_query(request);
        let (from, to) = (query.from, query.to);
        let statistics = statistics.filter(|statistics| statistics.query == query);
        let traffic = TrafficModel::new(snapshot, statistics);
        let estimate_target = |partitions: u32| {
            let uniform = MovementShares::new(from, partitions);
            let remap = statistics.and_then(|statistics| statistics.find_remap(partitions));
            let [keys_moved, keys_between_old, at_risk] = match statistics.zip(remap) {
                Some((statistics, remap)) => [remap.moved_keys, remap.between_old, remap.at_risk]
                    .map(|count| compute_ratio(count, statistics.key_count)),
                None => [
                    compute_ratio(uniform.moved(), uniform.whole),
                    compute_ratio(uniform.between_old, uniform.whole),
                    query.bounds.compute_share_at_risk(partitions),
                ],
            };
            let (after, traffic_moved) = traffic.redistribute(partitions);
            let busiest = find_busiest(&after).1;
            TargetEstimate { partitions, keys_moved, keys_between_old, traffic_moved, busiest, at_risk }
        };
        let nearby: Vec<_> = query.partition_counts.iter().copied().map(estimate_target).collect();
        let (target, load, uniform) = (estimate_target(to), traffic.forecast_load(to), MovementShares::new(from, to));

        let dump_statistics =
            statistics.is_none().then(|| Some(query.run(&snapshot.build_dump_histogram()?))).flatten();
        let totals = statistics.or(dump_statistics.as_ref());
        let remap = totals.and_then(|totals| totals.find_remap(to));
        Self {
            topic: snapshot.topic.name.clone(),
            from,
            to,
            client: snapshot.client,
            encoding: snapshot.encoding,
            keys: totals.map(|totals| totals.key_count),
            moved_keys: remap.map(|remap| remap.moved_keys),
            traffic: totals.map(|totals| totals.traffic),
            moved_traffic: remap.map(|remap| remap.moved_traffic),
            basis: ForecastBasis {
                has_key_list: statistics.is_some(),
                count_assumption: snapshot.count_assumption,
                is_target_assumed: request.to.is_none(),
                uniform_keys_moved: compute_ratio(uniform.moved(), uniform.whole),
                missing_inputs: list_missing_inputs(snapshot, request, statistics),
            },
            risk: Risk::new(snapshot, &query, statistics),
            catch_up: CatchUp::new(snapshot, request, &query, &load),
            plan: Plan::new(snapshot, request.depends, &target, &nearby, &load),
            diagnosis: snapshot.diagnosis.clone(),
            target,
            load,
            nearby,
        }
    }
}

fn list_missing_inputs(
    snapshot: &TopicSnapshot,
    request: &ForecastRequest,
    statistics: Option<&KeyStatistics>,
) -> Vec<MissingInput> {
    let (topic, has_two_readings) = (&snapshot.topic, snapshot.compute_offset_deltas().is_some());
    keep_applicable([
        (snapshot.count_assumption.is_some(), MissingInput::PartitionCount),
        (snapshot.collect_by_partition(|row| row.end_offset).is_none(), MissingInput::EndOffsets),
        (statistics.is_none(), MissingInput::Keys),
        (statistics.is_none_or(|statistics| !statistics.is_weighted), MissingInput::KeyCounts),
        (topic.records.is_empty(), MissingInput::RecordDump),
        (request.rate.is_none() && !has_two_readings, MissingInput::WriteRate),
        (request.rate.or(request.seconds_between).is_none() && has_two_readings, MissingInput::ReadingInterval),
        (request.client.is_none() && statistics.is_some() && topic.records.is_empty(), MissingInput::Client),
        (topic.groups.is_empty(), MissingInput::ConsumerGroup),
    ])
}

/// Returns the items whose condition is true, in order.
pub(crate) fn keep_applicable<T>(items: impl IntoIterator<Item = (bool, T)>) -> Vec<T> {
    items.into_iter().filter_map(|(applies, item)| applies.then_some(item)).collect()
}

/// Returns the distinct values in ascending order.
fn sort_distinct(values: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.dedup();
    values
}

/// Returns `part / whole`, or 0.0 if `whole` is 0.
fn compute_ratio(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}
