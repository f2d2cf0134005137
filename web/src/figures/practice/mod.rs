//! The figures of the interview page.

mod cards;
mod components;
pub mod content;
mod drill;
mod flaws;
mod interview;
mod progress;
mod review;
pub mod schedule;
mod store;

pub use self::cards::render_card_list;
use crate::figure::FigureKind;

pub const FIGURES: &[FigureKind] = &[
    FigureKind::new::<interview::InterviewFigure>("interview", &["name", "seed", "answers"]),
    FigureKind::new::<drill::DrillFigure>("drill", &["kind", "seed"]),
    FigureKind::new::<flaws::FlawFigure>("flaws", &["name"]),
    FigureKind::new::<review::ReviewFigure>("review", &[]),
    FigureKind::new::<progress::ProgressFigure>("progress", &[]),
    FigureKind::new::<cards::CardsFigure>("cards", &["topic"]),
];
