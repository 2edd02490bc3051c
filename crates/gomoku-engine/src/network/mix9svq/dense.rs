//! The dense layers of a mix9svq network.

use bytemuck::{Pod, Zeroable};

use crate::network::kernel::Arithmetic;
use crate::network::layer::{Pair, Quad};

/// The weights that four bytes of input have in sixteen sums.
pub trait Group: Pod {
    type Input: Pod;
    const INPUTS: usize = 4 / size_of::<Self::Input>();

    fn set(&mut self, sum: usize, input: usize, weight: i8);

    fn products<A: Arithmetic, const GROUPS: usize, const IN: usize, const N: usize>(
        math: A,
        weights: &[Self; GROUPS],
        biases: &[i32; 16],
        inputs: &[[Self::Input; IN]; N],
    ) -> [[i32; 16]; N];
}

/// For inputs from 0 to 127.
impl Group for Quad {
    type Input = u8;

    fn set(&mut self, sum: usize, input: usize, weight: i8) {
        self.0[sum][input] = weight;
    }

    #[inline(always)]
    fn products<A: Arithmetic, const GROUPS: usize, const IN: usize, const N: usize>(
        math: A,
        weights: &[Quad; GROUPS],
        biases: &[i32; 16],
        inputs: &[[u8; IN]; N],
    ) -> [[i32; 16]; N] {
        math.byte_products(weights, biases, grouped(inputs))
    }
}

/// For inputs with a sign.
impl Group for Pair {
    type Input = i16;

    fn set(&mut self, sum: usize, input: usize, weight: i8) {
        self.0.as_flattened_mut()[2 * sum + input] = weight.into();
    }

    #[inline(always)]
    fn products<A: Arithmetic, const GROUPS: usize, const IN: usize, const N: usize>(
        math: A,
        weights: &[Pair; GROUPS],
        biases: &[i32; 16],
        inputs: &[[i16; IN]; N],
    ) -> [[i32; 16]; N] {
        math.products(weights, biases, grouped(inputs))
    }
}

#[inline(always)]
fn grouped<I: Pod, G: Pod, const N: usize>(inputs: &[I; N]) -> [&G; N] {
    // Groups are broadcast from memory far faster than the compiler picks them out of registers.
    let inputs = std::hint::black_box(inputs);
    let mut groups = [bytemuck::cast_ref(&inputs[0]); N];
    for (groups, input) in groups.iter_mut().zip(inputs) {
        *groups = bytemuck::cast_ref(input);
    }
    groups
}

/// From `GROUPS` groups of inputs to `16 * BLOCKS` outputs.
#[derive(Zeroable)]
pub struct Dense<G, const GROUPS: usize, const BLOCKS: usize> {
    weights: [[G; GROUPS]; BLOCKS],
    biases: [[i32; 16]; BLOCKS],
}

impl<G: Group, const GROUPS: usize, const BLOCKS: usize> Dense<G, GROUPS, BLOCKS> {
    pub const INPUTS: usize = GROUPS * G::INPUTS;

    pub fn set_output(&mut self, output: usize, weights: &[u8], bias: i32) {
        let (block, lane) = (output / 16, output % 16);
        self.biases[block][lane] = bias;
        for (input, &weight) in weights.iter().enumerate() {
            let group = &mut self.weights[block][input / G::INPUTS];
            group.set(lane, input % G::INPUTS, weight.cast_signed());
        }
    }

    /// The sums of one block of outputs, for each of `N` inputs.
    #[inline(always)]
    pub fn block<A: Arithmetic, const IN: usize, const N: usize>(
        &self,
        math: A,
        block: usize,
        inputs: &[[G::Input; IN]; N],
    ) -> [[i32; 16]; N] {
        G::products(math, &self.weights[block], &self.biases[block], inputs)
    }

    /// All outputs in 128ths, clamped to `least..=127`. A negative one is its two's complement.
    #[inline(always)]
    pub fn apply<A: Arithmetic, const IN: usize, const OUT: usize, const N: usize>(
        &self,
        math: A,
        inputs: &[[G::Input; IN]; N],
        least: i8,
    ) -> [[u8; OUT]; N] {
        let mut outputs = [[0; OUT]; N];
        for block in 0..BLOCKS {
            for (output, sums) in outputs.iter_mut().zip(self.block(math, block, inputs)) {
                for (value, sum) in output[16 * block..][..16].iter_mut().zip(sums) {
                    *value = (sum >> 7).clamp(least.into(), 127) as u8;
                }
            }
        }
        outputs
    }
}
