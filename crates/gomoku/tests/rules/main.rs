//! The rules, checked on all their implementations: `Position`, `patterns::Board` and `Bitboard`.

mod corpus;
mod notation;
mod openings;
mod probes;
mod random_games;
mod symmetry;

use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{
    Bitboard, ByColour, Colour, Move, Outcome, Point, Position, Rule, Setup, Size,
};

fn point(text: &str) -> Point {
    text.parse().unwrap()
}

fn setup(rule: Rule, black: &str, white: &str, to_move: Colour) -> Setup {
    let [black, white] = [black, white].map(|list| kifune_gomoku::parse_points(list).unwrap());
    let stones = ByColour::new(black, white);
    Setup { rule, size: Size::STANDARD, stones, dead: Vec::new(), to_move }
}

fn renju(black: &str, white: &str) -> Position {
    Position::from_setup(&setup(Rule::Renju, black, white, Colour::Black)).unwrap()
}

/// Black's forbidden points, once the implementations have agreed on them.
fn forbidden(position: &Position) -> Vec<Point> {
    let mut board = Board::new(position);
    let fast: Vec<_> = board.empty_points().iter().filter(|&p| board.is_forbidden(p)).collect();
    let plain: Vec<_> = position.size().points().filter(|&p| position.foul(p).is_some()).collect();
    let in_bulk = Vec::from_iter(Bitboard::new(position).forbidden_points(Colour::Black).iter());
    assert_eq!(in_bulk, plain, "Bitboard and Position differ on\n{position}");
    assert_eq!(fast, plain, "Board and Position differ on\n{position}");
    plain
}

/// The outcome of playing `next`, once the implementations have agreed on whether it wins.
fn outcome_after(position: &Position, next: Point) -> Option<Outcome> {
    let mover = position.to_move();
    let mut after = position.clone();
    after.play(Move::Place(next)).unwrap();
    let is_five = Board::new(position).threat(next, mover) == Threat::Five;
    assert_eq!(is_five, after.outcome() == Some(Outcome::Win(mover)), "{next} on\n{position}");
    if position.is_legal(next) {
        assert_eq!(Bitboard::new(position).play(next), after.outcome(), "{next} on\n{position}");
    }
    after.outcome()
}
