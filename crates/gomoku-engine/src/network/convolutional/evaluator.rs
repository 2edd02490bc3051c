//! Runs the convolutions from scratch for each position, and reads the two heads off them.

use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Point, PointSet};

use super::grid::Grid;
use super::{Model, dot, scalar, vector};
use crate::network::{Kernel, Outlook, Rated};

pub struct Evaluator<'a> {
    model: &'a Model,
    kernel: Kernel,
    grid: Grid,
    /// Of the position in the grid.
    hash: Option<u64>,
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, kernel: Kernel) -> Evaluator<'a> {
        Evaluator { model, kernel, grid: Grid::new(model), hash: None }
    }

    pub fn retreat(&mut self, _: &Board) {}

    pub fn outlook(&mut self, board: &Board) -> Outlook {
        self.follow(board);
        let Model { width, value_hidden, value_output, .. } = self.model;
        let mut pooled = vec![0.0f32; 2 * width];
        let (means, peaks) = pooled.split_at_mut(*width);
        for cell in self.grid.squares.iter().map(|&square| self.grid.cell(square)) {
            for ((mean, peak), &value) in means.iter_mut().zip(&mut *peaks).zip(cell) {
                (*mean, *peak) = (*mean + value, peak.max(value));
            }
        }
        means.iter_mut().for_each(|mean| *mean /= self.grid.squares.len() as f32);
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
            + dot(&self.model.policy, self.grid.cell(self.grid.squares[index]))
    }

    #[inline]
    fn follow(&mut self, board: &Board) {
        if self.hash.replace(board.hash()) != Some(board.hash()) {
            self.run(board);
        }
    }

    fn run(&mut self, board: &Board) {
        let (model, mover, grid) = (self.model, board.to_move(), &mut self.grid);
        grid.set_planes(board);
        match self.kernel.level {
            None => scalar::run(model, mover, grid),
            Some(level) => {
                fearless_simd::dispatch!(level, simd => vector::run(simd, model, mover, grid));
            }
        }
    }
}
