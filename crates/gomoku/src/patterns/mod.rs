//! Incremental line patterns and threats: the board that searches run on.

mod board;
mod cells;
mod line;
mod summary;
mod threat;

pub use board::{AROUND, Board, Change};
pub use line::{Class, LineId, LineShape, LineTable, Square};
pub use threat::Threat;
