//! Dense layers, and the fixed-point units of the integer networks.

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

/// The weights of four inputs in each of sixteen sums.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Quad(pub [[i8; 4]; 16]);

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
