//! One thread's pass through the network.

use fearless_simd::{Level, dispatch};
use kifune_core::Colour;

use super::convolution::{ACTIVATION_UNIT, Grid};
use super::{Dense, Evaluation, INPUTS, Network, View};
use crate::board::{Board, Frame};

const LOWEST_LOGIT: f32 = -30.0;

pub struct Evaluator {
    network: Network,
    instructions: Level,
    /// The rows and columns that the layers below are laid out for.
    shape: (usize, usize),
    grid: Grid,
    input: Vec<i16>,
    trunk: Vec<i16>,
    inner: Vec<i16>,
}

impl Evaluator {
    pub fn new(network: Network) -> Evaluator {
        let [input, trunk, inner] = Default::default();
        let (instructions, grid) = (Level::new(), Grid::default());
        Evaluator { network, instructions, shape: (0, 0), grid, input, trunk, inner }
    }

    /// For a game that is not over.
    pub fn evaluate(&mut self, frame: &Frame, board: &Board, mover: Colour) -> Evaluation {
        let view = View::new(frame.size, mover);
        let mut kinds = vec![0; frame.size.area()];
        view.encode(frame, board, &mut kinds);
        self.run_trunk(view, &kinds);
        let logit = |cell| dot(&self.network.0.policy, self.activations(view.place(cell)));
        let mut policy: Vec<_> = board.empty_cells(frame).iter().map(|c| (c, logit(c))).collect();
        let highest = policy.iter().fold(f32::MIN, |highest, &(_, logit)| highest.max(logit));
        // The floor keeps every move possible, and absurd weights from making a NaN.
        policy.iter_mut().for_each(|(_, p)| *p = libm::expf((*p - highest).max(LOWEST_LOGIT)));
        let total: f32 = policy.iter().map(|&(_, weight)| weight).sum();
        policy.iter_mut().for_each(|(_, weight)| *weight /= total);
        Evaluation { win_rate: self.win_rate(), policy }
    }

    fn run_trunk(&mut self, view: View, kinds: &[u8]) {
        let Evaluator { network: Network(weights), shape, grid, input, trunk, inner, .. } = self;
        if *shape != (view.rows, view.columns) {
            (*shape, *grid) = ((view.rows, view.columns), Grid::new(view.rows, view.columns));
            *trunk = vec![0; grid.length * weights.width];
            inner.clone_from(trunk);
        }
        input.clear();
        input.resize(grid.length * INPUTS, 0);
        for (&cell, &kind) in grid.cells.iter().zip(kinds) {
            input[cell * INPUTS + usize::from(kind)] = ACTIVATION_UNIT;
        }
        dispatch!(self.instructions, simd => {
            weights.first.apply(simd, grid, input, trunk, false);
            for [first, second] in &weights.blocks {
                first.apply(simd, grid, trunk, inner, false);
                second.apply(simd, grid, inner, trunk, true);
            }
        });
    }

    fn channels(&self, place: usize) -> &[i16] {
        let width = self.network.0.width;
        &self.trunk[self.grid.cells[place] * width..][..width]
    }

    fn activations(&self, place: usize) -> impl Iterator<Item = f32> {
        self.channels(place).iter().map(|&value| f32::from(value) / f32::from(ACTIVATION_UNIT))
    }

    fn win_rate(&self) -> f32 {
        let (weights, area) = (&self.network.0, self.grid.cells.len());
        let (mut sums, mut peaks) = (vec![0; weights.width], vec![0; weights.width]);
        for place in 0..area {
            for ((sum, peak), &value) in sums.iter_mut().zip(&mut peaks).zip(self.channels(place)) {
                (*sum, *peak) = (*sum + i32::from(value), value.max(*peak));
            }
        }
        let means = sums.into_iter().map(|sum| sum as f32 / area as f32);
        let pooled = means.chain(peaks.into_iter().map(f32::from));
        let pooled: Vec<_> = pooled.map(|value| value / f32::from(ACTIVATION_UNIT)).collect();
        let hidden: Vec<_> = weights.hidden.apply(&pooled).map(|value| value.max(0.0)).collect();
        let logit: f32 = weights.value.apply(&hidden).sum();
        if logit.is_nan() { 0.5 } else { 1.0 / (1.0 + libm::expf(-logit)) }
    }
}

impl Dense {
    fn apply(&self, input: &[f32]) -> impl Iterator<Item = f32> {
        let rows = self.weights.chunks(input.len()).zip(&self.biases);
        rows.map(|(row, bias)| bias + dot(row, input.iter().copied()))
    }
}

fn dot(weights: &[f32], values: impl Iterator<Item = f32>) -> f32 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}
