//! The inputs of a forecast, and the [`Forecaster`] that runs one for the API.

use serde::Deserialize;

use super::{Forecast, TopicSnapshot};
use crate::error::{Problem, UnknownName};
use crate::input::check_partition_count;
use crate::kafka::{Client, Encoding};
use crate::limits;
use crate::parser::ParseDiagnostic;
use crate::parser::cli_output::{OffsetKind, PasteOptions, PastedTopic, read_paste};
use crate::parser::key_file::KeyHistogram;
use crate::prelude::*;

/// Every input except the keys. Only the partition count is required, from `from` or from `paste`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ForecastRequest {
    /// Tool output, as for `readPaste`.
    pub paste: Option<String>,
    pub offsets: Option<OffsetKind>,
    pub format: Option<String>,
    /// The topic to forecast, if the paste has several or names none.
    pub topic: Option<String>,
    /// The current partition count.
    pub from: Option<u32>,
    /// Defaults to twice `from`.
    pub to: Option<u32>,
    /// Defaults to the client inferred from the dump, or else `java`.
    pub client: Option<Client>,
    pub encoding: Option<Encoding>,
    /// Records per second, over the whole topic.
    pub rate: Option<f64>,
    /// The interval between two readings of the end offsets in `paste`.
    pub seconds_between: Option<f64>,
    pub depends: Dependents,
}

/// What depends on a key's partition. A missing value means unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Dependents {
    /// A sink uses the offset as a document's version.
    pub offset_versions: Option<bool>,
    /// The topic is compacted. Defaults to the pasted `cleanup.policy`.
    pub compaction: Option<bool>,
    /// The topic is co-partitioned with another for a join.
    pub joins: Option<bool>,
    /// Consumers keep state for each partition, as Kafka Streams does.
    pub local_state: Option<bool>,
    /// A key's records must be processed in order.
    pub ordering: Option<bool>,
    pub auto_offset_reset: Option<ConsumerOffsetReset>,
}

/// A consumer's `auto.offset.reset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ConsumerOffsetReset {
    Latest,
    Earliest,
    ByDuration,
    None,
}

/// A forecast, with the parser's diagnostics for its paste.
#[derive(Clone, Debug, PartialEq)]
pub struct ForecastOutcome {
    pub forecast: Forecast,
    pub problems: Vec<ParseDiagnostic>,
    pub notices: Vec<ParseDiagnostic>,
}

/// A paste that lacks what the request needs, or contradicts it.
#[derive(Debug, thiserror::Error)]
pub(super) enum RequestError {
    #[error("{}", .first_problem.as_ref().map_or("it shows no topic", |problem| &problem.message))]
    NoTopic { first_problem: Option<ParseDiagnostic> },
    #[error("the paste has several topics; choose from {}", .names.join(", "))]
    AmbiguousTopic { names: Vec<String> },
    #[error("the paste does not have two differing readings of every end offset")]
    NoSecondReading,
    #[error("give the partition count now, or a paste that shows it")]
    MissingCount,
    #[error("the paste shows partition {highest_partition}, so there are more than {count}")]
    CountTooLow { count: u32, highest_partition: u32 },
}

/// A validated request that accepts keys until [`finish`](Self::finish).
pub struct Forecaster {
    /// Add the keys here. Uses the forecast's client and encoding.
    pub histogram: KeyHistogram,
    snapshot: TopicSnapshot,
    request: ForecastRequest,
    problems: Vec<ParseDiagnostic>,
    notices: Vec<ParseDiagnostic>,
}

impl Forecaster {
    /// Validates `request` and parses its paste.
    pub fn new(mut request: ForecastRequest) -> Result<Self, Problem> {
        let ForecastRequest { from, to, rate, seconds_between, .. } = request;
        to.map(|to| check_partition_count("to", to, limits::PARTITIONS)).transpose()?;
        for (field, number) in [("rate", rate), ("secondsBetween", seconds_between)] {
            if let Some(number) = number.filter(|number| !number.is_finite() || *number <= 0.0) {
                return Err(Problem::invalid_value(field, "a number above 0", number));
            }
        }
        let offsets = request.offsets.or(seconds_between.map(|_| OffsetKind::End));
        let paste_options = PasteOptions { offsets, topic: request.topic.clone(), format: request.format.clone() };
        let paste = request.paste.take();
        let mut parsed = read_paste(paste.as_deref().unwrap_or_default(), &paste_options)?;
        if paste.is_none() {
            parsed.problems.clear();
        }

        let names = parsed.topics.iter().filter_map(|topic| topic.name.as_deref()).take(20);
        let topic = match (&request.topic, &parsed.topics[..]) {
            (_, []) if from.is_none() && paste.is_some() => {
                let first_problem = parsed.problems.first().cloned();
                return Err(Problem::new("paste", RequestError::NoTopic { first_problem }));
            }
            (name, []) => PastedTopic { name: name.clone(), ..PastedTopic::default() },
            (None, [only]) => only.clone(),
            (None, _) => {
                let names = names.map(String::from).collect();
                return Err(Problem::new("topic", RequestError::AmbiguousTopic { names }));
            }
            (Some(name), topics) => {
                let topic = topics.iter().find(|topic| topic.name == request.topic).cloned();
                topic.ok_or_else(|| Problem::new("topic", UnknownName::new("pasted topic", name, names)))?
            }
        };

        let snapshot = TopicSnapshot::new(topic, &request)?;
        if seconds_between.is_some() && snapshot.compute_offset_deltas().is_none() {
            return Err(Problem::new("secondsBetween", RequestError::NoSecondReading));
        }
        let histogram = KeyHistogram::new(snapshot.client, snapshot.encoding);
        Ok(Self { histogram, snapshot, request, problems: parsed.problems, notices: parsed.notices })
    }

    /// Computes the forecast for the keys added so far.
    pub fn finish(&self) -> ForecastOutcome {
        let Self { histogram, snapshot, request, problems, notices } = self;
        let statistics =
            (!histogram.keys().hashes().is_empty()).then(|| snapshot.build_key_query(request).run(histogram));
        let forecast = Forecast::new(snapshot, request, statistics.as_ref());
        ForecastOutcome { forecast, problems: problems.clone(), notices: notices.clone() }
    }
}
