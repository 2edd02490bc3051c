use kifune_core::Colour;
use kifune_gomoku::{Position, Rule, Size};
use kifune_records::{Record, Replay};

use crate::record;

fn replay(text: &str) -> Replay {
    let record = record(text);
    record.replay(record.tree.end(), Rule::Renju).unwrap()
}

#[test]
fn a_position_survives_as_a_record() {
    let game = Position::from_moves(Rule::Renju, Size::STANDARD, "h8 i9 pass j10").unwrap();
    for position in [game, replay("(;AB[hh][ii]AW[aa]PL[B];B[jj])").position] {
        let record = Record::from(&position);
        assert_eq!(record.replay(record.tree.end(), Rule::Renju).unwrap().position, position);
    }
}

#[test]
fn set_ups_and_skipped_turns_keep_the_colours() {
    assert_eq!(replay("(;AB[hh][ii]AW[aa])").position.to_move(), Colour::White);
    assert_eq!(replay("(;B[hh];W[ii];AE[hh])").position.stones().count(), 1);
    let Replay { position, nodes, stopped } = replay("(;W[hh];W[ig])");
    assert!(position.stones().all(|(_, colour)| colour == Colour::White));
    assert_eq!(nodes.iter().map(Option::is_some).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!(stopped, None);
}

#[test]
fn an_illegal_move_stops_the_line_and_is_named() {
    let Replay { position, stopped, .. } = replay("(;B[hh];W[ig];B[hh];W[aa])");
    assert_eq!(position.moves().len(), 2);
    assert_eq!(stopped.unwrap().to_string(), "move 3: h8 is already taken");
}

#[test]
fn a_hex_line_may_swap() {
    let record = record("(;GM[11]SZ[5];B[b1];W[swap-pieces];B[b1])");
    let position = record.hex_position(record.tree.end()).unwrap();
    assert_eq!(position.stone("a2".parse().unwrap()), Some(Colour::White));
    assert_eq!(position.stone("b1".parse().unwrap()), Some(Colour::Black));
    assert!(record.replay(record.tree.end(), Rule::Renju).is_err());
}
