//! The choice of instructions for the network. Every kernel gives the same integers.

use std::fmt;

use fearless_simd::Level;

use super::layer::{Block, Layer, Pair, Quad};

/// The operations that the network is written in. Sums wrap unless they say otherwise.
pub trait Arithmetic: Copy {
    type Lanes: Copy;
    /// Two blocks, which fill the widest register.
    type Wide: Copy;

    fn load(self, block: &Block) -> Self::Lanes;
    fn store(self, lanes: Self::Lanes) -> Block;
    fn splat(self, value: i16) -> Self::Lanes;
    fn saturating_add(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn max(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;

    fn load_wide(self, pair: &Pair) -> Self::Wide;
    fn store_wide(self, wide: Self::Wide) -> Pair;
    fn join(self, halves: [Self::Lanes; 2]) -> Self::Wide;
    fn split(self, wide: Self::Wide) -> [Self::Lanes; 2];
    fn add(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn sub(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn mul(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// Each product over 32,768, rounded.
    fn mul_high(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// From 0 to `ceiling`.
    fn clip(self, wide: Self::Wide, ceiling: i16) -> Self::Wide;
    fn dot(self, a: Self::Wide, b: Self::Wide) -> i32;

    /// For each input, `OUT` of the layer's output blocks from `first` on, in activation units,
    /// saturated, before any rectifier.
    fn dense<const OUT: usize, const N: usize>(
        self,
        layer: &Layer,
        first: usize,
        inputs: [&[Block]; N],
    ) -> [[Self::Lanes; OUT]; N];

    /// Sixteen sums of products for each input. `weights` holds, for each pair of an input's
    /// values, the two weights of every sum. Several inputs at once share the loads of the weights.
    fn products<const PAIRS: usize, const N: usize>(
        self,
        weights: &[Pair; PAIRS],
        biases: &[i32; 16],
        inputs: [&[[i16; 2]; PAIRS]; N],
    ) -> [[i32; 16]; N];

    /// The same for bytes, four at a time. No input is above 127.
    fn byte_products<const QUADS: usize, const N: usize>(
        self,
        weights: &[Quad; QUADS],
        biases: &[i32; 16],
        inputs: [&[[u8; 4]; QUADS]; N],
    ) -> [[i32; 16]; N];

    /// The rectified `sums` times `weights`, with the second half added to the first.
    fn weigh(self, sums: &[i32; 16], weights: &[f32; 16]) -> [f32; 8];

    #[inline(always)]
    fn relu(self, lanes: Self::Lanes) -> Self::Lanes {
        self.max(lanes, self.splat(0))
    }
}

/// A set of instructions that this processor can run the network on.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    name: &'static str,
    /// `None` for the scalar twin.
    pub(super) level: Option<Level>,
}

impl Kernel {
    const SCALAR: Kernel = Kernel { name: "scalar", level: None };

    /// The widest.
    pub fn best() -> Kernel {
        Kernel::available().pop().unwrap_or(Kernel::SCALAR)
    }

    /// The scalar twin first, then ever wider instructions.
    pub fn available() -> Vec<Kernel> {
        let portable = Kernel { name: "portable", level: Some(Level::baseline()) };
        let twin = (!crate::IS_SLIM).then_some(Kernel::SCALAR);
        twin.into_iter().chain([portable]).chain(Kernel::detected()).collect()
    }

    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    fn detected() -> impl Iterator<Item = Kernel> {
        use fearless_simd::Simd;
        let level = Level::new();
        let avx2 = level.as_avx2().map(|simd| ("avx2", simd.level()));
        let avx512 = level.as_avx512().map(|simd| ("avx512", simd.level()));
        avx2.into_iter().chain(avx512).map(|(name, level)| Kernel { name, level: Some(level) })
    }

    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    fn detected() -> impl Iterator<Item = Kernel> {
        std::iter::empty()
    }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Kernel) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// Compiles `$body` once for each kernel. What it calls must be `#[inline(always)]`, or it loses
/// the wider instructions.
macro_rules! with_arithmetic {
    ($kernel:expr, $math:ident => $body:expr) => {
        match $kernel.level {
            None if $crate::IS_SLIM => unreachable!("it is not available"),
            None => {
                let $math = $crate::network::scalar::Scalar;
                $body
            }
            Some(level) => fearless_simd::dispatch!(level, simd => {
                let $math = $crate::network::vector::Vector(simd);
                $body
            }),
        }
    };
}

pub(super) use with_arithmetic;
