//! The rounded high half of a product, which processors have an instruction for and the portable
//! vectors lack.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i16x32, i32x8};

/// Each product over 32,768, rounded. The square of the lowest number wraps.
#[inline(always)]
pub fn of<S: Simd>(simd: S, a: i16x32<S>, b: i16x32<S>) -> i16x32<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return x86::with_avx512(avx512, a.into(), b.into()).simd_into(simd);
    }
    let ((a, b), (c, d)) = (a.split(), b.split());
    of_half(simd, a, c).combine(of_half(simd, b, d))
}

#[inline(always)]
fn of_half<S: Simd>(simd: S, a: i16x16<S>, b: i16x16<S>) -> i16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return x86::with_avx2(avx2, a.into(), b.into()).simd_into(simd);
    }
    if cfg!(all(target_arch = "wasm32", target_feature = "simd128")) {
        // That instruction saturates the one square that should wrap.
        let lowest = i16x16::splat(simd, i16::MIN);
        return a.max(b).simd_eq(lowest).select(lowest, scaled(simd, a, b));
    }
    let ((low, high), half) = (a.widening_mul(b), i32x8::splat(simd, 1 << 14));
    ((low + half) >> 15).narrow((high + half) >> 15)
}

/// As [`of`], for half as many and a `fraction` that is not negative. So it does not matter that
/// some processors saturate the square of the lowest number.
#[inline(always)]
pub fn scaled<S: Simd>(simd: S, values: i16x16<S>, fraction: i16x16<S>) -> i16x16<S> {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    if simd.level().as_wasm_simd128().is_some() {
        let ((a, b), (c, d)) = (values.split(), fraction.split());
        let half = |a: fearless_simd::i16x8<S>, b: fearless_simd::i16x8<S>| {
            let product = std::arch::wasm32::i16x8_q15mulr_sat(a.into(), b.into());
            fearless_simd::i16x8::simd_from(simd, product)
        };
        return half(a, c).combine(half(b, d));
    }
    of_half(simd, values, fraction)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_mulhrs_epi16, _mm512_mulhrs_epi16};

    use bytemuck::cast;
    use fearless_simd::i16x32;
    use fearless_simd::prelude::*;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn with_avx2(avx2: Avx2, a: [i16; 16], b: [i16; 16]) -> [i16; 16] {
            cast(_mm256_mulhrs_epi16(cast(a), cast(b)))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn with_avx512(avx512: Avx512, a: [i16; 32], b: [i16; 32]) -> [i16; 32] {
            let (a, b) = (i16x32::simd_from(avx512, a), i16x32::simd_from(avx512, b));
            i16x32::simd_from(avx512, _mm512_mulhrs_epi16(a.into(), b.into())).into()
        }
    );
}
