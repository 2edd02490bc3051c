//! The requests that change a game.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Choice;
use crate::text::Side;

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Action {
    /// The game's revision as last seen. Any other than the current one is refused.
    pub revision: u32,
    /// Changes the language that the character speaks.
    pub language: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveAction {
    /// A point, or in Hex `swap`. It is offered or picked if `turn.task` says so.
    #[schema(example = "h8")]
    pub point: String,
    pub revision: u32,
    pub language: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChoiceAction {
    /// One of `turn.choices`.
    pub choice: Option<Choice>,
    /// In its place, when `turn.task` is `declare`: the number of offers.
    pub count: Option<usize>,
    pub revision: u32,
    pub language: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResignAction {
    /// Which of two people resigns. The default is the one whose turn it is.
    pub colour: Option<Side>,
    pub revision: u32,
    pub language: Option<String>,
}
