use std::collections::HashMap;
use std::time::Duration;

use kifune_core::{Colour, Limits, StopFlag};
use kifune_hex::{
    Engine, IllegalMove, Move, Network, Options, Policy, Position, Report, Request, Size,
};

use crate::{a_move, game, published_openings, rows, solved_openings};

fn engine(change: impl FnOnce(&mut Options)) -> Engine {
    let mut options = Options::default();
    options.policy = Policy::RaveUcb;
    change(&mut options);
    Engine::new(options).unwrap()
}

fn ask(engine: &mut Engine, position: &Position, request: Request) -> Report {
    engine.search(position, &request, &StopFlag::new(), |_| {}).unwrap()
}

fn search(position: &Position, iterations: u64, change: impl FnOnce(&mut Options)) -> Report {
    ask(&mut engine(change), position, Request::iterations(iterations))
}

fn visits(report: &Report) -> u64 {
    report.candidates.iter().map(|candidate| candidate.visits).sum()
}

#[test]
fn it_opens_6x6_and_7x7_with_a_proven_win() {
    let table = solved_openings();
    for (side, seed) in [6, 7].into_iter().flat_map(|side| (0..3).map(move |seed| (side, seed))) {
        let position = Position::new(Size::square(side).unwrap(), false);
        let request = Request { seed, ..Request::iterations(100_000) };
        let best = ask(&mut engine(|_| {}), &position, request).best;
        let row = [side.to_string(), best.to_string(), "black".into()];
        assert!(table.iter().any(|found| *found == row), "{best} on {side}x{side}, seed {seed}");
    }
}

fn mover_wins(position: &Position, known: &mut HashMap<String, bool>) -> bool {
    let key = format!("{position}{}{:?}", position.to_move(), position.swap_move());
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    let wins = position.legal_moves().into_iter().any(|m| move_wins(position, m, known));
    known.insert(key, wins);
    wins
}

fn move_wins(position: &Position, chosen: Move, known: &mut HashMap<String, bool>) -> bool {
    let mut after = position.clone();
    after.play(chosen).unwrap();
    !mover_wins(&after, known)
}

#[test]
fn every_policy_answers_every_opening_of_3x3_perfectly_by_a_stone_or_a_swap() {
    let mut known = HashMap::new();
    for policy in Policy::ALL {
        for first in Size::square(3).unwrap().cells() {
            let position = game(3, &first.to_string());
            let report = search(&position, 5000, |options| options.policy = policy);
            assert!(move_wins(&position, report.best, &mut known), "{policy} after {first}");
            assert!(report.win_rate > 0.5);
            assert_eq!(report.counters.swaps, u64::from(report.best == Move::SwapPieces));
        }
    }
}

#[test]
fn under_the_swap_rule_it_opens_away_from_the_centre_and_swaps_the_centre() {
    let distance = |report: Report| {
        let cell = report.candidates[0].cell;
        let (y, x) = (cell.row() as i32 - 3, cell.column() as i32 - 3);
        (x.abs().max(y.abs()).max((x + y).abs()), report.counters.balanced_openings)
    };
    assert!(matches!(distance(search(&game(7, ""), 30_000, |_| {})), (2.., 1)));
    assert!(matches!(distance(search(&game(7, ""), 30_000, |o| o.swap = false)), (..=2, 0)));
    assert_eq!(search(&game(7, "d4"), 10_000, |_| {}).best, Move::SwapPieces);
    assert_ne!(search(&game(7, "a1"), 10_000, |_| {}).best, Move::SwapPieces);
    assert_ne!(search(&game(7, "d4"), 10_000, |o| o.swap = false).best, Move::SwapPieces);
    let oblong = Position::from_moves(Size::new(6, 3).unwrap(), true, "c2").unwrap();
    assert_eq!(search(&oblong, 1000, |_| {}).best, Move::SwapSides);
}

fn swaps(side: usize, first: &str) -> bool {
    search(&game(side, first), 100, |_| {}).best == Move::SwapPieces
}

#[test]
fn on_a_large_board_it_swaps_strong_stones_off_the_centre_and_opens_evenly() {
    for (side, strong, weak) in
        [(11, "d4 b5 c3 j2 h8", "a1 f1 a2 f2 a3 k11 f10 k9"), (19, "j10", "a1 j1")]
    {
        strong.split(' ').for_each(|first| assert!(swaps(side, first), "{first}"));
        weak.split(' ').for_each(|first| assert!(!swaps(side, first), "{first}"));
    }
    let opening = search(&game(11, ""), 1000, |options| options.workers = 2);
    assert_eq!(visits(&opening), 1000);
    for candidate in opening.candidates {
        let after = game(11, &candidate.cell.to_string());
        let win_rate = Network::built_in().evaluate(&after).unwrap().win_rate;
        assert!((win_rate - 0.5).abs() < 0.15, "{}: {win_rate}", candidate.cell);
    }
}

#[test]
fn on_a_large_board_playouts_swap_as_the_network_does() {
    for first in Size::square(9).unwrap().cells().take(41).step_by(2) {
        let position = game(9, &first.to_string());
        let judged = search(&position, 64, |options| options.policy = Policy::Network);
        let played = search(&position, 100, |_| {});
        assert!(played.win_rate >= 0.5, "{first}");
        let is_swapped = |report: &Report| report.best == Move::SwapPieces;
        assert!(judged.win_rate < 0.55 || is_swapped(&played) == is_swapped(&judged), "{first}");
    }
}

#[test]
fn the_swap_decision_agrees_with_most_solved_openings() {
    for (table, side, least) in [(Some(solved_openings()), 7, 45), (published_openings(), 8, 31)] {
        let Some(table) = table else { continue };
        let rows = table.iter().filter(|row| row[0] == side.to_string());
        let right = rows.filter(|row| swaps(side, &row[1]) == (row[2] == "black")).count();
        assert!(right >= least, "{right} on {side}x{side}");
    }
}

#[test]
fn one_iteration_is_enough_to_win_or_block_at_once() {
    let threat = "0R00,0R00,0R00,B000";
    let win = search(&rows(threat, Colour::Black), 1, |_| {});
    assert_eq!((win.best, win.win_rate, win.counters.immediate_wins), (a_move("b4"), 1.0, 1));
    let block = search(&rows(threat, Colour::White), 1, |_| {});
    assert_eq!((block.best, block.counters.immediate_blocks), (a_move("b4"), 1));
    let both = rows("R000,R000,R000,0BBB", Colour::White);
    assert_eq!(search(&both, 1000, |o| o.immediate_win = false).best, a_move("a4"));
}

#[test]
fn each_switch_silences_its_own_counter_and_no_other() {
    type Switch = fn(&mut Options) -> &mut bool;
    let switches: [(&str, Switch); 6] = [
        ("amaf_updates", |o| &mut o.amaf),
        ("bridge_defences", |o| &mut o.bridge_defence),
        ("ordered_nodes", |o| &mut o.move_ordering),
        ("immediate_wins", |o| &mut o.immediate_win),
        ("immediate_blocks", |o| &mut o.immediate_block),
        ("swap_decisions", |o| &mut o.swap),
    ];
    for (silenced, switch) in switches {
        let report = search(&game(3, "a1"), 5000, |options| *switch(options) = false);
        for (name, count) in report.counters.named().take(switches.len()) {
            assert_eq!(count == 0, name == silenced, "{name} without {silenced}");
        }
    }
}

#[test]
fn the_seed_workers_and_iterations_decide_the_whole_result() {
    let position = game(7, "a1 d4");
    for &policy in Policy::ALL.iter().filter(|&&policy| policy != Policy::Network) {
        let mut engine = engine(|options| (options.policy, options.workers) = (policy, 3));
        let [first, again, other] = [1, 1, 2]
            .map(|seed| ask(&mut engine, &position, Request { seed, ..Request::iterations(2000) }));
        assert_eq!((first.iterations, visits(&first)), (2000, 2000));
        assert_ne!(first.candidates, other.candidates);
        assert_eq!((first.candidates, first.counters), (again.candidates, again.counters));
    }
}

#[test]
fn workers_do_not_repeat_one_another() {
    let report = search(&game(7, "a1 d4"), 2000, |options| options.workers = 2);
    assert!(report.candidates.iter().any(|candidate| candidate.amaf_visits % 2 == 1));
    assert_eq!(visits(&search(&game(7, ""), 1, |options| options.workers = 4)), 1);
}

#[test]
fn a_full_tree_stops_growing_and_the_search_goes_on() {
    let by_nodes = search(&game(11, "a1 f6"), 5000, |o| (o.max_nodes, o.workers) = (10, 2));
    assert_eq!((by_nodes.nodes, visits(&by_nodes)), (10, 5000));
    let by_memory = search(&game(19, "a1 f6"), 20_000, |options| options.memory_mb = 1);
    let node_bytes = 368 * 24 + 8;
    assert_eq!((by_memory.nodes, visits(&by_memory)), ((1 << 20) / node_bytes, 20_000));
}

#[test]
fn the_tree_is_reused_only_for_a_continuation() {
    let reused = |tree_reuse, next: fn(&Report) -> String| {
        let mut engine = engine(|options| options.tree_reuse = tree_reuse);
        let first = ask(&mut engine, &game(5, "a1 c3"), Request::iterations(5000));
        let second = ask(&mut engine, &game(5, &next(&first)), Request::iterations(100));
        assert_eq!(visits(&second), second.iterations + second.reused_visits);
        second.reused_visits
    };
    let expected = |report: &Report| format!("a1 c3 {} {}", report.line[0], report.line[1]);
    assert!(reused(true, expected) > 0);
    assert_eq!(reused(false, expected), 0);
    assert_eq!(reused(true, |report| format!("e5 c3 {}", report.line[0])), 0);
    assert_eq!(reused(true, |_| "a1".into()), 0);
}

#[test]
fn a_search_without_limits_reports_progress_until_it_is_stopped() {
    let (stop, mut calls) = (StopFlag::new(), 0);
    let on_progress = |_: &Report| {
        calls += 1;
        stop.stop();
    };
    let report = engine(|_| {}).search(&game(11, ""), &Request::default(), &stop, on_progress);
    assert!(report.unwrap().iterations > 0 && calls == 1);
}

#[test]
fn no_time_still_gives_a_move_and_a_finished_game_gives_an_error() {
    let limits = Limits { move_time: Some(Duration::ZERO), ..Limits::default() };
    let (request, position) = (Request { limits, ..Request::default() }, game(11, "f6 a1"));
    assert!(position.legal_moves().contains(&ask(&mut engine(|_| {}), &position, request).best));
    let over = engine(|_| {}).search(&game(2, "a1 b1 a2"), &request, &StopFlag::new(), |_| {});
    assert_eq!(over, Err(IllegalMove::GameOver(Colour::Black)));
}

#[test]
fn a_higher_level_beats_a_lower_one() {
    let mut engine = engine(|_| {});
    for (weak, strong) in [(0, 30), (30, 60)] {
        let wins = (0..20).filter(|&seed| {
            let (mut position, colour) = (game(7, "a2 g6"), Colour::ALL[seed as usize % 2]);
            while position.winner().is_none() {
                let strength = if position.to_move() == colour { strong } else { weak };
                let request = Request { strength, seed, ..Request::default() };
                position.play(ask(&mut engine, &position, request).best).unwrap();
            }
            position.winner() == Some(colour)
        });
        assert!(wins.count() >= 14, "{strong} against {weak}");
    }
}
