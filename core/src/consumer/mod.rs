//! Consumer groups: membership, rebalances, offset resets and the poll loop.

mod group;
mod poll;
mod rebalance;

pub use group::{CommitMode, ConsumedRecord, Group, GroupMetrics, Member, OffsetReset, PoisonPolicy};
pub use poll::OrderCheck;
pub(crate) use poll::{PollContext, PollState};
pub use rebalance::Rebalance;
