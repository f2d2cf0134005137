//! Properties of `Playback` and `SceneProjection`, over the site's stories and random ones.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use partition_lab_core::elastic::RangeId;
use partition_lab_core::kafka::{NameId, Offset, Sequence};
use partition_lab_core::scene::{Playback, RecordLocation, SceneModel, SceneProjection, TransitionKind};
use partition_lab_core::sink::IndexOutcome;
use partition_lab_core::{Event, World};
use serde_json::{Value, json};
use support::parse_scenario;
use support::stories::{StepCase, check_steps, check_story, record_stream};

/// The number of random stories for each property.
const CASE_COUNT: u32 = 150;

fn build_projection(step: &StepCase) -> SceneProjection {
    SceneProjection::new(&step.start, &step.end, step.story.resize(), step.story.scenario().currency.as_deref())
}

/// Returns the playback of one step that has `commands`, after the commands of `scenario`.
fn build_playback(mut scenario: Value, commands: Value) -> Playback {
    scenario["steps"] = json!([{ "name": "step", "title": "Step", "commands": commands }]);
    let mut playback = None;
    check_story(parse_scenario(scenario), [0; 8], |step| playback = Some(Playback::new(step.story, step.index)));
    playback.unwrap()
}

#[test]
fn playback_leaves_the_timeline_at_the_end_of_the_step() {
    check_steps(CASE_COUNT, |step| {
        Playback::new(step.story, step.index);
        let timeline = step.story.timeline_mut();
        assert_eq!(timeline.position(), step.indices.end.into());
        assert!(*timeline.world() == step.end);
    });
}

#[test]
fn sample_equals_the_projection_of_a_seek() {
    let mut mid_command_count = 0;
    check_steps(CASE_COUNT, |mut step| {
        let (playback, projection) = (Playback::new(step.story, step.index), build_projection(&step));
        for time_ms in step.seeds.map(|seed| seed % (playback.duration_ms() + 1)) {
            let (actual, positions) = (playback.sample(time_ms), playback.find_positions(time_ms));
            assert!(positions.iter().rev().is_sorted(), "a consumer is ahead of its producer: {positions:?}");
            mid_command_count += positions.iter().filter(|position| position.operation_index > 0).count();
            let [producers, topics, consumers] = positions.map(|position| {
                step.timeline.seek(position);
                projection.project(step.timeline.world())
            });
            assert_eq!(actual.time_ms, producers.time_ms);
            assert_eq!((actual.topics, actual.brokers), (topics.topics, topics.brokers));
            assert_eq!((actual.groups, actual.index), (consumers.groups, consumers.index));
        }
        let expected = projection.project(&step.end);
        assert_eq!(playback.sample(playback.duration_ms()), expected);
        assert_eq!(playback.sample(playback.outcome_ms()), expected);
    });
    assert!(mid_command_count > 1000, "only {mid_command_count} positions were inside a command");
}

/// Returns the transitions that `event` must have if its record is sampled.
fn list_expected_transitions(event: &Event, sink_topic: usize) -> Vec<(NameId, Sequence, TransitionKind)> {
    let locate = |topic, partition, Offset(offset)| RecordLocation { topic, partition, offset };
    match *event {
        Event::Produced(sent) => {
            let location = locate(sent.topic, sent.partition, sent.offset);
            vec![(
                sent.record.entity,
                sent.record.sequence,
                TransitionKind::Produce { producer: sent.producer, location },
            )]
        }
        Event::Consumed { group, consumed: read } => {
            let location = locate(read.topic, read.partition, read.offset);
            vec![(
                read.record.entity,
                read.record.sequence,
                TransitionKind::Consume { location, group, member: read.member },
            )]
        }
        Event::Delivered(delivery) if delivery.sink == 0 => {
            let (request, response) = (delivery.request, delivery.response);
            let location = delivery.source.map(|(partition, offset)| locate(sink_topic, partition, offset));
            let outcome = match response.outcome {
                IndexOutcome::Conflict => {
                    TransitionKind::Reject { version: request.version.unwrap(), stored_version: response.stored }
                }
                _ => TransitionKind::Accept,
            };
            let kinds = [TransitionKind::Deliver { location, version: request.version }, outcome];
            kinds.map(|kind| (request.id, request.content, kind)).into()
        }
        _ => Vec::new(),
    }
}

#[test]
fn transitions_are_exactly_the_streamed_events_of_the_sampled_records() {
    let (mut sampled_step_count, mut transition_count) = (0, 0);
    check_steps(CASE_COUNT, |mut step| {
        let playback = Playback::new(step.story, step.index);
        let transitions = playback.transitions().iter();
        let actual: Vec<_> =
            transitions.map(|item| (playback.keys()[item.key].entity, item.change, item.kind)).collect();
        let mut expected = Vec::new();
        // A command can change the sink's topic, so each command is streamed separately.
        for index in step.indices.clone() {
            let (events, world) = record_stream(&mut step.timeline, index..index + 1, u64::MAX);
            let sink_topic = world.sinks().first().map_or(0, |sink| sink.topic);
            expected.extend(events.iter().flat_map(|event| list_expected_transitions(&event.kind, sink_topic)));
        }
        expected.retain(|(entity, ..)| playback.keys().iter().any(|key| key.entity == *entity));
        let (unsampled_count, changes) = (expected.len(), BTreeSet::from_iter(actual.iter().map(|item| item.1)));
        expected.retain(|(_, change, _)| changes.contains(change));
        assert_eq!(actual, expected);
        assert!(unsampled_count == 0 || !actual.is_empty(), "none of {unsampled_count} transitions was sampled");
        sampled_step_count += usize::from(actual.len() < unsampled_count);
        transition_count += actual.len();
    });
    assert!(sampled_step_count > 5 && transition_count > 10_000, "{sampled_step_count}, {transition_count}");
}

/// A record forks at its partition: the sink and each group read it concurrently, and each of them in sequence.
#[test]
fn transition_starts_after_the_previous_one_of_its_record() {
    check_steps(CASE_COUNT, |step| {
        let playback = Playback::new(step.story, step.index);
        let (mut ends_ms, mut delivery_location) = (BTreeMap::new(), None);
        for transition in playback.transitions() {
            let (location, stage) = match transition.kind {
                TransitionKind::Produce { location, .. } => (Some(location), ("producer", 0)),
                TransitionKind::Consume { location, group, .. } => (Some(location), ("group", group)),
                TransitionKind::Deliver { location, .. } => {
                    delivery_location = location;
                    (location, ("sink", 0))
                }
                TransitionKind::Accept | TransitionKind::Reject { .. } => (delivery_location, ("sink", 0)),
            };
            let record = (
                transition.change,
                location.map(|RecordLocation { topic, partition, offset }| (topic, partition, offset)),
            );
            for previous_stage in [("producer", 0), stage] {
                let end_ms = ends_ms.get(&(record, previous_stage)).copied().unwrap_or(0);
                assert!(transition.start_ms >= end_ms, "{transition:?} starts before {end_ms} ms");
            }
            assert!(transition.duration_ms > 0, "{transition:?}");
            ends_ms.insert((record, stage), transition.end_ms());
        }
    });
}

#[test]
fn step_without_live_lasts_at_most_eight_seconds() {
    check_steps(CASE_COUNT, |step| {
        let duration_ms = Playback::new(step.story, step.index).duration_ms();
        let is_live = step.story.scenario().steps[step.index].shows("live");
        assert!(is_live || duration_ms <= 8100, "step {} lasts {duration_ms} ms", step.index);
    });
}

#[test]
fn wrong_count_equals_the_audit_at_zero_lag() {
    let mut wrong_count = 0;
    check_steps(CASE_COUNT, |mut step| {
        let projection = build_projection(&step);
        for entry_count in step.indices.start..=step.indices.end {
            step.timeline.seek(entry_count);
            let world = step.timeline.world();
            let Some(index) = projection.project(world).index else { return };
            let audit = world.audit_index(&world.sinks()[0]);
            assert_eq!(index.row_count, audit.row_count());
            assert!(index.wrong_count <= audit.wrong_count());
            if index.lag == 0 {
                assert_eq!(index.wrong_count, audit.wrong_count());
                wrong_count += index.wrong_count;
            }
        }
    });
    assert!(wrong_count > 100, "only {wrong_count} documents were wrong");
}

fn assert_groups_match(model: &SceneModel, world: &World) {
    assert_eq!(model.groups.len(), world.groups().len());
    for (actual, group) in model.groups.iter().zip(world.groups()) {
        let members = actual.members.iter().map(|member| (member.is_alive, member.speed, &member.assignment));
        assert!(members.eq(group.members.iter().map(|member| (member.is_alive(), member.speed, &member.owned))));
        assert_eq!(actual.positions.len(), group.subscribed_partitions(world.cluster()).count());
        for position in &actual.positions {
            let log = world.topics()[position.topic].logs[position.partition as usize];
            let expected = (group.positions.next(log).0, group.positions.committed(log).0);
            assert_eq!((position.next_offset, position.committed_offset), expected);
        }
    }
}

#[test]
fn model_holds_groups_replicas_and_ranges() {
    let mut counts = [0; 3];
    check_steps(CASE_COUNT, |step| {
        let (model, cluster) = (build_projection(&step).project(&step.end), step.end.cluster());
        assert_groups_match(&model, &step.end);
        assert_eq!(model.brokers, cluster.replication().map_or_default(|replication| replication.brokers.clone()));
        assert_eq!(model.topics.len(), cluster.topics().len());
        counts[0] += model.groups.len();
        for (index, topic) in model.topics.iter().enumerate() {
            assert_eq!(Vec::from_iter(topic.partitions.iter().map(|log| log.end_offset)), cluster.end_offsets(index));
            for ((number, actual), (log, _)) in (0..).zip(&topic.partitions).zip(cluster.partitions(index)) {
                let replica_set = cluster.replication().map(|replication| replication.replicas(log));
                assert_eq!(actual.replicas, replica_set.map_or_default(|set| set.replicas.clone()));
                assert_eq!(actual.leader, replica_set.and_then(|set| set.leader));
                assert_eq!(actual.high_watermark, cluster.high_watermark(log).0);
                let range = step.end.ranges(index).map(|ranges| &ranges.lineage[RangeId(number)]);
                assert_eq!(actual.range, range.map(|range| (range.bounds, range.status)));
                counts[1] += actual.replicas.len();
                counts[2] += usize::from(actual.range.is_some());
            }
        }
    });
    assert!(counts.iter().all(|&count| count > 100), "groups, replicas and ranges: {counts:?}");
}

#[test]
fn backlog_that_is_consumed_in_a_few_ticks_is_sampled() {
    for (field, consumer) in [("groups", json!({ "speed": 20_000 })), ("sinks", json!({ "speed": 20_000 }))] {
        let backlog = json!([{ "op": "rounds", "keys": 20, "count": 1000, "drain": false }]);
        let scenario = json!({ "version": 1, "partitions": 3, field: [consumer], "commands": backlog });
        let transition_count = build_playback(scenario, json!([{ "op": "wait", "ms": 1000 }])).transitions().len();
        assert!((100..=300).contains(&transition_count), "{field}: {transition_count} transitions");
    }
}

#[test]
fn commit_and_high_watermark_events_do_not_pause_the_playback() {
    let commands =
        json!([{ "op": "write", "key": "a" }, { "op": "consume", "commit": false }, { "op": "write", "key": "a" }]);
    let mut with_commit = commands.clone();
    with_commit.as_array_mut().unwrap().insert(2, json!({ "op": "commit" }));
    let scenario = json!({ "version": 1, "partitions": 1, "brokers": 3, "groups": [{}] });
    let [actual, expected] = [with_commit, commands].map(|commands| build_playback(scenario.clone(), commands));
    assert_eq!(actual.transitions(), expected.transitions());
}

#[test]
fn redelivery_starts_after_the_outcome_of_the_first_delivery() {
    let scenario = json!({ "version": 1, "partitions": 1, "commands": [{ "op": "write", "key": "a" }] });
    let playback = build_playback(scenario, json!([{ "op": "drain" }, { "op": "replay" }, { "op": "drain" }]));
    assert_eq!(playback.transitions().len(), 4);
    assert!(playback.transitions().array_windows().all(|[first, second]| first.end_ms() <= second.start_ms));
}
