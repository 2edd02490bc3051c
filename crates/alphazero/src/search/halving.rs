//! A short search that still improves on the network's policy: moves are sampled without
//! replacement, and the worse half is dropped again and again. From Danihelka, Guez, Schrittwieser
//! and Silver, "Policy improvement by planning with Gumbel" (2022).

use rand::Rng;

use super::gumbel::Decision;
use super::tree::{ROOT, Tree};

const MOST_CONTENDERS: usize = 16;
/// By how much the best move's logit gains on the worst one's.
const LOGIT_SPAN: f32 = 6.0;
/// Win rates that are closer together than this are not stretched to the whole span.
const NARROWEST_RANGE: f32 = 0.1;

pub struct Halving<M> {
    /// The moves still in, each with its logit and its noise added up.
    contenders: Vec<(M, f32)>,
    /// The network's own win rate for the root.
    guess: f32,
    visits_per_round: usize,
    visits_left: usize,
    round_length: usize,
    turn: usize,
}

impl<M: Copy + PartialEq> Halving<M> {
    /// For a tree that has only its root.
    pub fn new(tree: &Tree<M>, visits: usize, random: &mut impl Rng) -> Halving<M> {
        let mut noise = || -libm::logf(-libm::logf(random.random::<f32>().max(1e-9)));
        let edges = tree.node(ROOT).edges().iter();
        let mut contenders: Vec<_> = edges.map(|e| (e.action, logit(e.prior) + noise())).collect();
        let count = (visits / 4).clamp(2, MOST_CONTENDERS).min(contenders.len());
        contenders.select_nth_unstable_by(count - 1, |a, b| b.1.total_cmp(&a.1));
        contenders.truncate(count);
        contenders.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let rounds = contenders.len().next_power_of_two().ilog2().max(1) as usize;
        let mut halving = Halving {
            visits_left: if contenders.len() == 1 { 1 } else { visits },
            contenders,
            guess: tree.node(ROOT).win_rate(),
            visits_per_round: visits / rounds,
            round_length: 0,
            turn: 0,
        };
        halving.begin_round();
        halving
    }

    fn begin_round(&mut self) {
        let count = self.contenders.len();
        (self.turn, self.round_length) = (0, count * (self.visits_per_round / count).max(1));
    }

    /// The index of the root's move to visit next, or `None` once the search is over.
    pub fn next(&mut self, tree: &Tree<M>) -> Option<usize> {
        self.visits_left = self.visits_left.checked_sub(1).filter(|_| tree.is_open(ROOT))?;
        if self.turn == self.round_length {
            self.rank(tree);
            self.contenders.truncate(self.contenders.len().div_ceil(2).max(2));
            self.begin_round();
        }
        let (action, _) = self.contenders[self.turn % self.contenders.len()];
        self.turn += 1;
        tree.node(ROOT).edges().iter().position(|edge| edge.action == action)
    }

    fn winner(&mut self, tree: &Tree<M>) -> M {
        if tree.node(ROOT).is_won == Some(true) {
            return tree.ranked(tree.node(ROOT))[0].action;
        }
        self.rank(tree);
        self.contenders[0].0
    }

    pub fn decide(&mut self, tree: &Tree<M>) -> Decision<M> {
        let (edges, rates) = (tree.node(ROOT).edges(), self.win_rates(tree));
        let weights = edges.iter().zip(bonuses(&rates)).zip(&rates);
        let mut policy: Vec<_> = weights
            .map(|((edge, bonus), &rate)| {
                (edge.action, floored(edge.prior) * libm::expf(bonus), rate)
            })
            .collect();
        let total: f32 = policy.iter().map(|&(_, weight, _)| weight).sum();
        policy.iter_mut().for_each(|(_, weight, _)| *weight /= total);
        let expected = policy.iter().map(|&(_, share, rate)| share * rate).sum();
        policy.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let known = tree.node(ROOT).is_won.map(|is_won| u8::from(is_won).into());
        Decision { chosen: self.winner(tree), policy, win_rate: known.unwrap_or(expected) }
    }

    fn rank(&mut self, tree: &Tree<M>) {
        let (edges, rates) = (tree.node(ROOT).edges(), self.win_rates(tree));
        let bonuses: Vec<_> = bonuses(&rates).collect();
        let score = |&(action, sampled): &(M, f32)| {
            sampled
                + edges.iter().position(|edge| edge.action == action).map_or(0.0, |i| bonuses[i])
        };
        self.contenders.sort_by(|a, b| score(b).total_cmp(&score(a)));
    }

    /// Of each of the root's moves. An untried one is given a blend of the guess and the others.
    fn win_rates(&self, tree: &Tree<M>) -> Vec<f32> {
        let (root, mut mass, mut sum) = (tree.node(ROOT), f32::MIN_POSITIVE, 0.0);
        let rate = |edge| tree.child(edge).map(|child| 1.0 - child.win_rate());
        for (edge, rate) in root.edges().iter().map_while(|edge| Some((edge, rate(edge)?))) {
            (mass, sum) = (mass + floored(edge.prior), sum + floored(edge.prior) * rate);
        }
        let visits = root.visits as f32;
        let blend = (self.guess + (visits - 1.0) * sum / mass) / visits;
        root.edges().iter().map(|edge| rate(edge).unwrap_or(blend)).collect()
    }
}

/// A move that the network has written off can still be learnt.
fn floored(prior: f32) -> f32 {
    prior.max(1e-6)
}

fn logit(prior: f32) -> f32 {
    libm::logf(floored(prior))
}

fn bonuses(rates: &[f32]) -> impl Iterator<Item = f32> {
    let (low, high) = rates.iter().fold((1f32, 0f32), |(low, high), &r| (low.min(r), high.max(r)));
    rates.iter().map(move |rate| LOGIT_SPAN * (rate - low) / (high - low).max(NARROWEST_RANGE))
}
