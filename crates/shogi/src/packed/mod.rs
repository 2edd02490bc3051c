//! Positions in 32 bytes, and the training records that hold them.

mod codes;
pub(crate) mod hcpe3;
mod position;
mod row;

use kifune_core::Colour;

pub use position::Packing;
pub use row::{Annotation, Layout};

use crate::{IllegalMove, PositionError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    #[error("{0} has no king, and a packed position needs both")]
    NoKing(Colour),
    #[error("the {0} king is on square {1}, and the last square is 80")]
    KingOffBoard(Colour, u8),
    #[error("both kings are on one square")]
    KingsTogether,
    #[error("the code at bit {0} is no piece")]
    UnknownCode(usize),
    #[error("the pieces take more than 256 bits")]
    Overrun,
    #[error("the pieces do not add up to one set")]
    NotASet,
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("{0:#06x} is not a move code")]
    MoveCode(u16),
    #[error(transparent)]
    Move(#[from] IllegalMove),
    #[error("the move {code:#06x} is not legal, though it would be in {other}")]
    OtherMoveCode { code: u16, other: &'static str },
    #[error("the result is {found}, not {expected}")]
    Result { found: i8, expected: &'static str },
    #[error("a record has {expected} bytes, not {found}")]
    Length { found: usize, expected: usize },
}
