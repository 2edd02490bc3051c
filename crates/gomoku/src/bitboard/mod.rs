//! The stones as one word a row, for questions about the whole board at once.

mod fouls;

use crate::point::DIRECTIONS;
use crate::{ByColour, Colour, Outcome, Point, PointSet, Position, Rule, Size};

/// No rule looks further along a line, so with this margin the edges need no special case.
const MARGIN: usize = 5;
/// The rows that one vector holds.
const LANES: usize = 8;
const ROWS: usize = MARGIN + Size::MAX.get().next_multiple_of(LANES) + MARGIN;

/// A set of points, as one word a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows([u32; ROWS]);

impl Rows {
    pub const EMPTY: Rows = Rows([0; ROWS]);

    /// Bit `x` stands for column `x`.
    #[inline]
    pub fn row(&self, y: usize) -> u32 {
        self.0[y + MARGIN] >> MARGIN
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.has(place(point))
    }

    /// Row by row.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Point> {
        self.places().filter_map(|(x, y)| Point::new(x - MARGIN, y - MARGIN))
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    #[inline]
    fn has(&self, (x, y): Place) -> bool {
        self.0[y] >> x & 1 != 0
    }

    #[inline]
    fn flip(&mut self, (x, y): Place) {
        self.0[y] ^= 1 << x;
    }

    #[inline]
    fn places(&self) -> impl Iterator<Item = Place> {
        let on_board = self.0[..32].iter().enumerate();
        let rows = on_board.fold(0, |rows, (y, &row)| rows | u32::from(row != 0) << y);
        bits(rows).flat_map(|y| bits(self.0[y]).map(move |x| (x, y)))
    }
}

/// A column and a row that count from the outside of the margin.
type Place = (usize, usize);

#[inline]
fn place(point: Point) -> Place {
    (point.x() + MARGIN, point.y() + MARGIN)
}

#[inline]
fn along((x, y): Place, (dx, dy): (i32, i32), steps: i32) -> Place {
    (x.wrapping_add_signed((steps * dx) as isize), y.wrapping_add_signed((steps * dy) as isize))
}

#[inline]
fn bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// A fast twin of [`Position`] that is small enough to keep by the thousand.
///
/// It trusts its caller: it plays any empty point, and does not remember that a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboard {
    rule: Rule,
    size: Size,
    to_move: Colour,
    stones: ByColour<Rows>,
    empty: Rows,
}

impl Bitboard {
    pub fn new(position: &Position) -> Bitboard {
        let mut board = Bitboard::blank(position.rule(), position.size(), position.to_move());
        position.stones().for_each(|(point, colour)| board.put(place(point), colour));
        position.dead_points().iter().for_each(|point| board.empty.flip(place(point)));
        board
    }

    /// The stones must lie on the board, each on a point of its own.
    pub fn from_stones(
        rule: Rule,
        size: Size,
        stones: &ByColour<PointSet>,
        to_move: Colour,
    ) -> Bitboard {
        let mut board = Bitboard::blank(rule, size, to_move);
        for colour in Colour::ALL {
            stones[colour].iter().for_each(|point| board.put(place(point), colour));
        }
        board
    }

    fn blank(rule: Rule, size: Size, to_move: Colour) -> Bitboard {
        let mut empty = Rows::EMPTY;
        empty.0[MARGIN..][..size.get()].fill(((1 << size.get()) - 1) << MARGIN);
        Bitboard { rule, size, to_move, stones: ByColour::new(Rows::EMPTY, Rows::EMPTY), empty }
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    #[inline]
    pub fn stones(&self, colour: Colour) -> &Rows {
        &self.stones[colour]
    }

    #[inline]
    pub fn empty_points(&self) -> &Rows {
        &self.empty
    }

    /// The points that `colour` may not play, whoever is to move.
    pub fn forbidden_points(&self, colour: Colour) -> Rows {
        if self.rule.restricts(colour) { fouls::forbidden_points(self) } else { Rows::EMPTY }
    }

    /// Plays an empty point that is not forbidden, and tells whether that ends the game.
    pub fn play(&mut self, point: Point) -> Option<Outcome> {
        let (at, mover) = (place(point), self.to_move);
        self.put(at, mover);
        self.pass();
        if self.wins_at(at, mover) {
            return Some(Outcome::Win(mover));
        }
        (self.empty.0[at.1] == 0 && self.empty.is_empty()).then_some(Outcome::Draw)
    }

    #[inline]
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
    }

    #[inline]
    fn put(&mut self, at: Place, colour: Colour) {
        self.stones[colour].flip(at);
        self.empty.flip(at);
    }

    #[inline]
    fn wins_at(&self, (x, y): Place, colour: Colour) -> bool {
        let near: [u32; 9] = std::array::from_fn(|i| self.stones[colour].0[y + i - 4] >> (x - 4));
        // Nearly every move fails this test, which unlike a walk along the rows has no branches.
        let has_five = |(dx, dy): (i32, i32)| {
            let stone = |n: i32| near[(4 + n * dy) as usize] >> (4 + n * dx) & 1;
            let line = (-4..=4).fold(0, |line, n| line << 1 | stone(n));
            let fours = line & line >> 1 & line >> 2 & line >> 3;
            fours & fours >> 1 != 0
        };
        let wins = |direction| {
            let ends = [-1, 1].map(|sign| self.row_end((x, y), colour, direction, sign));
            let enclosed = ends.iter().all(|&(end, _)| self.stones[!colour].has(end));
            self.rule.row_wins(colour, 1 + ends[0].1 + ends[1].1, enclosed)
        };
        DIRECTIONS.iter().fold(false, |any, &direction| any | has_five(direction))
            && DIRECTIONS.into_iter().any(wins)
    }

    /// The first place past the stones of `colour` on one side of `from`, and their number.
    #[inline]
    fn row_end(
        &self,
        from: Place,
        colour: Colour,
        direction: (i32, i32),
        sign: i32,
    ) -> (Place, usize) {
        let at = |steps| along(from, direction, sign * steps);
        let stones = (1..).take_while(|&steps| self.stones[colour].has(at(steps))).count();
        (at(stones as i32 + 1), stones)
    }
}
