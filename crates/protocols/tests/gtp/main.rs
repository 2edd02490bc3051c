//! GTP sessions, from text in to text out. Searches are limited by iterations.

mod hexgui;
mod sgf;
mod solver;

use kifune_hex::{Engine, Options, Policy, Request};
use kifune_protocols::gtp::{Settings, serve};

/// The answers, without the empty line that ends each.
fn talk(input: impl AsRef<[u8]>) -> Vec<String> {
    let mut settings = Settings::new("Kifune", "1.2");
    settings.request = Request::iterations(2000);
    let mut output = Vec::new();
    let mut options = Options::default();
    options.policy = Policy::RaveUcb;
    serve(Engine::new(options).unwrap(), settings, input.as_ref(), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert!(output.ends_with("\n\n"));
    output.split_terminator("\n\n").map(|answer| answer.trim_end().to_owned()).collect()
}

/// The last answer to commands separated by semicolons, all the others having succeeded.
fn last(commands: &str) -> String {
    let mut answers = talk(commands.replace(';', "\n"));
    let last = answers.pop().unwrap();
    assert!(answers.iter().all(|answer| answer.starts_with('=')), "{answers:?}");
    last
}

#[test]
fn ids_comments_and_every_line_ending_are_read() {
    let input = "\u{feff}1 name\r\n\r\n# note\n\tVERSION # why\r7 what\n8\nquit\nname\n";
    let expected = ["=1 Kifune", "= 1.2", "?7 unknown command", "?8 unknown command", "="];
    assert_eq!(talk(input), expected);
}

#[test]
fn every_listed_and_advertised_command_is_served() {
    let (listed, advertised) = (last("list_commands"), last("hexgui-analyze_commands"));
    let advertised = advertised.lines().map(|line| line.rsplit('/').next().unwrap());
    for name in listed[2..].lines().chain(advertised) {
        assert_eq!(last(&format!("known_command {name}")), "= true");
        let is_served = ["", "b", "3", "b a1", "1 0 0"].iter().any(|arguments| {
            !last(&format!("boardsize 3;{name} {arguments}")).starts_with("? syntax error: use")
        });
        assert!(is_served, "{name}");
    }
    assert_eq!(last("known_command komi"), "= false");
}

#[test]
fn a_whole_game_is_played_and_scored() {
    let answers =
        talk(format!("boardsize 5 5\n{}final_score", "genmove b\ngenmove w\n".repeat(14)));
    let over = answers.iter().find(|answer| answer.starts_with('?')).unwrap();
    let score = answers.last().unwrap().as_str();
    assert!(matches!(
        (over.as_str(), score),
        ("? the game is over: black has won", "= B+")
            | ("? the game is over: white has won", "= W+")
    ));
}

#[test]
fn either_colour_moves_at_any_time_on_a_rectangle() {
    let game = "boardsize 9 2;play w i1;play W a2;play Black c1;play b b2;undo";
    let diagram = "=\n   a b c d e f g h i\n 1 . . X . . . . . O\n  2 O . . . . . . . .";
    assert_eq!(last(&format!("{game};showboard")).replacen("= ", "=", 1), diagram);
    assert_eq!(last(&format!("{game};reg_genmove b;genmove b;final_score")), "= B+");
}

#[test]
fn swaps_and_resignations_are_played_and_taken_back() {
    assert_eq!(last("boardsize 5;play b c3;genmove w"), "= swap-pieces");
    assert_ne!(last("param_kifune swap 0;boardsize 5;play b c3;genmove w"), "= swap-pieces");
    let opened = "boardsize 2;play b b1";
    for (commands, expected) in [
        ("all_legal_moves", "= a1 a2 b2 swap-pieces"),
        ("param_kifune swap 0;all_legal_moves", "= a1 a2 b2"),
        ("param_kifune swap 0;play w swap-pieces;all_legal_moves", "= a1 b1 b2"),
        ("play w swap-sides;all_legal_moves", "= a1 a2 b2"),
        ("play w swap-pieces;undo;all_legal_moves", "= a1 a2 b2 swap-pieces"),
        ("play b resign;final_score", "= W+"),
        ("play b resign;undo;play b b2;play w resign;final_score", "= B+"),
    ] {
        assert_eq!(last(&format!("{opened};{commands}")), expected, "{commands}");
    }
}

#[test]
fn a_level_may_be_named() {
    let listed = last("param_kifune level Club;param_kifune");
    let expected = format!("] level {}\n", kifune_core::Level::Club.hex_strength());
    assert!(listed.contains(&expected), "{listed}");
}

#[test]
fn a_bad_command_names_its_cause_and_changes_nothing() {
    let long_line = "x".repeat(100_000);
    for (command, cause) in [
        ("play w a1", "illegal move: a1 is occupied"),
        ("play w d1", "d1 is off the 3x3 board"),
        ("play w swap-pieces", "a swap is legal only"),
        ("play w é", "is not a cell"),
        ("play red b2", "\"red\" is not black or white"),
        ("play w", "use play COLOUR MOVE"),
        ("boardsize 20", "unacceptable size"),
        ("boardsize -1 3", "\"-1\" is not a whole number"),
        ("final_score", "cannot score"),
        ("time_left b nan", "not a number of seconds"),
        ("param_kifune workers 0", "workers is 0: use 1 to 256"),
        ("param_kifune policy best", "unknown policy"),
        ("param_kifune level 101", "a level from 0 to 100"),
        ("param_kifune speed 9", "\"speed\" is not a parameter"),
        ("dfpn-solve-state red", "\"red\" is not black or white"),
        ("param_dfpn memory_mb 0", "memory_mb is 0"),
        ("param_dfpn timelimit -1", "not a number of seconds"),
        ("kifune-solution", "nothing has been solved"),
        ("loadsgf .", "not a plain file"),
        (&long_line, "longer than"),
    ] {
        let state = "showboard\nparam_kifune\nparam_dfpn";
        let answers =
            talk(format!("boardsize 3\nplay b a1\nplay w c3\n{state}\n{command}\n{state}"));
        assert!(answers[6].starts_with('?') && answers[6].contains(cause), "{}", answers[6]);
        assert_eq!(answers[3..6], answers[7..]);
    }
    assert_eq!(last("undo"), "? cannot undo");
}

#[test]
fn each_parameter_is_set_alone_and_reaches_the_search() {
    let defaults = last("param_kifune");
    for line in defaults.lines().skip(1) {
        let [kind, name, old] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let value = match (kind, name) {
            ("[bool]", _) if old == "0" => "1",
            ("[bool]", _) => "0",
            (_, "policy") => "ts",
            _ => "7",
        };
        let expected = defaults.replace(line, &format!("{kind} {name} {value}"));
        assert_eq!(last(&format!("param_kifune {name} {value};param_kifune")), expected);
    }
    assert!(defaults.contains("\n[list/network/ucb/ts/rave-ucb/rave-ts] policy rave-ucb"));
    let stats = last("param_kifune iterations 77;param_kifune amaf 0;genmove b;kifune-stats");
    assert!(stats.contains("\niterations 77\n") && stats.contains("\namaf_updates 0\n"), "{stats}");
    let visits = last("genmove b;kifune-visits");
    assert_eq!(visits.split(' ').filter_map(|word| word.parse::<u64>().ok()).sum::<u64>(), 2000);
}

#[test]
fn an_interrupt_ends_the_searches_before_it_and_no_later_one() {
    let endless = "param_kifune iterations 2000000000;genmove b;reg_genmove w;# interrupt";
    let stats = last(&format!("{endless};param_kifune iterations 3000;genmove w;kifune-stats"));
    assert!(stats.contains("\niterations 3000\n"), "{stats}");
    assert!(last("genmove b;# interrupted;kifune-stats").contains("\niterations 2000\n"));
}

#[test]
fn the_clocks_follow_the_players_when_they_swap_sides() {
    let opened = "time_left b 10;time_left w 20;play b a1";
    assert_eq!(last(&format!("{opened};play w swap-sides;time_left b")), "= 20");
    assert_eq!(last(&format!("{opened};play w swap-sides;undo;time_left b")), "= 10");
    assert_eq!(last(&format!("{opened};play w swap-pieces;time_left b")), "= 10");
}

#[test]
fn the_clock_is_set_spent_and_restarted() {
    assert_eq!(last("time_left b"), "? there is no game clock");
    assert_eq!(last("time_settings 300 1 0;time_left b"), "? there is no game clock");
    assert_eq!(last("time_settings 300 0 0;genmove b;time_left w"), "= 300");
    assert_ne!(last("time_settings 300 0 0;genmove b;time_left b"), "= 300");
    assert_eq!(last("param_kifune game_time 9;time_left b 2 0;clear_board;time_left b"), "= 9");
    assert_eq!(last("time_settings 0 30 5;time_left w 12 4;time_left w"), "= 3");
    assert!(!last("time_left b 0;genmove b;kifune-stats").contains("iterations 2000"));
}
