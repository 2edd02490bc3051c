use kifune_book::{BookError, Entry, Importer, SharedBook, Storage, merge};
use kifune_gomoku::Position;
use kifune_records::{Format, Game, ReadOptions, read};
use serde::{Deserialize, Serialize};

use super::{RestoreReport, check_each};
use crate::book::StoredEntry;
use crate::error::ApiError;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedBook {
    positions: Vec<StoredEntry>,
    /// As SGF, oldest first.
    games: Vec<String>,
}

pub struct CheckedBook {
    positions: Vec<(Position, Entry)>,
    /// One file, so that a game that the book had twice comes back twice.
    games: String,
}

impl SavedBook {
    pub fn of(book: &dyn Storage) -> Result<SavedBook, BookError> {
        let games = (1..).map_while(|number| book.game(number).transpose());
        let games = games.map(|game| Ok(game?.sgf)).collect::<Result<_, BookError>>()?;
        Ok(SavedBook { positions: StoredEntry::all(book)?, games })
    }

    pub fn check(self) -> Result<CheckedBook, ApiError> {
        Ok(CheckedBook {
            positions: check_each("book.positions", self.positions, StoredEntry::with_position)?,
            games: check_each("book.games", self.games, check_game)?.join("\n"),
        })
    }
}

fn check_game(sgf: String) -> Result<String, String> {
    let found = read(sgf.as_bytes(), &ReadOptions::default()).map_err(|cause| cause.to_string())?;
    let is_gomoku = found.records.iter().all(|record| matches!(record.game, Game::Gomoku { .. }));
    let is_sound = is_gomoku && found.format == Format::Sgf;
    is_sound.then_some(sgf).ok_or_else(|| "it is not a game of gomoku in SGF".into())
}

impl CheckedBook {
    pub fn restore(
        self,
        book: &(dyn SharedBook + 'static),
        report: &mut RestoreReport,
    ) -> Result<(), BookError> {
        // A server makes the book's file at its first write.
        if self.positions.is_empty() && self.games.is_empty() {
            return Ok(());
        }
        book.write(|book| {
            report.book_positions = merge(book, self.positions)?;
            if !self.games.is_empty() {
                let mut importer = Importer::new(book, ReadOptions::default());
                importer.add("the backup", self.games.as_bytes())?;
                report.book_games = importer.report.games;
            }
            Ok(())
        })
    }
}
