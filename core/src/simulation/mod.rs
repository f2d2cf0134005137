//! The simulation. A [`World`] applies commands and emits events; a [`Timeline`] runs a scenario on it and seeks.

mod audit;
mod budget;
mod error;
mod event;
mod execution;
mod handlers;
mod heap;
mod names;
mod plan;
mod recorder;
mod report;
mod scheduler;
mod setup;
mod snapshots;
mod source_db;
mod stream;
mod timeline;
mod workload;
mod world;

pub use audit::{Audit, Health};
pub use error::CommandError;
pub use event::{Delivery, Event, EventSink, TimedEvent};
pub use execution::ExecutionLimit;
pub use heap::reserve_heap;
pub use names::NameTable;
pub use plan::CommandSource;
pub(crate) use plan::RunPlan;
pub use recorder::{FollowedKeyTrace, MetricsSample, OffsetSample, TraceOptions};
pub use report::{
    BrokerReport, Document, EventReport, GroupReport, Report, ReportOptions, SinkReport, TopicReport, simulate,
    simulate_with,
};
pub use source_db::SourceDatabase;
pub use timeline::{Position, Timeline};
pub use world::World;

#[cfg(test)]
mod tests;
