//! Characters as clients see them.

use std::collections::BTreeMap;

use kifune_character::Character;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct CharacterSummary {
    pub id: String,
    /// Language to name, for each language that the character speaks. Plain text, never markup.
    pub names: BTreeMap<String, String>,
    /// The poses that have pictures.
    pub poses: Vec<String>,
    /// Whether it was added through the API, and so can be removed through it.
    pub removable: bool,
}

#[derive(Serialize, ToSchema)]
pub struct CharacterList {
    /// The id of the character of a game that names none.
    pub default: String,
    pub characters: Vec<CharacterSummary>,
}

#[derive(Serialize, ToSchema)]
pub struct CharacterView {
    #[serde(flatten)]
    pub summary: CharacterSummary,
    /// Pose to `data:` URL, for an `<img>`. It is empty, or has `idle`, which stands in for any
    /// pose that it lacks.
    pub pictures: BTreeMap<String, String>,
}

impl CharacterSummary {
    pub(super) fn new(character: &Character, removable: bool) -> CharacterSummary {
        CharacterSummary {
            id: character.id().to_owned(),
            names: character.names().clone(),
            poses: character.pictures().keys().cloned().collect(),
            removable,
        }
    }
}

impl CharacterView {
    pub(super) fn new(character: &Character, removable: bool) -> CharacterView {
        let summary = CharacterSummary::new(character, removable);
        CharacterView { summary, pictures: character.pictures().clone() }
    }
}
