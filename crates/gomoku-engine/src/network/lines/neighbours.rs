//! The inputs of the reranking. The engine and the trainer both take them from here.
//!
//! A move's *neighbours* are the empty points within four squares along its lines. Each picks two
//! rows by what lies along that line, one for each side, and one row by what lies across it.

use std::ops::RangeInclusive;

use kifune_gomoku::patterns::{AROUND, Class, Threat};

use crate::network::ACTIVATION_UNIT;

/// The most moves that are reranked.
pub const MOST_MOVES: usize = 14;
/// How far below the best logit a reranked move may lie, in activation units.
pub const REACH: i32 = 4 * ACTIVATION_UNIT;
const GAP_STEP: i32 = ACTIVATION_UNIT / 4;

/// By side, the move's grade, the neighbour's grade, and the distance between them.
pub const ALONG_ROWS: usize = 512;
/// Stands for no row along the line, where the neighbour is idle, or is a stone or off the board.
pub const IDLE: u16 = ALONG_ROWS as u16;
/// By the mover's strength and the opponent's.
pub const ACROSS_ROWS: usize = 64;
/// Nobody has forbidden points, the mover has, or the opponent has.
pub const RESTRICTIONS: usize = 3;
pub const MOVE_FEATURES: usize = 2 * Threat::COUNT + (REACH / GAP_STEP) as usize + 1;

/// The logits that are reranked. Equal logits go together, so that mirror images stay equal.
#[inline(always)]
pub fn reranked(logits: impl Iterator<Item = i32> + Clone) -> RangeInclusive<i32> {
    let best = logits.clone().max().unwrap_or(0);
    let near = logits.filter(|&logit| logit >= best - REACH);
    if near.clone().count() <= MOST_MOVES {
        return best - REACH..=best;
    }
    *Vec::from_iter(near).select_nth_unstable_by_key(MOST_MOVES, |logit| -logit).1 + 1..=best
}

/// From the move's [pair of threats](super::features::threat_pair), and its logit's gap to the best.
#[inline(always)]
pub fn move_features(threats: usize, gap: i32) -> [usize; 3] {
    let count = Threat::COUNT;
    [threats / count, count + threats % count, 2 * count + (gap / GAP_STEP) as usize]
}

/// The rows of one line's neighbours. Each has the mover's lane and then the opponent's.
#[derive(Clone, Copy, Default)]
pub struct Rows {
    pub along: [u16; 16],
    /// Only the mover's lanes are used.
    pub across: [u16; 16],
}

/// From what `Board::packed_classes` and `Board::classes_around` give.
#[inline(always)]
pub fn rows(centre: u32, [a, b, c, d]: [[u32; AROUND.len()]; 4]) -> [Rows; 4] {
    [line(centre, a, 0), line(centre, b, 1), line(centre, c, 2), line(centre, d, 3)]
}

/// Each step is the same for all sixteen lanes, so the compiler takes them at once.
#[inline(always)]
fn line(centre: u32, around: [u32; AROUND.len()], direction: usize) -> Rows {
    const SIDE_AND_DISTANCE: [u16; 16] =
        [3, 259, 2, 258, 1, 257, 0, 256, 0, 256, 1, 257, 2, 258, 3, 259];
    let [centre, classes]: [[u16; 16]; 2] = bytemuck::cast([[centre; AROUND.len()], around]);
    let class = |packed: u16, turns: usize| packed >> (4 * ((direction + turns) % 4)) & 15;
    let mut ours = [0; 16];
    for (ours, packed) in ours.iter_mut().zip(classes) {
        *ours = strength(class(packed, 1), class(packed, 2), class(packed, 3));
    }
    let mut swapped: [u32; AROUND.len()] = bytemuck::cast(ours);
    swapped.iter_mut().for_each(|word| *word = word.rotate_left(16));
    let theirs: [u16; 16] = bytemuck::cast(swapped);
    let mut rows = Rows::default();
    for lane in 0..16 {
        let (across, there) = (ours[lane] << 3 | theirs[lane], class(classes[lane], 0));
        let along =
            SIDE_AND_DISTANCE[lane] | grade(class(centre[lane], 0)) << 5 | grade(there) << 2;
        let is_idle = (across == 0) & (there <= Class::OpenOne as u16);
        (rows.along[lane], rows.across[lane]) = (if is_idle { IDLE } else { along }, across);
    }
    rows
}

/// A class in three bits. The weakest two are one, and so are an open four and all above it.
#[inline(always)]
fn grade(class: u16) -> u16 {
    class.clamp(Class::ClosedOne as u16, Class::OpenFour as u16) - 1
}

/// Three lines in three bits: nothing; an open two, a closed three and an open three, each alone
/// and with a second such line; and a four.
#[inline(always)]
fn strength(a: u16, b: u16, c: u16) -> u16 {
    let above = |class: u16| class.saturating_sub(Class::ClosedTwo as u16);
    let (best, second) = (above(a.max(b).max(c)), above(a.min(b).max(a.max(b).min(c))));
    (2 * best + second.min(1)).saturating_sub(1).min(7)
}

#[cfg(test)]
mod tests {
    use kifune_gomoku::DIRECTIONS;
    use kifune_gomoku::patterns::Board;

    use super::*;
    use crate::plain::sharp_position;

    fn plain_strength(mut lines: Vec<Class>) -> u16 {
        lines.sort();
        let has_second = u16::from(lines[1] >= Class::OpenTwo);
        match lines[2] {
            Class::OpenTwo => 1 + has_second,
            Class::ClosedThree => 3 + has_second,
            Class::OpenThree => 5 + has_second,
            best => 7 * u16::from(best >= Class::Four),
        }
    }

    #[test]
    fn the_rows_equal_those_found_point_by_point() {
        for seed in 0..20 {
            let board = Board::new(&sharp_position(seed, 5..=22));
            let sides = [board.to_move(), !board.to_move()];
            for point in board.empty_points().iter() {
                let found = rows(board.packed_classes(point), board.classes_around(point));
                for (direction, lane) in (0..4).flat_map(|d| (0..16).map(move |lane| (d, lane))) {
                    let ((dx, dy), offset) = (DIRECTIONS[direction], AROUND[lane / 2]);
                    let (side, other) = (sides[lane % 2], sides[1 - lane % 2]);
                    let there = board.size().offset(point, offset * dx, offset * dy);
                    let there = there.filter(|&there| board.empty_points().contains(there));
                    let classes = |colour| {
                        let mut lines =
                            there.map_or([Class::Dead; 4], |p| board.classes(p, colour)).to_vec();
                        (lines.remove(direction), plain_strength(lines))
                    };
                    let ((class, ours), (_, theirs)) = (classes(side), classes(other));
                    let own = board.classes(point, side)[direction];
                    let grades =
                        (8 * (lane as u16 % 2) + grade(own as u16)) * 8 + grade(class as u16);
                    let is_idle = class <= Class::OpenOne && ours + theirs == 0;
                    let along =
                        if is_idle { IDLE } else { 4 * grades + offset.unsigned_abs() as u16 - 1 };
                    let Rows { along: alongs, across } = found[direction];
                    assert_eq!(
                        (alongs[lane], across[lane]),
                        (along, 8 * ours + theirs),
                        "{seed} {point}"
                    );
                }
            }
        }
    }

    #[test]
    fn moves_that_tie_for_the_last_place_are_all_left_out() {
        let count = |logits: &[i32]| {
            let range = reranked(logits.iter().copied());
            logits.iter().filter(|logit| range.contains(logit)).count()
        };
        assert_eq!(count(&[0, -REACH, -REACH - 1]), 2);
        assert_eq!(count(&Vec::from_iter(0..40)), MOST_MOVES);
        assert_eq!(count(&[[5; 10], [4; 10]].concat()), 10);
    }
}
