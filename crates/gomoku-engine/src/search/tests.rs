use std::time::Duration;

use kifune_core::{Clock, Limits, SearchKind, StopFlag};
use kifune_gomoku::Outcome;
use kifune_gomoku::patterns::Board;

use super::Job;
use super::thread_tests::{quiet_position, with_job};
use crate::mcts::{self, Tree};
use crate::plain::{loses_within, sharp_position, wins_within};
use crate::{Config, Engine, Params, Request};

#[test]
fn alpha_betas_results_agree_with_trying_every_move() {
    check_announced_results(SearchKind::AlphaBeta, 2_000);
}

#[test]
fn monte_carlo_results_agree_with_trying_every_move() {
    check_announced_results(SearchKind::Mcts, 400);
}

#[test]
fn a_slow_start_does_not_use_up_the_time_that_a_move_aims_at() {
    with_job(&quiet_position(), |job| {
        // The move aims at 20 s, and may take 56 s.
        let clock = Some(Clock { remaining: Duration::from_secs(280), increment: Duration::ZERO });
        let job = Job {
            config: &Config::default(),
            limits: Limits { clock, nodes: Some(500), ..Limits::default() },
            start: job.start - Duration::from_secs(40),
            ..*job
        };
        assert!(super::run(&job, &mut |_| {}).0.nodes >= 500);
        assert_eq!(mcts::run(&job, &mut Tree::new(1 << 20).unwrap(), &mut |_| {}).nodes, 500);
    });
}

/// A warm hash table or tree, and two threads, are the likeliest sources of a false proof.
fn check_announced_results(search: SearchKind, nodes: u64) {
    let (mut wins, mut losses) = (0, 0);
    let mut engine =
        Engine::new(Config { search, hash_bytes: 1 << 16, ..Config::default() }).unwrap();
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    for seed in 0..600 {
        let threads = 1 + usize::from(seed % 7 == 0);
        // With its usual share, the solver would hardly start in so short a search.
        let solver_share = if seed % 11 < 5 { 2_000 } else { 0 };
        let params = Params { solver_share, ..Params::default() };
        engine.reconfigure(Config { threads, params, ..engine.config().clone() }).unwrap();
        let mut position = sharp_position(seed, 7..=8);
        for _ in 0..3 {
            let request = Request { limits, ..Request::default() };
            let Ok(analysis) = engine.search(&position, &request, &StopFlag::new(), &mut |_| {})
            else {
                break;
            };
            let mut board = Board::new(&position);
            let context = format!("{} {:?}\n{position}", position.rule(), analysis.lines);
            match analysis.score().mate() {
                Some(plies @ 1..=7) => {
                    assert!(wins_within(&mut board, plies as usize), "{context}");
                    wins += 1;
                }
                Some(plies @ -8..=-1) => {
                    assert!(loses_within(&mut board, -plies as usize), "{context}");
                    losses += 1;
                }
                Some(_) => {}
                None => assert!(!wins_within(&mut board, 3), "{context}"),
            }
            let mut end = position.clone();
            for &next in &analysis.lines[0].moves {
                assert!(next.point().is_none_or(|point| end.is_legal(point)), "{context}");
                end.play(next).unwrap();
            }
            if analysis.score().mate().is_some_and(|plies| (1..=5).contains(&plies)) {
                assert_eq!(end.outcome(), Some(Outcome::Win(position.to_move())), "{context}");
            }
            position.play(analysis.best_move()).unwrap();
        }
    }
    assert!(wins > 100 && losses > 50, "{wins} {losses}");
}
