//! Move strings, and the errors for those that must be refused.

use kifune_gomoku::{Colour, Move, NotationError, Point, Position, Rule, Size};
use kifune_gomoku::{parse_moves, parse_points};

use crate::{point, setup};

#[test]
fn spelling_makes_no_difference() {
    let expected = [Move::Place(point("h8")), Move::Pass, Move::Place(point("i10"))];
    for text in ["h8passi10", "H8 PASS I10", "\u{feff}h8, pass,\ti10\r\n"] {
        assert_eq!(parse_moves(text).unwrap(), expected, "{text:?}");
    }
    assert_eq!(parse_moves(" ").unwrap(), []);
}

#[test]
fn every_point_survives_a_round_trip() {
    assert_eq!(Point::new(6, 8), Some(point("g9")));
    for p in Size::MAX.points() {
        assert_eq!(point(&p.to_string()), p);
    }
}

#[test]
fn a_bad_game_is_refused_with_its_place() {
    for (moves, expected) in [
        ("h8 h", "character 4"),
        ("h8h0", "character 3"),
        ("h8w1", "character 3"),
        ("h23", "character 1"),
        ("h99999999999999999999999", "character 1"),
        ("7,7", "character 1"),
        ("h8天元", "character 3"),
        ("h8h9h8", "move 3: h8 is already taken"),
        ("h8p1", "move 2: p1 is outside the 15x15 board"),
        ("a1b1a2b2a3b3a4b4a5b5", "move 10: the game is over: black has won"),
    ] {
        let error = Position::from_moves(Rule::Freestyle, Size::STANDARD, moves).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{moves}: {error}");
    }
}

#[test]
fn other_bad_input_is_refused() {
    assert_eq!(parse_moves(&"h8".repeat(100_000)), Err(NotationError::TooLong));
    assert_eq!(parse_points("h8 pass"), Err(NotationError::UnexpectedPass(2)));
    assert_eq!("h8h9".parse::<Point>(), Err(NotationError::NotOnePoint(2)));
    assert!(["4", "23", "-1", "15.0", ""].iter().all(|text| text.parse::<Size>().is_err()));
    assert!("caro".parse::<Rule>().is_err());
    let twice = Position::from_setup(&setup(Rule::Renju, "h8", "h8", Colour::Black));
    assert_eq!(twice.unwrap_err().to_string(), "white stones: h8 is already taken");
}

#[test]
fn a_stone_list_may_pass_through_a_foul_but_not_a_five() {
    let read = |moves| Position::from_stone_list(Rule::Renju, Size::STANDARD, moves);
    let past_a_foul = "g8a1 i8a3 h7a5 h9a7 h8a9";
    assert!(Position::from_moves(Rule::Renju, Size::STANDARD, past_a_foul).is_err());
    assert_eq!(read(past_a_foul).unwrap().outcome(), None);
    assert!(read("g8a1 i8a3 h7a5 h9a7 h8").unwrap().outcome().is_some());
    assert!(read("a1b1a2b2a3b3a4b4a5b5").is_err());
}
