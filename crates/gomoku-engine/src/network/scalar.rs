//! The plain twin of the vector kernels: one number at a time.

use std::array::from_fn;

use bytemuck::cast;

use super::kernel::Arithmetic;
use super::layer::{Block, Layer, Pair, Quad, WEIGHT_SHIFT};

#[derive(Clone, Copy)]
pub struct Scalar;

impl Arithmetic for Scalar {
    type Lanes = Block;
    type Wide = [i16; 32];

    fn load(self, block: &Block) -> Block {
        *block
    }

    fn store(self, lanes: Block) -> Block {
        lanes
    }

    fn splat(self, value: i16) -> Block {
        [value; 16]
    }

    fn saturating_add(self, a: Block, b: Block) -> Block {
        from_fn(|i| a[i].saturating_add(b[i]))
    }

    fn max(self, a: Block, b: Block) -> Block {
        from_fn(|i| a[i].max(b[i]))
    }

    fn load_wide(self, pair: &Pair) -> [i16; 32] {
        cast(*pair)
    }

    fn store_wide(self, wide: [i16; 32]) -> Pair {
        cast(wide)
    }

    fn join(self, halves: [Block; 2]) -> [i16; 32] {
        cast(halves)
    }

    fn split(self, wide: [i16; 32]) -> [Block; 2] {
        cast(wide)
    }

    fn add(self, a: [i16; 32], b: [i16; 32]) -> [i16; 32] {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }

    fn sub(self, a: [i16; 32], b: [i16; 32]) -> [i16; 32] {
        from_fn(|i| a[i].wrapping_sub(b[i]))
    }

    fn mul(self, a: [i16; 32], b: [i16; 32]) -> [i16; 32] {
        from_fn(|i| a[i].wrapping_mul(b[i]))
    }

    fn mul_high(self, a: [i16; 32], b: [i16; 32]) -> [i16; 32] {
        from_fn(|i| ((i32::from(a[i]) * i32::from(b[i]) + (1 << 14)) >> 15) as i16)
    }

    fn clip(self, wide: [i16; 32], ceiling: i16) -> [i16; 32] {
        wide.map(|value| value.clamp(0, ceiling))
    }

    fn dot(self, a: [i16; 32], b: [i16; 32]) -> i32 {
        a.into_iter().zip(b).fold(0, |sum, (a, b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
    }

    fn dense<const OUT: usize, const N: usize>(
        self,
        layer: &Layer,
        first: usize,
        inputs: [&[Block]; N],
    ) -> [[Block; OUT]; N] {
        let output = |input: &[Block], block: usize| {
            let weights = layer.row(block).as_flattened().iter().map(|pair| pair.0.as_flattened());
            sums_of_products(weights, &layer.biases[block], input.as_flattened().as_chunks::<2>().0)
                .map(|sum| (sum >> WEIGHT_SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16)
        };
        inputs.map(|input| from_fn(|out| output(input, first + out)))
    }

    fn products<const PAIRS: usize, const N: usize>(
        self,
        weights: &[Pair; PAIRS],
        biases: &[i32; 16],
        inputs: [&[[i16; 2]; PAIRS]; N],
    ) -> [[i32; 16]; N] {
        inputs.map(|input| {
            sums_of_products(weights.iter().map(|pair| pair.0.as_flattened()), biases, input)
        })
    }

    fn byte_products<const QUADS: usize, const N: usize>(
        self,
        weights: &[Quad; QUADS],
        biases: &[i32; 16],
        inputs: [&[[u8; 4]; QUADS]; N],
    ) -> [[i32; 16]; N] {
        inputs.map(|input| {
            sums_of_products(weights.iter().map(|quad| quad.0.as_flattened()), biases, input)
        })
    }

    fn weigh(self, sums: &[i32; 16], weights: &[f32; 16]) -> [f32; 8] {
        let product = |i: usize| sums[i].max(0) as f32 * weights[i];
        from_fn(|i| product(i) + product(i + 8))
    }
}

/// `weights` holds, for each group of the input's values, the `GROUP` weights of every sum.
fn sums_of_products<'a, W: Copy + Into<i32> + 'a, I: Copy + Into<i32>, const GROUP: usize>(
    weights: impl Iterator<Item = &'a [W]>,
    biases: &[i32; 16],
    input: &[[I; GROUP]],
) -> [i32; 16] {
    let mut sums = *biases;
    for (weights, group) in weights.zip(input) {
        for (i, &weight) in weights.iter().enumerate() {
            let product = group[i % GROUP].into() * weight.into();
            sums[i / GROUP] = sums[i / GROUP].wrapping_add(product);
        }
    }
    sums
}
