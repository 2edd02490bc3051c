//! Gomoku, renju and caro.
//!
//! [`Position`] is the referee: plain, checked and written straight from the rules.
//! [`patterns::Board`] is its fast twin for searches, and [`Bitboard`] for whole boards in bulk.
//!
//! ```
//! use kifune_gomoku::{Foul, Position, Rule, Size};
//!
//! let position = Position::from_moves(Rule::Renju, Size::STANDARD, "g8 a1 i8 a3 h7 a5 h9 a7")?;
//! assert_eq!(position.foul("h8".parse()?), Some(Foul::DoubleThree));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bitboard;
mod grid;
mod notation;
mod opening;
pub mod patterns;
mod point;
mod position;
mod renju_opening;
mod rule;
mod symmetry;

pub use bitboard::{Bitboard, Rows};
pub use grid::Foul;
pub use kifune_core::{ByColour, Colour, Outcome, PositionKey};
pub use notation::{NotationError, parse_moves, parse_points};
pub use opening::{
    Branch, Opening, OpeningRule, Seat, Stage, Step, StepError, StepsError, UnfitOpening,
    UnknownStep, Zone, parse_steps, write_steps,
};
pub use point::{DIRECTIONS, Move, Point, PointSet, Size, SizeError};
pub use position::{MoveError, Position, PositionError, Setup};
pub use renju_opening::RenjuOpening;
pub use rule::Rule;
pub use symmetry::{Canonical, EquivalentMoves, SymmetricKeys, Symmetry, symmetric_duplicates};
