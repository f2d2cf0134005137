//! Evaluates the facts of elastic topics and of the groups that read them.

use super::FactValue;
use super::fact::{ElasticFact, MovementFact, ProgressFact};
use super::queries::{compute_followed_point, count_never_read, count_pending, count_unread, locate_key};
use crate::elastic::{ElasticTopic, Fault, KeyRange, Phase, RangeId, RangeStatus, RecordAccumulator};
use crate::format::compute_percent;
use crate::prelude::*;
use crate::simulation::World;

pub(super) fn evaluate_movement(fact: MovementFact, world: &World, topic: usize) -> FactValue {
    let locations = world.source().rows().filter_map(|(key, _)| locate_key(world, topic, key));
    let moved_count = locations.filter(|(original, current)| original != current).count() as u64;
    match fact {
        MovementFact::Disturbed => moved_count.into(),
        MovementFact::DisturbedPercent => compute_percent(moved_count, world.source().rows().count() as u64).into(),
    }
}

pub(super) fn evaluate_elastic(fact: ElasticFact, world: &World, topic: usize, elastic: &ElasticTopic) -> FactValue {
    let (lineage, point) = (&elastic.lineage, compute_followed_point(world));
    let followed_range = point.map(|point| lineage.find_open_range(point));
    let range_history = || point.into_iter().flat_map(|point| lineage.range_history(point));
    let (producers, accumulators) = (world.producers().iter(), elastic.accumulators.iter());
    let count_ranges =
        |predicate: fn(&KeyRange) -> bool| lineage.ranges().filter(|(_, range)| predicate(range)).count();
    match fact {
        ElasticFact::OpenRanges => lineage.open().len().into(),
        ElasticFact::SealedRanges => count_ranges(|range| matches!(range.status, RangeStatus::Sealed { .. })).into(),
        ElasticFact::ExpiredRanges => count_ranges(|range| range.status == RangeStatus::Expired).into(),
        ElasticFact::AllRanges => lineage.ranges().len().into(),
        ElasticFact::Splits => count_ranges(|range| range.children.len() == 2).into(),
        ElasticFact::Merges => count_ranges(|range| range.parents.len() == 2).into(),
        ElasticFact::Epoch => u64::from(lineage.epoch()).into(),
        ElasticFact::Point => point.into(),
        ElasticFact::Range => followed_range.map(|id| id.to_string()).into(),
        ElasticFact::ParentRange => {
            range_history().filter(|&id| Some(id) != followed_range).last().map(|id| id.to_string()).into()
        }
        ElasticFact::RangeWidth => followed_range.map(|id| lineage[id].bounds.width()).into(),
        ElasticFact::RangeEpoch => followed_range.map(|id| u64::from(lineage[id].epoch)).into(),
        ElasticFact::RangesVisited => point.map(|point| lineage.range_history(point).count()).into(),
        ElasticFact::StaleMaps => {
            producers.filter(|producer| producer.known_epoch(topic) < lineage.epoch()).count().into()
        }
        ElasticFact::RecordsHeld => accumulators.map(RecordAccumulator::record_count).sum::<u64>().into(),
        ElasticFact::BatchesHeld => accumulators.flat_map(RecordAccumulator::batches).count().into(),
        ElasticFact::BatchesSent => elastic.metrics.batches.into(),
        ElasticFact::RefusedWrites => elastic.metrics.refused.into(),
        ElasticFact::Regrouped => elastic.metrics.regrouped.into(),
        ElasticFact::Faults => elastic.faults.len().into(),
        ElasticFact::NoSeal => elastic.has_fault(Fault::NoSeal).into(),
        ElasticFact::NoParentWait => elastic.has_fault(Fault::NoParentWait).into(),
        ElasticFact::OneParent => elastic.has_fault(Fault::OneParent).into(),
        ElasticFact::ChildrenAtLatest => elastic.has_fault(Fault::ChildrenAtLatest).into(),
        ElasticFact::NoHandOff => elastic.has_fault(Fault::NoHandOff).into(),
        ElasticFact::WaitForExpired => elastic.has_fault(Fault::WaitForExpired).into(),
    }
}

/// For a group that reads a fixed topic, the facts about ranges are 0.
pub(super) fn evaluate_progress(fact: ProgressFact, world: &World, group: usize) -> FactValue {
    let (order, reader) = (&world.groups()[group].order_check, world.range_reader(group));
    let count_ranges = |phase| {
        let Some(reader) = reader else { return 0 };
        (0..world.topics()[reader.topic].partitions()).filter(|&id| reader.progress.phase(RangeId(id)) == phase).count()
    };
    match fact {
        ProgressFact::Overtaken => order.overtaken.into(),
        ProgressFact::Disordered => order.disordered.into(),
        ProgressFact::IsDisordered => world.followed().is_some_and(|key| order.is_disordered(key)).into(),
        ProgressFact::WaitingRanges => count_ranges(Phase::Waiting).into(),
        ProgressFact::ReadingRanges => count_ranges(Phase::Reading).into(),
        ProgressFact::FinishedRanges => count_ranges(Phase::Finished).into(),
        ProgressFact::WaitingRecords => count_unread(world, group, Phase::Waiting).into(),
        ProgressFact::ReadableRecords => count_unread(world, group, Phase::Reading).into(),
        ProgressFact::Stranded => count_unread(world, group, Phase::Finished).into(),
        ProgressFact::ExpiredUnread => reader.map_or(0, |reader| reader.progress.expired_unread).into(),
        ProgressFact::NeverRead => count_never_read(world, group).into(),
        ProgressFact::Uncounted => {
            let (_, undercounted) = world.source().count_group_errors(&world.groups()[group]);
            undercounted.saturating_sub(count_pending(world, group)).into()
        }
        ProgressFact::HandedOver => reader.map_or(0, |reader| reader.progress.handed_over).into(),
        ProgressFact::Checkpoints => reader.map_or(0, |reader| reader.checkpoints.len()).into(),
    }
}
