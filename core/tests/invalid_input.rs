//! The error for each invalid scenario names the field, the bad value and what was expected.

use partition_lab_core::input::parse_integer;
use partition_lab_core::story::{Exercise, Story};
use partition_lab_core::{Command, Scenario, limits, simulate};

const WHOLE_NUMBER: &str = "expected a whole number from 0 to 4,294,967,295";

/// Returns the error from simulating `text` and then running it as a story.
fn get_story_error(text: &str) -> String {
    let result = Scenario::from_json(text).and_then(|scenario| simulate(&scenario).and_then(|_| Story::new(scenario)));
    result.unwrap_err().to_string()
}

/// Compares the whole message, or only its start if `expected` ends in `…`, which stands for a long list of names.
#[track_caller]
fn assert_message(actual: &str, expected: &str) {
    match expected.strip_suffix('…') {
        Some(prefix) => assert!(actual.starts_with(prefix), "expected {expected:?}, got {actual:?}"),
        None => assert_eq!(actual, expected),
    }
}

#[track_caller]
fn assert_story_error(fields: &str, expected: &str) {
    assert_message(&get_story_error(&format!(r#"{{ "version": 1, {fields} }}"#)), expected);
}

#[track_caller]
fn assert_command_error(command: &str, expected: &str) {
    assert_story_error(&format!(r#""partitions": 6, "commands": [{{ "op": "drain" }}, {command}]"#), expected);
}

#[track_caller]
fn assert_exercise_error(fields: &str, expected: &str) {
    let result = Scenario::from_json(&format!(r#"{{ "version": 1, "partitions": 3, {fields} }}"#));
    assert_message(&result.and_then(Exercise::new).unwrap_err().to_string(), expected);
}

#[test]
fn invalid_partition_count_is_reported() {
    for (count, expected) in [
        ("0", "expected at least 1 partition, got 0"),
        ("-1", &format!("found integer `-1`, {WHOLE_NUMBER}")),
        ("1.5", &format!("found floating point `1.5`, {WHOLE_NUMBER}")),
        (r#""abc""#, &format!(r#"found string "abc", {WHOLE_NUMBER}"#)),
        ("10001", "10,001 is past the limit of 10,000 partitions"),
        ("257", "257 is past the limit of 256 partitions in a drawn simulation"),
    ] {
        assert_story_error(&format!(r#""partitions": {count}"#), &format!("partitions: {expected}"));
    }
    assert_story_error(
        r#""commands": []"#,
        "partitions: expected a partition count or a list of `topics`, got neither",
    );
}

#[test]
fn invalid_name_or_field_is_reported() {
    for (fields, expected) in [
        (r#""partitions": 6, "client": "go""#, "client: there is no client called “go”; choose from java, …"),
        (r#""partitons": 6"#, "partitons: unknown field `partitons`, expected one of `$schema`, `version`, …"),
        (
            r#""partitions": 6, "topics": [{ "name": "a", "partitions": 1 }]"#,
            "partitions: this scenario lists `topics`, so set it on each of those",
        ),
        (r#""partitions": 6, "sinks": [{}, {}]"#, "sinks[1].name: expected a name that is not in use, got “search”"),
        (
            r#""brokers": 2, "topics": [{ "name": "a", "partitions": 1, "replicationFactor": 3 }]"#,
            "topics[0].replicationFactor: expected 1 to 2, the number of brokers, got 3",
        ),
    ] {
        assert_story_error(fields, expected);
    }
}

#[test]
fn invalid_document_is_reported() {
    for (text, expected) in [
        (r#"{ "version": 2, "shards": 6 }"#, "version: this release reads scenario version 1, not 2"),
        (r#"{"version":1,"#, "this is not valid JSON: EOF while parsing an object at line 1 column 13"),
        ("[]", "expected an object, got []"),
    ] {
        assert_eq!(get_story_error(text), expected);
    }
}

#[test]
fn invalid_command_is_reported() {
    for (command, expected) in [
        (r#"{ "op": "shrink" }"#, "commands[1]: there is no op called “shrink”; choose from write, delete, …"),
        (r#"{ "op": 2 }"#, "commands[1].op: found integer `2`, expected a string"),
        (r#"{ "to": 7 }"#, "commands[1]: missing field `op`"),
        (
            r#"{ "op": "write" }"#,
            "commands[1].key: expected a key, or an `entity` for a record with no key, got neither",
        ),
        (
            r#"{ "op": "write", "key": "a", "topic": "b" }"#,
            "commands[1].topic: there is no topic called “b”; choose from listings",
        ),
        (
            r#"{ "op": "rounds", "keys": 5, "count": 1, "deleteEvery": 0 }"#,
            "commands[1].deleteEvery: expected at least 1, got 0",
        ),
        (
            r#"{ "op": "grow", "to": 3 }"#,
            "commands[1]: Kafka can only add partitions. It answers: “The topic listings currently has 6 partition(s); 3 would not be an increase.”",
        ),
        (
            r#"{ "op": "grow", "to": 6 }"#,
            "commands[1]: Kafka can only add partitions. It answers: “Topic already has 6 partition(s).”",
        ),
    ] {
        assert_command_error(command, expected);
    }
}

#[test]
fn invalid_command_field_has_the_same_error_before_and_after_op() {
    for (op, field, expected) in [
        ("drain", r#""al": true"#, "al: unknown field `al`, expected one of `sink`, `order`, …"),
        ("drain", r#""order": 2"#, "order: expected a name in quotes, got 2"),
        ("grow", r#""to": 7.5"#, &format!("to: found floating point `7.5`, {WHOLE_NUMBER}")),
        ("merge", r#""ranges": [1]"#, "ranges: expected an array of length 2, got [1]"),
        ("merge", r#""ranges": [1, 2, 3]"#, "ranges: expected a shorter list, got [1,2,3]"),
        ("merge", r#""ranges": [1, -2]"#, &format!("ranges[1]: found integer `-2`, {WHOLE_NUMBER}")),
        (
            "setRanges",
            r#""policy": { "windowMs": -1 }"#,
            &format!("policy.windowMs: found integer `-1`, {WHOLE_NUMBER}"),
        ),
    ] {
        for command in [format!(r#"{{ "op": "{op}", {field} }}"#), format!(r#"{{ {field}, "op": "{op}" }}"#)] {
            assert_command_error(&command, &format!("commands[1].{expected}"));
        }
    }
}

#[test]
fn every_op_names_an_unknown_field() {
    for op in Command::OPS {
        assert_command_error(
            &format!(r#"{{ "op": "{op}", "other": 1 }}"#),
            "commands[1].other: unknown field `other`, …",
        );
    }
}

#[test]
fn record_limit_is_checked_before_any_record_is_produced() {
    let text = r#"{ "version": 1, "partitions": 6, "commands": [
        { "op": "rounds", "keys": 1000, "count": 10000 }, { "op": "write", "key": "one-more" } ] }"#;
    let problem = Scenario::from_json(text).unwrap_err();
    assert_eq!(problem.to_string(), "commands: 10,000,001 is past the limit of 10,000,000 records in a scenario");
}

#[test]
fn invalid_step_is_reported() {
    for (fields, expected) in [
        (r#""name": "3""#, "name: expected a name that is not empty, a number or “start”, got “3”"),
        (r#""name": "a", "after": "a""#, r#"after: cycle detected: "a" -> "a""#),
        (
            r#""name": "a", "say": [{ "text": "{stail}" }]"#,
            "say: there is no fact called “stail”: expected a name that reference.html lists",
        ),
        (
            r#""name": "a", "say": [{ "text": "[x](#red)" }]"#,
            "say: there is no tone called “red”; choose from strong, …",
        ),
        (
            r#""name": "a", "say": [{ "if": "moved", "text": "x" }]"#,
            "say: expected no `if` on the last wording, so that one always applies, got “moved”",
        ),
        (
            r#""name": "a", "say": [{ "if": "stale => 1", "text": "x" }, { "text": "y" }]"#,
            "say: “=>” is not a comparison; use <, <=, =, !=, >= or >",
        ),
    ] {
        assert_story_error(
            &format!(r#""partitions": 6, "steps": [{{ "title": "T", {fields} }}]"#),
            &format!("steps[0].{expected}"),
        );
    }
}

#[test]
fn invalid_group_is_reported() {
    for (groups, expected) in [
        (
            r#"[{ "assignor": "sticky" }]"#,
            "groups[0].assignor: unknown value `sticky`, expected one of `range`, `round-robin`, `cooperative-sticky`",
        ),
        (r#"[{ "assignor": 2 }]"#, "groups[0].assignor: expected a name in quotes, got 2"),
        (r#"[{ "consumers": 301 }]"#, "groups[0].consumers: 301 is past the limit of 300 consumers in a group"),
        (r#"[{ "sink": "join" }]"#, "groups[0].topics: expected 2 topics for a join, got 1"),
        ("[{}, {}]", "groups[1].name: expected a name that is not in use, got “app”"),
        ("[[]]", "groups[0]: expected an object, got []"),
        ("{}", "groups: found map, expected a list"),
    ] {
        assert_exercise_error(&format!(r#""groups": {groups}"#), expected);
    }
}

#[test]
fn invalid_exercise_is_reported() {
    for (fields, expected) in [
        (r#""partitions": 4"#, "duplicate field `partitions`"),
        (r#""brokers": 10"#, "brokers: 10 is past the limit of 9 brokers"),
        (r#""commands": [{ "op": "join" }]"#, "commands[0]: there is no consumer group yet; add one first"),
        (
            r#""commands": [{ "op": "crashBroker", "broker": 1 }]"#,
            "commands[0]: this scenario has no brokers; give it `brokers`, such as 3",
        ),
        (r#""commands": [{ "op": "traffic", "rate": 1, "keys": 1 }]"#, "commands[0]: missing field `seconds`"),
        (
            r#""commands": [{ "op": "grow", "to": 257 }]"#,
            "commands[0]: 257 is past the limit of 256 partitions in a drawn simulation",
        ),
        (
            r#""brokers": 2, "commands": [{ "op": "stallBroker", "broker": 0 }]"#,
            "commands[0].broker: expected 1 to 2, got 0",
        ),
        (
            r#""groups": [{}], "commands": [{ "op": "leave", "member": "Q" }]"#,
            "commands[0].member: there is no consumer called “Q”; choose from A",
        ),
        (
            r#""tasks": [{ "name": "t", "text": "T", "when": "idel" }]"#,
            "tasks[0].when: there is no fact called “idel”: expected a name that reference.html lists",
        ),
        (
            r#""meters": [{ "fact": "x", "label": "X" }]"#,
            "meters[0].fact: there is no fact called “x”: expected a name that reference.html lists",
        ),
    ] {
        assert_exercise_error(fields, expected);
    }
}

#[test]
fn integer_may_contain_only_thousands_separators() {
    let parse_rate = |text| parse_integer("rate", text, 1, limits::KEYS).ok();
    assert_eq!(["500000", " 500,000 ", "1,000,000"].map(parse_rate), [Some(500_000), Some(500_000), Some(1_000_000)]);
    assert_eq!(["1,5", "50,00", ",500", "500,", "0,500", "1.000"].map(parse_rate), [None; 6]);
}
