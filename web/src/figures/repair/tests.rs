//! Checks the content files against the core's fixes and steps, and every caption and verdict against its run.

mod oracle;

use std::cell::RefCell;
use std::collections::BTreeSet;

use partition_lab_core::experiment::{ExperimentRunner, Fix, Stress, StressSet, TrialStepKind};
use partition_lab_core::story::Story;
use partition_lab_core::template::to_plain_text;
use partition_lab_core::{Client, Scenario, simulate};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{RngSeed, TestCaseResult, TestRunner};

use self::oracle::{list_true_sentences, list_true_verdict_sentences};
use super::content::{FIXES, STORY, build_story, get_fix_text};

/// Captions aim for 150 characters. Two versions with an epoch, or two timestamps, take a few more.
const MAX_CAPTION_CHARS: usize = 170;

/// The wordings of `TrialVerdict::label` and `format_verdict_reason`.
const VERDICT_WORDINGS: [&str; 14] = [
    "Verdict: repairs.",
    "Verdict: prevents.",
    "Verdict: conditional.",
    "Verdict: trap.",
    "Verdict: trap under lag.",
    "Verdict: fails here.",
    "Verdict: passes here.",
    "Even without stress it leaves",
    "wrong in this run, and none without stress.",
    "Verdict: trap. It leaves {count} wrong in this run, and {count} without stress.",
    "but it fails without stress.",
    "or under any one stress",
    "but it fails with {stresses} or {stress}.",
    "but it fails with {stresses} alone.",
];

fn open_story(from: u32, to: u32, fix: Fix, stresses: &str) -> Story {
    let mut runner = ExperimentRunner::new(from, to, Client::Java).unwrap();
    Story::new(build_story(&mut runner, fix, stresses.parse().unwrap()).unwrap()).unwrap()
}

fn read_caption(story: &Story, step: &str) -> String {
    to_plain_text(&story.steps()[story.find_step("step", step).unwrap()].caption)
}

/// Returns whether `caption` contains the literal parts of `template` in order.
fn matches_wording(caption: &str, template: &str) -> bool {
    let is_letter = |character: char| character.is_ascii_alphabetic();
    let (mut unmatched, mut rest) = (caption, template);
    loop {
        let (literal, markup) = rest.split_at(rest.find(['{', '$', '[', ']', '`']).unwrap_or(rest.len()));
        let Some((_, after)) = unmatched.split_once(literal) else { return false };
        unmatched = after;
        rest = match markup.chars().next() {
            None => return true,
            Some('{') => markup.split_once('}').unwrap().1,
            Some(']') => markup.split_once(')').unwrap().1,
            Some('$') => markup[1..].trim_start_matches(is_letter),
            Some(_) => &markup[1..],
        };
    }
}

/// Checks every sentence of one story, and adds each caption to `captions` with its step's kind.
fn check_story(
    runner: &mut ExperimentRunner,
    fix: Fix,
    stresses: StressSet,
    captions: &mut BTreeSet<(&'static str, String)>,
) -> TestCaseResult {
    let trial = runner.create_trial(fix, stresses);
    let (trial_steps, mut story) = (trial.build_steps(), Story::new(build_story(runner, fix, stresses)?)?);
    let mut is_fully_drawn = true;
    for (index, step) in story.steps().to_vec().into_iter().enumerate() {
        let definition = story.scenario().steps[index].clone();
        let trial_step = trial_steps.iter().find(|step| step.name() == definition.name).unwrap();
        let (before, after) = (story.seek_to_step(index.saturating_sub(1)).clone(), story.seek_to_step(index));
        let (intro, caption) = (to_plain_text(&step.intro), to_plain_text(&step.caption));
        prop_assert_eq!(intro.is_empty(), definition.commands.is_empty());
        prop_assert!(!(step.title.clone() + &intro + &caption).contains('$'));
        let true_sentences = match trial_step.kind {
            TrialStepKind::Idea => {
                prop_assert!(matches_wording(&caption, &get_fix_text(fix).idea));
                vec![caption.clone()]
            }
            TrialStepKind::Verdict => list_true_verdict_sentences(runner, trial),
            _ if definition.commands.is_empty() => {
                let count = 2 * after.topics()[0].partitions();
                prop_assert!(count > 256 && trial_step.is_second_resize);
                is_fully_drawn = false;
                vec![
                    format!("The topic then grows to {count} partitions, and this figure draws at most 256."),
                    "The verdict includes the steps that are not drawn.".into(),
                ]
            }
            _ => list_true_sentences(&before, after, &definition.commands, &step.events),
        };
        for text in [intro, caption] {
            prop_assert!(text.chars().count() <= MAX_CAPTION_CHARS, "too long: {text}");
            let is_true = |sentence: &str| true_sentences.iter().any(|expected| expected == sentence.trim());
            prop_assert!(
                true_sentences.contains(&text) || text.split_inclusive(". ").all(is_true),
                "step {}: expected sentences from {true_sentences:#?}, got {text}",
                definition.name
            );
            captions.insert((trial_step.kind.into(), text));
        }
    }
    if is_fully_drawn {
        let (audit, world) = (runner.compute_score(fix, stresses)?.audit, story.seek_to_step(usize::MAX));
        let (sink, key) = (&world.sinks()[0], world.followed().unwrap());
        prop_assert_eq!(world.audit_index(sink), audit);
        prop_assert_eq!(world.check_document(sink, key).unwrap().is_wrong(), audit.wrong_count() > 0);
        let round_tripped = Scenario::from_json(&serde_json::to_string(story.scenario())?)?;
        prop_assert_eq!(simulate(&round_tripped)?.ghosts, audit.ghosts);
    }
    Ok(())
}

#[test]
fn every_fix_has_text() {
    assert_eq!(FIXES.keys().copied().collect::<BTreeSet<_>>(), Fix::ALL.map(Fix::name).into());
    for (name, text) in &*FIXES {
        let fields = [&text.label, &text.idea, &text.catch, &text.cost, &text.setting_note];
        assert!(fields.iter().all(|field| !field.is_empty()), "{name} has an empty field");
    }
}

#[test]
fn every_step_kind_has_text() {
    let expected: BTreeSet<&str> = TrialStepKind::ALL.iter().map(Into::into).collect();
    assert_eq!(STORY.steps.keys().map(String::as_str).collect::<BTreeSet<_>>(), expected);
}

#[test]
fn every_caption_and_verdict_is_true_and_every_wording_is_reached() {
    let counts = prop_oneof![
        (1..=30u32, 2..=4u32).prop_map(|(from, factor)| (from, from * factor)),
        (1..=30u32, 1..=60u32).prop_map(|(from, added_count)| (from, from + added_count)),
        (100..=255u32).prop_map(|from| (from, from + 1)),
    ];
    let stress_lists = prop_oneof![subsequence(Stress::ALL.to_vec(), 0..=1), subsequence(Stress::ALL.to_vec(), 2..=8)];
    let strategy = (counts, select(Client::ALL.to_vec()), stress_lists);
    let captions = RefCell::new(BTreeSet::new());
    for (seed, fix) in (0..).zip(Fix::ALL) {
        let config = ProptestConfig {
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            cases: 8,
            max_shrink_iters: 16,
            ..Default::default()
        };
        let result = TestRunner::new(config).run(&strategy, |((from, to), client, stresses)| {
            let mut runner = ExperimentRunner::new(from, to, client)?;
            check_story(&mut runner, fix, stresses.into_iter().collect(), &mut captions.borrow_mut())
        });
        result.unwrap_or_else(|error| panic!("{fix:?}: {error}"));
    }
    // Few trials have the verdict `passes`, so the random runs may not reach it.
    let mut runner = ExperimentRunner::new(6, 24, Client::Java).unwrap();
    check_story(&mut runner, Fix::NewTopic, Stress::Rebuild.into(), &mut captions.borrow_mut()).unwrap();

    // Each wording, with the step kind in which it must occur, if it belongs to one.
    let mut wordings: Vec<(Option<&str>, &str)> = VERDICT_WORDINGS.map(|wording| (Some("verdict"), wording)).into();
    for (kind, text) in &STORY.steps {
        let templates = text.say.iter().map(|wording| &wording.text).chain(&text.intro);
        wordings.extend(templates.map(|template| (Some(&**kind), &**template)));
    }
    let shared = STORY.audit_sentences.iter().chain(&STORY.undrawn_step.say).map(|wording| &wording.text);
    wordings.extend(shared.chain(STORY.key_sentences.values()).map(|template| (None, &**template)));
    wordings.extend(["The edit of", "The delete of", "An old edit of"].map(|change| (Some("deliver-backlog"), change)));
    let captions = captions.into_inner();
    wordings.retain(|&(expected_kind, template)| {
        let mut candidates = captions.iter().filter(|(kind, _)| expected_kind.is_none_or(|expected| expected == *kind));
        !candidates.any(|(_, caption)| matches_wording(caption, template))
    });
    assert!(wordings.is_empty(), "wordings that no run reached: {wordings:#?}");
}

#[test]
fn a_listing_that_was_deleted_gets_no_record_after_the_second_resize() {
    let caption = read_caption(&open_story(6, 24, Fix::Upsert, "again"), "second-changes");
    assert!(caption.ends_with(" was deleted earlier, so it gets no new record."), "{caption}");
}

#[test]
fn a_second_resize_past_the_drawn_limit_keeps_its_step_names_and_its_score() {
    let story = open_story(6, 200, Fix::PadAll, "again");
    assert!(read_caption(&story, "second-deliver").starts_with("The topic then grows to 400 partitions"));
    assert_eq!(
        read_caption(&story, "verdict"),
        "Verdict: fails here. It leaves 452 listings wrong in this run, and none without stress."
    );
}

#[test]
fn a_count_of_one_is_singular() {
    let intro = to_plain_text(&open_story(1, 2, Fix::Nothing, "").steps()[1].intro);
    assert!(intro.ends_with("grows from 1 partition to 2."), "{intro}");
}
