//! Projections of a world into plain data for drawing. A [`Playback`] animates one step of a story as [`SceneModel`]s.

mod collector;
pub mod flows;
mod model;
pub mod panels;
pub mod placements;
mod playback;
mod projection;
pub mod ranges;
mod transition;

pub use model::*;
pub use playback::{Playback, REMAP_MS};
pub use projection::{MAX_DRAWN_KEYS, SceneProjection};
pub use transition::{RecordLocation, RecordTransition, TransitionKind};
