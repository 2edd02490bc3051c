//! Gomoku and Hex as a learner sees them. `docs/environments.md` describes the arrays.
//!
//! A [`View`] is one position's observation and legal actions, and a [`Batch`] plays many games in
//! step. Action `row * columns + column` places a stone, and the one after those passes or swaps.

mod batch;
pub mod gomoku;
pub mod hex;
mod view;

pub use batch::{Batch, Game, Output, StepError};
pub use view::{Element, PLANES, Shape, View};
