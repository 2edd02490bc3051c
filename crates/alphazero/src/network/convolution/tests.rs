use fearless_simd::{Level, dispatch};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

const UNIT: f32 = ACTIVATION_UNIT as f32;

/// A convolution in real numbers, with its input by cell and channel.
struct Case {
    kernel: Kernel,
    rows: usize,
    columns: usize,
    weights: Vec<f32>,
    biases: Vec<f32>,
    input: Vec<Vec<f32>>,
    before: Option<Vec<Vec<f32>>>,
}

impl Case {
    fn random(random: &mut Pcg64Mcg, round: usize, weight: f32, value: f32) -> Case {
        let kernel = [Kernel::Hexagon, Kernel::Square3, Kernel::Square5][round % 3];
        let [rows, columns] = [(); 2].map(|()| random.random_range(2..6));
        let [inputs, filters] = [(); 2].map(|()| random.random_range(1..140));
        let mut numbers = |count: usize, most: f32| {
            Vec::from_iter((0..count).map(|_| random.random_range(-most..=most)))
        };
        let weights = numbers(filters * kernel.taps() * inputs, weight);
        let biases = numbers(filters, 1.0);
        let mut layer = |channels| {
            let whole = |value: f32| (value.max(0.0) * UNIT).round() / UNIT;
            let cell = |_| numbers(channels, value).into_iter().map(whole).collect();
            Vec::from_iter((0..rows * columns).map(cell))
        };
        let (input, before) = (layer(inputs), round.is_multiple_of(2).then(|| layer(filters)));
        Case { kernel, rows, columns, weights, biases, input, before }
    }

    /// The definition.
    fn plain(&self) -> Vec<f32> {
        let reach: isize = if self.kernel == Kernel::Square5 { 2 } else { 1 };
        let square = (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |r| (down, r)));
        let is_corner = |&(down, right): &(isize, isize)| (down + right).abs() == 2;
        let taps =
            Vec::from_iter(square.filter(|tap| self.kernel != Kernel::Hexagon || !is_corner(tap)));
        let (inputs, mut output) = (self.input[0].len(), Vec::new());
        for place in 0..self.input.len() {
            for (filter, bias) in self.biases.iter().enumerate() {
                let mut sum = bias + self.before.as_ref().map_or(0.0, |layer| layer[place][filter]);
                for (tap, &(down, right)) in taps.iter().enumerate() {
                    let row = (place / self.columns).wrapping_add_signed(down);
                    let column = (place % self.columns).wrapping_add_signed(right);
                    if row < self.rows && column < self.columns {
                        let weights = &self.weights[(filter * taps.len() + tap) * inputs..];
                        let values = &self.input[row * self.columns + column];
                        sum += weights.iter().zip(values).map(|(w, v)| w * v).sum::<f32>();
                    }
                }
                output.push(sum.max(0.0));
            }
        }
        output
    }

    fn fast(&self, level: Level) -> Vec<f32> {
        let convolution = Convolution::new(self.kernel, &self.weights, &self.biases);
        let grouped = |layer: &[Vec<f32>]| {
            let cell = |values: &Vec<f32>| {
                let mut groups = vec![Group::ZERO; values.len().div_ceil(GROUP)];
                let slots = channels_mut(&mut groups).iter_mut();
                slots.zip(values).for_each(|(slot, value)| *slot = (value * UNIT) as i16);
                groups
            };
            Vec::from_iter(layer.iter().flat_map(cell))
        };
        let stale = vec![vec![1.0; self.biases.len()]; self.input.len()];
        let (input, adds) = (grouped(&self.input), self.before.is_some());
        let mut space = Workspace::new(self.rows, self.columns, convolution.groups());
        let [first, again] = [(); 2].map(|()| {
            let mut output = grouped(self.before.as_ref().unwrap_or(&stale));
            dispatch!(level, simd => convolution.apply(simd, &mut space, &input, &mut output, adds));
            output
        });
        assert_eq!(first, again, "the workspace is left as it was found");
        let cells = first.chunks(convolution.groups());
        let values = cells.flat_map(|cell| &channels(cell)[..self.biases.len()]);
        values.map(|&value| f32::from(value) / UNIT).collect()
    }

    /// The length of the error, as a share of that of the output.
    fn error(&self) -> f32 {
        let (plain, fast) = (self.plain(), self.fast(Level::new()));
        let errors = plain.iter().zip(fast).map(|(plain, fast)| (plain - fast).powi(2));
        (errors.sum::<f32>() / plain.iter().map(|value| value * value).sum::<f32>()).sqrt()
    }
}

#[test]
fn every_kernel_is_within_a_fiftieth_of_the_definition() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for round in 0..36 {
        let (weight, value) = [(0.1, 2.0), (0.01, 30.0), (4.0, 0.1), (0.2, 8.0)][round / 9];
        let error = Case::random(&mut random, round, weight, value).error();
        assert!(error < 0.02, "round {round}: {error}");
    }
}

#[test]
fn inputs_in_line_with_the_weights_do_not_overflow() {
    let mut random = Pcg64Mcg::seed_from_u64(2);
    for round in 0..60 {
        let inputs = if round % 2 == 0 { GROUP } else { random.random_range(1..GROUP) };
        let spread = [0.0, 0.01, 1.0][round % 3];
        let size = random.random_range(0.3..1.0f32);
        let line = Vec::from_iter((0..inputs).map(|_| size + spread * random.random::<f32>()));
        let case = Case {
            kernel: Kernel::Hexagon,
            rows: 1,
            columns: 1,
            weights: line.iter().map(|weight| weight / 4.0).collect::<Vec<_>>().repeat(7),
            biases: vec![0.0],
            input: vec![line],
            before: None,
        };
        // Equal numbers are all rounded the same way.
        assert!(case.error() < 0.06, "round {round}: {}", case.error());
    }
}

#[test]
fn the_narrowest_and_the_widest_instructions_agree_exactly() {
    let mut random = Pcg64Mcg::seed_from_u64(3);
    for round in 0..18 {
        // The larger ranges wrap the products, and saturate the sums.
        let (weight, value) = [(0.1, 2.0), (8.0, 127.0), (1e30, 127.0)][round / 6];
        let case = Case::random(&mut random, round, weight, value);
        assert_eq!(case.fast(Level::baseline()), case.fast(Level::new()), "round {round}");
    }
}
