//! The number that the file gives to the eleven squares of a line through a cell.

use kifune_gomoku::{Point, Size};

pub const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, -1), (1, 1)];
pub const REACH: i32 = 5;

/// What a stone of the viewer adds from `offset` squares ahead. The opponent's adds twice that.
pub const fn stone_weight(offset: i32) -> u32 {
    3u32.pow((REACH - offset) as u32)
}

/// The number of a line without stones, which tells how much of it is off the board.
pub fn of_empty_line(size: Size, point: Point, (dx, dy): (i32, i32)) -> u32 {
    let missing = |sign: i32| {
        let is_off = |n: &i32| size.offset(point, sign * n * dx, sign * n * dy).is_none();
        (1..=REACH).filter(is_off).count() as u32
    };
    let (behind, ahead) = (missing(-1), missing(1));
    let low = |digits: std::ops::Range<u32>| digits.map(|i| 3u32.pow(i)).sum::<u32>();
    let high = |digits: std::ops::Range<u32>| digits.map(|i| 3u32.pow(10 - i)).sum::<u32>();
    match (behind, ahead) {
        (0, 0) => 0,
        (_, 0) => 2 * 3u32.pow(11) + high(0..behind - 1),
        _ => {
            let (a, c) = (behind.min(ahead), behind.min(ahead - 1));
            let ahead_part = 2 * low(0..a) + low(a..ahead - 1);
            let behind_part = 2 * high(0..c) + high(c..behind.saturating_sub(1));
            3u32.pow(11) + ahead_part + behind_part
        }
    }
}
