//! Logits as probabilities.

/// Keeps the gradients of hopeless points clear of the slow numbers next to zero.
const FLOOR: f32 = -30.0;

/// In place. Returns the logarithm of the sum of the odds, and the place of the highest logit.
#[inline(always)]
pub fn softmax(logits: &mut [f32]) -> (f32, usize) {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let place = logits.iter().position(|&logit| logit == highest).unwrap_or(0);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).max(FLOOR).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
    (total.ln() + highest, place)
}
