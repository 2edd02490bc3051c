//! The gradient of sums of a table's rows, for which PyTorch would sort all the rows' numbers.

use fearless_simd::{Level, dispatch};

use super::View;

/// Sum number `i` was of the `rows` from `starts[i]` up to the next start. The table has `count`
/// rows of `width` blocks, and `gradient` has one such row for each sum.
pub fn bags_backward(
    rows: &[i32],
    starts: &[i32],
    gradient: &[View],
    (count, width): (usize, usize),
) -> Vec<View> {
    let mut table = vec![[0.0; 16]; count * width];
    let ends = starts.iter().skip(1).map(|&end| end as usize).chain([rows.len()]);
    dispatch!(Level::new(), _ => {
        for (bag, (&start, end)) in starts.iter().zip(ends).enumerate() {
            for (block, &incoming) in gradient[bag * width..][..width].iter().enumerate() {
                for &row in &rows[start as usize..end] {
                    let sum = &mut table[row as usize * width + block];
                    *sum = std::array::from_fn(|i| sum[i] + incoming[i]);
                }
            }
        }
    });
    table
}
