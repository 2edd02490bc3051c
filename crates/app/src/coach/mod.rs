//! The coach: puzzles by rating, a player's own mistakes, a teaching game and advice on the level.
//!
//! The crate `puzzles` makes and judges puzzles. This module keeps what a player has done with them.

mod actions;
mod attempt;
mod collect;
mod level;
mod rating;
mod requests;
mod saved;
mod schedule;
mod teaching;
#[cfg(test)]
mod tests;
mod view;

pub use actions::{PuzzleStep, PuzzleTurn};
pub use attempt::Attempt;
pub use chrono::NaiveDate;
pub use collect::{ImportReport, MistakeReport, SolvedMistake, SolvedProblems};
use kifune_character::{Character, Cue, Key};
use kifune_gomoku::Rule;
pub use level::LevelAdvice;
use rating::Rating;
pub use requests::{
    Day, Mistake, NextPuzzle, ProblemImport, PuzzleAction, PuzzleMarks, PuzzleMove,
};
pub(crate) use saved::SavedDeck;
pub use schedule::Card;
use serde::{Deserialize, Serialize};
pub use teaching::{Blunder, MoveCheck};
use utoipa::{IntoParams, ToSchema};
pub use view::PuzzlesView;

use crate::game::RemarkView;

/// A player has a rating in each. `gomoku` is every rule but renju.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Track {
    Gomoku,
    Renju,
    Hex,
}

impl Track {
    fn of(game: kifune_puzzles::Game) -> Track {
        match game {
            kifune_puzzles::Game::Gomoku(Rule::Renju, _) => Track::Renju,
            kifune_puzzles::Game::Gomoku(..) => Track::Gomoku,
            kifune_puzzles::Game::Hex(_) => Track::Hex,
        }
    }
}

/// `rated` puzzles ship with the app. The others are the player's own, and come on a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PuzzleSet {
    Rated,
    Mistakes,
    Imported,
}

/// One set of one track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Deck {
    #[param(inline)]
    pub track: Track,
    #[param(inline)]
    pub set: PuzzleSet,
}

/// Where a player stands in a deck. It is stored, so changing it needs a migration.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    revision: u32,
    attempt: Option<Attempt>,
    /// It moves in the `rated` set alone.
    rating: Rating,
}

/// What the character says, in each of its languages, if it has lines for coaching.
fn coach_remark(character: &Character, key: Key, seed: u64, ply: usize) -> Option<RemarkView> {
    let game = kifune_character::Game::Coach;
    let said = character.remark(&Cue { game, seed, ply, key, language: "en", point: None }, &[])?;
    let texts = character.translate(game, &said, None);
    let (pose, language, text) = (said.pose, said.language, said.text);
    Some(RemarkView { ply, key, pose, language, text, reworded: false, texts })
}
