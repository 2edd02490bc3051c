//! The plain twin of the convolutions: one number at a time.

use kifune_gomoku::Colour;

use super::grid::Grid;
use super::{Convolution, LANES, Model};

pub fn run(model: &Model, mover: Colour, grid: &mut Grid) {
    let is_white = f32::from(mover == Colour::White);
    layer(model, grid, |grid, square, filter| {
        let input = |square: usize, plane| f32::from(usize::from(grid.planes[square]) == plane);
        let turn = is_white * model.white_bias[filter / LANES].0[filter % LANES];
        convolve(&model.first, grid, square, filter, input) + turn
    });
    for convolution in &model.others {
        layer(model, grid, |grid, square, filter| {
            let input = |square, channel: usize| grid.cell(square)[channel];
            convolve(convolution, grid, square, filter, input) + input(square, filter)
        });
    }
}

/// Replaces each activation by the rectified `sum` of its square and filter.
fn layer(model: &Model, grid: &mut Grid, sum: impl Fn(&Grid, usize, usize) -> f32) {
    for square in grid.squares.clone() {
        for filter in 0..model.width {
            let value = sum(grid, square, filter).max(0.0);
            grid.spare[square * grid.blocks + filter / LANES].0[filter % LANES] = value;
        }
    }
    std::mem::swap(&mut grid.cells, &mut grid.spare);
}

fn convolve(
    convolution: &Convolution,
    grid: &Grid,
    square: usize,
    filter: usize,
    input: impl Fn(usize, usize) -> f32,
) -> f32 {
    let Convolution { side, rows, ref weights, ref biases } = *convolution;
    let (block, lane) = (filter / LANES, filter % LANES);
    let mut sum = biases[block].0[lane];
    for tap in 0..side * side {
        let under = square + tap / side * grid.stride + tap % side - side / 2 * (grid.stride + 1);
        for row in 0..rows {
            sum += weights[(block * side * side + tap) * rows + row].0[lane] * input(under, row);
        }
    }
    sum
}
