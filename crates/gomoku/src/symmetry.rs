//! Turns and mirror images of the board, and the key that all eight images of a position share.

use kifune_core::{Line, PositionKey, Visits, zobrist};

use crate::{Colour, Move, Point, PointSet, Position, Size};

type Offset = (i32, i32);

/// One of the eight ways to turn or mirror a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// This comes before the flips.
    transposes: bool,
    flips_x: bool,
    flips_y: bool,
}

impl Symmetry {
    pub const ALL: [Symmetry; 8] = {
        const fn nth(n: u8) -> Symmetry {
            Symmetry { transposes: n & 4 != 0, flips_x: n & 1 != 0, flips_y: n & 2 != 0 }
        }
        [nth(0), nth(1), nth(2), nth(3), nth(4), nth(5), nth(6), nth(7)]
    };

    pub fn inverse(self) -> Symmetry {
        match self.transposes {
            true => Symmetry { flips_x: self.flips_y, flips_y: self.flips_x, ..self },
            false => self,
        }
    }

    /// The image of a step of so many columns and rows.
    #[inline]
    pub fn offset(self, (x, y): Offset) -> Offset {
        let (x, y) = if self.transposes { (y, x) } else { (x, y) };
        (if self.flips_x { -x } else { x }, if self.flips_y { -y } else { y })
    }

    /// # Panics
    /// If `point` is not on the board.
    #[inline]
    pub fn point(self, point: Point, size: Size) -> Point {
        self.about(board_middle(size), point, size).expect("a point of the board")
    }

    /// As [`Symmetry::point`]. A pass stays one.
    pub fn apply(self, next: Move, size: Size) -> Move {
        next.point().map_or(next, |point| Move::Place(self.point(point, size)))
    }

    /// The image about a `middle` in doubled coordinates, if it is a point of the board.
    #[inline]
    fn about(self, middle: Offset, point: Point, size: Size) -> Option<Point> {
        let (x, y) = doubled(point);
        let (dx, dy) = self.offset((x - middle.0, y - middle.1));
        let [x, y] =
            [middle.0 + dx, middle.1 + dy].map(|n| (n >= 0 && n % 2 == 0).then_some(n / 2));
        Point::new(x? as usize, y? as usize).filter(|&point| size.contains(point))
    }
}

/// Doubled, so that the middle of a shape has whole coordinates.
#[inline]
fn doubled(point: Point) -> Offset {
    (2 * point.x() as i32, 2 * point.y() as i32)
}

#[inline]
fn board_middle(size: Size) -> Offset {
    (size.get() as i32 - 1, size.get() as i32 - 1)
}

fn turn_key(size: Size, to_move: Colour) -> u128 {
    zobrist(b's', size.get(), usize::from(to_move == Colour::White))
}

/// The keys of a position's eight images, which can be kept up to date move by move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymmetricKeys {
    keys: [u128; 8],
    size: Size,
    to_move: Colour,
}

impl SymmetricKeys {
    pub fn key(&self) -> PositionKey {
        PositionKey(self.keys.into_iter().fold(u128::MAX, u128::min))
    }

    pub fn canonical(&self) -> Canonical {
        let key = self.key();
        let reaches = self.keys.map(|each| each == key.0);
        let first = reaches.iter().position(|&is_least| is_least).expect("one is the least");
        Canonical { key, symmetry: Symmetry::ALL[first], reaches, size: self.size }
    }

    /// `next` must be a pass or an empty point.
    pub fn after(mut self, next: Move) -> SymmetricKeys {
        if let Move::Place(point) = next {
            self.toggle(Some(self.to_move), point);
        }
        let turn = turn_key(self.size, Colour::Black) ^ turn_key(self.size, Colour::White);
        SymmetricKeys { keys: self.keys.map(|key| key ^ turn), to_move: !self.to_move, ..self }
    }

    /// Without the stone on `point`, which must be of the side that has just moved.
    pub fn before(mut self, point: Point) -> SymmetricKeys {
        self.toggle(Some(!self.to_move), point);
        self.after(Move::Pass)
    }

    /// Puts on or takes off a stone, or with no colour a dead point.
    fn toggle(&mut self, stone: Option<Colour>, point: Point) {
        let kind = stone.map_or(b'd', |colour| if colour == Colour::Black { b'b' } else { b'w' });
        for (key, symmetry) in self.keys.iter_mut().zip(Symmetry::ALL) {
            let image = symmetry.point(point, self.size);
            *key ^= zobrist(kind, image.x(), image.y());
        }
    }
}

/// The image of a position that stands for all eight: the one with the least key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Canonical {
    pub key: PositionKey,
    /// Takes the position's points to the canonical form. Its inverse takes them back.
    pub symmetry: Symmetry,
    /// Which of [`Symmetry::ALL`] do so. A symmetric position has several.
    reaches: [bool; 8],
    size: Size,
}

impl Canonical {
    /// The least image of `point` in the canonical form, which all equivalent moves share.
    pub fn point(&self, point: Point) -> Point {
        let ways = Symmetry::ALL.into_iter().zip(self.reaches).filter(|way| way.1);
        ways.map(|way| way.0.point(point, self.size)).min().expect("one image has the least key")
    }
}

impl Position {
    /// The key covers the rule, the size, the stones, the dead points and the side to move.
    ///
    /// ```
    /// use kifune_gomoku::{Position, Rule, Size};
    ///
    /// let key = |moves| Position::from_moves(Rule::Renju, Size::STANDARD, moves).map(|p| p.canonical().key);
    /// assert_eq!(key("h8 h9 i10")?, key("j7 i8 h8")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn canonical(&self) -> Canonical {
        self.keys().canonical()
    }

    pub fn keys(&self) -> SymmetricKeys {
        let (size, to_move) = (self.size(), self.to_move());
        let rule = self.rule().name().bytes().enumerate().map(|(i, b)| zobrist(b'r', i, b.into()));
        let key = rule.fold(turn_key(size, to_move), |key, part| key ^ part);
        let mut keys = SymmetricKeys { keys: [key; 8], size, to_move };
        self.stones().for_each(|(point, colour)| keys.toggle(Some(colour), point));
        self.dead_points().iter().for_each(|point| keys.toggle(None, point));
        keys
    }

    /// The symmetries of the board that leave the position as it is. The identity comes first.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        self.symmetries_about(board_middle(self.size()))
    }

    fn symmetries_about(&self, middle: Offset) -> Vec<Symmetry> {
        let dead = self.dead_points();
        let keeps = |symmetry: &Symmetry| {
            let image = |point| symmetry.about(middle, point, self.size());
            self.stones().all(|(p, colour)| image(p).and_then(|p| self.stone(p)) == Some(colour))
                && dead.iter().all(|p| image(p).is_some_and(|p| dead.contains(p)))
        };
        Symmetry::ALL.into_iter().filter(keeps).collect()
    }
}

/// A move that adds no choice, since `symmetry` turns `original` into it.
#[derive(Clone, Debug)]
struct Duplicate {
    point: Point,
    original: Point,
    symmetry: Symmetry,
}

/// Moves that a position's symmetries make equal. Of each set, the one nearest the centre is the
/// original, and the others are its duplicates.
#[derive(Clone, Debug)]
pub struct EquivalentMoves {
    duplicates: Vec<Duplicate>,
    middle: Offset,
    size: Size,
}

impl EquivalentMoves {
    /// By the symmetries of the whole board, so that a duplicate is worth what its original is.
    pub fn on_board(position: &Position, moves: PointSet) -> EquivalentMoves {
        EquivalentMoves::about(board_middle(position.size()), position, moves)
    }

    /// Only the stones count, as in renju's opening rules: the axis need not be one of the board's.
    pub fn of_shape(position: &Position, moves: PointSet) -> EquivalentMoves {
        let middle = |axis: fn(Offset) -> i32| {
            let values = || position.stones().map(|(point, _)| axis(doubled(point)));
            let of_stones = values().min().zip(values().max()).map(|(low, high)| (low + high) / 2);
            of_stones.unwrap_or(axis(board_middle(position.size())))
        };
        EquivalentMoves::about((middle(|pair| pair.0), middle(|pair| pair.1)), position, moves)
    }

    fn about(middle: Offset, position: &Position, moves: PointSet) -> EquivalentMoves {
        let (size, mut points) = (position.size(), Vec::from_iter(moves.iter()));
        let symmetries = position.symmetries_about(middle);
        points.sort_by_key(|&point| {
            let ((x, y), (centre, _)) = (doubled(point), board_middle(size));
            ((x - centre).pow(2) + (y - centre).pow(2), point)
        });
        let (mut unseen, mut duplicates) = (moves, Vec::new());
        for original in points {
            if !unseen.contains(original) {
                continue;
            }
            unseen.set(original, false);
            for &symmetry in &symmetries {
                let image = symmetry.about(middle, original, size);
                if let Some(point) = image.filter(|&point| unseen.contains(point)) {
                    unseen.set(point, false);
                    duplicates.push(Duplicate { point, original, symmetry });
                }
            }
        }
        EquivalentMoves { duplicates, middle, size }
    }

    pub fn duplicates(&self) -> PointSet {
        self.duplicates.iter().map(|duplicate| duplicate.point).collect()
    }

    /// `point` and the moves that are equal to it.
    pub fn images(&self, point: Point) -> PointSet {
        let duplicate = self.duplicates.iter().find(|duplicate| duplicate.point == point);
        self.with_duplicates(PointSet::from_iter([duplicate.map_or(point, |found| found.original)]))
    }

    /// `originals` and their duplicates.
    pub fn with_duplicates(&self, originals: PointSet) -> PointSet {
        let added = self.duplicates.iter().filter(|each| originals.contains(each.original));
        originals | added.map(|duplicate| duplicate.point).collect()
    }

    /// `lines`, each followed by its mirror images for as long as there are fewer than `count`.
    pub fn with_mirrored_lines(&self, lines: &[Line<Move>], count: usize) -> Vec<Line<Move>> {
        let (mut room, mut filled) = (count.saturating_sub(lines.len()), Vec::new());
        for line in lines {
            filled.push(line.clone());
            let of_line = |each: &&Duplicate| Move::Place(each.original) == line.moves[0];
            for Duplicate { symmetry, .. } in self.duplicates.iter().filter(of_line).take(room) {
                let image = |&next: &Move| {
                    let point =
                        next.point().and_then(|p| symmetry.about(self.middle, p, self.size));
                    point.map_or(next, Move::Place)
                };
                let moves = line.moves.iter().map(image).collect();
                let visits = line.visits.map(|visits| Visits { count: 0, ..visits });
                filled.push(Line { moves, visits, ..*line });
                room -= 1;
            }
        }
        filled
    }
}

/// The legal points, not `excluded`, that make the same shape as another such point.
pub fn symmetric_duplicates(position: &Position, excluded: &[Point]) -> Vec<Point> {
    let moves = position.legal_points() - excluded.iter().copied().collect();
    EquivalentMoves::of_shape(position, moves).duplicates().iter().collect()
}
