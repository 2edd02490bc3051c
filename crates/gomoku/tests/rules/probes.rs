//! Small positions on which referees and engines have been known to go wrong.

use kifune_gomoku::Colour::{Black, White};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Foul, Move, MoveError, Outcome, Point, Position, PositionError, Rule, Size};

use crate::{forbidden, outcome_after, point, renju, setup};

fn game(rule: Rule, moves: &str) -> Position {
    Position::from_moves(rule, Size::STANDARD, moves).unwrap()
}

#[test]
fn each_kind_of_foul_is_named() {
    for (black, foul) in [
        ("g8 i8 h7 h9", Foul::DoubleThree),
        ("e8 f8 g8 h5 h6 h7", Foul::DoubleFour),
        ("e8 g8 i8 k8", Foul::DoubleFour),
        ("e8 f8 g8 i8 j8", Foul::Overline),
    ] {
        let position = renju(black, "");
        assert!(forbidden(&position).contains(&point("h8")), "{black}");
        assert_eq!(position.foul(point("h8")), Some(foul), "{black}");
        assert_eq!(outcome_after(&position, point("h8")), Some(Outcome::Win(White)));
    }
}

#[test]
fn a_five_outranks_a_foul() {
    let position = renju("d8 e8 f8 g8 h5 h6 h7 h9 h10", "");
    assert_eq!(outcome_after(&position, point("h8")), Some(Outcome::Win(Black)));
}

#[test]
fn a_row_whose_four_point_makes_five_is_no_three() {
    assert!(!forbidden(&renju("f8 i8 h7 h9 g4 g5 g6 g7", "")).contains(&point("h8")));
}

#[test]
fn a_row_whose_four_point_is_forbidden_is_no_three() {
    assert!(forbidden(&renju("f8 i8 h7 h9", "")).contains(&point("h8")));
    assert!(!forbidden(&renju("f8 i8 h7 h9 g5 g6 g7 g9 g10", "")).contains(&point("h8")));
}

#[test]
fn a_three_that_leads_only_to_overlines_makes_no_four_three() {
    let board = Board::new(&renju("b8 e8 f8 j8 g5 g6 g7", "g4"));
    assert!(matches!(board.threat(point("g8"), Black), Threat::Four | Threat::FourPlus));
    let without_overlines = Board::new(&renju("e8 f8 g5 g6 g7", "g4"));
    assert_eq!(without_overlines.threat(point("g8"), Black), Threat::FourThree);
}

#[test]
fn the_only_block_can_be_forbidden() {
    let position = game(Rule::Renju, "f8d4g8e5h9f6h10g7c3a15");
    assert_eq!(Board::new(&position).threat(point("h8"), White), Threat::Five);
    assert_eq!(forbidden(&position), [point("h8")]);
    assert!(!position.is_legal(point("h8")));
}

#[test]
fn an_overline_depends_on_the_rule() {
    for (rule, expected) in [
        (Rule::Freestyle, Some(Outcome::Win(Black))),
        (Rule::Standard, None),
        (Rule::Renju, Some(Outcome::Win(White))),
        (Rule::Caro5, None),
        (Rule::Caro6, Some(Outcome::Win(Black))),
    ] {
        let position = game(rule, "a1a15b1c15c1e15e1g15f1i15");
        assert_eq!(outcome_after(&position, point("d1")), expected, "{rule}");
    }
    let white = Position::from_setup(&setup(Rule::Renju, "", "a1b1c1e1f1", White)).unwrap();
    assert_eq!(outcome_after(&white, point("d1")), Some(Outcome::Win(White)));
}

#[test]
fn only_enemy_stones_close_a_caro_five() {
    for rule in [Rule::Caro5, Rule::Caro6] {
        let wins = |black, white| {
            let position = Position::from_setup(&setup(rule, black, white, Black)).unwrap();
            outcome_after(&position, point("e8")).is_some()
        };
        assert!(!wins("b8 c8 d8 f8", "a8 g8"));
        assert!(wins("b8 c8 d8 f8", "a8 h8"));
        assert!(wins("a8 b8 c8 d8", "f8"));
    }
}

#[test]
fn a_five_across_a_corner_wins_in_every_symmetry_and_size() {
    for (side, symmetry) in (5..=22).flat_map(|side| (0..8).map(move |s| (side, s))) {
        let row = (0..5).map(|i| {
            let (x, y) = if symmetry & 4 == 0 { (i, 4 - i) } else { (4 - i, i) };
            let flip = |n: usize, bit: u8| if symmetry & bit == 0 { n } else { side - 1 - n };
            Point::new(flip(x, 1), flip(y, 2)).unwrap()
        });
        for rule in Rule::ALL {
            let mut stones = setup(rule, "", "", Black);
            (stones.size, stones.stones[Black]) = (Size::new(side).unwrap(), row.clone().collect());
            let last = stones.stones[Black].pop().unwrap();
            let position = Position::from_setup(&stones).unwrap();
            assert_eq!(outcome_after(&position, last), Some(Outcome::Win(Black)));
        }
    }
}

#[test]
fn a_dead_point_is_taken_and_breaks_a_row() {
    let mut stones = setup(Rule::Freestyle, "d8 e8 f8 i8 j8", "", Black);
    stones.dead.push(point("h8"));
    let mut position = Position::from_setup(&stones).unwrap();
    assert_eq!(outcome_after(&position, point("g8")), None);
    assert_eq!(position.play(Move::Place(point("h8"))), Err(MoveError::Occupied(point("h8"))));
}

#[test]
fn two_passes_or_a_full_board_draw() {
    assert_eq!(game(Rule::Renju, "h8 pass").to_move(), Black);
    assert_eq!(game(Rule::Renju, "h8 pass h9 pass").outcome(), None);
    assert_eq!(game(Rule::Renju, "h8 pass pass").outcome(), Some(Outcome::Draw));
    let full = "a1c1b1d1e1a2 c2b2d2e2a3c3 b3d3e3a4c4b4 d4e4a5c5b5d5 e5";
    let position = Position::from_moves(Rule::Freestyle, Size::MIN, full).unwrap();
    assert_eq!(position.outcome(), Some(Outcome::Draw));
}

#[test]
fn a_setup_may_be_won_by_one_side_only() {
    let won = setup(Rule::Freestyle, "a1a2a3a4a5", "c1", White);
    assert_eq!(Position::from_setup(&won).unwrap().outcome(), Some(Outcome::Win(Black)));
    let both = setup(Rule::Freestyle, "a1a2a3a4a5", "c1c2c3c4c5", White);
    assert_eq!(Position::from_setup(&both), Err(PositionError::TwoWinners));
}
