use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};
use std::str::FromStr;

/// Steps along a row, a column and the two diagonals.
pub const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

const STRIDE: usize = Size::MAX.get();

/// The side of a square board, 5 to 22.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size(u8);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("board size {0} is not a whole number from 5 to 22")]
pub struct SizeError(String);

impl Size {
    pub const MIN: Size = Size(5);
    pub const STANDARD: Size = Size(15);
    pub const MAX: Size = Size(22);

    pub fn new(side: usize) -> Result<Size, SizeError> {
        if (Size::MIN.get()..=Size::MAX.get()).contains(&side) {
            Ok(Size(side as u8))
        } else {
            Err(SizeError(side.to_string()))
        }
    }

    #[inline]
    pub const fn get(self) -> usize {
        self.0 as usize
    }

    pub fn contains(self, point: Point) -> bool {
        point.x() < self.get() && point.y() < self.get()
    }

    pub fn centre(self) -> Point {
        Point::from_index(self.get() / 2 * (STRIDE + 1))
    }

    /// Every point, row by row from `a1`.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let side = self.get();
        (0..side).flat_map(move |y| (0..side).map(move |x| Point::from_index(y * STRIDE + x)))
    }

    /// The point `dx` columns and `dy` rows from `from`, if it is on the board.
    pub fn offset(self, from: Point, dx: i32, dy: i32) -> Option<Point> {
        let x = from.x().checked_add_signed(dx as isize)?;
        let y = from.y().checked_add_signed(dy as isize)?;
        Point::new(x, y).filter(|&point| self.contains(point))
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Size, SizeError> {
        Size::new(text.trim().parse().map_err(|_| SizeError(format!("{text:?}")))?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An intersection. `h8` is column 7, row 7, on a board of any size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// A power of two above every [`Point::index`], so that tables need no bounds checks.
    pub const SLOTS: usize = 512;

    /// Column and row count from 0. `None` beyond the largest board.
    pub fn new(x: usize, y: usize) -> Option<Point> {
        (x < STRIDE && y < STRIDE).then(|| Point::from_index(y * STRIDE + x))
    }

    #[inline]
    pub fn x(self) -> usize {
        self.index() % STRIDE
    }

    #[inline]
    pub fn y(self) -> usize {
        self.index() / STRIDE
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % Point::SLOTS
    }

    /// In king's moves.
    pub fn distance(self, other: Point) -> usize {
        self.x().abs_diff(other.x()).max(self.y().abs_diff(other.y()))
    }

    /// The inverse of [`Point::index`]. Other numbers give a point that is on no board.
    #[inline]
    pub const fn from_index(index: usize) -> Point {
        Point((index % Point::SLOTS) as u16)
    }

    /// The difference in index between two points `dx` columns and `dy` rows apart.
    pub(crate) const fn index_step(dx: i32, dy: i32) -> i32 {
        dy * STRIDE as i32 + dx
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        kifune_core::write_coordinates(f, self.x() + 1, self.y() + 1)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Place(Point),
    Pass,
}

impl Move {
    pub fn point(self) -> Option<Point> {
        match self {
            Move::Place(point) => Some(point),
            Move::Pass => None,
        }
    }
}

impl kifune_core::GameMove for Move {}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(point) => point.fmt(f),
            Move::Pass => f.pad("pass"),
        }
    }
}

const WORDS: usize = Point::SLOTS / 64;

/// A set of points, which iterates in index order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct PointSet([u64; WORDS]);

impl PointSet {
    pub const EMPTY: PointSet = PointSet([0; WORDS]);

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.0[point.index() / 64] >> (point.index() % 64) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, point: Point, present: bool) {
        let (word, bit) = (&mut self.0[point.index() / 64], point.index() % 64);
        *word = *word & !(1 << bit) | u64::from(present) << bit;
    }

    #[inline]
    pub fn insert(&mut self, point: Point) {
        self.set(point, true);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        // Comparing whole sets would call `memcmp`.
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Point> {
        let words = self.0;
        let occupied = (0..WORDS).fold(0, |mask, i| mask | u32::from(words[i] != 0) << i);
        Points { words, occupied }
    }

    #[inline]
    fn combine(self, other: PointSet, operation: impl Fn(u64, u64) -> u64) -> PointSet {
        PointSet(std::array::from_fn(|i| operation(self.0[i], other.0[i])))
    }
}

struct Points {
    words: [u64; WORDS],
    /// Jumping between the occupied words spares a hard-to-predict branch for each empty one.
    occupied: u32,
}

impl Iterator for Points {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        if self.occupied == 0 {
            return None;
        }
        let i = self.occupied.trailing_zeros() as usize % WORDS;
        let bit = self.words[i].trailing_zeros() as usize;
        self.words[i] &= self.words[i] - 1;
        self.occupied ^= u32::from(self.words[i] == 0) << i;
        Some(Point::from_index(i * 64 + bit))
    }

    /// A loop for each word is quicker on a large set.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Point) -> B>(self, mut folded: B, mut step: F) -> B {
        for (i, mut word) in self.words.into_iter().enumerate() {
            while word != 0 {
                folded = step(folded, Point::from_index(i * 64 + word.trailing_zeros() as usize));
                word &= word - 1;
            }
        }
        folded
    }
}

impl BitOr for PointSet {
    type Output = PointSet;

    #[inline]
    fn bitor(self, other: PointSet) -> PointSet {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for PointSet {
    type Output = PointSet;

    #[inline]
    fn bitand(self, other: PointSet) -> PointSet {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for PointSet {
    type Output = PointSet;

    #[inline]
    fn sub(self, other: PointSet) -> PointSet {
        self.combine(other, |a, b| a & !b)
    }
}

impl Extend<Point> for PointSet {
    fn extend<I: IntoIterator<Item = Point>>(&mut self, points: I) {
        points.into_iter().for_each(|point| self.insert(point));
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> PointSet {
        let mut set = PointSet::EMPTY;
        set.extend(points);
        set
    }
}

impl fmt::Debug for PointSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
