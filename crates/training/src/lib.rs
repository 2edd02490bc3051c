//! Self-play, shards and training samples, and searches by a network that the caller runs: what
//! `kifune selfplay`, the trainer and Python's `kifune.mcts` are built from.
//! The commands and the shard formats are stable; these functions are not.

pub mod arrays;
mod batch;
pub mod gomoku;
pub mod hex;
pub mod network;
pub mod search;
pub mod selfplay;
pub mod shard;
