//! The one way in for protocols, servers and commands.

use std::time::Duration;

use kifune_core::{Limits, StopFlag};
use kifune_hex_rules::{Cell, IllegalMove, Move, Position};
use web_time::Instant;

use crate::analysis::RootMoves;
use crate::handicap::Handicap;
use crate::network::Pipeline;
use crate::options::{Options, OptionsError, Policy};
use crate::puct::Searcher;
use crate::report::{Report, TreeResult};
use crate::search::{Team, TimeManager};
use crate::solver::{Solution, Solver};
use crate::solver_share::solver_limits;
use crate::swap::SwapPlan;

/// A forced move is searched only to put a value on it.
const FORCED_MOVE_PLAYOUTS: u64 = 256;
const FORCED_MOVE_EVALUATIONS: u64 = 32;
/// In a proven loss the network only looks for the move that hides it best.
const LOST_GAME_EVALUATIONS: u64 = 256;
/// Judging a swap takes at most one part in so many of a move's usual time.
const SWAP_PARTS: u32 = 2;
const FULL_STRENGTH: u8 = 100;

/// What one search may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// `nodes` counts iterations, over all workers: playouts, or visits of the network's search.
    /// `depth` means nothing to this search.
    pub limits: Limits,
    /// From 0 to 100. Below 100 the search is a few iterations on one worker and a fresh tree, so
    /// that a level plays alike on every machine.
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
        if move_time.is_none()
            && clock.is_none()
            && nodes.is_none()
            && self.strength >= FULL_STRENGTH
        {
            self.limits.move_time = Some(Duration::from_secs(2));
        }
        self
    }
}

/// Chooses moves. It keeps its trees from one search to the next.
pub struct Engine {
    options: Options,
    last: Option<(Position, Search)>,
    solver: Solver,
    /// Built when the network is first needed.
    pipeline: Option<Pipeline>,
}

enum Search {
    Playouts(Team),
    Network(Box<Searcher>),
}

impl Engine {
    pub fn new(options: Options) -> Result<Engine, OptionsError> {
        options.check()?;
        let solver = Solver::with_bytes(options.solver_bytes(), &options);
        Ok(Engine { options, last: None, solver, pipeline: None })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Forgets the trees, the evaluations and the proofs, and frees their memory.
    pub fn clear(&mut self) {
        (self.last, self.pipeline) = (None, None);
        self.solver.clear();
    }

    /// Searches until a limit is reached or `stop` is raised, calling `progress` on this thread
    /// many times a second, once the solver has had its turn. The network's search also ends when
    /// it knows the winner, or its tree is full. It fails only if the game is over.
    pub fn search(
        &mut self,
        position: &Position,
        request: &Request,
        stop: &StopFlag,
        progress: impl FnMut(&Report),
    ) -> Result<Report, IllegalMove> {
        self.search_among(position, request, &RootMoves::default(), stop, progress)
    }

    /// Some empty cell must not be excluded. If any is, the swap is not weighed.
    pub(crate) fn search_among(
        &mut self,
        position: &Position,
        request: &Request,
        root: &RootMoves,
        stop: &StopFlag,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report, IllegalMove> {
        if let Some(winner) = position.winner() {
            return Err(IllegalMove::GameOver(winner));
        }
        let start = Instant::now();
        let (mut options, request) = self.at_level(position, *request);
        let request = &request;
        // What the solver or another search knows of the root may rest on an excluded move.
        let is_whole = root.excluded.is_empty();
        options.tree_reuse &= is_whole;
        options.swap &= is_whole || position.invites_swap();
        let empty_cells = position.size().area() - position.stone_count();
        let time_manager = TimeManager::new(&request.limits, empty_cells);
        let solution = if is_whole && options.uses_knowledge() && !options.seeks_balance(position) {
            let (nodes, holds_win) = (request.limits.nodes, self.solver.holds_win(position));
            let limits = solver_limits(position, nodes, &options, &time_manager, holds_win);
            // A limit of iterations promises the same move every time, which threads would break.
            self.solver.set_threads(if nodes.is_some() { 1 } else { options.workers });
            self.solver.solve(position, &limits, stop)
        } else {
            Solution::default()
        };
        let time = time_manager.usual().map(|time| time / SWAP_PARTS);
        let swap = SwapPlan::new(position, &options, time, stop);
        let mut search = self.prepare(position, request, root, &options, &solution, &swap);
        loop {
            let pause = start + time_manager.next_pause(start.elapsed());
            let is_spent = self.run(&mut search, pause, stop);
            let mut report = report(position, search.result(), &solution, start.elapsed());
            if options.swap {
                swap.apply(&mut report, position);
            }
            if is_spent || stop.is_stopped() || time_manager.is_over(&report) {
                self.last = options.tree_reuse.then(|| (position.clone(), search));
                return Ok(report);
            }
            progress(&report);
        }
    }

    /// A level has one worker, a fresh tree and few iterations.
    fn at_level(&self, position: &Position, mut request: Request) -> (Options, Request) {
        let mut options = self.options.clone();
        if request.strength < FULL_STRENGTH {
            let Handicap { policy, iterations } =
                Handicap::new(request.strength, options.policy, position, request.seed);
            (options.workers, options.tree_reuse, options.knowledge) = (1, false, false);
            options.policy = policy;
            request.limits.nodes = Some(iterations.min(request.limits.nodes.unwrap_or(u64::MAX)));
        }
        (options, request)
    }

    fn pipeline(&mut self) -> &mut Pipeline {
        let options = &self.options;
        self.pipeline
            .get_or_insert_with(|| Pipeline::new(options.evaluator(), options.cache_bytes()))
    }

    /// Whether the search has nothing left to do.
    fn run(&mut self, search: &mut Search, until: Instant, stop: &StopFlag) -> bool {
        match search {
            Search::Playouts(team) => {
                team.run(until, stop);
                team.is_done()
            }
            Search::Network(searcher) => {
                searcher.run(self.pipeline(), until, stop);
                searcher.is_done()
            }
        }
    }

    fn prepare(
        &mut self,
        position: &Position,
        request: &Request,
        root: &RootMoves,
        options: &Options,
        solution: &Solution,
        swap: &SwapPlan,
    ) -> Search {
        // Knowledge finds all the moves of a lost game equally bad, so it is left out of the choice.
        let is_lost = solution.winner == Some(!position.to_move());
        let last = self.last.take().filter(|_| options.tree_reuse && !is_lost);
        let (team, tree) = match last.and_then(|(at, s)| Some((s, path_between(&at, position)?))) {
            Some((Search::Playouts(team), path)) => (Some((team, path)), None),
            Some((Search::Network(old), path)) => (None, old.into_tree().into_subtree(&path)),
            None => (None, None),
        };
        let quota = |cap: Option<u64>| {
            let caps = [request.limits.nodes, cap];
            caps.into_iter().flatten().min().unwrap_or(u64::MAX).max(1)
        };
        if options.policy == Policy::Network {
            let mut searcher =
                Searcher::new(position, options, solution, tree, root, self.pipeline());
            if !is_lost {
                searcher.use_knowledge(solution);
            }
            let forced = searcher.is_forced().then_some(FORCED_MOVE_EVALUATIONS);
            searcher.set_quota(quota(forced.or(is_lost.then_some(LOST_GAME_EVALUATIONS))));
            return Search::Network(Box::new(searcher));
        }
        let mut team = Team::new(position, options, request.seed, options.workers, team);
        team.exclude(&root.excluded);
        team.narrow_root(swap.openings.as_ref().unwrap_or(&solution.candidates));
        if options.knowledge && !is_lost {
            team.use_knowledge();
        }
        team.set_quota(quota(team.is_forced().then_some(FORCED_MOVE_PLAYOUTS)));
        Search::Playouts(team)
    }
}

impl Search {
    fn result(&self) -> TreeResult {
        match self {
            Search::Playouts(team) => team.result(),
            Search::Network(searcher) => searcher.result(),
        }
    }
}

fn report(
    position: &Position,
    found: TreeResult,
    solution: &Solution,
    elapsed: Duration,
) -> Report {
    let TreeResult { candidates, variations, iterations, reused_visits, nodes, .. } = found;
    let TreeResult { mut counters, is_won, .. } = found;
    counters.solver_nodes = solution.nodes;
    let leader = candidates[0];
    // A win whose move has not been found again may not be the move that is reported.
    let solved = solution.winner.map(|winner| winner == position.to_move());
    let proven = solved.filter(|&wins| !wins || solution.best.is_some()).or(is_won);
    Report {
        best: Move::Place(leader.cell),
        win_rate: proven.map(|is_won| u8::from(is_won).into()).or(leader.win_rate()).unwrap_or(0.5),
        is_proven: proven.is_some(),
        candidates,
        line: variations[0].cells.clone(),
        variations,
        iterations,
        reused_visits,
        nodes,
        elapsed,
        counters,
    }
}

/// The stones, played in turn, that lead from one position to the other. The same position has
/// no path, so that asking twice gives the same answer.
fn path_between(earlier: &Position, later: &Position) -> Option<Vec<Cell>> {
    let count = later.stone_count().checked_sub(earlier.stone_count())?;
    let added = &later.played()[later.played().len().checked_sub(count)?..];
    let (mut board, mut mover) = (*earlier.board(), earlier.to_move());
    for &(_, cell) in added {
        board.stones[mover].insert(cell);
        mover = !mover;
    }
    let arrives = earlier.size() == later.size() && board == *later.board();
    (count > 0 && arrives && mover == later.to_move())
        .then(|| added.iter().map(|&(_, cell)| cell).collect())
}
