use std::time::Duration;

use kifune_core::{Analysis, Clock, Limits, Progress, Score, StopFlag};
use kifune_gomoku::{Move, Point, Position, Rule, Size};
use kifune_gomoku_engine::{Config, ConfigError, Engine, Kernel, Request, SearchError, bench};

use crate::nodes;

fn position(rule: Rule, moves: &str) -> Position {
    Position::from_moves(rule, Size::STANDARD, moves).unwrap()
}

fn try_search(position: &Position, request: &Request) -> Result<Analysis<Move>, SearchError> {
    Engine::new(Config::default()).unwrap().search(position, request, &StopFlag::new(), &mut |_| {})
}

fn search(position: &Position, request: &Request) -> Analysis<Move> {
    try_search(position, request).unwrap()
}

fn first_moves(analysis: &Analysis<Move>) -> Vec<Point> {
    analysis.lines.iter().map(|line| line.moves[0].point().unwrap()).collect()
}

#[test]
fn it_blocks_a_four_even_when_lost() {
    let analysis = search(&position(Rule::Freestyle, "h8a2i8a3j8a4o15a5"), &nodes(1_000));
    assert!(["a1", "a6"].contains(&analysis.best_move().to_string().as_str()));
    assert_eq!(analysis.score(), Score::loss_in(2));
}

#[test]
fn a_forbidden_block_is_a_loss_and_gets_a_legal_move() {
    for moves in ["f8d4g8e5h9f6h10g7c3a15", "f8d4g8e5h9f6h10g7c3a15a1o15"] {
        let trapped = position(Rule::Renju, moves);
        let analysis = search(&trapped, &Request::default());
        assert_eq!(analysis.score(), Score::loss_in(2));
        assert!(trapped.is_legal(analysis.best_move().point().unwrap()));
    }
}

#[test]
fn a_five_comes_before_a_block() {
    let analysis = search(&position(Rule::Freestyle, "h8a2i8a3j8a4k8a5"), &Request::default());
    assert_eq!(analysis.score(), Score::win_in(1));
}

#[test]
fn idle_fours_in_the_corners_do_not_hide_a_win() {
    let attack = "h8 h12 i8 d12 j9 l12 j11 f14";
    let idle = "a1 a4 a2 o12 a3 l1 o1 o4 o2 d15 o3 e1";
    let [plain, cluttered] = [attack.to_owned(), format!("{attack} {idle}")]
        .map(|moves| search(&position(Rule::Freestyle, &moves), &nodes(200_000)));
    assert!(plain.score().is_win() && cluttered.score().is_win());
    assert!(cluttered.nodes < 10 * plain.nodes.max(1_000), "{} {}", plain.nodes, cluttered.nodes);
}

#[test]
fn lines_are_distinct_ordered_and_obey_exclusions() {
    let start = position(Rule::Standard, "h8 i9 f6");
    let top = search(&start, &Request { lines: 4, ..nodes(20_000) });
    let mut points = first_moves(&top);
    assert!(top.lines.is_sorted_by_key(|line| (std::cmp::Reverse(line.depth), -line.score)));
    let rest = search(&start, &Request { lines: 4, excluded: points.clone(), ..nodes(20_000) });
    points.extend(first_moves(&rest));
    points.sort();
    points.dedup();
    assert_eq!(points.len(), 8);
}

#[test]
fn every_legal_move_can_have_a_line_or_be_the_only_choice() {
    let start = position(Rule::Freestyle, "h8 a1 i8 a3 j8");
    assert_eq!(search(&start, &Request { lines: 1_000, ..nodes(1) }).lines.len(), 220);
    let mut excluded: Vec<Point> = Size::STANDARD.points().collect();
    let all = Request { excluded: excluded.clone(), ..nodes(100) };
    assert_eq!(try_search(&start, &all), Err(SearchError::AllExcluded));
    let corner = excluded.pop().unwrap();
    assert_eq!(first_moves(&search(&start, &Request { excluded, ..nodes(100) })), [corner]);
}

#[test]
fn limits_hold() {
    let start = position(Rule::Renju, "h8 i9 f6");
    assert!((5_000..5_200).contains(&search(&start, &nodes(5_000)).nodes));
    let limited = |limits| search(&start, &Request { limits, ..Request::default() }).lines[0].depth;
    assert_eq!(limited(Limits { depth: Some(6), ..Limits::default() }), 6);
    assert_eq!(limited(Limits { move_time: Some(Duration::ZERO), ..Limits::default() }), 1);
}

#[test]
fn a_stop_ends_every_thread_and_leaves_a_move() {
    let start = position(Rule::Caro5, "h8 i9 f6");
    let mut engine = Engine::new(Config { threads: 3, ..Config::default() }).unwrap();
    for depth in [0, 5] {
        let stop = StopFlag::new();
        let mut progress = |news: Progress<Move>| match news {
            Progress::Iteration(found) if found.lines[0].depth < depth => {}
            _ => stop.stop(),
        };
        let analysis = engine.search(&start, &Request::default(), &stop, &mut progress).unwrap();
        assert!(start.is_legal(analysis.best_move().point().unwrap()));
    }
}

#[test]
fn threads_give_whole_legal_lines_at_the_depth_asked_for() {
    let mut engine = Engine::new(Config { threads: 4, ..Config::default() }).unwrap();
    let limits = Limits { depth: Some(9), ..Limits::default() };
    let request = Request { limits, lines: 3, ..Request::default() };
    for rule in Rule::ALL {
        engine.clear();
        let start = position(rule, "c3 d5 e4 f4 d2 e6");
        let analysis = engine.search(&start, &request, &StopFlag::new(), &mut |_| {}).unwrap();
        assert_eq!(std::collections::HashSet::<_>::from_iter(first_moves(&analysis)).len(), 3);
        for line in &analysis.lines {
            assert!(line.depth == 9 || line.score.is_proven(), "{rule} {line:?}");
            let mut end = start.clone();
            for &next in &line.moves {
                assert!(end.is_legal(next.point().unwrap()), "{rule} {line:?}");
                end.play(next).unwrap();
            }
        }
    }
}

#[test]
fn games_run_to_their_end_on_the_smallest_and_largest_boards() {
    let mut engine = Engine::new(Config::default()).unwrap();
    for (rule, size) in
        Rule::ALL.into_iter().flat_map(|rule| [(rule, Size::MIN), (rule, Size::MAX)])
    {
        let mut game = Position::from_moves(rule, size, "a1").unwrap();
        while let Ok(analysis) = engine.search(&game, &nodes(50), &StopFlag::new(), &mut |_| {}) {
            assert!(analysis.best_move().point().is_none_or(|point| game.is_legal(point)));
            game.play(analysis.best_move()).unwrap();
        }
        assert_eq!(
            try_search(&game, &nodes(1)),
            Err(SearchError::GameOver(game.outcome().unwrap()))
        );
    }
}

#[test]
fn a_refused_config_changes_nothing() {
    let mut engine = Engine::new(Config::default()).unwrap();
    assert_eq!(
        engine.reconfigure(Config { threads: 0, ..Config::default() }),
        Err(ConfigError::Threads(0))
    );
    assert!(engine.reconfigure(Config { hash_bytes: usize::MAX, ..Config::default() }).is_err());
    assert_eq!((engine.config().threads, engine.config().hash_bytes), (1, 64 << 20));
}

#[test]
fn the_bench_signature_is_the_same_on_every_kernel() {
    let signature =
        |kernel, depth| bench::run(&Config { kernel, ..Config::default() }, depth).signature;
    let expected = signature(Kernel::best(), 5);
    assert_ne!(signature(Kernel::best(), 4), expected);
    for kernel in Kernel::available().into_iter().filter(|&kernel| kernel != Kernel::best()) {
        assert_eq!(signature(kernel, 5), expected, "{kernel}");
    }
}

#[test]
fn an_open_centre_comes_before_the_edge() {
    let is_central = |point: &Point| point.x().abs_diff(7) <= 3 && point.y().abs_diff(7) <= 3;
    let empty = position(Rule::Freestyle, "");
    assert_eq!(search(&empty, &nodes(5_000)).best_move().to_string(), "h8");
    assert!(
        first_moves(&search(&empty, &Request { lines: 5, ..nodes(20_000) })).iter().all(is_central)
    );
    for (seed, strength) in (0..40).zip([20, 40, 60].into_iter().cycle()) {
        let request = Request { strength, seed, ..Request::default() };
        assert!(first_moves(&search(&empty, &request)).iter().all(is_central), "{request:?}");
    }
    let cornered = search(&position(Rule::Freestyle, "a1"), &nodes(50_000));
    assert!(first_moves(&cornered).iter().all(is_central), "{cornered:?}");
}

#[test]
fn the_last_progress_report_is_the_result() {
    let (start, mut engine) =
        (position(Rule::Freestyle, "h8 i9 f6"), Engine::new(Config::default()).unwrap());
    for (seed, strength) in (1..40).zip([0, 60, 100].into_iter().cycle()) {
        let mut last = Vec::new();
        let mut progress = |news: Progress<Move>| {
            if let Progress::Iteration(so_far) = news {
                last.clone_from(&so_far.lines);
            }
        };
        let request = Request { strength, seed, ..nodes(200 * seed) };
        let analysis = engine.search(&start, &request, &StopFlag::new(), &mut progress).unwrap();
        assert_eq!(analysis.lines, last);
    }
}

#[test]
fn a_forced_block_gets_little_time_in_a_game() {
    let start = position(Rule::Freestyle, "h8 g8 i8 i9 j8 j10 k8");
    let (minute, mut engine) = (Duration::from_secs(60), Engine::new(Config::default()).unwrap());
    let mut request = nodes(3_000);
    request.limits.move_time = Some(minute);
    for (hurry, seconds) in [(true, 0), (false, 58)] {
        let mut allowed = None;
        let mut progress = |news: Progress<Move>| {
            if let Progress::Budget { maximum, .. } = news {
                allowed = Some(maximum.as_secs());
            }
        };
        request.hurry = hurry;
        engine.search(&start, &request, &StopFlag::new(), &mut progress).unwrap();
        assert_eq!(allowed, Some(seconds));
    }
    request.limits.clock = Some(Clock { remaining: minute, increment: Duration::ZERO });
    assert_eq!(search(&start, &request).lines[0].depth, 1);
}

#[test]
fn a_level_plays_the_same_with_the_same_seed_whatever_it_searched_before() {
    let mut engine = Engine::new(Config { threads: 2, ..Config::default() }).unwrap();
    let mut game = |strength, seed| {
        let (mut game, request) =
            (position(Rule::Renju, ""), Request { strength, seed, ..Request::default() });
        while game.moves().len() < 12 && game.outcome().is_none() {
            let analysis = engine.search(&game, &request, &StopFlag::new(), &mut |_| {}).unwrap();
            game.play(analysis.best_move()).unwrap();
        }
        game
    };
    for strength in [0, 20, 40, 60, 80] {
        let first = game(strength, 1);
        // A high level seldom misjudges enough to change its move.
        assert!((2..30).any(|seed| game(strength, seed) != first), "{strength}");
        assert_eq!(game(strength, 1), first);
    }
}

#[test]
fn a_search_of_another_game_does_not_change_the_result() {
    let (start, request) = (position(Rule::Freestyle, "h8 i9 f6 g9"), nodes(10_000));
    let mut engine = Engine::new(Config::default()).unwrap();
    for other in [position(Rule::Freestyle, "g7 h9"), position(Rule::Renju, "h8 i9")] {
        engine.clear();
        let mut run = |at| engine.search(at, &request, &StopFlag::new(), &mut |_| {}).unwrap();
        run(&other);
        assert_eq!(run(&start).lines, search(&start, &request).lines);
    }
}
