//! Runs the convolutions from scratch for each position.
//!
//! Each sum is added up in one fixed order and without fused operations, so every kernel gives the
//! same floats.

use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Colour, Point, PointSet};

use super::{Convolution, FIRST_KERNEL, Lanes, Model, dot, planes};
use crate::network::kernel::{Kernel, with_arithmetic};
use crate::network::{Outlook, Rated};

/// Squares of zeros round the board.
const MARGIN: usize = FIRST_KERNEL / 2;
/// Points that share each load of the weights.
const GROUP: usize = 4;

pub struct Evaluator<'a> {
    model: &'a Model,
    kernel: Kernel,
    layout: Layout,
    /// The activations of the last position, and a buffer of the same shape.
    grids: [Vec<Lanes>; 2],
    hash: Option<u64>,
}

/// A grid holds `blocks` lanes for each square, row by row.
struct Layout {
    stride: usize,
    blocks: usize,
    /// The square of each point.
    squares: Vec<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, kernel: Kernel) -> Evaluator<'a> {
        let (stride, blocks) = (model.size.get() + 2 * MARGIN, model.white_bias.len());
        let square = |point: Point| (point.y() + MARGIN) * stride + point.x() + MARGIN;
        let layout = Layout { stride, blocks, squares: model.size.points().map(square).collect() };
        let grid = vec![[0.0; 16]; stride * stride * blocks];
        Evaluator { model, kernel, layout, grids: [grid.clone(), grid], hash: None }
    }

    pub fn retreat(&mut self, _: &Board) {}

    pub fn outlook(&mut self, board: &Board) -> Outlook {
        self.follow(board);
        let Model { width, value_hidden, value_output, .. } = self.model;
        let mut pooled = vec![0.0f32; 2 * width];
        let (means, peaks) = pooled.split_at_mut(*width);
        for &square in &self.layout.squares {
            for ((mean, peak), &value) in means.iter_mut().zip(&mut *peaks).zip(self.cell(square)) {
                (*mean, *peak) = (*mean + value, peak.max(value));
            }
        }
        means.iter_mut().for_each(|mean| *mean /= self.layout.squares.len() as f32);
        let hidden: Vec<f32> = value_hidden.apply(&pooled).map(|value| value.max(0.0)).collect();
        // Finite weights can still overflow.
        let mut logits =
            value_output.apply(&hidden).map(|x| if x.is_nan() { 0.0 } else { x.into() });
        Outlook::from_logits(logits.next().unwrap_or(0.0), logits.next().unwrap_or(0.0))
    }

    pub fn rate(&mut self, board: &Board, points: PointSet, rated: &mut Vec<Rated>) {
        rated.extend(points.iter().map(|point| Rated::from_real(point, self.logit(board, point))));
    }

    pub fn logit(&mut self, board: &Board, point: Point) -> f32 {
        self.follow(board);
        let index = point.y() * self.model.size.get() + point.x();
        self.model.point_biases[index]
            + dot(&self.model.policy, self.cell(self.layout.squares[index]))
    }

    fn cell(&self, square: usize) -> &[f32] {
        self.grids[0][square * self.layout.blocks..][..self.layout.blocks].as_flattened()
    }

    fn follow(&mut self, board: &Board) {
        if self.hash.replace(board.hash()) != Some(board.hash()) {
            with_arithmetic!(self.kernel, _math => self.run(board));
        }
    }

    #[inline(always)]
    fn run(&mut self, board: &Board) {
        let (layout, [input, output]) = (&self.layout, &mut self.grids);
        for (&square, plane) in layout.squares.iter().zip(planes(board)) {
            input[square * layout.blocks] = std::array::from_fn(|i| f32::from(plane == Some(i)));
        }
        for (depth, convolution) in self.model.convolutions.iter().enumerate() {
            convolution.apply(layout, input, output);
            for &square in &layout.squares {
                for block in 0..layout.blocks {
                    let at = square * layout.blocks + block;
                    let added = match (depth, board.to_move()) {
                        (0, Colour::Black) => [0.0; 16],
                        (0, Colour::White) => self.model.white_bias[block],
                        _ => input[at],
                    };
                    (0..16).for_each(|i| input[at][i] = (output[at][i] + added[i]).max(0.0));
                }
            }
        }
    }
}

impl Convolution {
    #[inline(always)]
    fn apply(&self, layout: &Layout, input: &[Lanes], output: &mut [Lanes]) {
        let (values, taps) = (input.as_flattened(), self.side * self.side);
        let corner = self.side / 2 * (layout.stride + 1);
        for group in layout.squares.chunks(GROUP) {
            // The last group is filled up by repeating a square.
            let squares: [usize; GROUP] = std::array::from_fn(|n| group[n.min(group.len() - 1)]);
            for (block, weights) in self.weights.chunks(taps * self.inputs).enumerate() {
                let mut sums = [self.biases[block]; GROUP];
                for (tap, weights) in weights.chunks_exact(self.inputs).enumerate() {
                    let step = tap / self.side * layout.stride + tap % self.side;
                    let cell = |n: usize| {
                        &values[(squares[n] + step - corner) * layout.blocks * 16..]
                            [..weights.len()]
                    };
                    let cells = [cell(0), cell(1), cell(2), cell(3)];
                    for (channel, weights) in weights.iter().enumerate() {
                        for (sums, cell) in sums.iter_mut().zip(cells) {
                            (0..16).for_each(|i| sums[i] += cell[channel] * weights[i]);
                        }
                    }
                }
                for (square, sums) in squares.into_iter().zip(sums) {
                    output[square * layout.blocks + block] = sums;
                }
            }
        }
    }
}
