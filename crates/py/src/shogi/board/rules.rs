//! Legal moves, and the ways in which a game ends.

use kifune_shogi::{self as shogi, DeclarationRule, Game, Position};
use pyo3::prelude::*;

use super::Board;
use crate::shogi::arguments::WideMove;
use crate::shogi::binding::{Called, List, Output, members};
use crate::shogi::moves::{Move, Move32};
use crate::shogi::shared::{GameResult, dict, word};
use crate::shogi::types::RepetitionState;
use crate::shogi::{refuse, value_error};

const MOST_PERFT_DEPTH: u32 = 20;
/// A count this deep is done within a second, so Ctrl-C is looked for between them.
const UNBROKEN_PERFT_DEPTH: u32 = 3;

members!(RULES = method, impl Board {
    fn legal_moves(&self, py: Python<'_>) -> Called<Py<PyAny>> {
        narrow(&self.position().legal_moves(), py)
    }

    fn legal_moves_move32(&self, py: Python<'_>) -> Called<Py<PyAny>> {
        wide(&self.position().legal_moves(), &self.0, py)
    }

    /// Moves that may leave the king in check. It leaves out the refusals to promote that gain
    /// nothing.
    fn pseudo_legal_moves(&self, py: Python<'_>) -> Called<Py<PyAny>> {
        narrow(&self.position().pseudo_legal_moves(), py)
    }

    fn pseudo_legal_moves_move32(&self, py: Python<'_>) -> Called<Py<PyAny>> {
        wide(&self.position().pseudo_legal_moves(), &self.0, py)
    }

    fn is_legal_move(&self, r#move: shogi::Move) -> bool {
        self.0.check_move(r#move).is_ok()
    }

    /// False too for a Move32 that names another piece than the one that would move.
    fn is_legal_move32(&self, r#move: WideMove) -> bool {
        self.is_legal_move(r#move.mv) && r#move.has_right_piece(&self.0)
    }

    fn is_in_check(&self) -> bool {
        self.0.is_check()
    }

    /// Whether the side to move has no legal move.
    fn is_mated(&self) -> bool {
        self.0.is_mated()
    }

    /// A move that mates at once, or None if there is none.
    fn solve_mate_in_one(&self) -> Option<Move32> {
        self.position().mate_in_one().map(|mv| Move32::next(mv, &self.0))
    }

    /// The result once this position has occurred `times` times, 4 by default, and until then None.
    /// A side that has checked with every move loses.
    fn repetition(&self, times: Option<u32>) -> Called<Option<GameResult>> {
        match times.unwrap_or(Game::REPETITIONS) {
            ..2 => Err(refuse("a repetition takes at least 2 occurrences")),
            times => Ok(self.0.repetition(times).map(GameResult)),
        }
    }

    /// Whether this position has occurred `threshold` times before, 3 by default.
    fn is_repetition(&self, threshold: Option<u32>) -> bool {
        self.0.occurrences() > threshold.unwrap_or(Game::REPETITIONS - 1)
    }

    fn repetition_state(&self) -> RepetitionState {
        self.0.repetition_state().into()
    }

    /// 64 bits from the squares, the hands and the turn, which are the same in every run.
    fn zobrist_hash(&self) -> u64 {
        self.0.key()
    }

    /// What the side to move gets by declaring under the 27-point rule, which is the default, or
    /// the 24-point rule; None if it may not declare.
    fn declaration(&self, rule: Option<u32>) -> Called<Option<GameResult>> {
        let rule = match rule {
            None | Some(27) => DeclarationRule::Points27,
            Some(24) => DeclarationRule::Points24,
            _ => return Err(refuse("the rule is 27 or 24")),
        };
        Ok(self.position().declaration(rule).map(GameResult))
    }

    /// Under the 27-point rule.
    fn can_declare_win(&self) -> bool {
        self.position().declaration(DeclarationRule::Points27).is_some()
    }

    /// A dict of how far the side to move has come towards a declaration under the 27-point rule.
    fn evaluate_declaration(&self, py: Python<'_>) -> Called<Py<PyAny>> {
        let entry = self.position().entry(self.position().turn());
        Ok(dict!(py,
            "rule": word!(py, "Point27"),
            "can_declare": self.can_declare_win(),
            "detail_type": word!(py, "POINT_RULE"),
            "king_has_entered": entry.king_has_entered,
            "pieces": entry.pieces,
            "points": entry.points,
        ))
    }

    /// The number of move sequences of this length.
    fn perft(&self, depth: u32, py: Python<'_>) -> Called<u64> {
        if depth > MOST_PERFT_DEPTH {
            return Err(refuse(format_args!("the depth may be up to {MOST_PERFT_DEPTH}")));
        }
        let position = self.position();
        Ok(py.detach(|| count_leaves(position, depth))?)
    }
});

fn narrow(moves: &[shogi::Move], py: Python<'_>) -> Called<Py<PyAny>> {
    Ok(List(moves.iter().map(|&mv| Move::from(mv))).into_object(py)?.unbind())
}

fn wide(moves: &[shogi::Move], game: &Game, py: Python<'_>) -> Called<Py<PyAny>> {
    Ok(List(moves.iter().map(|&mv| Move32::next(mv, game))).into_object(py)?.unbind())
}

fn count_leaves(position: &Position, depth: u32) -> PyResult<u64> {
    if depth <= UNBROKEN_PERFT_DEPTH {
        return Ok(position.perft(depth));
    }
    let mut leaves = 0;
    for mv in position.legal_moves() {
        Python::attach(|py| py.check_signals())?;
        let mut after = position.clone();
        after.play(mv).map_err(value_error)?;
        leaves += count_leaves(&after, depth - 1)?;
    }
    Ok(leaves)
}
