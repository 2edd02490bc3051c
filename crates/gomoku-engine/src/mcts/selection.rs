//! Which move a visit follows (PUCT), and what a node learns from its children.

use kifune_core::Score;

use super::tree::{Edge, Moves, Node, Rest, Tree, Value};
use crate::Params;

/// The visits at which exploration starts to grow noticeably.
const GROWTH_VISITS: u32 = 1_024;

/// A child's proof as its parent sees it.
pub fn one_ply_earlier(proof: Score) -> Score {
    match proof.mate() {
        Some(plies) if proof.is_win() => Score::loss_in(plies as usize + 1),
        Some(plies) => Score::win_in(plies.unsigned_abs() as usize + 1),
        None => Score::DRAW,
    }
}

impl Tree {
    /// `None` if every move that `is_wanted` has been proven.
    #[inline]
    pub(super) fn select<'a>(
        &'a self,
        params: &Params,
        node: Node,
        moves: Moves<'a>,
        is_wanted: impl Fn(Edge, Node) -> bool,
    ) -> Option<Edge<'a>> {
        let visits = node.visits() + 1;
        let growth = params.exploration_growth as u32 * (1 + visits / GROWTH_VISITS).ilog2();
        let open_prior = (1.0 - node.lost_prior()).max(0.01);
        let urge = (params.exploration as u32 + growth) as f32 * (visits as f32).sqrt()
            / (100.0 * open_prior);
        let (mut best, mut highest, mut is_open, mut tried_prior) = (None, f32::MIN, false, 0.0);
        for edge in moves.iter() {
            let Some(child) = self.child(edge) else {
                let doubt =
                    params.first_play_doubt as f32 / 100.0 * f32::sqrt(tried_prior / open_prior);
                let priority = node.value().win_rate - doubt + urge * edge.prior();
                return if !is_open || priority > highest { Some(edge) } else { best };
            };
            let proof = child.proof();
            if proof.is_some_and(Score::is_win) || !is_wanted(edge, child) {
                continue;
            } else if proof.is_some_and(Score::is_loss) {
                return Some(edge);
            }
            // A visit under way counts as a loss, which sends other threads elsewhere.
            let (done, all) = (edge.visits() as f32, (edge.visits() + child.under_way()) as f32);
            let worth = (1.0 - child.value().win_rate) * if all > done { done / all } else { 1.0 };
            let priority = worth + urge * edge.prior() / (1.0 + all);
            if priority > highest {
                (best, highest) = (Some(edge), priority);
            }
            is_open |= proof.is_none();
            tried_prior += edge.prior();
        }
        best.filter(|_| is_open)
    }

    /// Makes a node's value the mean of its children's, weighted by its edges' visits. A move that is
    /// proven to lose weighs one visit, so the hopes that it had raised are forgotten at once.
    #[inline]
    pub(super) fn update(&self, node: Node) {
        let Some(moves) = self.moves(node) else { return };
        let (mut weights, mut sum, mut squares, mut draws) = (0.0, 0.0, 0.0, 0.0);
        let mut add = |weight: u32, win_rate: f32, value: Value| {
            weights += weight as f32;
            sum += weight as f32 * win_rate;
            squares += weight as f32 * (value.variance + win_rate * win_rate);
            draws += weight as f32 * value.draw;
        };
        let (mut own_visits, mut lost_prior) = (node.visits(), 0.0);
        for (edge, child) in self.children(moves) {
            let (visits, value) = (edge.visits(), child.value());
            let is_lost = child.proof().is_some_and(Score::is_win);
            add(if is_lost { 1 } else { visits }, 1.0 - value.win_rate, value);
            lost_prior += if is_lost { edge.prior() } else { 0.0 };
            own_visits = own_visits.saturating_sub(visits);
        }
        add(own_visits, node.own_value().win_rate, node.own_value());
        if weights > 0.0 {
            let win_rate = (sum / weights).clamp(0.0, 1.0);
            let variance = (squares / weights - win_rate * win_rate).max(0.0);
            node.set_value(Value { win_rate, draw: draws / weights, variance }, lost_prior);
        }
    }

    /// What the proofs of a node's children prove about it.
    pub(super) fn verdict(&self, node: Node) -> Option<Score> {
        let moves = self.moves(node)?;
        let proofs = self.children(moves).filter_map(|(_, child)| child.proof());
        let (proven, best) = proofs.fold((0, None), |(count, best), proof| {
            (count + 1, best.max(Some(one_ply_earlier(proof))))
        });
        match moves.rest {
            _ if best.is_some_and(Score::is_win) => best,
            _ if proven < moves.iter().len() => None,
            Rest::Unexamined => None,
            // Without a move the board is full, or Black has only forbidden points.
            Rest::Nothing => best.or(Some(Score::DRAW)),
            Rest::Lose(plies) => best.max(Some(Score::loss_in(plies.into()))),
        }
    }
}
