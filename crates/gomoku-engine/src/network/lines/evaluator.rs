//! Keeps the network's sums in step with a board.

use kifune_core::Score;
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Point, PointSet};

use super::features::{self, REGIONS};
use super::forward::{self, Heads, LineRows, Regions, clip, line_sum};
use super::{Model, Weights};
use crate::network::kernel::{Arithmetic, Kernel, with_arithmetic};
use crate::network::layer::ACTIVATION_UNIT;
use crate::network::{Outlook, Rated};

#[derive(Clone, Copy, Default)]
struct Frame {
    regions: Regions,
    heads: Option<Heads>,
}

/// Moves cost nothing until a position is evaluated, and most moves in a search never are.
pub struct Evaluator<'a> {
    weights: &'a Weights,
    rows: &'a LineRows,
    kernel: Kernel,
    region_of: [u8; Point::SLOTS],
    /// One for each ply. Those up to `current` belong to the board's line of play.
    frames: Vec<Frame>,
    current: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, kernel: Kernel, board: &Board) -> Evaluator<'a> {
        let mut evaluator = Evaluator {
            weights: &model.weights,
            rows: model.line_rows(board.rule()),
            kernel,
            region_of: [0; Point::SLOTS],
            frames: vec![Frame::default()],
            current: 0,
        };
        for point in board.empty_points().iter() {
            evaluator.region_of[point.index()] = features::region(board.size(), point) as u8;
        }
        with_arithmetic!(kernel, math => evaluator.sum_cells(math, board));
        evaluator
    }

    #[inline]
    pub fn retreat(&mut self, board: &Board) {
        self.current = self.current.min(board.ply());
    }

    pub fn heads(&mut self, board: &Board) -> Heads {
        if let Some(heads) = self.frames[self.current].heads.filter(|_| self.current == board.ply())
        {
            return heads;
        }
        if self.frames.len() <= board.ply() {
            self.frames.resize(board.ply() + 1, Frame::default());
        }
        with_arithmetic!(self.kernel, math => self.compute_heads(math, board))
    }

    pub fn score(&mut self, board: &Board) -> Score {
        Score::estimate(i32::from(self.heads(board).advantage) * Score::SCALE / ACTIVATION_UNIT)
    }

    pub fn outlook(&mut self, board: &Board) -> Outlook {
        let advantage = f64::from(self.score(board).0) / f64::from(Score::SCALE);
        let draw_logit = f64::from(self.heads(board).draw_logit) / f64::from(ACTIVATION_UNIT);
        Outlook::from_logits(advantage, draw_logit)
    }

    pub fn rate(&mut self, board: &Board, points: PointSet, rated: &mut Vec<Rated>) {
        let heads = self.heads(board);
        with_arithmetic!(self.kernel, math => self.compute_policy(math, board, &heads, points, rated));
    }

    #[inline(always)]
    fn sum_cells<A: Arithmetic>(&mut self, math: A, board: &Board) {
        for point in board.empty_points().iter() {
            let region = region_index(&self.region_of, point);
            for (view, sum) in self.frames[0].regions[region].0.iter_mut().enumerate() {
                let cell = clip(math, line_sum(math, self.rows, board.lines(point), view));
                *sum = math.store(math.add(math.load(sum), cell));
            }
        }
    }

    #[inline(always)]
    fn compute_heads<A: Arithmetic>(&mut self, math: A, board: &Board) -> Heads {
        while self.current < board.ply() {
            self.advance(math, board);
        }
        let (frame, situation) = (&mut self.frames[self.current], features::situation(board));
        let heads = forward::heads(math, self.weights, &frame.regions, board.to_move(), situation);
        *frame.heads.insert(heads)
    }

    #[inline(always)]
    fn advance<A: Arithmetic>(&mut self, math: A, board: &Board) {
        let (ply, rows) = (self.current, self.rows);
        let (done, [frame, ..]) = self.frames.split_at_mut(ply + 1) else {
            unreachable!("there is a frame for every ply of the board");
        };
        (frame.regions, frame.heads) = (done[ply].regions, None);
        let taken = board.move_at(ply);
        let region = &mut frame.regions[region_index(&self.region_of, taken)];
        for (view, sum) in region.0.iter_mut().enumerate() {
            let cell = clip(math, line_sum(math, rows, board.lines(taken), view));
            *sum = math.store(math.sub(math.load(sum), cell));
        }
        for change in board.changes(ply) {
            let region = &mut frame.regions[region_index(&self.region_of, change.point)];
            for (view, sum) in region.0.iter_mut().enumerate() {
                let before = line_sum(math, rows, change.lines_before, view);
                let removed = math.load(&rows[usize::from(change.removed)].0[view]);
                let added = math.load(&rows[usize::from(change.added)].0[view]);
                let after = math.add(before, math.sub(added, removed));
                let gain = math.sub(clip(math, after), clip(math, before));
                *sum = math.store(math.add(math.load(sum), gain));
            }
        }
        self.current += 1;
    }

    #[inline(always)]
    fn compute_policy<A: Arithmetic>(
        &self,
        math: A,
        board: &Board,
        heads: &Heads,
        points: PointSet,
        rated: &mut Vec<Rated>,
    ) {
        let query = math.apply(&self.weights.query, heads.hidden.each_ref());
        let (us, them) = (board.to_move() as usize, !board.to_move() as usize);
        for point in points.iter() {
            let ours = clip(math, line_sum(math, self.rows, board.lines(point), us));
            let theirs = clip(math, line_sum(math, self.rows, board.lines(point), them));
            let prior = self.weights.threat_logits[features::threat_pair(board, point)];
            let logit =
                (math.dot([ours, theirs], query) >> ACTIVATION_UNIT.ilog2()) + i32::from(prior);
            rated.push(Rated { point, logit });
        }
    }
}

#[inline(always)]
fn region_index(region_of: &[u8; Point::SLOTS], point: Point) -> usize {
    usize::from(region_of[point.index()]).min(REGIONS - 1)
}
