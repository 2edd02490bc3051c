use kifune_core::{Colour, UnknownName};
use kifune_hex::{IllegalMove, NotationError, OptionsError, SizeError};

use super::PlayerError;
use super::sgf::SgfError;
use crate::lines::MAX_LINE_BYTES;

/// Where GTP fixes a failure's words, the message starts with them.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("unknown command")]
    UnknownCommand,
    #[error("the line is longer than {MAX_LINE_BYTES} bytes")]
    LineTooLong,
    #[error("syntax error: use {0}")]
    Usage(&'static str),
    #[error("syntax error: {found:?} is not {expected}")]
    Word { found: String, expected: &'static str },
    #[error("syntax error: {0}")]
    Notation(#[from] NotationError),
    #[error("illegal move: {0}")]
    Illegal(#[from] IllegalMove),
    #[error("the game is over: {0} has won")]
    GameOver(Colour),
    #[error("unacceptable size: {0}")]
    Size(#[from] SizeError),
    #[error(transparent)]
    Options(#[from] OptionsError),
    #[error("{0}")]
    Player(PlayerError),
    #[error(transparent)]
    Name(#[from] UnknownName),
    #[error("cannot load file {0:?}: {1}")]
    Sgf(String, SgfError),
    #[error("cannot undo")]
    NothingToUndo,
    #[error("cannot score: the game is not over")]
    NotOver,
    #[error("there is no game clock")]
    NoClock,
    #[error("nothing has been searched yet")]
    NoSearch,
    #[error("nothing has been solved yet")]
    NoSolution,
    #[error("internal error")]
    Internal,
}
