//! All that a player has, as one file that any front end writes and reads.
//!
//! Restoring only adds. A game or study that has gone on in the file is brought up to date, and one
//! that has gone different ways here and there is kept twice.

mod book;
mod games;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::app::App;
use crate::characters::CharacterFiles;
use crate::coach::SavedDeck;
use crate::error::{ApiError, Code};
use crate::game::Record;
use crate::study::SavedStudy;
use book::SavedBook;

pub const MAX_BYTES: usize = 256 << 20;
const FORMAT: &str = "kifune-backup";
const VERSION: u32 = 1;
/// No real revision comes near it, and those that follow it still fit.
const MAX_REVISION: u32 = 1 << 30;

/// Read before the rest, which a later version may lay out otherwise.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Backup {
    format: String,
    version: u32,
    /// Oldest first, as the studies are.
    games: Vec<Record>,
    studies: Vec<SavedStudy>,
    puzzles: Vec<SavedDeck>,
    book: SavedBook,
    characters: Vec<CharacterFiles>,
}

/// What a backup has added or brought up to date. The rest of it was there already.
#[derive(Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct RestoreReport {
    pub games: u64,
    pub studies: u64,
    /// Those of the games and studies that differ from the ones here, and now stand beside them.
    pub copies: u64,
    /// The player's own mistakes and imported problems.
    pub puzzles: u64,
    /// Puzzle ratings.
    pub ratings: u64,
    /// Puzzle ratings that were left out, because the one here has results that they lack.
    pub ratings_left_out: u64,
    pub book_positions: u64,
    pub book_games: u64,
    pub characters: u64,
}

impl App {
    pub fn backup(&self) -> Result<Vec<u8>, ApiError> {
        let (games, studies, puzzles) = self.transact(|store| {
            Ok((games::save(store)?, SavedStudy::all(store)?, SavedDeck::all(store)?))
        })?;
        let book = self.engines.book.read(SavedBook::of)?;
        let characters = self.transact(|store| App::added_files(store))?;
        let backup = Backup {
            format: FORMAT.into(),
            version: VERSION,
            games,
            studies,
            puzzles,
            book,
            characters,
        };
        serde_json::to_vec(&backup).map_err(ApiError::internal)
    }

    /// Checks the whole file before it changes anything. Restoring it again changes nothing more.
    pub fn restore(&self, file: &[u8]) -> Result<RestoreReport, ApiError> {
        let backup = read(file)?;
        let games = check_each("games", backup.games, games::check)?;
        let studies = check_each("studies", backup.studies, SavedStudy::check)?;
        let decks = check_each("puzzles", backup.puzzles, SavedDeck::check)?;
        let book = backup.book.check()?;
        let characters = check_each("characters", backup.characters, |files| {
            Ok((files.read().map_err(|refusal| refusal.message)?.id().to_owned(), files))
        })?;

        let mut report = RestoreReport::default();
        self.transact(|store| {
            for (id, files) in characters {
                report.characters += u64::from(self.restore_character(store, &id, files)?);
            }
            games.into_iter().try_for_each(|game| games::restore(store, game, &mut report))?;
            studies.into_iter().try_for_each(|study| study.restore(store, &mut report))?;
            Ok(decks.into_iter().try_for_each(|deck| deck.restore(store, &mut report))?)
        })?;
        book.restore(&*self.engines.book, &mut report)?;
        Ok(report)
    }
}

fn read(file: &[u8]) -> Result<Backup, ApiError> {
    let foreign = || Code::BadFile.because("this is not a Kifune backup").kind("not_a_backup");
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    if !text.trim_start().starts_with('{') || !text.contains(FORMAT) {
        return Err(foreign());
    }
    if is_malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(damaged(format!("line {}", before.split('\n').count()), "it is not UTF-8"));
    }
    // A file that is cut short has no header, and the next step says where it ends.
    let header = serde_json::from_str::<Header>(&text);
    match &header {
        Ok(Header { format, .. }) if format != FORMAT => return Err(foreign()),
        Ok(Header { version, .. }) if *version > VERSION => {
            let cause = format!("this backup is of version {version}, from a later release");
            return Err(Code::BadFile.because(cause).kind("backup_too_new"));
        }
        _ => {}
    }
    let backup = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text));
    let backup = backup.map_err(|fault| damaged(fault.path().to_string(), fault.inner()))?;
    let place = |cause: &serde_json::Error| format!("line {}", cause.line());
    header.map(|_| backup).map_err(|cause| damaged(place(&cause), cause))
}

fn check_each<T, Checked>(
    list: &str,
    items: Vec<T>,
    check: impl Fn(T) -> Result<Checked, String>,
) -> Result<Vec<Checked>, ApiError> {
    let check = |(at, item)| check(item).map_err(|cause| damaged(format!("{list}[{at}]"), cause));
    items.into_iter().enumerate().map(check).collect()
}

fn damaged(place: String, cause: impl std::fmt::Display) -> ApiError {
    let refusal = Code::BadFile.because(format!("the backup is damaged at {place}: {cause}"));
    refusal.kind("damaged_backup").with("place", place).with("cause", cause)
}

/// Checks what a game and a study both have.
pub(crate) fn check_identity(id: &str, revision: u32) -> Result<(), String> {
    if id.len() != 32 || !id.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')) {
        return Err("its id is not 32 hexadecimal digits".into());
    }
    (revision <= MAX_REVISION).then_some(()).ok_or_else(|| "its revision is too high".into())
}

/// The id of a copy. It follows from the first, so that a second restoring finds the copy.
pub(crate) fn next_id(id: &str) -> String {
    format!("{:032x}", u128::from_str_radix(id, 16).unwrap_or_default().wrapping_add(1))
}
