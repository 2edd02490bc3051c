//! What a game's searches have learnt about points: which cause cut-offs, and after which the
//! network errs.

use kifune_core::Score;
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{ByColour, Point};

use super::depth::Depth;
use super::params::Params;
use super::worker::Frame;
use crate::tactics::faces_three;

const LIMIT: i32 = 1 << 13;
const STEP_PER_PLY: i32 = 256;
/// Errors are kept in these parts of a point.
const ERROR_UNIT: i32 = 16;
/// A larger error is a tactic, and says little about other positions.
const LARGEST_ERROR: i32 = 200;
/// An error is put down to this many of the moves that led to its position.
const BLAMED_MOVES: usize = 3;
/// Stands for a move from before the root. No point has this index.
const NO_MOVE: usize = Point::SLOTS - 1;

#[derive(Clone)]
pub struct History {
    /// A point that answers a three may be idle otherwise, so the second table is for answers.
    cut_offs: [ByColour<[i16; Point::SLOTS]>; 2],
    /// The move that last caused a cut-off, by the move that it answered.
    counters: ByColour<[Option<Point>; Point::SLOTS]>,
    /// How far searches have ended above the network's score, by the move that led to them.
    /// The further tables are by the moves before it, and hold what the correction still missed.
    errors: [ByColour<[i16; Point::SLOTS]>; BLAMED_MOVES],
}

impl Default for History {
    fn default() -> History {
        let zeros = ByColour::from_fn(|_| [0; Point::SLOTS]);
        let counters = ByColour::from_fn(|_| [None; Point::SLOTS]);
        History { cut_offs: [zeros; 2], counters, errors: [zeros; BLAMED_MOVES] }
    }
}

impl History {
    /// What to add to the logit of a move on `point`.
    #[inline]
    pub(super) fn bonus(&self, board: &Board, point: Point, params: &Params) -> i32 {
        let (us, i) = (board.to_move(), point.index());
        let cut_offs = i32::from(self.cut_offs[usize::from(faces_three(board))][us][i])
            * params.history_weight
            + i32::from(self.cut_offs[0][!us][i]) * params.history_opponent;
        let is_counter = self.counters[us][recent_move(board, 0)] == Some(point);
        (cut_offs >> LIMIT.ilog2()) + params.counter_bonus * i32::from(is_counter)
    }

    /// `best` caused a cut-off after `tried` had failed to.
    pub(super) fn record(&mut self, board: &Board, best: Point, tried: &[Point], depth: Depth) {
        let step = depth.times(STEP_PER_PLY).clamp(STEP_PER_PLY, LIMIT / 4);
        self.nudge(board, best, step);
        self.counters[board.to_move()][recent_move(board, 0)] = Some(best);
        tried.iter().for_each(|&point| self.nudge(board, point, -step));
    }

    /// The network's `score` for a position below the root, less its usual error after those moves.
    #[inline]
    pub(super) fn corrected(&self, board: &Board, score: Score, params: &Params) -> Score {
        let error =
            |age: usize| i32::from(self.errors[age][board.to_move()][recent_move(board, age)]);
        let earlier: i32 = (1..BLAMED_MOVES).map(error).sum();
        let total = error(0) * params.correction_weight + earlier * params.correction_earlier;
        Score::estimate(score.0 + total / (100 * ERROR_UNIT))
    }

    /// A search of `frame`'s position has `found` a score. The tables are running means, in which
    /// deeper searches count for more.
    #[inline]
    pub(super) fn record_error(
        &mut self,
        board: &Board,
        frame: &Frame,
        found: Score,
        depth: Depth,
    ) {
        for (age, errors) in self.errors.iter_mut().enumerate() {
            let expected = if age == 0 { frame.eval.score } else { frame.standing };
            let error = ERROR_UNIT * (found.0 - expected.0).clamp(-LARGEST_ERROR, LARGEST_ERROR);
            let mean = &mut errors[board.to_move()][recent_move(board, age)];
            *mean += ((error - i32::from(*mean)) * depth.times(4).clamp(4, 32) / 128) as i16;
        }
    }

    fn nudge(&mut self, board: &Board, point: Point, step: i32) {
        let value =
            &mut self.cut_offs[usize::from(faces_three(board))][board.to_move()][point.index()];
        *value += (step - i32::from(*value) * step.abs() / LIMIT) as i16;
    }
}

/// The last move has the age 0.
#[inline]
fn recent_move(board: &Board, age: usize) -> usize {
    board.ply().checked_sub(age + 1).map_or(NO_MOVE, |ply| board.move_at(ply).index())
}

#[cfg(test)]
mod tests {
    use super::super::thread_tests::quiet_position;
    use super::*;

    #[test]
    fn a_refutation_counts_for_more_after_the_move_that_it_refuted() {
        let [refuted, other, refutation] = ["a15", "o15", "g6"].map(|name| name.parse().unwrap());
        let after = |point| {
            let mut board = Board::new(&quiet_position());
            board.make(point);
            board
        };
        let (mut history, params) = (History::default(), Params::default());
        history.record(&after(refuted), refutation, &[], Depth::PLY);
        let bonus = |point| history.bonus(&after(point), refutation, &params);
        assert!(bonus(other) > 0);
        assert_eq!(bonus(refuted), bonus(other) + params.counter_bonus);
    }
}
