//! A float network in the AlphaGo style, for one board size. `docs/network.md` has its layers.

mod evaluator;
mod grid;
mod scalar;
#[cfg(test)]
pub mod tests;
mod vector;

use kifune_files::tensors::{Fault, Tensors};
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{ByColour, Colour, Size};

pub use evaluator::Evaluator;

pub const FORMAT: &str = "kifune-gomoku-convolutional";
/// The mover's stones, the opponent's, and the empty points.
pub const PLANES: usize = 3;
const FIRST_KERNEL: usize = 5;
const KERNEL: usize = 3;
/// A row of weights for each plane, and one of zeros for a square that is in none.
const FIRST_ROWS: usize = PLANES + 1;
/// Filters are computed in blocks of this many.
const LANES: usize = 16;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Lanes([f32; LANES]);

struct Convolution {
    side: usize,
    /// For each tap: one for each input, and then zeros.
    rows: usize,
    /// By block of filters, tap, and row.
    weights: Vec<Lanes>,
    biases: Vec<Lanes>,
}

struct Linear {
    /// One row for each output.
    weights: Vec<f32>,
    biases: Vec<f32>,
}

pub struct Model {
    pub size: Size,
    width: usize,
    first: Convolution,
    others: Vec<Convolution>,
    /// Added to the first convolution when White is to move.
    white_bias: Vec<Lanes>,
    policy: Vec<f32>,
    /// Row by row.
    point_biases: Vec<f32>,
    value_hidden: Linear,
    value_output: Linear,
}

impl Model {
    pub fn read(file: &Tensors) -> Result<Model, Fault> {
        let floats = |name: &str, shape: &[usize]| file.floats(name, shape);
        // A missing or absurd measure is reported by the tensor that then fails to fit.
        let width = file.rows("white_bias").unwrap_or(1).max(1);
        let side = file.rows("point_biases").and_then(|side| Size::new(side).ok());
        let size = side.unwrap_or(Size::STANDARD);
        let is_there = |layer: &usize| file.rows(&format!("convolutions.{layer}.bias")).is_some();
        let convolution = |layer: usize| {
            let (side, inputs, rows) = match layer {
                0 => (FIRST_KERNEL, PLANES, FIRST_ROWS),
                _ => (KERNEL, width, width.next_multiple_of(LANES)),
            };
            let weights =
                floats(&format!("convolutions.{layer}.weight"), &[width, inputs, side, side])?;
            let biases = floats(&format!("convolutions.{layer}.bias"), &[width])?;
            Ok::<_, Fault>(Convolution::new(side, inputs, rows, &weights, &biases))
        };
        let linear = |name: &str, outputs: usize, inputs: usize| {
            let weights = floats(&format!("{name}.weight"), &[outputs, inputs])?;
            Ok::<_, Fault>(Linear { weights, biases: floats(&format!("{name}.bias"), &[outputs])? })
        };
        let depth = 1 + (1..).take_while(is_there).count();
        Ok(Model {
            size,
            width,
            first: convolution(0)?,
            others: (1..depth).map(convolution).collect::<Result<_, _>>()?,
            white_bias: in_lanes(&floats("white_bias", &[width])?),
            policy: floats("policy.weight", &[1, width, 1, 1])?,
            point_biases: floats("point_biases", &[size.get(), size.get()])?,
            value_hidden: linear("value_hidden", width, 2 * width)?,
            value_output: linear("value_output", 2, width)?,
        })
    }

    pub fn bytes(&self) -> usize {
        self.others.iter().chain([&self.first]).map(|layer| size_of_val(&layer.weights[..])).sum()
    }
}

/// The plane that each point belongs to, row by row. A dead point has none.
pub fn planes(board: &Board) -> impl Iterator<Item = Option<usize>> {
    let mut stones = ByColour::from_fn(|colour| board.first_stones(colour));
    let mut colour: Colour = board.to_move();
    for ply in (0..board.ply()).rev() {
        colour = !colour;
        stones[colour].insert(board.move_at(ply));
    }
    let sets = [stones[board.to_move()], stones[!board.to_move()], *board.empty_points()];
    board.size().points().map(move |point| sets.iter().position(|set| set.contains(point)))
}

impl Convolution {
    /// `weights` is in PyTorch's order: by output, input and tap.
    fn new(
        side: usize,
        inputs: usize,
        rows: usize,
        weights: &[f32],
        biases: &[f32],
    ) -> Convolution {
        let (taps, biases) = (side * side, in_lanes(biases));
        let mut lanes = vec![Lanes::default(); biases.len() * taps * rows];
        for (i, &weight) in weights.iter().enumerate() {
            let (output, input, tap) = (i / taps / inputs, i / taps % inputs, i % taps);
            lanes[(output / LANES * taps + tap) * rows + input].0[output % LANES] = weight;
        }
        Convolution { side, rows, weights: lanes, biases }
    }
}

impl Linear {
    fn apply(&self, input: &[f32]) -> impl Iterator<Item = f32> {
        let rows = self.weights.chunks(input.len()).zip(&self.biases);
        rows.map(|(row, bias)| bias + dot(row, input))
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn in_lanes(values: &[f32]) -> Vec<Lanes> {
    let mut lanes = vec![Lanes::default(); values.len().div_ceil(LANES)];
    bytemuck::cast_slice_mut::<_, f32>(&mut lanes)[..values.len()].copy_from_slice(values);
    lanes
}
