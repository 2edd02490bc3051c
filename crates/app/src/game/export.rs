//! A game as a record for a file.

use std::time::{Duration, UNIX_EPOCH};

use kifune_character::language_among;
use kifune_core::Colour;
use kifune_records::NodeId;

use super::Game;
use super::record::{Cause, Ending};
use crate::error::ApiError;
use crate::text::Side;

impl Game {
    /// The engine goes by its character's name and its level.
    pub fn export(&self) -> Result<kifune_records::Record, ApiError> {
        let (record, settings) = (&self.record, &self.record.settings);
        let names = &settings.character_names;
        let character = language_among(names, &settings.language).map_or("", |tag| &names[tag]);
        let mut file = settings.position(&record.moves).record()?;
        self.opening.iter().for_each(|opening| file.set_opening(opening));
        // These stones were given, or placed to be even, so a review should not judge them.
        file.mark_imposed(self.imposed_moves());
        let notes = file.tree.notes_mut(NodeId::ROOT);
        for (colour, property) in Colour::ALL.into_iter().zip(["PB", "PW"]) {
            let player = &record.players[colour];
            match settings.level {
                _ if !player.name.is_empty() => notes.set_property(property, &player.name),
                Some(level) if player.engine => {
                    notes.set_property(property, format!("{character} ({})", level.0));
                }
                _ => {}
            }
        }
        let started = UNIX_EPOCH + Duration::from_millis(record.created_ms);
        notes.set_property("DT", &humantime::format_rfc3339(started).to_string()[..10]);
        if let Some(ending) = &record.result {
            notes.set_property("RE", result(ending));
        }
        Ok(file)
    }
}

/// As SGF's `RE` has it.
fn result(ending: &Ending) -> String {
    let how = match ending.cause {
        Cause::Resignation => "R",
        Cause::Time => "T",
        Cause::Foul => "F",
        Cause::Five | Cause::Connection | Cause::NoMoves => "",
    };
    match ending.winner {
        Some(Side::Black) => format!("B+{how}"),
        Some(Side::White) => format!("W+{how}"),
        None => "0".to_owned(),
    }
}
