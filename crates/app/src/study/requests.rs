//! The requests that start, list and change studies.

use kifune_gomoku::Rule;
use kifune_records::TextEncoding;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::Edit;
use crate::board::GameKind;
use crate::position::PositionText;
use crate::text::Text;

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewStudy {
    /// Up to 200 characters.
    pub title: String,
    pub position: PositionText,
    /// Up to 100 characters that are hard to guess. A later request with the same key gets the
    /// same study, so retrying is safe.
    pub key: Option<String>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Import {
    /// Up to 200 characters.
    pub title: Option<String>,
    /// The game of move strings and offsets, which name none.
    #[param(inline)]
    pub game: Option<GameKind>,
    /// Their board size.
    pub size: Option<usize>,
    /// In Hex, the rows of their board, if it is not square.
    pub rows: Option<usize>,
    /// For gomoku games that name no rule; by default freestyle. A RenLib library is renju.
    #[param(value_type = Option<String>)]
    pub rule: Option<Text<Rule>>,
    /// Such as `gbk`, for text too short to be recognised.
    #[param(value_type = Option<String>)]
    pub encoding: Option<Text<TextEncoding>>,
    /// Up to 100 characters that are hard to guess. A later request with the same key gets the
    /// same study, so retrying is safe.
    pub key: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Edits {
    /// The study's revision as last seen. Any other than the current one is refused.
    pub revision: u32,
    /// Which of the study's games, from 0.
    #[serde(default)]
    pub game: usize,
    /// From 1 to 500. All are made, or none.
    pub edits: Vec<Edit>,
    /// The node to show afterwards. The default is where the last edit leads.
    pub node: Option<usize>,
    /// A later node for the line shown to go through.
    pub through: Option<usize>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    pub revision: u32,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Page {
    /// Start after the entry with this id.
    pub before: Option<String>,
    /// The default is 50.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
}
