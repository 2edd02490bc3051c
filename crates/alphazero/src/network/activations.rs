//! One thread's pass through a network.

use fearless_simd::{Level, dispatch};

use super::convolution::{ACTIVATION_UNIT, Workspace};
use super::group::{Group, channels, channels_mut};
use super::{Block, Residual, dot};

/// The layers of one network on a board of one shape. A place is a cell's number, row by row.
pub struct Activations {
    instructions: Level,
    space: Workspace,
    filters: usize,
    /// Of each cell in the trunk.
    groups: usize,
    input: Vec<Group>,
    trunk: Vec<Group>,
    inner: Vec<Group>,
}

impl Activations {
    pub fn new(network: &Residual, instructions: Level, rows: usize, columns: usize) -> Self {
        let (first, area) = (&network.first, rows * columns);
        let trunk = vec![Group::ZERO; area * first.groups()];
        Activations {
            instructions,
            space: Workspace::new(rows, columns, first.groups()),
            filters: first.filters(),
            groups: first.groups(),
            input: vec![Group::ZERO; area * first.input_groups()],
            inner: trunk.clone(),
            trunk,
        }
    }

    /// `kinds` has the one input that is set at each place. `add_features` is given each place with
    /// its filters at zero, and the first convolution is added to what it leaves there.
    pub fn run(
        &mut self,
        network: &Residual,
        kinds: impl Iterator<Item = u8>,
        mut add_features: impl FnMut(usize, &mut [i16]),
    ) {
        self.input.fill(Group::ZERO);
        self.trunk.fill(Group::ZERO);
        let inputs = self.input.chunks_mut(network.first.input_groups());
        let cells = inputs.zip(self.trunk.chunks_mut(self.groups));
        for (place, ((input, trunk), kind)) in cells.zip(kinds).enumerate() {
            channels_mut(input)[usize::from(kind)] = ACTIVATION_UNIT;
            add_features(place, &mut channels_mut(trunk)[..self.filters]);
        }
        self.convolve(network);
    }

    /// Not generic, so that it is compiled once, and as this crate is.
    fn convolve(&mut self, network: &Residual) {
        let Activations { instructions, space, input, trunk, inner, .. } = self;
        let mut apply =
            |layer: &super::Convolution, input: &[Group], output: &mut [Group], adds| {
                dispatch!(*instructions, simd => layer.apply(simd, space, input, output, adds));
            };
        apply(&network.first, input, trunk, true);
        for Block { inner: before, outer } in &network.blocks {
            match before {
                Some(before) => apply(before, trunk, inner, false),
                None => inner.copy_from_slice(trunk),
            }
            apply(outer, inner, trunk, true);
        }
    }

    /// The policy's logit.
    pub fn logit(&self, network: &Residual, place: usize) -> f32 {
        real(dot(&network.policy, self.at(place)))
    }

    /// The value head's logits. Finite weights can still overflow, which gives 0.
    pub fn values(&self, network: &Residual) -> Vec<f32> {
        let area = self.trunk.len() / self.groups;
        let (mut sums, mut peaks) = (vec![0; self.filters], vec![0; self.filters]);
        for place in 0..area {
            for ((sum, peak), &value) in sums.iter_mut().zip(&mut peaks).zip(self.at(place)) {
                (*sum, *peak) = (*sum + i32::from(value), value.max(*peak));
            }
        }
        let means = sums.into_iter().map(|sum| sum as f32 / area as f32);
        let pooled: Vec<_> = means.chain(peaks.into_iter().map(f32::from)).map(real).collect();
        let hidden: Vec<_> = network.hidden.apply(&pooled).map(|value| value.max(0.0)).collect();
        network.value.apply(&hidden).map(|logit| if logit.is_nan() { 0.0 } else { logit }).collect()
    }

    fn at(&self, place: usize) -> &[i16] {
        &channels(&self.trunk[place * self.groups..])[..self.filters]
    }
}

fn real(activation: f32) -> f32 {
    activation / f32::from(ACTIVATION_UNIT)
}
