//! The conditions of captions, tasks and interview scripts.
//!
//! ```text
//! condition   = conjunction { "|" conjunction }
//! conjunction = term { "&" term }
//! term        = [ "!" ] fact | [ "!" ] "@" move [ ">" move ] | operand comparator operand
//! operand     = fact | integer | "'" text "'"
//! ```

use super::{FactError, FactReference, FactValue, Facts};
use crate::format::truncate_text;
use crate::prelude::*;

const OPERATOR_CHARACTERS: [char; 4] = ['<', '>', '=', '!'];

/// A parsed condition, such as `moved & stale > 0 | !@grow`.
#[derive(Clone, Debug)]
pub struct Condition<'a> {
    /// The condition is true if every term of any conjunction is true.
    conjunctions: Vec<Vec<Term<'a>>>,
}

#[derive(Clone, Debug)]
enum Term<'a> {
    Fact { reference: FactReference<'a>, is_negated: bool },
    Move { id: &'a str, cancelled_by: Option<&'a str>, is_negated: bool },
    Comparison(Operand<'a>, Comparator, Operand<'a>),
}

#[derive(Clone, Debug)]
enum Operand<'a> {
    Literal(FactValue),
    Fact(FactReference<'a>),
}

type Comparator = fn(&FactValue, &FactValue) -> bool;

/// A condition that cannot be parsed or evaluated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConditionError {
    #[error(transparent)]
    Fact(#[from] FactError),
    #[error("“{0}” is not a comparison; use <, <=, =, !=, >= or >")]
    UnknownComparator(String),
    #[error("expected a fact, got the move “{0}”; only an interview script has moves")]
    UnexpectedMove(String),
}

/// Returns the index of the latest occurrence of a move, or `None` if it has not been made.
type FindLastMove<'a> = &'a dyn Fn(&str) -> Option<usize>;

impl<'a> Condition<'a> {
    /// Parses `text`. Quoted text may contain any character except `&`.
    pub fn parse(text: &'a str) -> Result<Self, ConditionError> {
        let (mut conjunctions, mut terms) = (Vec::new(), Vec::new());
        for segment in text.split('&') {
            let mut is_quoted = false;
            let mut alternatives = segment.split(|character| {
                is_quoted ^= character == '\'';
                character == '|' && !is_quoted
            });
            match Term::parse(alternatives.next().unwrap_or_default()) {
                Ok(first) => {
                    terms.push(first);
                    for alternative in alternatives {
                        conjunctions.push(core::mem::replace(&mut terms, vec![Term::parse(alternative)?]));
                    }
                }
                // `|` is an operator only after a complete term, so a scope or text with an apostrophe may contain it.
                Err(error) => terms.push(Term::parse(segment).map_err(|_| error)?),
            }
        }
        conjunctions.push(terms);
        Ok(Self { conjunctions })
    }

    /// Evaluates a condition with move terms. `find_last_move` returns the index of a move's latest occurrence.
    /// `@a` is true if move `a` has been made, and `@a>b` if it has been made with no `b` after it.
    pub fn evaluate_with_moves(
        &self,
        facts: &Facts,
        find_last_move: impl Fn(&str) -> Option<usize>,
    ) -> Result<bool, ConditionError> {
        self.evaluate(facts, Some(&find_last_move))
    }

    /// Does not short-circuit, so an invalid term is reported whatever the values of the others.
    pub(super) fn evaluate(&self, facts: &Facts, find_last_move: Option<FindLastMove>) -> Result<bool, ConditionError> {
        let evaluate_term = |all, term: &Term| term.evaluate(facts, find_last_move).map(|value| all && value);
        self.conjunctions.iter().try_fold(false, |any, terms| Ok(terms.iter().try_fold(true, evaluate_term)? || any))
    }
}

impl<'a> Term<'a> {
    fn parse(text: &'a str) -> Result<Self, ConditionError> {
        let text = text.trim();
        let (is_negated, body) = text.strip_prefix('!').map_or((false, text), |body| (true, body.trim_start()));
        // A move ID has no dot, so `@ops.lag` is a fact of the group `@ops`.
        if let Some(ids) = body.strip_prefix('@').filter(|ids| !ids.contains('.')) {
            let (id, cancelled_by) = ids.split_once('>').map_or((ids, None), |(id, other)| (id, Some(other)));
            return Ok(Self::Move { id: id.trim(), cancelled_by: cancelled_by.map(str::trim), is_negated });
        }
        let Some(start) = text.find(OPERATOR_CHARACTERS).filter(|_| !is_negated) else {
            return Ok(Self::Fact { reference: FactReference::parse(body)?, is_negated });
        };
        let right = text[start..].trim_start_matches(OPERATOR_CHARACTERS);
        let comparator: Comparator = match &text[start..text.len() - right.len()] {
            "<" => FactValue::lt,
            "<=" => FactValue::le,
            "=" => FactValue::eq,
            "!=" => FactValue::ne,
            ">=" => FactValue::ge,
            ">" => FactValue::gt,
            operator => return Err(ConditionError::UnknownComparator(truncate_text(operator))),
        };
        Ok(Self::Comparison(Operand::parse(text[..start].trim())?, comparator, Operand::parse(right.trim())?))
    }

    fn evaluate(&self, facts: &Facts, find_last_move: Option<FindLastMove>) -> Result<bool, ConditionError> {
        Ok(match *self {
            Self::Fact { reference, is_negated } => facts.evaluate(reference)?.is_truthy() != is_negated,
            Self::Move { id, cancelled_by, is_negated } => {
                let find_last_move = find_last_move.ok_or_else(|| ConditionError::UnexpectedMove(truncate_text(id)))?;
                (find_last_move(id) > cancelled_by.and_then(find_last_move)) != is_negated
            }
            Self::Comparison(ref left, compare, ref right) => compare(&left.evaluate(facts)?, &right.evaluate(facts)?),
        })
    }
}

impl<'a> Operand<'a> {
    fn parse(text: &'a str) -> Result<Self, FactError> {
        Ok(match (text.parse(), text.strip_circumfix('\'', '\'')) {
            (Ok(number), _) => Self::Literal(FactValue::Integer(number)),
            (_, Some(quoted)) => Self::Literal(quoted.into()),
            _ => Self::Fact(FactReference::parse(text)?),
        })
    }

    fn evaluate(&self, facts: &Facts) -> Result<FactValue, FactError> {
        match self {
            Self::Literal(value) => Ok(value.clone()),
            Self::Fact(reference) => facts.evaluate(*reference),
        }
    }
}
