//! Sets of points as bits, in as few words as the board needs.

use std::array;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// A cell's place in [`crate::Size::cells`], or one of the two numbers after the last cell, which
/// stand for a colour's edges.
pub type Point = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const W: usize>(pub [u64; W]);

impl<const W: usize> Bits<W> {
    pub const NONE: Self = Bits([0; W]);

    /// The remainder changes nothing, and spares the hot loops their bounds checks.
    #[inline]
    pub fn of(point: Point) -> Self {
        Bits(array::from_fn(|word| u64::from(word == point / 64 % W) << (point % 64)))
    }

    #[inline]
    pub fn with(self, point: Point) -> Self {
        self | Bits::of(point)
    }

    #[inline]
    pub fn without(self, point: Point) -> Self {
        self - Bits::of(point)
    }

    #[inline]
    pub fn contains(self, point: Point) -> bool {
        self.0[point / 64 % W] >> (point % 64) & 1 != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn first(self) -> Option<Point> {
        self.iter().next()
    }

    /// As a loop over [`Bits::iter`], but without a search for the word at each step.
    #[inline]
    pub fn each(self, mut visit: impl FnMut(Point)) {
        for (index, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(64 * index + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Point> {
        std::iter::from_fn(move || {
            let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let point = 64 * index + word.trailing_zeros() as usize;
            *word &= *word - 1;
            Some(point)
        })
    }
}

impl<const W: usize> Default for Bits<W> {
    fn default() -> Self {
        Bits::NONE
    }
}

impl<const W: usize> FromIterator<Point> for Bits<W> {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().fold(Bits::NONE, Bits::with)
    }
}

macro_rules! operator {
    ($Op:ident::$op:ident, $Assign:ident::$assign:ident, $word:expr) => {
        impl<const W: usize> $Op for Bits<W> {
            type Output = Self;

            #[inline]
            fn $op(self, other: Self) -> Self {
                Bits(array::from_fn(|index| $word(self.0[index], other.0[index])))
            }
        }

        impl<const W: usize> $Assign for Bits<W> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$op(other);
            }
        }
    };
}

operator!(BitOr::bitor, BitOrAssign::bitor_assign, u64::bitor);
operator!(BitAnd::bitand, BitAndAssign::bitand_assign, u64::bitand);
operator!(Sub::sub, SubAssign::sub_assign, |a: u64, b: u64| a & !b);

/// Evaluates `$body` with `$W` as the words that hold a board's cells and two edges.
macro_rules! with_words {
    ($size:expr, $W:ident => $body:expr) => {
        match ($size.area() + 2).div_ceil(64) {
            1 => {
                const $W: usize = 1;
                $body
            }
            2 => {
                const $W: usize = 2;
                $body
            }
            3 => {
                const $W: usize = 3;
                $body
            }
            _ => {
                const $W: usize = 6;
                $body
            }
        }
    };
}

pub(crate) use with_words;
