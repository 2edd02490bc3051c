//! The subcommands of `kifune`.

use std::process::Command;

use serde_json::{Value, json};

use crate::{DOUBLE_FOUR, KIFUNE, PBRAIN, kifune, run};

fn analyze(arguments: &str) -> Value {
    kifune(&format!("analyze {arguments} --json")).json()
}

fn double_four() -> String {
    format!("--black {} --white {}", DOUBLE_FOUR[0], DOUBLE_FOUR[1])
}

#[test]
fn a_double_four_wins_at_freestyle() {
    let report = analyze(&format!("{} --nodes 2000", double_four()));
    assert_eq!((&report["best"], &report["reason"]), (&json!("h8"), &json!("double_threat")));
    assert_eq!(
        (&report["lines"][0]["mate"], &report["lines"][0]["win_rate"]),
        (&json!(3), &json!(1.0))
    );
}

#[test]
fn renju_forbids_the_double_four_and_wins_another_way() {
    let forbidden = kifune(&format!("forbidden {} --rule renju --json", double_four())).json();
    assert_eq!(forbidden["points"], json!({"h8": "double_four"}));
    // 2,000 nodes take well under 10 ms.
    let report = analyze(&format!("{} --rule renju --nodes 2000", double_four()));
    assert_ne!(report["best"], "h8");
    assert!((1..=7).contains(&report["lines"][0]["mate"].as_i64().unwrap()));
}

#[test]
fn white_is_clearly_worse_after_the_flower_moon_opening() {
    let report = analyze("h8h9i9 --rule renju --nodes 100000");
    assert!(report["lines"][0]["win_rate"].as_f64().unwrap() < 0.35, "{report}");
}

#[test]
fn idle_fours_in_two_corners_do_not_hide_a_short_win() {
    // Without them the proof takes a few thousand nodes.
    for (black, white) in [("", ""), ("a1a2a3o15n15m15", ""), ("", "a1a2a3o15n15m15")] {
        let stones = format!("--black h8i8g10i11{black} --white c8h3{white} --to-move black");
        let report = analyze(&format!("{stones} --nodes 200000"));
        assert!(report["lines"][0]["mate"].as_i64() > Some(0), "{stones}: {report}");
    }
}

#[test]
fn lines_are_distinct_best_first_and_leave_out_what_is_excluded() {
    let best = analyze("H8, h9 i9 --depth 5")["best"].clone();
    let report =
        analyze(&format!("h8h9i9 --depth 5 --lines 3 --exclude {}", best.as_str().unwrap()));
    let lines = report["lines"].as_array().unwrap();
    assert_eq!((lines.len(), &lines[0]["move"]), (3, &report["best"]));
    for (i, line) in lines.iter().enumerate() {
        assert!(line["move"] != best && line["move"] == line["pv"][0]);
        for better in &lines[..i] {
            assert_ne!(better["move"], line["move"]);
            assert!(better["win_rate"].as_f64() >= line["win_rate"].as_f64());
        }
    }
}

#[test]
fn either_side_may_move_in_a_setup() {
    let stones = "--black h8i8j8 --white c3c4c5 --nodes 2000 --threads 2";
    for (colour, wins) in [("black", ["g8", "k8"]), ("White", ["c2", "c6"])] {
        let report = analyze(&format!("{stones} --to-move {colour}"));
        assert!(wins.contains(&report["best"].as_str().unwrap()), "{report}");
    }
}

#[test]
fn a_weak_level_follows_its_seed() {
    let best =
        |seed: u32| analyze(&format!("h8h9 --level 0 --seed {seed} --nodes 99999"))["best"].clone();
    let first = best(0);
    assert_eq!(first, best(0));
    assert!((1..12).any(|seed| best(seed) != first));
}

#[test]
fn eval_gives_probabilities_over_outcomes_and_empty_points() {
    let report = kifune("eval h8h9i9 --size 20 --rule caro5 --json").json();
    let outcomes = ["black_wins", "white_wins", "draw"].map(|key| report[key].as_f64().unwrap());
    assert!((outcomes.iter().sum::<f64>() - 1.0).abs() < 1e-6);
    let policy = report["policy"].as_object().unwrap();
    assert!((policy.values().filter_map(Value::as_f64).sum::<f64>() - 1.0).abs() < 1e-6);
    assert!(policy.contains_key("g7") && !policy.contains_key("h8"));
}

#[test]
fn forbidden_assumes_renju_and_reads_a_stone_list() {
    let points =
        |arguments| kifune(&format!("forbidden {arguments} --json")).json()["points"].clone();
    assert_eq!(points("g8a1i8a3h7a5h9a7"), json!({"h8": "double_three"}));
    assert_eq!(points("g8a1i8a3h7a5h9a7 --rule freestyle"), json!({}));
    assert_eq!(points("g8a1i8a3h7a5h9a7h8a9"), json!({}));
}

#[test]
fn text_reports_show_the_board() {
    for command in ["analyze h8 --nodes 100", "eval h8", "forbidden h8"] {
        assert!(kifune(command).stdout.contains(" 8 . . . . . . . X . . . . . . ."), "{command}");
    }
}

#[test]
fn the_bench_signature_is_the_same_for_every_kernel_and_both_binaries() {
    let folder = tempfile::tempdir().unwrap();
    let expected = run(PBRAIN, "bench --depth 3 --json", folder.path(), b"").json();
    assert!(expected["signature"].is_u64() && expected["nodes_per_second"].as_u64() > Some(0));
    for kernel in kifune("doctor --json").json()["kernels"].as_array().unwrap() {
        let report =
            kifune(&format!("bench --depth 3 --json --kernel {}", kernel.as_str().unwrap()));
        assert_eq!(report.json()["signature"], expected["signature"], "{kernel}");
    }
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    for (arguments, status, cause) in [
        ("analyze h8h8", 1, "move 2: h8 is already taken"),
        ("analyze h8z9", 1, "character 3"),
        ("eval h8 --size 7", 1, "h8 is outside the 7x7 board"),
        ("analyze a1b1a2b2a3b3a4b4a5", 1, "the game is over: black has won"),
        ("eval a1b1a2b2a3b3a4b4a5", 1, "the game is over: black has won"),
        ("forbidden --black h8 --white h8", 1, "white stones: h8 is already taken"),
        ("analyze --black h8h9", 1, "add --to-move"),
        ("analyze h8 --exclude t20", 1, "--exclude: t20 is outside"),
        ("eval h8 --net absent.safetensors", 1, "absent.safetensors"),
        ("analyze", 2, "POSITION"),
        ("analyze h8 --black h9", 2, "cannot be used with"),
        ("analyze h8 --rule chess", 2, "unknown rule"),
        ("analyze h8 --size 23", 2, "from 5 to 22"),
        ("analyze h8 --time 5", 2, "time unit"),
        ("analyze h8 --level 101", 2, "--level"),
        ("analyze h8 --threads 0", 2, "--threads"),
        ("bench --kernel abacus", 2, "scalar"),
    ] {
        let failure = kifune(arguments);
        failure.assert_fails(status, cause);
        assert_eq!(failure.stdout, "");
    }
}

#[test]
fn a_closed_output_is_a_quiet_exit() {
    for (program, arguments) in [(KIFUNE, &["forbidden", "h8"][..]), (PBRAIN, &[])] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = Command::new(program).args(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
}

/// Windows gives the main thread a small stack, and `ulimit` does the same here.
#[cfg(unix)]
#[test]
fn a_search_does_not_depend_on_the_main_threads_stack() {
    let script = r#"ulimit -s 64 && exec "$0" analyze h8h9i9 --nodes 20000"#;
    let folder = tempfile::tempdir().unwrap();
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, crate::KIFUNE]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
