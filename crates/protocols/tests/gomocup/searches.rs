//! Commands that arrive while the brain is busy.

use std::io::{Cursor, ErrorKind};

use kifune_protocols::gomocup;

use crate::{Conversation, ENDLESS_NODES, Recorder, describe, options, run};

#[test]
fn commands_during_a_limited_search_are_answered_in_order() {
    let mut engine = Conversation::start(&format!("START 15;INFO max_node {ENDLESS_NODES};BEGIN"));
    engine.requests.recv().unwrap();
    engine.send("ABOUT;INFO max_node 1;TURN 7,7;YXSTOP");
    assert_eq!(engine.answer().unwrap(), "OK");
    assert_eq!(engine.answer().unwrap(), "0,0");
    assert!(engine.answer().unwrap().starts_with("name="));
    assert_eq!(engine.answer().unwrap(), "1,0");
    assert_eq!(engine.end(), None);
}

#[test]
fn inquiries_do_not_wait_for_an_unlimited_search() {
    let mut engine = Conversation::start("START 15;INFO max_node -1;BEGIN;INFO strength 5;ABOUT");
    assert_eq!(engine.answer().unwrap(), "OK");
    assert!(engine.answer().unwrap().starts_with("name="));
    engine.send("yxstop");
    assert_eq!(engine.answer().unwrap(), "0,0");
    assert_eq!(engine.end(), None);
}

#[test]
fn a_stop_ends_every_search_before_it_and_none_after() {
    let mut engine =
        Conversation::start("START 15;INFO max_node -1;BEGIN;TURN 7,7;YXSTOP;TURN 8,8");
    for expected in ["OK", "0,0", "1,0"] {
        assert_eq!(engine.answer().unwrap(), expected);
    }
    assert_eq!(engine.requests.iter().take(3).count(), 3);
    assert_eq!(engine.end(), None);
}

#[test]
fn end_cuts_a_long_search_without_an_answer() {
    let mut engine = Conversation::start(&format!("START 15;INFO max_node {ENDLESS_NODES};BEGIN"));
    assert_eq!(engine.answer().unwrap(), "OK");
    assert_eq!(engine.end(), None);
}

#[test]
fn nothing_after_end_is_read() {
    assert_eq!(run("START 15;END;RESTART").answers(), ["OK"]);
}

#[test]
fn the_end_of_input_stops_an_unlimited_search() {
    assert_eq!(run("START 15;INFO max_node -1;BEGIN").answers(), ["OK", "0,0"]);
}

#[test]
fn a_flood_of_commands_is_answered_in_full() {
    let session = run(&format!("INFO max_node 1;{}", "START 5;BEGIN;RESTART;".repeat(3_000)));
    assert_eq!(session.answers(), ["OK", "0,0", "OK"].repeat(3_000));
}

#[test]
fn pondering_is_silent_and_yields_to_any_command() {
    let mut engine = Conversation::start("START 15;INFO pondering 1;INFO max_node 1;BEGIN");
    let pondering = engine.requests.iter().nth(1).unwrap();
    assert!(pondering.query.limits.is_unlimited());
    assert_eq!(describe(&pondering.position), "a1:black, white to move");
    engine.send("TURN 7,7");
    for expected in ["OK", "0,0", "1,0"] {
        assert_eq!(engine.answer().unwrap(), expected);
    }
    assert_eq!(engine.end(), None);
}

#[test]
fn a_full_output_ends_the_session_with_its_error() {
    let ((mut brain, _requests), mut output) = (Recorder::new(), [0; 30]);
    let input = Cursor::new("START 15\nBEGIN\n");
    let error = gomocup::serve(&mut brain, options(), input, &mut output[..]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WriteZero);
}

#[test]
fn a_brain_that_panics_gives_an_error_and_no_hang() {
    // With every point blocked, the recorder has no best move to report.
    let all: String = (0..25).map(|i| format!("{},{};", i % 5, i / 5)).collect();
    let session = run(&format!("START 5;YXBLOCK;{all}DONE;BEGIN;YXBLOCKRESET;BEGIN"));
    assert_eq!(session.answers(), ["OK", "ERROR the search failed", "0,0"]);
}
