//! The solver's part in the search, on positions from self-play whose wins the network misjudges.

use kifune_core::{Analysis, StopFlag};
use kifune_gomoku::{Move, Outcome, Position};
use kifune_gomoku_engine::{Config, Engine, Request};

use crate::{engine, nodes, renju};

/// White wins the first two through forbidden points, and Black the last from a hopeless score.
const WINS: [&str; 3] = [
    "g13j12k11k13k12i13g15f14i11j13h13",
    "m13o12n10n11n13n12n9k10k9l8l9m9i10j8i8i9k7j7k11l12h11j9j10",
    "m8m13m12l11o8n8n10m14k14k10k11i10k12j10k13k15l10j9m9g10h10m11",
];

fn search(engine: &mut Engine, position: &Position, request: &Request) -> Analysis<Move> {
    engine.search(position, request, &StopFlag::new(), &mut |_| {}).unwrap()
}

#[test]
fn a_win_by_unlikely_threats_is_announced_with_a_line_to_its_end() {
    for mut position in WINS.map(renju) {
        let attacker = position.to_move();
        let analysis = search(&mut engine(), &position, &nodes(30_000));
        let plies = analysis.score().mate().filter(|&plies| plies > 0).expect("a win");
        let line = &analysis.lines[0].moves;
        assert!(line.len() <= plies as usize, "{line:?}");
        line.iter().for_each(|&next| position.play(next).unwrap());
        assert_eq!(position.outcome(), Some(Outcome::Win(attacker)), "{line:?}");
    }
}

#[test]
fn a_proven_win_is_kept_with_no_nodes_to_find_it_again() {
    for mut position in WINS.map(renju) {
        let (attacker, mut engines) = (position.to_move(), [engine(), engine()]);
        let mut budget = 30_000;
        while position.outcome().is_none() {
            let attack = search(&mut engines[0], &position, &nodes(budget));
            assert!(attack.score().is_win(), "{position}");
            position.play(attack.best_move()).unwrap();
            if position.outcome().is_none() {
                let defence = search(&mut engines[1], &position, &nodes(10_000));
                position.play(defence.best_move()).unwrap();
            }
            budget = 1;
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(attacker)));
    }
}

#[test]
fn an_excluded_move_is_not_played_even_if_its_win_is_in_the_hash_table() {
    for position in WINS.map(renju) {
        let mut engine = engine();
        let win = search(&mut engine, &position, &nodes(30_000)).best_move();
        let request = Request { excluded: Vec::from_iter(win.point()), lines: 2, ..nodes(30_000) };
        let others = search(&mut engine, &position, &request).lines;
        assert!(others.iter().all(|line| line.moves[0] != win), "{others:?}");
        assert_ne!(others[0].moves[0], others[1].moves[0]);
    }
}

#[test]
fn a_level_plays_without_the_solver() {
    let found = |strength, solver_share| {
        let mut config = Config { hash_bytes: 4 << 20, ..Config::default() };
        config.params.set("solver_share", solver_share).unwrap();
        let request = Request { strength, ..nodes(30_000) };
        let analysis = search(&mut Engine::new(config).unwrap(), &renju(WINS[0]), &request);
        (analysis.lines, analysis.nodes)
    };
    assert_eq!(found(80, 0), found(80, 500));
    assert_ne!(found(100, 0), found(100, 500));
}

#[test]
fn a_move_that_the_hash_table_refutes_is_scored_as_a_loss() {
    let (before, blunder) = WINS[0].split_at(WINS[0].len() - 3);
    let (mut engine, before) = (engine(), renju(before));
    assert!(search(&mut engine, &renju(WINS[0]), &nodes(30_000)).score().is_win());
    let others = before.legal_points().iter().filter(|point| point.to_string() != blunder);
    let request = Request { excluded: others.collect(), ..nodes(1_000) };
    assert!(search(&mut engine, &before, &request).score().is_loss());
}

#[test]
fn threads_and_several_lines_find_the_win_too() {
    let config = Config { threads: 2, hash_bytes: 4 << 20, ..Config::default() };
    let request = Request { lines: 3, ..nodes(400_000) };
    let lines = search(&mut Engine::new(config).unwrap(), &renju(WINS[0]), &request).lines;
    assert!(lines.len() == 3 && lines[0].score.is_win(), "{lines:?}");
}

#[test]
fn the_solver_keeps_to_the_node_limit() {
    for position in WINS.map(renju) {
        for limit in (1_000..6_000).step_by(97) {
            assert!(search(&mut engine(), &position, &nodes(limit)).nodes < limit + 200, "{limit}");
        }
    }
}
