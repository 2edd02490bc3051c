//! The search that a network guides: no playouts, a prior for each move and a value for each leaf.

mod gumbel;
mod halving;
mod tree;

pub use gumbel::{Decision, Game, Gumbel, Verdict};
pub use tree::{Edge, Node, NodeId, Path, Puct, ROOT, Tree};
