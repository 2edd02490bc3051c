//! Renju's forbidden points, found for eight whole rows at a time. `Grid::foul` is the plain twin.

use fearless_simd::{Level, Simd, SimdBase, dispatch, u32x8};

use super::{Bitboard, LANES, MARGIN, Place, Rows};
use crate::point::DIRECTIONS;
use crate::{Colour, Size};

pub fn forbidden_points(board: &Bitboard) -> Rows {
    let mut found = Shapes::NONE;
    found.fill(board);
    let mut forbidden = found.fouls;
    if found.two_threes.is_empty() {
        return forbidden;
    }
    for at in found.two_threes.places() {
        if found.has_two_real_threes(board, at) {
            forbidden.flip(at);
        }
    }
    forbidden
}

/// The empty points, by what a black stone would make there.
struct Shapes {
    /// An overline or two fours, and no five.
    fouls: Rows,
    /// Two lines that look like threes, and neither a five nor one of the above.
    two_threes: Rows,
    /// Three such lines.
    three_threes: Rows,
    /// A four, a five or an overline.
    strong: Rows,
    /// For each direction, a three that becomes a straight four behind the point, and ahead of it.
    threes: [[Rows; 2]; 4],
}

impl Shapes {
    const NONE: Shapes = Shapes {
        fouls: Rows::EMPTY,
        two_threes: Rows::EMPTY,
        three_threes: Rows::EMPTY,
        strong: Rows::EMPTY,
        threes: [[Rows::EMPTY; 2]; 4],
    };

    fn fill(&mut self, board: &Bitboard) {
        dispatch!(Level::new(), simd => {
            for vector in 0..board.size.get().min(Size::MAX.get()).div_ceil(LANES) {
                self.fill_rows(simd, board, MARGIN + vector * LANES);
            }
        });
    }

    #[inline(always)]
    fn fill_rows<S: Simd>(&mut self, simd: S, board: &Bitboard, first: usize) {
        let none = u32x8::splat(simd, 0);
        let mut lines = Lines { five: none, foul: none, four: none, threes: [none; 3] };
        let store = |rows: &mut Rows, points: u32x8<S>| {
            rows.0[first..][..LANES].copy_from_slice(points.as_slice());
        };
        // Written out, so that each direction's shifts are constants.
        let ways = [
            lines.add(simd, board, first, DIRECTIONS[0]),
            lines.add(simd, board, first, DIRECTIONS[1]),
            lines.add(simd, board, first, DIRECTIONS[2]),
            lines.add(simd, board, first, DIRECTIONS[3]),
        ];
        for (stored, &way) in self.threes.as_flattened_mut().iter_mut().zip(ways.as_flattened()) {
            store(stored, way);
        }
        let Lines { five, foul, four, threes } = lines;
        let no_five = shifted(simd, &board.empty, first, (0, 0)) & !five;
        store(&mut self.fouls, no_five & foul);
        store(&mut self.two_threes, no_five & !foul & threes[1]);
        store(&mut self.three_threes, threes[2]);
        store(&mut self.strong, five | foul | four);
    }

    /// A three is real if the move that makes it a straight four is neither a five nor a foul.
    fn has_two_real_threes(&self, board: &Bitboard, at: Place) -> bool {
        // The stone on `at` changes only one of that move's lines, and makes a four of it. So the
        // move is out if it is strong already, and in doubt only if it has two other threes.
        let is_playable = |end| {
            let is_foul = || {
                let (mut after, mut found) = (*board, Shapes::NONE);
                after.put(at, Colour::Black);
                found.fill(&after);
                found.has_two_real_threes(&after, end)
            };
            !(self.strong.has(end) || self.three_threes.has(end) && is_foul())
        };
        let is_real = |&(direction, ways): &((i32, i32), &[Rows; 2])| {
            [-1, 1].into_iter().zip(ways).any(|(sign, way)| {
                way.has(at) && is_playable(board.row_end(at, Colour::Black, direction, sign).0)
            })
        };
        DIRECTIONS.into_iter().zip(&self.threes).filter(is_real).nth(1).is_some()
    }
}

/// What a black stone would make along the lines so far.
struct Lines<S: Simd> {
    five: u32x8<S>,
    foul: u32x8<S>,
    four: u32x8<S>,
    /// At least one three, two and three.
    threes: [u32x8<S>; 3],
}

impl<S: Simd> Lines<S> {
    /// Returns this direction's entry of [`Shapes::threes`].
    #[inline(always)]
    fn add(
        &mut self,
        simd: S,
        board: &Bitboard,
        first: usize,
        (dx, dy): (i32, i32),
    ) -> [u32x8<S>; 2] {
        let behind = Side::new(simd, board, first, (-dx, -dy));
        let ahead = Side::new(simd, board, first, (dx, dy));
        self.five |= spanning(4, &behind.exact, &ahead.exact);
        let overline = spanning(5, &behind.solid, &ahead.solid);
        let fours = [
            spanning(4, &behind.exact_with_gap, &ahead.exact),
            spanning(4, &behind.exact, &ahead.exact_with_gap),
        ];
        // A straight four has two ways to a five, yet is one four.
        let two_fours = fours[0] & fours[1] & !spanning(3, &behind.exact, &ahead.exact);
        self.foul |= overline | two_fours | self.four & (fours[0] | fours[1]);
        self.four |= fours[0] | fours[1];
        let ways = [
            spanning(3, &behind.open_with_gap, &ahead.open),
            spanning(3, &behind.open, &ahead.open_with_gap),
        ];
        let (three, [one, two, more]) = (ways[0] | ways[1], self.threes);
        self.threes = [one | three, two | one & three, more | two & three];
        ways
    }
}

/// Entry `n` of each array has the points whose nearest `n` squares on one side are as it says.
struct Side<S: Simd> {
    /// All black.
    solid: Reaches<S>,
    /// All black, and the next is not.
    exact: Reaches<S>,
    /// All black but for one that is empty, and the next is not black.
    exact_with_gap: Reaches<S>,
    /// As those two, but the next is empty, and the one after it is not black.
    open: Reaches<S>,
    open_with_gap: Reaches<S>,
}

type Reaches<S> = [u32x8<S>; MARGIN + 1];

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn new(simd: S, board: &Bitboard, first: usize, (dx, dy): (i32, i32)) -> Side<S> {
        let none = [u32x8::splat(simd, 0); MARGIN + 1];
        let (mut black, mut empty, mut solid, mut with_gap) = (none, none, none, none);
        solid[0] = !solid[0];
        for n in 1..MARGIN + 1 {
            let step = (n as i32 * dx, n as i32 * dy);
            black[n] = shifted(simd, &board.stones[Colour::Black], first, step);
            empty[n] = shifted(simd, &board.empty, first, step);
            solid[n] = solid[n - 1] & black[n];
            with_gap[n] = with_gap[n - 1] & black[n] | solid[n - 1] & empty[n];
        }
        let mut side =
            Side { solid, exact: none, exact_with_gap: none, open: none, open_with_gap: none };
        for n in 0..MARGIN {
            side.exact[n] = solid[n] & !black[n + 1];
            side.exact_with_gap[n] = with_gap[n] & !black[n + 1];
        }
        for n in 0..MARGIN - 1 {
            let has_room = empty[n + 1] & !black[n + 2];
            side.open[n] = solid[n] & has_room;
            side.open_with_gap[n] = with_gap[n] & has_room;
        }
        side
    }
}

/// The points with `squares` squares of these kinds around them, however those divide.
#[inline(always)]
fn spanning<S: Simd>(squares: usize, behind: &Reaches<S>, ahead: &Reaches<S>) -> u32x8<S> {
    let mut points = behind[squares] & ahead[0];
    for n in 0..squares {
        points |= behind[n] & ahead[squares - n];
    }
    points
}

/// Of the rows from `first`, the points that have a member of `rows` this far away.
#[inline(always)]
fn shifted<S: Simd>(simd: S, rows: &Rows, first: usize, (dx, dy): (i32, i32)) -> u32x8<S> {
    let words = u32x8::from_slice(simd, &rows.0[first.wrapping_add_signed(dy as isize)..][..LANES]);
    if dx < 0 { words << dx.unsigned_abs() } else { words >> dx.unsigned_abs() }
}
