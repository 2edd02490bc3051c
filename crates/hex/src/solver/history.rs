//! Moves that have won elsewhere in the search, and so are tried earlier.

use kifune_core::{ByColour, Colour};

use crate::knowledge::Point;

/// How much of a colour's history its latest winning move takes over.
const HISTORY_RATE: f32 = 0.1;
/// For the move that last refuted the move just played.
const REPLY_BONUS: f32 = 0.5;

pub struct History {
    /// Each cell's share of the recent winning moves.
    history: ByColour<Vec<f32>>,
    /// By the opponent's move.
    replies: ByColour<Vec<Option<Point>>>,
}

impl History {
    pub fn new(cells: usize) -> History {
        History {
            history: ByColour::from_fn(|_| vec![0.0; cells]),
            replies: ByColour::from_fn(|_| vec![None; cells]),
        }
    }

    pub fn record(&mut self, winner: Colour, refuted: Point, reply: Point) {
        self.replies[winner][refuted] = Some(reply);
        self.history[winner].iter_mut().for_each(|share| *share *= 1.0 - HISTORY_RATE);
        self.history[winner][reply] += HISTORY_RATE;
    }

    /// What the score of `point` is multiplied by, after the move `last`.
    pub fn boost(&self, mover: Colour, last: Option<Point>, point: Point) -> f32 {
        let is_reply = last.is_some_and(|last| self.replies[mover][last] == Some(point));
        1.0 + self.history[mover][point] + if is_reply { REPLY_BONUS } else { 0.0 }
    }
}
