//! Hex by a network that the caller runs: the search for a move, self-play, and its games as a
//! network learns from them.

mod leaves;
mod player;
mod samples;
mod selfplay;
mod shard;
#[cfg(test)]
mod tests;

pub use player::search;
pub use samples::Sample;
pub use selfplay::SelfPlay;
pub use shard::{Game, Shard};

/// A search's policy is kept for this many of its best moves.
pub const POLICY_CELLS: usize = 12;
