//! What can be proven about a position without search: connections, and cells not worth a move.

mod assessment;
mod bits;
mod circuit;
mod connection;
mod graph;
mod hsearch;
mod layout;
mod links;
mod pattern;
mod pruner;
mod static_analysis;

pub use assessment::{Assessment, assess};
pub use connection::{Connection, Edge, End, connections};

pub(crate) use bits::{Bits, Point, with_words};
pub(crate) use graph::Graph;
pub(crate) use layout::Layout;
pub(crate) use links::cover;
pub(crate) use pattern::Pattern;
pub(crate) use pruner::{Pruner, Pruning, pruner};
pub(crate) use static_analysis::{Finding, Proof, StaticAnalysis, drop_dominated, with_killers};
