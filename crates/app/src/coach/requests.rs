//! What is asked of the coach.

use chrono::NaiveDate;
use kifune_gomoku::Rule;
use kifune_puzzles::Kind;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::names::PuzzleKind;
use crate::position::PositionText;
use crate::text::Text;

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Day {
    /// The player's own date, such as 2027-01-31. The default is today in UTC.
    #[param(value_type = Option<String>)]
    pub today: Option<NaiveDate>,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PuzzleAction {
    /// The set's revision as last seen. Any other than the current one is refused.
    pub revision: u32,
    /// The player's own date, such as 2027-01-31. The default is today in UTC.
    #[schema(value_type = Option<String>)]
    pub today: Option<NaiveDate>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NextPuzzle {
    /// The default is any.
    #[schema(value_type = Option<PuzzleKind>)]
    pub kind: Option<Kind>,
    /// Decides among the rated puzzles that suit the player. The default is random.
    pub seed: Option<u32>,
    pub revision: u32,
    #[schema(value_type = Option<String>)]
    pub today: Option<NaiveDate>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PuzzleMove {
    #[schema(example = "h8")]
    pub point: String,
    pub revision: u32,
    #[schema(value_type = Option<String>)]
    pub today: Option<NaiveDate>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PuzzleMarks {
    /// All the points that the player takes to be forbidden.
    pub points: Vec<String>,
    pub revision: u32,
    #[schema(value_type = Option<String>)]
    pub today: Option<NaiveDate>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    /// Its last move is the mistake.
    pub position: PositionText,
    /// `misses_win` or `allows_win`, as a review or a teaching game has found.
    pub cause: String,
    #[schema(value_type = Option<String>)]
    pub today: Option<NaiveDate>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default, deny_unknown_fields)]
pub struct ProblemImport {
    /// For the gomoku problems that name none. The default is `freestyle`.
    #[param(value_type = Option<String>)]
    pub rule: Option<Text<Rule>>,
    /// How many of the file's problems earlier requests have checked.
    pub skip: usize,
    #[param(value_type = Option<String>)]
    pub today: Option<NaiveDate>,
}
