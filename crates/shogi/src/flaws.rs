//! Everything that is wrong with a setup, where [`Position::new`] stops at the first thing.

use kifune_core::Colour;

use crate::bitboard::{dead_ends, squares};
use crate::{Kind, Piece, Position, PositionError, Setup};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// Allowed, as mating problems have one king.
    #[error("{0} has no king")]
    NoKing(Colour),
    #[error("{colour} holds {count} {kind}s, and a set has {}", kind.in_set())]
    Hand { colour: Colour, kind: Kind, count: u8 },
    #[error(transparent)]
    Position(#[from] PositionError),
}

impl Position {
    /// A position that has been checked can only lack kings.
    #[inline]
    pub fn flaws(&self) -> Vec<Flaw> {
        let kingless = Colour::ALL.into_iter().filter(|&colour| self.king(colour).is_none());
        kingless.map(Flaw::NoKing).collect()
    }
}

impl Setup {
    pub fn flaws(&self) -> Vec<Flaw> {
        if let Ok(position) = Position::new(self.clone()) {
            return position.flaws();
        }
        let (position, census) = (Position::index(self.clone()), self.census());
        let mut flaws = position.flaws();
        for kind in Kind::IN_HAND {
            let count = census[kind as usize];
            if count > kind.in_set().into() {
                flaws.push(PositionError::TooMany { kind, count }.into());
            }
        }
        for colour in Colour::ALL {
            if position.pieces(colour, Kind::King).count_ones() > 1 {
                flaws.push(PositionError::Kings(colour).into());
            }
            for file in 1..=9 {
                let pawns = squares(position.pieces(colour, Kind::Pawn));
                if pawns.filter(|pawn| pawn.file() == file).count() > 1 {
                    flaws.push(PositionError::TwoPawns(colour, file).into());
                }
            }
            for kind in Kind::IN_HAND {
                let count = self.in_hand(colour, kind);
                if count > kind.in_set() {
                    flaws.push(Flaw::Hand { colour, kind, count });
                }
                for square in squares(position.pieces(colour, kind) & dead_ends(colour, kind)) {
                    flaws.push(PositionError::Stuck(Piece { colour, kind }, square).into());
                }
            }
        }
        if position.checkers(!self.turn) != 0 {
            flaws.push(PositionError::WaitingInCheck(!self.turn).into());
        }
        flaws
    }
}
