//! A position of either game, with moves as the text that the API uses.
//!
//! The game is chosen here: [`GameKind::profile`] gives its fixed facts, and a [`Board`] acts as its
//! [`Playable`]. What differs between the games goes into `gomoku.rs` and `hex.rs`.

mod gomoku;
mod hex;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Deref, DerefMut};

use kifune_character::Key;
use kifune_core::{ByColour, Colour, Outcome};
use kifune_gomoku::{OpeningRule, Rule};
use kifune_records::typed::MovesError;
use kifune_records::{Action, Game, Spot};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::ApiError;
use crate::game::{Cause, Opening};
use crate::names;
use crate::position::{OpeningName, write_move};
use crate::text::Side;

pub const PASS: &str = "pass";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum GameKind {
    #[default]
    Gomoku,
    Hex,
}

impl GameKind {
    pub fn profile(self) -> &'static Profile {
        match self {
            GameKind::Gomoku => &gomoku::PROFILE,
            GameKind::Hex => &hex::PROFILE,
        }
    }

    pub fn of(game: Game) -> GameKind {
        if game.is_hex() { GameKind::Hex } else { GameKind::Gomoku }
    }
}

/// What holds for a game in every position.
pub struct Profile {
    /// As JSON has it.
    pub name: &'static str,
    /// This and the next two are for a request that names none.
    pub board: Game,
    pub rule: Option<Rule>,
    pub opening: Opening,
    pub empty: fn(Rules) -> Result<Board, ApiError>,
    pub read_spots: fn(&str) -> Result<Vec<Spot>, MovesError>,
    /// How a game that is won on the board ends.
    pub win: Cause,
    /// Which of the character's lines it uses.
    pub lines: kifune_character::Game,
    /// The likely reasons of the engine's next move, likeliest first.
    pub reasons: &'static [Key],
    pub has_draws: bool,
}

/// What decides the legal moves.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub game: GameKind,
    /// Gomoku's alone.
    pub rule: Option<Rule>,
    /// The columns.
    pub size: usize,
    /// Of a board that is not square.
    pub rows: Option<usize>,
    pub opening: Opening,
}

impl Rules {
    /// Fills in what a request has left out.
    pub fn new(
        game: GameKind,
        rule: Option<Rule>,
        size: Option<usize>,
        opening: Option<Opening>,
    ) -> Rules {
        let usual = game.profile();
        let size = size.unwrap_or(usual.board.dimensions().0);
        let opening = opening.unwrap_or(usual.opening);
        let usual_rule = usual.rule.and(Some(OpeningRule::from(opening).usual_rule()));
        Rules { game, rule: rule.or(usual_rule), size, rows: None, opening }
    }

    pub fn with_rows(self, rows: Option<usize>) -> Rules {
        Rules { rows: rows.filter(|&rows| rows != self.size), ..self }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Played {
    /// A point; `swap` in Hex; or `pass`, which is played for Black when only forbidden points
    /// are left.
    #[schema(example = "h8")]
    pub point: String,
    pub colour: Side,
    #[schema(value_type = names::Reason)]
    pub reason: String,
    /// The stones that the reason is about. In Hex they may include empty cells.
    pub stones: Vec<String>,
    /// Only after a `swap`: the first stone is gone, and a white one stands here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub swapped_to: Option<String>,
}

/// The name of a move's reason, and the stones that it is about.
pub type Explanation = (&'static str, Vec<String>);

/// What the app needs of a game's position. The defaults suit a game that lacks the feature.
pub trait Playable {
    fn game(&self) -> Game;

    fn to_move(&self) -> Colour;

    fn outcome(&self) -> Option<Outcome>;

    /// This board with just these stones on it.
    fn set_up(
        &self,
        stones: &ByColour<Vec<Spot>>,
        to_move: Colour,
        opening: Opening,
    ) -> Result<Board, ApiError>;

    /// One move as the API writes it.
    fn read_move(&self, text: &str) -> Result<Action, ApiError>;

    /// Moves as people type them. A link or a PlayOK record must be meant for this board.
    fn read_moves(&self, text: &str) -> Result<Vec<Action>, MovesError>;

    /// An illegal move changes nothing.
    fn apply(&mut self, next: Action) -> Result<(), ApiError>;

    fn explain(&self, next: Action) -> Result<Explanation, ApiError>;

    /// Whether `next` would give the opponent something to worry about.
    fn threatens(&self, next: &str) -> bool;

    /// Whether the side to move wins at once, or by a move that leaves two ways to win.
    fn mover_wins_soon(&self) -> bool;

    /// The winning stones of a finished game, if a move has just joined them.
    fn winning_line(&self) -> Vec<String>;

    fn can_swap(&self) -> bool {
        false
    }

    /// Where the first stone stands, just after a swap.
    fn swapped_stone(&self) -> Option<String> {
        None
    }

    /// Whether the game goes on with nothing but forbidden points for the side to move.
    fn must_pass(&self) -> bool {
        false
    }

    /// The points that the side to move may not play, each with its kind.
    fn forbidden(&self) -> BTreeMap<String, &'static str> {
        BTreeMap::new()
    }

    /// Refuses what the rules allow but a person never means: a pass, or a foul that loses.
    fn check_for_person(&self, _next: &str) -> Result<(), ApiError> {
        Ok(())
    }

    fn opening_name(&self) -> Option<OpeningName> {
        None
    }
}

/// Only code that hands the position to an engine needs to match on it.
#[derive(Clone)]
pub enum Board {
    Gomoku(Box<kifune_gomoku::Position>),
    Hex(Box<kifune_hex::Position>),
}

impl Deref for Board {
    type Target = dyn Playable;

    fn deref(&self) -> &Self::Target {
        match self {
            Board::Gomoku(position) => &**position,
            Board::Hex(position) => &**position,
        }
    }
}

impl DerefMut for Board {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Board::Gomoku(position) => &mut **position,
            Board::Hex(position) => &mut **position,
        }
    }
}

impl Board {
    pub fn empty(rules: Rules) -> Result<Board, ApiError> {
        (rules.game.profile().empty)(rules)
    }

    /// An illegal move changes nothing.
    pub fn play(&mut self, next: &str) -> Result<Played, ApiError> {
        let (colour, next) = (self.to_move().into(), self.read_move(next)?);
        let (reason, stones) = self.explain(next)?;
        self.apply(next)?;
        let swapped_to = (next == Action::SwapPieces).then(|| self.swapped_stone()).flatten();
        Ok(Played {
            point: write_move(next),
            colour,
            reason: reason.to_owned(),
            stones,
            swapped_to,
        })
    }

    /// As [`Board::play`], without the reason.
    pub fn make(&mut self, next: &str) -> Result<(), ApiError> {
        let next = self.read_move(next)?;
        self.apply(next)
    }
}

fn bad_size(size: usize, cause: impl Display) -> ApiError {
    ApiError::field("size", cause).kind("bad_size").with("size", size)
}

pub fn unreadable(cause: impl Display) -> ApiError {
    ApiError::field("point", cause).kind("not_a_point")
}
