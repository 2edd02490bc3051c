//! Passing most legal moves at a glance, from tables that stay in the nearest cache.
//!
//! Each entry is a set of piece codes, one bit a code.

use crate::attacks::{between, open_reach, steps};
use crate::bitboard::{ALL, Bitboard, bit, pawn_files, squares};
use crate::{Kind, Move, Piece, Position, Square};

/// Squares are placed 17 to a file, so that the difference of two places tells the way between them.
const PLACES_A_FILE: usize = 17;
const NO_WAY: usize = 8 * PLACES_A_FILE + 8;

#[derive(Clone, Copy)]
struct Spot {
    place: u8,
    /// Those that could move again from here.
    alive: u32,
    /// Those that may promote on a move from or to here.
    promoting: u32,
}

struct Tables {
    spots: [Spot; 81],
    ways: [[u32; 2]; 512],
}

static TABLES: Tables = {
    let mut spots = [Spot { place: 0, alive: 0, promoting: 0 }; 81];
    let (mut ways, mut index) = ([[0; 2]; 512], 0);
    while index < 81 * 32 {
        let (square, code) = (index / 32, (index % 32) as u8);
        let (place, from) = (square / 9 * PLACES_A_FILE + square % 9, Square(square as u8));
        let is_in_zone = if code < 16 { square % 9 < 3 } else { square % 9 > 5 };
        spots[square].place = place as u8;
        spots[square].alive |= ((open_reach(code, from) != 0) as u32) << code;
        spots[square].promoting |= ((is_in_zone && code % 16 < Kind::Gold as u8) as u32) << code;
        let mut reach = open_reach(code, from);
        while reach != 0 {
            let to = reach.trailing_zeros() as usize;
            let way = NO_WAY + to / 9 * PLACES_A_FILE + to % 9 - place;
            ways[way][(steps(code, from) >> to & 1 == 0) as usize] |= 1 << code;
            reach &= reach - 1;
        }
        index += 1;
    }
    Tables { spots, ways }
};

/// Those that go from one square to the other in one step, and those that do over empty squares.
#[inline(always)]
fn way(start: &Spot, end: &Spot) -> [u32; 2] {
    TABLES.ways[(NO_WAY + usize::from(end.place) - usize::from(start.place)) % 512]
}

/// As looking for `to` in [`steps`].
#[inline(always)]
pub fn is_step(code: u8, from: Square, to: Square) -> bool {
    way(&TABLES.spots[from.index()], &TABLES.spots[to.index()])[0] >> (code % 32) & 1 == 1
}

impl Position {
    /// Whether the side to move is in check, given whether it is so by a step, and the pieces that
    /// cannot move without a look at its king's safety.
    #[inline(always)]
    pub(crate) fn king_danger(&self, mut is_check: bool) -> (bool, Bitboard) {
        let Some(king) = self.king(self.turn()) else { return (false, 0) };
        let mut wary = bit(king);
        for sniper in squares(self.snipers(!self.turn(), king)) {
            let blockers = between(king, sniper) & self.occupied();
            is_check |= blockers == 0;
            wary |= if blockers & blockers.wrapping_sub(1) == 0 { blockers } else { 0 };
        }
        (is_check, if is_check { ALL } else { wary })
    }

    /// Passes no illegal move, given [`Position::king_danger`].
    #[inline(always)]
    pub(crate) fn is_plainly_legal(&self, mv: Move, is_check: bool, wary: Bitboard) -> bool {
        let (us, codes) = (self.turn(), &self.setup().codes);
        let (from, to) = (Square((mv.0 >> 7 & 127) as u8), Square((mv.0 & 127) as u8));
        let (Some(start), Some(end)) =
            (TABLES.spots.get(from.index()), TABLES.spots.get(to.index()))
        else {
            return false;
        };
        let (code, target) = (codes[from.index()] % 32, codes[to.index()] % 32);
        if mv.is_drop() {
            let code = (from.0 % 8) | (us as u8) << 4;
            let is_safe_pawn = || {
                pawn_files(us, self.pieces(us, Kind::Pawn)) & bit(to) == 0
                    && steps(code, to) & self.kind(Kind::King) == 0
            };
            return self.setup().hands[us].get(from.index()).is_some_and(|&count| count > 0)
                && !(is_check || mv.is_promotion() || target != 0)
                && end.alive >> code & 1 == 1
                && (code != Piece { colour: us, kind: Kind::Pawn }.code() || is_safe_pawn());
        }
        let ours = 0xfffe_u32 << (16 * us as u32);
        let [stepping, sliding] = way(start, end);
        let allowed =
            ours & if mv.is_promotion() { start.promoting | end.promoting } else { end.alive };
        let has = |set: u32| (allowed & set) >> code & 1 == 1;
        ours >> target & 1 == 0
            && wary >> from.0 & 1 == 0
            && (has(stepping) || has(sliding) && between(from, to) & self.occupied() == 0)
    }
}
