//! The channels of a cell that are worked on together, and their rounding to a few bits.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i16x32, i32x16};

use super::high_product;

/// The channels in a [`Group`]. It is also the number of bits in a mask.
pub(super) const GROUP: usize = 64;
/// As a vector, a rounded group is no longer than this, but for the rounding itself.
pub(super) const INPUT_LENGTH: f32 = 128.0;
/// Fractions are in so many parts.
pub(super) const WHOLE: f32 = 32_768.0;
/// Squares are added in units of 2 to this power, so that their sum fits.
pub(super) const SQUARE_SHIFT: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Group(pub [[i16; GROUP / 2]; 2]);

pub(super) type Vectors<S> = [i16x32<S>; 2];

impl Group {
    pub const ZERO: Group = Group([[0; GROUP / 2]; 2]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        [i16x32::load_array_ref(simd, &self.0[0]), i16x32::load_array_ref(simd, &self.0[1])]
    }

    #[inline(always)]
    pub fn of<S: Simd>([low, high]: Vectors<S>) -> Group {
        Group([low.into(), high.into()])
    }
}

/// The channels of these groups, one after the other.
pub(super) fn channels(groups: &[Group]) -> &[i16] {
    bytemuck::cast_slice(groups)
}

pub(super) fn channels_mut(groups: &mut [Group]) -> &mut [i16] {
    bytemuck::cast_slice_mut(groups)
}

/// `values` times `fractions`, which are not negative.
#[inline(always)]
pub(super) fn scaled<S: Simd>(simd: S, values: i16x32<S>, fractions: i16x32<S>) -> i16x32<S> {
    let ((a, b), (c, d)): ((i16x16<S>, _), _) = (values.split(), fractions.split());
    high_product::scaled(simd, a, c).combine(high_product::scaled(simd, b, d))
}

/// A layer's groups, each scaled down to [`INPUT_LENGTH`] and rounded.
#[derive(Default)]
pub(super) struct Rounded {
    pub groups: Vec<Group>,
    /// A bit for each channel that is not zero.
    pub masks: Vec<u64>,
    /// The fraction that takes a group's products back to the unit of the sums.
    pub restorers: Vec<i16>,
    reducers: Vec<i16>,
    squares: Vec<u32>,
}

impl Rounded {
    /// No group is divided by more than `gain`, which the restorers are divided by.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, layer: &[Group], gain: f32) {
        self.groups.resize(layer.len(), Group::ZERO);
        self.masks.resize(layer.len(), 0);
        self.restorers.resize(layer.len(), 0);
        self.reducers.resize(layer.len(), 0);
        self.squares.resize(layer.len(), 0);
        // Apart, these three loops do not wait for each other's long chains.
        for (squares, group) in self.squares.iter_mut().zip(layer) {
            let [low, high] = group.load(simd);
            let pairs: i32x16<S> = (low.pairwise_dot_product(low) >> SQUARE_SHIFT)
                + (high.pairwise_dot_product(high) >> SQUARE_SHIFT);
            *squares = pairs.reduce_sum() as u32;
        }
        let fractions = self.reducers.iter_mut().zip(&mut self.restorers);
        for ((reducer, restorer), &squares) in fractions.zip(&self.squares) {
            (*reducer, *restorer) = fractions_for(squares, gain);
        }
        let rounded = self.groups.iter_mut().zip(&mut self.masks);
        for (((rounded, mask), group), &reducer) in rounded.zip(layer).zip(&self.reducers) {
            let (reducer, zero) = (i16x32::splat(simd, reducer), i16x32::splat(simd, 0));
            let [low, high] = group.load(simd);
            let [low, high] = [scaled(simd, low, reducer), scaled(simd, high, reducer)];
            *mask = low.simd_gt(zero).to_bitmask() | high.simd_gt(zero).to_bitmask() << (GROUP / 2);
            *rounded = Group::of([low, high]);
        }
    }
}

/// The fraction that scales a group down, and the one that undoes it but for `gain`.
#[inline(always)]
pub(super) fn fractions_for(squares: u32, gain: f32) -> (i16, i16) {
    // Each pair of squares may have lost up to a unit.
    let length = ((squares as f32 + (GROUP / 2) as f32) * (1 << SQUARE_SHIFT) as f32).sqrt();
    let reducer = (WHOLE * INPUT_LENGTH / length).max(WHOLE / gain + 1.0) as i16;
    (reducer, (WHOLE * WHOLE / gain / f32::from(reducer) + 0.5) as i16)
}
