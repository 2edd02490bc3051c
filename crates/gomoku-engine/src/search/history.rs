//! What a game's searches have learnt about points: which cause cut-offs, and after which the
//! network errs.

use kifune_core::Score;
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{ByColour, Point};

use super::depth::Depth;
use super::params::Params;

const LIMIT: i32 = 1 << 13;
const STEP_PER_PLY: i32 = 256;
/// Errors are kept in these parts of a point.
const ERROR_UNIT: i32 = 16;
/// A larger error is a tactic, and says little about other positions.
const LARGEST_ERROR: i32 = 200;

#[derive(Clone)]
pub struct History {
    /// A point that answers a three may be idle otherwise, so the second table is for answers.
    cut_offs: [ByColour<[i16; Point::SLOTS]>; 2],
    /// How far searches have ended above the network's score, by the move that led to them.
    errors: ByColour<[i16; Point::SLOTS]>,
}

impl Default for History {
    fn default() -> History {
        let zeros = ByColour::from_fn(|_| [0; Point::SLOTS]);
        History { cut_offs: [zeros; 2], errors: zeros }
    }
}

impl History {
    /// From `-weight` to `weight`.
    #[inline]
    pub(super) fn bonus(&self, board: &Board, point: Point, weight: i32) -> i32 {
        let cut_offs = &self.cut_offs[faces_three(board)][board.to_move()];
        (i32::from(cut_offs[point.index()]) * weight) >> LIMIT.ilog2()
    }

    /// `best` caused a cut-off after `tried` had failed to.
    pub(super) fn record(&mut self, board: &Board, best: Point, tried: &[Point], depth: Depth) {
        let step = depth.times(STEP_PER_PLY).clamp(STEP_PER_PLY, LIMIT / 4);
        self.nudge(board, best, step);
        tried.iter().for_each(|&point| self.nudge(board, point, -step));
    }

    /// The network's `score` for a position below the root, less its usual error after that move.
    #[inline]
    pub(super) fn corrected(&self, board: &Board, score: Score, params: &Params) -> Score {
        let error = i32::from(self.errors[board.to_move()][last_move(board)]);
        Score::estimate(score.0 + error * params.correction_weight / (100 * ERROR_UNIT))
    }

    /// A running mean, in which deeper searches count for more.
    #[inline]
    pub(super) fn record_error(&mut self, board: &Board, error: i32, depth: Depth) {
        let mean = &mut self.errors[board.to_move()][last_move(board)];
        let error = ERROR_UNIT * error.clamp(-LARGEST_ERROR, LARGEST_ERROR);
        *mean += ((error - i32::from(*mean)) * depth.times(4).clamp(4, 32) / 128) as i16;
    }

    fn nudge(&mut self, board: &Board, point: Point, step: i32) {
        let value = &mut self.cut_offs[faces_three(board)][board.to_move()][point.index()];
        *value += (step - i32::from(*value) * step.abs() / LIMIT) as i16;
    }
}

#[inline]
fn faces_three(board: &Board) -> usize {
    usize::from(board.count(!board.to_move(), Threat::OpenFour) > 0)
}

#[inline]
fn last_move(board: &Board) -> usize {
    board.move_at(board.ply() - 1).index()
}
