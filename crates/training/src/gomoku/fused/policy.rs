//! The policy's loss. Its gradients by the queries come in the same pass, while the cells are at hand.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use kifune_gomoku_engine::network::features::REGIONS;

use super::cells::{Bank, Cells, GATES};
use super::softmax::softmax;
use super::wide::Wide;
use super::{Pair, ZERO};
use crate::gomoku::labels::POLICY_MOVES;

/// The logit of bare points where there are none. On a full board, real ones go below -40.
const NO_POINTS: f32 = -1e4;

/// What the policy asks of the cells.
pub struct Policy<'a> {
    /// By mixed bank, then class pair.
    pub receive: &'a [Pair],
    /// By sample, region and bank.
    pub queries: &'a [Pair],
    /// By sample and mixed bank: of what a cell takes from its lines times the cell, and of that alone.
    pub line_queries: &'a [[Pair; 2]],
}

/// The sum of the samples' cross-entropies, and its gradients.
pub struct PolicyLoss {
    pub total: f32,
    /// The place of each sample's highest logit.
    pub chosen: Vec<i64>,
    /// By cell. A sample without a target has them too, or that would give away that it is lost.
    pub logits: Vec<f32>,
    pub of_logits: Vec<f32>,
    pub of_priors: Vec<f32>,
    pub of_queries: Vec<Pair>,
    pub of_line_queries: Vec<[Pair; 2]>,
}

type Targets<'a> = (&'a [[i64; POLICY_MOVES]], &'a [[f32; POLICY_MOVES]]);

impl Policy<'_> {
    /// `priors` has a logit for each index in `threats`. The other arrays are the batch's.
    pub fn loss(
        &self,
        cells: &Cells,
        (priors, threats): (&[f32], &[u8]),
        bare_points: &[f32],
        (places, shares): Targets,
    ) -> PolicyLoss {
        let mut loss = PolicyLoss {
            total: 0.0,
            chosen: Vec::new(),
            logits: vec![0.0; threats.len()],
            of_logits: threats.iter().map(|&threat| priors[usize::from(threat)]).collect(),
            of_priors: vec![0.0; priors.len()],
            of_queries: vec![ZERO; self.queries.len()],
            of_line_queries: vec![[ZERO; 2]; self.line_queries.len()],
        };
        let mut states: Vec<_> = (0..cells.banks()).map(|_| (Bank::new(), Vec::new())).collect();
        dispatch!(Level::new(), simd => {
            for (sample, range) in cells.ranges().enumerate() {
                let logits = &mut loss.of_logits[range.clone()];
                logits[range.len() - 1] += bare_points[sample].ln().max(NO_POINTS);
                for (bank, (state, taken)) in states.iter_mut().enumerate() {
                    cells.fill(simd, state, bank, range.clone());
                    self.add_logits(simd, cells, (sample, bank, range.clone()), state, taken, logits);
                }
                loss.logits[range.clone()].copy_from_slice(logits);
                if shares[sample] == [0.0; POLICY_MOVES] {
                    logits.fill(0.0);
                    loss.chosen.push(0);
                    continue;
                }
                let (entropy, chosen) = cross_entropy(logits, &places[sample], &shares[sample]);
                loss.total += entropy;
                loss.chosen.push(chosen as i64);
                for index in range.clone() {
                    loss.of_priors[usize::from(threats[index])] += loss.of_logits[index];
                }
                for (bank, (state, taken)) in states.iter().enumerate() {
                    loss.add_queries(simd, cells, (sample, bank, range.clone()), state, taken);
                }
            }
        });
        loss
    }

    /// What a cell takes from its four lines.
    #[inline(always)]
    pub(super) fn taken<S: Simd>(
        &self,
        simd: S,
        (bank, state): (usize, &Bank),
        crossing: [(usize, usize); 4],
    ) -> Wide<S> {
        let mut taken = Wide::splat(simd, 0.0);
        for (slot, pair) in crossing {
            let gate = Wide::load(simd, &self.receive[bank * GATES + pair]);
            taken = taken.plus(gate, Wide::load(simd, &state.sums[slot]));
        }
        taken
    }

    #[inline(always)]
    fn add_logits<S: Simd>(
        &self,
        simd: S,
        cells: &Cells,
        (sample, bank, range): (usize, usize, Range<usize>),
        state: &Bank,
        all_taken: &mut Vec<Pair>,
        logits: &mut [f32],
    ) {
        let (banks, mixed) = (cells.banks(), cells.mixed());
        all_taken.clear();
        for ((index, cell), logit) in range.zip(&state.cells).zip(logits) {
            let (cell, region) = (Wide::load(simd, cell), usize::from(cells.slots[index][0]));
            let query = &self.queries[(sample * REGIONS + region) * banks + bank];
            let mut products = cell * Wide::load(simd, query);
            if bank < mixed {
                let [joint, alone] = &self.line_queries[sample * mixed + bank];
                let taken = self.taken(simd, (bank, state), cells.crossing(index));
                products = products
                    .plus(taken, Wide::load(simd, alone).plus(cell, Wide::load(simd, joint)));
                all_taken.push(taken.pair());
            }
            *logit += products.total();
        }
    }
}

impl PolicyLoss {
    #[inline(always)]
    fn add_queries<S: Simd>(
        &mut self,
        simd: S,
        cells: &Cells,
        (sample, bank, range): (usize, usize, Range<usize>),
        state: &Bank,
        all_taken: &[Pair],
    ) {
        let banks = cells.banks();
        let [mut joint, mut alone] = [Wide::splat(simd, 0.0); 2];
        for (place, index) in range.enumerate() {
            let gradient = Wide::splat(simd, self.of_logits[index]);
            let weighted = gradient * Wide::load(simd, &state.cells[place]);
            let region = usize::from(cells.slots[index][0]);
            weighted.add_to(&mut self.of_queries[(sample * REGIONS + region) * banks + bank]);
            if let Some(taken) = all_taken.get(place) {
                let taken = Wide::load(simd, taken);
                (joint, alone) = (joint.plus(weighted, taken), alone.plus(gradient, taken));
            }
        }
        if bank < cells.mixed() {
            self.of_line_queries[sample * cells.mixed() + bank] = [joint.pair(), alone.pair()];
        }
    }
}

/// Also gives the place of the highest logit, and leaves the gradient in place of the logits.
#[inline(always)]
fn cross_entropy(logits: &mut [f32], places: &[i64], shares: &[f32]) -> (f32, usize) {
    let moves = || places.iter().map(|&place| place as usize).zip(shares);
    let expected: f32 = moves().map(|(place, share)| share * logits[place]).sum();
    let (log_total, chosen) = softmax(logits);
    moves().for_each(|(place, share)| logits[place] -= share);
    (log_total - expected, chosen)
}
