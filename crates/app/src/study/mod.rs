//! A study: the games of one file, with the edits made to them since.
//!
//! It is stored as the file, untouched, and a journal of edits. So a move added to a library of
//! millions writes a few bytes, and an undo only takes an entry out of the journal.

mod actions;
mod cache;
mod edit;
mod findings;
mod requests;
mod reviews;
mod saved;
mod variations;
mod view;

use kifune_gomoku::Rule;
use kifune_records::{Game, ReadOptions, TextEncoding};
use serde::{Deserialize, Serialize};

pub(crate) use cache::Cache;
use edit::LastChange;
pub use edit::{Batch, Edit};
pub use requests::{Edits, Import, NewStudy, Page, Undo};
pub use reviews::{FinishedReview, Judged, KeptReview, LineEnd, ReviewedLine};
pub(crate) use saved::SavedStudy;
use variations::Variations;
pub use view::{Place, StudyList, StudySummary, StudyView};

use crate::board::{Board, GameKind, Rules};
use crate::error::{ApiError, Code};
use crate::text::Text;

const MAX_TITLE: usize = 200;

/// How to read a study's file. It is stored, so changing it needs a migration.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    pub title: String,
    /// With `size`, for the formats that name neither.
    pub game: GameKind,
    pub size: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<usize>,
    /// For the games that name none.
    pub rule: Option<Text<Rule>>,
    /// Kept once it is known, so that a later release cannot guess otherwise.
    pub encoding: Option<Text<TextEncoding>>,
    /// Set for a study stored by 0.1.0, whose edits refer to the way that it read the file.
    #[serde(default = "is_from_first_release")]
    pub literal: bool,
}

fn is_from_first_release() -> bool {
    true
}

pub struct Study {
    id: String,
    revision: u32,
    title: String,
    games: Vec<Variations>,
    last_change: Option<LastChange>,
    /// About how much memory it holds.
    bytes: usize,
}

impl Study {
    fn read(id: String, origin: &mut Origin, file: &[u8]) -> Result<Study, ApiError> {
        let default_rule = Some(origin.rule.map(|rule| rule.0).unwrap_or_default());
        let rules = Rules::new(origin.game, None, origin.size, None).with_rows(origin.rows);
        let game = match Board::empty(rules)?.game() {
            Game::Gomoku { size, .. } => Game::Gomoku { size, rule: None },
            hex => hex,
        };
        let encoding = origin.encoding.map(|encoding| encoding.0);
        let literal = origin.literal;
        let options =
            ReadOptions { game, default_rule, encoding, literal, ..ReadOptions::default() };
        let found = kifune_records::read(file, &options)?;
        origin.encoding = Some(Text(found.encoding));
        let games = Vec::from_iter(found.records.into_iter().map(Variations::new));
        let title = check_text("title", &origin.title, MAX_TITLE)?;
        let bytes = games.iter().map(Variations::bytes).sum();
        Ok(Study { id, revision: 0, title, games, last_change: None, bytes })
    }

    fn check_game(&self, index: usize) -> Result<usize, ApiError> {
        let count = self.games.len();
        let missing = || Code::NotFound.because(format!("no game {index}: the study has {count}"));
        (index < count).then_some(index).ok_or_else(missing)
    }
}

fn check_text(field: &str, text: &str, most: usize) -> Result<String, ApiError> {
    let cause = format!("it is longer than {most} characters");
    let too_long = || ApiError::field(field, cause).kind("too_long").with("most", most);
    (text.chars().count() <= most).then(|| text.to_owned()).ok_or_else(too_long)
}
