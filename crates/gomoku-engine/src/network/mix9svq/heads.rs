//! From region sums to the outcome logits and the policy.

use super::accumulator::Regions;
use super::dense::Group;
use super::{CHANNELS, GatedBlock, Model, SPREAD};
use crate::network::features::REGIONS;
use crate::network::kernel::Arithmetic;
use crate::network::layer::Pair;

/// From 0 to 127.
type Vector = [u8; CHANNELS];

/// The integer that stands for an outcome logit of 1.
pub const LOGIT_UNIT: f64 = 16_384.0;

/// The logits of a win, a loss and a draw.
#[inline(always)]
pub fn outcome<A: Arithmetic>(math: A, model: &Model, regions: &Regions) -> [i32; 3] {
    let mut ninths = [[0; CHANNELS]; REGIONS];
    for (ninth, sums) in ninths.iter_mut().zip(&regions.0) {
        *ninth = quantised(sums, 5);
    }
    let [a, b, c, d, e, f, g, h, i] = ninths;
    let [a, c, g, i] = model.corner.apply(math, &[a, c, g, i]);
    let [b, d, f, h] = model.edge.apply(math, &[b, d, f, h]);
    let [e] = model.centre.apply(math, &[e]);
    let rows = [mean(&a, &b), mean(&b, &c), mean(&d, &e), mean(&e, &f), mean(&g, &h), mean(&h, &i)];
    let mut quadrants = [[0; CHANNELS]; 4];
    for (n, quadrant) in quadrants.iter_mut().enumerate() {
        *quadrant = mean(&rows[n], &rows[n + 2]);
    }
    let [p, q, r, s] = model.quadrant.apply(math, &quadrants);
    let joined: [u8; 5 * CHANNELS] = bytemuck::cast([whole_board(regions), p, q, r, s]);
    let first: [Vector; 1] = model.value_first.apply(math, &[joined], 0);
    let second: [Vector; 1] = model.value_second.apply(math, &first, 0);
    let [[win, loss, draw, ..]] = model.value_output.block(math, 0, &second);
    [win, loss, draw]
}

/// The layer that rates cells in one position.
pub struct Policy {
    weights: [Pair; SPREAD / 2],
    biases: [i32; 16],
}

impl Policy {
    #[inline(always)]
    pub fn new<A: Arithmetic>(math: A, model: &Model, regions: &Regions) -> Policy {
        let hidden: [Vector; 1] = model.policy_hidden.apply(math, &[whole_board(regions)], 0);
        let mut weights = [Pair::default(); SPREAD / 2];
        for block in 0..SPREAD {
            let [sums] = model.policy_maker.block(math, block, &hidden);
            for (weight, sum) in weights[block / 2].0[block % 2].iter_mut().zip(sums) {
                *weight = sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            }
        }
        let [mut biases] = model.policy_maker.block(math, SPREAD, &hidden);
        biases.iter_mut().for_each(|bias| *bias = bias.wrapping_mul(128));
        Policy { weights, biases }
    }

    #[inline(always)]
    pub fn logits<A: Arithmetic, const N: usize>(
        &self,
        math: A,
        model: &Model,
        cells: [&[i16; SPREAD]; N],
    ) -> [f32; N] {
        let mut rectified = [[0; SPREAD]; N];
        for (rectified, cell) in rectified.iter_mut().zip(cells) {
            (0..SPREAD).for_each(|i| rectified[i] = cell[i].max(0));
        }
        let mut logits = [0.0; N];
        for (logit, sums) in
            logits.iter_mut().zip(Pair::products(math, &self.weights, &self.biases, &rectified))
        {
            let [a, b, c, d, e, f, g, h] = math.weigh(&sums, &model.policy_output);
            *logit = ((a + e) + (c + g)) + ((b + f) + (d + h)) + model.policy_bias;
        }
        logits
    }
}

impl GatedBlock {
    #[inline(always)]
    fn apply<A: Arithmetic, const N: usize>(&self, math: A, inputs: &[Vector; N]) -> [Vector; N] {
        let gates: [[u8; 2 * CHANNELS]; N] = self.gate.apply(math, inputs, 0);
        let signals: [[u8; 2 * CHANNELS]; N] = self.signal.apply(math, inputs, -128);
        let mut products = [[0; CHANNELS]; N];
        for ((products, gate), signal) in products.iter_mut().zip(&gates).zip(&signals) {
            for (i, product) in products.iter_mut().enumerate() {
                let term = |j: usize| i32::from(gate[j]) * i32::from(signal[j].cast_signed());
                *product = ((term(2 * i) + term(2 * i + 1)) >> 7).clamp(-128, 127) as i16;
            }
        }
        self.output.apply(math, &products, 0)
    }
}

#[inline(always)]
fn whole_board(regions: &Regions) -> Vector {
    let mut total = [0; CHANNELS];
    for region in &regions.0[..REGIONS] {
        (0..CHANNELS).for_each(|i| total[i] += region[i]);
    }
    quantised(&total, 8)
}

#[inline(always)]
fn quantised(sums: &[i32; CHANNELS], shift: u32) -> Vector {
    let mut vector = [0; CHANNELS];
    (0..CHANNELS).for_each(|i| vector[i] = (sums[i] >> shift).clamp(0, 127) as u8);
    vector
}

#[inline(always)]
fn mean(a: &Vector, b: &Vector) -> Vector {
    let mut mean = [0; CHANNELS];
    (0..CHANNELS).for_each(|i| mean[i] = (a[i] + b[i] + 1) >> 1);
    mean
}
