//! The figures, and the code that mounts them. The core computes every number and verdict; this crate draws them.
//!
//! Each wasm file is an entry point in `src/bin/`. The linker drops the figures that an entry point does not list.

#[cfg(feature = "figures")]
pub mod browser;
#[cfg(feature = "figures")]
pub mod bundles;
#[cfg(feature = "figures")]
pub mod figure;
#[cfg(feature = "figures")]
pub mod figures;
#[cfg(feature = "figures")]
mod player;
#[cfg(feature = "figures")]
mod scene;
#[cfg(feature = "figures")]
pub mod widgets;
