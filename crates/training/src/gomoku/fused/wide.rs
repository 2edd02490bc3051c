//! Both views of one bank, in vector registers.

use std::ops::{Add, Mul, Sub};

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use kifune_gomoku_engine::network::{ACTIVATION_UNIT, CELL_CEILING};

use super::{Pair, View};

const CEILING: f32 = CELL_CEILING as f32 / ACTIVATION_UNIT as f32;

#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(f32x16<S>, f32x16<S>);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Wide(f32x16::splat(simd, value), f32x16::splat(simd, value))
    }

    #[inline(always)]
    pub fn of(simd: S, ours: &View, theirs: &View) -> Self {
        Wide(f32x16::load_array_ref(simd, ours), f32x16::load_array_ref(simd, theirs))
    }

    #[inline(always)]
    pub fn load(simd: S, pair: &Pair) -> Self {
        Wide::of(simd, &pair[0], &pair[1])
    }

    #[inline(always)]
    pub fn pair(self) -> Pair {
        [self.0.into(), self.1.into()]
    }

    #[inline(always)]
    pub fn add_to(self, sum: &mut Pair) {
        *sum = (self + Wide::load(self.0.simd, sum)).pair();
    }

    /// Adds one half to `views[ours]`, and the other to `views[theirs]`.
    #[inline(always)]
    pub fn scatter(self, views: &mut [View], ours: usize, theirs: usize) {
        views[ours] = (self.0 + f32x16::load_array_ref(self.0.simd, &views[ours])).into();
        views[theirs] = (self.1 + f32x16::load_array_ref(self.0.simd, &views[theirs])).into();
    }

    /// `self + a * b`
    #[inline(always)]
    pub fn plus(self, a: Self, b: Self) -> Self {
        Wide(a.0.mul_add(b.0, self.0), a.1.mul_add(b.1, self.1))
    }

    #[inline(always)]
    pub fn total(self) -> f32 {
        (self.0 + self.1).reduce_sum()
    }

    #[inline(always)]
    pub fn clipped(self) -> Self {
        Wide(self.0.max(0.0).min(CEILING), self.1.max(0.0).min(CEILING))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Wide(self.0.max(other.0), self.1.max(other.1))
    }

    /// Zero where `a` is not above `b`.
    #[inline(always)]
    pub fn where_above(self, a: Self, b: Self) -> Self {
        let zero = f32x16::splat(self.0.simd, 0.0);
        Wide(a.0.simd_gt(b.0).select(self.0, zero), a.1.simd_gt(b.1).select(self.1, zero))
    }

    /// The part of a gradient that passes the clipping of `cell`.
    #[inline(always)]
    pub fn through(self, cell: Self) -> Self {
        let simd = self.0.simd;
        self.where_above(cell, Wide::splat(simd, 0.0)).where_above(Wide::splat(simd, CEILING), cell)
    }
}

impl<S: Simd> Add for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Wide(self.0 + other.0, self.1 + other.1)
    }
}

impl<S: Simd> Sub for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Wide(self.0 - other.0, self.1 - other.1)
    }
}

impl<S: Simd> Mul for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Wide(self.0 * other.0, self.1 * other.1)
    }
}
