//! A game as it is stored. Changing what old rows mean here needs a migration.

use std::ops::{Index, IndexMut};

use kifune_character::{Advantage, Remark};
use kifune_core::Colour;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Choice, Settings};
use crate::board::Played;
use crate::text::Side;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub revision: u32,
    pub created_ms: u64,
    pub settings: Settings,
    pub players: Players,
    pub moves: Vec<Played>,
    pub choices: Vec<Choice>,
    /// The number of fifth moves that a player has named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<String>,
    pub turn_started_ms: u64,
    pub result: Option<Ending>,
    pub remarks: Vec<Remark>,
    /// The last line said, while a take-back has removed it from `remarks`.
    pub withdrawn: Option<Remark>,
    /// Stored games have it under this name.
    #[serde(rename = "outlook")]
    pub advantage: Advantage,
    pub rematch: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Player {
    /// Empty unless one was given.
    pub name: String,
    pub engine: bool,
    /// Time left; null without a clock.
    pub time_ms: Option<u64>,
}

/// Under an opening rule the players may change places when one of them chooses a colour.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Players {
    pub black: Player,
    pub white: Player,
}

impl Players {
    pub fn swap(&mut self) {
        std::mem::swap(&mut self.black, &mut self.white);
    }
}

impl Index<Colour> for Players {
    type Output = Player;

    fn index(&self, colour: Colour) -> &Player {
        if colour == Colour::Black { &self.black } else { &self.white }
    }
}

impl IndexMut<Colour> for Players {
    fn index_mut(&mut self, colour: Colour) -> &mut Player {
        if colour == Colour::Black { &mut self.black } else { &mut self.white }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = EndCause)]
pub enum Cause {
    Five,
    /// In Hex, a chain joins the winner's two sides.
    Connection,
    /// The engine played a forbidden point. A person's attempt is refused instead.
    Foul,
    Resignation,
    Time,
    /// The board is full, or both sides passed.
    NoMoves,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Ending {
    /// Null for a draw.
    pub winner: Option<Side>,
    pub cause: Cause,
    /// The winning stones, from one end to the other.
    pub line: Vec<String>,
}
