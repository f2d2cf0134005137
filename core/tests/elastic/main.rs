//! Key ranges that split and merge.

mod checker;
mod invariants;
mod lessons;
mod mixed_commands;
mod rules;
#[path = "../support/mod.rs"]
mod support;
