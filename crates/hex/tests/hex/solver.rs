use kifune_core::{Colour, Limits, StopFlag};
use kifune_hex::{Engine, Move, Options, Policy, Position, Request, Solution, Solver};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::brute::{Brute, close_position, empty_cells, positions};
use crate::{game, published_openings, solved_openings};

fn solve_with(solver: &mut Solver, position: &Position, nodes: Option<u64>) -> Solution {
    solver.solve(position, &Limits { nodes, ..Limits::default() }, &StopFlag::new())
}

fn solve(position: &Position) -> Solution {
    solve_with(&mut Solver::new(64).unwrap(), position, None)
}

fn after(position: &Position, chosen: Move) -> Position {
    let mut next = position.clone();
    next.play(chosen).unwrap();
    next
}

#[test]
fn the_winner_its_move_and_its_carrier_agree_with_brute_force() {
    // One solver for all, so that what it keeps from one position is tried on the next.
    let (mut solver, mut searched) = (Solver::new(1).unwrap(), 0);
    for position in positions() {
        let (found, mover) = (solve_with(&mut solver, &position, None), position.to_move());
        let mut brute = Brute::new(&position);
        let winner = brute.winner(&[], mover);
        assert_eq!(found.winner, Some(winner), "{mover} to move:\n{position}");
        assert_eq!(
            found.best.map(|cell| brute.wins_with(mover, cell)),
            (winner == mover).then_some(true)
        );
        let mut within = Brute::within(&position, winner, found.carrier);
        assert_eq!(within.winner(&[], mover), winner, "{mover} to move:\n{position}");
        searched += usize::from(found.nodes > 1);
    }
    assert!(searched >= 30, "{searched}");
}

/// Beyond brute force, where the search does most of the work: a position is won just if a move
/// leads to a lost one.
#[test]
fn each_answer_follows_from_the_answers_one_move_later() {
    let (mut random, mut searched) = (Pcg64Mcg::seed_from_u64(2), 0);
    for (side, empty) in [[(6, 22), (7, 26)].repeat(12), vec![(9, 28), (12, 28)]].concat() {
        let position = close_position(side, empty, &mut random);
        let (found, mover) = (solve(&position), position.to_move());
        let wins = |&cell: &_| solve(&after(&position, Move::Place(cell))).winner == Some(mover);
        match found.best {
            Some(cell) => assert!(wins(&cell), "{position}"),
            None => assert!(!empty_cells(&position).iter().any(wins), "{position}"),
        }
        searched += usize::from(found.nodes >= 5);
    }
    assert!(searched >= 10, "{searched}");
}

#[test]
fn it_agrees_with_the_solved_6x6_openings_and_with_solved_games() {
    let openings = solved_openings();
    if let Some(published) = published_openings() {
        assert!(openings.iter().all(|row| published.contains(row)));
    }
    let games = kifune_test_data::corpus("hex/solved.tsv").map_or(vec![], kifune_test_data::table);
    let rows = openings.iter().filter(|row| row[0] == "6").chain(&games);
    let mut solved = 0;
    for row in rows {
        let position = game(row[0].parse().unwrap(), &row[1]);
        let nodes = (row[0] != "6").then_some(500);
        if let Some(winner) = solve_with(&mut Solver::new(64).unwrap(), &position, nodes).winner {
            assert_eq!(winner.to_string(), row[2], "{row:?}");
            solved += 1;
        }
    }
    assert!(solved >= if games.is_empty() { 36 } else { 50 }, "{solved}");
}

#[test]
fn several_threads_with_a_small_table_prove_the_same_winners_and_winning_moves() {
    let mut options = Options::default();
    (options.workers, options.memory_mb) = (3, 1);
    let mut shared = 0;
    for row in solved_openings().iter().filter(|row| row[0] == "6").take(18) {
        let position = game(6, &row[1]);
        let found = solve_with(&mut Solver::with_options(&options).unwrap(), &position, None);
        assert_eq!(found.winner.map(|winner| winner.to_string()).as_ref(), Some(&row[2]));
        if let Some(cell) = found.best {
            assert_eq!(solve(&after(&position, Move::Place(cell))).winner, found.winner);
        }
        shared += usize::from(found.nodes > 32);
    }
    assert!(shared >= 2, "{shared}");
}

#[test]
fn a_proof_serves_in_another_position_that_has_its_stones_and_cells() {
    let mut solver = Solver::new(64).unwrap();
    let first = solve_with(&mut solver, &game(7, "a1 c5"), None);
    assert!(first.winner == Some(Colour::White) && first.nodes > 1, "{first:?}");
    let mut spare = empty_cells(&game(7, "a1 c5"));
    spare.retain(|cell| !first.carrier.contains(cell));
    let other = game(7, &format!("{} c5", spare[spare.len() - 1]));
    let again = solve_with(&mut solver, &other, None);
    assert_eq!((again.winner, again.nodes), (first.winner, 0));
}

#[test]
fn out_of_budget_it_says_unknown_and_a_later_call_carries_on() {
    let position = game(6, "a3");
    let (whole, mut solver) = (solve(&position), Solver::new(64).unwrap());
    let part = solve_with(&mut solver, &position, Some(whole.nodes / 2));
    assert_eq!((part.winner, part.best, part.nodes), (None, None, whole.nodes / 2));
    let rest = solve_with(&mut solver, &position, None);
    assert!(rest.winner == whole.winner && rest.nodes < whole.nodes);
    let stop = StopFlag::new();
    stop.stop();
    assert_eq!(solver.solve(&game(19, "j10"), &Limits::default(), &stop).winner, None);
}

fn player(policy: Policy, memory_mb: usize) -> Engine {
    let mut options = Options::default();
    (options.policy, options.knowledge, options.memory_mb) = (policy, true, memory_mb);
    Engine::new(options).unwrap()
}

#[test]
fn the_player_keeps_a_proven_win_with_one_iteration_a_move() {
    let mut random = Pcg64Mcg::seed_from_u64(3);
    for (index, opening) in ["a1", "c1", "f6", "a2"].repeat(4).into_iter().enumerate() {
        let policy = if index < 8 { Policy::RaveUcb } else { Policy::Network };
        let (mut engine, mut position) = (player(policy, 1), game(6, opening));
        let mut request = Request::iterations(10_000_000);
        while position.winner().is_none() {
            let report = engine.search(&position, &request, &StopFlag::new(), |_| {}).unwrap();
            assert!(report.is_proven && report.win_rate == 1.0, "{position}");
            position.play(report.best).unwrap();
            request = Request::iterations(1);
            // The opponent stays in the carrier, where it does most harm, or strays at times.
            let carrier = solve(&position).carrier;
            let cells = if index % 3 == 0 { empty_cells(&position) } else { carrier };
            if let (Some(&cell), None) = (cells.choose(&mut random), position.winner()) {
                position.play(Move::Place(cell)).unwrap();
            }
        }
        assert_eq!(position.winner(), Some(Colour::White));
    }
}

#[test]
fn the_player_swaps_a_proven_loss_and_plays_on_in_one() {
    let ask = |moves| {
        let request = Request::iterations(5000);
        player(Policy::RaveUcb, 64)
            .search(&game(5, moves), &request, &StopFlag::new(), |_| {})
            .unwrap()
    };
    let [swapped, lost] = ["c3", "c3 a1 b4"].map(ask);
    assert_eq!((swapped.best, swapped.win_rate, swapped.is_proven), (Move::SwapPieces, 1.0, true));
    assert_eq!((lost.win_rate, lost.is_proven, lost.iterations), (0.0, true, 5000));
}

#[test]
fn the_player_is_reproducible_and_prunes_its_tree_through_a_game() {
    let play = || {
        let (mut engine, mut position, mut reports) =
            (player(Policy::RaveUcb, 64), game(9, "a2 e5"), Vec::new());
        while position.winner().is_none() {
            let request = Request::iterations(4000);
            let report = engine.search(&position, &request, &StopFlag::new(), |_| {}).unwrap();
            position.play(report.best).unwrap();
            reports.push((report.best, report.counters, report.reused_visits));
        }
        reports
    };
    let reports = play();
    assert_eq!(reports, play());
    assert!(reports.iter().any(|(_, fired, reused)| fired.assessed_nodes > 0 && *reused > 0));
    assert!(reports.iter().any(|(_, fired, _)| fired.solver_nodes > 1));
}
