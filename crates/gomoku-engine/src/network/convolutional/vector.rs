//! The convolutions on vector instructions.
//!
//! Each sum is added up in the order of the plain twin, and without fused operations, so every
//! kernel gives the same floats.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use kifune_gomoku::Colour;

use super::grid::Grid;
use super::{Convolution, FIRST_KERNEL, FIRST_ROWS, KERNEL, LANES, Lanes, Model};

/// Points that share each load of the weights. Their sums fill half of AVX2's registers.
const GROUP: usize = 4;

#[inline(always)]
pub fn run<S: Simd>(simd: S, model: &Model, mover: Colour, grid: &mut Grid) {
    first_layer(simd, model, mover, grid);
    for convolution in &model.others {
        residual_layer(simd, convolution, grid);
        std::mem::swap(&mut grid.cells, &mut grid.spare);
    }
}

/// A square lies in one plane at most, so a tap adds one row of weights and multiplies nothing.
#[inline(always)]
fn first_layer<S: Simd>(simd: S, model: &Model, mover: Colour, grid: &mut Grid) {
    let Grid { stride, blocks, ref squares, ref planes, ref mut cells, .. } = *grid;
    let by_tap = model.first.weights.as_chunks::<FIRST_ROWS>().0;
    let by_row = by_tap.as_chunks::<FIRST_KERNEL>().0;
    for (block, rows) in by_row.as_chunks::<FIRST_KERNEL>().0.iter().enumerate() {
        let bias = load(simd, &model.first.biases[block]);
        let turn = if mover == Colour::White { model.white_bias[block] } else { Lanes::default() };
        for &square in squares {
            let (corner, mut sum) = (square - FIRST_KERNEL / 2 * (stride + 1), bias);
            for (row, taps) in rows.iter().enumerate() {
                for (tap, &plane) in taps.iter().zip(&planes[corner + row * stride..][..taps.len()])
                {
                    sum += load(simd, &tap[usize::from(plane) % FIRST_ROWS]);
                }
            }
            cells[square * blocks + block] = rectified(simd, sum + load(simd, &turn));
        }
    }
}

/// From the grid's cells to its spare ones.
#[inline(always)]
fn residual_layer<S: Simd>(simd: S, convolution: &Convolution, grid: &mut Grid) {
    let Grid { stride, blocks, ref squares, ref cells, ref mut spare, .. } = *grid;
    // The squares under one row of taps lie side by side.
    let run = KERNEL * blocks;
    let by_input_block = convolution.weights.as_chunks::<LANES>().0;
    for (block, weights) in by_input_block.chunks_exact(KERNEL * run).enumerate() {
        for some in squares.chunks(GROUP) {
            // The last group is filled up by repeating a square.
            let mut group = [some[0]; GROUP];
            group.iter_mut().zip(some).for_each(|(place, &square)| *place = square);
            let mut sums = [load(simd, &convolution.biases[block]); GROUP];
            for row in 0..KERNEL {
                for (step, weights) in weights[row * run..][..run].iter().enumerate() {
                    let mut inputs = [&cells[0]; GROUP];
                    for (input, square) in inputs.iter_mut().zip(group) {
                        let left = square + row * stride - KERNEL / 2 * (stride + 1);
                        *input = &cells[left * blocks + step];
                    }
                    accumulate(simd, &mut sums, weights, inputs);
                }
            }
            for (square, sum) in group.into_iter().zip(sums) {
                let at = square * blocks + block;
                spare[at] = rectified(simd, sum + load(simd, &cells[at]));
            }
        }
    }
}

#[inline(always)]
fn accumulate<S: Simd>(
    simd: S,
    sums: &mut [f32x16<S>; GROUP],
    weights: &[Lanes; LANES],
    [a, b, c, d]: [&Lanes; GROUP],
) {
    for (channel, weights) in weights.iter().enumerate() {
        let weights = load(simd, weights);
        sums[0] += weights * a.0[channel];
        sums[1] += weights * b.0[channel];
        sums[2] += weights * c.0[channel];
        sums[3] += weights * d.0[channel];
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, &lanes.0)
}

/// Finite weights can still overflow, and only the precise maximum treats NaN alike everywhere.
#[inline(always)]
fn rectified<S: Simd>(simd: S, sum: f32x16<S>) -> Lanes {
    Lanes(sum.max_precise(f32x16::splat(simd, 0.0)).into())
}
