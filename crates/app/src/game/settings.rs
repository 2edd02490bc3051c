//! What is chosen before a game.

use std::collections::BTreeMap;

use kifune_gomoku::Rule;
use kifune_gomoku_engine::Level;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::clock::TimeControl;
use super::{Opening, Start};
use crate::board::{GameKind, Rules};
use crate::error::ApiError;
use crate::level::Strength;
use crate::names;
use crate::position::PositionText;
use crate::text::{Side, Text};

const MAX_NAME: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Opponent {
    #[default]
    Engine,
    /// Two people share the board.
    Person,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ColourWish {
    #[default]
    Black,
    White,
    /// Decided by the seed.
    Random,
}

/// Every field may be left out.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewGame {
    game: GameKind,
    /// In gomoku: `freestyle` (the default, but for renju's opening rules), `standard`,
    /// `renju`, `caro5` or `caro6`.
    #[schema(value_type = Option<names::Rule>)]
    rule: Option<Text<Rule>>,
    /// In gomoku 5 to 22, and 15 by default; in Hex 2 to 19, and 11 by default.
    #[schema(minimum = 2, maximum = 22)]
    size: Option<usize>,
    opponent: Opponent,
    /// `beginner`, `novice`, `casual` (the default), `club`, `expert` or `master`, or a number
    /// from 0 to 100.
    level: Option<Strength>,
    /// The id of the character that the engine plays as, in place of the default one.
    character: Option<String>,
    /// The person's colour. Under an opening rule, Black is the player who opens.
    colour: ColourWish,
    /// The default is `free` in gomoku, and `swap` in Hex.
    opening: Option<Opening>,
    /// The moves to start from. This field and the next three are as in an analysis.
    moves: String,
    black: String,
    white: String,
    to_move: Option<Side>,
    clock: Option<TimeControl>,
    #[schema(max_length = 64)]
    name: String,
    /// The second person's name.
    #[schema(max_length = 64)]
    opponent_name: String,
    /// The language that the character speaks, such as `en` (the default), `ko` or `ja`.
    language: Option<String>,
    /// Decides the engine's moves below `master`, and all that the character says.
    seed: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Settings {
    pub game: GameKind,
    /// Null in Hex.
    #[schema(value_type = Option<names::Rule>)]
    pub rule: Option<Text<Rule>>,
    pub size: usize,
    /// Null when two people play.
    pub level: Option<Strength>,
    /// Its id. Null when two people play.
    pub character: Option<String>,
    /// Language to name. They outlast the character, and are empty when `character` is null.
    #[serde(default)]
    #[schema(required = true)]
    pub character_names: BTreeMap<String, String>,
    /// The colour that the person called `name` started with.
    pub colour: Side,
    pub opening: Opening,
    /// Left out for a game from the empty board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub start: Option<Start>,
    pub clock: Option<TimeControl>,
    pub name: String,
    pub opponent_name: String,
    pub language: String,
    pub seed: u32,
}

impl NewGame {
    pub fn check(self, spare_seed: u32) -> Result<Settings, ApiError> {
        let seed = self.seed.unwrap_or(spare_seed);
        let level = match (self.opponent, self.level) {
            (Opponent::Engine, level) => Some(level.unwrap_or(Level::Casual.into())),
            (Opponent::Person, None) => None,
            (Opponent::Person, Some(_)) => {
                return Err(ApiError::field("level", "a game between two people has none"));
            }
        };
        if level.is_none() && self.character.is_some() {
            return Err(ApiError::field("character", "a game between two people has none"));
        }
        let colour = match self.colour {
            ColourWish::Black => Side::Black,
            ColourWish::Random if seed.is_multiple_of(2) => Side::Black,
            ColourWish::White | ColourWish::Random => Side::White,
        };
        let NewGame { game, rule, size, opening, moves, black, white, to_move, .. } = self;
        let position =
            PositionText { game, rule, size, rows: None, opening, moves, black, white, to_move };
        let Rules { game, rule, size, rows: None, opening } = position.rules() else {
            return Err(ApiError::field("moves", "a game needs a square board"));
        };
        Ok(Settings {
            game,
            rule: rule.map(Text),
            size,
            level,
            character: self.character,
            character_names: BTreeMap::new(),
            colour,
            opening,
            start: Start::check(&position)?,
            clock: self.clock.map(TimeControl::check).transpose()?,
            name: check_name("name", &self.name)?,
            opponent_name: check_name("opponent_name", &self.opponent_name)?,
            language: Settings::check_language(self.language.unwrap_or_else(|| "en".into()))?,
            seed,
        })
    }
}

impl Settings {
    pub fn check_language(tag: String) -> Result<String, ApiError> {
        let is_tag = (2..=35).contains(&tag.len())
            && tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        is_tag
            .then_some(tag)
            .ok_or_else(|| ApiError::field("language", "use a tag such as en or ko-KR"))
    }
}

fn check_name(field: &str, name: &str) -> Result<String, ApiError> {
    let name = name.trim();
    if name.chars().count() > MAX_NAME || name.contains(char::is_control) {
        let cause = format!("use one line of up to {MAX_NAME} characters");
        return Err(ApiError::field(field, cause).kind("bad_name").with("most", MAX_NAME));
    }
    Ok(name.to_owned())
}
