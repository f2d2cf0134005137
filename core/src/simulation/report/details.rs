//! The optional lists of a report: documents and events.

use serde::Serialize;

use crate::kafka::{ProducedRecord, Sequence};
use crate::prelude::*;
use crate::simulation::{Delivery, Event, World};
use crate::sink::{Connector, IndexAction, IndexEntry, IndexOutcome, Version};

/// A live document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Document {
    pub key: String,
    pub version: Version,
    pub value: String,
}

/// A record produced or a request delivered. A value that its write omitted is `#` and the change's sequence number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum EventReport {
    Produced {
        topic: String,
        partition: u32,
        offset: u64,
        key: Option<String>,
        /// Null for a tombstone.
        value: Option<String>,
    },
    Delivered {
        sink: String,
        action: IndexAction,
        key: String,
        value: Option<String>,
        /// The version sent, if any.
        version: Option<Version>,
        status: u16,
        result: IndexOutcome,
        stored_version: Version,
        /// The error text of a conflict.
        reason: Option<String>,
    },
}

fn format_value(world: &World, change: Sequence) -> String {
    world.values().get(change).map_or_else(|| format!("#{}", change.0), String::from)
}

pub(super) fn list_documents(world: &World, sink: &Connector) -> Vec<Document> {
    let to_document = |(id, _)| match sink.index.entry(id, world.now_ms()) {
        IndexEntry::Document { version, content } => {
            Some(Document { key: world.names().get(id).into(), version, value: format_value(world, content) })
        }
        IndexEntry::Empty | IndexEntry::Marker { .. } => None,
    };
    world.check_documents(sink).filter_map(to_document).collect()
}

impl EventReport {
    pub(super) fn from_event(world: &World, event: &Event) -> Option<Self> {
        match *event {
            Event::Produced(ProducedRecord { topic, partition, offset, record, .. }) => Some(Self::Produced {
                topic: world.topics()[topic].name.clone(),
                partition,
                offset: offset.0,
                key: record.key.map(|key| world.names().get(key).into()),
                value: (!record.is_tombstone()).then(|| format_value(world, record.sequence)),
            }),
            Event::Delivered(Delivery { sink, request, response, .. }) => {
                let key = world.names().get(request.id);
                Some(Self::Delivered {
                    sink: world.sinks()[sink].name.clone(),
                    action: request.action,
                    key: key.into(),
                    value: (request.action != IndexAction::Delete).then(|| format_value(world, request.content)),
                    version: request.version,
                    status: response.outcome.status(),
                    result: response.outcome,
                    stored_version: response.stored,
                    reason: response.format_conflict(key, &request),
                })
            }
            _ => None,
        }
    }
}
