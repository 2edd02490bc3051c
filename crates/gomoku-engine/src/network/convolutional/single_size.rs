//! Reads the earlier files, which were made for one board size. Their network is a residual one
//! with a single convolution in each block, and no feature but that White is to move.

use kifune_alphazero::network::{Block, Convolution, Dense, Kernel, Residual};
use kifune_files::tensors::{Fault, Tensors};
use kifune_gomoku::{Colour, Rule};

use super::input::{FEATURES, role};
use super::{Model, VALUES};

pub const FORMAT: &str = "kifune-gomoku-convolutional";
/// The kinds of point, but for dead ones.
const PLANES: usize = 3;

pub fn convert(file: &Tensors) -> Result<Model, Fault> {
    let width = file.rows("white_bias").unwrap_or(1).max(1);
    let convolution = |layer: usize, kernel: Kernel, inputs: usize| {
        let (name, taps) = (format!("convolutions.{layer}"), kernel.taps());
        let shape = [width, inputs, taps.isqrt(), taps.isqrt()];
        let stored = file.floats(&format!("{name}.weight"), &shape)?;
        let by_tap = stored.chunks(inputs * taps).flat_map(|filter| {
            (0..taps).flat_map(move |tap| filter[tap..].iter().step_by(taps).copied())
        });
        let biases = file.floats(&format!("{name}.bias"), &[width])?;
        Ok::<_, Fault>(Convolution::new(kernel, &by_tap.collect::<Vec<_>>(), &biases))
    };
    let first = convolution(0, Kernel::Square5, PLANES)?;
    let is_there = |layer: &usize| file.rows(&format!("convolutions.{layer}.bias")).is_some();
    let blocks = (1..).take_while(is_there).map(|layer| {
        let outer = convolution(layer, Kernel::Square3, width)?;
        Ok(Block { inner: None, outer })
    });
    let layers = Residual {
        blocks: blocks.collect::<Result<_, Fault>>()?,
        first,
        policy: file.floats("policy.weight", &[1, width, 1, 1])?,
        hidden: Dense::read(file, "value_hidden", width, 2 * width)?,
        value: Dense::read(file, "value_output", VALUES, width)?,
    };
    let white_bias = file.floats("white_bias", &[width])?;
    let mut features = vec![0.0; FEATURES * width];
    for rule in Rule::ALL {
        features[role(rule, Colour::White) * width..][..width].copy_from_slice(&white_bias);
    }
    Model::new(file, layers, &features)
}
