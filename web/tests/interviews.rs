//! An exhaustive search of every interview, and transcripts of sample sessions.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use partition_lab_core::practice::StudyProgress;
use partition_lab_core::practice::interview::{
    AnswerForm, InterviewScript, InterviewSession, MoveOutcome, Transcript, encode_answer,
};
use partition_lab_core::story::Story;
use partition_lab_core::{Report, Scenario, simulate};
use partition_lab_web::figures::practice::content::{load_library, load_script};

fn start_session(id: &str, seed: u32) -> InterviewSession<'static> {
    InterviewSession::new(load_script(id).unwrap(), seed).unwrap()
}

/// Returns every answer that the open question accepts.
fn list_answers(session: &InterviewSession) -> Vec<String> {
    let form = session.transcript().turns.last().unwrap().form;
    let (mut answers, mut longest_plans) = (Vec::new(), vec![Vec::new()]);
    for _ in 0..if form == AnswerForm::Plan { session.remaining_selections() } else { 1 } {
        for plan in std::mem::take(&mut longest_plans) {
            let unused_ids = session.options().iter().map(|option| &*option.id).filter(|id| !plan.contains(id));
            longest_plans.extend(unused_ids.map(|id| [&plan[..], &[id]].concat()));
        }
        answers.extend(longest_plans.iter().map(|plan| encode_answer(plan)));
    }
    answers.extend((form == AnswerForm::Evidence).then(|| encode_answer(&[])));
    answers
}

/// A memoised depth-first search of all answers.
#[derive(Default)]
struct Search {
    /// For each question, the ids of the options that a condition can still refer to.
    referenced_ids: Vec<BTreeSet<&'static str>>,
    /// For each visited state, whether some path from it earns every remaining point.
    visited: HashMap<String, bool>,
    asked_questions: BTreeSet<usize>,
    grades: BTreeSet<(String, bool)>,
    verdicts: BTreeSet<String>,
}

impl Search {
    /// Returns what determines the rest of a session: the open question and its options, the story, and the earlier
    /// moves that a condition can still refer to.
    fn build_state_key(&self, session: &InterviewSession, question_index: usize, story_json: &str) -> String {
        let is_referenced = |id: &&str| self.referenced_ids[question_index].contains(id);
        let move_ids: BTreeSet<_> =
            session.answers().iter().flat_map(|answer| answer.split('_')).filter(is_referenced).collect();
        let option_ids: BTreeSet<_> = session.options().iter().map(|option| &option.id).collect();
        format!("{question_index} {move_ids:?} {option_ids:?} {story_json}")
    }

    /// Returns whether some path from `session` earns every remaining point. `story_json` is its story, if known.
    fn visit_session(&mut self, session: &InterviewSession, story_json: Option<&str>) -> bool {
        let (transcript, path) = (session.transcript(), session.answers());
        let Some(question_index) = session.question_index() else {
            let verdict = transcript.verdict.as_ref().unwrap();
            if self.verdicts.insert(format!("{verdict:?}")) {
                assert!(!verdict.description.is_empty() && !verdict.readings.is_empty(), "{path:?}");
                assert_eq!(simulate(session.story()).unwrap(), Report::from_world(session.world()), "{path:?}");
            }
            return true;
        };
        let story_json = story_json.map_or_else(|| serde_json::to_string(session.story()).unwrap(), String::from);
        let state_key = self.build_state_key(session, question_index, &story_json);
        if let Some(&has_perfect_path) = self.visited.get(&state_key) {
            return has_perfect_path;
        }
        self.asked_questions.insert(question_index);
        let question = &transcript.turns.last().unwrap().question;
        assert!(!question.description.is_empty() && session.options().len() >= 2, "{path:?}");

        let mut has_perfect_path = false;
        for answer in list_answers(session) {
            let next = session.clone().with_answer(&answer);
            let next = next.unwrap_or_else(|problem| panic!("{problem}: {answer} after {path:?}"));
            for outcome in &next.transcript().turns[transcript.turns.len() - 1].answers {
                assert!(!outcome.description.is_empty(), "no wording holds for “{}” after {path:?}", outcome.label);
            }
            let grades = &next.transcript().grades[transcript.grades.len()..];
            self.grades.extend(grades.iter().map(|grade| (grade.point_id.clone(), grade.is_earned)));
            let next_story_json = std::ptr::eq(next.story(), session.story()).then_some(&*story_json);
            has_perfect_path |=
                self.visit_session(&next, next_story_json) && grades.iter().all(|grade| grade.is_earned);
        }
        self.visited.insert(state_key, has_perfect_path);
        has_perfect_path
    }
}

fn list_point_ids(script: &InterviewScript) -> impl Iterator<Item = &String> {
    script.questions.iter().flat_map(|question| &question.points).map(|point| &point.id)
}

fn check_every_path(id: &str) {
    let script = load_script(id).unwrap();
    assert!(script.long.len() >= 2);
    // A move with `before` replays earlier moves, so the conditions of their batches stay relevant.
    let moves = script.questions.iter().flat_map(|question| question.options.iter().chain(&question.then));
    let batches: Vec<_> = moves.map(|script_move| &script_move.run).collect();
    let list_referenced_ids = |index: usize| {
        let remaining_script =
            format!("{:?}", (&script.questions[index..], &script.routines, &batches, &script.verdict));
        let ids = script.questions.iter().flat_map(|question| &question.options).map(|option| &*option.id);
        ids.filter(|id| remaining_script.contains(&format!("@{id}"))).collect()
    };
    let referenced_ids = (0..script.questions.len()).map(list_referenced_ids).collect();
    let mut search = Search { referenced_ids, ..Search::default() };
    let mut cases = BTreeSet::new();
    for seed in 0..12 {
        let session = start_session(id, seed);
        if cases.insert(format!("{:?}", session.story())) {
            search.visited.clear();
            assert!(search.visit_session(&session, None), "no path of seed {seed} earns every point");
        }
    }
    assert_eq!(cases.len(), script.cases.len().max(1));
    assert_eq!(search.asked_questions, (0..script.questions.len()).collect());
    for point_id in list_point_ids(script) {
        for is_earned in [true, false] {
            assert!(search.grades.contains(&(point_id.clone(), is_earned)), "{point_id} is never {is_earned}");
        }
    }
    assert!(search.verdicts.len() >= 3);
}

#[test]
fn every_path_of_grow_ends() {
    check_every_path("grow");
}

#[test]
fn every_path_of_stale_ends() {
    check_every_path("stale");
}

#[test]
fn every_path_of_design_ends() {
    check_every_path("design");
}

#[test]
fn every_path_of_behind_ends() {
    check_every_path("behind");
}

/// Returns the transcript after `answers`, in the case whose first step's title contains `case`.
fn run_session(id: &str, case: &str, answers: &str) -> Transcript {
    let is_case =
        |session: &InterviewSession| session.story().steps.first().map_or("", |step| &step.title).contains(case);
    let session = (0..50).map(|seed| start_session(id, seed)).find(is_case).unwrap();
    session.with_answers(answers).unwrap().transcript().clone()
}

fn format_outcome(outcome: &MoveOutcome) -> String {
    let readings = outcome.readings.iter().map(|reading| format!(" [{}: {}]", reading.label, reading.value));
    let chart = outcome.chart.iter().map(|chart| format!(" {:?}", chart.values));
    outcome.description.clone() + &readings.chain(chart).collect::<String>()
}

fn format_transcript(Transcript { turns, grades, verdict }: &Transcript) -> String {
    let mut text = String::new();
    for turn in turns {
        writeln!(text, "Q {}", format_outcome(&turn.question)).unwrap();
        text.extend(
            turn.answers.iter().map(|answer| format!("  > {}\n    {}\n", answer.label, format_outcome(answer))),
        );
        text.extend(turn.result.iter().map(|result| format!("  = {}\n", format_outcome(result).trim())));
    }
    text.extend(verdict.iter().map(|verdict| format!("Verdict: {}\n", format_outcome(verdict))));
    text.extend(grades.iter().filter(|grade| !grade.is_earned).map(|grade| format!("Missed: {}\n", grade.feedback)));
    text
}

/// An interview's id, a case, the answers, and the ids of the points that they miss.
const SAMPLES: [(&str, &str, &str, &str); 14] = [
    (
        "grow",
        "",
        "see-lag.see-brokers.enough.to-7.by-zookeeper.streams-restart.idempotent_cooperative.alter_scale.check-lag.check-brokers.fix-reset.fix-repeat.shrink",
        "dependants keys-move command streams verify skipped order fix-order no-way-back",
    ),
    (
        "grow",
        "",
        "see-load.see-readers.see-group.to-12.by-total.earliest_versioned.alter_scale.check-count.check-source.migrate",
        "",
    ),
    (
        "grow",
        "",
        "see-load.see-readers.enough.to-12.by-total.idempotent.pause_drain_alter_scale_resume.check-count.enough.migrate",
        "",
    ),
    (
        "grow",
        "",
        "see-load.see-readers.enough.to-8.by-six.earliest.pause_drain_alter.check-source.enough.fix-version.recreate",
        "keys-move command order no-way-back",
    ),
    (
        "stale",
        "grown",
        "see-lag.see-version.see-key.see-offsets.say-grown.replay.wait.on-lag.by-none",
        "repair deletes alert prevent",
    ),
    ("stale", "library", "see-log.see-version.see-key.see-offsets.say-ported.rebuild.on-audit.by-row", ""),
    (
        "stale",
        "recreated",
        "see-audit.see-version.see-key.see-offsets.say-grown.new-topic.unversioned.on-conflict.by-clock",
        "cause repair deletes alert prevent",
    ),
    ("design", "", "ask-order.ask-rate.by-trip.separate.two-of-three.many.consumers", ""),
    (
        "design",
        "",
        "enough.by-type.sort.shared.acks-one.six.grow",
        "ask-order ask-rate key disorder groups replicas in-order",
    ),
    (
        "design",
        "",
        "ask-order.ask-rate.by-city.more.copied.three-of-three.two.consumers",
        "key hot groups replicas count tenfold",
    ),
    ("behind", "busy", "see-lag.see-load.see-keys.say-hot.on-max.grow.salt-late.price-version", "stuck-or-slow fix"),
    (
        "behind",
        "bad record",
        "see-lag.see-commit.see-load.say-poison.on-average.scale.quarantine-late.gap-resend",
        "alert fix",
    ),
    ("behind", "busy", "see-log.see-keys.enough.say-hot.on-max.scale.salt-late.price-version", "fix"),
    ("behind", "outgrows", "see-lag.see-log.see-load.say-few.on-max.grow.price-version", ""),
];

/// `INSTA_UPDATE=always` rewrites the transcript file.
#[test]
fn sample_sessions_match_their_transcripts_and_grades() {
    let mut text = String::new();
    for (id, case, answers, _) in SAMPLES {
        writeln!(text, "# {id} {case}\n{}", format_transcript(&run_session(id, case, answers))).unwrap();
    }
    insta::with_settings!({
        snapshot_path => "../../tests/transcripts", prepend_module_to_snapshot => false, omit_expression => true
    }, {
        insta::assert_snapshot!("interviews", text);
    });

    for (id, case, answers, expected) in SAMPLES {
        let Transcript { turns, grades, verdict } = run_session(id, case, answers);
        let missed: Vec<_> = grades.iter().filter(|grade| !grade.is_earned).map(|grade| &*grade.point_id).collect();
        assert_eq!((missed.join(" "), verdict.is_some()), (expected.into(), true), "{answers}");
        assert!(turns.iter().any(|turn| turn.story.is_some()), "{answers}");
        for (story, _) in turns.iter().flat_map(|turn| &turn.story) {
            Scenario::from_json(&serde_json::to_string(&**story).unwrap()).and_then(Story::new).unwrap();
        }
    }
}

#[test]
fn an_inserted_move_opens_its_story_at_the_first_step() {
    let turns = run_session("grow", "", SAMPLES[0].2).turns;
    // The last three answers are `fix-reset` and `fix-repeat`, which have `before`, and `shrink`.
    for turn in &turns[turns.len() - 3..][..2] {
        assert_eq!(turn.story.as_ref().map(|(_, step_index)| *step_index), Some(0));
    }
}

#[test]
fn undo_restores_the_previous_session() {
    for (id, _, answers, _) in &SAMPLES[..4] {
        let mut session = start_session(id, 1);
        for answer in answers.split('.') {
            let next = session.clone().with_answer(answer).unwrap();
            assert_eq!(
                format!("{:?}", next.without_last_answer().unwrap().transcript()),
                format!("{:?}", session.transcript())
            );
            session = next;
        }
    }
}

#[test]
fn an_invalid_answer_is_rejected() {
    let get_error = |answers: &str| start_session("design", 1).with_answers(answers).unwrap_err().to_string();
    assert_eq!(get_error("by-trip"), "answers: there is no option left here called “by-trip”");
    for (answers, invalid_id) in
        [("ask-rate.ask-rate", "ask-rate"), ("enough.enough", "enough"), ("enough.by-trip_by-city", "by-city")]
    {
        assert!(get_error(answers).ends_with(&format!("“{invalid_id}”")), "{answers}");
    }
    let expected = "answers: expected no answer after the last question, got “grow”";
    assert_eq!(get_error(&format!("{}.grow", SAMPLES[7].2)), expected);
}

#[test]
fn every_overview_has_a_script_with_the_same_id_and_points() {
    let overviews = &load_library().unwrap().interviews;
    assert_eq!(overviews.len(), 4);
    for overview in overviews {
        let script = load_script(&overview.id).unwrap();
        assert_eq!(script.id, overview.id);
        assert!(overview.points.iter().map(|point| &point.id).eq(list_point_ids(script)), "{}", overview.id);
    }
}

#[test]
fn the_last_score_is_that_of_the_last_session() {
    let (design, mut progress) = (&load_library().unwrap().interviews[2], StudyProgress::default());
    assert_eq!(design.last_score(&progress), None);
    design.record_grades(&run_session("design", "", SAMPLES[8].2).grades, &mut progress, 1000);
    assert_eq!(design.last_score(&progress), Some((2, 9)));
    design.record_grades(&run_session("design", "", SAMPLES[7].2).grades, &mut progress, 1000);
    assert_eq!(design.last_score(&progress), Some((8, 8)));
}
