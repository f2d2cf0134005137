//! The `repair` and `scoreboard` figures, which show the trials of the core's `experiment` module.

mod content;
mod controls;
mod details;
mod scoreboard;
#[cfg(test)]
mod tests;
mod walkthrough;

use self::scoreboard::ScoreboardFigure;
use self::walkthrough::RepairFigure;
use crate::figure::FigureKind;

pub const FIGURES: &[FigureKind] = &[
    FigureKind::new::<RepairFigure>("repair", &["fix", "stress", "step", "steps", "from", "to", "client"]),
    FigureKind::new::<ScoreboardFigure>("scoreboard", &["stress", "from", "to", "client", "watch"]),
];
