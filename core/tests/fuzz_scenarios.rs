//! Mutated copies of the site's scenarios, as files and as links. Each one runs or fails with a well-formed error, and
//! none panics. `FUZZ_RUNS` sets the number of copies of each scenario.

mod support;

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use partition_lab_core::error::{InvalidValue, UnknownName};
use partition_lab_core::input::JsonError;
use partition_lab_core::kafka::KeyEncodingError;
use partition_lab_core::limits::LimitError;
use partition_lab_core::scenario::{LinkError, UnsupportedVersion};
use partition_lab_core::scene::Playback;
use partition_lab_core::scene::panels::{self, Focus, Plot};
use partition_lab_core::story::{Exercise, Story};
use partition_lab_core::template::{ConditionError, FactError, TemplateError};
use partition_lab_core::text::{describe_command, describe_events};
use partition_lab_core::{CommandError, Problem, Scenario};
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use support::list_scenario_files;
use support::strategies::{check_property_with_seed, one_of};

/// The `Debug` names of the causes whose types are private, which `downcast_ref` cannot name.
const PRIVATE_CAUSES: &[&str] = &[
    "ElasticTopic",
    "IncompatibleState",
    "NoBrokers",
    "NoCheckpoint",
    "NoElasticTopic",
    "NoGroup",
    "NoLiveMember",
    "NoRangeReader",
    "ShorthandWithList",
    "StepCycle",
];
const RUST_TYPE_NAMES: &[&str] =
    &["u8", "u16", "u32", "u64", "usize", "i32", "i64", "f64", "struct", "enum", "variant", "Option", "Vec"];

#[derive(Clone, Debug)]
enum ArrayEdit {
    Remove(Index),
    Swap(Index, Index),
    Duplicate(Index, Index),
}

/// A change to one JSON value. The type of the value selects the field that applies, so that most copies deserialize.
#[derive(Clone, Debug)]
struct Mutation {
    target: Index,
    /// Restricts `target` to numbers.
    targets_number: bool,
    /// Another value of the scenario.
    source: Index,
    /// Replaces the target with `source`, whatever their types.
    ignores_type: bool,
    number: i64,
    /// The length to keep and a suffix. With `None`, a string is replaced with `source`.
    text_edit: Option<(Index, &'static str)>,
    array_edit: ArrayEdit,
}

prop_compose! {
    fn any_mutation()(
        (target, source) in any::<(Index, Index)>(),
        targets_number in any::<bool>(),
        ignores_type in weighted(1.0 / 12.0),
        number in one_of([0, 0, 1, 1, 2, 3, 7, 49, 256, 257, -1, i32::MIN.into(), u32::MAX.into(), i64::MAX]),
        text_edit in option::of((any::<Index>(), one_of(["", "{", "}", "[é](#", "`", "|", "&", "!", ">", "'", "..", "\0"]))),
        array_edit in prop_oneof![
            any::<Index>().prop_map(ArrayEdit::Remove),
            any::<(Index, Index)>().prop_map(|(from, to)| ArrayEdit::Swap(from, to)),
            any::<(Index, Index)>().prop_map(|(from, to)| ArrayEdit::Duplicate(from, to)),
        ],
    ) -> Mutation {
        Mutation { target, targets_number, source, ignores_type, number, text_edit, array_edit }
    }
}

/// Returns the JSON pointer of every value inside `value`, whose own pointer is `parent`.
fn list_pointers(value: &Value, parent: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(name, child)| (format!("{parent}/{name}"), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, child)| (format!("{parent}/{index}"), child)).collect()
        }
        _ => Vec::new(),
    };
    children
        .into_iter()
        .flat_map(|(pointer, child)| list_pointers(child, &pointer).into_iter().chain([pointer]))
        .collect()
}

fn truncate_chars(text: &str, length: Index) -> String {
    text.chars().take(length.index(text.chars().count() + 1)).collect()
}

fn apply_mutation(scenario: &mut Value, mutation: Mutation) {
    let pointers = list_pointers(scenario, "");
    let numbers: Vec<_> =
        pointers.iter().filter(|pointer| scenario.pointer(pointer).unwrap().is_number()).cloned().collect();
    let targets = if mutation.targets_number && !numbers.is_empty() { &numbers } else { &pointers };
    let source = scenario.pointer(mutation.source.get::<String>(&pointers)).unwrap().clone();
    let value = scenario.pointer_mut(mutation.target.get::<String>(targets)).unwrap();
    match value {
        _ if mutation.ignores_type => *value = source,
        Value::Number(_) => *value = json!(mutation.number),
        Value::String(text) if let Some((length, suffix)) = mutation.text_edit => {
            *text = truncate_chars(text, length) + suffix
        }
        Value::Array(items) if !items.is_empty() => {
            let count = items.len();
            match mutation.array_edit {
                ArrayEdit::Remove(index) => drop(items.remove(index.index(count))),
                ArrayEdit::Swap(from, to) => items.swap(from.index(count), to.index(count)),
                ArrayEdit::Duplicate(from, to) => items.insert(to.index(count), items[from.index(count)].clone()),
            }
        }
        Value::Bool(flag) => *flag = !*flag,
        _ => *value = if source.is_string() { source } else { Value::Null },
    }
}

/// Overwrites one byte, if `corruption` gives its index and value.
fn corrupt_bytes(mut bytes: Vec<u8>, corruption: Option<(Index, u8)>) -> Vec<u8> {
    if let Some((index, byte)) = corruption
        && !bytes.is_empty()
    {
        *index.get_mut(&mut bytes) = byte;
    }
    bytes
}

/// Runs `text` as a story, and builds the scene of each step.
fn run_story(text: &str) -> Result<(), Problem> {
    let mut story = Story::new(Scenario::from_json(text)?)?;
    for index in 0..story.steps().len() {
        let playback = Playback::new(&mut story, index);
        let _ = [0, playback.duration_ms() / 2, playback.duration_ms()].map(|time_ms| playback.sample(time_ms));
    }
    Ok(())
}

/// Opens `link` as an exercise, runs every action, and builds the data of every panel.
fn run_exercise(link: &str) -> Result<(), Problem> {
    let mut exercise = Exercise::new(Scenario::from_link(link)?)?;
    for action in 0..exercise.actions().len() {
        let _ = exercise.run_action(action);
    }
    let (world, focus) = (exercise.world(), Focus::default());
    let _ = (panels::build_log_rows(world, 0, 0, &[], 7, 12), panels::compute_routings(world, 0));
    let _ = (panels::evaluate_default_meters(world, focus), panels::build_lag_bars(world, focus));
    let _ = (Plot::from_lag(world, focus), Plot::from_load(world, focus));
    for (command, events) in exercise.session().history(0) {
        let _ = (describe_command(command), describe_events(world, events, 3));
    }
    Ok(())
}

fn has_known_cause(problem: &Problem) -> bool {
    let (cause, debug_text) = (&problem.cause, format!("{:?}", problem.cause));
    cause.is::<InvalidValue>()
        || cause.is::<UnknownName>()
        || cause.is::<LimitError>()
        || cause.is::<JsonError>()
        || cause.is::<LinkError>()
        || cause.is::<UnsupportedVersion>()
        || cause.is::<CommandError>()
        || cause.is::<KeyEncodingError>()
        || cause.is::<TemplateError>()
        || cause.is::<ConditionError>()
        || cause.is::<FactError>()
        || PRIVATE_CAUSES.contains(&debug_text.split('(').next().unwrap())
}

/// Asserts that `problem` has a known cause, a path into `input`, and a message in JSON terms.
fn assert_well_formed(problem: &Problem, input: &[u8]) {
    assert!(has_known_cause(problem), "unknown cause: {problem:?}");
    let Ok(json) = serde_json::from_slice::<Value>(input) else {
        let is_syntax_error = matches!(problem.cause.downcast_ref(), Some(JsonError::Syntax(_)));
        assert!(problem.path.is_empty() && (is_syntax_error || problem.cause.is::<LinkError>()), "{problem:?}");
        return;
    };
    // The path of a missing field resolves only as far as its parent.
    let pointer = format!("/{}", problem.path.replace(['.', '['], "/").replace(']', ""));
    let parent = pointer.rsplit_once('/').unwrap().0;
    let is_missing_field = !problem.path.ends_with(']') && json.pointer(parent).is_some_and(Value::is_object);
    assert!(json.pointer(&pointer).is_some() || is_missing_field, "the path is not in the input: {problem}");

    let message = problem.cause.to_string();
    let mut words = message.split(|character: char| !character.is_alphanumeric());
    assert!(!words.any(|word| RUST_TYPE_NAMES.contains(&word)), "the message has a Rust type name: {problem}");
    assert!(!message.contains(" at line "), "the message has a line number: {problem}");
}

#[test]
fn mutated_scenario_runs_or_fails_with_a_well_formed_error() {
    let run_count = std::env::var("FUZZ_RUNS").map_or(12, |count| count.parse().unwrap());
    let any_corruption = || option::weighted(0.125, any::<(Index, u8)>());
    let mut counts = [(0, 0); 2];
    for (seed, path) in (0..).zip(list_scenario_files()) {
        println!("{}", path.display());
        let original: Value = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let strategy =
            (vec(any_mutation(), 1..=2), option::weighted(0.1, any::<Index>()), [any_corruption(), any_corruption()]);
        check_property_with_seed(seed, run_count, strategy, |(mutations, length, corruptions)| {
            let mut scenario = original.clone();
            for mutation in mutations {
                apply_mutation(&mut scenario, mutation);
            }
            let text = scenario.to_string();
            let text = length.map(|length| truncate_chars(&text, length)).unwrap_or(text);
            let link_bytes = corrupt_bytes(text.clone().into(), corruptions[0]);
            let link = URL_SAFE_NO_PAD.encode(corrupt_bytes(compress_to_vec_zlib(&link_bytes, 1), corruptions[1]));

            let results = [(run_story(&text), text.as_bytes()), (run_exercise(&link), &link_bytes)];
            for ((result, input), (success_count, failure_count)) in results.into_iter().zip(&mut counts) {
                *(if result.is_ok() { success_count } else { failure_count }) += 1;
                if let Err(problem) = result {
                    assert_well_formed(&problem, input);
                }
            }
        });
    }
    for (success_count, failure_count) in counts {
        let is_balanced = success_count * 8 > failure_count && failure_count * 8 > success_count;
        assert!(is_balanced, "expected a ratio below 8, got {success_count} successes and {failure_count} failures");
    }
}
