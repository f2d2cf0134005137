//! Browser APIs that figures call directly.

mod clock;
mod file;
mod url;

pub(crate) use clock::{is_motion_allowed, read_clock_ms};
pub(crate) use file::read_file;
pub(crate) use url::{build_page_url, resolve_site_url};
