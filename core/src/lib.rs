//! A deterministic simulator of Kafka partitioning.
//!
//! It uses no clock, I/O, ambient randomness or `std`. A run is determined by its [`Scenario`]. Read that type first,
//! then [`World`], which applies one [`Command`] at a time, and [`Timeline`], which runs a scenario and seeks in it.
//!
//! ```
//! use partition_lab_core::{Scenario, simulate};
//!
//! let scenario = Scenario::from_json(
//!     r#"{ "version": 1, "partitions": 6, "commands": [
//!         { "op": "rounds", "keys": 1000, "count": 20 },
//!         { "op": "grow", "to": 24 },
//!         { "op": "rounds", "keys": 1000, "count": 1, "deleteEvery": 10 } ] }"#,
//! )?;
//! let report = simulate(&scenario)?;
//! assert_eq!((report.stale, report.ghosts), (684, 74));
//! # Ok::<(), partition_lab_core::Problem>(())
//! ```

#![no_std]

#[macro_use]
extern crate alloc;

pub mod analysis;
pub mod consumer;
pub mod elastic;
pub mod error;
pub mod experiment;
pub mod forecast;
pub mod format;
pub mod input;
mod json_object;
pub mod kafka;
pub mod limits;
pub mod parser;
pub mod practice;
mod prelude;
pub mod random;
pub mod scenario;
pub mod scene;
#[cfg(feature = "schema")]
mod schema;
pub mod simulation;
pub mod sink;
pub mod story;
pub mod template;
pub mod text;

pub use error::Problem;
pub use kafka::{Client, Encoding};
pub use scenario::{Command, Scenario};
pub use simulation::{CommandError, Event, Report, Timeline, World, simulate};
