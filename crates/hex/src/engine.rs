//! The one way in for protocols, servers and commands.

use std::cmp::Reverse;
use std::thread;
use std::time::{Duration, Instant};

use kifune_core::{Limits, StopFlag};

use crate::cell::{Cell, Move};
use crate::guidance::solver_limits;
use crate::options::{Options, OptionsError};
use crate::position::{IllegalMove, Position};
use crate::report::{Candidate, Counters, Report};
use crate::search::{Schedule, Task, Worker};
use crate::solver::{Solution, Solver};
use crate::swap::{apply_swap_rule, balanced_openings};

/// A forced move is searched only to put a value on it.
const FORCED_MOVE_ITERATIONS: u64 = 256;
const FULL_STRENGTH: u8 = 100;

/// What one search may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// `nodes` counts iterations, over all workers. `depth` means nothing to this search.
    pub limits: Limits,
    /// From 0 to 100. Below 100 the search is short and has one worker and a fresh tree, so that
    /// a level plays alike on every machine.
    pub strength: u8,
    pub seed: u64,
}

impl Default for Request {
    fn default() -> Request {
        Request { limits: Limits::default(), strength: FULL_STRENGTH, seed: 0 }
    }
}

impl Request {
    pub fn iterations(count: u64) -> Request {
        Request { limits: Limits { nodes: Some(count), ..Limits::default() }, ..Request::default() }
    }

    /// Two seconds for a search that neither a limit nor a level would end.
    pub fn or_default_time(mut self) -> Request {
        let Limits { move_time, clock, nodes, .. } = self.limits;
        if move_time.is_none() && clock.is_none() && nodes.or(self.level_iterations()).is_none() {
            self.limits.move_time = Some(Duration::from_secs(2));
        }
        self
    }

    /// 10 at level 0, doubling every 7 levels.
    fn level_iterations(&self) -> Option<u64> {
        let (doublings, rest) = (self.strength / 7, u64::from(self.strength % 7));
        (self.strength < FULL_STRENGTH).then(|| (10 << doublings) * (7 + rest) / 7)
    }
}

/// Chooses moves. It keeps its trees from one search to the next.
pub struct Engine {
    options: Options,
    workers: Vec<Worker>,
    searched: Option<Position>,
    solver: Solver,
}

impl Engine {
    pub fn new(options: Options) -> Result<Engine, OptionsError> {
        options.check()?;
        let solver = Solver::with_bytes(options.solver_bytes());
        Ok(Engine { options, workers: Vec::new(), searched: None, solver })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Forgets the trees and the proofs, and frees their memory.
    pub fn clear(&mut self) {
        self.workers.clear();
        self.searched = None;
        self.solver.clear();
    }

    /// Searches until a limit is reached or `stop` is raised, calling `progress` on this thread
    /// many times a second, once the solver has had its turn. It fails only if the game is over.
    pub fn search(
        &mut self,
        position: &Position,
        request: &Request,
        stop: &StopFlag,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report, IllegalMove> {
        if let Some(winner) = position.winner() {
            return Err(IllegalMove::GameOver(winner));
        }
        let start = Instant::now();
        let empty_cells = position.size().area() - position.stone_count();
        let schedule = Schedule::new(&request.limits, empty_cells);
        let is_opening = self.options.swap && position.invites_swap();
        let uses_knowledge = self.options.knowledge && request.strength >= FULL_STRENGTH;
        let solution = if uses_knowledge && !is_opening {
            let holds_win = self.solver.holds_win(position);
            let limits = solver_limits(position, request.limits.nodes, &schedule, holds_win);
            self.solver.solve(position, &limits, stop)
        } else {
            Solution::default()
        };
        // Knowledge finds all the moves of a lost game equally bad, so playouts choose among them.
        let is_lost = solution.winner == Some(!position.to_move());
        self.searched.take_if(|_| is_lost);
        self.prepare_workers(position, request);
        let openings = balanced_openings(position.size()).filter(|_| is_opening);
        for worker in &mut self.workers {
            worker.narrow_root(openings.as_ref().unwrap_or(&solution.candidates));
            if uses_knowledge && !is_lost {
                worker.use_knowledge();
            }
        }
        let forced = self.workers[0].is_forced().then_some(FORCED_MOVE_ITERATIONS);
        let caps = [request.limits.nodes, request.level_iterations(), forced];
        self.share_out(caps.into_iter().flatten().min().unwrap_or(u64::MAX).max(1));
        loop {
            self.run_workers(start + schedule.next_pause(start.elapsed()), stop);
            let report = self.report(position, &solution, start.elapsed());
            let is_spent = self.workers.iter().all(Worker::is_done);
            if is_spent || stop.is_stopped() || schedule.is_over(&report) {
                return Ok(report);
            }
            progress(&report);
        }
    }

    fn prepare_workers(&mut self, position: &Position, request: &Request) {
        let is_full = request.strength >= FULL_STRENGTH;
        let count = if is_full { self.options.workers } else { 1 };
        let earlier = self.searched.take().filter(|_| is_full && self.options.tree_reuse);
        let path = earlier.and_then(|earlier| path_between(&earlier, position));
        let mut old_workers = std::mem::take(&mut self.workers).into_iter();
        for index in 0..count {
            let task = Task { position, options: &self.options, seed: request.seed, index, count };
            let old_tree = old_workers.next().map(Worker::into_tree);
            let tree = old_tree.and_then(|tree| tree.into_subtree(path.as_ref()?));
            self.workers.push(Worker::new(&task, tree));
        }
        self.searched = is_full.then(|| position.clone());
    }

    /// Fixed shares keep the result independent of how the threads are scheduled.
    fn share_out(&mut self, iterations: u64) {
        let count = self.workers.len() as u64;
        for (index, worker) in (0..).zip(&mut self.workers) {
            worker.set_quota(iterations / count + u64::from(index < iterations % count));
        }
    }

    fn run_workers(&mut self, until: Instant, stop: &StopFlag) {
        let mut busy = self.workers.iter_mut().filter(|worker| !worker.is_done());
        let first = busy.next();
        thread::scope(|scope| {
            for worker in busy {
                // A worker that gets no thread keeps its quota for a later round.
                let _ = thread::Builder::new().spawn_scoped(scope, || worker.run(until, stop));
            }
            first.into_iter().for_each(|worker| worker.run(until, stop));
        });
    }

    fn report(&self, position: &Position, solution: &Solution, elapsed: Duration) -> Report {
        let candidates = self.candidates();
        let leader = candidates[0];
        let leaders_worker = self.workers.iter().max_by_key(|w| w.candidate(leader.cell).visits);
        // A win whose move has not been found again may not be the move that is reported.
        let is_won = solution.winner.map(|winner| winner == position.to_move());
        let proven = is_won.filter(|&is_won| !is_won || solution.best.is_some());
        let mut report = Report {
            best: Move::Place(leader.cell),
            win_rate: proven
                .map(|is_won| u8::from(is_won).into())
                .or(leader.win_rate())
                .unwrap_or(0.5),
            is_proven: proven.is_some(),
            line: leaders_worker.map_or_else(Vec::new, |worker| worker.line(leader.cell)),
            candidates,
            iterations: self.workers.iter().map(|worker| worker.iterations).sum(),
            reused_visits: self.workers.iter().map(|worker| worker.reused_visits).sum(),
            nodes: self.workers.iter().map(Worker::nodes).sum(),
            elapsed,
            counters: Counters { solver_nodes: solution.nodes, ..Counters::default() },
        };
        self.workers.iter().for_each(|worker| report.counters += worker.counters);
        if self.options.swap {
            apply_swap_rule(&mut report, position);
        }
        report
    }

    fn candidates(&self) -> Vec<Candidate> {
        let merged = |cell| {
            let parts = self.workers.iter().map(|worker| worker.candidate(cell));
            parts.reduce(|sum, part| Candidate {
                cell,
                visits: sum.visits + part.visits,
                wins: sum.wins + part.wins,
                amaf_visits: sum.amaf_visits + part.amaf_visits,
                amaf_wins: sum.amaf_wins + part.amaf_wins,
            })
        };
        let mut candidates: Vec<_> = self.workers[0].root_moves().filter_map(merged).collect();
        candidates.sort_by_key(|c| (Reverse((c.visits, c.wins, c.amaf_wins)), c.cell));
        candidates
    }
}

/// The stones, played in turn, that lead from one position to the other. The same position has
/// no path, so that asking twice gives the same answer.
fn path_between(earlier: &Position, later: &Position) -> Option<Vec<Cell>> {
    let count = later.stone_count().checked_sub(earlier.stone_count())?;
    let added = &later.played[later.played.len().checked_sub(count)?..];
    let (mut board, mut mover) = (earlier.board, earlier.to_move());
    for &(_, cell) in added {
        board.stones[mover].insert(cell);
        mover = !mover;
    }
    let arrives = earlier.size() == later.size() && board == later.board;
    (count > 0 && arrives && mover == later.to_move())
        .then(|| added.iter().map(|&(_, cell)| cell).collect())
}
