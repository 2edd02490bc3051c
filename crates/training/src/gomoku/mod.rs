//! Self-play for the gomoku networks, and its games as the trainer reads them.

mod arrays;
mod branches;
pub mod fused;
pub mod guided;
pub mod labels;
pub mod planes;
pub mod reranking;
pub mod samples;
pub mod selfplay;
pub mod shard;
