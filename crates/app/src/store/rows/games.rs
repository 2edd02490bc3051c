//! Games: a row with each record, and a short one by which lists choose it.

use super::{Draft, damaged};
use crate::game::{Game, Selection};
use crate::store::listing::{Listing, select};
use crate::store::{GameStore, Stored};

impl GameStore for Draft<'_> {
    fn load_game(&self, id: &str) -> Stored<Option<Game>> {
        let key = record_key(id);
        let restore = |record| Game::restore(record).map_err(|cause| damaged(&key, cause));
        self.json(&key)?.map(restore).transpose()
    }

    fn has_game(&self, id: &str) -> Stored<bool> {
        Ok(self.text(&record_key(id))?.is_some())
    }

    fn save_game(&mut self, game: &Game) -> Stored<()> {
        let id = &game.record.id;
        let number = match self.json::<Listing>(&listing_key(id))? {
            Some(old) => old.number,
            None => self.count("games")?,
        };
        self.put(listing_key(id), &Listing::new(game, number))?;
        self.put(record_key(id), &game.record)
    }

    fn delete_game(&mut self, id: &str) -> Stored<bool> {
        self.delete(listing_key(id))?;
        self.delete(record_key(id))
    }

    fn list_games(&self, selection: &Selection, limit: u32) -> Stored<Vec<Game>> {
        let selected = select(self.undamaged(&listing_key(""))?, selection);
        let (mut rest, mut games) = (selected.iter(), Vec::new());
        while games.len() < limit as usize && rest.len() > 0 {
            games.extend(self.games(rest.by_ref().take(limit as usize - games.len()))?);
        }
        Ok(games)
    }

    fn timed_games(&self) -> Stored<Vec<Game>> {
        let listings: Vec<Listing> = self.undamaged(&listing_key(""))?;
        self.games(listings.iter().filter(|listing| listing.timed))
    }
}

impl Draft<'_> {
    /// Those that are not damaged.
    fn games<'a>(&self, listings: impl Iterator<Item = &'a Listing>) -> Stored<Vec<Game>> {
        let texts = self.texts(listings.map(|listing| record_key(&listing.id)))?;
        let decode = |text: &String| Game::restore(serde_json::from_str(text).ok()?).ok();
        Ok(texts.iter().filter_map(decode).collect())
    }
}

fn record_key(id: &str) -> String {
    format!("game/{id}")
}

fn listing_key(id: &str) -> String {
    format!("game-listing/{id}")
}
