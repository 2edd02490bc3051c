use std::fmt;

use kifune_core::Colour;

/// Numbered as in the move codes. Promotion adds 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Pawn = 1,
    Lance,
    Knight,
    Silver,
    Bishop,
    Rook,
    Gold,
    King,
    PromotedPawn,
    PromotedLance,
    PromotedKnight,
    PromotedSilver,
    Horse,
    Dragon,
}

use Kind::{Bishop, Gold, King, Knight, Lance, Pawn, Rook, Silver};

impl Kind {
    pub const ALL: [Kind; 14] = [
        Pawn,
        Lance,
        Knight,
        Silver,
        Bishop,
        Rook,
        Gold,
        King,
        Kind::PromotedPawn,
        Kind::PromotedLance,
        Kind::PromotedKnight,
        Kind::PromotedSilver,
        Kind::Horse,
        Kind::Dragon,
    ];
    /// The kinds that a hand can hold, from least to most valuable.
    pub const IN_HAND: [Kind; 7] = [Pawn, Lance, Knight, Silver, Gold, Bishop, Rook];

    #[inline]
    pub const fn from_number(number: u8) -> Option<Kind> {
        if matches!(number, 1..=14) { Some(Kind::ALL[number as usize - 1]) } else { None }
    }

    #[inline]
    pub const fn promoted(self) -> Option<Kind> {
        Kind::from_number(self as u8 + 8)
    }

    #[inline]
    pub const fn unpromoted(self) -> Kind {
        Kind::ALL[(self as usize - 1) % 8]
    }

    /// How many a set has, promoted or not.
    pub(crate) const fn in_set(self) -> u8 {
        match self.unpromoted() {
            Pawn => 18,
            Bishop | Rook | King => 2,
            _ => 4,
        }
    }

    /// The USI letter of the unpromoted piece.
    pub fn letter(self) -> char {
        b"PLNSBRGK"[self.unpromoted() as usize - 1].into()
    }

    pub(crate) fn from_letter(letter: char) -> Option<Kind> {
        Kind::ALL[..8].iter().copied().find(|kind| kind.letter() == letter)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["pawn", "lance", "knight", "silver", "bishop", "rook", "gold", "king"];
        let prefix = if self.unpromoted() == *self { "" } else { "promoted " };
        write!(f, "{prefix}{}", names[self.unpromoted() as usize - 1])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub colour: Colour,
    pub kind: Kind,
}

impl Piece {
    /// The kind's number, plus 16 for White. 0 stands for no piece.
    #[inline]
    pub const fn code(self) -> u8 {
        self.kind as u8 | (self.colour as u8) << 4
    }

    #[inline]
    pub(crate) const fn from_code(code: u8) -> Option<Piece> {
        let colour = if code < 16 { Colour::Black } else { Colour::White };
        match Kind::from_number(code & 15) {
            Some(kind) => Some(Piece { colour, kind }),
            None => None,
        }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.colour, self.kind)
    }
}
