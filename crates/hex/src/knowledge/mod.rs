//! What can be proven about a position without search: connections, and cells not worth a move.

mod advisor;
mod analyst;
mod assessment;
mod bits;
mod circuit;
mod connection;
mod graph;
mod hsearch;
mod layout;
mod links;

pub use assessment::{Assessment, assess};
pub use connection::{Connection, Edge, End, connections};

pub(crate) use advisor::{Advice, Advisor, advisor};
pub(crate) use analyst::{Analyst, Proof, with_killers};
pub(crate) use bits::{Bits, Point, with_words};
pub(crate) use graph::Graph;
