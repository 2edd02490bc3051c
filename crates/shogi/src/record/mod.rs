//! Game records: KIF, KI2 and CSA. Every move is checked, in the variations too.
//!
//! ```
//! use kifune_shogi::{Colour, Outcome, record};
//!
//! let text = "▲７六歩 △３四歩 ▲２二角成\nまで3手で先手の勝ち\n";
//! let game = record::games(text).next().unwrap()?;
//! assert_eq!(game.main_line().moves[2].mv.to_string(), "8h2b+");
//! assert_eq!(game.main_line().outcome, Some(Outcome::Win(Colour::Black)));
//! # Ok::<(), record::RecordError>(())
//! ```

mod builder;
mod csa;
mod csa_setup;
mod diagram;
mod japanese;
mod kif;
mod kif_line;
mod text;
mod writing;

use kifune_core::{ByColour, Outcome, named};

pub use csa::read_csa_move;
pub use text::decode;
pub(crate) use writing::kanji;
pub use writing::{Ki2, csa_move};

use crate::{Move, Position};

/// The eval of a mate that a record announces in words.
pub const MATE_EVAL: i32 = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct RecordError {
    /// Counts from 1.
    pub line: usize,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub start: Position,
    pub names: ByColour<Option<String>>,
    /// Keys and values as the file has them, in its order.
    pub headers: Vec<(String, String)>,
    lines: Vec<Line>,
}

impl Record {
    pub fn main_line(&self) -> &Line {
        &self.lines[0]
    }

    /// The main line, and then the variations in the file's order.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// The line that a variation leaves, as an index into [`Record::lines`].
    pub parent: Option<usize>,
    /// How many moves lead from the record's start to this line's first.
    pub depth: usize,
    /// Those before the first move.
    pub comments: Vec<String>,
    pub moves: Vec<Entry>,
    pub ending: Option<Ending>,
    /// `None` for an unfinished game.
    pub outcome: Option<Outcome>,
    /// Those after the ending.
    pub closing_comments: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub mv: Move,
    pub seconds: Option<f64>,
    /// Of the position that the move was played in, for Black.
    pub eval: Option<i32>,
    pub comments: Vec<String>,
}

named! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Ending {
        Resignation = "resignation",
        Mate = "mate",
        Time = "time",
        /// Includes perpetual check. An illegal move that lost the game is not among the moves.
        Foul = "foul",
        Declaration = "declaration",
        /// A side did not come, or dropped out.
        Forfeit = "forfeit",
        Repetition = "repetition",
        Impasse = "impasse",
        MoveLimit = "move_limit",
        Draw = "draw",
        Interrupted = "interrupted",
        /// A mating problem has no solution.
        NoMate = "no_mate",
    }
}

/// The games of a text, whose format is told from its content. A bad game does not hide those
/// after it, and a text with no game gives one error.
pub fn games(text: &str) -> impl Iterator<Item = Result<Record, RecordError>> {
    let telling = text::lines(text).find(|line| !line.text.starts_with(['#', '/']));
    let is_csa = telling.is_some_and(|line| csa::could_begin(line.text));
    let mut lines = text::lines(text).peekable();
    let mut has_given = false;
    std::iter::from_fn(move || {
        let game = if is_csa { csa::next_game(&mut lines) } else { kif::next_game(&mut lines) };
        let nothing = || RecordError { line: 1, cause: "there is no game here".into() };
        if std::mem::replace(&mut has_given, true) {
            game
        } else {
            game.or_else(|| Some(Err(nothing())))
        }
    })
}
