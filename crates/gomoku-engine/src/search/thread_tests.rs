//! The threads' dealings with each other, played out on one thread so that they repeat.

use kifune_core::{Limits, Line, Score, StopFlag};
use kifune_gomoku::{Point, PointSet, Position, Rule, Size};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use web_time::Instant;

use super::History;
use super::Job;
use super::depth::Depth;
use super::move_queue::MoveQueue;
use super::node::{Kind, Node};
use super::picker::Picker;
use super::table::{Bound, Entry, Table};
use super::threads::{Team, merged};
use super::worker::Worker;
use crate::Config;
use crate::plain::sharp_position;

const DEPTH: u32 = 9;

pub(super) fn with_job(position: &Position, test: impl FnOnce(&Job)) {
    test(&Job {
        sampled_lines: None,
        history: &History::default(),
        position,
        config: &Config { threads: 2, ..Config::default() },
        table: &Table::new(1 << 20).unwrap(),
        limits: Limits { depth: Some(DEPTH), ..Limits::default() },
        lines: 1,
        compares_lines: false,
        excluded: PointSet::EMPTY,
        moves_at_once: false,
        start: Instant::now(),
        ready: Instant::now(),
        stop: &StopFlag::new(),
    });
}

pub(super) fn quiet_position() -> Position {
    Position::from_moves(Rule::Renju, Size::STANDARD, "c3 d5 e4 f4 d2 e6").unwrap()
}

fn scout(kind: Kind) -> Node {
    Node { alpha: Score(0), beta: Score(1), depth: Depth::plies(DEPTH), kind }
}

fn deepen(team: &Team) -> (Line<Point>, u64) {
    let mut worker = Worker::new(team);
    (worker.deepen(|_, _| true).remove(0), worker.nodes)
}

#[test]
fn claims_change_the_order_of_the_moves_and_nothing_else() {
    let mut reordered = 0;
    for seed in 0..300 {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let node = scout([Kind::Pv, Kind::Cut, Kind::All][random.random_range(0..3)]);
        let all_lose = random.random();
        with_job(&sharp_position(seed, 7..=12), |job| {
            let team = Team::new(job, None);
            let worker = &mut Worker::new(&team);
            let frame = worker.frames[0].clone();
            let (mut picker, params) = (Picker::new(None, None, false), worker.params);
            let plain: Vec<_> = std::iter::from_fn(|| picker.next(worker, all_lose))
                .take_while(|&c| all_lose || !params.is_too_unlikely(&node, c, &frame))
                .map(|c| (c.rank, c.point))
                .collect();
            for point in worker.board.empty_points().iter().filter(|_| random.random()) {
                worker.team.abdada.as_ref().unwrap().claim(worker.board.hash_after(point));
            }
            let mut queue = MoveQueue::new(worker, &node, None, None);
            let mut shared: Vec<_> = std::iter::from_fn(|| queue.next(worker, &node, all_lose))
                .map(|c| (c.rank, c.point))
                .collect();
            reordered += usize::from(shared != plain);
            shared.sort_by_key(|&(rank, _)| rank);
            assert_eq!(shared, plain, "seed {seed}");
        });
    }
    assert!(reordered > 100, "{reordered}");
}

#[test]
fn a_late_thread_goes_on_from_the_deepest_iteration() {
    with_job(&quiet_position(), |job| {
        let team = Team::new(job, None);
        let ((first, effort), (late, late_effort)) = (deepen(&team), deepen(&team));
        assert_eq!((first.depth, &late), (DEPTH, &first));
        assert!(late_effort * 20 < effort, "{late_effort} {effort}");
    });
}

#[test]
fn a_principal_variation_is_read_back_from_the_table() {
    with_job(&quiet_position(), |job| {
        let team = Team::new(job, None);
        let (first, _) = deepen(&team);
        let mut worker = Worker::new(&team);
        let entry = job.table.probe(worker.board.hash(), 0).unwrap();
        assert!(worker.accepts(&scout(Kind::Pv), &entry));
        assert_eq!(worker.settle(&scout(Kind::Pv), &entry), first.score);
        assert_eq!(worker.frames[0].pv[..5], first.moves[..5]);
        assert_eq!(worker.board.ply(), 0);
    });
}

#[test]
fn a_node_that_another_thread_settles_is_left_and_the_search_goes_on() {
    with_job(&quiet_position(), |job| {
        let team = Team::new(job, None);
        let (mut worker, node) = (Worker::new(&team), scout(Kind::Cut));
        worker.root_depth = DEPTH;
        let (score, eval) = (Score(77), Default::default());
        let theirs = Entry {
            score,
            bound: Bound::Lower,
            depth: node.depth,
            best: None,
            eval,
            is_revalued: false,
        };
        let found = worker.race(node, |worker| {
            job.table.store(worker.board.hash(), 0, theirs);
            worker.search_root(node)
        });
        assert_eq!((found, worker.is_stopped, worker.nodes), (score, false, 1));
    });
}

#[test]
fn a_shorter_win_heads_the_deeper_lines() {
    let lines = |depth, firsts: &[(usize, Score)]| {
        let line = |&(x, score): &(usize, Score)| {
            let moves = Vec::from_iter(Point::new(x, 0));
            Line { moves, score, depth, selective_depth: 0, visits: None }
        };
        Vec::from_iter(firsts.iter().map(line))
    };
    let (short, long) = (Score::win_in(9), Score::win_in(11));
    let deep = lines(9, &[(0, long), (1, Score(50)), (2, Score(10))]);
    assert_eq!(merged(lines(5, &[(3, Score(90))]), deep.clone()), deep);
    let with_new_move = merged(lines(5, &[(3, short)]), deep.clone());
    assert_eq!(with_new_move, lines(9, &[(3, short), (0, long), (1, Score(50))]));
    let with_known_move = merged(deep, lines(5, &[(1, short)]));
    assert_eq!(with_known_move, lines(9, &[(1, short), (0, long), (2, Score(10))]));
}
