//! The root's move where several lines are wanted. PUCT alone would starve all but the best.

use kifune_alphazero::search::{Puct, ROOT};

use super::{Edge, Tree};

/// Every second iteration is PUCT's own. In the others the lines take turns, and each chooses among
/// the moves that are not ranked above it.
pub fn next_in_turn(tree: &Tree, puct: Puct, lines: usize, iteration: u64) -> usize {
    let rank = (iteration % 2 * (iteration / 2) % lines as u64) as usize;
    let root = tree.node(ROOT);
    if rank == 0 || rank >= root.edges().len() {
        return tree.choose_by(ROOT, puct);
    }
    let mut rivals = tree.ranked(root).split_off(rank);
    rivals.retain(|edge| tree.child(edge).is_none_or(|child| child.is_won.is_none()));
    let visits = |edge: &Edge| tree.child(edge).map_or(0.0, |child| child.visits as f32);
    let rate = |edge: &Edge| tree.child(edge).map(|child| 1.0 - child.win_rate());
    let untried = rivals.first().and_then(|edge| rate(edge)).unwrap_or(0.5) - puct.untried_discount;
    let all_visits: f32 = rivals.iter().map(|edge| visits(edge)).sum();
    let reach = puct.exploration * (1.0 + all_visits).sqrt()
        / rivals.iter().map(|edge| edge.prior).sum::<f32>();
    let score =
        |edge: &Edge| rate(edge).unwrap_or(untried) + reach * edge.prior / (1.0 + visits(edge));
    let chosen = rivals.iter().copied().max_by(|a, b| score(a).total_cmp(&score(b)));
    let index =
        chosen.and_then(|chosen| root.edges().iter().position(|e| e.action == chosen.action));
    index.unwrap_or_else(|| tree.choose_by(ROOT, puct))
}
