//! The root of the empty board under the swap rule. The opponent takes whichever side of a first
//! stone is the better, so the best one has a win rate of a half.

use kifune_alphazero::search::ROOT;

use super::{Edge, Tree};

/// How far a first stone's win rate may be from the truth after one visit.
const DOUBT: f32 = 0.15;

/// The index of the stone to try next: the one that may be the most even.
pub fn next(tree: &Tree) -> usize {
    let least_unevenness = |edge: &Edge| match tree.child(edge) {
        Some(child) if child.visits == 0 => f32::MAX,
        Some(child) => (child.win_rate() - 0.5).abs() - DOUBT / (child.visits as f32).sqrt(),
        None => f32::MIN,
    };
    let scores = tree.node(ROOT).edges().iter().map(least_unevenness).enumerate();
    scores.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// The stones, with the one that is most surely even first.
pub fn ranked(tree: &Tree) -> Vec<&Edge> {
    let most_unevenness = |edge: &Edge| {
        tree.child(edge).map_or(f32::MAX, |child| {
            (child.win_rate() - 0.5).abs() + DOUBT / (child.visits as f32).sqrt()
        })
    };
    let mut edges = tree.ranked(tree.node(ROOT));
    edges.sort_by(|a, b| most_unevenness(a).total_cmp(&most_unevenness(b)));
    edges
}
