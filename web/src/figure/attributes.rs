//! A figure's attributes and their validation errors.

use std::cell::RefCell;
use std::error::Error;
use std::str::FromStr;

use partition_lab_core::Problem;
use partition_lab_core::error::UnknownName;
use partition_lab_core::input::{parse_integer, parse_partition_count};
use partition_lab_core::limits::Limit;

/// Attribute values by name. Each parser returns `None` for a missing or invalid value, and records the error.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    values: Vec<(String, String)>,
    problems: RefCell<Vec<Problem>>,
}

impl Attributes {
    /// Sets the attribute `name`, or removes it if `value` is `None`.
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        self.values.retain(|(existing, _)| existing != name);
        self.values.extend(value.map(|value| (name.into(), value.into())));
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.iter().find(|(existing, _)| existing == name).map(|(_, value)| &**value)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|(name, _)| &**name)
    }

    /// Records an error to show above the figure.
    pub(crate) fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    /// Returns the value of `result`, or records its error.
    pub(crate) fn ok_or_report<T>(&self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }

    pub(crate) fn take_problems(&self) -> Vec<Problem> {
        self.problems.take()
    }

    pub(crate) fn parse_partition_count(&self, name: &str, limit: Limit) -> Option<u32> {
        self.ok_or_report(parse_partition_count(name, self.get(name)?, limit))
    }

    pub(crate) fn parse_number(&self, name: &str, min: u64, limit: Limit) -> Option<u64> {
        self.ok_or_report(parse_integer(name, self.get(name)?, min, limit))
    }

    pub(crate) fn parse_value<T: FromStr<Err: Into<Box<dyn Error + Send + Sync>>>>(&self, name: &str) -> Option<T> {
        let result = T::from_str(self.get(name)?.trim());
        self.ok_or_report(result.map_err(|error| Problem { path: name.into(), cause: error.into().into() }))
    }

    /// Returns the index of the value in `choices`.
    pub(crate) fn parse_choice(&self, name: &str, choices: &[&str]) -> Option<usize> {
        let index = UnknownName::find_index("choice", self.get(name)?.trim(), choices.iter().copied());
        self.ok_or_report(index.map_err(|error| Problem::new(name, error)))
    }
}
