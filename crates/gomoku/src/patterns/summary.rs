//! What the board keeps count of, and which changes to a cell can alter that.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::{Class, Threat};
use crate::{ByColour, Colour, Point, PointSet};

/// Weaker threats decide nothing by themselves, so the board does not count them. Each of the others
/// has a four or two open threes.
pub const LEAST_COUNTED: Threat = Threat::DoubleThree;
/// The high bit of each of a cell's packed classes.
const HIGH_BITS: u32 = 0x8888_8888;

/// Whole-board facts, small enough to copy on every move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub forcing: ByColour<PointSet>,
    pub counts: ByColour<[u16; 16]>,
    pub hash: u64,
}

impl Summary {
    #[inline(always)]
    pub fn replace(&mut self, point: Point, before: ByColour<Threat>, after: ByColour<Threat>) {
        for colour in Colour::ALL {
            let counts = &mut self.counts[colour];
            counts[before[colour] as usize] -= u16::from(before[colour] >= LEAST_COUNTED);
            counts[after[colour] as usize] += u16::from(after[colour] >= LEAST_COUNTED);
            self.forcing[colour].set(point, after[colour].is_forcing());
        }
    }
}

#[inline]
pub fn may_be_counted(classes: u32) -> bool {
    (classes + lift(Class::OpenThree)) & HIGH_BITS != 0
}

/// A bit for each cell that may gain or lose a counted threat as its packed classes change.
#[inline(always)]
pub fn may_change_counts<S: Simd, const N: usize>(
    simd: S,
    before: &[u32; N],
    after: &[u32; N],
) -> u64 {
    const { assert!(N.is_multiple_of(8) && N <= 64) };
    let (three, four) = (lift(Class::OpenThree), lift(Class::Four));
    let mut found = 0;
    for (i, (before, after)) in before.as_chunks().0.iter().zip(after.as_chunks().0).enumerate() {
        let before = u32x8::load_array_ref(simd, before);
        let after = u32x8::load_array_ref(simd, after);
        let threes = ((before + three) | (after + three)) & HIGH_BITS;
        let fours = ((before + four) | (after + four)) & HIGH_BITS;
        let second_threes = threes & (threes - 1);
        let is_idle = (fours | second_threes).simd_eq(0) | before.simd_eq(after);
        found |= (!is_idle).to_bitmask() << (8 * i);
    }
    found
}

/// Added to packed classes, it sets the high bit of each that is `least` or stronger.
#[inline(always)]
fn lift(least: Class) -> u32 {
    debug_assert!(least > Class::OpenOne, "the strongest class must not carry into the next");
    (8 - least as u32) * 0x1111_1111
}
