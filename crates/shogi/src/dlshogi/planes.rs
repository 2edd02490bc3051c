//! The features of one position, as bits.

use kifune_core::Colour;

use crate::attacks::{bishop, lance, rook, steps};
use crate::bitboard::{Bitboard, bit, flipped, squares};
use crate::declaration::{PIECES_NEEDED, points_needed};
use crate::{Kind, Position, Square};

/// For each side: where its 14 kinds stand, what each attacks, and what it attacks at least once,
/// twice and three times.
const SIDE_PLANES: usize = 31;
const ATTACKS: usize = 14;
const COUNTS: usize = 28;
/// The planes of the first input.
pub const BOARD_PLANES: usize = 2 * SIDE_PLANES;

/// For each of [`Kind::IN_HAND`].
const HAND_PLANES: [u8; 7] = [8, 4, 4, 4, 4, 2, 2];
const POINT_PLANES: u32 = 20;

/// What the second input holds. Each of its planes is all 0 or all 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureSet {
    /// The hands, and check.
    Standard,
    /// Also, for each side: whether its king has entered, and the pieces and points that it
    /// lacks for a declaration.
    EnteringKing,
}

impl FeatureSet {
    /// The planes of the second input.
    pub const fn flag_planes(self) -> usize {
        match self {
            FeatureSet::Standard => 57,
            FeatureSet::EnteringKing => 119,
        }
    }
}

#[inline(always)]
pub fn board_planes(position: &Position) -> [[Bitboard; SIDE_PLANES]; 2] {
    let turn = position.turn();
    let occupied = position.occupied();
    let occupied = if turn == Colour::Black { occupied } else { flipped(occupied) };
    let kind_on = |square: Square| position.setup().codes[square.index()] % 16;
    let mut sides = [[0; SIDE_PLANES]; 2];
    for (seen_as, planes) in Colour::ALL.into_iter().zip(&mut sides) {
        let pieces = position.side(if seen_as == Colour::Black { turn } else { !turn });
        let (mut once, mut twice, mut thrice) = (0, 0, 0);
        let mut add = |planes: &mut [Bitboard; SIDE_PLANES], kind: u8, attacks: Bitboard| {
            planes[ATTACKS + usize::from(kind) - 1] |= attacks;
            thrice |= twice & attacks;
            twice |= once & attacks;
            once |= attacks;
        };
        // A piece's steps and slides never overlap, so each can have a loop with no branch on kind.
        for square in squares(pieces) {
            let (kind, seen) = (kind_on(square), square.seen_by(turn));
            planes[usize::from(kind) - 1] |= bit(seen);
            add(planes, kind, steps(kind | (seen_as as u8) << 4, seen));
        }
        let [lances, bishops, rooks] = position.sliders();
        for square in squares(pieces & lances) {
            add(planes, Kind::Lance as u8, lance(seen_as, square.seen_by(turn), occupied));
        }
        for square in squares(pieces & bishops) {
            add(planes, kind_on(square), bishop(square.seen_by(turn), occupied));
        }
        for square in squares(pieces & rooks) {
            add(planes, kind_on(square), rook(square.seen_by(turn), occupied));
        }
        planes[COUNTS..].copy_from_slice(&[once, twice, thrice]);
    }
    sides
}

/// One bit for each plane of the second input.
#[inline(always)]
pub fn flags(position: &Position, set: FeatureSet) -> u128 {
    let sides = [position.turn(), !position.turn()];
    let (mut hands, mut plane) = (0u64, 0);
    for colour in sides {
        for (kind, planes) in Kind::IN_HAND.into_iter().zip(HAND_PLANES) {
            hands |= ((1 << position.in_hand(colour, kind).min(planes)) - 1) << plane;
            plane += planes;
        }
    }
    let mut flags = u128::from(hands | u64::from(position.is_check()) << plane);
    if set == FeatureSet::EnteringKing {
        let [ours, theirs] = sides.map(|colour| u128::from(entry_flags(position, colour)));
        flags |= (ours | theirs << (1 + PIECES_NEEDED + POINT_PLANES)) << (plane + 1);
    }
    flags
}

fn entry_flags(position: &Position, colour: Colour) -> u32 {
    // As in dlshogi, having more than enough sets no plane.
    let lacking = |needed: u32, held: u32, planes: u32| {
        needed.checked_sub(held).filter(|&rest| rest < planes).map_or(0, |rest| 1 << rest)
    };
    let entry = position.entry(colour);
    u32::from(entry.king_has_entered)
        | lacking(PIECES_NEEDED, entry.pieces, PIECES_NEEDED) << 1
        | lacking(points_needed(colour), entry.points, POINT_PLANES) << (1 + PIECES_NEEDED)
}
