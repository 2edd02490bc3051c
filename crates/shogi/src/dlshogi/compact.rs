//! The policy labels that some legal move has, numbered without gaps.

use kifune_core::Colour;

use super::{LABELS, move_label};
use crate::attacks::open_reach;
use crate::bitboard::{ALL, bit, dead_ends, promotion_zone, squares};
use crate::{Kind, Move, Square};

/// In rising order. A label's place in this list is its compact label.
pub fn possible_labels() -> Vec<usize> {
    let (us, mut is_possible) = (Colour::Black, [false; LABELS]);
    let mut mark = |mv| move_label(mv, us).into_iter().for_each(|label| is_possible[label] = true);
    for kind in Kind::ALL {
        let alive = ALL & !dead_ends(us, kind);
        for from in Square::all().filter(|&from| alive & bit(from) != 0) {
            if Kind::IN_HAND.contains(&kind) {
                mark(Move::drop(kind, from));
            }
            for to in squares(open_reach(kind as u8, from)) {
                if alive & bit(to) != 0 {
                    mark(Move::board(from, to, false));
                }
                if kind.promoted().is_some() && promotion_zone(us) & (bit(from) | bit(to)) != 0 {
                    mark(Move::board(from, to, true));
                }
            }
        }
    }
    (0..LABELS).filter(|&label| is_possible[label]).collect()
}
