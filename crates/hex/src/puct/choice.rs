//! The move to play. Visits lag behind win rates, so a move that was found late may be the best
//! although another has more visits.

use super::{Edge, Node, Tree};

/// Keeps a game that is all but decided from making every difference look large.
const LEAST_VARIANCE: f32 = 0.02;

/// A node's moves: the one to play, and then the others by their visits.
///
/// A move's score is the logarithm of its visits plus its weighted win rate. Near 0 or 1 the win
/// rates of good and bad moves lie closer together, so they count for more there.
pub fn ranked<'a>(tree: &Tree, node: &'a Node, win_rate_weight: f32) -> Vec<&'a Edge> {
    let mut edges = tree.ranked(node);
    let variance = 4.0 * node.win_rate() * (1.0 - node.win_rate());
    let weight = win_rate_weight / variance.max(LEAST_VARIANCE).sqrt();
    // A proven win stays first. Untried moves and proven losses come after the open ones.
    let open = edges.iter().map_while(|edge| tree.child(edge).filter(|c| c.is_won.is_none()));
    let scores = open.map(|child| libm::logf(child.visits as f32) - weight * child.win_rate());
    if let Some((best, _)) = scores.enumerate().min_by(|a, b| b.1.total_cmp(&a.1)) {
        edges[..=best].rotate_right(1);
    }
    edges
}

#[cfg(test)]
mod tests {
    use kifune_alphazero::search::{Path, ROOT};
    use kifune_hex_rules::Cell;

    use super::*;

    /// The order of moves with these visits and win rates. A win rate of 0 or 1 is proven.
    fn order(moves: &[(u32, f32)], weight: f32) -> Vec<usize> {
        let cell = |column| Cell::new(0, column).unwrap();
        let mut tree = Tree::default();
        tree.expand(ROOT, moves.len(), (0..moves.len()).map(|column| (cell(column), 0.1)));
        for (column, &(visits, win_rate)) in moves.iter().enumerate() {
            for _ in 0..visits {
                let index = tree.node(ROOT).edges().iter().position(|e| e.action == cell(column));
                let mut path = Path::default();
                tree.step(&mut path, index.unwrap());
                if win_rate.fract() == 0.0 {
                    tree.prove(path.node(), win_rate == 0.0);
                }
                tree.back_up(&path, 1.0 - win_rate);
            }
        }
        ranked(&tree, tree.node(ROOT), weight).iter().map(|edge| edge.action.column()).collect()
    }

    #[test]
    fn a_better_win_rate_makes_up_for_fewer_visits_but_never_for_a_proof() {
        let moves = [(40, 0.5), (20, 0.45), (10, 0.6), (1, 0.62), (0, 0.9)];
        assert_eq!(order(&moves, 25.0), [2, 0, 1, 3, 4]);
        assert_eq!(order(&moves, 0.0), [0, 1, 2, 3, 4]);
        assert_eq!(order(&[(40, 0.5), (10, 0.52)], 25.0), [0, 1]);
        assert_eq!(order(&[(40, 0.97), (10, 0.99)], 25.0), [1, 0]);
        assert_eq!(order(&[(400, 0.999), (1, 1.0)], 25.0), [1, 0]);
        assert_eq!(order(&[(400, 0.0), (1, 0.001), (0, 0.5)], 25.0), [1, 2, 0]);
    }
}
