//! The network's inputs. The engine and the trainer both take them from here.

use kifune_gomoku::patterns::{Board, Class, LineShape, Square, Threat};
use kifune_gomoku::{Colour, Point, Rule, Size};

const SIDE_CODES: usize = 256;
const CLASSES: usize = Class::ALL.len();
const ROLES: usize = 6;
const THREAT_SETS: usize = 128;

pub const LINE_FEATURES: usize = SIDE_CODES + 2 * CLASSES + ROLES;
pub const SITUATIONS: usize = THREAT_SETS + ROLES;
pub const REGIONS: usize = 9;
/// One class for each colour. The number itself stands for a line without a stone.
pub const CLASS_PAIRS: usize = CLASSES * CLASSES;

/// A line as `viewer` sees it. Both sides share their features, which ties mirror images.
pub fn line_features(shape: &LineShape, rule: Rule, viewer: Colour) -> [usize; 5] {
    let digit = |square: &Square| match *square {
        Square::Empty => 0,
        Square::Stone(colour) => 1 + usize::from(colour != viewer),
        Square::Edge => 3,
    };
    let [behind, ahead] = shape.sides.map(|side| side.iter().fold(0, |n, s| 4 * n + digit(s)));
    [
        behind,
        ahead,
        SIDE_CODES + shape.classes[viewer] as usize,
        SIDE_CODES + CLASSES + shape.classes[!viewer] as usize,
        SIDE_CODES + 2 * CLASSES + role(rule, viewer),
    ]
}

/// Lines without a stone count for nothing, so that spare board does not change an evaluation.
pub fn is_bare(shape: &LineShape) -> bool {
    !shape.sides.as_flattened().iter().any(|square| matches!(square, Square::Stone(_)))
}

/// What `viewer` and then the other colour would make along a line.
pub fn class_pair(shape: &LineShape, viewer: Colour) -> usize {
    let pair = shape.classes[viewer] as usize * CLASSES + shape.classes[!viewer] as usize;
    if is_bare(shape) { CLASS_PAIRS } else { pair }
}

/// The class pair of a line with a stone, as the other colour sees it.
pub fn swapped(pair: usize) -> usize {
    pair % CLASSES * CLASSES + pair / CLASSES
}

/// Which strong threats each side has, and the mover's role.
#[inline]
pub fn situation(board: &Board) -> [usize; 2] {
    let (us, them) = (board.to_move(), !board.to_move());
    let has = |colour, threat| board.count(colour, threat) > 0;
    let flags = [
        has(us, Threat::DoubleThree),
        has(us, Threat::FourPlus),
        has(us, Threat::FourThree),
        has(them, Threat::DoubleThree),
        has(them, Threat::FourPlus),
        has(them, Threat::FourThree),
        has(them, Threat::OpenFour),
    ];
    let threats = flags.into_iter().fold(0, |set, flag| 2 * set + usize::from(flag));
    [threats, THREAT_SETS + role(board.rule(), us)]
}

#[inline]
pub fn threat_pair(board: &Board, point: Point) -> usize {
    let us = board.to_move();
    board.threat(point, us) as usize * Threat::COUNT + board.threat(point, !us) as usize
}

/// The rows, the columns and the diagonals of both directions.
pub fn line_count(size: Size) -> usize {
    6 * size.get() - 2
}

/// The sums that `point` belongs to: its region, and its lines in the order of [`Board::lines`].
/// The lines are numbered on from the regions.
pub fn slots(size: Size, point: Point) -> [u8; 5] {
    let (n, x, y) = (size.get(), point.x(), point.y());
    let [row, column, rising, falling] =
        [y, n + x, 3 * n - 1 + x - y, 4 * n - 1 + x + y].map(|line| REGIONS + line);
    [region(size, point), row, column, rising, falling].map(|slot| slot as u8)
}

/// The ninth of the board that holds `point`. The split is the same under every symmetry.
pub fn region(size: Size, point: Point) -> usize {
    let outer = (size.get() + 1) / 3;
    let third = |n: usize| usize::from(n >= outer) + usize::from(n >= size.get() - outer);
    3 * third(point.y()) + third(point.x())
}

/// Which of [`RESTRICTIONS`](super::neighbours::RESTRICTIONS) holds in a [`situation`].
#[inline]
pub fn restriction([_, mover]: [usize; 2]) -> usize {
    let is = |colour| usize::from(mover == THREAT_SETS + role(Rule::Renju, colour));
    is(Colour::Black) + 2 * is(Colour::White)
}

#[inline]
fn role(rule: Rule, colour: Colour) -> usize {
    match (rule, colour) {
        (Rule::Freestyle, _) => 0,
        (Rule::Standard, _) => 1,
        (Rule::Renju, Colour::Black) => 2,
        (Rule::Renju, Colour::White) => 3,
        (Rule::Caro5, _) => 4,
        (Rule::Caro6, _) => 5,
    }
}
