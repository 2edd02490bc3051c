//! Gomoku by a network that the caller runs: the search for a move, self-play, and new labels for
//! other games. A user's own network and the teacher both come this way.

mod leaves;
mod player;
mod relabelling;
mod searcher;
mod selfplay;
#[cfg(test)]
mod tests;

pub use player::{Player, win_rate_score};
pub use relabelling::Relabelling;
pub use selfplay::SelfPlay;
