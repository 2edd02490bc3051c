//! Runs visits on one thread or several until a limit is reached, pruning whenever memory is full.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::thread;
use std::time::Duration;

use kifune_core::{Analysis, Progress, Score, StopFlag};
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Move, PointSet};

use super::tree::{Edge, Moves, Node, Tree};
use super::worker::{Cursor, Worker};
use crate::search::clock::TimeManager;
use crate::search::{Finish, Job, STACK_BYTES, proof_line};

/// The least and the most visits between looks at the clock: a few milliseconds.
const BURSTS: (u64, u64) = (64, 256);
/// Within those bounds, the visits so far for each one of the next burst.
const BURST_RATIO: u64 = 32;
/// Progress is reported whenever the visits have doubled from this, and at least this often.
const FIRST_REPORT: u64 = 64;
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
/// Enough to put a value on a forced move.
const FORCED_MOVE_VISITS: u64 = 32;
/// A node counts its visits in 32 bits.
const MOST_VISITS: u64 = 4_000_000_000;

/// What the threads of one search share.
struct Team<'a> {
    job: &'a Job<'a>,
    budget: Option<TimeManager>,
    most_visits: u64,
    visits: AtomicU64,
    /// Those, and the visits that threads are about to make.
    claimed: AtomicU64,
    selective_depth: AtomicU32,
    finished: StopFlag,
}

/// The leading thread reports progress, and decides when the search has had enough time.
struct Leader<'a> {
    progress: &'a mut dyn FnMut(Progress<Move>),
    next_visits: u64,
    next_time: Duration,
}

pub fn run(job: &Job, tree: &mut Tree, progress: &mut dyn FnMut(Progress<Move>)) -> Analysis<Move> {
    let budget = job.announce_budget(progress);
    let mut cursor = Cursor::new(job);
    plant(job, tree, &mut cursor);
    let caps = [
        job.limits.nodes,
        job.moves_at_once.then_some(FORCED_MOVE_VISITS),
        Some(MOST_VISITS.saturating_sub(tree.node(tree.root).visits().into())),
    ];
    let team = Team {
        job,
        budget,
        most_visits: caps.into_iter().flatten().min().unwrap_or(0).max(1),
        visits: AtomicU64::new(0),
        claimed: AtomicU64::new(0),
        selective_depth: AtomicU32::new(0),
        finished: StopFlag::new(),
    };
    let mut leader = Leader { progress, next_visits: FIRST_REPORT, next_time: REPORT_INTERVAL };
    loop {
        team.fill(tree, &mut cursor, &mut leader);
        if team.finished.is_stopped() {
            return team.analysis(tree);
        }
        tree.prune(|| team.is_late());
    }
}

/// Gives the tree a root for the job's position, where `cursor` must be, and lists its moves.
fn plant(job: &Job, tree: &mut Tree, cursor: &mut Cursor) {
    tree.move_root(job.position);
    if tree.root == 0 {
        let own = cursor.evaluator.wdl(&cursor.board);
        let root = tree.add_node(0, own.into(), None).expect("an empty tree has room");
        tree.root = tree.register(root);
    }
    while Worker::new(job, tree, cursor).expand_root(tree.node(tree.root)).is_err() {
        tree.prune(|| job.stop.is_stopped());
    }
    tree.node(tree.root).set_proof(None);
}

impl Team<'_> {
    /// Returns when the search is finished or the tree is full.
    fn fill(&self, tree: &Tree, cursor: &mut Cursor, leader: &mut Leader) {
        let pause = StopFlag::new();
        thread::scope(|scope| {
            let _finish = Finish(&pause);
            for _ in 1..self.job.config.threads {
                // A thread that the system refuses only makes the search slower.
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let help = || self.work(tree, &mut Cursor::new(self.job), &pause, || {});
                let _ = builder.spawn_scoped(scope, help);
            }
            self.work(tree, cursor, &pause, || leader.look(self, tree));
        });
    }

    fn work(&self, tree: &Tree, cursor: &mut Cursor, pause: &StopFlag, mut look: impl FnMut()) {
        let (mut worker, root) = (Worker::new(self.job, tree, cursor), tree.node(tree.root));
        let moves = tree.moves(root).expect("the root has moves");
        let (params, lines) = (&self.job.config.params, self.job.lines);
        // With several lines, they take turns to leave out none, the best move, the best two...
        let (mut leaders, mut turn_visits) = (Vec::new(), vec![0u64; lines]);
        let mut is_decided = self.is_decided(tree, moves);
        while !pause.is_stopped() && !self.finished.is_stopped() {
            let turn = (0..lines).min_by_key(|&turn| turn_visits[turn]).unwrap_or(0);
            if turn == 1 {
                leaders = tree.ranked(params, root).into_iter().map(Edge::point).collect();
            }
            let select = |left_out: PointSet| {
                let is_won = |child: Node| child.proof().is_some_and(Score::is_loss);
                tree.select(params, root, moves, |edge, child| {
                    !is_won(child) && !left_out.contains(edge.point())
                })
            };
            let edge = select(leaders.iter().take(turn).copied().collect());
            let Some(edge) = edge.or_else(|| select(PointSet::EMPTY)).filter(|_| !is_decided)
            else {
                return self.finished.stop();
            };
            let burst = (self.visits.load(Relaxed) / BURST_RATIO).clamp(BURSTS.0, BURSTS.1);
            let claimed = self.claim_visits(if worker.is_convolutional { 1 } else { burst });
            if claimed > 0 {
                let made = worker.visit(edge, claimed as u32).into();
                self.claimed.fetch_sub(claimed - made, Relaxed);
                turn_visits[turn] += made;
                if self.visits.fetch_add(made, Relaxed) + made >= self.most_visits {
                    self.finished.stop();
                }
            }
            if worker.is_full {
                pause.stop();
            }
            self.selective_depth.fetch_max(worker.longest_line as u32, Relaxed);
            is_decided =
                tree.child(edge).and_then(Node::proof).is_some() && self.is_decided(tree, moves);
            look();
        }
    }

    /// Up to `wanted`. None are left while other threads make the last ones.
    fn claim_visits(&self, wanted: u64) -> u64 {
        let next = |claimed: u64| (claimed + wanted).min(self.most_visits);
        let before = self.claimed.update(Relaxed, Relaxed, next);
        next(before) - before
    }

    /// Whether each line has a winning move.
    fn is_decided(&self, tree: &Tree, moves: Moves) -> bool {
        let proofs = tree.children(moves).filter_map(|(_, child)| child.proof());
        proofs.filter(|proof| proof.is_loss()).count() >= self.job.lines
    }

    fn is_late(&self) -> bool {
        self.job.stop.is_stopped()
            || self.budget.is_some_and(|budget| self.job.start.elapsed() >= budget.maximum)
    }

    /// Whether the time aimed at is up, and the move to play is also the most visited one.
    fn has_settled(&self, tree: &Tree) -> bool {
        self.budget.is_some_and(|budget| self.job.ready.elapsed() >= budget.optimum) && {
            let ranked = tree.ranked(&self.job.config.params, tree.node(tree.root));
            let open = |&edge: &Edge| tree.child(edge).filter(|child| child.proof().is_none());
            let visits = |edge: &Edge| open(edge).map_or(0, |_| edge.visits());
            ranked.iter().all(|edge| visits(edge) <= visits(&ranked[0]))
        }
    }

    fn analysis(&self, tree: &Tree) -> Analysis<Move> {
        let Job { position, config, table, lines, start, .. } = *self.job;
        let mut board = Board::new(position);
        let lines = tree.lines(&config.params, lines, self.selective_depth.load(Relaxed));
        let lines = lines.iter().map(|line| proof_line::complete(&mut board, table, line));
        Analysis {
            lines: lines.collect(),
            nodes: self.visits.load(Relaxed),
            elapsed: start.elapsed(),
        }
    }
}

impl Leader<'_> {
    fn look(&mut self, team: &Team, tree: &Tree) {
        if team.is_late() || team.has_settled(tree) {
            return team.finished.stop();
        }
        let has_doubled = team.visits.load(Relaxed) >= self.next_visits;
        if has_doubled || team.job.start.elapsed() >= self.next_time {
            let analysis = team.analysis(tree);
            (self.progress)(Progress::Iteration(&analysis));
            self.next_visits *= 1 + u64::from(has_doubled);
            self.next_time = analysis.elapsed + REPORT_INTERVAL;
            let is_deep = |depth| analysis.lines[0].depth >= depth;
            if has_doubled && team.job.limits.depth.is_some_and(is_deep) {
                team.finished.stop();
            }
        }
    }
}
