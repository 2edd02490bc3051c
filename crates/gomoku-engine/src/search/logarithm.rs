//! Rough logarithms in integers, so that every processor searches the same tree. They are in
//! 256ths, like the policy's logits.

const LN_2: i32 = 177;
const LOG2_E: i32 = 369;
/// `exp(0)`.
const ONE_BITS: i32 = 20;

/// Interpolates between powers of two. `value` must be positive.
#[inline]
pub fn ln(value: u32) -> i32 {
    let whole = value.ilog2();
    let fraction = (u64::from(value) << 8 >> whole) as i32 - 256;
    ((256 * whole as i32 + fraction) * LN_2) >> 8
}

/// The logarithm of the sum of the exponentials of `logits`, which must not be empty.
#[inline]
pub fn log_sum_exp(logits: impl Iterator<Item = i32> + Clone) -> i32 {
    let largest = logits.clone().max().unwrap_or(0);
    let exp = |logit: i32| {
        let log2 = 256 * ONE_BITS + (((logit - largest).max(-2048) * LOG2_E) >> 8);
        ((256 + (log2 & 255)) as u32) << ((log2 >> 8) - 8)
    };
    largest + ln(logits.map(exp).sum::<u32>().max(1)) - ONE_BITS * LN_2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_stay_near_the_real_functions() {
        for value in [1, 2, 3, 100, 12_345, 1 << 30] {
            assert!((f64::from(ln(value)) - 256.0 * f64::from(value).ln()).abs() < 30.0);
        }
        for logits in [&[0][..], &[500, 500], &[-3000, 100, 350, 900], &[7; 484]] {
            let exact = logits.iter().map(|&l| (f64::from(l) / 256.0).exp()).sum::<f64>().ln();
            assert!((f64::from(log_sum_exp(logits.iter().copied())) - 256.0 * exact).abs() < 30.0);
        }
    }
}
