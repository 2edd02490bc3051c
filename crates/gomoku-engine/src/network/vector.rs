//! The network's arithmetic on vector instructions.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i8x64, i16x16, i16x32, i32x8, i32x16};
use kifune_alphazero::network::high_product;

use super::byte_dot;
use super::kernel::Arithmetic;
use super::layer::{Block, Layer, Pair, Quad, WEIGHT_SHIFT};

#[derive(Clone, Copy)]
pub struct Vector<S>(pub S);

impl<S: Simd> Arithmetic for Vector<S> {
    type Lanes = i16x16<S>;
    type Wide = i16x32<S>;

    #[inline(always)]
    fn load(self, block: &Block) -> i16x16<S> {
        i16x16::load_array_ref(self.0, block)
    }

    #[inline(always)]
    fn store(self, lanes: i16x16<S>) -> Block {
        lanes.into()
    }

    #[inline(always)]
    fn splat(self, value: i16) -> i16x16<S> {
        i16x16::splat(self.0, value)
    }

    #[inline(always)]
    fn saturating_add(self, a: i16x16<S>, b: i16x16<S>) -> i16x16<S> {
        a.saturating_add(b)
    }

    #[inline(always)]
    fn max(self, a: i16x16<S>, b: i16x16<S>) -> i16x16<S> {
        a.max(b)
    }

    #[inline(always)]
    fn load_wide(self, pair: &Pair) -> i16x32<S> {
        i16x32::load_array_ref(self.0, bytemuck::cast_ref(pair))
    }

    #[inline(always)]
    fn store_wide(self, wide: i16x32<S>) -> Pair {
        bytemuck::cast(<[i16; 32]>::from(wide))
    }

    #[inline(always)]
    fn join(self, [low, high]: [i16x16<S>; 2]) -> i16x32<S> {
        low.combine(high)
    }

    #[inline(always)]
    fn split(self, wide: i16x32<S>) -> [i16x16<S>; 2] {
        wide.split().into()
    }

    #[inline(always)]
    fn add(self, a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
        a + b
    }

    #[inline(always)]
    fn sub(self, a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
        a - b
    }

    #[inline(always)]
    fn mul(self, a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
        a * b
    }

    #[inline(always)]
    fn mul_high(self, a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
        high_product::of(self.0, a, b)
    }

    #[inline(always)]
    fn clip(self, wide: i16x32<S>, ceiling: i16) -> i16x32<S> {
        wide.max(i16x32::splat(self.0, 0)).min(i16x32::splat(self.0, ceiling))
    }

    #[inline(always)]
    fn dot(self, a: i16x32<S>, b: i16x32<S>) -> i32 {
        a.pairwise_dot_product(b).reduce_sum()
    }

    #[inline(always)]
    fn dense<const OUT: usize, const N: usize>(
        self,
        layer: &Layer,
        first: usize,
        mut inputs: [&[Block]; N],
    ) -> [[i16x16<S>; OUT]; N] {
        if cfg!(target_family = "wasm") {
            let mut outputs = [[self.splat(0); OUT]; N];
            for out in 0..OUT {
                let blocks = match inputs[..] {
                    [input] => [self.dense_block(layer, first + out, input); N],
                    _ => self.dense_blocks(layer, first + out, inputs),
                };
                outputs.iter_mut().zip(blocks).for_each(|(outputs, block)| outputs[out] = block);
            }
            return outputs;
        }
        let mut rows = [layer.row(first); OUT];
        let mut biases = [i32x16::splat(self.0, 0); OUT];
        for out in 0..OUT {
            biases[out] = i32x16::load_array_ref(self.0, &layer.biases[first + out]);
            rows[out] = layer.row(first + out);
        }
        for input in &mut inputs {
            *input = &input[..layer.inputs()];
        }
        let mut sums = [biases; N];
        for block in 0..layer.inputs() {
            for pair in 0..8 {
                for (sums, input) in sums.iter_mut().zip(inputs) {
                    let values = bytemuck::cast(input[block].as_chunks::<2>().0[pair]);
                    let values: i16x32<S> = i32x16::splat(self.0, values).bitcast();
                    for (sum, row) in sums.iter_mut().zip(rows) {
                        *sum += values.pairwise_dot_product(self.load_wide(&row[block][pair]));
                    }
                }
            }
        }
        let mut outputs = [[self.splat(0); OUT]; N];
        for (output, &sum) in outputs.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
            let (low, high) = (sum >> WEIGHT_SHIFT).split();
            *output = low.saturating_narrow(high);
        }
        outputs
    }

    #[inline(always)]
    fn products<const PAIRS: usize, const N: usize>(
        self,
        weights: &[Pair; PAIRS],
        biases: &[i32; 16],
        inputs: [&[[i16; 2]; PAIRS]; N],
    ) -> [[i32; 16]; N] {
        let mut sums = [i32x16::load_array_ref(self.0, biases); N];
        for (i, weights) in weights.iter().enumerate() {
            let weights = self.load_wide(weights);
            for (sums, input) in sums.iter_mut().zip(inputs) {
                let pair: i16x32<S> = i32x16::splat(self.0, bytemuck::cast(input[i])).bitcast();
                *sums += pair.pairwise_dot_product(weights);
            }
        }
        arrays(sums)
    }

    #[inline(always)]
    fn byte_products<const QUADS: usize, const N: usize>(
        self,
        weights: &[Quad; QUADS],
        biases: &[i32; 16],
        inputs: [&[[u8; 4]; QUADS]; N],
    ) -> [[i32; 16]; N] {
        let mut sums = [i32x16::load_array_ref(self.0, biases); N];
        for (i, weights) in weights.iter().enumerate() {
            let weights = i8x64::load_array_ref(self.0, bytemuck::cast_ref(weights));
            for (sums, input) in sums.iter_mut().zip(inputs) {
                *sums = byte_dot::add(self.0, *sums, input[i], weights);
            }
        }
        arrays(sums)
    }

    #[inline(always)]
    fn weigh(self, sums: &[i32; 16], weights: &[f32; 16]) -> [f32; 8] {
        let rectified = i32x16::load_array_ref(self.0, sums).max(i32x16::splat(self.0, 0));
        let products = rectified.to_float::<f32x16<S>>() * f32x16::load_array_ref(self.0, weights);
        let (low, high) = products.split();
        (low + high).into()
    }
}

impl<S: Simd> Vector<S> {
    /// One output block of [`Arithmetic::dense`], in steps that fit in sixteen 128-bit registers.
    /// A browser does all of a step's loads first, and would spill those of a longer one.
    #[inline(always)]
    fn dense_block(self, layer: &Layer, block: usize, input: &[Block]) -> i16x16<S> {
        let weights = layer.row(block).as_flattened().as_chunks::<2>().0;
        let values: &[[[i16; 2]; 2]] = bytemuck::cast_slice(input);
        let mut sums = i32x16::load_array_ref(self.0, &layer.biases[block]);
        for (weights, values) in weights.iter().zip(values) {
            for (weights, &pair) in weights.iter().zip(values) {
                let pair: i16x32<S> = i32x16::splat(self.0, bytemuck::cast(pair)).bitcast();
                let weights = self.load_wide(weights);
                sums += pair.pairwise_dot_product(weights);
            }
        }
        let (low, high) = (sums >> WEIGHT_SHIFT).split();
        low.saturating_narrow(high)
    }

    /// The same for several inputs, which share the loads of the weights, half a block at a time.
    #[inline(always)]
    fn dense_blocks<const N: usize>(
        self,
        layer: &Layer,
        block: usize,
        inputs: [&[Block]; N],
    ) -> [i16x16<S>; N] {
        let weights = layer.row(block).as_flattened();
        let inputs =
            inputs.map(|input| &bytemuck::cast_slice::<_, [i16; 2]>(input)[..weights.len()]);
        let biases: &[[i32; 8]; 2] = bytemuck::cast_ref(&layer.biases[block]);
        let mut halves = [[i32x8::splat(self.0, 0); N]; 2];
        for half in 0..2 {
            let mut sums = [i32x8::load_array_ref(self.0, &biases[half]); N];
            for (i, weights) in weights.iter().enumerate() {
                let weights = self.load(&weights.0[half]);
                for (sums, input) in sums.iter_mut().zip(inputs) {
                    let pair: i16x16<S> = i32x8::splat(self.0, bytemuck::cast(input[i])).bitcast();
                    *sums += pair.pairwise_dot_product(weights);
                }
            }
            halves[half] = sums;
        }
        let (mut outputs, [low, high]) = ([self.splat(0); N], halves);
        for (output, (low, high)) in outputs.iter_mut().zip(low.into_iter().zip(high)) {
            *output = (low >> WEIGHT_SHIFT).saturating_narrow(high >> WEIGHT_SHIFT);
        }
        outputs
    }
}

#[inline(always)]
fn arrays<S: Simd, const N: usize>(sums: [i32x16<S>; N]) -> [[i32; 16]; N] {
    let mut arrays = [[0; 16]; N];
    for (array, sums) in arrays.iter_mut().zip(sums) {
        *array = sums.into();
    }
    arrays
}
