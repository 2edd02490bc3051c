//! Which games a list holds, and in what order.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::board::GameKind;

/// `won` and `lost` are a person's results against the engine.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Unfinished,
    Finished,
    Won,
    Lost,
    Drawn,
}

/// The latest comes first.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum GameOrder {
    #[default]
    Created,
    Moved,
}

#[derive(Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Selection {
    #[param(inline)]
    pub game: Option<GameKind>,
    #[param(inline)]
    pub result: Option<Standing>,
    /// True for the games that have a move, and false for the empty boards.
    pub played: Option<bool>,
    /// The default is `created`.
    #[param(inline)]
    pub order: Option<GameOrder>,
    /// Start after the game with this id.
    pub before: Option<String>,
    /// The default is 50 in a list, and every game in an export.
    #[param(minimum = 1, maximum = 200)]
    pub limit: Option<u32>,
}
