//! Sets of squares: one bit a square, and so nine bits a file.

use fearless_simd::{Level, dispatch};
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

/// As `count_ones`, with the instruction for it that a build for any x86-64 may not assume.
#[inline]
pub fn count(set: Bitboard) -> u8 {
    dispatch!(Level::new(), _ => set.count_ones() as u8)
}

/// Word by word, which compiles to one wide store. A wide load would have to wait for two narrow ones.
#[inline(always)]
pub(crate) fn toggle(set: &mut Bitboard, square: Square) {
    let words: &mut [u64; 2] = bytemuck::cast_mut(set);
    let bits: &[u64; 2] = bytemuck::cast_ref(&BITS[square.index() % 128]);
    *words = [words[0] ^ bits[0], words[1] ^ bits[1]];
}

/// With the board turned half round.
#[inline]
pub fn flipped(set: Bitboard) -> Bitboard {
    set.reverse_bits() >> (128 - 81)
}

/// With left and right exchanged.
#[inline]
pub fn mirrored(set: Bitboard) -> Bitboard {
    (0..9).fold(0, |mirror, file| mirror | (set >> (9 * file) & 0x1ff) << (72 - 9 * file))
}

/// One rank further forwards, for pawns, which never stand on their last.
#[inline]
pub(crate) fn advanced(colour: Colour, pawns: Bitboard) -> Bitboard {
    if colour == Colour::Black { pawns >> 1 } else { pawns << 1 }
}

#[inline]
pub fn promotion_zone(colour: Colour) -> Bitboard {
    static ZONES: [Bitboard; 2] = [FIRST_RANK * 7, (FIRST_RANK * 7) << 6];
    ZONES[colour as usize]
}

/// Where such a piece could never move again.
#[inline]
pub(crate) fn dead_ends(colour: Colour, kind: Kind) -> Bitboard {
    // A table, as a branch on the kind cannot be predicted.
    static RANKS: [[Bitboard; 2]; 3] =
        [[0; 2], [FIRST_RANK, LAST_RANK], [FIRST_RANK * 3, (FIRST_RANK * 3) << 7]];
    const COUNTS: [u8; 15] = [0, 1, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    RANKS[usize::from(COUNTS[kind as usize])][colour as usize]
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
pub(crate) fn pawn_files(colour: Colour, pawns: Bitboard) -> Bitboard {
    let guards = decrement_files(colour, pawns).1 & LAST_RANK;
    (guards << 1) - (guards >> 8)
}

/// A file that holds two of `pawns`.
#[inline]
pub(crate) fn doubled_file(colour: Colour, pawns: Bitboard) -> Option<u8> {
    let (pawns, decremented) = decrement_files(colour, pawns);
    squares(pawns & decremented).next().map(Square::file)
}
