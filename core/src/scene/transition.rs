//! The movement of one record between two entities of the scene.

use super::{Content, SceneProjection};
use crate::kafka::Sequence;
use crate::simulation::{Event, World};
use crate::sink::{IndexAction, IndexOutcome, Version};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordTransition {
    /// The display time at which it starts.
    pub start_ms: u32,
    pub duration_ms: u32,
    /// An index into [`SceneProjection::keys`].
    pub key: usize,
    /// The change that the record carries.
    pub change: Sequence,
    pub content: Content,
    pub kind: TransitionKind,
}

/// A record's position in Kafka.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordLocation {
    pub topic: usize,
    pub partition: u32,
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransitionKind {
    /// From a producer to a partition.
    Produce { producer: usize, location: RecordLocation },
    /// From a partition to a consumer.
    Consume { location: RecordLocation, group: usize, member: usize },
    /// To the key's document. `location` is `None` for a request that bypassed Kafka.
    Deliver { location: Option<RecordLocation>, version: Option<Version> },
    /// The document takes the record.
    Accept,
    /// The record bounces off the document.
    Reject { version: Version, stored_version: Version },
}

impl RecordTransition {
    /// Returns the transition of `event` and the one that follows it, with no times. Returns `None` unless `event` is
    /// about a record of a drawn key.
    pub(super) fn from_event(
        event: &Event,
        projection: &SceneProjection,
        world: &World,
    ) -> Option<(Self, Option<TransitionKind>)> {
        let (entity, change, is_deleted, kind, outcome) = match *event {
            Event::Produced(sent) => {
                let location = RecordLocation { topic: sent.topic, partition: sent.partition, offset: sent.offset.0 };
                let kind = TransitionKind::Produce { producer: sent.producer, location };
                (sent.record.entity, sent.record.sequence, sent.record.is_tombstone(), kind, None)
            }
            Event::Consumed { group, consumed: read } => {
                let location = RecordLocation { topic: read.topic, partition: read.partition, offset: read.offset.0 };
                let kind = TransitionKind::Consume { location, group, member: read.member };
                (read.record.entity, read.record.sequence, read.record.is_tombstone(), kind, None)
            }
            Event::Delivered(delivery) if delivery.sink == 0 => {
                let (request, response, topic) = (delivery.request, delivery.response, world.sinks()[0].topic);
                let location =
                    delivery.source.map(|(partition, offset)| RecordLocation { topic, partition, offset: offset.0 });
                let outcome = match request.version.filter(|_| response.outcome == IndexOutcome::Conflict) {
                    Some(version) => TransitionKind::Reject { version, stored_version: response.stored },
                    None => TransitionKind::Accept,
                };
                let kind = TransitionKind::Deliver { location, version: request.version };
                (request.id, request.content, request.action == IndexAction::Delete, kind, Some(outcome))
            }
            _ => return None,
        };
        let key = projection.find_key(entity)?;
        let content = projection.get_content(world, entity, change, is_deleted);
        Some((Self { start_ms: 0, duration_ms: 0, key, change, content, kind }, outcome))
    }

    /// For a read from a partition, returns the record and the group that reads it, which is `None` for the sink.
    pub(super) fn identify_read(&self) -> Option<(Sequence, RecordLocation, Option<usize>)> {
        match self.kind {
            TransitionKind::Consume { location, group, .. } => Some((self.change, location, Some(group))),
            TransitionKind::Deliver { location, .. } => Some((self.change, location?, None)),
            _ => None,
        }
    }

    pub fn end_ms(&self) -> u32 {
        self.start_ms + self.duration_ms
    }
}
