//! The key space of an elastic topic and the lineage of its ranges.

mod lineage;
pub mod panels;
mod shapes;
mod split_cursor;

pub use split_cursor::format_command_label;
