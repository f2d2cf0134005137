//! Fact names, conditions and caption templates.

mod support;

use std::assert_matches;
use std::collections::BTreeSet;

use partition_lab_core::World;
use partition_lab_core::elastic::Fault;
use partition_lab_core::template::{
    Condition, ConditionError, Fact, FactErrorKind, FactType, FactValue, Facts, Resize, Tone, render_template,
};
use serde_json::json;
use support::run_scenario;

/// Builds a world in which the index, each group and each topic have different lags and counts.
fn build_world(key: &str) -> World {
    run_scenario(json!({
        "version": 1,
        "follow": key,
        "topics": [{ "name": "orders", "partitions": 1 }, { "name": "eu.trips", "partitions": 2, "elastic": {} }],
        "sinks": [{ "name": "search", "topic": "orders" }],
        "groups": [
            { "name": "billing", "topics": ["orders"] },
            { "name": "ops|eu", "topics": ["eu.trips"], "consumers": 2 },
            { "name": "@audit", "topics": ["orders"] },
        ],
        "commands": [
            { "op": "write", "key": key, "value": "first" },
            { "op": "write", "key": "other" },
            { "op": "write", "key": key, "value": "last" },
            { "op": "drain", "limit": 1 },
            { "op": "write", "key": "other", "topic": "eu.trips" },
        ],
    }))
}

fn build_facts(world: &World) -> Facts<'_> {
    Facts::new(world, Resize::from_world(world), None)
}

#[test]
fn every_fact_has_a_unique_name_and_its_declared_type() {
    let world = build_world("a");
    let mut names = BTreeSet::new();
    for fact in Fact::ALL {
        let name = format!("{}{}", fact.name(), if fact.is_per_partition() { ".0" } else { "" });
        assert_matches!(
            (fact.value_type(), build_facts(&world).get(&name).unwrap()),
            (FactType::Integer, FactValue::Integer(_))
                | (FactType::Text, FactValue::Text(_))
                | (FactType::Boolean, FactValue::Boolean(_))
                | (_, FactValue::Absent),
            "{name}"
        );
        assert!(names.insert(name), "{fact:?} has a duplicate name");
    }
}

#[test]
fn each_fault_has_a_fact_of_the_same_name() {
    for enabled in Fault::ALL {
        let topic = json!({ "name": "orders", "partitions": 1, "elastic": { "faults": [enabled] } });
        let world = run_scenario(json!({ "version": 1, "topics": [topic] }));
        for fault in Fault::ALL {
            assert_eq!(build_facts(&world).get(fault.name()), Ok(FactValue::Boolean(fault == enabled)));
        }
    }
}

#[test]
fn scope_and_partition_number_select_the_subject() {
    let world = build_world("a");
    let facts = build_facts(&world);
    for (name, expected) in [
        // The index takes precedence over the first group, except for a single partition.
        ("lag", 2),
        ("lag.0", 3),
        ("billing.lag", 3),
        ("ops|eu.lag", 1),
        ("consumers", 1),
        ("partitions", 1),
        ("eu.trips.partitions", 2),
        ("billing.end.0", 3),
        // Range facts default to the first elastic topic and its first group.
        ("openRanges", 2),
        ("readingRanges", 2),
        ("billing.readingRanges", 0),
    ] {
        assert_eq!(facts.get(name), Ok(FactValue::Integer(expected)), "{name}");
    }
    for name in ["end.1", "orders.lag.0", "leader.0"] {
        assert_eq!(facts.get(name), Ok(FactValue::Absent), "{name}");
    }
}

#[test]
fn unresolved_name_is_reported_with_its_cause() {
    let (with_groups, without_groups) = (build_world("a"), run_scenario(json!({ "version": 1, "partitions": 1 })));
    for (name, cause) in [
        ("stail", "expected a name that reference.html lists"),
        ("end", "expected a partition number after `end`, as in `end.0`"),
        ("stale.0", "`stale` takes no partition number"),
        ("billing.records", "`records` takes no topic or group prefix"),
        ("billing.held", "expected the prefix to name a topic of this scenario"),
        ("orders.lag", "expected the prefix to name a consumer group of this scenario"),
        ("fraud.end.0", "expected the prefix to name a topic or a consumer group of this scenario"),
        ("orders.epoch", "it describes an elastic topic, and the topic has fixed partitions"),
    ] {
        let error = build_facts(&with_groups).get(name).unwrap_err();
        assert_eq!(error.to_string(), format!("there is no fact called “{name}”: {cause}"));
    }
    for name in ["idle", "state", "overtaken"] {
        assert_eq!(build_facts(&without_groups).get(name).unwrap_err().kind, FactErrorKind::NoGroup);
    }
}

#[test]
fn conditions_compare_negate_and_combine_terms() {
    let world = build_world("a");
    for (condition, expected) in [
        ("lag", true),
        ("! lag", false),
        ("!oldOffset", true),
        ("lag<3 & lag<=2 & lag=2 & lag!=3 & lag>=2 & 3>lag", true),
        ("lag < 2 | lag <= 1 | lag = 3 | lag != 2 | lag >= 3 | lag > 2", false),
        ("value = 'last' & value != 'first' & oldOffset != 0", true),
        ("value > 'a' | oldOffset >= 0", false),
        ("lag | moved & moved", true),
        ("moved & moved|lag", true),
        ("lag & moved | moved & lag", false),
        ("value = 'first' | value = 'last'", true),
        ("value = 'a|b' | lag", true),
        ("ops|eu.lag = 1 & @audit.lag", true),
    ] {
        assert_eq!(build_facts(&world).evaluate_condition(condition), Ok(expected), "{condition}");
    }
}

#[test]
fn quoted_text_may_contain_operators() {
    for key in ["a|b", "a | lag | b", "ann@example.com", "@a>b", "o'brien|x", "<=!"] {
        let world = build_world(key);
        assert_eq!(build_facts(&world).evaluate_condition(&format!("key = '{key}' & lag")), Ok(true), "{key}");
    }
}

#[test]
fn move_terms_are_resolved_by_the_caller() {
    let (world, moves) = (build_world("a"), ["pause", "resume", "grow"]);
    for (text, expected) in [
        ("@pause", true),
        ("!@pause", false),
        ("@salt", false),
        ("@pause>resume", false),
        ("!@pause>resume", true),
        ("@resume>pause", true),
        ("@grow>salt", true),
        ("@salt>other", false),
        ("@salt & lag | @grow & !moved", true),
    ] {
        let find_last_move = |id: &str| moves.iter().rposition(|&made| made == id);
        let actual = Condition::parse(text).unwrap().evaluate_with_moves(&build_facts(&world), find_last_move);
        assert_eq!(actual, Ok(expected), "{text}");
    }
}

#[test]
fn invalid_term_is_reported_even_if_it_cannot_change_the_result() {
    let world = build_world("a");
    let evaluate = |condition| build_facts(&world).evaluate_condition(condition).unwrap_err();
    for condition in ["moved & fraud.lag", "lag | fraud.lag"] {
        assert_matches!(evaluate(condition), ConditionError::Fact(error) if error.name == "fraud.lag");
    }
    for condition in ["", "lag &", "| lag", "lag |", "1", "!lag > 1", "!!lag", "key = 'a&b'", "key = 'a' | kye = 'b'"] {
        assert_matches!(evaluate(condition), ConditionError::Fact(_), "{condition}");
    }
    assert_eq!(evaluate("lag => 1"), ConditionError::UnknownComparator("=>".into()));
    assert_eq!(evaluate("lag | @grow"), ConditionError::UnexpectedMove("grow".into()));
}

#[test]
fn template_substitutes_facts_after_parsing_markup() {
    let world = build_world("[`x`](#kafka)");
    let spans =
        render_template("[{key}](#followed) {lag|record|records}, `{moved}` {{[a]", &build_facts(&world)).unwrap();
    assert_eq!(
        spans.iter().map(|span| (&*span.text, span.tone)).collect::<Vec<_>>(),
        [("[`x`](#kafka)", Tone::Followed), (" 2 records, ", Tone::Plain), ("no", Tone::Code), (" {[a]", Tone::Plain)]
    );
}

#[test]
fn invalid_template_is_reported_with_the_bad_value() {
    let world = build_world("a");
    for (template, expected) in [
        ("a {lag", "expected `}` after “{lag”; write `{{` for a literal brace"),
        ("{stail}", "there is no fact called “stail”: expected a name that reference.html lists"),
        (
            "[a](#red)",
            "there is no tone called “red”; choose from strong, followed, accepted, rejected, database, kafka, search",
        ),
        (&"a".repeat(2_001), "2,001 is past the limit of 2,000 bytes in a caption"),
    ] {
        assert_eq!(render_template(template, &build_facts(&world)).unwrap_err().to_string(), expected);
    }
}
