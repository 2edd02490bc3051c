//! The search that a network guides: no playouts, a prior for each move and a value for each leaf.

mod batched;
mod game;
mod gumbel;
mod halving;
mod tree;

pub use batched::Batched;
pub use game::{Answer, Game, Verdict};
pub use gumbel::{Decision, Gumbel};
pub use tree::{Edge, Node, NodeId, Path, Puct, ROOT, Tree};
