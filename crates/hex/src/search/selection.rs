//! The tree policies: which move of a node to try next.

use std::array;

use super::beta::BetaSampler;
use super::tree::Block;
use super::{LANES, Lanes, Random};
use crate::options::Options;

/// The weight of UCB's exploration term.
pub const UCB_EXPLORATION: f32 = 0.4;
/// AMAF already tells something about every move, so RAVE needs far less.
pub const RAVE_EXPLORATION: f32 = 0.02;
/// The same, in the search for a balanced opening.
pub const BALANCE_EXPLORATION: f32 = 0.1;
/// Imagined AMAF results, half of them wins, that damp the first real ones.
pub const AMAF_DAMPING: f32 = 8.0;
/// Lifts an untried move above every tried one, as plain UCB demands.
pub const UNTRIED_BONUS: f32 = 4.0;

pub struct Selector {
    uses_amaf: bool,
    samples: bool,
    rave_k: f32,
    sampler: BetaSampler,
    scores: Vec<Lanes<f32>>,
}

impl Selector {
    pub fn new(options: &Options, random: &mut Random) -> Selector {
        Selector {
            uses_amaf: options.uses_amaf(),
            samples: options.samples(),
            rave_k: options.rave_k as f32,
            sampler: BetaSampler::new(random),
            scores: Vec::new(),
        }
    }

    /// The slot to try at a node with this many visits.
    pub fn select(&mut self, blocks: &[Block], visits: i32) -> usize {
        let Selector { rave_k, sampler, scores, .. } = self;
        match (self.uses_amaf, self.samples) {
            (false, false) => {
                let exploration = UCB_EXPLORATION * urgency(visits);
                best_slot(blocks, scores, |block| ucb(block, exploration, |rate| rate))
            }
            (true, false) => {
                let exploration = RAVE_EXPLORATION * urgency(visits);
                best_slot(blocks, scores, |block| {
                    with_bonus(block, rave(block, *rave_k).rate, exploration)
                })
            }
            (false, true) => best_slot(blocks, scores, |block| {
                let wins = array::from_fn(|i| block.wins[i] as f32 + 1.0);
                let losses = array::from_fn(|i| (block.visits[i] - block.wins[i]) as f32 + 1.0);
                with_bonus(block, sampler.draw(wins, losses), 0.0)
            }),
            (true, true) => best_slot(blocks, scores, |block| {
                let Blend { rate, evidence } = rave(block, *rave_k);
                let wins = array::from_fn(|i| rate[i] * evidence[i] + 1.0);
                let losses = array::from_fn(|i| (1.0 - rate[i]) * evidence[i] + 1.0);
                with_bonus(block, sampler.draw(wins, losses), 0.0)
            }),
        }
    }

    /// For a first stone that may be swapped: the opponent takes the better side of it, so it is
    /// worth the worse. AMAF cannot judge that, since it takes more wins to be better.
    pub fn select_balanced(&mut self, blocks: &[Block], visits: i32) -> usize {
        let exploration = BALANCE_EXPLORATION * urgency(visits);
        best_slot(blocks, &mut self.scores, |block| {
            ucb(block, exploration, |rate| rate.min(1.0 - rate))
        })
    }
}

/// `libm` rounds alike everywhere, which the system's logarithm does not.
fn urgency(visits: i32) -> f32 {
    libm::logf(visits as f32 + 1.0).sqrt()
}

#[inline(always)]
fn win_rate(block: &Block, lane: usize) -> f32 {
    (block.wins[lane] as f32 + 0.5) / (block.visits[lane] as f32 + 1.0)
}

#[inline(always)]
fn ucb(block: &Block, exploration: f32, worth: impl Fn(f32) -> f32) -> Lanes<f32> {
    let values = array::from_fn(|lane| {
        worth(win_rate(block, lane)) + if block.visits[lane] == 0 { UNTRIED_BONUS } else { 0.0 }
    });
    with_bonus(block, values, exploration)
}

/// Adds exploration and the prior, both of which fade as a move is tried.
#[inline(always)]
fn with_bonus(block: &Block, values: Lanes<f32>, exploration: f32) -> Lanes<f32> {
    array::from_fn(|i| {
        values[i] + (exploration + block.prior[i]) / (block.visits[i] as f32 + 1.0).sqrt()
    })
}

/// A move's own results and its AMAF results, mixed.
struct Blend {
    rate: Lanes<f32>,
    /// How many games the rate stands on.
    evidence: Lanes<f32>,
}

#[inline(always)]
fn rave(block: &Block, rave_k: f32) -> Blend {
    let visits: Lanes<f32> = array::from_fn(|i| block.visits[i] as f32);
    let amaf_visits: Lanes<f32> = array::from_fn(|i| block.amaf_visits[i] as f32 + AMAF_DAMPING);
    let weight: Lanes<f32> = array::from_fn(|i| (rave_k / (3.0 * visits[i] + rave_k)).sqrt());
    Blend {
        rate: array::from_fn(|i| {
            let amaf_rate = (block.amaf_wins[i] as f32 + AMAF_DAMPING / 2.0) / amaf_visits[i];
            let own_rate = win_rate(block, i);
            own_rate + weight[i] * (amaf_rate - own_rate)
        }),
        evidence: array::from_fn(|i| visits[i] + weight[i] * (amaf_visits[i] - visits[i])),
    }
}

/// The first slot with the highest score.
#[inline(always)]
fn best_slot(
    blocks: &[Block],
    scores: &mut Vec<Lanes<f32>>,
    mut score: impl FnMut(&Block) -> Lanes<f32>,
) -> usize {
    // `f32::max` would pay for handling a NaN, which cannot occur.
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    scores.resize(blocks.len(), [0.0; LANES]);
    let mut highest = [f32::NEG_INFINITY; LANES];
    for (block, scores) in blocks.iter().zip(scores.iter_mut()) {
        *scores = score(block);
        highest = array::from_fn(|lane| larger(highest[lane], scores[lane]));
    }
    let highest = highest.into_iter().fold(f32::NEG_INFINITY, larger);
    scores.as_flattened().iter().position(|&score| score == highest).unwrap_or(0)
}
