//! A game's positions as any network learns from them.

use kifune_envs::View;
use kifune_envs::gomoku::action;
use kifune_gomoku::{Move, Position};

use super::labels::{Labels, weighted_moves};
use super::shard::{Game, Turn};
use crate::arrays::{Row, result_for, value_of};

impl Game {
    /// One for each searched move, and `with_branches`, one for each branch. A branch was not
    /// played out, so its search stands in for its result.
    pub fn rows(&self, with_branches: bool) -> Vec<Row> {
        let branches = self.branches.iter().filter(|_| with_branches).map(|branch| &branch.turn);
        let turns = self.moves.iter().map(|turn| (turn, Some(self.outcome)));
        let turns = turns.chain(branches.map(|turn| (turn, None)));
        let row = |((turn, outcome), position): ((&Turn, Option<_>), Position)| {
            let search_value = value_of(turn.score.win_rate() as f32);
            Row {
                rule: Some(self.rule),
                shape: self.size.into(),
                view: View::of_gomoku(&position),
                policy: self.policy(turn),
                action: action(self.size, Move::Place(turn.point)),
                result: outcome.map_or(search_value, |end| result_for(position.to_move(), end)),
                search_value,
            }
        };
        turns.zip(self.positions()).map(row).collect()
    }

    fn policy(&self, turn: &Turn) -> Vec<(u16, f32)> {
        let weights = weighted_moves(turn, Labels::default().temperature);
        let total = if turn.has_shares() {
            u16::MAX.into()
        } else {
            weights.iter().map(|w| w.1).sum::<f32>()
        };
        let share =
            |(point, weight)| (action(self.size, Move::Place(point)) as u16, weight / total);
        weights.into_iter().map(share).collect()
    }
}
