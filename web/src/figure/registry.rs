//! The figures of a bundle, by name.

use std::cell::Cell;

use partition_lab_core::Problem;
use partition_lab_core::error::UnknownName;
use yew::{Callback, Html};

use super::erased::AnyFigure;
use super::session::Session;
use super::{Attributes, Figure};

/// About 2 kB smaller than the default allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static REGISTERED_KINDS: Cell<&'static [&'static [FigureKind]]> = const { Cell::new(&[]) };
}

/// The figures in one wasm file. Its styles are in `static/styles/<name>/`.
pub struct Bundle {
    pub name: &'static str,
    pub figures: &'static [&'static [FigureKind]],
}

impl Bundle {
    pub fn kinds(&self) -> impl Iterator<Item = &'static FigureKind> {
        self.figures.iter().copied().flatten()
    }
}

/// One value of the `figure` attribute.
pub struct FigureKind {
    pub name: &'static str,
    /// The accepted attributes, excluding those common to all figures.
    pub attributes: &'static [&'static str],
    pub(crate) open: fn(&Attributes) -> Result<Box<dyn AnyFigure>, Problem>,
}

impl FigureKind {
    pub(crate) const fn new<F: Figure>(name: &'static str, attributes: &'static [&'static str]) -> Self {
        Self { name, attributes, open: |attributes| Ok(Box::new(F::open(attributes)?)) }
    }
}

/// Makes the figures of `bundle` available to the element. Each entry point's `main` calls this.
pub fn register_bundle(bundle: &Bundle) {
    REGISTERED_KINDS.set(bundle.figures);
}

pub(super) fn find_kind(name: &str) -> Result<&'static FigureKind, UnknownName> {
    let kind = REGISTERED_KINDS.get().iter().copied().flatten().find(|kind| kind.name == name);
    kind.ok_or_else(|| UnknownName::new("figure in this bundle", name, []))
}

/// Renders a figure's initial state. Any invalid attribute is an error.
pub fn render_first_frame(kind: &'static FigureKind, attributes: Attributes) -> Result<Html, Problem> {
    let session = Session::open(kind, attributes);
    session.problems.first().cloned().map_or_else(|| Ok(session.view(&Callback::noop())), Err)
}
