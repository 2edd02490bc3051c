use kifune_core::{Colour, Limits, StopFlag};
use kifune_hex::{Engine, Move, Network, Options, Policy, Position, Report, Request, Size, Solver};

use crate::{a_move, game, published_openings, rows, solved_openings};

fn engine(change: impl FnOnce(&mut Options)) -> Engine {
    let mut options = Options::default();
    change(&mut options);
    Engine::new(options).unwrap()
}

fn ask(engine: &mut Engine, position: &Position, iterations: u64) -> Report {
    engine.search(position, &Request::iterations(iterations), &StopFlag::new(), |_| {}).unwrap()
}

fn search(position: &Position, iterations: u64) -> Report {
    ask(&mut engine(|_| {}), position, iterations)
}

fn visits(report: &Report) -> u64 {
    report.candidates.iter().map(|candidate| candidate.visits).sum()
}

#[test]
fn both_colours_see_the_same_board() {
    let network = Network::built_in();
    let black = network.evaluate(&rows("0R00,00B0,0000", Colour::Black)).unwrap();
    let white = network.evaluate(&rows("000,B00,0R0,000", Colour::White)).unwrap();
    assert_eq!(black.win_rate, white.win_rate);
    for (cell, share) in black.policy {
        let mirrored =
            white.policy.iter().find(|(c, _)| (c.column(), c.row()) == (cell.row(), cell.column()));
        assert!((mirrored.unwrap().1 - share).abs() < 1e-6, "{cell}");
    }
    assert_eq!(network.evaluate(&game(2, "a1 b1 a2")), None);
}

#[test]
fn a_file_that_is_no_hex_network_is_refused_by_name() {
    for (path, cause) in [
        ("../gomoku-engine/networks/gomoku.safetensors", "its format is"),
        ("networks/hex-checkpoint.safetensors", "its format is"),
        ("Cargo.toml", "not a whole safetensors file"),
    ] {
        let error = Network::load(path.as_ref()).unwrap_err().to_string();
        assert!(error.contains(path) && error.contains(cause), "{error}");
    }
    assert_eq!(Network::load("networks/hex.safetensors".as_ref()).unwrap(), Network::built_in());
}

#[test]
fn the_workers_and_iterations_decide_the_whole_result() {
    for workers in [1, 3] {
        let mut engine = engine(|options| options.workers = workers);
        let [first, again] = [(); 2].map(|()| ask(&mut engine, &game(9, "a2 e5"), 150));
        assert_eq!((first.iterations, visits(&first)), (150, 150));
        assert!(first.counters.assessed_nodes > 0 && first.line.len() > 1);
        assert_eq!((first.candidates, first.counters), (again.candidates, again.counters));
    }
}

#[test]
fn a_search_that_stops_with_leaves_under_way_leaves_a_sound_tree() {
    let (mut engine, stop) = (engine(|options| options.workers = 4), StopFlag::new());
    stop.stop();
    let mut position = game(7, "a2 d4");
    while position.winner().is_none() {
        let cut_short = engine.search(&position, &Request::iterations(500), &stop, |_| {}).unwrap();
        position.play(cut_short.best).unwrap();
        if position.winner().is_none() {
            let report = ask(&mut engine, &position, 40);
            assert!(report.is_proven || report.iterations >= 32, "{position}");
            position.play(report.best).unwrap();
        }
    }
}

#[test]
fn each_option_of_the_search_changes_it() {
    let changes: [fn(&mut Options); 5] = [
        |_| {},
        |options| options.exploration = 400,
        |options| options.untried_discount = 60,
        |options| options.policy_temperature = 300,
        |options| options.visits_to_assess = 0,
    ];
    let found = changes.map(|change| ask(&mut engine(change), &game(9, "a2 e5"), 120));
    let results = found.each_ref().map(|report| (&report.candidates, report.counters));
    assert!(results[1..].iter().all(|result| *result != results[0]));
    assert_eq!(found[4].counters.assessed_nodes, 0);
}

#[test]
fn the_tree_is_reused_for_a_continuation_and_a_full_one_ends_the_search() {
    let mut reusing = engine(|_| {});
    let line = ask(&mut reusing, &game(9, "a2 e5"), 200).line;
    let next = ask(&mut reusing, &game(9, &format!("a2 e5 {} {}", line[0], line[1])), 10);
    assert!(next.reused_visits > 0 && visits(&next) > 10);
    assert_eq!(ask(&mut reusing, &game(9, "a3 e5 c3"), 10).reused_visits, 0);
    let full = ask(&mut engine(|options| options.max_nodes = 10), &game(9, "a2 e5"), 5000);
    assert_eq!((full.nodes, full.iterations), (10, 9));
}

#[test]
fn one_iteration_is_enough_to_win_or_block_at_once() {
    assert_eq!(search(&rows("0R00,0R00,0R00,B000", Colour::Black), 1).best, a_move("b4"));
    assert_eq!(search(&rows("0R00,0R00,0RB0,B000", Colour::White), 1).best, a_move("b4"));
}

#[test]
fn it_swaps_strong_stones_and_opens_with_an_even_one() {
    for side in [9, 11, 13] {
        assert_eq!(search(&game(side, "e5"), 20).best, Move::SwapPieces);
        assert_ne!(search(&game(side, "a1"), 20).best, Move::SwapPieces);
        assert_ne!(search(&game(side, "e1"), 20).best, Move::SwapPieces);
    }
    let opening = search(&game(11, ""), 30);
    assert!(opening.win_rate > 0.35 && opening.counters.balanced_openings == 1);
}

#[test]
fn the_value_alone_judges_most_solved_openings() {
    let is_right = |row: &&Vec<String>| {
        let found = Network::built_in().evaluate(&game(row[0].parse().unwrap(), &row[1])).unwrap();
        (found.win_rate < 0.5) == (row[2] == "black")
    };
    let tally = |table: Vec<_>| (table.iter().filter(is_right).count(), table.len());
    let (right, all) = tally(solved_openings());
    assert!(5 * right >= 4 * all, "{right} of {all}");
    if let Some(table) = published_openings() {
        assert_eq!(tally(table), (101, 117));
    }
}

#[test]
fn a_few_evaluations_beat_many_playouts_on_sizes_that_it_has_not_trained_on() {
    for (side, colour) in [8, 10, 12].into_iter().flat_map(|side| Colour::ALL.map(|c| (side, c))) {
        let mut position = Position::from_moves(Size::square(side).unwrap(), false, "a2").unwrap();
        let (mut network, mut playouts) = (engine(|_| {}), engine(|o| o.policy = Policy::RaveUcb));
        while position.winner().is_none() {
            let (player, iterations) = if position.to_move() == colour {
                (&mut network, 8)
            } else {
                (&mut playouts, 2000)
            };
            position.play(ask(player, &position, iterations).best).unwrap();
        }
        assert_eq!(position.winner(), Some(colour), "{position}");
    }
}

#[test]
fn through_whole_games_on_a_reused_tree_every_proof_is_true_and_its_move_wins() {
    let (mut solver, mut proofs) = (Solver::new(16).unwrap(), 0);
    let mut winner =
        |position: &Position| solver.solve(position, &Limits::default(), &StopFlag::new()).winner;
    for first in ["a1", "c1", "e1", "a2", "b2", "a3"] {
        let mut position = Position::from_moves(Size::square(6).unwrap(), false, first).unwrap();
        let mut engine = engine(|_| {});
        while position.winner().is_none() {
            let (mover, report) = (position.to_move(), ask(&mut engine, &position, 100));
            position.play(report.best).unwrap();
            if report.is_proven {
                assert_eq!(winner(&position) == Some(mover), report.win_rate == 1.0, "{position}");
                proofs += 1;
            }
        }
    }
    assert!(proofs > 30);
}

#[test]
fn a_network_loads_from_bytes() {
    let bytes = include_bytes!("../../networks/hex.safetensors");
    assert_eq!(Network::from_bytes(bytes).unwrap(), Network::built_in());
    let error = Network::from_bytes(&bytes[..100]).unwrap_err().to_string();
    assert!(error.starts_with("network from memory: it is not a whole"), "{error}");
}
