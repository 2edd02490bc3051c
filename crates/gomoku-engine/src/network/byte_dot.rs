//! Dot products of four bytes, for which x86 has instructions that the portable vectors lack.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, i16x32, i32x16};

/// Adds to each sum its four weights times `inputs`, none of which may be above 127.
#[inline(always)]
pub fn add<S: Simd>(simd: S, sums: i32x16<S>, inputs: [u8; 4], weights: i8x64<S>) -> i32x16<S> {
    let inputs = i32::from_ne_bytes(inputs);
    #[cfg(target_arch = "x86_64")]
    if let Some(sums) = x86::add(simd, sums, inputs, weights) {
        return sums;
    }
    // Bytes are widened where they stand, by shifts, which every processor has.
    let inputs: i16x32<S> = i32x16::splat(simd, inputs).bitcast();
    let weights: i16x32<S> = weights.bitcast();
    let low = ((inputs << 8) >> 8).pairwise_dot_product((weights << 8) >> 8);
    sums + low + (inputs >> 8).pairwise_dot_product(weights >> 8)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{i8x64, i32x16, kernel};

    #[inline(always)]
    pub fn add<S: Simd>(
        simd: S,
        sums: i32x16<S>,
        inputs: i32,
        weights: i8x64<S>,
    ) -> Option<i32x16<S>> {
        let (sums, weights) = (<[i32; 16]>::from(sums), <[i8; 64]>::from(weights));
        let sums = match simd.level().as_avx512() {
            Some(avx512) => with_vnni(avx512, sums, inputs, weights),
            None => with_avx2(simd.level().as_avx2()?, sums, inputs, weights),
        };
        Some(sums.simd_into(simd))
    }

    kernel!(
        #[inline(always)]
        fn with_vnni(avx512: Avx512, sums: [i32; 16], inputs: i32, weights: [i8; 64]) -> [i32; 16] {
            let (sums, weights) =
                (i32x16::simd_from(avx512, sums), i8x64::simd_from(avx512, weights));
            let sums = _mm512_dpbusd_epi32(sums.into(), _mm512_set1_epi32(inputs), weights.into());
            i32x16::simd_from(avx512, sums).into()
        }
    );

    kernel!(
        #[inline(always)]
        fn with_avx2(avx2: Avx2, sums: [i32; 16], inputs: i32, weights: [i8; 64]) -> [i32; 16] {
            let mut sums: [__m256i; 2] = bytemuck::cast(sums);
            for (sums, weights) in sums.iter_mut().zip(bytemuck::cast::<_, [__m256i; 2]>(weights)) {
                // Larger inputs could saturate this.
                let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(inputs), weights);
                *sums = _mm256_add_epi32(*sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
            bytemuck::cast(sums)
        }
    );
}
