//! A convolution in integers, so that every processor gives the same result.
//!
//! Most rectified inputs are zero, so each cell adds only its other inputs' weights to its
//! neighbours' sums. Inputs and weights are scaled to lengths whose product fits in 16 bits. Then
//! so does their dot product, and a vector holds twice as many sums as it would with 32 bits.

use fearless_simd::i16x32;
use fearless_simd::prelude::*;

use super::group::{GROUP, Group, Rounded, WHOLE, channels, channels_mut, scaled};

pub const ACTIVATION_UNIT: i16 = 256;
/// Rounding adds at most 4 to a length, and (128 + 4) × (244 + 4) fits in 16 bits.
const WEIGHT_LENGTH: f32 = 244.0;
/// The most and the least that weights are multiplied by.
const GAINS: (f32, f32) = (4096.0, 1.0);
/// The groups of sums that fit in the registers together.
const GROUPS_AT_ONCE: usize = if cfg!(target_family = "wasm") { 1 } else { 3 };
/// The spare cells between two rows of sums, which take what falls off the board.
const MARGIN: usize = 2;

/// The cells that a convolution reads. Its taps go row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// A cell and its six neighbours: a 3x3 square without its first and its last corner.
    Hexagon,
    Square3,
    Square5,
}

impl Kernel {
    /// For each row from the top, its first tap's step to the right, and its number of taps.
    const fn rows(self) -> &'static [(isize, usize)] {
        match self {
            Kernel::Hexagon => &[(0, 2), (-1, 3), (-1, 2)],
            Kernel::Square3 => &[(-1, 3); 3],
            Kernel::Square5 => &[(-2, 5); 5],
        }
    }

    pub fn taps(self) -> usize {
        self.rows().iter().map(|&(_, taps)| taps).sum()
    }
}

#[derive(Debug)]
pub struct Convolution {
    filters: usize,
    input_groups: usize,
    passes: Vec<Pass>,
    /// The least that a filter's weights were multiplied by.
    gain: f32,
    /// For each filter, that gain as a fraction of its own.
    evening: Vec<Group>,
    biases: Vec<Group>,
}

/// What one group of inputs adds to a few groups of sums that are neighbours in memory. Its weights
/// stay in the first cache while it goes over the board.
#[derive(Debug)]
struct Pass {
    input_group: usize,
    /// From an input's row to that of its sums.
    down: isize,
    /// In groups, from the start of the input's own column in that row.
    offset: isize,
    /// By input, and then by group of sums.
    weights: Vec<Group>,
}

/// The memory in which the convolutions on a board of one shape work.
pub(super) struct Workspace {
    rows: usize,
    columns: usize,
    rounded: Rounded,
    /// On the board they are zero between two convolutions.
    sums: Vec<Group>,
}

impl Workspace {
    /// For convolutions that write so many `groups`.
    pub fn new(rows: usize, columns: usize, groups: usize) -> Workspace {
        let sums = vec![Group::ZERO; (rows * (columns + MARGIN) + MARGIN) * groups];
        Workspace { rows, columns, rounded: Rounded::default(), sums }
    }

    fn first_cell(&self, row: usize) -> usize {
        row * (self.columns + MARGIN) + MARGIN
    }
}

impl Convolution {
    /// `weights` is `[filter, tap, input]`.
    pub fn new(kernel: Kernel, weights: &[f32], biases: &[f32]) -> Convolution {
        let (filters, groups) = (biases.len(), biases.len().div_ceil(GROUP));
        let inputs = weights.len() / filters / kernel.taps();
        let by_filter = || weights.chunks(kernel.taps() * inputs);
        let gains: Vec<_> = by_filter().map(|weights| gain_of(weights, inputs)).collect();
        let gain = gains.iter().fold(GAINS.0, |least, gain| gain.min(least));
        let grouped = |values: &mut dyn Iterator<Item = f32>| {
            let mut grouped = vec![Group::ZERO; groups];
            let slots = channels_mut(&mut grouped).iter_mut();
            slots.zip(values).for_each(|(slot, value)| *slot = value.round() as i16);
            grouped
        };
        let weights_of = |tap: usize, input: usize| {
            let filters = by_filter().zip(&gains).take(if input < inputs { filters } else { 0 });
            grouped(&mut filters.map(|(weights, gain)| weights[tap * inputs + input] * gain))
        };
        let (mut passes, mut first_tap) = (Vec::new(), 0);
        for (row, &(right, taps)) in kernel.rows().iter().enumerate() {
            for input_group in 0..inputs.div_ceil(GROUP) {
                // The sums furthest to the left are those that read with the row's last tap.
                let of_input = |input| {
                    let taps = (first_tap..first_tap + taps).rev();
                    Vec::from_iter(taps.flat_map(|tap| weights_of(tap, input)))
                };
                let by_input = Vec::from_iter((input_group * GROUP..).take(GROUP).map(of_input));
                for start in (0..taps * groups).step_by(GROUPS_AT_ONCE) {
                    let parts = by_input.iter().map(|all| all[start..].iter().take(GROUPS_AT_ONCE));
                    passes.push(Pass {
                        input_group,
                        down: (kernel.rows().len() / 2) as isize - row as isize,
                        offset: start as isize - (right + taps as isize - 1) * groups as isize,
                        weights: parts.flatten().copied().collect(),
                    });
                }
            }
            first_tap += taps;
        }
        Convolution {
            filters,
            input_groups: inputs.div_ceil(GROUP),
            passes,
            gain,
            evening: grouped(&mut gains.iter().map(|own| WHOLE * gain / own)),
            biases: grouped(&mut biases.iter().map(|bias| bias * f32::from(ACTIVATION_UNIT))),
        }
    }

    pub fn filters(&self) -> usize {
        self.filters
    }

    /// The groups of each cell that it writes: its filters, and zeros after them.
    pub(super) fn groups(&self) -> usize {
        self.biases.len()
    }

    pub(super) fn input_groups(&self) -> usize {
        self.input_groups
    }

    pub(super) fn bytes(&self) -> usize {
        self.passes.iter().map(|pass| size_of_val(&pass.weights[..])).sum()
    }

    /// Rectifies the convolution of `input`, after adding it to `output` if `adds`. Both go cell by
    /// cell, and no input is negative.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(
        &self,
        simd: S,
        space: &mut Workspace,
        input: &[Group],
        output: &mut [Group],
        adds: bool,
    ) {
        space.rounded.set(simd, input, self.gain);
        for pass in &self.passes {
            match pass.weights.len() / GROUP {
                1 => self.add_pass::<S, 1>(simd, space, pass),
                2 => self.add_pass::<S, 2>(simd, space, pass),
                _ => self.add_pass::<S, GROUPS_AT_ONCE>(simd, space, pass),
            }
        }
        let (groups, zero) = (self.groups(), i16x32::splat(simd, 0));
        for (row, output) in output.chunks_mut(space.columns * groups).enumerate() {
            let first = space.first_cell(row) * groups;
            let sums = &mut space.sums[first..][..output.len()];
            let filters = self.evening.iter().zip(&self.biases).cycle();
            for ((output, sums), (evening, biases)) in output.iter_mut().zip(sums).zip(filters) {
                let (values, evening, biases) =
                    (sums.load(simd), evening.load(simd), biases.load(simd));
                let before = if adds { output.load(simd) } else { [zero; 2] };
                let low = scaled(simd, values[0], evening[0]).saturating_add(biases[0]);
                let high = scaled(simd, values[1], evening[1]).saturating_add(biases[1]);
                let [low, high] = [low.saturating_add(before[0]), high.saturating_add(before[1])];
                (*output, *sums) = (Group::of([low.max(zero), high.max(zero)]), Group::ZERO);
            }
        }
    }

    #[inline(always)]
    fn add_pass<S: Simd, const N: usize>(&self, simd: S, space: &mut Workspace, pass: &Pass) {
        let weights: &[[Group; N]; GROUP] =
            pass.weights.as_chunks().0.first_chunk().expect("weights for each input");
        let (groups, full_mask) = (self.groups(), std::hint::black_box(u64::MAX));
        for row in 0..space.rows {
            let target_row = row.wrapping_add_signed(pass.down);
            if target_row >= space.rows {
                continue;
            }
            let first = (space.first_cell(target_row) * groups).wrapping_add_signed(pass.offset);
            for column in 0..space.columns {
                let at = (row * space.columns + column) * self.input_groups + pass.input_group;
                let inputs = &channels(&space.rounded.groups[at..=at])[..GROUP];
                let mut products = [[i16x32::splat(simd, 0); 2]; N];
                let mut mask = space.rounded.masks[at];
                'inputs: while mask != 0 {
                    let input = mask.trailing_zeros() as usize;
                    mask &= mask - 1;
                    let value = i16x32::splat(simd, inputs[input]);
                    for (products, weights) in products.iter_mut().zip(&weights[input]) {
                        products[0] += value * i16x32::load_array_ref(simd, &weights.0[0]);
                        // This is never taken. Without it V8 does all the loads first, and then
                        // has no register left for one of the sums.
                        if cfg!(target_family = "wasm") && mask == full_mask {
                            break 'inputs;
                        }
                        products[1] += value * i16x32::load_array_ref(simd, &weights.0[1]);
                    }
                }
                let restorer = i16x32::splat(simd, space.rounded.restorers[at]);
                let sums = &mut space.sums[first + column * groups..][..N];
                for (sums, [low, high]) in sums.iter_mut().zip(products) {
                    let before = sums.load(simd);
                    *sums = Group::of([
                        before[0].saturating_add(scaled(simd, low, restorer)),
                        before[1].saturating_add(scaled(simd, high, restorer)),
                    ]);
                }
            }
        }
    }
}

/// What brings the longest of a filter's groups of weights to [`WEIGHT_LENGTH`]. No input is
/// negative, so the weights of each sign count apart.
fn gain_of(weights: &[f32], inputs: usize) -> f32 {
    let squares = |group: &[f32], sign: f32| {
        group.iter().map(|weight| (weight * sign).max(0.0)).map(|part| part * part).sum::<f32>()
    };
    let groups = weights.chunks(inputs).flat_map(|tap| tap.chunks(GROUP));
    let most =
        groups.map(|group| squares(group, 1.0).max(squares(group, -1.0))).fold(0.0, f32::max);
    (WEIGHT_LENGTH / most.sqrt()).clamp(GAINS.1, GAINS.0)
}

#[cfg(test)]
mod tests;
