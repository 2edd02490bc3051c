//! The dense layers of a mix9svq network.

use crate::network::kernel::Arithmetic;
use crate::network::layer::{Pair, Widen};

/// The weights stay bytes until they are used, so that all the layers fit the cache. Without VNNI,
/// multiplying them as bytes would save no multiplication.
#[derive(bytemuck::Zeroable)]
#[repr(align(32))]
struct BytePair([i8; 32]);

impl Widen for BytePair {
    #[inline(always)]
    fn widen(&self) -> Pair {
        let mut wide = Pair::default();
        for (wide, &byte) in wide.0.as_flattened_mut().iter_mut().zip(&self.0) {
            *wide = byte.into();
        }
        wide
    }
}

/// From `2 * PAIRS` inputs to `16 * BLOCKS` outputs.
#[derive(bytemuck::Zeroable)]
pub struct Dense<const PAIRS: usize, const BLOCKS: usize> {
    weights: [[BytePair; PAIRS]; BLOCKS],
    biases: [[i32; 16]; BLOCKS],
}

impl<const PAIRS: usize, const BLOCKS: usize> Dense<PAIRS, BLOCKS> {
    pub fn set_output(&mut self, output: usize, weights: &[u8], bias: i32) {
        let (block, lane) = (output / 16, output % 16);
        self.biases[block][lane] = bias;
        for (input, &weight) in weights.iter().enumerate() {
            let pair = &mut self.weights[block][input / 2].0;
            pair[2 * lane + input % 2] = weight.cast_signed();
        }
    }

    /// The sums of one block of outputs, for each of `N` inputs.
    #[inline(always)]
    pub fn block<A: Arithmetic, const IN: usize, const N: usize>(
        &self,
        math: A,
        block: usize,
        inputs: &[[i16; IN]; N],
    ) -> [[i32; 16]; N] {
        let mut pairs: [&[[i16; 2]; PAIRS]; N] = [bytemuck::cast_ref(&inputs[0]); N];
        for (pairs, input) in pairs.iter_mut().zip(inputs) {
            *pairs = bytemuck::cast_ref(input);
        }
        math.products(&self.weights[block], &self.biases[block], pairs)
    }

    /// All outputs in 128ths, clamped to `least..=127`.
    #[inline(always)]
    pub fn apply<A: Arithmetic, const IN: usize, const OUT: usize, const N: usize>(
        &self,
        math: A,
        inputs: &[[i16; IN]; N],
        least: i32,
    ) -> [[i16; OUT]; N] {
        let mut outputs = [[0; OUT]; N];
        for block in 0..BLOCKS {
            for (output, sums) in outputs.iter_mut().zip(self.block(math, block, inputs)) {
                for (value, sum) in output[16 * block..][..16].iter_mut().zip(sums) {
                    *value = (sum >> 7).clamp(least, 127) as i16;
                }
            }
        }
        outputs
    }
}
