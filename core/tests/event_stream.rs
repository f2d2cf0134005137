//! Properties of `Timeline::stream_events`, and of a connector that has a `speed`.

mod support;

use partition_lab_core::kafka::Offset;
use partition_lab_core::simulation::{TimedEvent, TraceOptions};
use partition_lab_core::{Event, Timeline, World};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use support::stories::{check_steps, record_stream};
use support::strategies::{any_run, check_property};
use support::{parse_command, parse_scenario, run_scenario};

const OPTIONS: TraceOptions = TraceOptions { record_events: 1_000_000, samples: false, history: true };

fn is_stream_only(event: &Event) -> bool {
    matches!(
        event,
        Event::Committed { .. }
            | Event::Joined { .. }
            | Event::Assigned { .. }
            | Event::Crashed { .. }
            | Event::MetadataRefreshed { .. }
            | Event::HighWatermarkChanged { .. }
    )
}

/// Compares everything except the recorder, whose options differ in a streamed world.
fn assert_same_state(actual: &World, expected: &World) {
    assert_eq!((actual.now_ms(), actual.record_count()), (expected.now_ms(), expected.record_count()));
    assert!(actual.source() == expected.source() && actual.cluster() == expected.cluster());
    assert!(actual.producers() == expected.producers() && actual.elastic_topics().eq(expected.elastic_topics()));
    assert!(actual.sinks() == expected.sinks() && actual.groups() == expected.groups());
    assert!((0..actual.groups().len()).all(|group| actual.range_reader(group) == expected.range_reader(group)));
    assert_eq!(actual.followed_trace(), expected.followed_trace());
}

#[test]
fn every_stride_yields_the_same_events_and_world() {
    check_steps(60, |step| {
        let (indices, mut timeline) = (step.indices.clone(), step.timeline.clone());
        let (expected_events, expected_world) = record_stream(&mut timeline, indices.clone(), u64::MAX);
        assert!(expected_events.iter().zip(0..).all(|(event, index)| event.sequence == index));
        assert!(expected_events.is_sorted_by_key(|event| event.time_ms));
        for stride in [1, 2 + step.seeds[0] % 9, 11 + step.seeds[1] % 500] {
            let (events, world) = record_stream(&mut timeline, indices.clone(), stride.into());
            assert!(events == expected_events, "the events differ at stride {stride}");
            assert!(world == expected_world, "the worlds differ at stride {stride}");
        }
        assert_same_state(&expected_world, &step.end);
        let interval_ms = step.start.now_ms()..=step.end.now_ms();
        assert!(expected_events.iter().all(|event| interval_ms.contains(&event.time_ms)));
    });
}

#[test]
fn stream_is_the_batch_events_plus_the_stream_only_events() {
    check_property(90, (any_run(60), 1..40u64), |((scenario, commands), stride)| {
        let mut timeline = Timeline::new(&parse_scenario(scenario), OPTIONS).unwrap();
        let results = commands.into_iter().flat_map(|command| timeline.apply_command(&parse_command(command)));
        let expected: Vec<_> = results.flatten().collect();
        let indices = 0..timeline.entry_count();
        let events = record_stream(&mut timeline, indices, stride).0.into_iter().map(|event| event.kind);
        assert_eq!(events.filter(|event| !is_stream_only(event)).collect::<Vec<_>>(), expected);
    });
}

/// Returns the time and the kind of the stream-only events of `commands`.
fn list_stream_only_events(scenario: Value, commands: Value) -> Vec<(u32, Event)> {
    let mut timeline = Timeline::new(&parse_scenario(scenario), OPTIONS).unwrap();
    timeline.apply_commands(&serde_json::from_str::<Vec<_>>(&commands.to_string()).unwrap()).unwrap();
    let indices = 0..timeline.entry_count();
    let events = record_stream(&mut timeline, indices, 1).0.into_iter();
    events.map(|TimedEvent { time_ms, kind, .. }| (time_ms, kind)).filter(|(_, kind)| is_stream_only(kind)).collect()
}

#[test]
fn membership_changes_and_commits_are_streamed_with_assignments_and_offsets() {
    let events = list_stream_only_events(
        json!({ "version": 1, "partitions": 2, "groups": [{ "sessionTimeoutMs": 1000 }] }),
        json!([
            { "op": "join" }, { "op": "write", "key": "a", "partition": 1 }, { "op": "wait", "ms": 6000 },
            { "op": "crashConsumer", "member": "B" }, { "op": "wait", "ms": 2000 },
        ]),
    );
    let expected = [
        (0, Event::Joined { group: 0, member: "B".into() }),
        (0, Event::Assigned { group: 0, member: "A".into(), partitions: vec![(0, 0)] }),
        (0, Event::Assigned { group: 0, member: "B".into(), partitions: vec![(0, 1)] }),
        (5000, Event::Committed { group: 0, topic: 0, partition: 1, offset: Offset(1) }),
        (6000, Event::Crashed { group: 0, member: "B".into(), partitions: vec![(0, 1)] }),
        (7000, Event::Assigned { group: 0, member: "A".into(), partitions: vec![(0, 0), (0, 1)] }),
    ];
    assert_eq!(events, expected);
}

#[test]
fn metadata_refresh_is_streamed_only_if_it_changes_the_cache() {
    let events = list_stream_only_events(
        json!({ "version": 1, "partitions": 2, "producers": [{ "metadataMaxAgeMs": 1000 }] }),
        json!([{ "op": "refresh" }, { "op": "grow", "to": 3 }, { "op": "traffic", "seconds": 3, "rate": 4, "keys": 2 }]),
    );
    assert_eq!(events, [(1000, Event::MetadataRefreshed { producer: 0, topic: 0, partition_count: 3 })]);
}

#[test]
fn high_watermark_is_streamed_when_the_stalled_follower_leaves_the_isr() {
    let events = list_stream_only_events(
        json!({ "version": 1, "partitions": 1, "brokers": 2 }),
        json!([
            { "op": "write", "key": "a" }, { "op": "stallBroker", "broker": 2 },
            { "op": "write", "key": "a" }, { "op": "wait", "ms": 40_000 },
        ]),
    );
    let build_event = |offset| Event::HighWatermarkChanged { topic: 0, partition: 0, offset: Offset(offset) };
    assert_eq!(events, [(0, build_event(1)), (30_000, build_event(2))]);
}

#[test]
fn connector_delivers_a_backlog_at_its_speed() {
    check_property(100, (0..300u64, 1..8u32, vec(0..2500u32, 1..8)), |(speed, partition_count, waits_ms)| {
        let mut world = run_scenario(json!({
            "version": 1, "partitions": partition_count, "sinks": [{ "speed": speed }],
            "commands": [{ "op": "rounds", "keys": 50, "count": 20, "drain": false }],
        }));
        for wait_ms in waits_ms {
            world.apply(&parse_command(json!({ "op": "wait", "ms": wait_ms }))).unwrap();
            // The connector polls every 100 ms.
            let expected = (u64::from(world.now_ms() / 100) * speed / 10).min(1000);
            let sink = &world.sinks()[0];
            assert_eq!((sink.metrics.requests, sink.summarize_lag(world.cluster()).total), (expected, 1000 - expected));
        }
    });
}

#[test]
fn idle_connector_does_not_accumulate_capacity() {
    let world = run_scenario(json!({ "version": 1, "partitions": 3, "sinks": [{ "speed": 20 }], "commands": [
        { "op": "wait", "ms": 60_000 }, { "op": "rounds", "keys": 50, "count": 4, "drain": false },
        { "op": "wait", "ms": 1000 },
    ] }));
    assert_eq!(world.sinks()[0].metrics.requests, 20);
}

#[test]
fn connector_without_a_speed_delivers_nothing_as_the_clock_advances() {
    check_property(20, (1..20u32, 1..50u32, any::<bool>()), |(seconds, rate, has_group)| {
        let [omitted, zero] = [json!({}), json!({ "speed": 0 })].map(|sink| {
            run_scenario(json!({
                "version": 1, "partitions": 3, "sinks": [sink], "groups": vec![json!({}); has_group.into()],
                "commands": [{ "op": "traffic", "seconds": seconds, "rate": rate, "keys": 9 }],
            }))
        });
        assert!(omitted == zero);
        assert_eq!(omitted.sinks()[0].summarize_lag(omitted.cluster()).total, u64::from(seconds * rate));
    });
}
