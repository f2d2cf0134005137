//! Helpers that the test targets share.

#![allow(dead_code, reason = "each test target uses a subset")]

pub mod stories;
pub mod strategies;

use std::fs;
use std::path::{Path, PathBuf};
use std::vec::Vec;

use partition_lab_core::elastic::{Fault, POINTS};
use partition_lab_core::simulation::{ReportOptions, TraceOptions, simulate_with};
use partition_lab_core::story::Story;
use partition_lab_core::template::{Facts, Resize};
use partition_lab_core::{Client, Command, Report, Scenario, World};
use serde_json::Value;

/// The root directory of the repository.
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Reads the recorded results in `tests/vectors/{name}.json`.
pub fn read_vectors(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(format!("{ROOT}/tests/vectors/{name}.json")).unwrap()).unwrap()
}

/// Reads the scenario of the lesson figure called `name`.
pub fn read_lesson(name: &str) -> Scenario {
    let text = fs::read_to_string(format!("{ROOT}/web/content/scenarios/lessons/{name}.json")).unwrap();
    Scenario::from_json(&text).unwrap_or_else(|problem| panic!("{name}: {problem}"))
}

/// Returns the path of every scenario of the site, sorted.
pub fn list_scenario_files() -> Vec<PathBuf> {
    list_files(&Path::new(ROOT).join("web/content/scenarios"))
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect()
}

pub fn as_array(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn parse_scenario(json: Value) -> Scenario {
    Scenario::from_json(&json.to_string()).unwrap()
}

pub fn parse_command(json: Value) -> Command {
    serde_json::from_str(&json.to_string()).unwrap()
}

/// Runs a scenario, and returns its report with documents and events.
pub fn build_report(json: Value) -> Report {
    let scenario = parse_scenario(json);
    simulate_with(&scenario, &scenario.commands[..], ReportOptions { documents: true, events: true }).unwrap()
}

/// Returns the world after a scenario's commands.
pub fn run_scenario(json: Value) -> World {
    let scenario = parse_scenario(json);
    let mut world = World::new(&scenario, TraceOptions::default()).unwrap();
    for command in &scenario.commands {
        world.apply(command).unwrap();
    }
    world
}

/// Asserts each `&` term of `condition`. A failure lists the values of the facts in the term.
#[track_caller]
pub fn assert_condition(world: &World, condition: &str) {
    let facts = Facts::new(world, Resize::from_world(world), None);
    for term in condition.split('&') {
        let values: Vec<_> = term.split_whitespace().filter_map(|word| Some((word, facts.get(word).ok()?))).collect();
        assert!(facts.evaluate_condition(term).unwrap(), "`{}` is false: {values:?}", term.trim());
    }
}

pub fn evaluate_condition(world: &World, condition: &str) -> bool {
    Facts::new(world, Resize::from_world(world), None).evaluate_condition(condition).unwrap()
}

/// Asserts each `(step, condition)` of `conditions` in the lesson figure called `name`.
#[track_caller]
pub fn assert_step_conditions(name: &str, conditions: &[(&str, &str)]) {
    let mut story = Story::new(read_lesson(name)).unwrap();
    for (step, condition) in conditions {
        println!("{name}, step {step}");
        assert_condition(story.seek_to_step(story.find_step("step", step).unwrap()), condition);
    }
}
