//! The state of one candidate's interview.

use alloc::rc::Rc;

use super::runner::MoveRunner;
use super::script::Question;
use super::{AnswerForm, InterviewScript, PointGrade, ScriptMove, Transcript, Turn};
use crate::error::{Problem, UnknownName};
use crate::practice::create_rng;
use crate::prelude::*;
use crate::scenario::Scenario;
use crate::simulation::World;

/// The answer that ends an evidence question early.
pub const END_EVIDENCE: &str = "enough";

/// Encodes an answer as links store it: `option_ids` joined by `_`, or [`END_EVIDENCE`] if there are none.
pub fn encode_answer(option_ids: &[&str]) -> String {
    if option_ids.is_empty() { END_EVIDENCE.into() } else { option_ids.join("_") }
}

/// An interview in progress. It is a pure function of the script, the seed and the answers.
#[derive(Clone, Debug)]
pub struct InterviewSession<'a> {
    seed: u32,
    answers: Vec<String>,
    runner: MoveRunner<'a>,
    next_question_index: usize,
    options: Vec<&'a ScriptMove>,
    remaining_selections: usize,
    transcript: Transcript,
}

impl<'a> InterviewSession<'a> {
    /// Selects a case by `seed`, and asks the first question.
    pub fn new(script: &'a InterviewScript, seed: u32) -> Result<Self, Problem> {
        let mut session = Self {
            seed,
            answers: Vec::new(),
            runner: MoveRunner::new(script)?,
            next_question_index: 0,
            options: Vec::new(),
            remaining_selections: 0,
            transcript: Transcript::default(),
        };
        if !script.cases.is_empty() {
            session.runner.run_move(create_rng(seed, &script.id).pick(&script.cases))?;
        }
        session.ask_next_question().map(|()| session)
    }

    pub fn script(&self) -> &'a InterviewScript {
        self.runner.script
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// The encoded answers so far.
    pub fn answers(&self) -> &[String] {
        &self.answers
    }

    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    pub fn world(&self) -> &World {
        self.runner.timeline.world()
    }

    /// The moves of the current world, as a story.
    pub fn story(&self) -> &Scenario {
        &self.runner.story
    }

    /// The open question's index in the script. `None` after the verdict.
    pub fn question_index(&self) -> Option<usize> {
        self.transcript.verdict.is_none().then(|| self.next_question_index - 1)
    }

    /// The open question's unselected options, shuffled.
    pub fn options(&self) -> &[&'a ScriptMove] {
        &self.options
    }

    /// How many more options the open question accepts.
    pub fn remaining_selections(&self) -> usize {
        self.remaining_selections
    }

    /// Submits `answers`: encoded answers joined by `.`.
    pub fn with_answers(self, answers: &str) -> Result<Self, Problem> {
        answers.split_terminator('.').try_fold(self, Self::with_answer)
    }

    /// Returns the session as it was before its last answer.
    pub fn without_last_answer(&self) -> Result<Self, Problem> {
        let earlier_answers = &self.answers[..self.answers.len().saturating_sub(1)];
        Self::new(self.script(), self.seed)?.with_answers(&earlier_answers.join("."))
    }

    /// Submits one [encoded](encode_answer) answer. An evidence question stays open until it has no selections left or
    /// `answer` is [`END_EVIDENCE`].
    pub fn with_answer(mut self, answer: &str) -> Result<Self, Problem> {
        let Some(question_index) = self.question_index() else {
            return Err(Problem::invalid_text("answers", "no answer after the last question", answer));
        };
        let question = &self.script().questions[question_index];
        let mut turn = self.transcript.turns.pop().map_or_default(Rc::unwrap_or_clone);
        let old_step_count = self.runner.total_step_count;
        self.answers.push(answer.into());

        let is_evidence = question.form == AnswerForm::Evidence;
        let ends_evidence = is_evidence && answer == END_EVIDENCE;
        for id in answer.split('_').filter(|_| !ends_evidence) {
            let index = self.options.iter().position(|option| option.id == id && self.remaining_selections > 0);
            let index = index.ok_or_else(|| Problem::new("answers", UnknownName::new("option left here", id, [])))?;
            turn.answers.push(self.runner.run_move(self.options.remove(index))?);
            self.remaining_selections -= 1;
        }
        if is_evidence && !ends_evidence && self.remaining_selections > 0 {
            self.transcript.turns.push(Rc::new(turn));
            return Ok(self);
        }

        turn.result = question.then.as_ref().map(|then| self.runner.run_move(then)).transpose()?;
        let (story, added_step_count) = (&self.runner.story, self.runner.total_step_count - old_step_count);
        turn.story =
            (added_step_count > 0).then(|| (story.clone(), story.steps.len().saturating_sub(added_step_count)));
        self.transcript.turns.push(Rc::new(turn));
        for point in &question.points {
            let is_earned = self.runner.evaluate_condition(Some(&point.condition))?;
            let feedback = self.runner.render_text(if is_earned { &point.strong } else { &point.missed })?;
            self.transcript.grades.push(PointGrade { point_id: point.id.clone(), is_earned, feedback });
        }
        self.ask_next_question().map(|()| self)
    }

    /// Opens the next question whose condition holds, or runs the verdict.
    fn ask_next_question(&mut self) -> Result<(), Problem> {
        (self.options, self.remaining_selections) = (Vec::new(), 0);
        while let Some(question) = self.script().questions.get(self.next_question_index) {
            self.next_question_index += 1;
            if self.runner.evaluate_condition(question.condition.as_deref())? {
                return self.open_question(question);
            }
        }
        self.transcript.verdict = Some(self.runner.run_move(&self.script().verdict)?);
        Ok(())
    }

    fn open_question(&mut self, question: &'a Question) -> Result<(), Problem> {
        let outcome = self.runner.run_move(&question.ask)?;
        self.transcript.turns.push(Rc::new(Turn { form: question.form, question: outcome, ..Turn::default() }));
        for option in &question.options {
            if self.runner.evaluate_condition(option.condition.as_deref())? {
                self.options.push(option);
            }
        }
        create_rng(self.seed, &question.ask.id).shuffle(&mut self.options);
        let limit = if question.form == AnswerForm::One { 1 } else { question.max_selections.unwrap_or(u32::MAX) };
        self.remaining_selections = self.options.len().min(limit as usize);
        Ok(())
    }
}
