//! Several lines side by side: their order, their depth, and mirror images.

use std::collections::HashSet;

use kifune_core::{Limits, Line, Progress, SearchKind, StopFlag};
use kifune_gomoku::{Move, Point};
use kifune_gomoku_engine::{Config, Engine, Request};

use crate::renju;

/// Every report of the search, of which the last is its result.
fn reports(config: Config, moves: &str, lines: usize, nodes: u64) -> Vec<Vec<Line<Move>>> {
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    let (request, mut heard) = (Request { limits, lines, ..Request::default() }, Vec::new());
    let mut progress = |news: Progress<Move>| {
        if let Progress::Iteration(so_far) = news {
            heard.push(so_far.lines.clone());
        }
    };
    let mut engine = Engine::new(Config { hash_bytes: 4 << 20, ..config }).unwrap();
    let found = engine.search(&renju(moves), &request, &StopFlag::new(), &mut progress).unwrap();
    assert_eq!(heard.last(), Some(&found.lines));
    heard
}

fn monte_carlo() -> Config {
    Config { search: SearchKind::Mcts, ..Config::default() }
}

fn first(line: &Line<Move>) -> Point {
    line.moves[0].point().unwrap()
}

/// The same for a point and its image in the middle column.
fn folded(point: Point) -> (usize, usize) {
    (point.x().abs_diff(7), point.y())
}

#[test]
fn lines_have_one_depth_and_come_best_first_wherever_the_search_is_cut() {
    for (step, threads) in (1..=16).zip([1, 1, 1, 2].into_iter().cycle()) {
        let config = Config { threads, ..Config::default() };
        let lines = reports(config, "h8 i9 j6 g9", 10, 1_500 * step).pop().unwrap();
        assert_eq!(lines.iter().map(first).collect::<HashSet<_>>().len(), 10);
        assert!(lines.is_sorted_by_key(|line| -line.score), "{lines:?}");
        assert!(lines.iter().all(|line| line.depth == lines[0].depth), "{lines:?}");
    }
}

#[test]
fn monte_carlo_lines_come_best_first() {
    for (count, visits) in [(8, 3_000), (40, 1_000), (999, 10)] {
        for lines in reports(monte_carlo(), "h8 i9 j6 g9", count, visits) {
            assert!(lines.is_sorted_by_key(|line| -line.score), "{lines:?}");
        }
    }
}

#[test]
fn mirror_images_share_a_line() {
    for config in [Config::default(), monte_carlo()] {
        for lines in reports(config, "h8 h9 h10", 6, 5_000) {
            assert_eq!(lines.iter().map(first).map(folded).collect::<HashSet<_>>().len(), 6);
        }
    }
}

#[test]
fn when_every_move_is_asked_for_mirror_images_get_the_same_line() {
    let lines = reports(Config::default(), "h8 h9 h10", 999, 5_000).pop().unwrap();
    assert_eq!(lines.iter().map(first).collect::<HashSet<_>>().len(), 222);
    assert!(lines.is_sorted_by_key(|line| -line.score));
    for line in &lines {
        let original = lines.iter().find(|other| folded(first(other)) == folded(first(line)));
        let shape = |line: &Line<Move>| {
            (line.score, Vec::from_iter(line.moves.iter().map(|m| m.point().map(folded))))
        };
        assert_eq!(shape(line), shape(original.unwrap()));
        let mut end = renju("h8 h9 h10");
        line.moves.iter().for_each(|&next| end.play(next).unwrap());
    }
}
