//! The network's weights and their fixed-point units.

use kifune_gomoku::patterns::Threat;

use super::features::{LINE_FEATURES, SITUATIONS};

/// The integer that stands for an activation of 1.
pub const ACTIVATION_UNIT: i32 = 256;
/// A weight of 1 is two to this power.
pub const WEIGHT_SHIFT: u32 = 12;
/// Small enough that the 64 cells of the largest region sum within an `i16`.
pub const CELL_CEILING: i16 = 511;

/// The unit of all arithmetic: one AVX2 register.
pub type Block = [i16; 16];

/// Two blocks in one cache line. A line or a sum of cells holds Black's view, then White's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Pair(pub [Block; 2]);

/// A dense layer from `IN` blocks to `OUT` blocks.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Layer<const IN: usize, const OUT: usize> {
    /// By input block, pair of inputs, output block, output, and input within the pair: the order
    /// that a pairwise dot product reads.
    pub weights: [[[[[i16; 2]; 16]; OUT]; 8]; IN],
    pub biases: [[i32; 16]; OUT],
}

impl<const IN: usize, const OUT: usize> Layer<IN, OUT> {
    /// `weights` has one row for each output.
    pub fn new(weights: &[i16], biases: &[i32]) -> Self {
        let mut layer = Layer { weights: [[[[[0; 2]; 16]; OUT]; 8]; IN], biases: [[0; 16]; OUT] };
        for (output, row) in weights.chunks(16 * IN).enumerate() {
            let (block, lane) = (output / 16, output % 16);
            layer.biases[block][lane] = biases[output];
            for (input, &weight) in row.iter().enumerate() {
                layer.weights[input / 16][input % 16 / 2][block][lane][input % 2] = weight;
            }
        }
        layer
    }
}

pub struct Weights {
    pub line_features: Box<[[Block; 4]; LINE_FEATURES]>,
    pub line_hidden: Layer<4, 4>,
    pub line_view: Layer<4, 1>,
    pub local: Layer<2, 1>,
    pub situations: Box<[[Block; 2]; SITUATIONS]>,
    pub first: Layer<4, 2>,
    pub second: Layer<2, 2>,
    /// Only the first two outputs are used: the advantage and the draw logit.
    pub value: Layer<2, 1>,
    pub query: Layer<2, 2>,
    /// By the mover's threat on the point, then the opponent's.
    pub threat_logits: Box<[i16; Threat::COUNT * Threat::COUNT]>,
}
