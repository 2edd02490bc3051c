//! The search that the network guides: no playouts, a prior for each move and a value for each leaf.

mod balance;
mod choice;
mod leaf;
mod searcher;
#[cfg(test)]
mod tests;
mod turns;

pub use leaf::Stones;
pub(crate) use searcher::Searcher;

pub type Tree = kifune_alphazero::search::Tree<kifune_hex_rules::Cell>;
type Node = kifune_alphazero::search::Node<kifune_hex_rules::Cell>;
type Edge = kifune_alphazero::search::Edge<kifune_hex_rules::Cell>;
