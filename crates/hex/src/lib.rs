//! Hex: the rules, tree searches by a network and by playouts, and a solver.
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

mod board;
mod cell;
mod cell_set;
mod engine;
mod examiner;
mod groups;
mod guidance;
mod knowledge;
mod network;
mod notation;
mod options;
mod position;
mod puct;
mod reason;
mod report;
pub mod review;
mod search;
mod solver;
pub mod study;
mod swap;
pub mod training;

pub use cell::{Cell, Move, Size, SizeError};
pub use engine::{Engine, Request};
pub use knowledge::{Assessment, Connection, Edge, End, assess, connections};
pub use network::{Evaluation, Network, NetworkError};
pub use notation::NotationError;
pub use options::{Options, OptionsError, Policy};
pub use position::{IllegalMove, Position, Setup};
pub use reason::{Reason, ReasonKind, explain, makes_threat};
pub use report::{Candidate, Counters, Report};
pub use solver::{Solution, Solver};
