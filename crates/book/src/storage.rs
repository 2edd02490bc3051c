//! Where a book is kept.

use std::collections::BTreeMap;

use kifune_core::{Colour, Outcome};
use kifune_gomoku::{PositionKey, Rule, Size};

use crate::{BookError, Entry};

/// How the games through a position ended. Those without a result count only in the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameResults {
    pub total: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    pub draws: u64,
}

impl GameResults {
    pub fn add(&mut self, outcome: Option<Outcome>) {
        self.total += 1;
        match outcome {
            Some(Outcome::Win(Colour::Black)) => self.black_wins += 1,
            Some(Outcome::Win(Colour::White)) => self.white_wins += 1,
            Some(Outcome::Draw) => self.draws += 1,
            None => {}
        }
    }
}

/// A game, as it is added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameInfo {
    pub rule: Rule,
    pub size: Size,
    pub outcome: Option<Outcome>,
    /// All that its file said.
    pub sgf: String,
}

/// How much a book has of one rule and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents {
    pub rule: Rule,
    pub size: Size,
    /// Entries. The positions that only games have reached are not among them.
    pub positions: u64,
    pub games: u64,
}

impl Contents {
    /// From the rule and size of each entry, and of each game. By rule, and then by size.
    pub fn count(
        positions: impl IntoIterator<Item = (Rule, Size)>,
        games: impl IntoIterator<Item = (Rule, Size)>,
    ) -> Vec<Contents> {
        let mut all = BTreeMap::new();
        let mut count = |(rule, size): (Rule, Size), positions, games| {
            let empty = Contents { rule, size, positions: 0, games: 0 };
            let contents = all.entry((rule.name(), size)).or_insert(empty);
            contents.positions += positions;
            contents.games += games;
        };
        positions.into_iter().for_each(|board| count(board, 1, 0));
        games.into_iter().for_each(|board| count(board, 0, 1));
        all.into_values().collect()
    }
}

/// A book's tables, within one transaction. Games are numbered from 1 in the order of their coming.
pub trait Storage {
    fn entry(&self, key: PositionKey) -> Result<Option<Entry>, BookError>;

    fn put(&mut self, key: PositionKey, entry: &Entry) -> Result<(), BookError>;

    fn remove(&mut self, key: PositionKey) -> Result<(), BookError>;

    fn each_entry(&self, visit: &mut dyn FnMut(PositionKey, Entry)) -> Result<(), BookError>;

    /// The games that come from now on are of another file.
    fn start_file(&mut self);

    /// Adds the game, or returns the number of the one with this `identity` that an earlier file
    /// brought. Each of those answers for one game of a file, so a file may have the same game twice.
    /// `reached` has no key twice, and need not be found before the next transaction.
    fn add_game(
        &mut self,
        game: &GameInfo,
        identity: &str,
        reached: &[PositionKey],
    ) -> Result<Option<u64>, BookError>;

    fn game(&self, number: u64) -> Result<Option<GameInfo>, BookError>;

    fn results(&self, key: PositionKey) -> Result<GameResults, BookError>;

    /// The last `count` games to reach a position, of those with a number under `below`, last first.
    fn games_at(&self, key: PositionKey, below: u64, count: usize) -> Result<Vec<u64>, BookError>;

    /// By rule, and then by size.
    fn contents(&self) -> Result<Vec<Contents>, BookError>;
}
