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

#[test]
fn a_hex_replay_keeps_the_moves_since_the_last_set_up() {
    let replay = |moves: &str| {
        let record = record(format!("(;GM[11]SZ[5]{moves})"));
        let replay = record.hex_replay(record.tree.end(), false).unwrap();
        let moves = Vec::from_iter(replay.moves.iter().map(ToString::to_string)).join(" ");
        (moves, replay.start.to_move(), replay.stopped.map(|cause| cause.to_string()))
    };
    let whole = replay(";B[b1];W[swap-sides];W[c3];B[resign]");
    assert_eq!(whole, ("b1 swap-sides c3".to_owned(), Colour::Black, None));
    assert_eq!(replay(";B[a1];W[a2];W[a3];B[a4]"), ("a3 a4".to_owned(), Colour::White, None));
    let (moves, _, stopped) = replay(";B[a1];W[a2];W[a1]");
    assert_eq!((&*moves, stopped.as_deref()), ("a1 a2", Some("move 3: a1 is occupied")));
}
