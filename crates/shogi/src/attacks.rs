//! The squares that a piece attacks, from tables built at compile time.

use kifune_core::Colour;

use crate::bitboard::{Bitboard, bit};
use crate::{Kind, Piece, Square};

/// Steps in file and rank. The first four go up in square number; the others are their opposites.
const DIRECTIONS: [(i32, i32); 8] =
    [(0, 1), (1, 0), (1, -1), (1, 1), (0, -1), (-1, 0), (-1, 1), (-1, -1)];
const UNALIGNED: u8 = 8;

const fn shifted(square: usize, files: i32, ranks: i32) -> Bitboard {
    let (file, rank) = (square as i32 / 9 + files, square as i32 % 9 + ranks);
    if matches!((file, rank), (0..9, 0..9)) { 1 << (9 * file + rank) } else { 0 }
}

/// A black piece's single steps, leaving out any that begin a slide.
const fn step_offsets(kind: Kind) -> &'static [(i32, i32)] {
    match kind {
        Kind::Lance | Kind::Bishop | Kind::Rook => &[],
        Kind::Pawn => &[(0, -1)],
        Kind::Knight => &[(-1, -2), (1, -2)],
        Kind::Silver => &[(-1, -1), (0, -1), (1, -1), (-1, 1), (1, 1)],
        Kind::King => &DIRECTIONS,
        Kind::Horse => &[(0, -1), (0, 1), (-1, 0), (1, 0)],
        Kind::Dragon => &[(-1, -1), (1, -1), (-1, 1), (1, 1)],
        _ => &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (0, 1)],
    }
}

/// By piece code and square.
static STEPS: [[Bitboard; 81]; 32] = {
    let (mut table, mut index) = ([[0; 81]; 32], 0);
    while index < 32 * 81 {
        let (code, square) = (index / 81, index % 81);
        if let Some(piece) = Piece::from_code(code as u8) {
            let (offsets, sign) = (step_offsets(piece.kind), 1 - 2 * piece.colour as i32);
            let mut step = 0;
            while step < offsets.len() {
                table[code][square] |= shifted(square, offsets[step].0, sign * offsets[step].1);
                step += 1;
            }
        }
        index += 1;
    }
    table
};

struct Lines {
    /// By square and direction. The ray of `UNALIGNED` is empty.
    rays: [[Bitboard; 9]; 81],
    /// From one square to another.
    directions: [[u8; 81]; 81],
}

static LINES: Lines = {
    let mut lines = Lines { rays: [[0; 9]; 81], directions: [[UNALIGNED; 81]; 81] };
    let mut index = 0;
    while index < 81 * 8 * 8 {
        let (square, direction, distance) = (index / 64, index / 8 % 8, index as i32 % 8 + 1);
        let (files, ranks) = DIRECTIONS[direction];
        let target = shifted(square, files * distance, ranks * distance);
        if target != 0 {
            lines.rays[square][direction] |= target;
            lines.directions[square][target.trailing_zeros() as usize] = direction as u8;
        }
        index += 1;
    }
    lines
};

/// By piece code and square: the attacks on an empty board.
static OPEN_REACH: [[Bitboard; 81]; 32] = {
    let (mut table, mut index) = (STEPS, 0);
    while index < 32 * 81 {
        let (code, square) = (index / 81, index % 81);
        let rays = &LINES.rays[square];
        if let Some(piece) = Piece::from_code(code as u8) {
            table[code][square] |= match piece.kind {
                Kind::Lance => rays[4 - 4 * piece.colour as usize],
                Kind::Bishop | Kind::Horse => rays[2] | rays[3] | rays[6] | rays[7],
                Kind::Rook | Kind::Dragon => rays[0] | rays[1] | rays[4] | rays[5],
                _ => 0,
            };
        }
        index += 1;
    }
    table
};

static SURROUNDINGS: [Bitboard; 81] = {
    let (mut table, mut index) = ([0; 81], 0);
    while index < 81 * 45 {
        let (square, offset) = (index / 45, index as i32 % 45);
        table[square] |= shifted(square, offset / 9 - 2, offset % 9 - 4);
        index += 1;
    }
    table
};

/// The squares from which two steps can reach `square`: up to two files and four ranks away.
#[inline]
pub fn surroundings(square: Square) -> Bitboard {
    SURROUNDINGS[square.index()]
}

/// What the piece with this code would attack on an empty board.
#[inline]
pub const fn open_reach(code: u8, from: Square) -> Bitboard {
    OPEN_REACH[code as usize % 32][from.0 as usize]
}

/// The attacks of the piece with this code, apart from its slides.
#[inline]
pub const fn steps(code: u8, from: Square) -> Bitboard {
    STEPS[code as usize % 32][from.0 as usize]
}

#[inline(always)]
fn slide(from: Square, direction: usize, occupied: Bitboard) -> Bitboard {
    let ray = LINES.rays[from.index()][direction];
    let blockers = ray & occupied;
    if direction < 4 {
        ray & (blockers ^ blockers.wrapping_sub(1))
    } else {
        ray & bit(Square((blockers | 1).ilog2() as u8)).wrapping_neg()
    }
}

#[inline(always)]
pub fn lance(colour: Colour, from: Square, occupied: Bitboard) -> Bitboard {
    if colour == Colour::Black { slide(from, 4, occupied) } else { slide(from, 0, occupied) }
}

#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let rising = slide(from, 2, occupied) | slide(from, 3, occupied);
    rising | slide(from, 6, occupied) | slide(from, 7, occupied)
}

#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let rising = slide(from, 0, occupied) | slide(from, 1, occupied);
    rising | slide(from, 4, occupied) | slide(from, 5, occupied)
}

#[inline(always)]
pub fn attacks(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let slides = match piece.kind {
        Kind::Lance => lance(piece.colour, from, occupied),
        Kind::Bishop | Kind::Horse => bishop(from, occupied),
        Kind::Rook | Kind::Dragon => rook(from, occupied),
        _ => 0,
    };
    slides | steps(piece.code(), from)
}

/// The squares from `from` through `towards` to the edge; none if they share no line.
#[inline(always)]
pub fn ray(from: Square, towards: Square) -> Bitboard {
    LINES.rays[from.index()][usize::from(LINES.directions[from.index()][towards.index()])]
}

#[inline(always)]
pub fn between(one: Square, other: Square) -> Bitboard {
    ray(one, other) & ray(other, one)
}
