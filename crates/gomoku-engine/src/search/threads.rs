//! Starts the threads of a search. Each searches the whole tree, in an order that keeps them apart.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use kifune_core::{Analysis, Limits, Line, Progress, StopFlag};
use kifune_gomoku::{Move, Point, PointSet, Position};
use web_time::Instant;

use super::abdada::Abdada;
use super::clock::{Instability, TimeManager};
use super::history::History;
use super::proof_line;
use super::table::Table;
use super::worker::Worker;
use crate::Config;
use crate::network::Estimate;
use crate::tactics::stencil;

/// With this many stones there is a fight, and leaving it for the centre loses a move.
const OPENING_STONES: usize = 4;
/// Room for the deepest line and a VCF search at its end, also in an unoptimised build.
pub const STACK_BYTES: usize = 4 << 20;

/// A search to run. The position must have a legal move that is not excluded.
pub struct Job<'a> {
    pub position: &'a Position,
    pub config: &'a Config,
    pub table: &'a Table,
    /// What each thread's own history starts as.
    pub history: &'a History,
    pub limits: Limits,
    /// At most the number of moves to choose from.
    pub lines: usize,
    /// Whether the caller sets the lines side by side, and does not just want a move.
    pub compares_lines: bool,
    pub excluded: PointSet,
    /// Whether one iteration is enough.
    pub moves_at_once: bool,
    /// When the search was asked for, from which the most that it may take is counted.
    pub start: Instant,
    /// When its memory and tables were ready, from which the time that it aims at is counted.
    /// Getting them can take as long as a game's first move should think.
    pub ready: Instant,
    pub stop: &'a StopFlag,
    /// Gets the line that the search is in once in some hundreds of nodes, which samples its tree.
    pub sampled_lines: Option<&'a Mutex<Vec<Vec<Point>>>>,
}

impl Job<'_> {
    pub fn near_stones(&self) -> PointSet {
        let stencils = self.position.stones().map(|(point, _)| stencil::near(point));
        stencils.reduce(|a, b| a | b).unwrap_or_default()
    }

    /// The centre, if the first stones have left it alone.
    pub fn open_centre(&self) -> Option<Point> {
        let centre = self.position.size().centre();
        let is_opening = self.position.stones().count() < OPENING_STONES;
        (is_opening && !self.near_stones().contains(centre)).then_some(centre)
    }

    pub fn announce_budget(&self, progress: &mut dyn FnMut(Progress<Move>)) -> Option<TimeManager> {
        let empty_points = self.position.size().get().pow(2) - self.position.stones().count();
        let budget = TimeManager::new(&self.limits, empty_points);
        if let Some(TimeManager { optimum, maximum }) = budget {
            progress(Progress::Budget { optimum, maximum });
        }
        budget
    }
}

/// What the threads of one search share.
pub(super) struct Team<'a> {
    pub job: &'a Job<'a>,
    pub nodes: AtomicU64,
    /// `None` for a thread that is alone.
    pub abdada: Option<Abdada>,
    pub budget: Option<TimeManager>,
    finished: StopFlag,
}

impl<'a> Team<'a> {
    pub fn new(job: &'a Job<'a>, budget: Option<TimeManager>) -> Team<'a> {
        let abdada = (job.config.threads > 1).then(|| Abdada::new(job.config.threads));
        Team { job, nodes: AtomicU64::new(0), abdada, budget, finished: StopFlag::new() }
    }

    pub fn must_stop(&self) -> bool {
        self.job.stop.is_stopped()
            || self.finished.is_stopped()
            || self.budget.is_some_and(|budget| self.job.start.elapsed() >= budget.maximum)
    }
}

/// Stops the helpers also when the caller's progress function panics.
pub struct Finish<'a>(pub &'a StopFlag);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// The result, and the history for the game's next search.
pub fn run(job: &Job, progress: &mut dyn FnMut(Progress<Move>)) -> (Analysis<Move>, History) {
    let budget = job.announce_budget(progress);
    let team = Team::new(job, budget);
    let mut leader = Worker::new(&team);
    leader.is_leader = true;
    let lines = thread::scope(|scope| {
        let finish = Finish(&team.finished);
        // A thread that the system refuses only makes the search slower.
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || help(&team));
        let helpers: Vec<_> = (1..job.config.threads).flat_map(spawn).collect();
        let lines = lead(&mut leader, progress);
        drop(finish);
        let results = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        results.fold(lines, merged)
    });
    (analysis(&mut leader, &lines), leader.history)
}

fn help(team: &Team) -> Vec<Line<Point>> {
    let mut worker = Worker::new(team);
    let lines = worker.deepen(|_, _| !team.must_stop());
    worker.report_nodes();
    lines
}

/// The leading thread reports progress and decides when the search has had enough time.
fn lead(leader: &mut Worker, progress: &mut dyn FnMut(Progress<Move>)) -> Vec<Line<Point>> {
    let Team { job, budget, .. } = *leader.team;
    let mut bests: Vec<(Point, i32)> = Vec::new();
    leader.deepen(|worker, lines| {
        progress(Progress::Iteration(&analysis(worker, lines)));
        bests.push((lines[0].moves[0], lines[0].score.0));
        !job.moves_at_once
            && !worker.team.must_stop()
            && budget.is_none_or(|budget| {
                let instability = instability(worker, &bests);
                budget.allows_iteration(job.ready.elapsed(), &worker.params, instability)
            })
    })
}

/// `bests` has each iteration's best move and score.
fn instability(worker: &Worker, bests: &[(Point, i32)]) -> Instability {
    let (&(best, score), earlier) = bests.split_last().expect("an iteration has ended");
    let Estimate { fall, rise, .. } = worker.frames[0].eval;
    let all_nodes = worker.root_nodes.iter().sum::<u64>().max(1);
    Instability {
        stable_iterations: earlier.iter().rev().take_while(|old| old.0 == best).count() as u32,
        score_drop: earlier.iter().rev().nth(2).map_or(0, |old| old.1 - score),
        spread: (i32::from(fall) + i32::from(rise)) / 2,
        rivals: 1.0 - worker.root_nodes[best.index()] as f64 / all_nodes as f64,
    }
}

/// The lines of the deeper search, or `ours` on a tie, headed by the other's win if that is shorter.
pub(super) fn merged(ours: Vec<Line<Point>>, theirs: Vec<Line<Point>>) -> Vec<Line<Point>> {
    let rank = |lines: &[Line<Point>]| (lines.len(), lines[0].depth);
    let (mut lines, mut others) =
        if rank(&theirs) > rank(&ours) { (theirs, ours) } else { (ours, theirs) };
    let (other, count, depth) = (others.swap_remove(0), lines.len(), lines[0].depth);
    if other.score.is_win() && other.score > lines[0].score {
        lines.retain(|line| line.moves[0] != other.moves[0]);
        lines.insert(0, Line { depth, ..other });
        lines.truncate(count);
    }
    lines
}

fn analysis(worker: &mut Worker, lines: &[Line<Point>]) -> Analysis<Move> {
    let job = worker.team.job;
    let lines = lines.iter().map(|line| proof_line::complete(&mut worker.board, job.table, line));
    let lines = lines.collect();
    worker.report_nodes();
    Analysis { lines, nodes: worker.team.nodes.load(Relaxed), elapsed: job.start.elapsed() }
}
