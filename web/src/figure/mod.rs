//! The contract between a figure and the element that shows it.

mod attributes;
mod effect;
mod erased;
mod method;
mod mount;
mod registry;
mod session;

use partition_lab_core::Problem;
use yew::{Callback, Html};

pub use self::attributes::Attributes;
pub use self::effect::{Effect, EffectQueue};
pub use self::method::Method;
pub use self::registry::{Bundle, FigureKind, register_bundle, render_first_frame};

/// An interactive figure. The site generator renders it natively, so `open` and `view` must not call browser APIs.
pub trait Figure: Sized + 'static {
    type Msg: 'static;

    /// Constructs the figure. An invalid value is reported to `attributes` and replaced by its default; `Err` means
    /// that nothing can be shown.
    ///
    /// When an attribute changes, the figure is reopened from [`settings`](Self::settings) plus the change. If that
    /// reports an error, the previous figure stays and the error is shown above it.
    fn open(attributes: &Attributes) -> Result<Self, Problem>;

    /// Takes the state that attributes do not hold from the figure that this one replaces.
    fn inherit_state(&mut self, _previous: &mut Self) {}

    /// Runs once, when the figure is mounted in a browser.
    fn start(&mut self, _effects: &mut EffectQueue) {}

    /// Handles a message from the view.
    fn update(&mut self, msg: Self::Msg, effects: &mut EffectQueue);

    /// Renders the figure.
    fn view(&self, dispatch: &Callback<Self::Msg>) -> Html;

    /// Returns the attributes that reproduce the current state, with `None` for a default. The site stores them in the
    /// URL, so they must not contain private data.
    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        Vec::new()
    }

    /// Returns the current step, if the figure has steps.
    fn progress(&self) -> Option<Progress> {
        None
    }

    /// Handles a method of the element, or the page's response to an [`Effect`].
    fn call_method(&mut self, method: Method, _argument: &str, _effects: &mut EffectQueue) -> Result<(), Problem> {
        Err(method.to_unsupported_error())
    }

    /// Returns the delay in ms until the next [`tick`](Self::tick). Off screen, only a delay of 0 is scheduled, so that
    /// incremental work completes while playback pauses.
    fn tick_delay_ms(&self) -> Option<u32> {
        None
    }

    /// Advances playback or incremental work.
    fn tick(&mut self, _effects: &mut EffectQueue) {}
}

/// The current step of a figure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The step's stable name.
    pub name: String,
    /// The step's 1-based number.
    pub number: usize,
    pub total: usize,
    pub playing: bool,
}
