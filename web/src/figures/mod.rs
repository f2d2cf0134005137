//! One module for each family of figures. None imports another.

pub mod builder;
pub mod calculator;
pub mod check;
pub mod incident;
pub mod lesson;
pub mod practice;
pub mod remap;
pub mod repair;
pub mod sandbox;
