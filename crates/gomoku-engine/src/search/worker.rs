//! One search thread's state.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use kifune_core::Score;
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Point, PointSet};

use super::MAX_PLY;
use super::abdada::Abdada;
use super::early_exit::EarlyExits;
use super::history::History;
use super::node::Node;
use super::params::Params;
use super::threads::Team;
use crate::network::{Estimate, Evaluator, Rated};
use crate::solver::Probe;
use crate::tactics::stencil;

/// Nodes between looks at the clock and the stop flag: well under a millisecond.
const CHECK_INTERVAL: u64 = 256;
/// Several threads also look at each other's results, which are worth less the later they are seen.
const SHARED_CHECK_INTERVAL: u64 = 24;

/// What belongs to one ply of the current line.
#[derive(Clone, Default)]
pub struct Frame {
    /// The points near any stone.
    pub near: PointSet,
    pub killer: Option<Point>,
    /// The network's opinion. A forced block takes the score from the ply before.
    pub eval: Estimate,
    /// Whether that opinion comes from its closer look.
    pub is_revalued: bool,
    /// Its score, less the usual error and a part of what the last move seems to gain.
    pub standing: Score,
    pub pv: Vec<Point>,
    pub moves: Vec<Rated>,
}

pub struct Worker<'a> {
    pub team: &'a Team<'a>,
    pub early_exits: EarlyExits,
    pub params: Params,
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub history: History,
    /// Only the leading thread runs the solver, since the others would repeat its work.
    pub is_leader: bool,
    /// Made when first needed, which in a short search is never.
    pub probe: Option<Probe>,
    pub frames: Vec<Frame>,
    /// Root moves to leave out: the caller's, and those of the better lines.
    pub excluded: PointSet,
    /// The root move to try first.
    pub root_hint: Option<Point>,
    /// The centre, if the first stones have left it alone. The policy knows only the points near
    /// stones, so it would never propose this one.
    pub open_centre: Option<Point>,
    pub root_depth: u32,
    pub selective_depth: usize,
    pub nodes: u64,
    /// The part of `nodes` that lay below each root move.
    pub root_nodes: Box<[u64; Point::SLOTS]>,
    /// The solver's part of `nodes`.
    pub solver_nodes: u64,
    /// While set, every score on its way up is void: a limit is reached, or an early exit found.
    pub is_stopped: bool,
    reported_nodes: u64,
    next_check: u64,
    next_sample: u64,
}

impl<'a> Worker<'a> {
    pub fn new(team: &'a Team<'a>) -> Worker<'a> {
        let job = team.job;
        let board = Board::new(job.position);
        let mut frames = vec![Frame::default(); MAX_PLY + 2];
        let open_centre = job.open_centre();
        frames[0].near = job.near_stones();
        frames[0].near.extend(open_centre);
        Worker {
            team,
            early_exits: EarlyExits::default(),
            params: job.config.params,
            evaluator: Evaluator::new(&job.config.network, job.config.kernel, &board),
            board,
            history: job.history.clone(),
            is_leader: false,
            probe: None,
            frames,
            excluded: job.excluded,
            root_hint: None,
            open_centre,
            root_depth: 0,
            selective_depth: 0,
            nodes: 0,
            root_nodes: bytemuck::zeroed_box(),
            solver_nodes: 0,
            is_stopped: false,
            reported_nodes: 0,
            next_check: 0,
            next_sample: CHECK_INTERVAL,
        }
    }

    /// `None` where `node` is not worth sharing, or there is nobody to share it with.
    #[inline]
    pub fn abdada_for(&self, node: &Node) -> Option<&'a Abdada> {
        self.team.abdada.as_ref().filter(|_| node.depth.0 >= self.params.share_depth)
    }

    #[inline]
    pub fn make(&mut self, point: Point) {
        let ply = self.board.ply();
        self.team.job.table.prefetch(self.board.hash_after(point));
        self.frames[ply + 1].near = self.frames[ply].near | stencil::near(point);
        self.frames[ply + 1].pv.clear();
        self.board.make(point);
        self.nodes += 1;
        self.selective_depth = self.selective_depth.max(ply + 1);
        if self.nodes >= self.next_check {
            self.check_limits();
        }
    }

    #[inline]
    pub fn undo(&mut self) {
        self.board.undo();
        self.evaluator.retreat(&self.board);
    }

    /// Makes the principal variation `point`, then the one found after it.
    pub fn extend_pv(&mut self, point: Point) {
        let [frame, next, ..] = &mut self.frames[self.board.ply()..] else {
            unreachable!("there are frames past the deepest ply");
        };
        frame.pv.clear();
        frame.pv.push(point);
        frame.pv.extend(&next.pv);
    }

    /// Adds this thread's new nodes to the team's count, and returns that.
    pub fn report_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.reported_nodes, self.nodes);
        self.team.nodes.fetch_add(new, Relaxed) + new
    }

    /// What the node limit leaves to all threads together.
    pub fn nodes_left(&mut self) -> u64 {
        // The team's count moves between cores whenever it is written.
        let limit = self.team.job.limits.nodes;
        let is_due = limit.is_some() || self.nodes - self.reported_nodes >= CHECK_INTERVAL;
        let total = if is_due { self.report_nodes() } else { 0 };
        limit.map_or(u64::MAX, |limit| limit.saturating_sub(total))
    }

    #[cold]
    fn check_limits(&mut self) {
        if self.is_stopped {
            return;
        }
        if self.nodes >= self.next_sample
            && let Some(Ok(mut sampled_lines)) = self.team.job.sampled_lines.map(Mutex::lock)
        {
            sampled_lines.push((0..self.board.ply()).map(|ply| self.board.move_at(ply)).collect());
            self.next_sample = self.nodes + CHECK_INTERVAL;
        }
        let nodes_left = self.nodes_left();
        let interval = match self.team.abdada {
            _ if self.team.job.config.network.is_convolutional() => 1,
            Some(_) => SHARED_CHECK_INTERVAL,
            None => CHECK_INTERVAL,
        };
        self.next_check = self.nodes + nodes_left.min(interval);
        // The first line takes microseconds, and gives a stopped search its move.
        let has_move = self.root_depth > 1 || self.excluded != self.team.job.excluded;
        self.is_stopped = (self.root_depth > 1 && nodes_left == 0)
            || (has_move && (self.team.must_stop() || self.find_early_exit()));
    }
}
