//! Playing moves, and taking them back.

use kifune_shogi::{self as shogi, Action, record};
use pyo3::prelude::*;

use super::Board;
use crate::shogi::arguments::WideMove;
use crate::shogi::binding::{Called, List, Output, members};
use crate::shogi::moves::{AperyMove32, Move32};
use crate::shogi::refuse;
use crate::shogi::shared::{dict, word};
use crate::shogi::types::{Color, Piece, PieceType, Square};

members!(PLAY = method, impl Board {
    /// Plays any of the four move types, or a USI string.
    fn apply_move(&mut self, r#move: shogi::Move) -> Called<()> {
        self.play(r#move)
    }

    fn apply_move32(&mut self, r#move: WideMove) -> Called<()> {
        if !r#move.has_right_piece(&self.0) && self.is_legal_move(r#move.mv) {
            return Err(refuse(format_args!("{} was made for another piece", r#move.mv)));
        }
        self.play(r#move.mv)
    }

    fn apply_usi(&mut self, usi: &str) -> Called<()> {
        self.play(usi.parse().map_err(refuse)?)
    }

    /// Plays `+7776FU` or `7776FU`.
    fn apply_csa(&mut self, csa: &str) -> Called<()> {
        self.play(record::read_csa_move(csa, self.position()).map_err(refuse)?)
    }

    /// Plays a move, and returns it with its piece.
    fn push_move(&mut self, r#move: shogi::Move) -> Called<Option<Move32>> {
        self.apply_move(r#move).map(|()| self.last_move())
    }

    fn push_move32(&mut self, r#move: WideMove) -> Called<Option<Move32>> {
        self.apply_move32(r#move).map(|()| self.last_move())
    }

    fn push_usi(&mut self, usi: &str) -> Called<Option<Move32>> {
        self.apply_usi(usi).map(|()| self.last_move())
    }

    /// Plays a move, and returns a dict of what it changed.
    fn push_usi_with_delta(&mut self, usi: &str, py: Python<'_>) -> Called<Option<Py<PyAny>>> {
        self.push_usi(usi)?.map(|last| self.delta(last, py)).transpose()
    }

    /// Takes back the last move and returns it, or returns None if there is none.
    fn pop(&mut self) -> Option<Move32> {
        let last = self.last_move();
        self.undo();
        last
    }

    /// Takes back the last move, which must be this one.
    fn undo_move(&mut self, r#move: shogi::Move) -> Called<()> {
        if self.last_move().is_none_or(|last| last.mv != r#move) {
            return Err(refuse(format_args!("{} is not the last move", r#move)));
        }
        self.undo();
        Ok(())
    }

    fn undo_move32(&mut self, r#move: shogi::Move) -> Called<()> {
        self.undo_move(r#move)
    }

    fn last_move(&self) -> Option<Move32> {
        self.0.last_placement().map(|(mv, piece)| Move32::with_piece(mv, piece))
    }

    /// The moves that have been played, first to last.
    fn history(&self) -> impl Output {
        List(self.0.placements().map(|(mv, piece)| Move32::with_piece(mv, piece)))
    }

    fn move32_from_move(&self, mv: shogi::Move) -> Called<Move32> {
        Move32::checked(mv, &self.0)
    }

    fn move_from_csa(&self, csa: &str) -> Called<Move32> {
        self.move32_from_move(record::read_csa_move(csa, self.position()).map_err(refuse)?)
    }

    fn apery_move32_from_move(&self, mv: shogi::Move) -> Called<AperyMove32> {
        AperyMove32::checked(mv, &self.0)
    }

    fn apery_move32_from_move32(&self, mv: shogi::Move) -> Called<AperyMove32> {
        self.apery_move32_from_move(mv)
    }
});

impl Board {
    #[inline(never)]
    fn play(&mut self, mv: shogi::Move) -> Called<()> {
        self.0.play(mv).map_err(refuse)
    }

    #[inline(never)]
    fn undo(&mut self) {
        self.0.undo();
    }

    fn delta(&self, last: Move32, py: Python<'_>) -> Called<Py<PyAny>> {
        let (mover, after) = (!self.position().turn(), last.piece_after_move());
        let held = |kind| self.position().in_hand(mover, kind);
        if let Some(Action::Drop { kind, to }) = last.mv.action() {
            return Ok(dict!(py,
                "move": last,
                "move_usi": last.to_usi(),
                "kind": word!(py, "DROP"),
                "color": Color(mover),
                "piece_type": PieceType::from(kind),
                "to": Square::from(to),
                "hand_count_before": held(kind) + 1,
            ));
        }
        let before = if last.is_promotion() { after.unpromoted_piece() } else { after };
        let captured = match self.0.last_capture() {
            Some(piece) => Some(dict!(py,
                "piece": Piece(piece.code()),
                "hand_count_before": held(piece.kind.unpromoted()) - 1,
            )),
            None => None,
        };
        Ok(dict!(py,
            "move": last,
            "move_usi": last.to_usi(),
            "kind": word!(py, "BOARD"),
            "color": Color(mover),
            "from": last.from_sq(),
            "to": last.to_sq(),
            "moved_piece_before": before,
            "moved_piece_after": after,
            "captured": captured,
        ))
    }
}
