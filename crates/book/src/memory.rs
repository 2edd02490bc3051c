//! A book that lasts as long as the program. It is also the file's plain twin.

use kifune_gomoku::PositionKey;
use rustc_hash::FxHashMap;

use crate::{BookError, Contents, Entry, GameInfo, GameResults, Storage};

#[derive(Clone, Debug, Default)]
pub struct Memory {
    entries: FxHashMap<PositionKey, Entry>,
    games: Vec<GameInfo>,
    reached: FxHashMap<PositionKey, Vec<u64>>,
    /// The games of each identity.
    copies: FxHashMap<String, Vec<u64>>,
    copies_in_file: FxHashMap<String, usize>,
}

impl Memory {
    fn numbers(&self, key: PositionKey) -> &[u64] {
        self.reached.get(&key).map_or(&[], Vec::as_slice)
    }
}

impl Storage for Memory {
    fn entry(&self, key: PositionKey) -> Result<Option<Entry>, BookError> {
        Ok(self.entries.get(&key).cloned())
    }

    fn put(&mut self, key: PositionKey, entry: &Entry) -> Result<(), BookError> {
        self.entries.insert(key, entry.clone());
        Ok(())
    }

    fn remove(&mut self, key: PositionKey) -> Result<(), BookError> {
        self.entries.remove(&key);
        Ok(())
    }

    fn each_entry(&self, visit: &mut dyn FnMut(PositionKey, Entry)) -> Result<(), BookError> {
        self.entries.iter().for_each(|(&key, entry)| visit(key, entry.clone()));
        Ok(())
    }

    fn start_file(&mut self) {
        self.copies_in_file = FxHashMap::default();
    }

    fn add_game(
        &mut self,
        game: &GameInfo,
        identity: &str,
        reached: &[PositionKey],
    ) -> Result<Option<u64>, BookError> {
        let copies = self.copies.entry(identity.to_owned()).or_default();
        let come = self.copies_in_file.entry(identity.to_owned()).or_default();
        *come += 1;
        if let Some(&number) = copies.get(*come - 1) {
            return Ok(Some(number));
        }
        self.games.push(game.clone());
        copies.push(self.games.len() as u64);
        for &key in reached {
            self.reached.entry(key).or_default().push(self.games.len() as u64);
        }
        Ok(None)
    }

    fn game(&self, number: u64) -> Result<Option<GameInfo>, BookError> {
        let index = usize::try_from(number).ok().and_then(|number| number.checked_sub(1));
        Ok(index.and_then(|index| self.games.get(index)).cloned())
    }

    fn results(&self, key: PositionKey) -> Result<GameResults, BookError> {
        let mut results = GameResults::default();
        for &number in self.numbers(key) {
            results.add(self.games[number as usize - 1].outcome);
        }
        Ok(results)
    }

    fn games_at(&self, key: PositionKey, below: u64, count: usize) -> Result<Vec<u64>, BookError> {
        Ok(self.numbers(key).iter().copied().rev().filter(|&n| n < below).take(count).collect())
    }

    fn contents(&self) -> Result<Vec<Contents>, BookError> {
        let positions = self.entries.values().map(|entry| (entry.setup.rule, entry.setup.size));
        Ok(Contents::count(positions, self.games.iter().map(|game| (game.rule, game.size))))
    }
}
