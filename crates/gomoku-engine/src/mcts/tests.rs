use std::collections::HashMap;
use std::sync::Arc;

use kifune_core::{Analysis, Limits, Score, SearchKind, StopFlag};
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Move, PointSet, Position, Rule, Size};
use web_time::Instant;

use super::tree::{Id, Tree};
use crate::network::{random_convolutional, random_mix9svq};
use crate::search::History;
use crate::search::Job;
use crate::search::table::Table;
use crate::{Config, Engine, Request, SearchError};

fn engine(config: Config) -> Engine {
    Engine::new(Config { search: SearchKind::Mcts, ..config }).unwrap()
}

fn visits(count: u64) -> Request {
    Request { limits: Limits { nodes: Some(count), ..Limits::default() }, ..Request::default() }
}

fn search(engine: &mut Engine, moves: &str, request: &Request) -> Analysis<Move> {
    let position = Position::from_moves(Rule::Renju, Size::STANDARD, moves).unwrap();
    engine.search(&position, request, &StopFlag::new(), &mut |_| {}).unwrap()
}

fn counts(analysis: &Analysis<Move>) -> Vec<u64> {
    analysis.lines.iter().map(|line| line.visits.unwrap().count).collect()
}

#[test]
fn a_full_tree_is_pruned_and_every_visit_is_still_made_and_counted() {
    for threads in [1, 3] {
        let mut small = engine(Config { hash_bytes: 0, threads, ..Config::default() });
        let all = search(&mut small, "h8 i9 f6", &Request { lines: 999, ..visits(20_000) });
        assert_eq!(all.nodes, 20_000);
        assert_eq!(counts(&all).iter().sum::<u64>(), all.nodes);
        assert_eq!(all.lines.len(), 222);
    }
}

/// The nodes below `id` by the board's own hash, each with the number of edges that lead to it.
fn census(tree: &Tree, id: Id, board: &mut Board, found: &mut HashMap<u64, (Id, usize)>) {
    let (known, parents) = found.entry(board.hash()).or_insert((id, 0));
    assert_eq!(*known, id, "a position has two nodes");
    assert_eq!(tree.find(tree.node(id).key()), Some(id));
    *parents += 1;
    let Some(moves) = tree.moves(tree.node(id)).filter(|_| *parents == 1) else { return };
    for (edge, _) in tree.children(moves) {
        board.make(edge.point());
        census(tree, edge.child(), board, found);
        board.undo();
    }
}

#[test]
fn positions_and_nodes_pair_off_through_threads_pruning_and_reuse() {
    for (threads, bytes) in [(1, 8 << 20), (1, 0), (3, 8 << 20), (3, 0)] {
        let (config, table) = (Config { threads, ..Config::default() }, Table::new(0).unwrap());
        let mut tree = Tree::new(bytes).unwrap();
        let mut position = Position::from_moves(Rule::Renju, Size::STANDARD, "h8 i9 f6").unwrap();
        for turn in 0..3 {
            let job = Job {
                sampled_lines: None,
                history: &History::default(),
                position: &position,
                config: &config,
                table: &table,
                limits: visits(6_000).limits,
                lines: 1,
                compares_lines: false,
                excluded: PointSet::EMPTY,
                moves_at_once: false,
                start: Instant::now(),
                ready: Instant::now(),
                stop: &StopFlag::new(),
            };
            let best = super::run(&job, &mut tree, &mut |_| {}).best_move();
            let mut found = HashMap::new();
            census(&tree, tree.root, &mut Board::new(&position), &mut found);
            let nodes: HashMap<Id, usize> = found.values().copied().collect();
            assert_eq!(nodes.len(), found.len(), "a node stands for two positions");
            assert!(nodes.values().any(|&parents| parents > 1));
            if turn == 0 {
                assert_eq!(nodes.len() < 4_000, bytes == 0, "only the small tree is pruned");
            }
            assert_eq!(tree.node(tree.root).visits() > 6_000, turn > 0, "the tree is reused");
            // In a new tree one edge leads to each of these. Only threads that race to make a node
            // can each count its first visit.
            let children = tree.children(tree.moves(tree.node(tree.root)).unwrap());
            for (edge, child) in children.filter(|(_, child)| turn == 0 && child.proof().is_none())
            {
                assert!(edge.visits().abs_diff(child.visits()) < threads as u32);
            }
            position.play(best).unwrap();
        }
    }
}

#[test]
fn a_subtree_is_found_in_any_order_of_its_moves_but_never_an_earlier_root() {
    let mut engine = engine(Config::default());
    let found = search(&mut engine, "h8 i9 f6", &visits(20_000));
    let [a, b, c, ..] = found.lines[0].moves[..] else { panic!("{found:?}") };
    assert!(counts(&search(&mut engine, &format!("h8 i9 f6 {c} {b} {a}"), &visits(1)))[0] > 10);
    assert_eq!(counts(&search(&mut engine, "h8 i9 f6", &visits(1))), [1]);
}

#[test]
fn one_thread_repeats_itself_and_the_next_move_inherits_its_visits() {
    let [mut first, mut second] = [(); 2].map(|()| engine(Config::default()));
    let found = search(&mut first, "h8 i9 f6", &visits(3_000));
    assert_eq!(found.lines, search(&mut second, "h8 i9 f6", &visits(3_000)).lines);

    let [best, reply, ..] = found.lines[0].moves[..] else { panic!("{found:?}") };
    let later = format!("h8 i9 f6 {best} {reply}");
    assert!(counts(&search(&mut first, &later, &visits(1)))[0] > 10);
    second.clear();
    assert_eq!(counts(&search(&mut second, &later, &visits(1))), [1]);
}

#[test]
fn exclusions_hold_in_a_reused_tree_and_each_line_gets_its_share() {
    let mut engine = engine(Config::default());
    let top = search(&mut engine, "h8 i9 f6", &Request { lines: 3, ..visits(3_000) });
    assert!(counts(&top).iter().all(|&count| count > 150), "{top:?}");
    let excluded: Vec<_> = top.lines.iter().filter_map(|line| line.moves[0].point()).collect();
    let request = Request { lines: 999, excluded: excluded.clone(), ..visits(10) };
    let rest = search(&mut engine, "h8 i9 f6", &request);
    assert_eq!(rest.lines.len(), 222 - 3);
    assert!(rest.lines.iter().all(|line| !excluded.contains(&line.moves[0].point().unwrap())));
}

#[test]
fn a_search_without_limits_ends_with_its_proof() {
    let mut engine = engine(Config::default());
    let mut result = |moves| search(&mut engine, moves, &Request::default());
    assert_eq!(result("h8a2i8a3j8a4k8a5").score(), Score::win_in(1));
    assert_eq!(result("f8d4g8e5h9f6h10g7c3a15").score(), Score::loss_in(2));
    let lost = result("h8a2i8a3j8a4o15a5");
    assert_eq!(lost.score(), Score::loss_in(2));
    assert!(["a1", "a6"].contains(&lost.best_move().to_string().as_str()));
}

#[test]
fn a_lost_game_is_defended_however_few_the_visits() {
    // White's four must be blocked at a5, and then its open three wins.
    let four_three = "a15 a1 h8 a2 o15 a3 o1 k4 m15 l4 o12 m4 f14 a4";
    // Two open threes.
    let threes = "a15 c3 h8 d3 o15 e3 o1 k5 m15 k6 o12 k7";
    for count in [1, 2, 5, 32] {
        let found = search(&mut engine(Config::default()), four_three, &visits(count));
        assert_eq!(found.best_move().to_string(), "a5");
        assert_eq!(found.score(), Score::loss_in(4));
    }
    let found = search(&mut engine(Config::default()), threes, &visits(32));
    assert_eq!(found.score(), Score::loss_in(4));
}

#[test]
fn a_second_five_is_found_when_the_first_is_excluded_and_a_four_threatens() {
    for (excluded, other) in [("g8", "l8"), ("l8", "g8")] {
        let request = Request { excluded: vec![excluded.parse().unwrap()], ..visits(5) };
        let found = search(&mut engine(Config::default()), "h8a1i8a2j8a3k8a4", &request);
        assert_eq!((&*found.best_move().to_string(), found.score()), (other, Score::win_in(1)));
    }
}

#[test]
fn a_depth_limit_ends_it_and_an_empty_board_gets_the_centre() {
    let limits = Limits { depth: Some(4), ..Limits::default() };
    let found =
        search(&mut engine(Config::default()), "", &Request { limits, ..Request::default() });
    assert!(found.lines[0].depth >= 4);
    assert_eq!(found.best_move().to_string(), "h8");
}

#[test]
fn both_searches_play_a_whole_game_on_a_convolutional_network() {
    let network = Arc::new(random_convolutional());
    let mut engines = SearchKind::ALL.map(|search| {
        Engine::new(Config { network: network.clone(), search, ..Config::default() }).unwrap()
    });
    let mut game = Position::new(Rule::Freestyle, Size::new(7).unwrap());
    let mut think = |game: &Position| {
        engines[game.moves().len() % 2].search(game, &visits(30), &StopFlag::new(), &mut |_| {})
    };
    while game.outcome().is_none() {
        game.play(think(&game).unwrap().best_move()).unwrap();
    }
    let other = think(&Position::new(Rule::Freestyle, Size::STANDARD));
    assert!(other.is_ok());
}

#[test]
fn a_game_that_the_network_does_not_serve_is_refused() {
    let config =
        Config { network: random_mix9svq(), search: SearchKind::Mcts, ..Config::default() };
    let (mut engine, caro) =
        (Engine::new(config).unwrap(), Position::new(Rule::Caro5, Size::STANDARD));
    let found = engine.search(&caro, &visits(30), &StopFlag::new(), &mut |_| {});
    assert!(matches!(found, Err(SearchError::Unsupported(_))));
}
