//! A residual network for a board of any size: a trunk in integers, and heads in floats that are
//! added in a fixed order, so that every processor gives the same result.

mod activations;
mod convolution;
mod group;
pub mod high_product;

use kifune_files::tensors::{Fault, Tensors};

pub use activations::Activations;
pub use convolution::{ACTIVATION_UNIT, Convolution, Kernel};

pub struct Residual {
    pub first: Convolution,
    pub blocks: Vec<Block>,
    /// One weight for each filter.
    pub policy: Vec<f32>,
    /// Reads the mean and the maximum of each filter.
    pub hidden: Dense,
    pub value: Dense,
}

/// Adds one convolution, or two with a rectifier between them, to the trunk.
pub struct Block {
    pub inner: Option<Convolution>,
    pub outer: Convolution,
}

pub struct Dense {
    /// One row for each output.
    weights: Vec<f32>,
    biases: Vec<f32>,
}

impl Residual {
    /// Reads the heads, with so many `values`, and has `convolution` read each layer of the blocks
    /// by its name. The file decides how many there are.
    pub fn read(
        file: &Tensors,
        first: Convolution,
        values: usize,
        convolution: impl Fn(&str) -> Result<Convolution, Fault>,
    ) -> Result<Residual, Fault> {
        let width = first.filters();
        let name = |block: usize, layer: usize| format!("blocks.{block}.{layer}");
        let has = |block, layer| {
            let is_there = |part| file.rows(&format!("{}.{part}", name(block, layer))).is_some();
            is_there("weight") || is_there("bias")
        };
        let block = |number| {
            let first = convolution(&name(number, 0))?;
            Ok(match has(number, 1) {
                true => Block { inner: Some(first), outer: convolution(&name(number, 1))? },
                false => Block { inner: None, outer: first },
            })
        };
        let numbers = (0..).take_while(|&number| has(number, 0) || has(number, 1));
        Ok(Residual {
            first,
            blocks: numbers.map(block).collect::<Result<_, Fault>>()?,
            policy: file.floats("policy.weight", &[1, width])?,
            hidden: Dense::read(file, "hidden", width, 2 * width)?,
            value: Dense::read(file, "value", values, width)?,
        })
    }

    /// The memory that the trunk's weights take.
    pub fn bytes(&self) -> usize {
        let layers = self.blocks.iter().flat_map(|block| block.inner.iter().chain([&block.outer]));
        layers.chain([&self.first]).map(Convolution::bytes).sum()
    }
}

impl Dense {
    pub fn read(file: &Tensors, name: &str, outputs: usize, inputs: usize) -> Result<Dense, Fault> {
        let weights = file.floats(&format!("{name}.weight"), &[outputs, inputs])?;
        Ok(Dense { weights, biases: file.floats(&format!("{name}.bias"), &[outputs])? })
    }

    fn apply(&self, input: &[f32]) -> impl Iterator<Item = f32> {
        let rows = self.weights.chunks(input.len()).zip(&self.biases);
        rows.map(|(row, bias)| bias + dot(row, input))
    }
}

/// Eight sums run side by side, since one would wait for each addition.
fn dot<T: Copy + Into<f32>>(weights: &[f32], values: &[T]) -> f32 {
    let ((weights, last_weights), (values, last_values)) =
        (weights.as_chunks::<8>(), values.as_chunks::<8>());
    let mut sums = [0.0; 8];
    let mut add = |weights: &[f32], values: &[T]| {
        for ((sum, weight), &value) in sums.iter_mut().zip(weights).zip(values) {
            *sum += weight * value.into();
        }
    };
    weights.iter().zip(values).for_each(|(weights, values)| add(weights, values));
    add(last_weights, last_values);
    sums.iter().sum()
}
