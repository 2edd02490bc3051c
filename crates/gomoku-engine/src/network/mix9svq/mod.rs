//! The mix9svq networks that the Rapfi project publishes. `docs/network.md` describes the layers.

mod accumulator;
mod codebook;
mod dense;
mod evaluator;
mod file;
mod heads;
mod shape;
#[cfg(test)]
pub mod tests;

use kifune_gomoku::{Rule, Size};

use super::layer::{Pair, Quad};
use accumulator::Spread;
use codebook::{Channels, Codebook};
use dense::Dense;
pub use evaluator::Evaluator;
pub use file::is_compressed;

const CHANNELS: usize = 64;
/// The first channels of a cell also hear its eight neighbours.
const SPREAD: usize = 32;
const CODES: usize = 1 << 16;
const SHAPES: usize = 442_503;

const FREESTYLE: u32 = 1;
const STANDARD: u32 = 2;
const RENJU: u32 = 4;

/// Three layers, of which the first two multiply each other.
struct GatedBlock {
    gate: Box<Dense<Quad, 16, 8>>,
    signal: Box<Dense<Quad, 16, 8>>,
    output: Box<Dense<Pair, 32, 4>>,
}

pub struct Model {
    pub checksum: u32,
    rules: u32,
    /// Bit n - 1 stands for side n.
    sizes: u32,
    codebooks: [Codebook; 2],
    taps: [Spread; 9],
    tap_biases: [i16; SPREAD],
    policy_hidden: Box<Dense<Quad, 16, 4>>,
    /// Its outputs are the weights of a layer from 32 to 16, in the order that
    /// `Arithmetic::products` reads them, and then that layer's biases.
    policy_maker: Box<Dense<Quad, 16, 33>>,
    corner: GatedBlock,
    edge: GatedBlock,
    centre: GatedBlock,
    quadrant: GatedBlock,
    value_first: Box<Dense<Quad, 80, 4>>,
    value_second: Box<Dense<Quad, 16, 4>>,
    value_output: Box<Dense<Quad, 16, 1>>,
    policy_output: [f32; 16],
    policy_bias: f32,
}

impl Model {
    /// The layers add a few percent.
    pub const BYTES: usize = 2 * Codebook::BYTES;

    pub fn serves(&self, rule: Rule, size: Size) -> bool {
        let bit = match rule {
            Rule::Freestyle => FREESTYLE,
            Rule::Standard => STANDARD,
            Rule::Renju => RENJU,
            Rule::Caro5 | Rule::Caro6 => 0,
        };
        self.rules & bit != 0 && self.sizes >> (size.get() - 1) & 1 != 0
    }

    pub fn is_for_renju_alone(&self) -> bool {
        self.rules == RENJU
    }
}
