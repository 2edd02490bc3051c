//! A Hex engine: tree searches by a network and by playouts, and a solver.
//!
//! Black moves first and joins top to bottom; White joins left to right.
//!
//! ```
//! use kifune_core::StopFlag;
//! use kifune_hex::{Engine, Options, Position, ReasonKind, Request, Size, explain};
//!
//! let position = Position::from_moves(Size::square(3)?, false, "b2 a1 c1 a2")?;
//! let mut engine = Engine::new(Options::default())?;
//! let report = engine.search(&position, &Request::iterations(1000), &StopFlag::new(), |_| {})?;
//! assert_eq!(explain(&position, report.best)?.kind, ReasonKind::Connects);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
mod engine;
mod handicap;
mod knowledge;
#[doc(hidden)]
pub mod network;
mod options;
#[doc(hidden)]
pub mod puct;
mod reason;
mod report;
pub mod review;
mod search;
mod solver;
mod solver_share;
mod swap;

pub use engine::{Engine, Request};
pub use kifune_hex_rules::{
    Cell, IllegalMove, Move, NotationError, Position, Setup, Size, SizeError,
};
pub use knowledge::{Assessment, Connection, Edge, End, assess, connections};
pub use network::{Evaluation, Network, NetworkError};
pub use options::{Options, OptionsError, Policy};
pub use reason::{Reason, ReasonKind, explain, makes_threat};
pub use report::{Candidate, Counters, Report};
pub use solver::{Solution, Solver};
