//! A deck in a backup. The puzzle that is open is not part of it.

use serde::{Deserialize, Serialize};

use super::{Card, Deck, Progress, PuzzleSet, Rating, Track};
use crate::backup::RestoreReport;
use crate::store::{Stored, Transaction};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedDeck {
    track: Track,
    set: PuzzleSet,
    /// Null until a rated puzzle has had a result.
    rating: Option<Rating>,
    cards: Vec<Card>,
}

impl SavedDeck {
    pub fn all(store: &dyn Transaction) -> Stored<Vec<SavedDeck>> {
        let mut decks = Vec::new();
        for track in [Track::Gomoku, Track::Renju, Track::Hex] {
            for set in [PuzzleSet::Rated, PuzzleSet::Mistakes, PuzzleSet::Imported] {
                let deck = Deck { track, set };
                let rating = Some(store.load_progress(deck)?.rating).filter(|r| r.results() > 0);
                decks.push(SavedDeck { track, set, rating, cards: deck.cards(store)? });
            }
        }
        decks.retain(|deck| deck.rating.is_some() || !deck.cards.is_empty());
        Ok(decks)
    }

    pub fn check(self) -> Result<SavedDeck, String> {
        if !self.rating.as_ref().is_none_or(Rating::is_sound) {
            return Err("its rating is out of range".into());
        }
        let fits = |card: &Card| Track::of(card.puzzle.diagram.game()) == self.track;
        match self.cards.iter().position(|card| !fits(card) || !card.is_sound()) {
            Some(at) => Err(format!("cards[{at}] is of another game, or its schedule is unsound")),
            None => Ok(self),
        }
    }

    pub fn restore(self, store: &mut dyn Transaction, report: &mut RestoreReport) -> Stored<()> {
        let deck = Deck { track: self.track, set: self.set };
        for card in &self.cards {
            let ours = store.load_card(deck, &card.puzzle.id)?;
            if ours.is_none_or(|ours| ours.reviewed() < card.reviewed()) {
                store.save_card(deck, card)?;
                report.puzzles += 1;
            }
        }
        let ours = store.load_progress(deck)?;
        match self.rating.filter(|rating| !rating.leads_to(&ours.rating)) {
            Some(rating) if ours.rating.leads_to(&rating) => {
                report.ratings += 1;
                store.save_progress(
                    deck,
                    &Progress { rating, revision: ours.revision + 1, ..ours },
                )?;
            }
            Some(_) => report.ratings_left_out += 1,
            None => {}
        }
        Ok(())
    }
}

impl Deck {
    /// In the order in which they were first saved.
    pub(super) fn cards(self, store: &dyn Transaction) -> Stored<Vec<Card>> {
        let ids = store.due_dates(self)?.into_iter();
        ids.filter_map(|(id, _)| store.load_card(self, &id).transpose()).collect()
    }
}
