use std::fmt;

use kifune_core::Colour;

/// Numbered file by file, as the packed formats do: 1a is 0, 1i is 8 and 9i is 80.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    /// Both count from 1. File 1 is on Black's right, and rank 1 is White's back rank.
    #[inline]
    pub fn new(file: u8, rank: u8) -> Option<Square> {
        ((1..=9).contains(&file) && (1..=9).contains(&rank))
            .then(|| Square(9 * (file - 1) + rank - 1))
    }

    #[inline]
    pub fn from_index(index: usize) -> Option<Square> {
        (index < 81).then_some(Square(index as u8))
    }

    pub fn all() -> impl Iterator<Item = Square> {
        (0..81).map(Square)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn file(self) -> u8 {
        self.0 / 9 + 1
    }

    #[inline]
    pub fn rank(self) -> u8 {
        self.0 % 9 + 1
    }

    /// From USI's `7g`, as a file's digit and a rank's letter.
    #[inline]
    pub fn from_usi(file: u8, rank: u8) -> Option<Square> {
        Square::new(file.wrapping_sub(b'0'), rank.wrapping_sub(b'a' - 1))
    }

    /// With left and right exchanged.
    #[inline]
    pub fn mirrored(self) -> Square {
        Square(72 - self.0 / 9 * 9 + self.0 % 9)
    }

    /// The square with the board turned so that `colour` sits where Black does.
    #[inline]
    pub fn seen_by(self, colour: Colour) -> Square {
        if colour == Colour::Black { self } else { Square(80 - self.0) }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file(), char::from(b'a' + self.rank() - 1))
    }
}
