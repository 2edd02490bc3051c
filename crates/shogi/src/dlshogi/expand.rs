//! From bits to numbers. A position is 38 KB of floats, so the stores are most of the work.

use fearless_simd::{Level, dispatch};

use super::planes::{FeatureSet, board_planes, flags};
use crate::Position;
use crate::bitboard::{ALL, Bitboard};

/// The number types that features come in: `f32` and `u8`.
pub trait Value: sealed::Expansions {}

mod sealed {
    pub trait Expansions: bytemuck::Pod + Send {
        /// The bits of each byte, lowest first.
        fn table() -> &'static [[Self; 8]; 256];
    }
}

/// Aligned so that no row straddles two cache lines.
#[repr(align(64))]
struct Table<T>([[T; 8]; 256]);

const fn table<T: Copy>(zero: T, one: T) -> Table<T> {
    let (mut rows, mut index) = ([[zero; 8]; 256], 0);
    while index < 256 * 8 {
        if (index / 8) >> (index % 8) & 1 == 1 {
            rows[index / 8][index % 8] = one;
        }
        index += 1;
    }
    Table(rows)
}

macro_rules! value {
    ($type:ty, $zero:literal, $one:literal) => {
        impl Value for $type {}

        impl sealed::Expansions for $type {
            #[inline(always)]
            fn table() -> &'static [[$type; 8]; 256] {
                static TABLE: Table<$type> = table($zero, $one);
                &TABLE.0
            }
        }
    };
}

value!(f32, 0.0, 1.0);
value!(u8, 0, 1);

pub struct Outputs<'a, T> {
    pub first: &'a mut [T],
    pub second: &'a mut [T],
    /// If so they would not stay in the cache, and are best written straight to memory.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub are_large: bool,
}

pub fn write<T: Value>(positions: &[Position], set: FeatureSet, outputs: Outputs<T>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Level::new().as_avx2()
        && outputs.are_large
        && size_of::<T>() == 4
    {
        return write_past_the_cache(avx2, positions, set, outputs);
    }
    dispatch!(Level::new(), _ => write_with(positions, set, outputs, |row, values| *row = *values));
}

/// An ordinary store first reads its cache line from memory, which more than doubles the time.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn write_past_the_cache<T: Value>(
    avx2: fearless_simd::Avx2,
    positions: &[Position],
    set: FeatureSet,
    outputs: Outputs<T>,
) {
    use std::arch::x86_64::{_mm_sfence, _mm256_stream_si256};

    use fearless_simd::Simd;

    avx2.vectorize(
        #[inline(always)]
        || {
            write_with(
                positions,
                set,
                outputs,
                #[inline(always)]
                |row, values| {
                    // SAFETY: the token proves AVX2. The cast refuses a row that is not 32 bytes, and
                    // `Writer` aligns each row to its size. Nothing touches a row before the fence.
                    unsafe { _mm256_stream_si256(row.as_mut_ptr().cast(), bytemuck::cast(*values)) }
                },
            );
        },
    );
    // SAFETY: every x86-64 processor has SSE.
    unsafe { _mm_sfence() }
}

#[inline(always)]
fn write_with<T: Value>(
    positions: &[Position],
    set: FeatureSet,
    Outputs { first, second, .. }: Outputs<T>,
    store: impl Fn(&mut [T; 8], &[T; 8]) + Copy,
) {
    let mut writer = Writer::new(first);
    for position in positions {
        for &plane in board_planes(position).as_flattened() {
            writer.push(plane, store);
        }
    }
    writer.finish();
    let mut writer = Writer::new(second);
    for position in positions {
        let mut flags = flags(position, set);
        for _ in 0..set.flag_planes() {
            writer.push(if flags & 1 == 1 { ALL } else { 0 }, store);
            flags >>= 1;
        }
    }
    writer.finish();
}

/// Writes planes end to end, as aligned rows of eight values that take no notice of where a plane
/// ends.
struct Writer<'a, T> {
    /// What comes before the first row, until it has been written.
    head: &'a mut [T],
    rows: &'a mut [[T; 8]],
    tail: &'a mut [T],
    /// The bits that have not yet filled a row.
    pending: u8,
    pending_count: usize,
}

impl<'a, T: Value> Writer<'a, T> {
    #[inline(always)]
    fn new(output: &'a mut [T]) -> Writer<'a, T> {
        let to_alignment = output.as_ptr().addr().wrapping_neg() / size_of::<T>() % 8;
        let (head, rest) = output.split_at_mut(to_alignment.min(output.len()));
        let (rows, tail) = rest.as_chunks_mut();
        Writer { head, rows, tail, pending: 0, pending_count: 0 }
    }

    #[inline(always)]
    fn push(&mut self, plane: Bitboard, store: impl Fn(&mut [T; 8], &[T; 8])) {
        let values = |byte: u8| &T::table()[usize::from(byte)];
        let mut bits = plane << (self.pending_count % 8) | Bitboard::from(self.pending);
        let mut count = self.pending_count + 81;
        if !self.head.is_empty() {
            let head = std::mem::take(&mut self.head);
            head.copy_from_slice(&values(bits as u8)[..head.len()]);
            (bits, count) = (bits >> head.len(), count - head.len());
        }
        // Eight rows come from the low word, and the last one, two or three from the high.
        let (rows, rest) = std::mem::take(&mut self.rows).split_at_mut(count / 8);
        for (row, byte) in rows[..8].iter_mut().zip((bits as u64).to_le_bytes()) {
            store(row, values(byte));
        }
        let mut high = (bits >> 64) as u32;
        for row in rows[8..].iter_mut().take(3) {
            store(row, values(high as u8));
            high >>= 8;
        }
        (self.rows, self.pending, self.pending_count) = (rest, high as u8, count % 8);
    }

    #[inline(always)]
    fn finish(self) {
        self.tail.copy_from_slice(&T::table()[usize::from(self.pending)][..self.tail.len()]);
    }
}
