//! The search that the network guides: no playouts, a prior for each move and a value for each leaf.

mod searcher;
#[cfg(test)]
mod tests;
mod tree;

pub use searcher::Searcher;
pub use tree::{Leaf, ROOT, Tree};
