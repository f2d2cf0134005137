//! Parsers for pasted tool output and uploaded key files.

pub mod cli_output;
pub(crate) mod diagnostic;
pub mod key_file;

pub use diagnostic::ParseDiagnostic;
