//! A level in JSON, and what it comes to in each game.

use kifune_core::Level;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use utoipa::openapi::schema::{OneOf, Schema};
use utoipa::openapi::{Object, Ref, RefOr, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::board::GameKind;
use crate::names;

/// It is written back as it was given: a name as a string, and a number as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strength(pub kifune_core::Strength);

impl Strength {
    pub fn number(self, game: GameKind) -> u8 {
        match game {
            GameKind::Gomoku => self.0.in_gomoku(),
            GameKind::Hex => self.0.in_hex(),
        }
    }

    /// The strongest named level that is no stronger.
    pub(crate) fn level(self, game: GameKind) -> Level {
        let is_reached = |&level: &Level| Strength::from(level).number(game) <= self.number(game);
        Level::ALL.into_iter().rfind(is_reached).unwrap_or(Level::Beginner)
    }
}

impl From<Level> for Strength {
    fn from(level: Level) -> Strength {
        Strength(kifune_core::Strength::Level(level))
    }
}

impl From<u8> for Strength {
    fn from(number: u8) -> Strength {
        Strength(kifune_core::Strength::Number(number))
    }
}

impl Serialize for Strength {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            kifune_core::Strength::Level(level) => serializer.serialize_str(level.name()),
            kifune_core::Strength::Number(number) => serializer.serialize_u8(number),
        }
    }
}

impl<'de> Deserialize<'de> for Strength {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Strength, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            other => other.to_string(),
        };
        text.parse().map(Strength).map_err(D::Error::custom)
    }
}

impl PartialSchema for Strength {
    fn schema() -> RefOr<Schema> {
        let number = Object::builder().schema_type(Type::Integer);
        let either = OneOf::builder()
            .item(Ref::from_schema_name(names::Level::name()))
            .item(number.minimum(Some(0)).maximum(Some(100)));
        either.description(Some("A level's name, or a number from 0 to 100.")).into()
    }
}

impl ToSchema for Strength {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        schemas.push((names::Level::name().into(), names::Level::schema()));
    }
}
