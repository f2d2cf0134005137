//! Strategy selection, plan wording, and the escaping of user input.

use partition_lab_core::forecast::ResizeStrategy::{GrowInPlace, Migrate, PauseAndDrain, Stay};
use partition_lab_core::text::forecast::{PlanText, describe_safe_moves, render_markdown};
use serde_json::{Value, json};

use crate::{format_end_offsets, load_sample, run_forecast};

fn build_plan(request: Value) -> PlanText {
    PlanText::new(&run_forecast(request, &[]).forecast)
}

fn build_markdown(request: Value) -> String {
    render_markdown(&run_forecast(request, &[]).forecast)
}

/// Returns a `depends` object in which every answer is false, except for those in `overrides`.
fn build_depends(overrides: Value) -> Value {
    let mut depends =
        json!({ "offsetVersions": false, "compaction": false, "joins": false, "localState": false, "ordering": false });
    depends.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
    depends
}

#[test]
fn dependencies_select_the_strategy() {
    for (overrides, to, strategy) in [
        (json!({}), 18, GrowInPlace),
        (json!({ "ordering": true }), 18, PauseAndDrain),
        (json!({ "ordering": null }), 18, PauseAndDrain),
        (json!({ "joins": true }), 18, PauseAndDrain),
        (json!({ "offsetVersions": true }), 18, Migrate),
        (json!({ "compaction": true, "joins": true }), 18, Migrate),
        (json!({ "localState": true }), 18, Migrate),
        (json!({}), 6, Migrate),
        (json!({ "offsetVersions": true }), 12, Stay),
    ] {
        let request = json!({ "from": 12, "to": to, "depends": build_depends(overrides.clone()) });
        let (plan, markdown) = (build_plan(request.clone()), build_markdown(request));
        assert_eq!((plan.strategy, &plan.open_questions[..]), (strategy, &[][..]), "{overrides}");
        assert_eq!(
            markdown.contains("--alter --topic \"$TOPIC\" --partitions 18"),
            [GrowInPlace, PauseAndDrain].contains(&strategy)
        );
        assert!(markdown.contains("no way back"));
    }
    assert_eq!(build_plan(json!({ "from": 12, "to": 18 })).open_questions.len(), 4);
}

#[test]
fn a_gap_between_moved_and_at_risk_is_explained() {
    let explain_gap = |to| {
        let request = json!({ "from": 12, "to": to, "paste": format_end_offsets(&[1000; 12]) });
        describe_safe_moves(&run_forecast(request, &[]).forecast.target)
    };
    assert!(explain_gap(18).unwrap().contains("at least 33% of keys"));
    assert_eq!(explain_gap(24), None);
}

#[test]
fn consumers_are_kept_from_skipping_new_partitions() {
    let render_plan =
        |overrides| build_markdown(json!({ "from": 2, "to": 4, "topic": "t", "depends": build_depends(overrides) }));
    assert!(render_plan(json!({})).contains("auto.offset.reset=earliest"));
    assert!(!render_plan(json!({ "autoOffsetReset": "earliest" })).contains("auto.offset.reset"));
    assert!(render_plan(json!({ "ordering": true })).contains("--topic t:2,3 --reset-offsets --to-earliest --execute"));
}

#[test]
fn the_plan_uses_what_was_pasted() {
    let markdown = build_markdown(
        json!({ "paste": load_sample("topics-describe") + &load_sample("consumer-groups-describe"), "to": 12 }),
    );
    for expected in [
        "--create --topic listings-v2 --partitions 12 --replication-factor 3",
        "--config cleanup.policy='compact,delete'",
        "--describe --group search-indexer",
        "Partition 3 is short of in-sync replicas",
        "3 members on 6 partitions",
    ] {
        assert!(markdown.contains(expected), "no “{expected}” in {markdown}");
    }
}

#[test]
fn names_and_keys_are_escaped() {
    let paste = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG\n$(id);```x a.b 0 1 1 0";
    let markdown =
        render_markdown(&run_forecast(json!({ "paste": paste }), &[("`<img src=x>`\n# hi".into(), 9)]).forecast);
    assert!(markdown.contains(
        "````\nkafka-consumer-groups.sh --bootstrap-server \"$BROKERS\" --describe --group '$(id);```x'\n````"
    ));
    // Unescaped, the dot would also grow a topic called a-b.
    assert!(markdown.contains(r"--alter --topic 'a\.b'"));
    assert!(markdown.contains("- `` `<img src=x>`\u{fffd}# hi ``: 100%"));
}

#[test]
fn internal_topics_are_not_to_be_resized() {
    for depends in [json!({}), build_depends(json!({})), build_depends(json!({ "compaction": true }))] {
        let request = json!({ "topic": "__consumer_offsets", "from": 50, "to": 60, "depends": depends });
        let plan = build_plan(request);
        assert!(!plan.rollback_warning.contains("grow it later"), "{}", plan.rollback_warning);
        assert_eq!((plan.strategy, plan.steps, plan.open_questions, plan.advice), (Stay, vec![], vec![], vec![]));
    }
    let plan = build_plan(json!({ "topic": "shop-totals-changelog", "from": 6 }));
    assert!(plan.advice[0].contains("internal topic of Kafka Streams"));
}

/// Without the header, `external.version.header` fails the task, so the copied settings must not include it.
#[test]
fn a_second_sink_has_its_own_name_and_no_setting_that_needs_a_header() {
    for (topic, settings) in
        [(json!("t"), "name=t-v2-sink\ntopics=t-v2"), (Value::Null, "name=NEW_TOPIC-sink\ntopics=NEW_TOPIC")]
    {
        let request = json!({ "topic": topic, "from": 6, "depends": { "offsetVersions": true } });
        let steps = build_plan(request).steps;
        let sink = steps.iter().find(|step| step.title.contains("second sink")).unwrap();
        assert_eq!(sink.code.as_deref(), Some(settings));
    }
}
