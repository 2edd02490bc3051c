//! The book: a row for each position and each game, and an index from positions to games.

use std::collections::{BTreeMap, HashMap};

use kifune_book::{BookError, Contents, Entry, GameInfo, GameResults, SharedBook, Storage};
use kifune_core::Outcome;
use kifune_gomoku::{PositionKey, Rule, Size};
use serde::{Deserialize, Serialize};

use super::{Draft, RowStore, damaged};
use crate::book::StoredEntry;
use crate::store::{StoreFault, Stored};
use crate::text::{Side, Text};

const POSITIONS: &str = "book-position/";
const GAMES: &str = "book-game/";
/// A game reaches dozens of positions, and a row for each would make an import slow. So the index
/// has this many rows, and a position's key chooses its row.
const INDEX_ROWS: u128 = 4_096;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredOutcome {
    Win(Side),
    Draw,
}

#[derive(Serialize, Deserialize)]
struct StoredGame {
    rule: Text<Rule>,
    size: Text<Size>,
    outcome: Option<StoredOutcome>,
    sgf: String,
}

/// The number and the outcome of each game that reached a position, oldest first.
type Reached = Vec<(u64, Option<StoredOutcome>)>;
/// By the high half of the position's key.
type IndexRow = BTreeMap<u64, Reached>;

struct Book<'a, 'b> {
    draft: &'a mut Draft<'b>,
    /// The index's rows that this transaction has added to.
    index: BTreeMap<String, IndexRow>,
    /// How many games of each identity the file at hand has brought.
    copies_in_file: HashMap<String, usize>,
}

impl SharedBook for RowStore {
    fn run_reading(
        &self,
        work: Box<dyn FnOnce(&dyn Storage) -> Result<(), BookError> + '_>,
    ) -> Result<(), BookError> {
        self.run_writing(Box::new(|book| work(book)))
    }

    fn run_writing(
        &self,
        work: Box<dyn FnOnce(&mut dyn Storage) -> Result<(), BookError> + '_>,
    ) -> Result<(), BookError> {
        let mut outcome = Ok(());
        self.draft(|draft| {
            let mut book = Book { draft, index: BTreeMap::new(), copies_in_file: HashMap::new() };
            outcome = work(&mut book).and_then(|()| {
                Ok(book.index.into_iter().try_for_each(|(key, row)| book.draft.put(key, &row))?)
            });
            outcome.is_ok()
        });
        outcome
    }
}

impl From<StoreFault> for BookError {
    fn from(StoreFault(cause): StoreFault) -> BookError {
        BookError::Storage(cause)
    }
}

impl Book<'_, '_> {
    fn entry_at(&self, key: &str) -> Stored<Option<Entry>> {
        let check = |stored: StoredEntry| stored.check().map_err(|cause| damaged(key, cause));
        self.draft.json(key)?.map(check).transpose()
    }

    fn reached(&self, key: PositionKey) -> Stored<Reached> {
        let (row, half) = index_place(key);
        Ok(self.draft.json::<IndexRow>(&row)?.unwrap_or_default().remove(&half).unwrap_or_default())
    }
}

impl Storage for Book<'_, '_> {
    fn entry(&self, key: PositionKey) -> Result<Option<Entry>, BookError> {
        Ok(self.entry_at(&format!("{POSITIONS}{key}"))?)
    }

    fn put(&mut self, key: PositionKey, entry: &Entry) -> Result<(), BookError> {
        Ok(self.draft.put(format!("{POSITIONS}{key}"), &StoredEntry::from(entry.clone()))?)
    }

    fn remove(&mut self, key: PositionKey) -> Result<(), BookError> {
        Ok(self.draft.delete(format!("{POSITIONS}{key}")).map(drop)?)
    }

    fn each_entry(&self, visit: &mut dyn FnMut(PositionKey, Entry)) -> Result<(), BookError> {
        for name in self.draft.keys(POSITIONS)? {
            let key = u128::from_str_radix(&name[POSITIONS.len()..], 16);
            let key = PositionKey(key.map_err(|cause| damaged(&name, cause))?);
            self.entry_at(&name)?.into_iter().for_each(|entry| visit(key, entry));
        }
        Ok(())
    }

    fn start_file(&mut self) {
        self.copies_in_file.clear();
    }

    fn add_game(
        &mut self,
        game: &GameInfo,
        identity: &str,
        reached: &[PositionKey],
    ) -> Result<Option<u64>, BookError> {
        let copies_key = format!("book-copies/{identity}");
        let mut copies: Vec<u64> = self.draft.json(&copies_key)?.unwrap_or_default();
        let come = self.copies_in_file.entry(identity.to_owned()).or_default();
        *come += 1;
        if let Some(&number) = copies.get(*come - 1) {
            return Ok(Some(number));
        }
        let number = self.draft.count("book-games")? as u64;
        let outcome = game.outcome.map(|outcome| match outcome {
            Outcome::Win(winner) => StoredOutcome::Win(winner.into()),
            Outcome::Draw => StoredOutcome::Draw,
        });
        for (name, half) in reached.iter().map(|&key| index_place(key)) {
            let row =
                self.index.remove(&name).map_or_else(|| self.draft.json(&name), |r| Ok(Some(r)));
            let row = self.index.entry(name).or_insert(row?.unwrap_or_default());
            row.entry(half).or_default().push((number, outcome));
        }
        copies.push(number);
        self.draft.put(copies_key, &copies)?;
        let (rule, size, sgf) = (Text(game.rule), Text(game.size), game.sgf.clone());
        self.draft.put(format!("{GAMES}{number}"), &StoredGame { rule, size, outcome, sgf })?;
        Ok(None)
    }

    fn game(&self, number: u64) -> Result<Option<GameInfo>, BookError> {
        Ok(self.draft.json(&format!("{GAMES}{number}"))?.map(|game: StoredGame| GameInfo {
            rule: game.rule.0,
            size: game.size.0,
            outcome: game.outcome.map(Outcome::from),
            sgf: game.sgf,
        }))
    }

    fn results(&self, key: PositionKey) -> Result<GameResults, BookError> {
        let mut results = GameResults::default();
        self.reached(key)?.into_iter().for_each(|game| results.add(game.1.map(Outcome::from)));
        Ok(results)
    }

    fn games_at(&self, key: PositionKey, below: u64, count: usize) -> Result<Vec<u64>, BookError> {
        let numbers = self.reached(key)?.into_iter().rev().map(|game| game.0);
        Ok(numbers.filter(|&number| number < below).take(count).collect())
    }

    fn contents(&self) -> Result<Vec<Contents>, BookError> {
        let mut positions = Vec::new();
        self.each_entry(&mut |_, entry| positions.push((entry.setup.rule, entry.setup.size)))?;
        let games: Vec<StoredGame> = self.draft.all(GAMES)?;
        Ok(Contents::count(positions, games.iter().map(|game| (game.rule.0, game.size.0))))
    }
}

impl From<StoredOutcome> for Outcome {
    fn from(outcome: StoredOutcome) -> Outcome {
        match outcome {
            StoredOutcome::Win(winner) => Outcome::Win(winner.into()),
            StoredOutcome::Draw => Outcome::Draw,
        }
    }
}

fn index_place(PositionKey(key): PositionKey) -> (String, u64) {
    (format!("book-index/{}", key % INDEX_ROWS), (key >> 64) as u64)
}
