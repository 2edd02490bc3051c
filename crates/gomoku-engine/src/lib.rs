//! A gomoku and renju engine: alpha-beta or Monte Carlo search on an incrementally updated network.
//!
//! Start at [`Engine`]. It knows no protocol, prints nothing and shares no mutable state, so any
//! number of engines can work in one process.

pub mod analysis;
pub mod bench;
mod config;
mod engine;
mod handicap;
mod mcts;
#[doc(hidden)]
pub mod network;
mod opening;
mod pages;
#[cfg(test)]
mod plain;
mod prefetch;
mod reason;
pub mod review;
mod search;
pub mod solver;
#[doc(hidden)]
pub mod tactics;

pub use config::{Config, ConfigError, MAX_HASH_BYTES, MAX_THREADS};
pub use engine::{Engine, Request, SearchError};
pub use kifune_core::Level;
pub use network::{Evaluation, Kernel, Network, NetworkError, UnsupportedGame};
pub use opening::{OpeningBook, OpeningError};
pub use reason::{Explanation, Reason, explain, makes_threat};
pub use search::clock::TimeManager;
pub use search::{ParamError, Params};

/// WebAssembly has only the line network, its vector kernel and the alpha-beta search, to make a
/// smaller download.
const IS_SLIM: bool = cfg!(target_arch = "wasm32");

#[cfg(doctest)]
#[doc = include_str!("../../../docs/engine.md")]
#[doc = include_str!("../../../docs/analysis.md")]
struct ManualExamples;
