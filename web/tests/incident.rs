//! The incident's story: its transcript, and the correctness of its text and its scene for any settings.

#[path = "incident/expected.rs"]
mod expected;
#[path = "incident/oracle.rs"]
mod oracle;

use std::cell::RefCell;
use std::collections::BTreeSet;

use partition_lab_core::scene::{Content, Playback};
use partition_lab_core::simulation::{EventSink, Position, TimedEvent};
use partition_lab_core::sink::Index;
use partition_lab_core::story::{Retarget, Story};
use partition_lab_core::template::to_plain_text;
use partition_lab_core::{Client, Command, Event, Scenario, World};
use partition_lab_web::figures::incident;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use self::expected::{ExpectedStep, Settings, TrafficKeys, list_expected_steps};
use self::oracle::{Change, Oracle};

/// The steps whose caption shares its space with buttons or a slider.
const STEPS_WITH_CONTROLS: [&str; 5] = ["running", "resize", "moved", "evidence", "wait"];

/// Collects the key of each produced record.
struct KeyCollector(Vec<String>);

impl EventSink for KeyCollector {
    fn on_events(&mut self, events: &[TimedEvent], _: Position, world: &World) {
        for event in events {
            if let Event::Produced(produced) = event.kind {
                self.0.push(world.names().get(produced.record.entity).into());
            }
        }
    }
}

fn create_settings(from: u32, to: u32, client: &str, key: &str) -> Settings {
    Settings { from, to, client: serde_json::from_value(client.into()).unwrap(), key: key.into() }
}

fn open_story(&Settings { from, to, client, ref key }: &Settings) -> Story {
    let retarget = Retarget { from: Some(from), to: Some(to), client: Some(client), key: Some(key.clone()) };
    Story::new(retarget.apply(&incident::scenario().unwrap()).unwrap()).unwrap()
}

/// Returns the keys that the `traffic` command of `step` writes. They are all that the oracle takes from the run.
fn read_traffic_keys(story: &mut Story, step: &str) -> Vec<String> {
    let step_index = story.find_step("step", step).unwrap();
    let commands = &story.scenario().steps[step_index].commands;
    let command_index = story.steps()[step_index].interval.start
        + commands.iter().position(|command| matches!(command, Command::Traffic(_))).unwrap();
    let mut collector = KeyCollector(Vec::new());
    story.timeline_mut().stream_events(command_index..command_index + 1, u64::MAX, &mut collector);
    assert!(!collector.0.is_empty(), "step {step} has no traffic");
    collector.0
}

/// Checks every step of the story for `settings`, and returns the expected steps.
fn check_story(settings: &Settings) -> Vec<ExpectedStep> {
    let mut story = open_story(settings);
    let [running, mystery, prevent] = ["running", "mystery", "prevent"].map(|step| read_traffic_keys(&mut story, step));
    let expected_steps = list_expected_steps(settings, &TrafficKeys { running, mystery, prevent });
    assert_eq!(story.steps().len(), expected_steps.len());
    for (step_index, expected) in expected_steps.iter().enumerate() {
        check_text(&story, step_index, expected, settings);
        check_scene(&mut story, step_index, expected, settings);
        let world = story.seek_to_step(step_index);
        assert!(world.now_ms() <= Index::DEFAULT_GC_DELETES_MS, "a delete marker can expire in {}", expected.name);
        if expected.name == "compaction" {
            check_compacted_logs(world, [&expected_steps[step_index - 1].oracle, &expected.oracle]);
        }
    }
    expected_steps
}

fn check_text(story: &Story, step_index: usize, expected: &ExpectedStep, settings: &Settings) {
    let step = &story.steps()[step_index];
    let guesses: Vec<_> = step.guesses.iter().map(|guess| (&*guess.text, guess.is_correct)).collect();
    assert_eq!(story.scenario().steps[step_index].name, expected.name);
    assert_eq!(step.title, expected.title, "{settings:?}");
    assert_eq!(to_plain_text(&step.intro), expected.intro, "{settings:?}");
    assert_eq!(to_plain_text(&step.caption), expected.caption, "{settings:?}");
    assert_eq!(step.action, expected.action, "{settings:?}");
    assert_eq!(guesses, expected.guesses, "{settings:?}");
    assert!(guesses.is_empty() || guesses.iter().filter(|(_, is_correct)| *is_correct).count() == 1, "{settings:?}");

    let max_char_count = if STEPS_WITH_CONTROLS.contains(&expected.name) { 95 } else { 190 };
    for text in [&expected.intro, &expected.caption] {
        let char_count = text.replace(&settings.format_key(), "listing-42").chars().count();
        assert!(char_count <= max_char_count, "over {max_char_count} characters: {text}");
    }
}

/// Compares the scene with the oracle, from the time at which the caption replaces the intro.
fn check_scene(story: &mut Story, step_index: usize, expected: &ExpectedStep, settings: &Settings) {
    let (oracle, context) = (&expected.oracle, format!("step {} with {settings:?}", expected.name));
    let (playback, wrong_keys) = (Playback::new(story, step_index), oracle.list_wrong_keys());
    assert_eq!(story.steps()[step_index].wrong_count as usize, wrong_keys.len(), "{context}");
    for time_ms in [playback.outcome_ms(), playback.duration_ms()] {
        let scene = playback.sample(time_ms);
        let end_offsets: Vec<_> = scene.topics[0].partitions.iter().map(|partition| partition.end_offset).collect();
        assert_eq!(end_offsets, oracle.end_offsets, "{context}");

        let index = scene.index.unwrap();
        assert_eq!(index.wrong_count as usize, wrong_keys.len(), "{context}");
        assert_eq!(index.row_count as usize, oracle.rows.len(), "{context}");
        assert_eq!((index.lag, index.failed_write_count), (0, 0), "{context}");
        let drawn_wrong_keys = (playback.keys().iter().zip(&index.documents))
            .filter(|(_, document)| document.health.unwrap().is_wrong())
            .map(|(key, _)| key.name.as_str());
        assert_eq!(BTreeSet::from_iter(drawn_wrong_keys), BTreeSet::from_iter(wrong_keys.clone()), "{context}");

        let content = &index.documents[0].content;
        match oracle.index.get(&settings.key).map(|record| record.change) {
            None => assert_eq!(*content, Content::Absent, "{context}"),
            Some(Change::Delete) => assert_eq!(*content, Content::Deleted, "{context}"),
            Some(Change::Price(price)) => assert_eq!(*content, Content::Value(format!("€{price}")), "{context}"),
            Some(Change::Edit) => assert!(matches!(content, Content::Value(_)), "{context}"),
        }
    }
}

/// Checks that the logs hold only each key's newest record from before the step and from after it, at their offsets.
fn check_compacted_logs(world: &World, oracles: [&Oracle; 2]) {
    let rows = oracles.into_iter().flat_map(|oracle| &oracle.rows);
    let expected: BTreeSet<_> = rows.map(|(key, record)| (key.as_str(), record.partition, record.offset)).collect();
    let records = (0..).zip(world.cluster().partitions(0)).flat_map(|(partition, (_, log))| {
        log.read(log.start()).map(move |(offset, record)| (world.names().get(record.entity), partition, offset.0))
    });
    assert_eq!(records.collect::<BTreeSet<_>>(), expected);
}

fn generate_settings() -> impl Strategy<Value = Settings> {
    let counts = prop_oneof![
        (1..=12u32, 1..=4u32).prop_map(|(from, added_count)| (from, from + added_count)),
        (1..=51u32, 2..=5u32).prop_map(|(from, factor)| (from, from * factor)),
        (1..=255u32).prop_flat_map(|from| (Just(from), from + 1..=256)),
    ];
    let keys = prop_oneof![
        // Other commands also write these keys, and delete the multiples of 10.
        (0..23).prop_map(|number| format!("listing-{number}")),
        select(&["listing-0", "listing-10", "listing-20"][..]).prop_map(String::from),
        (select(&["sku-", "{key}[x](#followed)`", "é", "a-key-that-is-too-long-to-show-in-a-caption-"][..]), 0..1000)
            .prop_map(|(prefix, number)| format!("{prefix}{number}")),
    ];
    (counts, select(&Client::ALL[..]), keys).prop_map(|((from, to), client, key)| Settings { from, to, client, key })
}

#[test]
fn bundled_scenario_equals_the_scenario_file() {
    let file = Scenario::from_json(include_str!("../content/scenarios/incident.json")).unwrap();
    assert_eq!(incident::scenario().unwrap(), file);
}

/// Run with `INSTA_UPDATE=always` to rewrite the file, and review the diff.
#[test]
fn story_matches_its_transcript() {
    let story = Story::new(incident::scenario().unwrap()).unwrap();
    let transcript: String =
        story.steps().iter().map(|step| format!("# {}\n{}\n\n", step.title, to_plain_text(&step.caption))).collect();
    insta::with_settings!({
        snapshot_path => "../../tests/transcripts", prepend_module_to_snapshot => false, omit_expression => true
    }, {
        insta::assert_snapshot!("incident", transcript);
    });
}

#[test]
fn step_names_of_version_0_2_resolve_in_order() {
    let names = "mystery pipeline key offset race race-lost versions compaction tombstone busy resize moved new-home \
                 refused delete silence evidence plot crowd scale wait repair prevent day-one yours";
    let story = Story::new(incident::scenario().unwrap()).unwrap();
    let step_indices: Vec<_> = names.split(' ').map(|name| story.find_step("step", name).unwrap()).collect();
    assert_eq!(step_indices.len(), 25);
    assert!(step_indices.is_sorted(), "{step_indices:?}");
}

#[test]
fn every_step_is_true_for_any_settings_and_every_wording_is_reached() {
    let reached_wordings = RefCell::new(BTreeSet::new());
    let check_settings = |settings: Settings| {
        let steps = check_story(&settings);
        reached_wordings.borrow_mut().extend(steps.iter().map(|step| (step.name, step.wording_index)));
    };
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 96,
        max_shrink_iters: 32,
        ..Default::default()
    };
    let result = TestRunner::new(config).run(&generate_settings(), |settings| {
        check_settings(settings);
        Ok(())
    });
    result.unwrap();
    for (from, to) in [(6, 24), (1, 2), (1, 256), (255, 256)] {
        check_settings(create_settings(from, to, "java", "listing-42"));
    }

    let scenario = incident::scenario().unwrap();
    let wordings = scenario.steps.iter().flat_map(|step| (0..step.say.len()).map(|index| (&*step.name, index)));
    assert_eq!(reached_wordings.into_inner(), wordings.collect(), "expected a run that reaches each `say` entry");
}

/// Checks the story for `settings`, and returns the caption of the step that a link to `step` opens.
fn check_linked_step(settings: &Settings, step: &str) -> String {
    check_story(settings).swap_remove(open_story(settings).find_step("step", step).unwrap()).caption
}

#[test]
fn a_key_that_moves_to_a_longer_log_is_not_reported_as_rejected() {
    let settings = create_settings(12, 18, "librdkafka", "order-3");
    assert!(check_linked_step(&settings, "refused").ends_with("so the write is accepted."));
    assert!(check_linked_step(&settings, "evidence").starts_with("They match."));
}

#[test]
fn a_lower_offset_is_reported_only_for_a_key_that_has_one() {
    // `listing-42` moves from partition 33 to partition 5, which is empty. `listing-20` stays in its partition.
    for (key, expected) in [("listing-42", "The key’s newest offset is below"), ("listing-20", "They match.")] {
        let caption = check_linked_step(&create_settings(48, 50, "java", key), "plot");
        assert!(caption.starts_with(expected), "{key}: {caption}");
    }
}
