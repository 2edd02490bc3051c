//! Progress with puzzles: a row for each deck, and one for each of the player's own puzzles.

use serde::{Deserialize, Serialize};

use super::Draft;
use crate::coach::{Card, Deck, NaiveDate, Progress};
use crate::store::{PuzzleStore, Stored};

#[derive(Serialize, Deserialize)]
struct Numbered<T> {
    number: i64,
    card: T,
}

/// A card's day and its puzzle's id, which are read without playing the puzzle's moves.
#[derive(Deserialize)]
struct Due {
    puzzle: Named,
    due: NaiveDate,
}

#[derive(Deserialize)]
struct Named {
    id: String,
}

impl PuzzleStore for Draft<'_> {
    fn load_progress(&self, deck: Deck) -> Stored<Progress> {
        Ok(self.json(&key("progress", deck, "")?)?.unwrap_or_default())
    }

    fn save_progress(&mut self, deck: Deck, progress: &Progress) -> Stored<()> {
        self.put(key("progress", deck, "")?, progress)
    }

    fn load_card(&self, deck: Deck, id: &str) -> Stored<Option<Card>> {
        Ok(self.json(&key("card", deck, id)?)?.map(|Numbered { card, .. }| card))
    }

    fn save_card(&mut self, deck: Deck, card: &Card) -> Stored<()> {
        let key = key("card", deck, &card.puzzle.id)?;
        let number = match self.json::<Numbered<Due>>(&key)? {
            Some(old) => old.number,
            None => self.count("cards")?,
        };
        self.put(key, &Numbered { number, card })
    }

    fn delete_card(&mut self, deck: Deck, id: &str) -> Stored<()> {
        self.delete(key("card", deck, id)?).map(drop)
    }

    fn due_dates(&self, deck: Deck) -> Stored<Vec<(String, NaiveDate)>> {
        let mut cards: Vec<Numbered<Due>> = self.all(&key("card", deck, "")?)?;
        cards.sort_by_key(|row| row.number);
        Ok(cards.into_iter().map(|row| (row.card.puzzle.id, row.card.due)).collect())
    }
}

/// Such as `card/["renju","mistakes"]0123456789abcdef`.
fn key(table: &str, deck: Deck, id: &str) -> Stored<String> {
    Ok(format!("{table}/{}{id}", serde_json::to_string(&(deck.track, deck.set))?))
}
