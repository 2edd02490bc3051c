//! Sets of squares: one bit a square, and so nine bits a file.

use kifune_core::Colour;

use crate::{Kind, Square};

pub type Bitboard = u128;

pub const ALL: Bitboard = (1 << 81) - 1;
const FIRST_RANK: Bitboard = ALL / 0x1ff;
const LAST_RANK: Bitboard = FIRST_RANK << 8;

/// A load is quicker than a shift of 128 bits.
static BITS: [Bitboard; 128] = {
    let (mut bits, mut index) = ([0; 128], 0);
    while index < 81 {
        bits[index] = 1 << index;
        index += 1;
    }
    bits
};

#[inline]
pub fn bit(square: Square) -> Bitboard {
    BITS[square.index() % 128]
}

#[inline]
pub fn squares(mut set: Bitboard) -> impl Iterator<Item = Square> {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let square = Square(set.trailing_zeros() as u8);
            set &= set - 1;
            square
        })
    })
}

/// The `count` ranks that are furthest from `colour`.
#[inline]
fn far_ranks(colour: Colour, count: u32) -> Bitboard {
    let ranks = FIRST_RANK * ((1 << count) - 1);
    if colour == Colour::Black { ranks } else { ranks << (9 - count) }
}

#[inline]
pub fn promotion_zone(colour: Colour) -> Bitboard {
    far_ranks(colour, 3)
}

/// Where such a piece could never move again.
#[inline]
pub fn dead_ends(colour: Colour, kind: Kind) -> Bitboard {
    match kind {
        Kind::Pawn | Kind::Lance => far_ranks(colour, 1),
        Kind::Knight => far_ranks(colour, 2),
        _ => 0,
    }
}

/// Each file minus one. Pawns never stand on their last rank, which leaves room for a guard bit
/// that stops a borrow from reaching the next file. Returns the pawns as shifted, and the result.
#[inline]
fn decrement_files(colour: Colour, pawns: Bitboard) -> (Bitboard, Bitboard) {
    let pawns = if colour == Colour::Black { pawns >> 1 } else { pawns };
    (pawns, (pawns | LAST_RANK) - FIRST_RANK)
}

/// Every square of the files that hold one of `pawns`.
#[inline]
pub fn pawn_files(colour: Colour, pawns: Bitboard) -> Bitboard {
    let guards = decrement_files(colour, pawns).1 & LAST_RANK;
    (guards << 1) - (guards >> 8)
}

/// A file that holds two of `pawns`.
#[inline]
pub fn doubled_file(colour: Colour, pawns: Bitboard) -> Option<u8> {
    let (pawns, decremented) = decrement_files(colour, pawns);
    squares(pawns & decremented).next().map(Square::file)
}
