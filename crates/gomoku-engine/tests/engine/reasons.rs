//! Move reasons against named shapes, and against a slow reference that asks the referee.

use std::collections::BTreeSet;

use kifune_gomoku::{
    ByColour, Colour, Move, Outcome, Point, Position, Rule, Setup, Size, parse_points,
};
use kifune_gomoku_engine::{Reason, explain, makes_threat};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

fn setup(rule: Rule, black: &str, white: &str, to_move: Colour) -> Position {
    let stones = ByColour::new(parse_points(black).unwrap(), parse_points(white).unwrap());
    Position::from_setup(&Setup { rule, size: Size::STANDARD, stones, dead: vec![], to_move })
        .unwrap()
}

#[test]
fn named_shapes_get_their_reasons_and_stones() {
    use Rule::{Caro5, Freestyle, Renju, Standard};
    // Black plays h8.
    let cases = [
        (Freestyle, "d8e8f8g8", "h4h5h6h7", "win_five", "d8e8f8g8h8"),
        (Freestyle, "e8f8g8", "h4h5h6h7", "block_five", "h4h5h6h7"),
        (Freestyle, "e8f8g8", "h5h6h7", "open_four", "e8f8g8h8"),
        (Freestyle, "f8g8h9h10", "", "double_threat", "f8g8h8h9h10"),
        (Freestyle, "e8g8i8k8", "", "double_threat", "e8g8h8i8k8"),
        (Freestyle, "e8f8g8", "d8h5h6h7", "block_open_four", "h5h6h7"),
        (Freestyle, "e8f8g8", "d8", "four", "e8f8g8h8"),
        (Freestyle, "f8g8h4", "h5h6h7", "block_four", "h5h6h7"),
        (Freestyle, "e8g8", "h6h7", "open_three", "e8g8h8"),
        (Freestyle, "f8g8", "e8h6h7", "block_three", "h6h7"),
        (Freestyle, "f8g8", "e8", "three", "f8g8h8"),
        (Freestyle, "f8g8", "e8j8", "develop", ""),
        (Standard, "d8e8f8g8i8", "", "develop", ""),
        (Caro5, "d8e8f8g8", "c8i8", "develop", ""),
        (Caro5, "e8f8g8", "c8", "four", "e8f8g8h8"),
        // The only straight four, on g8, would also be a four down the g file.
        (Freestyle, "e8f8 g9g10g11", "c8g12", "open_three", "e8f8h8"),
        (Renju, "e8f8 g9g10g11", "c8g12", "three", "e8f8h8"),
        // Both fours, on g8 and i8, would be double fours.
        (Renju, "e8f8 g11g12g9 i11i12i9", "d8", "develop", ""),
    ];
    for (rule, black, white, reason, stones) in cases {
        let found = explain(&setup(rule, black, white, Colour::Black), "h8".parse().unwrap());
        let expected = (reason, parse_points(stones).unwrap());
        assert_eq!((found.reason.name(), found.stones), expected, "{rule} {black} / {white}");
    }
}

#[test]
fn a_point_forbidden_to_black_needs_no_block() {
    let reason = |rule| {
        let position = setup(rule, "e8f8g8 h9h10h11", "", Colour::White);
        explain(&position, "h8".parse().unwrap()).reason
    };
    assert_eq!(reason(Rule::Standard), Reason::BlockOpenFour);
    assert_eq!(reason(Rule::Renju), Reason::Develop);
}

#[test]
fn an_illegal_move_does_nothing() {
    let position = setup(Rule::Renju, "f8g8h9h10", "", Colour::Black);
    for point in parse_points("h8 g8 v22").unwrap() {
        assert_eq!(explain(&position, point).reason, Reason::Develop);
        assert!(!makes_threat(&position, point));
    }
}

/// One side's stone on `point`, seen along one line. Every question plays stones on a whole board.
struct Reference<'a> {
    position: &'a Position,
    colour: Colour,
    point: Point,
    line: Vec<Point>,
}

/// The position with more stones, and `to_move` to play.
fn extended(position: &Position, more: &[(Point, Colour)], to_move: Colour) -> Position {
    let mut stones = ByColour::<Vec<Point>>::default();
    position.stones().chain(more.iter().copied()).for_each(|(p, colour)| stones[colour].push(p));
    let (rule, size) = (position.rule(), position.size());
    let dead = position.dead_points().iter().collect();
    Position::from_setup(&Setup { rule, size, stones, dead, to_move }).unwrap()
}

impl Reference<'_> {
    fn gaps(&self, added: &[(Point, Colour)]) -> Vec<Point> {
        let is_free = |p: &Point| {
            *p != self.point
                && self.position.stone(*p).is_none()
                && !self.position.dead_points().contains(*p)
                && added.iter().all(|(taken, _)| taken != p)
        };
        self.line.iter().copied().filter(is_free).collect()
    }

    /// The stones on this line alone, without the move.
    fn stones(&self, added: &[(Point, Colour)]) -> Vec<(Point, Colour)> {
        let standing = self.line.iter().filter_map(|&p| Some((p, self.position.stone(p)?)));
        standing.chain(added.iter().copied()).collect()
    }

    fn run_length(&self, added: &[(Point, Colour)]) -> usize {
        let stones = self.stones(added);
        let mut runs = self.line.split(|&p| p != self.point && !stones.contains(&(p, self.colour)));
        runs.find(|run| run.contains(&self.point)).unwrap().len()
    }

    /// Whether the referee calls the move a win, on a board that holds only the move's own row
    /// and the enemy stones of this line.
    fn is_five(&self, added: &[(Point, Colour)]) -> bool {
        if self.run_length(added) < 5 {
            return false;
        }
        let stones = self.stones(added);
        let mut runs = self.line.split(|&p| p != self.point && !stones.contains(&(p, self.colour)));
        let run = runs.find(|run| run.contains(&self.point)).unwrap();
        let mut kept: Vec<_> = stones.iter().copied().filter(|s| s.1 != self.colour).collect();
        kept.extend(run.iter().map(|&p| (p, self.colour)));
        let mut sides = ByColour::<Vec<Point>>::default();
        kept.into_iter().for_each(|(p, colour)| sides[colour].push(p));
        let (rule, size, to_move) = (self.position.rule(), self.position.size(), self.colour);
        let board =
            Position::from_setup(&Setup { rule, size, stones: sides, dead: vec![], to_move });
        // An error means that both sides have a winning row.
        board.map_or(true, |board| board.outcome() == Some(Outcome::Win(self.colour)))
    }

    fn is_four(&self, added: &[(Point, Colour)]) -> bool {
        let wins = |gap| self.is_five(&[added, &[(gap, self.colour)]].concat());
        !self.is_five(added) && self.gaps(added).into_iter().any(wins)
    }

    fn is_unstoppable(&self, added: &[(Point, Colour)]) -> bool {
        let survives = |gap| self.is_four(&[added, &[(gap, !self.colour)]].concat());
        self.is_four(added) && self.gaps(added).into_iter().all(survives)
    }

    fn is_open_four(&self, added: &[(Point, Colour)]) -> bool {
        self.run_length(added) == 4 && self.is_unstoppable(added)
    }

    fn grows_into(&self, is_shape: impl Fn(&Self, &[(Point, Colour)]) -> bool) -> bool {
        let is_playable = |gap| {
            let mut after = extended(self.position, &[(self.point, self.colour)], self.colour);
            after.play(Move::Place(gap)).is_ok()
                && !matches!(after.outcome(), Some(Outcome::Win(_)))
        };
        let restricted = self.position.rule().restricts(self.colour);
        let grows =
            |gap| is_shape(self, &[(gap, self.colour)]) && (!restricted || is_playable(gap));
        !self.is_five(&[]) && !self.is_four(&[]) && self.gaps(&[]).into_iter().any(grows)
    }
}

#[derive(Default)]
struct Counts {
    fives: usize,
    open_fours: usize,
    fours: usize,
    open_threes: usize,
    threes: usize,
}

fn count(position: &Position, point: Point, colour: Colour) -> Counts {
    let mut counts = Counts::default();
    if !extended(position, &[], colour).is_legal(point) {
        return counts;
    }
    for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        let line = (-21..=21).filter_map(|i| position.size().offset(point, i * dx, i * dy));
        let line = Reference { position, colour, point, line: line.collect() };
        counts.fives += usize::from(line.is_five(&[]));
        counts.open_fours += usize::from(line.is_open_four(&[]));
        counts.fours += usize::from(line.is_four(&[]));
        counts.fours += usize::from(line.is_unstoppable(&[]) && !line.is_open_four(&[]));
        counts.open_threes += usize::from(line.grows_into(Reference::is_open_four));
        counts.threes += usize::from(line.grows_into(Reference::is_four));
    }
    counts
}

fn first_that_fits(own: &Counts, theirs: &Counts) -> Reason {
    let fits = [
        own.fives > 0,
        theirs.fives > 0,
        own.open_fours > 0,
        own.fours + own.open_threes > 1,
        theirs.open_fours > 0,
        own.fours > 0,
        theirs.fours > 0,
        own.open_threes > 0,
        theirs.threes > 0,
        own.threes > 0,
        true,
    ];
    Reason::ALL[fits.iter().position(|&fits| fits).unwrap()]
}

/// Stones scattered thickly on a small board, where shapes, edges and fouls meet.
fn random_position(rule: Rule, rng: &mut Pcg64) -> Option<Position> {
    let size = Size::new(rng.random_range(6..=11)).unwrap();
    let (black, white) = (rng.random_range(0.1..0.4), rng.random_range(0.05..0.3));
    let (mut stones, mut dead) = (ByColour::<Vec<Point>>::default(), Vec::new());
    for point in size.points() {
        match rng.random::<f64>() {
            draw if draw < black => stones[Colour::Black].push(point),
            draw if draw < black + white => stones[Colour::White].push(point),
            draw if draw > 0.99 => dead.push(point),
            _ => {}
        }
    }
    let to_move = Colour::ALL[rng.random_range(0..2)];
    let position = Position::from_setup(&Setup { rule, size, stones, dead, to_move }).ok()?;
    position.outcome().is_none().then_some(position)
}

#[test]
fn reasons_agree_with_a_slow_reference_under_every_rule() {
    let mut rng = Pcg64::seed_from_u64(3);
    for rule in Rule::ALL {
        let mut seen = BTreeSet::new();
        for position in
            std::iter::repeat_with(|| random_position(rule, &mut rng)).flatten().take(100)
        {
            let mover = position.to_move();
            for point in position.size().points().filter(|&point| position.is_legal(point)) {
                let (own, theirs) =
                    (count(&position, point, mover), count(&position, point, !mover));
                let found = explain(&position, point);
                let context = || format!("{rule}, {mover} on {point}\n{position}");
                assert_eq!(found.reason, first_that_fits(&own, &theirs), "{}", context());
                let threatens = own.fours + own.open_threes > 0;
                assert_eq!(makes_threat(&position, point), threatens, "{}", context());

                let blocks = found.reason.name().starts_with("block");
                let owner = if blocks { !mover } else { mover };
                let belongs =
                    |&p: &Point| position.stone(p) == Some(owner) || (p == point && !blocks);
                assert!(found.stones.iter().all(belongs), "{}", context());
                seen.insert(found.reason);
            }
        }
        assert_eq!(seen.len(), Reason::ALL.len(), "{rule} met only {seen:?}");
    }
}
