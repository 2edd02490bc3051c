//! Whether one move is legal, and why not.

use crate::attacks::{between, open_reach, steps};
use crate::bitboard::{bit, dead_ends, pawn_files, promotion_zone};
use crate::{Action, Kind, Move, Piece, Position, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Foul {
    #[error("it is not a move")]
    NotAMove,
    #[error("the side to move has no piece on {0}")]
    NoPiece(Square),
    #[error("the {0} cannot reach that square")]
    OutOfReach(Kind),
    #[error("{0} is occupied")]
    Occupied(Square),
    #[error("the {0} cannot promote on this move")]
    Promotion(Kind),
    #[error("the {0} could never move again")]
    Stuck(Kind),
    #[error("there is no {0} in hand")]
    NotInHand(Kind),
    #[error("that file already has a pawn")]
    TwoPawns,
    #[error("a dropped pawn may not give mate")]
    PawnDropMate,
    #[error("it leaves the king in check")]
    KingInCheck,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{mv} is illegal: {foul}")]
pub struct IllegalMove {
    pub mv: Move,
    pub foul: Foul,
}

#[inline]
fn require(holds: bool, foul: Foul) -> Result<(), Foul> {
    if holds { Ok(()) } else { Err(foul) }
}

impl Position {
    /// What the move does, if it is legal.
    #[inline]
    pub fn check_move(&self, mv: Move) -> Result<Action, IllegalMove> {
        let action = mv.action().ok_or(IllegalMove { mv, foul: Foul::NotAMove })?;
        let verdict = match action {
            Action::Board { from, to, promotes } => self.check_board_move(from, to, promotes),
            Action::Drop { kind, to } => self.check_drop(kind, to),
        };
        verdict.map(|()| action).map_err(|foul| IllegalMove { mv, foul })
    }

    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.make(self.check_move(mv)?);
        Ok(())
    }

    fn check_board_move(&self, from: Square, to: Square, promotes: bool) -> Result<(), Foul> {
        let us = self.turn();
        let own = self.piece_on(from).filter(|piece| piece.colour == us);
        let piece @ Piece { kind, .. } = own.ok_or(Foul::NoPiece(from))?;
        let is_clear = between(from, to) & self.occupied() == 0;
        require(open_reach(piece.code(), from) & bit(to) != 0 && is_clear, Foul::OutOfReach(kind))?;
        require(self.side(us) & bit(to) == 0, Foul::Occupied(to))?;
        if promotes {
            let touches_zone = promotion_zone(us) & (bit(from) | bit(to)) != 0;
            require(touches_zone && kind.promoted().is_some(), Foul::Promotion(kind))?;
        } else {
            require(dead_ends(us, kind) & bit(to) == 0, Foul::Stuck(kind))?;
        }
        let Some(king) = (if kind == Kind::King { Some(to) } else { self.king(us) }) else {
            return Ok(());
        };
        let occupied = self.occupied() ^ bit(from) | bit(to);
        require(self.attackers(!us, king, occupied) & !bit(to) == 0, Foul::KingInCheck)
    }

    fn check_drop(&self, kind: Kind, to: Square) -> Result<(), Foul> {
        let us = self.turn();
        require(self.in_hand(us, kind) > 0, Foul::NotInHand(kind))?;
        require(self.occupied() & bit(to) == 0, Foul::Occupied(to))?;
        require(dead_ends(us, kind) & bit(to) == 0, Foul::Stuck(kind))?;
        let occupied = self.occupied() | bit(to);
        let is_safe = self.king(us).is_none_or(|king| self.attackers(!us, king, occupied) == 0);
        require(is_safe, Foul::KingInCheck)?;
        if kind == Kind::Pawn {
            require(pawn_files(us, self.pieces(us, kind)) & bit(to) == 0, Foul::TwoPawns)?;
            require(!self.pawn_drop_mates(to), Foul::PawnDropMate)?;
        }
        Ok(())
    }

    /// For a drop that is otherwise legal.
    pub(crate) fn pawn_drop_mates(&self, to: Square) -> bool {
        let us = self.turn();
        let pawn = Piece { colour: us, kind: Kind::Pawn };
        let checks = steps(pawn.code(), to) & self.pieces(!us, Kind::King) != 0;
        checks && self.attackers(us, to, self.occupied()) != 0 && {
            // No drop answers a check from the next square, so this goes no deeper.
            let mut after = self.clone();
            after.make(Action::Drop { kind: Kind::Pawn, to });
            !after.can_move(true)
        }
    }
}
