//! A Kafka Connect sink: it reads one topic and turns each record into a request to one index.
//!
//! It follows `DataConverter` and `ElasticsearchClient` of Confluent's connector, with deletes enabled: a version
//! conflict neither fails the task nor blocks the commit.

use serde::{Deserialize, Serialize};

use super::{Index, IndexAction, IndexOutcome, IndexRequest, IndexResponse, Values, VersionSource, VersionType};
use crate::kafka::{Cluster, LagSummary, Offset, Positions, Record};
use crate::prelude::*;

/// The connector's `write.method`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum WriteMethod {
    #[default]
    Insert,
    /// Updates carry no version. Deletes still do.
    Upsert,
}

/// Counters of the requests sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ConnectorMetrics {
    pub requests: u64,
    pub rejected_updates: u64,
    pub rejected_deletes: u64,
    /// Rejections of a change that was newer than the stored one. Other rejections are correct.
    pub harmful_conflicts: u64,
}

impl ConnectorMetrics {
    pub fn conflicts(&self) -> u64 {
        self.rejected_updates + self.rejected_deletes
    }

    pub fn harmless_conflicts(&self) -> u64 {
        self.conflicts() - self.harmful_conflicts
    }
}

/// A connector and the index that it writes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Connector {
    pub name: String,
    /// The index of the topic that it reads.
    pub topic: usize,
    pub version_source: VersionSource,
    pub version_type: VersionType,
    pub write_method: WriteMethod,
    /// Records per second that it delivers while the clock advances.
    pub speed: u32,
    pub positions: Positions,
    pub index: Index,
    pub metrics: ConnectorMetrics,
}

impl Connector {
    /// Returns a connector with default settings on the first topic, and an empty index.
    pub(crate) fn new(name: String) -> Self {
        let (version_source, version_type, write_method, positions, metrics) = Default::default();
        let index = Index::new(Index::DEFAULT_GC_DELETES_MS);
        Self { name, topic: 0, speed: 0, version_source, version_type, write_method, positions, index, metrics }
    }

    /// Returns the lag over all partitions of its topic.
    pub fn summarize_lag(&self, cluster: &Cluster) -> LagSummary {
        (0..).zip(cluster.partitions(self.topic).map(|(log, _)| cluster.lag(&self.positions, log))).collect()
    }

    /// Returns the number of offsets between its positions and the log end offsets.
    pub(crate) fn count_unread_offsets(&self, cluster: &Cluster) -> u64 {
        let counts = cluster.partitions(self.topic).map(|(id, log)| log.count_offsets_from(self.positions.next(id)));
        counts.fold(0, u64::saturating_add)
    }

    #[inline(always)]
    pub(crate) fn build_request(&self, offset: Offset, record: &Record, topic_epoch: u16) -> IndexRequest {
        let version = self.version_source.version(offset, record, topic_epoch);
        let (action, version) = match self.write_method {
            _ if record.is_tombstone() => (IndexAction::Delete, version),
            WriteMethod::Insert => (IndexAction::Index, version),
            WriteMethod::Upsert => (IndexAction::Upsert, None),
        };
        IndexRequest { id: record.entity, action, content: record.sequence, version, version_type: self.version_type }
    }

    #[inline(always)]
    pub(crate) fn send_request(&mut self, request: &IndexRequest, now_ms: u32, values: &Values) -> IndexResponse {
        let response = self.index.apply(request, now_ms, values);
        self.metrics.requests += 1;
        if response.outcome == IndexOutcome::Conflict {
            match request.action {
                IndexAction::Delete => self.metrics.rejected_deletes += 1,
                IndexAction::Index | IndexAction::Upsert => self.metrics.rejected_updates += 1,
            }
            let is_newer = response.before.stored().is_some_and(|(_, content)| content < request.content);
            self.metrics.harmful_conflicts += u64::from(is_newer);
        }
        response
    }
}
