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
    pub const fn in_set(self) -> u8 {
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

    #[inline]
    pub(crate) fn from_letter(letter: char) -> Option<Kind> {
        Some(match letter {
            'P' => Pawn,
            'L' => Lance,
            'N' => Knight,
            'S' => Silver,
            'B' => Bishop,
            'R' => Rook,
            'G' => Gold,
            'K' => King,
            _ => return None,
        })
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
    pub const fn from_code(code: u8) -> Option<Piece> {
        let colour = if code < 16 { Colour::Black } else { Colour::White };
        match Kind::from_number(code & 15) {
            Some(kind) => Some(Piece { colour, kind }),
            None => None,
        }
    }
}

impl Piece {
    /// From USI's `P`, `p` or `+p`: capitals are Black's.
    #[inline]
    pub fn from_usi(text: &str) -> Option<Piece> {
        match *text.as_bytes() {
            [letter] => Piece::from_letter(letter.into()),
            [b'+', letter] => Piece::from_letter(letter.into())?.promoted(),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn from_letter(letter: char) -> Option<Piece> {
        let colour = if letter.is_ascii_uppercase() { Colour::Black } else { Colour::White };
        Some(Piece { colour, kind: Kind::from_letter(letter.to_ascii_uppercase())? })
    }

    #[inline]
    pub fn promoted(self) -> Option<Piece> {
        Some(Piece { kind: self.kind.promoted()?, ..self })
    }

    pub fn to_usi(self) -> String {
        let sign = if self.kind == self.kind.unpromoted() { "" } else { "+" };
        let text = format!("{sign}{}", self.kind.letter());
        if self.colour == Colour::Black { text } else { text.to_lowercase() }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.colour, self.kind)
    }
}
