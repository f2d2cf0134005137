//! The figures that each wasm file holds, and their style sheets. Each bundle has an entry point in `src/bin/` and a
//! line in `index.html`.

use crate::figure::{Bundle, FigureKind};
use crate::figures::{builder, calculator, check, incident, lesson, practice, remap, repair, sandbox};

/// The first page's figure and the usual embed. It is separate so that it loads quickly.
pub const INCIDENT: Bundle = Bundle { name: "incident", figures: &[incident::FIGURES] };

/// Shared by every lesson and by the repairs, so that a second page downloads no wasm.
pub const COURSE: Bundle =
    Bundle { name: "course", figures: &[lesson::FIGURES, calculator::FIGURES, remap::FIGURES, repair::FIGURES] };

/// The sandboxes and the embed builder.
pub const SANDBOX: Bundle = Bundle { name: "sandbox", figures: &[sandbox::FIGURES, builder::FIGURES] };

/// The forecast for a reader's own topic.
pub const CHECK: Bundle = Bundle { name: "check", figures: &[check::FIGURES] };

/// Interviews, drills and review cards.
pub const PRACTICE: Bundle = Bundle { name: "practice", figures: &[practice::FIGURES] };

/// Every bundle that holds figures.
pub const ALL: &[Bundle] = &[INCIDENT, COURSE, SANDBOX, CHECK, PRACTICE];

/// Each directory of `static/styles/` with the figures that use it, in cascade order after `figure`, which all use.
///
/// A live figure adopts the sheets of every figure in its bundle, so their selectors must not match each other's markup.
pub const STYLE_SHEETS: &[(&str, &[&[FigureKind]])] = &[
    ("incident", &[incident::FIGURES]),
    ("remap", &[remap::FIGURES]),
    ("repairs", &[repair::FIGURES]),
    ("course", &[lesson::FIGURES, calculator::FIGURES, sandbox::FIGURES]),
    ("elastic", &[lesson::FIGURES, sandbox::FIGURES]),
    ("check", &[check::FIGURES]),
    ("practice", &[practice::FIGURES]),
];
