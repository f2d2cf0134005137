//! What consumers do with records: write them to a versioned index, or fold, count or join them.

mod connector;
mod index;
mod processor;
mod version;

pub use connector::{Connector, ConnectorMetrics, WriteMethod};
pub use index::{Index, IndexAction, IndexEntry, IndexOutcome, IndexRequest, IndexResponse, Values};
pub use processor::{EntityState, FoldBy, ProcessOutcome, Processor, SinkKind, StateStoreKind};
pub use version::{Version, VersionSource, VersionType};
