//! For 1,000 seeds of each drill, exactly one option is correct, and the simulator agrees with it.
//!
//! Each oracle uses only the drill's text and scenario, never its computed answer.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use partition_lab_core::consumer::Member;
use partition_lab_core::kafka::{Offset, Record};
use partition_lab_core::practice::drill::DrillKind;
use partition_lab_core::scenario::Consume;
use partition_lab_core::simulation::{Event, TraceOptions};
use partition_lab_core::sink::IndexOutcome;
use partition_lab_core::story::Story;
use partition_lab_core::text::Drill;
use partition_lab_core::{Client, Command, Scenario, World};
use serde_json::json;

const WATCH: TraceOptions = TraceOptions { record_events: 8, samples: false, history: false };

/// `create_oracle` returns a predicate that holds for the text of the correct option.
fn check_drills(kind: DrillKind, mut create_oracle: impl FnMut(&Drill) -> Box<dyn Fn(&str) -> bool>) {
    let (mut questions, mut correct_indexes) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..1000 {
        let drill = Drill::new(kind, seed);
        let (is_answer, context) = (create_oracle(&drill), format!("seed {seed}: {}", drill.context));
        assert_eq!(drill.options.iter().filter(|option| option.is_correct).count(), 1, "{context}");
        for option in &drill.options {
            assert_eq!(option.is_correct, is_answer(&option.text), "{}, {context}", option.text);
            assert_eq!(
                drill.options.iter().filter(|other| other.explanation == option.explanation).count(),
                1,
                "{context}"
            );
        }
        assert!(drill.options.len() >= 3 && !drill.solution.is_empty(), "{context}");
        correct_indexes.insert(drill.options.iter().position(|option| option.is_correct));
        questions.insert(format!("{} {:?}", drill.context, drill.logs));
    }
    assert!(questions.len() >= 50 && correct_indexes.len() >= 3, "{} questions", questions.len());
}

/// Returns the world after the first `step_count` steps of a drill's scenario.
fn run_steps(drill: &Drill, step_count: usize) -> World {
    let mut world = World::new(&drill.scenario, WATCH).unwrap();
    let steps = drill.scenario.steps.iter().take(step_count).flat_map(|step| &step.commands);
    for command in drill.scenario.commands.iter().chain(steps) {
        world.apply(command).unwrap();
    }
    world
}

fn run_all_steps(drill: &Drill) -> World {
    run_steps(drill, usize::MAX)
}

fn extract_numbers(text: &str) -> Vec<u64> {
    text.replace(",0", "0")
        .split(|character: char| !character.is_ascii_digit())
        .filter_map(|word| word.parse().ok())
        .collect()
}

fn match_numbers(expected: Vec<u64>) -> Box<dyn Fn(&str) -> bool> {
    Box::new(move |text| extract_numbers(text) == expected)
}

#[test]
fn placement_matches_the_simulator() {
    check_drills(DrillKind::Placement, |drill| {
        let hash = Client::Java.hash(drill.scenario.follow.as_deref().map(str::as_bytes)).unwrap();
        assert!(hash < 1000 && drill.context.ends_with(&format!(" {hash}.")));
        match_numbers(vec![run_all_steps(drill).followed_trace().latest.unwrap().partition.into()])
    });
}

/// The share of keys that the simulator moves, with one key for each remainder by `from × to`, so that it is exact.
fn simulate_moved_percent(from: u32, to: u32, hashes: &[u32]) -> u64 {
    let keys: BTreeMap<_, _> = hashes.iter().enumerate().map(|(key, hash)| (hash % (from * to), key)).collect();
    assert_eq!(keys.len() as u32, from * to);
    let mut world = World::new(&Scenario::new(from, vec![]), WATCH).unwrap();
    let write_all = |world: &mut World| -> Vec<u32> {
        let write = |key: &usize| match world.apply(&Command::write(&key.to_string())).unwrap()[0] {
            Event::Produced(production) => production.partition,
            ref event => panic!("expected a produced event, got {event:?}"),
        };
        keys.values().map(write).collect()
    };
    let before = write_all(&mut world);
    world.apply(&Command::grow(to)).unwrap();
    let moved = write_all(&mut world).iter().zip(before).filter(|(after, before)| *after != before).count();
    (moved as f64 * 100.0 / keys.len() as f64).round() as u64
}

#[test]
fn movement_matches_the_simulator() {
    let hashes: Vec<_> = (0..8000).map(|key| Client::Java.hash(Some(key.to_string().as_bytes())).unwrap()).collect();
    let mut cache = BTreeMap::new();
    check_drills(DrillKind::Movement, |drill| {
        let [from, to] = extract_numbers(&drill.context)[..] else { panic!("{}", drill.context) };
        match_numbers(vec![
            *cache.entry((from, to)).or_insert_with(|| simulate_moved_percent(from as u32, to as u32, &hashes)),
        ])
    });
}

#[test]
fn version_matches_the_simulator() {
    check_drills(DrillKind::Version, |drill| {
        let answer = run_all_steps(drill).followed_trace().delivery.unwrap().response;
        let expected = match answer.outcome {
            IndexOutcome::Conflict => "Refuses it, as a version conflict".into(),
            _ => format!("Accepts it, as version {}", answer.stored),
        };
        Box::new(move |text| text == expected)
    });
}

/// Whether some choice of partition at each turn makes the simulator deliver `order`.
fn can_deliver(world: &World, order: &[&str]) -> bool {
    let Some((first, rest)) = order.split_first() else { return true };
    (0..world.topics()[0].partitions()).any(|partition| {
        let mut world = world.clone();
        let read = Consume { partition: Some(partition), limit: Some(1), ..Consume::default() };
        let events = world.apply(&Command::Consume(read)).unwrap();
        let is_first = |event: &Event| match event {
            Event::Consumed { consumed, .. } => world.names().get(consumed.record.entity) == *first,
            _ => false,
        };
        events.iter().any(is_first) && can_deliver(&world, rest)
    })
}

#[test]
fn order_matches_the_simulator() {
    check_drills(DrillKind::Order, |drill| {
        let (world, asks_for_impossible) = (run_steps(drill, 1), drill.question.contains("never"));
        Box::new(move |text| can_deliver(&world, &text.split(' ').collect::<Vec<_>>()) != asks_for_impossible)
    });
}

#[test]
fn compaction_matches_the_simulator() {
    let list_records = |world: &World| -> Vec<String> {
        let records = world.cluster().partitions(0).flat_map(|(_, log)| log.read(Offset(0)));
        let format_value = |record: &Record| world.values().get(record.sequence).map(String::from);
        let format_tombstone = |record: &Record| format!("{}=null", world.names().get(record.entity));
        records.map(|(_, record)| format_value(record).unwrap_or_else(|| format_tombstone(record))).collect()
    };
    check_drills(DrillKind::Compaction, |drill| {
        let drawn: Vec<_> = drill.logs.concat();
        assert_eq!(drawn, list_records(&run_steps(drill, 2)));
        let expected = list_records(&run_all_steps(drill));
        Box::new(move |text| text.split('`').skip(1).step_by(2).eq(&expected))
    });
}

#[test]
fn ownership_matches_the_simulator() {
    check_drills(DrillKind::Ownership, |drill| {
        let world = run_all_steps(drill);
        let is_asked = |member: &&Member| drill.question.contains(&format!(" {} ", member.name));
        let owned = &world.groups()[0].members.iter().find(is_asked).unwrap().owned;
        let owned: Vec<_> = owned.iter().map(|&(_, partition)| u64::from(partition)).collect();
        Box::new(move |text| !text.starts_with("All") && extract_numbers(text) == owned)
    });
}

#[test]
fn idle_matches_the_simulator() {
    check_drills(DrillKind::Idle, |drill| {
        let world = run_all_steps(drill);
        let members = &world.groups()[0].members;
        assert_eq!(members.len() as u64, extract_numbers(&drill.context)[0]);
        match_numbers(vec![members.iter().filter(|member| member.owned.is_empty()).count() as u64])
    });
}

#[test]
fn failover_matches_the_simulator() {
    let mut outcomes = BTreeSet::new();
    check_drills(DrillKind::Failover, |drill| {
        let (world, sent) = (run_all_steps(drill), extract_numbers(&drill.question)[0]);
        let (tally, online) = (
            world.cluster().replication().unwrap().metrics,
            world.cluster().replica_sets().all(|set| set.leader.is_some()),
        );
        let stored = world.cluster().end_offsets(0)[0];
        let outcome = match () {
            () if tally.failed == sent => "refused",
            () if tally.lost_acknowledged == sent => "acknowledged, and are lost",
            () if tally.lost == sent && tally.acknowledged == 0 => "never acknowledged",
            () if stored == sent && !online => "offline",
            () if stored == sent => "safe",
            () => panic!("{tally:?}"),
        };
        outcomes.insert(outcome);
        Box::new(move |text| text.contains(outcome))
    });
    assert_eq!(outcomes.len(), 5);
}

/// Whether lag after 3 s at rate `peak` is no higher than after 1 s, with one consumer for each of `partitions`.
fn is_lag_bounded(partitions: u64, peak: u64, speed: u64) -> bool {
    let mut world = support::run_scenario(json!({
        "version": 1, "partitions": partitions, "client": "kafkajs",
        "groups": [{ "consumers": partitions, "speed": speed, "commit": "each" }],
    }));
    let second =
        support::parse_command(json!({ "op": "traffic", "seconds": 1, "rate": peak, "keys": 1, "keyless": true }));
    let lags =
        [(); 3].map(|()| world.apply(&second).map(|_| world.groups()[0].summarize_lag(world.cluster()).total).unwrap());
    lags[2] <= lags[0]
}

#[test]
fn sizing_matches_the_simulator() {
    let mut cache = BTreeMap::new();
    check_drills(DrillKind::Sizing, |drill| {
        let [_, _, peak, _, speed] = extract_numbers(&drill.context)[..] else { panic!("{}", drill.context) };
        match_numbers(vec![
            *cache
                .entry((peak, speed))
                .or_insert_with(|| (1..).find(|&count| is_lag_bounded(count, peak, speed)).unwrap()),
        ])
    });
}

#[test]
fn every_scenario_is_a_valid_story() {
    for kind in DrillKind::ALL {
        for seed in 0..20 {
            let text = serde_json::to_string(&Drill::new(kind, seed).scenario).unwrap();
            let story = Scenario::from_json(&text).and_then(Story::new);
            assert!(story.is_ok_and(|story| story.steps().len() > 1), "{} {seed}: {text}", kind.name());
        }
    }
}

#[test]
fn an_unknown_kind_lists_the_valid_names() {
    let problem = "placment".parse::<DrillKind>().unwrap_err().to_string();
    assert!(problem.starts_with("there is no drill called “placment”; choose from placement, "), "{problem}");
}
