//! A query over a key list, and its result. Both are small, so the keys can stay in a worker thread.

use serde::{Deserialize, Serialize};

use super::risk::OffsetBounds;
use crate::analysis::{KeyMovement, Remap};
use crate::kafka::{Client, Encoding};
use crate::parser::ParseDiagnostic;
use crate::parser::key_file::{HotKey, KeyFileLayout, KeyHistogram};
use crate::prelude::*;

/// The resizes to evaluate on a key list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyQuery {
    pub client: Client,
    pub encoding: Encoding,
    pub from: u32,
    pub to: u32,
    /// Every target count to evaluate, including `to`.
    pub(super) partition_counts: Vec<u32>,
    pub(super) bounds: OffsetBounds,
}

/// The result of a [`KeyQuery`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyStatistics {
    pub(super) query: KeyQuery,
    /// The number of distinct keys.
    pub(super) key_count: u64,
    pub(super) traffic: u64,
    /// Whether the list has record counts or repeated keys.
    pub(super) is_weighted: bool,
    pub(super) hot_keys: Vec<HotKey>,
    /// Traffic by partition.
    pub(super) before: Vec<u64>,
    remaps: Vec<RemapTotals>,
}

/// The effect of one target count on the keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RemapTotals {
    partition_count: u32,
    pub moved_keys: u64,
    pub moved_traffic: u64,
    pub between_old: u64,
    pub at_risk: u64,
    /// Traffic by partition.
    pub after: Vec<u64>,
}

/// How to parse a key list, and the query to run on it once the partition count is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyRequest {
    pub layout: KeyFileLayout,
    pub client: Client,
    pub encoding: Encoding,
    pub query: Option<KeyQuery>,
}

/// The response to a [`KeyRequest`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyReply {
    /// The number of distinct keys.
    pub key_count: u64,
    pub record_count: u64,
    pub notices: Vec<ParseDiagnostic>,
    pub statistics: Option<KeyStatistics>,
}

impl KeyRequest {
    /// Whether a histogram built for `self` is also valid for `other`.
    pub fn has_same_parse_options(&self, other: &Self) -> bool {
        (self.layout, self.client, self.encoding) == (other.layout, other.client, other.encoding)
    }

    /// Counts the keys in `histogram` and runs the query, if there is one.
    pub fn build_reply(&self, histogram: &KeyHistogram, notices: Vec<ParseDiagnostic>) -> KeyReply {
        let (keys, statistics) = (histogram.keys(), self.query.as_ref().map(|query| query.run(histogram)));
        let record_count = (0..keys.hashes().len()).map(|index| u64::from(keys.weight(index))).sum();
        KeyReply { key_count: keys.hashes().len() as u64, record_count, notices, statistics }
    }
}

impl KeyQuery {
    /// `histogram` must use this query's client and encoding.
    pub(super) fn run(&self, histogram: &KeyHistogram) -> KeyStatistics {
        let keys = histogram.keys();
        let mut before = Vec::new();
        let compute_totals = |&partition_count: &u32| {
            let mut at_risk = 0;
            let remap = Remap::compute_with_visitor(keys, self.from, partition_count, |flow, _| {
                if !self.bounds.is_safe(flow.before, flow.after, partition_count) {
                    at_risk += flow.amount.keys;
                }
            });
            let remap = remap.ok()?;
            before = remap.before.iter().map(|load| load.traffic).collect();
            Some(RemapTotals {
                partition_count,
                moved_keys: remap.moved().keys,
                moved_traffic: remap.moved().traffic,
                between_old: remap.amount(KeyMovement::BetweenOld).keys,
                at_risk,
                after: remap.after.iter().map(|load| load.traffic).collect(),
            })
        };
        KeyStatistics {
            remaps: self.partition_counts.iter().filter_map(compute_totals).collect(),
            query: self.clone(),
            key_count: keys.hashes().len() as u64,
            traffic: before.iter().sum(),
            is_weighted: keys.is_weighted(),
            hot_keys: histogram.hot_keys().into(),
            before,
        }
    }
}

impl KeyStatistics {
    pub(super) fn find_remap(&self, partition_count: u32) -> Option<&RemapTotals> {
        self.remaps.iter().find(|remap| remap.partition_count == partition_count)
    }
}
