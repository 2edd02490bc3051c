//! Choosing and ordering games, in the stores that have no SQL to do it.

use serde::{Deserialize, Serialize};

use crate::board::GameKind;
use crate::game::{Game, GameOrder, Selection, Standing};

/// All that a list asks of a game. It is stored, so changing it needs a migration.
#[derive(Serialize, Deserialize)]
pub(super) struct Listing {
    pub id: String,
    /// Rises with each new game.
    pub number: i64,
    /// Whether a clock may be running.
    pub timed: bool,
    moved_ms: u64,
    game: GameKind,
    played: bool,
    /// `finished` stands for a game that one of two people has won.
    standing: Standing,
}

impl Listing {
    pub fn new(Game { record, .. }: &Game, number: i64) -> Listing {
        let standing = match record.result.as_ref().map(|ending| ending.winner) {
            None => Standing::Unfinished,
            Some(None) => Standing::Drawn,
            Some(Some(_)) if record.settings.level.is_none() => Standing::Finished,
            Some(Some(side)) if record.players[side.into()].engine => Standing::Lost,
            Some(Some(_)) => Standing::Won,
        };
        Listing {
            id: record.id.clone(),
            number,
            timed: standing == Standing::Unfinished && record.settings.clock.is_some(),
            moved_ms: record.turn_started_ms,
            game: record.settings.game,
            played: !record.moves.is_empty(),
            standing,
        }
    }

    fn fits(&self, selection: &Selection) -> bool {
        let has = |standing| match standing {
            Standing::Finished => self.standing != Standing::Unfinished,
            _ => self.standing == standing,
        };
        selection.game.is_none_or(|game| game == self.game)
            && selection.played.is_none_or(|played| played == self.played)
            && selection.result.is_none_or(has)
    }
}

/// The latest comes first.
pub(super) fn select(mut listings: Vec<Listing>, selection: &Selection) -> Vec<Listing> {
    let by_move = matches!(selection.order, Some(GameOrder::Moved));
    listings.sort_by_key(|listing| (by_move.then_some(listing.moved_ms), listing.number));
    let end = listings.iter().position(|listing| Some(&listing.id) == selection.before.as_ref());
    listings.truncate(end.unwrap_or(listings.len()));
    listings.into_iter().rev().filter(|listing| listing.fits(selection)).collect()
}
