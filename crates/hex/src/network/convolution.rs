//! A convolution over a cell and its six neighbours, in integers, so that every processor gives
//! the same result.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

/// As (row, column) steps. Neighbours in one row are neighbours in memory too.
pub const TAPS: [(isize, isize); 7] = [(-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0)];
/// The filters that are worked out together.
pub const GROUP: usize = 16;
pub const ACTIVATION_UNIT: i16 = 256;
/// Weights are in 4,096ths.
pub const WEIGHT_SHIFT: u32 = 12;
/// This many cells share each load of the weights. More would not fit in AVX2's registers.
const CELLS_AT_ONCE: usize = 4;

/// The weights of two neighbouring inputs, for each filter of a group.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Pairs([[i16; GROUP]; 2]);

#[derive(Debug)]
pub struct Convolution {
    inputs: usize,
    /// By group, tap and pair of inputs.
    weights: Vec<Pairs>,
    /// With the half that rounds the sum.
    biases: Vec<i32>,
}

/// Where a board's cells lie in a layer: row by row, with a border that stays zero. One row's right
/// border is the next one's left.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub stride: usize,
    pub cells: Vec<usize>,
    pub length: usize,
}

impl Grid {
    pub fn new(rows: usize, columns: usize) -> Grid {
        let stride = columns + 1;
        let cells = (1..=rows).flat_map(|row| (1..=columns).map(move |c| row * stride + c));
        Grid { stride, cells: cells.collect(), length: (rows + 2) * stride + 1 }
    }
}

impl Convolution {
    /// `weights` is `[filter, tap, input]`. The inputs are even, and the filters whole groups.
    pub fn new(weights: &[i16], biases: &[i32], inputs: usize) -> Convolution {
        let pairs = TAPS.len() * inputs / 2;
        let mut packed = vec![Pairs::default(); biases.len() / GROUP * pairs];
        for (filter, row) in weights.chunks(2 * pairs).enumerate() {
            for (pair, values) in row.chunks(2).enumerate() {
                let lanes = packed[filter / GROUP * pairs + pair].0.as_flattened_mut();
                lanes[2 * (filter % GROUP)..][..2].copy_from_slice(values);
            }
        }
        let biases = biases.iter().map(|bias| bias.wrapping_add(1 << (WEIGHT_SHIFT - 1))).collect();
        Convolution { inputs, weights: packed, biases }
    }

    /// Rectifies the convolution of `input`, after adding it to `output` if `adds`.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        input: &[i16],
        output: &mut [i16],
        adds: bool,
    ) {
        let (filters, per_cell) = (self.biases.len(), self.inputs / 2);
        let input = input.as_chunks::<2>().0;
        let groups = self.weights.chunks(TAPS.len() * per_cell).zip(self.biases.as_chunks().0);
        for (group, (weights, biases)) in groups.enumerate() {
            let [low, high]: &[[i32; 8]; 2] = bytemuck::cast_ref::<[i32; GROUP], _>(biases);
            let biases = [i32x8::load_array_ref(simd, low), i32x8::load_array_ref(simd, high)];
            let (above, rest) = weights.split_at(2 * per_cell);
            let (level, below) = rest.split_at(3 * per_cell);
            for cells in grid.cells.chunks(CELLS_AT_ONCE) {
                let mut sums = [biases; CELLS_AT_ONCE];
                for (weights, ahead) in
                    [(above, 0), (level, grid.stride - 1), (below, 2 * grid.stride - 1)]
                {
                    let mut runs = [input; CELLS_AT_ONCE];
                    for (index, run) in runs.iter_mut().enumerate() {
                        // The last cell stands in for those that a short chunk lacks.
                        let first = cells[index.min(cells.len() - 1)] - grid.stride + ahead;
                        *run = &input[first * per_cell..][..weights.len()];
                    }
                    accumulate(simd, &mut sums, weights, runs);
                }
                for (&cell, [low, high]) in cells.iter().zip(sums) {
                    let slot = &mut output[cell * filters + group * GROUP..];
                    let slot: &mut [i16; GROUP] = slot.first_chunk_mut().expect("a whole group");
                    let mut value = (low >> WEIGHT_SHIFT).saturating_narrow(high >> WEIGHT_SHIFT);
                    if adds {
                        value = value.saturating_add(i16x16::load_array_ref(simd, slot));
                    }
                    *slot = value.max(i16x16::splat(simd, 0)).into();
                }
            }
        }
    }
}

#[inline(always)]
fn accumulate<S: Simd>(
    simd: S,
    sums: &mut [[i32x8<S>; 2]; CELLS_AT_ONCE],
    weights: &[Pairs],
    [a, b, c, d]: [&[[i16; 2]]; CELLS_AT_ONCE],
) {
    for (Pairs([low, high]), (((a, b), c), d)) in weights.iter().zip(a.iter().zip(b).zip(c).zip(d))
    {
        let (low, high) = (i16x16::load_array_ref(simd, low), i16x16::load_array_ref(simd, high));
        for (sums, &pair) in sums.iter_mut().zip([a, b, c, d]) {
            let pair: i16x16<S> = i32x8::splat(simd, bytemuck::cast(pair)).bitcast();
            sums[0] += pair.pairwise_dot_product(low);
            sums[1] += pair.pairwise_dot_product(high);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    #[test]
    fn every_kernel_agrees_with_the_definition() {
        let mut random = Pcg64Mcg::seed_from_u64(1);
        for round in 0..40 {
            let [rows, columns] = [(); 2].map(|()| random.random_range(2..8));
            let (inputs, filters) =
                (2 * random.random_range(1..9), GROUP * random.random_range(1..3));
            let (grid, adds) = (Grid::new(rows, columns), round % 2 == 0);
            // The larger range wraps the sums, and saturates the outputs.
            let most = if round % 4 < 2 { 2000 } else { i16::MAX };
            let mut numbers =
                |count| (0..count).map(|_| random.random_range(-most..=most)).collect::<Vec<_>>();
            let weights = numbers(filters * TAPS.len() * inputs);
            let biases: Vec<_> = numbers(filters).iter().map(|&b| i32::from(b) << 8).collect();
            let (values, before) =
                (numbers(rows * columns * inputs), numbers(grid.length * filters));

            let (mut input, mut expected) = (vec![0; grid.length * inputs], before.clone());
            for (place, &cell) in grid.cells.iter().enumerate() {
                input[cell * inputs..][..inputs]
                    .copy_from_slice(&values[place * inputs..][..inputs]);
                for (filter, &bias) in biases.iter().enumerate() {
                    let mut sum = bias + (1 << (WEIGHT_SHIFT - 1));
                    for (tap, (down, right)) in TAPS.into_iter().enumerate() {
                        let row = (place / columns).wrapping_add_signed(down);
                        let column = (place % columns).wrapping_add_signed(right);
                        for channel in (0..inputs).filter(|_| row < rows && column < columns) {
                            let weight = weights[(filter * TAPS.len() + tap) * inputs + channel];
                            let value = values[(row * columns + column) * inputs + channel];
                            sum = sum.wrapping_add(i32::from(weight) * i32::from(value));
                        }
                    }
                    let value =
                        (sum >> WEIGHT_SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                    let slot = &mut expected[cell * filters + filter];
                    *slot = value.saturating_add(if adds { *slot } else { 0 }).max(0);
                }
            }
            let convolution = Convolution::new(&weights, &biases, inputs);
            for level in [Level::baseline(), Level::new()] {
                let mut output = before.clone();
                dispatch!(level, simd => convolution.apply(simd, &grid, &input, &mut output, adds));
                assert_eq!(output, expected, "round {round}");
            }
        }
    }
}
