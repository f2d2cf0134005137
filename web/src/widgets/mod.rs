//! Reusable parts of a view: values in, callbacks out. Their styles are in `static/styles/figure/`.

mod controls;
pub(crate) mod counts;
mod debounced_error;
mod display;
mod playback_controls;

pub(crate) use controls::*;
pub(crate) use debounced_error::DebouncedError;
pub use display::*;
pub(crate) use playback_controls::{Navigation, PlaybackControls, handle_arrow_keys};
