//! The figures that compare partition counts: `remap`, `counts`, `key` and `hashing`.

mod flows;
mod hashing;
mod key;
mod svg;
mod sweep;

use crate::figure::FigureKind;

pub const FIGURES: &[FigureKind] = &[
    FigureKind::new::<flows::RemapFigure>("remap", &["from", "to", "client", "keys", "traffic"]),
    FigureKind::new::<sweep::SweepFigure>("counts", &["from", "to", "client"]),
    FigureKind::new::<key::KeyFigure>("key", &["key", "encoding", "from", "to"]),
    FigureKind::new::<hashing::HashingFigure>("hashing", &["from", "to", "client"]),
];
