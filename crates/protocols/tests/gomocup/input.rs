//! How input is spelled, and what is printed.

use kifune_protocols::gomocup::{Coordinates, Options};

use crate::{Transcript, describe, options, run};

#[test]
fn spelling_makes_no_difference() {
    for input in [
        "START 15\nBOARD\n7,7,1\n8,8,2\nDONE\n",
        "\u{feff}start 15\r\n\r\n  Board \r\n7, 7, 1\r\n\r\n8 ,8,\t2\r\ndone",
        "START\t15\rBOARD\r7,7,1\r8,8,2\rDONE\r\u{1a}",
        "START 15\nBOARD 7,7,1 8,8,2 DONE\n",
        "START 15\nBOARD\n7,7,1\nINFO max_node 5\n8,8,2\nDONE\n",
    ] {
        let session = Transcript::with_options(options(), input);
        assert_eq!(session.answers(), ["OK", "0,0"], "{input:?}");
        assert_eq!(describe(&session.last().position), "h8:black i9:white, black to move");
    }
}

#[test]
fn unknown_info_keys_are_ignored_with_all_their_words() {
    let input =
        b"INFO folder C:\\My Games\\\xb5\xc4\nINFO future BEGIN\nINFO evaluate 7,7\nSTART 15";
    assert_eq!(Transcript::with_options(options(), *input).answers(), ["OK"]);
}

#[test]
fn oversized_input_is_refused_once() {
    let line = run(&format!("{};START 15", "x".repeat(1_000_000)));
    assert_eq!(line.answers(), ["ERROR a line is longer than 65536 bytes", "OK"]);
    let list = run(&format!("BOARD;{}DONE;START 15", "1,1,1;".repeat(5_000)));
    assert_eq!(list.answers(), ["ERROR BOARD: more than 1000 entries", "OK"]);
}

#[test]
fn a_list_cut_off_by_the_end_of_input_is_refused() {
    assert_eq!(run("START 15;BOARD;7,7,2").answers(), ["OK", "ERROR BOARD: DONE is missing"]);
}

#[test]
fn the_engine_introduces_itself() {
    let expected = [
        "MESSAGE hello",
        r#"name="Test", version="1", author="Nobody", country="Nowhere""#,
        "MESSAGE INFO MAX_THREAD_NUM 64",
        "MESSAGE INFO MAX_HASH_SIZE 20",
    ];
    assert_eq!(run("ABOUT;yxshowinfo").lines, expected);
}

#[test]
fn the_log_has_rapfis_shape() {
    let expected = [
        "MESSAGE OptiTime 2673ms | MaxTime 2970ms",
        "MESSAGE (1) +M7 | 19-31 | A1",
        "MESSAGE (2) -320 | 19-31 | B1",
        "MESSAGE Depth 19-31 | Eval +M7 | Time 2971ms | A1",
        "MESSAGE Speed 275K | Depth 19-31 | Eval +M7 | Node 819K | Time 2971ms",
        "0,0",
    ];
    assert_eq!(run("START 15;YXNBEST 2").lines[2..], expected);
}

#[test]
fn detail_is_shown_on_request() {
    let lines = run("START 15;INFO show_detail 3;BEGIN").lines;
    for expected in ["MESSAGE REALTIME BEST 0,0", "INFO PV 0", "INFO BESTLINE 0,0", "INFO PV DONE"]
    {
        assert!(lines.iter().any(|line| line == expected), "{expected}");
    }
}

#[test]
fn yixin_coordinates_change_the_log_but_not_the_pairs() {
    let options = Options { coordinates: Coordinates::Yixin, ..options() };
    let session = Transcript::with_options(options, "START 15\nTURN 0,0");
    assert!(session.lines.iter().any(|line| line.ends_with("ms | A14")));
    assert_eq!(session.answers(), ["OK", "1,0"]);
}
