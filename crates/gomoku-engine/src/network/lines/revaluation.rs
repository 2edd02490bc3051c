//! Corrects the value by what the reranking has found along the likeliest moves.
//!
//! The first value sees each point alone, so it cannot tell an attack that goes on from one that
//! runs out.

use super::both::Both;
use super::forward::Heads;
use super::rerank::Look;
use super::shape::MAX_HIDDEN;
use super::value::Value;
use crate::network::kernel::Arithmetic;
use crate::network::layer::{ACTIVATION_UNIT, Layer};

/// The blocks that come before the trunk's: the moves' mean and maximum, and two numbers.
pub const INPUTS: usize = 5;
/// The blocks of the hidden layer.
pub const WIDTH: usize = 2;
const LARGEST_GAIN: i32 = 8 * ACTIVATION_UNIT;
/// In activation units.
const ODDS_STEP: i32 = 8;
/// A move's odds against the best one, in 32,768ths, by the steps that its logit lies below.
const ODDS: [u16; 256] = {
    /// exp(-ODDS_STEP / ACTIVATION_UNIT)
    const RATIO: f64 = 0.969_233_234_476_344;
    let (mut table, mut odds, mut step) = ([0; 256], i16::MAX as f64, 0);
    while step < table.len() {
        (table[step], odds, step) = (odds as u16, odds * RATIO, step + 1);
    }
    table
};

pub struct Revaluation {
    pub hidden: Layer,
    pub value: Layer,
}

impl Revaluation {
    #[inline(always)]
    pub fn apply<A: Arithmetic>(&self, math: A, heads: &Heads, look: &Look) -> Value {
        let Some(best) = look.gains.iter().copied().max() else { return heads.value };
        let odds = |gain: i32| {
            let steps = ((best - gain + ODDS_STEP / 2) / ODDS_STEP) as usize;
            u32::from(ODDS[steps.min(ODDS.len() - 1)])
        };
        let total: u32 = look.gains.iter().map(|&gain| odds(gain)).sum();
        let best_share = (1 << 30) / total;

        let (mut mean, mut highest) = (Both::splat(math, 0), Both::splat(math, 0));
        for (found, &gain) in look.moves.iter().zip(&look.gains) {
            let (found, share) = (Both::load(math, found), (odds(gain) * best_share) >> 15);
            mean = mean.saturating_add(found.mul_high(Both::splat(math, share as i16)));
            highest = highest.max(found);
        }
        let mut inputs = [[0; 16]; INPUTS + MAX_HIDDEN];
        [inputs[0], inputs[1]] = mean.store().0;
        [inputs[2], inputs[3]] = highest.store().0;
        inputs[4][0] = best.clamp(-LARGEST_GAIN, LARGEST_GAIN) as i16;
        inputs[4][1] = ((best_share * ACTIVATION_UNIT as u32) >> 15) as i16;
        inputs[INPUTS..].copy_from_slice(&heads.hidden);

        let [[low, high]] = math.dense::<WIDTH, 1>(&self.hidden, 0, [&inputs]);
        let hidden = [math.store(math.relu(low)), math.store(math.relu(high))];
        let [[change]] = math.dense(&self.value, 0, [&hidden]);
        heads.value.plus(Value::new(math.store(change)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odds_follow_the_exponential() {
        for (steps, odds) in (0..).zip(ODDS) {
            let exact = (-f64::from(steps * ODDS_STEP) / f64::from(ACTIVATION_UNIT)).exp();
            assert!((f64::from(odds) - exact * 32_768.0).abs() <= 2.0, "{steps}");
        }
    }
}
