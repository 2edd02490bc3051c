//! What a move does, in the words that players use.
//!
//! A *four* is one stone short of a winning row. An *open four* is an unbroken four that no
//! single stone stops. A *three* is one legal move short of a four, and an *open three* one legal
//! move short of an open four. Only shapes through the move count, and a foul makes nothing.

use std::cell::LazyCell;
use std::ops::Range;

use arrayvec::ArrayVec;
use kifune_core::named;
use kifune_gomoku::{Colour, Move, Outcome, Point, PointSet, Position, Rule, Size};

named! {
    /// Why a move is worth playing, most pressing first.
    ///
    /// A `Block` reason takes a point where the opponent would have made that shape.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Reason {
        WinFive = "win_five",
        BlockFive = "block_five",
        OpenFour = "open_four",
        /// Two fours or open threes, in any mix.
        DoubleThreat = "double_threat",
        BlockOpenFour = "block_open_four",
        Four = "four",
        BlockFour = "block_four",
        OpenThree = "open_three",
        /// The opponent's three may be open or closed.
        BlockThree = "block_three",
        Three = "three",
        Develop = "develop",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub reason: Reason,
    /// The mover's shape with the move in it, or for a block the opponent's stones; in board order.
    pub stones: Vec<Point>,
}

/// The first reason that fits a move on `point` by the side to move.
///
/// A move that is not legal does nothing, and gets [`Reason::Develop`].
///
/// ```
/// use kifune_gomoku::{Position, Rule, Size};
/// use kifune_gomoku_engine::{Reason, explain};
///
/// let position = Position::from_moves(Rule::Renju, Size::STANDARD, "h8 a1 i8 a3 j8")?;
/// let explanation = explain(&position, "k8".parse()?);
/// assert_eq!(explanation.reason, Reason::BlockOpenFour);
/// assert_eq!(format!("{:?}", explanation.stones), "[h8, i8, j8]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn explain(position: &Position, point: Point) -> Explanation {
    use Kind::{DoubleFour, Five, Four, OpenFour, OpenThree, Three};

    let develop = Explanation { reason: Reason::Develop, stones: Vec::new() };
    if !position.is_legal(point) {
        return develop;
    }
    let own = shapes(position, point, position.to_move());
    let theirs = shapes(position, point, !position.to_move());
    let made = |kinds: &[Kind]| stones_of(&own, kinds);
    let blocked = |kinds: &[Kind]| stones_of(&theirs, kinds) - PointSet::from_iter([point]);
    let threats: usize = own.iter().map(|shape| shape.kind.threats()).sum();
    let double = if threats > 1 { made(&[DoubleFour, Four, OpenThree]) } else { PointSet::EMPTY };
    let candidates = [
        (Reason::WinFive, made(&[Five])),
        (Reason::BlockFive, blocked(&[Five])),
        (Reason::OpenFour, made(&[OpenFour])),
        (Reason::DoubleThreat, double),
        (Reason::BlockOpenFour, blocked(&[OpenFour])),
        (Reason::Four, made(&[Four])),
        (Reason::BlockFour, blocked(&[DoubleFour, Four])),
        (Reason::OpenThree, made(&[OpenThree])),
        (Reason::BlockThree, blocked(&[OpenThree, Three])),
        (Reason::Three, made(&[Three])),
    ];
    let first = candidates.into_iter().find(|(_, stones)| !stones.is_empty());
    first
        .map_or(develop, |(reason, stones)| Explanation { reason, stones: stones.iter().collect() })
}

/// Whether a move on `point` makes a four or an open three, even if its reason is a block.
pub fn makes_threat(position: &Position, point: Point) -> bool {
    position.is_legal(point)
        && shapes(position, point, position.to_move()).iter().any(|shape| shape.kind.threats() > 0)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Three,
    OpenThree,
    Four,
    /// Two fours in one line, such as `X.XXX.X`.
    DoubleFour,
    OpenFour,
    Five,
}

impl Kind {
    fn threats(self) -> usize {
        match self {
            Kind::Three | Kind::Five => 0,
            Kind::OpenThree | Kind::Four | Kind::OpenFour => 1,
            Kind::DoubleFour => 2,
        }
    }
}

/// The best that a stone makes along one line.
struct Shape {
    kind: Kind,
    stones: PointSet,
}

fn stones_of(shapes: &[Shape], kinds: &[Kind]) -> PointSet {
    let chosen = shapes.iter().filter(|shape| kinds.contains(&shape.kind));
    chosen.fold(PointSet::EMPTY, |all, shape| all | shape.stones)
}

/// What a stone of `colour` on the empty `point` makes.
fn shapes(position: &Position, point: Point, colour: Colour) -> Vec<Shape> {
    let restricted = position.rule().restricts(colour);
    if restricted && position.foul(point).is_some() {
        return Vec::new();
    }
    // Few moves make a three, and only those need this.
    let after = LazyCell::new(|| restricted.then(|| with_black_stone(position, point)));
    let may_extend = |end: Point| after.as_ref().is_none_or(|after| extends_three(after, end));
    let lines = [(1, 0), (0, 1), (1, 1), (1, -1)].map(|d| Line::new(position, point, colour, d));
    lines.iter().filter_map(|line| line.shape(may_extend)).collect()
}

/// With Black to move again, unless the stone ends the game.
fn with_black_stone(position: &Position, point: Point) -> Position {
    let mut after = position.clone();
    if after.to_move() == Colour::White {
        // A second pass would end the game, so the first is taken back.
        match after.moves().last() {
            Some(Move::Pass) => drop(after.undo()),
            _ => after.play(Move::Pass).expect("the game goes on"),
        }
    }
    let _ = after.play(Move::Place(point)).and_then(|()| after.play(Move::Pass));
    after
}

/// In renju, the move that turns Black's three into a four may be neither a foul nor a five.
fn extends_three(position: &Position, point: Point) -> bool {
    let mut after = position.clone();
    after.play(Move::Place(point)).is_ok() && !matches!(after.outcome(), Some(Outcome::Win(_)))
}

/// The stretch of board through a move, from edge to edge, with the move made.
#[derive(Clone)]
struct Line {
    rule: Rule,
    colour: Colour,
    squares: ArrayVec<(Point, Option<Colour>), { Size::MAX.get() }>,
    /// The move's place in `squares`.
    centre: usize,
}

impl Line {
    fn new(position: &Position, point: Point, colour: Colour, (dx, dy): (i32, i32)) -> Line {
        let dead = position.dead_points();
        let ray = |sign: i32| {
            (1..)
                .map_while(move |i| position.size().offset(point, sign * i * dx, sign * i * dy))
                .take_while(|&point| !dead.contains(point))
                .map(|point| (point, position.stone(point)))
        };
        let mut squares: ArrayVec<_, _> = ray(-1).collect();
        squares.reverse();
        let centre = squares.len();
        squares.push((point, Some(colour)));
        squares.extend(ray(1));
        Line { rule: position.rule(), colour, squares, centre }
    }

    fn shape(&self, may_extend: impl Fn(Point) -> bool) -> Option<Shape> {
        // Every shape has three stones that one five could hold.
        let near = self.squares.iter().take(self.centre + 5).skip(self.centre.saturating_sub(4));
        if near.filter(|square| square.1 == Some(self.colour)).count() < 3 {
            return None;
        }
        if let Some(stones) = self.five() {
            return Some(Shape { kind: Kind::Five, stones });
        }
        self.four().or_else(|| self.three(may_extend))
    }

    fn five(&self) -> Option<PointSet> {
        let run = self.run();
        let is_enemy = |i: usize| self.squares.get(i).is_some_and(|s| s.1 == Some(!self.colour));
        let enclosed = run.start.checked_sub(1).is_some_and(is_enemy) && is_enemy(run.end);
        let wins = self.rule.row_wins(self.colour, run.len(), enclosed);
        wins.then(|| self.squares[run].iter().map(|&(point, _)| point).collect())
    }

    fn four(&self) -> Option<Shape> {
        let stones = self.stones_one_short_of_five();
        if stones.is_empty() {
            return None;
        }
        // In caro a stone beyond the far end stops a four too, so every gap is tried.
        let stops = |gap| self.with(gap, !self.colour).stones_one_short_of_five().is_empty();
        let kind = match (self.gaps().any(stops), self.run().len()) {
            (true, _) => Kind::Four,
            (false, 4) => Kind::OpenFour,
            (false, _) => Kind::DoubleFour,
        };
        Some(Shape { kind, stones })
    }

    fn three(&self, may_extend: impl Fn(Point) -> bool) -> Option<Shape> {
        let threes = self.gaps().filter_map(|gap| {
            let four = self.with(gap, self.colour).four()?;
            let kind = if four.kind == Kind::OpenFour { Kind::OpenThree } else { Kind::Three };
            may_extend(self.squares[gap].0)
                .then(|| Shape { kind, stones: self.omit(four.stones, gap) })
        });
        let threes: Vec<Shape> = threes.collect();
        [Kind::OpenThree, Kind::Three]
            .map(|kind| Shape { kind, stones: stones_of(&threes, &[kind]) })
            .into_iter()
            .find(|shape| !shape.stones.is_empty())
    }

    fn stones_one_short_of_five(&self) -> PointSet {
        let fours = (self.gaps())
            .filter_map(|gap| Some(self.omit(self.with(gap, self.colour).five()?, gap)));
        fours.fold(PointSet::EMPTY, |all, stones| all | stones)
    }

    /// The unbroken row through the move.
    fn run(&self) -> Range<usize> {
        let is_own = |square: &&(Point, Option<Colour>)| square.1 == Some(self.colour);
        let (behind, ahead) = self.squares.split_at(self.centre);
        self.centre - behind.iter().rev().take_while(is_own).count()
            ..self.centre + ahead.iter().take_while(is_own).count()
    }

    /// The empty squares near enough to join or to close a five through the move.
    fn gaps(&self) -> impl Iterator<Item = usize> {
        let near = self.centre.saturating_sub(5)..self.squares.len().min(self.centre + 6);
        near.filter(|&i| self.squares[i].1.is_none())
    }

    fn with(&self, gap: usize, colour: Colour) -> Line {
        let mut line = self.clone();
        line.squares[gap].1 = Some(colour);
        line
    }

    fn omit(&self, mut stones: PointSet, gap: usize) -> PointSet {
        stones.set(self.squares[gap].0, false);
        stones
    }
}
