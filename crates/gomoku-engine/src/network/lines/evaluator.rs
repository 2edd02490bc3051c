//! Keeps the network's sums in step with a board.

use bytemuck::Zeroable;
use kifune_gomoku::PointSet;
use kifune_gomoku::patterns::Board;

use super::forward::{Heads, Scratch};
use super::policy::Queries;
use super::rerank::Look;
use super::sums::{Layout, PADDING, Sums, Update};
use super::value::Value;
use super::{Model, Table, Weights, features};
use crate::network::kernel::{Arithmetic, Kernel, with_arithmetic};
use crate::network::layer::Pair;
use crate::network::{Estimate, Rated, Wdl};

#[derive(Clone, Copy, Zeroable)]
struct Frame {
    heads: Heads,
    has_heads: bool,
}

/// Moves cost nothing until a position is evaluated, and many moves in a search never are.
pub struct Evaluator<'a> {
    weights: &'a Weights,
    table: &'a Table,
    kernel: Kernel,
    layout: Layout,
    /// The sums of each ply in turn. Those up to `current` belong to the board's line of play.
    pairs: Vec<Pair>,
    frames: Vec<Frame>,
    current: usize,
    scratch: Box<(Scratch, Queries)>,
    look: Box<Look>,
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, kernel: Kernel, board: &Board) -> Evaluator<'a> {
        let (weights, table) = (&model.weights, model.table(board.rule()));
        let layout = Layout::new(weights.shape, board.size());
        let mut pairs = vec![Pair::default(); layout.len() + PADDING];
        let mut update = Update { weights, table, layout: &layout, pairs: &mut pairs };
        with_arithmetic!(kernel, math => update.fill(math, board));
        let (frames, scratch) = (vec![Frame::zeroed()], bytemuck::zeroed_box());
        Evaluator {
            weights,
            table,
            kernel,
            layout,
            pairs,
            frames,
            current: 0,
            scratch,
            look: Box::default(),
        }
    }

    #[inline]
    pub fn retreat(&mut self, board: &Board) {
        self.current = self.current.min(board.ply());
    }

    #[inline]
    pub fn estimate(&mut self, board: &Board) -> Estimate {
        self.heads(board).value.estimate()
    }

    pub fn wdl(&mut self, board: &Board) -> Wdl {
        self.heads(board).value.wdl()
    }

    pub fn rate(&mut self, board: &Board, points: PointSet, rated: &mut Vec<Rated>) {
        self.heads(board);
        let Evaluator { weights, table, ref layout, current, .. } = *self;
        let sums = Sums { layout, pairs: &self.pairs[current * layout.len()..] };
        let (heads, queries) = (&self.frames[current].heads, &mut self.scratch.1);
        with_arithmetic!(self.kernel, math => {
            queries.compute(math, weights, heads, board.to_move() as usize);
            queries.rate(math, (weights, table, &sums), (board, points), rated);
        });
    }

    pub fn rerank(&mut self, board: &Board, rated: &mut [Rated]) {
        let Some(reranking) = &self.weights.reranking else { return };
        self.heads(board);
        let (heads, look) = (&self.frames[self.current].heads, &mut *self.look);
        with_arithmetic!(self.kernel, math => reranking.apply(math, heads, board, rated, look));
    }

    #[inline]
    pub fn revalues(&self) -> bool {
        self.weights.revaluation.is_some()
    }

    /// The value of the position that was reranked last. It is the first one if there is no other.
    pub fn revalued(&mut self, board: &Board) -> Value {
        self.heads(board);
        let (heads, look) = (&self.frames[self.current].heads, &*self.look);
        let Some(revaluation) = &self.weights.revaluation else { return heads.value };
        with_arithmetic!(self.kernel, math => revaluation.apply(math, heads, look))
    }

    #[inline]
    fn heads(&mut self, board: &Board) -> &Heads {
        if self.current != board.ply() || !self.frames[self.current].has_heads {
            if self.frames.len() <= board.ply() {
                self.frames.resize(board.ply() + 1, Frame::zeroed());
                self.pairs.resize(self.frames.len() * self.layout.len() + PADDING, Pair::default());
            }
            with_arithmetic!(self.kernel, math => self.compute_heads(math, board));
        }
        &self.frames[self.current].heads
    }

    #[inline(always)]
    fn compute_heads<A: Arithmetic>(&mut self, math: A, board: &Board) {
        let (weights, table, layout) = (self.weights, self.table, &self.layout);
        let length = layout.len();
        for ply in self.current..board.ply() {
            let (done, pairs) = self.pairs.split_at_mut((ply + 1) * length);
            pairs[..length].copy_from_slice(&done[ply * length..]);
            Update { weights, table, layout, pairs }.advance(math, board, ply);
            self.frames[ply + 1].has_heads = false;
        }
        self.current = board.ply();
        let sums = Sums { layout, pairs: &self.pairs[self.current * length..] };
        let frame = &mut self.frames[self.current];
        let situation = (board.to_move(), features::situation(board));
        frame.heads.compute(math, (weights, &mut self.scratch.0), &sums, situation);
        frame.has_heads = true;
    }
}
