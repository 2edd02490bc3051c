//! Ending a game by declaring an entered king.

use kifune_core::{Colour, Outcome};

use crate::bitboard::promotion_zone;
use crate::{Kind, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationRule {
    /// Computer shogi's: Black wins with 28 points, and White with 27.
    Points27,
    /// The professionals': 31 points win, and 24 draw.
    Points24,
}

pub(crate) const PIECES_NEEDED: u32 = 10;

pub(crate) fn points_needed(colour: Colour) -> u32 {
    if colour == Colour::Black { 28 } else { 27 }
}

/// How far a side has come towards a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub king_has_entered: bool,
    /// In the enemy camp, apart from the king.
    pub pieces: u32,
    /// For those and the hand: 5 for a rook or bishop, and 1 for the rest.
    pub points: u32,
}

impl Position {
    pub fn entry(&self, colour: Colour) -> Entry {
        let entered = self.side(colour) & promotion_zone(colour);
        let pieces = (entered & !self.kind(Kind::King)).count_ones();
        let [_, bishops, rooks] = self.sliders();
        let held = |kind| u32::from(self.in_hand(colour, kind));
        let major =
            (entered & (bishops | rooks)).count_ones() + held(Kind::Bishop) + held(Kind::Rook);
        Entry {
            king_has_entered: entered & self.kind(Kind::King) != 0,
            pieces,
            points: pieces + Kind::IN_HAND.into_iter().map(held).sum::<u32>() + 4 * major,
        }
    }

    /// What the side to move would get by declaring now; `None` if it may not declare.
    #[inline]
    pub fn declaration(&self, rule: DeclarationRule) -> Option<Outcome> {
        let has_entered = self.king(self.turn())?.seen_by(self.turn()).rank() <= 3;
        if has_entered { self.judge_entry(rule) } else { None }
    }

    fn judge_entry(&self, rule: DeclarationRule) -> Option<Outcome> {
        let us = self.turn();
        let entry = self.entry(us);
        if entry.pieces < PIECES_NEEDED || self.is_check() {
            return None;
        }
        match rule {
            DeclarationRule::Points27 => {
                (entry.points >= points_needed(us)).then_some(Outcome::Win(us))
            }
            DeclarationRule::Points24 => match entry.points {
                31.. => Some(Outcome::Win(us)),
                24.. => Some(Outcome::Draw),
                _ => None,
            },
        }
    }
}
