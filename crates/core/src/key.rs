//! Keys of positions, which are the same on every machine and in every version.

use std::fmt;

/// A Zobrist hash of a position. Files hold these, so a position's key must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PositionKey(pub u128);

impl fmt::Display for PositionKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Outputs `2n` and `2n + 1` of SplitMix64, where the three bytes make up `n`.
#[inline]
pub fn zobrist(kind: u8, first: usize, second: usize) -> u128 {
    let output = |n: u64| {
        let z = (n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        u128::from(z ^ z >> 31)
    };
    let n = u64::from(kind) << 16 | (first as u64) << 8 | second as u64;
    output(2 * n) << 64 | output(2 * n + 1)
}
