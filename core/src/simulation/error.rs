//! Why a command failed. A failed command leaves the world unchanged.

use crate::elastic::ReshardError;
use crate::error::Problem;
use crate::kafka::{InvalidPartitions, KeyEncodingError};
use crate::limits::LimitError;

/// The failure of one command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    /// A `grow` to a count that is not higher.
    #[error("Kafka can only add partitions. It answers: “{0}”")]
    InvalidPartitions(#[from] InvalidPartitions),
    /// A write to a partition that is not in the producer's metadata, which may be stale.
    #[error("there is no partition {partition}: the producer knows of {partition_count}, numbered from 0")]
    UnknownPartition { partition: u32, partition_count: u32 },
    /// A split or a merge that no elastic system allows.
    #[error(transparent)]
    Reshard(#[from] ReshardError),
    /// A mistake in the scenario. The path is relative to the command.
    #[error(transparent)]
    InvalidInput(#[from] Problem),
}

impl CommandError {
    /// Returns whether the real system would return this error too.
    pub fn is_broker_error(&self) -> bool {
        !matches!(self, Self::InvalidInput(_))
    }

    /// Converts to a problem with the command at `command_path`, such as `commands[2]`.
    pub fn into_problem(self, command_path: &str) -> Problem {
        match self {
            Self::InvalidInput(problem) => problem.with_parent(command_path),
            broker_error => Problem::new(command_path, broker_error),
        }
    }
}

impl From<LimitError> for CommandError {
    #[cold]
    fn from(error: LimitError) -> Self {
        Problem::new("", error).into()
    }
}

impl From<KeyEncodingError> for CommandError {
    #[cold]
    fn from(error: KeyEncodingError) -> Self {
        Problem::new("", error).into()
    }
}

/// Fails if the field at `path` is 0.
pub(super) fn check_positive(path: &str, value: Option<u32>) -> Result<(), Problem> {
    (value != Some(0)).ok_or_else(|| Problem::invalid_value(path, "at least 1", 0))
}

/// Returns the error for a field that must be omitted because of `reason`.
pub(super) fn reject_field(path: &str, reason: &str, actual: impl core::fmt::Display) -> Problem {
    Problem::invalid_value(path, format!("no value, because {reason}"), actual)
}
