use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::{KIFUNE, Run, kifune};

fn predict(arguments: &str) -> Run {
    kifune(&format!("hex predict --iterations 1000 --workers 1 {arguments}"))
}

fn predict_by_playouts(arguments: &str) -> Run {
    predict(&format!("--policy rave-ucb {arguments}"))
}

#[test]
fn predict_prints_a_cell_or_a_swap() {
    for (arguments, expected) in [
        ("--board R00,000,000 --colour B --turn 2 --swap 0", "1,1\n"),
        ("--board 000,0R0,000 --colour B --turn 2", "swap\n"),
        ("--board 000,0R0,000 --colour B", "swap\n"),
        ("--board R00,00R,BB0 --colour B --turn 6", "2,2\n"),
    ] {
        assert_eq!(predict(arguments).stdout, expected, "{arguments}");
    }
    for arguments in ["--turn 2 --swap 0", "--turn 3"] {
        let report = predict(&format!("--board 000,0R0,000 --colour B --json {arguments}")).json();
        assert_eq!(report["best"], report["candidates"][0]["move"]);
    }
}

#[test]
fn predict_reports_visits_values_and_what_its_flags_switch_off() {
    let report = predict_by_playouts("--board R000,0000,0000,0000 --colour B --json").json();
    let candidates = report["candidates"].as_array().unwrap();
    assert_eq!(candidates.iter().map(|c| c["visits"].as_u64().unwrap()).sum::<u64>(), 1000);
    assert_eq!((candidates.len(), &candidates[0]["win_rate"]), (15, &report["win_rate"]));
    for (flag, counter) in [
        ("amaf", "amaf_updates"),
        ("bridge-defence", "bridge_defences"),
        ("move-ordering", "ordered_nodes"),
        ("immediate-win", "immediate_wins"),
        ("immediate-block", "immediate_blocks"),
        ("swap", "swap_decisions"),
    ] {
        let count = |value| {
            let run = predict_by_playouts(&format!(
                "--board R00,000,000 --colour B --json --{flag} {value}"
            ));
            run.json()["counters"][counter].as_u64().unwrap()
        };
        assert!(count(0) == 0 && count(1) > 0, "{flag}");
    }
}

#[test]
fn predict_refuses_bad_input() {
    predict("--board R00,00,000 --colour B").assert_fails(1, "row 1 has 2 cells");
    predict("--board R00,0X0,000 --colour B").assert_fails(1, "'X' at row 1, column 1");
    predict("--board R0,R0 --colour B").assert_fails(1, "the game is over: Red has");
    predict("--board BB,00 --colour R").assert_fails(1, "the game is over: Blue has");
    predict("--board 00,00 --colour black").assert_fails(2, "R for Red");
    predict("--board 00,00 --colour R --net missing").assert_fails(1, "network missing: ");
    predict("--board 00,00 --colour R --turn 0").assert_fails(2, "--turn");
    predict("--board 00,00 --colour R --policy best").assert_fails(2, "rave-ucb");
}

#[test]
fn solve_names_the_winner_and_a_winning_move_or_says_unknown() {
    for (arguments, winner, best) in [
        ("--size 3 a1", "white", Some("b2")),
        ("--size 3 a1 swap", "black", Some("b2")),
        ("--size 5 C3", "black", None),
        ("--size 2 a1,b1 --to-move white", "white", Some("a2")),
        ("--size 2 a1 b1 a2", "black", None),
        ("--size 4x5", "white", None),
        ("--nodes 3", "unknown", None),
        ("--size 19 --time 1ms j10", "unknown", None),
    ] {
        let report = kifune(&format!("hex solve --json {arguments}")).json();
        let found =
            (report["winner"].as_str().or(report["result"].as_str()), report["move"].as_str());
        assert_eq!(found, (Some(winner), best), "{arguments}");
    }
    assert!(kifune("hex solve --size 3 a1").stdout.starts_with("white wins with b2\n"));
    kifune("hex solve --size 3 a1 a1").assert_fails(1, "move 2: a1 is occupied");
    kifune("hex solve --size 3 a1 d1").assert_fails(1, "move 2: d1 is off the 3x3 board");
    kifune("hex solve --memory-mb 0").assert_fails(1, "memory_mb is 0");
}

#[test]
fn predict_proves_its_move_only_with_knowledge() {
    let proven =
        |flag| predict_by_playouts(&format!("--board R00,000,000 --colour B --json {flag}")).json();
    assert_eq!([&proven("")["proven"], &proven("--knowledge 1")["proven"]], [false, true]);
}

#[test]
fn bench_takes_a_rectangle() {
    let nodes = |size| kifune(&format!("hex bench --iterations 99 --json --size {size}")).json();
    assert_ne!(nodes("5x7")["signature"], nodes("7X5")["signature"]);
    assert_eq!(nodes("5x5")["signature"], nodes("5")["signature"]);
    kifune("hex bench --size 5x").assert_fails(2, "such as 9x7");
    kifune("hex bench --size 5x20").assert_fails(2, "2 to 19 cells");
}

/// A change here means that the search has changed, or differs on this machine.
#[test]
fn the_bench_signature_is_the_same_everywhere() {
    let signatures = ["ucb", "ts", "rave-ucb", "rave-ts"].map(|policy| {
        let arguments =
            format!("hex bench --iterations 20000 --workers 2 --policy {policy} --json");
        kifune(&arguments).json()["signature"].as_u64().unwrap()
    });
    assert_eq!(signatures, [2543673359, 1471031486, 1787499026, 3270051806]);
}

#[test]
fn gtp_answers_each_command_before_the_next_arrives() {
    let mut child = Command::new(KIFUNE)
        .args("hex gtp --iterations 2000 --game-time 300s".split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for (command, answer) in [
        ("name", "= Kifune"),
        ("boardsize 5 5", "= "),
        ("play b c3", "= "),
        ("play w c3", "? illegal move: c3 is occupied"),
        ("genmove w", "= swap-pieces"),
        ("time_left b", "= 300"),
        ("quit", "= "),
    ] {
        writeln!(input, "{command}").unwrap();
        assert_eq!([output.next().unwrap(), output.next().unwrap()], [answer, ""]);
    }
    assert!(child.wait().unwrap().success() && output.next().is_none());
}

#[test]
fn analyze_shows_lines_and_leaves_out_what_is_excluded() {
    let analyze =
        |more: &str| kifune(&format!("hex analyze --size 9x8 a2 e5 --iterations 60 {more}"));
    let best = analyze("--json").json()["best"].as_str().unwrap().to_owned();
    let text = analyze(&format!("--lines 2 --exclude {best}")).stdout;
    let firsts = text.lines().filter_map(|line| line.split_once("visits  ")?.1.split(' ').next());
    assert_eq!(firsts.filter(|&first| first != best).count(), 2, "{text}");
    assert!(analyze("--exclude a9").stderr.contains("--exclude: a9 is outside the 9x8 board"));
}
