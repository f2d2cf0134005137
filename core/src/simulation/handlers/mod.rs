//! Command handlers. Each resolves names, validates, charges the cost, calls a subsystem and records the events.

pub mod brokers;
pub mod consume;
pub mod drain;
pub mod groups;
pub mod produce;
pub mod ranges;
pub mod sinks;
pub mod topics;

use super::budget::charge_work;
use super::{CommandError, World};
use crate::error::{Problem, UnknownName};
use crate::limits;
use crate::prelude::*;

/// Returns the index of `name` in `names`. `field` is both the category of the name and the path of the error.
fn find_name<'a>(
    field: &'static str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Problem> {
    UnknownName::find_index(field, name, names).map_err(|error| Problem::new(field, error))
}

/// Returns a copy of the new name at `path`, unless it is too long or one of `existing_names`.
fn check_new_name<'a>(
    path: &str,
    name: &str,
    mut existing_names: impl Iterator<Item = &'a str>,
) -> Result<String, Problem> {
    limits::NAME_BYTES.check_field(path, name.len() as u64)?;
    if existing_names.any(|existing| existing == name) {
        return Err(Problem::invalid_text(path, "a name that is not in use", name));
    }
    Ok(name.into())
}

/// Assigns `value` to `setting` if it is given.
fn update_setting<T>(setting: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *setting = value;
    }
}

/// Runs `change` on a clone and keeps the result only on success, for a handler that validates as it mutates.
fn apply_atomically(
    world: &mut World,
    change: impl FnOnce(&mut World) -> Result<(), Problem>,
) -> Result<(), CommandError> {
    let mut clone = world.clone();
    charge_work(&mut clone, world.estimate_clone_cost())?;
    change(&mut clone)?;
    *world = clone;
    Ok(())
}
