//! The inputs and targets of dlshogi's networks.
//!
//! Planes are indexed by file and then rank, and are seen by the side to move, whose planes come
//! first.

mod batch;
mod compact;
mod expand;
mod planes;

use kifune_core::{Colour, Outcome};

pub use batch::{BadRecord, Targets, read_rows, unpack_all, write_features};
pub use compact::possible_labels;
pub use expand::Value;
pub use planes::{BOARD_PLANES, FeatureSet};

use crate::{Action, Move};

/// The number of policy labels.
pub const LABELS: usize = 27 * 81;
/// The slope of dlshogi's sigmoid, which is part of what an eval in its files means.
const EVAL_SCALE: f32 = 0.001_322_6;

/// 81 times the kind of move, plus its destination as `turn` sees it. `None` if no piece moves so.
#[inline]
pub fn move_label(mv: Move, turn: Colour) -> Option<usize> {
    let action = mv.action()?;
    let to = action.to().seen_by(turn);
    let kind = match action {
        Action::Drop { kind, .. } => 19 + kind as usize,
        Action::Board { from, promotes, .. } => {
            let from = from.seen_by(turn);
            let left = i32::from(to.file()) - i32::from(from.file());
            let up = i32::from(from.rank()) - i32::from(to.rank());
            let direction = match (left, up) {
                (1, 2) => 8,
                (-1, 2) => 9,
                _ if left != 0 && up != 0 && left.abs() != up.abs() => return None,
                (0, 1..) => 0,
                (1.., 1..) => 1,
                (_, 1..) => 2,
                (1.., 0) => 3,
                (_, 0) => 4,
                (0, _) => 5,
                (1.., _) => 6,
                _ => 7,
            };
            direction + 10 * usize::from(promotes)
        }
    };
    Some(81 * kind + to.index())
}

/// 1 if `turn` won, 0.5 for a draw and 0 if it lost.
pub fn result_target(outcome: Outcome, turn: Colour) -> f32 {
    match outcome {
        Outcome::Draw => 0.5,
        Outcome::Win(winner) => f32::from(winner == turn),
    }
}

/// An eval as a chance of winning.
pub fn win_rate(eval: i16) -> f32 {
    1.0 / (1.0 + (-f32::from(eval) * EVAL_SCALE).exp())
}
