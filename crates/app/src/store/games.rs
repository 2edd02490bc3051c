use super::Stored;
use super::listing::{Listing, select};
use super::memory::Tables;
use crate::game::{Game, Selection};

pub trait GameStore {
    fn load_game(&self, id: &str) -> Stored<Option<Game>>;

    /// True for a damaged game too.
    fn has_game(&self, id: &str) -> Stored<bool>;

    fn save_game(&mut self, game: &Game) -> Stored<()>;

    /// Whether there was such a game.
    fn delete_game(&mut self, id: &str) -> Stored<bool>;

    /// A damaged game does not hide the others.
    fn list_games(&self, selection: &Selection, limit: u32) -> Stored<Vec<Game>>;

    /// At least the games in which a clock is running.
    fn timed_games(&self) -> Stored<Vec<Game>>;
}

impl GameStore for Tables {
    fn load_game(&self, id: &str) -> Stored<Option<Game>> {
        Ok(self.games.iter().find(|game| game.record.id == id).cloned())
    }

    fn has_game(&self, id: &str) -> Stored<bool> {
        Ok(self.load_game(id)?.is_some())
    }

    fn save_game(&mut self, game: &Game) -> Stored<()> {
        match self.games.iter_mut().find(|old| old.record.id == game.record.id) {
            Some(old) => old.clone_from(game),
            None => self.games.push(game.clone()),
        }
        Ok(())
    }

    fn delete_game(&mut self, id: &str) -> Stored<bool> {
        Ok(self.games.extract_if(.., |game| game.record.id == id).count() > 0)
    }

    fn list_games(&self, selection: &Selection, limit: u32) -> Stored<Vec<Game>> {
        let listings = (0..).zip(&self.games).map(|(number, game)| Listing::new(game, number));
        let selected = select(listings.collect(), selection).into_iter().take(limit as usize);
        Ok(selected.map(|listing| self.games[listing.number as usize].clone()).collect())
    }

    fn timed_games(&self) -> Stored<Vec<Game>> {
        Ok(self.games.iter().filter(|game| game.clock().is_some()).cloned().collect())
    }
}
