//! The tree policies: which move of a node to try next.

use super::beta::BetaSampler;
use super::tree::Block;
use super::{LANES, Lanes, Random, lanes};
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
    #[inline(always)]
    pub fn select(&mut self, blocks: &[Block], visits: i32) -> usize {
        match (self.samples, self.uses_amaf) {
            (false, false) => {
                self.select_by::<false, false>(blocks, UCB_EXPLORATION * urgency(visits))
            }
            (false, true) => {
                self.select_by::<false, true>(blocks, RAVE_EXPLORATION * urgency(visits))
            }
            (true, false) => self.select_by::<true, false>(blocks, 0.0),
            (true, true) => self.select_by::<true, true>(blocks, 0.0),
        }
    }

    /// The policy is a constant here, so that each gets a loop without branches.
    #[inline(always)]
    fn select_by<const SAMPLES: bool, const AMAF: bool>(
        &mut self,
        blocks: &[Block],
        exploration: f32,
    ) -> usize {
        // A local copy stays in registers.
        let (mut sampler, rave_k) = (self.sampler.clone(), self.rave_k);
        let slot = best_slot(
            blocks,
            &mut self.scores,
            #[inline(always)]
            |block| {
                let own =
                    if SAMPLES { drawn_win_rates(block, &mut sampler) } else { win_rates(block) };
                let values = match (SAMPLES, AMAF) {
                    (_, true) => with_amaf(block, own, rave_k),
                    (false, false) => untried_first(block, own),
                    (true, false) => own,
                };
                with_bonus(block, values, exploration)
            },
        );
        self.sampler = sampler;
        slot
    }

    /// For a first stone that may be swapped: the opponent takes the better side of it, so it is
    /// worth the worse. AMAF cannot judge that, since it takes more wins to be better.
    pub fn select_balanced(&mut self, blocks: &[Block], visits: i32) -> usize {
        let exploration = BALANCE_EXPLORATION * urgency(visits);
        best_slot(blocks, &mut self.scores, |block| {
            let worth = win_rates(block).map(|rate| rate.min(1.0 - rate));
            with_bonus(block, untried_first(block, worth), exploration)
        })
    }
}

/// `libm` rounds alike everywhere, which the system's logarithm does not.
fn urgency(visits: i32) -> f32 {
    libm::logf(visits as f32 + 1.0).sqrt()
}

#[inline(always)]
fn win_rates(block: &Block) -> Lanes<f32> {
    lanes(|i| (block.wins[i] as f32 + 0.5) / (block.visits[i] as f32 + 1.0))
}

/// Thompson sampling: a draw from each move's posterior, from a uniform prior.
#[inline(always)]
fn drawn_win_rates(block: &Block, sampler: &mut BetaSampler) -> Lanes<f32> {
    let wins = lanes(|i| block.wins[i] as f32 + 1.0);
    let losses = lanes(|i| (block.visits[i] - block.wins[i]) as f32 + 1.0);
    sampler.draw(wins, losses)
}

#[inline(always)]
fn untried_first(block: &Block, values: Lanes<f32>) -> Lanes<f32> {
    lanes(|i| values[i] + if block.visits[i] == 0 { UNTRIED_BONUS } else { 0.0 })
}

/// RAVE: the AMAF rate stands in for a move's own, and gives way as the move is tried. It is never
/// sampled, since noise in it hides the small differences that it is there to show.
#[inline(always)]
fn with_amaf(block: &Block, own: Lanes<f32>, rave_k: f32) -> Lanes<f32> {
    let weight = lanes(|i| (rave_k / (3.0 * block.visits[i] as f32 + rave_k)).sqrt());
    let wins = lanes(|i| block.amaf_wins[i] as f32 + AMAF_DAMPING / 2.0);
    let visits = lanes(|i| block.amaf_visits[i] as f32 + AMAF_DAMPING);
    lanes(|i| own[i] + weight[i] * (wins[i] / visits[i] - own[i]))
}

/// Adds exploration and the prior, both of which fade as a move is tried.
#[inline(always)]
fn with_bonus(block: &Block, values: Lanes<f32>, exploration: f32) -> Lanes<f32> {
    lanes(|i| values[i] + (exploration + block.prior[i]) / (block.visits[i] as f32 + 1.0).sqrt())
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
        highest = lanes(|lane| larger(highest[lane], scores[lane]));
    }
    let highest = highest.into_iter().fold(f32::NEG_INFINITY, larger);
    // Whole blocks are compared first, since that takes one branch for all their lanes.
    let holds_it = |scores: &Lanes<f32>| scores.iter().fold(false, |any, &s| any | (s == highest));
    let block = scores.iter().position(holds_it).unwrap_or(0);
    block * LANES + scores[block].iter().position(|&score| score == highest).unwrap_or(0)
}
