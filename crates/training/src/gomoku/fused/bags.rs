//! The gradient of sums of a table's rows, for which PyTorch would sort all the rows' numbers.

use fearless_simd::{Level, dispatch};

use super::View;

/// Each sum was of the next `length` of `rows`. The table has `count` rows of `width` blocks, and
/// `gradient` has one such row for each sum.
pub fn bags_backward(
    (rows, length): (&[i32], usize),
    gradient: &[View],
    (count, width): (usize, usize),
) -> Vec<View> {
    let mut table = vec![[0.0; 16]; count * width];
    dispatch!(Level::new(), _ => {
        for (rows, gradient) in rows.chunks(length).zip(gradient.chunks(width)) {
            for (block, &incoming) in gradient.iter().enumerate() {
                for &row in rows {
                    let sum = &mut table[row as usize * width + block];
                    *sum = std::array::from_fn(|i| sum[i] + incoming[i]);
                }
            }
        }
    });
    table
}
