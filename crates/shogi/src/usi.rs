//! A game as USI's `position` command gives it: `startpos moves 7g7f 3c3d`.

use std::fmt;
use std::str::FromStr;

use crate::{Game, IllegalMove, SfenError, UsiError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    #[error("bad SFEN: {0}")]
    Sfen(#[from] SfenError),
    #[error("move {0}: {1}")]
    Notation(usize, UsiError),
    #[error("move {0}: {1}")]
    Illegal(usize, IllegalMove),
}

/// The words `position` and `sfen`, and the moves, may be left out.
impl FromStr for Game {
    type Err = CommandError;

    fn from_str(text: &str) -> Result<Game, CommandError> {
        let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
        let start = start.trim_start_matches('\u{feff}').trim_start();
        let mut game = Game::new(start.strip_prefix("position").unwrap_or(start).parse()?);
        for (number, word) in (1..).zip(moves.split_whitespace()) {
            let mv = word.parse().map_err(|error| CommandError::Notation(number, error))?;
            game.play(mv).map_err(|error| CommandError::Illegal(number, error))?;
        }
        Ok(game)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sfen {}", self.start())?;
        if self.moves().len() > 0 {
            f.write_str(" moves")?;
        }
        self.moves().try_for_each(|mv| write!(f, " {mv}"))
    }
}
