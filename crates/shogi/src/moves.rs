//! Moves, their two 16-bit codes, and USI notation.

use std::fmt;
use std::str::FromStr;

use crate::{Kind, Setup, Square};

const DROP: u16 = 1 << 14;
const PROMOTION: u16 = 1 << 15;
const APERY_PROMOTION: u16 = 1 << 14;
/// In the Apery code a drop starts from this square number plus the piece's.
const APERY_HAND: u16 = 80;
/// Codes that stand in for a move. Number n is the "move" from square n to itself in both codes.
const PLACEHOLDERS: [&str; 5] = ["none", "null", "resign", "win", "end"];
const PLACEHOLDER_STEP: u16 = 129;

/// A move in YaneuraOu's code, which psv files use. It can hold any 16 bits, as a file can;
/// [`Move::action`] says what they mean.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Board { from: Square, to: Square, promotes: bool },
    Drop { kind: Kind, to: Square },
}

impl Action {
    #[inline]
    pub fn to(self) -> Square {
        let (Action::Board { to, .. } | Action::Drop { to, .. }) = self;
        to
    }
}

impl Move {
    pub const NONE: Move = Move(0);

    #[inline]
    pub fn board(from: Square, to: Square, promotes: bool) -> Move {
        Move(u16::from(to.0) | u16::from(from.0) << 7 | if promotes { PROMOTION } else { 0 })
    }

    #[inline]
    pub fn drop(kind: Kind, to: Square) -> Move {
        Move(u16::from(to.0) | (kind as u16) << 7 | DROP)
    }

    /// `None` for a placeholder, and for bits that mean nothing.
    #[inline]
    pub fn action(self) -> Option<Action> {
        let to = Square::from_index(usize::from(self.0 & 127))?;
        let origin = self.0 >> 7 & 127;
        let promotes = self.0 & PROMOTION != 0;
        if self.0 & DROP == 0 {
            let from = Square::from_index(origin.into()).filter(|&from| from != to)?;
            Some(Action::Board { from, to, promotes })
        } else if promotes || origin > Kind::Gold as u16 {
            None
        } else {
            Some(Action::Drop { kind: Kind::from_number(origin as u8)?, to })
        }
    }

    /// For a move that is known to be one.
    #[inline]
    pub(crate) fn trusted_action(self) -> Action {
        let (origin, to) = ((self.0 >> 7 & 127) as u8, Square((self.0 & 127) as u8));
        match self.is_drop() {
            true => Action::Drop { kind: Kind::ALL[usize::from(origin.wrapping_sub(1) % 8)], to },
            false => Action::Board { from: Square(origin), to, promotes: self.is_promotion() },
        }
    }

    /// The same move between other squares. A placeholder stays as it is.
    #[inline]
    pub fn map(self, image: impl Fn(Square) -> Square) -> Move {
        match self.action() {
            Some(Action::Board { from, to, promotes }) => {
                Move::board(image(from), image(to), promotes)
            }
            Some(Action::Drop { kind, to }) => Move::drop(kind, image(to)),
            None => self,
        }
    }

    /// Of a well-formed move.
    #[inline]
    pub fn is_drop(self) -> bool {
        self.0 & DROP != 0
    }

    /// Of a well-formed move.
    #[inline]
    pub fn is_promotion(self) -> bool {
        self.0 & PROMOTION != 0
    }

    /// The [`Piece::code`](crate::Piece::code) of its piece once it is made, for a move that is
    /// legal in `setup`.
    #[inline]
    pub fn placed(self, setup: &Setup) -> u8 {
        let origin = self.0 >> 7 & 127;
        let moved = setup.codes[usize::from(origin).min(80)] + 8 * u8::from(self.is_promotion());
        if self.is_drop() { origin as u8 | (setup.turn as u8) << 4 } else { moved }
    }

    /// `none`, `null`, `resign`, `win` and `end`.
    pub fn placeholders() -> impl Iterator<Item = Move> {
        (0..PLACEHOLDERS.len() as u16).map(|number| Move(number * PLACEHOLDER_STEP))
    }

    /// One of `none`, `null`, `resign`, `win` and `end`.
    #[inline]
    pub fn is_placeholder(self) -> bool {
        self.0 < PLACEHOLDER_STEP * PLACEHOLDERS.len() as u16
            && self.0.is_multiple_of(PLACEHOLDER_STEP)
    }

    /// From the code of Apery, hcpe files and cshogi. `None` if the bits mean nothing.
    #[inline]
    pub fn from_apery(code: u16) -> Option<Move> {
        let promotion = if code & APERY_PROMOTION == 0 { 0 } else { PROMOTION };
        let squares = code & (APERY_PROMOTION - 1);
        let is_drop = squares >> 7 > APERY_HAND;
        let body = if is_drop { (squares - (APERY_HAND << 7)) | DROP } else { squares };
        let mv = Move(body | promotion);
        (code & PROMOTION == 0 && (mv.action().is_some() || mv.is_placeholder())).then_some(mv)
    }

    /// `None` if the bits mean nothing.
    #[inline]
    pub fn to_apery(self) -> Option<u16> {
        (self.action().is_some() || self.is_placeholder()).then(|| self.apery_code())
    }

    /// Of a well-formed move.
    #[inline]
    pub fn apery_code(self) -> u16 {
        let hand = if self.is_drop() { APERY_HAND << 7 } else { 0 };
        (self.0 % DROP + hand) | if self.is_promotion() { APERY_PROMOTION } else { 0 }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |square: Square| [b'0' + square.file(), b'a' - 1 + square.rank()];
        let (start, to, length) = match self.action() {
            Some(Action::Board { from, to, promotes }) => {
                (name(from), to, 4 + usize::from(promotes))
            }
            Some(Action::Drop { kind, to }) => ([kind.letter() as u8, b'*'], to, 4),
            None if self.is_placeholder() => {
                return f.write_str(PLACEHOLDERS[usize::from(self.0 / PLACEHOLDER_STEP)]);
            }
            None => return write!(f, "{:#06x}", self.0),
        };
        let bytes = [start[0], start[1], name(to)[0], name(to)[1], b'+'];
        f.write_str(str::from_utf8(&bytes[..length]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a USI move, such as 7g7f, 8h2b+ or P*5e")]
pub struct UsiError(String);

impl FromStr for Move {
    type Err = UsiError;

    #[inline]
    fn from_str(text: &str) -> Result<Move, UsiError> {
        parse_usi(text).ok_or_else(|| UsiError(text.chars().take(20).collect()))
    }
}

#[inline]
fn parse_usi(text: &str) -> Option<Move> {
    let square = Square::from_usi;
    let mv = match *text.as_bytes() {
        [letter, b'*', file, rank] => {
            Move::drop(Kind::from_letter(letter.into())?, square(file, rank)?)
        }
        [a @ b'1'..=b'9', b, c, d, ref suffix @ ..] if matches!(suffix, [] | [b'+']) => {
            Move::board(square(a, b)?, square(c, d)?, !suffix.is_empty())
        }
        _ => {
            let word = if text == "0000" { "null" } else { text };
            let number = PLACEHOLDERS.iter().position(|&name| name == word)?;
            return Some(Move(number as u16 * PLACEHOLDER_STEP));
        }
    };
    mv.action().map(|_| mv)
}
