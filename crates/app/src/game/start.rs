//! A game that starts from a position.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Opening, Settings};
use crate::board::{Board, GameKind, PASS, Played};
use crate::error::{ApiError, Code};
use crate::position::{PositionText, read_moves, read_spots, write_move};
use crate::text::{Side, strings};

/// The set-up stones, and the moves after them, that the players were given.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Start {
    pub black: Vec<String>,
    pub white: Vec<String>,
    /// The side to move before `moves`.
    pub to_move: Side,
    /// They are also the game's first moves.
    pub moves: Vec<String>,
}

impl Start {
    /// `None` for the empty board.
    pub fn check(position: &PositionText) -> Result<Option<Start>, ApiError> {
        let rules = position.rules();
        let stones = |field, text| read_spots(rules.game, field, text).map(strings);
        if let Some(outcome) = position.board()?.outcome() {
            let refusal = Code::BadRequest.because(format!("the game is over: {outcome}"));
            return Err(refusal.kind("already_over"));
        }
        let start = Start {
            black: stones("black", &position.black)?,
            white: stones("white", &position.white)?,
            to_move: position.start()?.to_move().into(),
            moves: read_moves(rules.game, &position.moves)?.into_iter().map(write_move).collect(),
        };
        let is_set_up = start.black.len() + start.white.len() > 0 || start.to_move == Side::White;
        let has_pass = start.moves.iter().any(|next| next == PASS);
        if (is_set_up || has_pass)
            && rules.game == GameKind::Gomoku
            && rules.opening != Opening::Free
        {
            let cause = "a set-up or a pass leaves no room for an opening rule: use free";
            return Err(ApiError::field("opening", cause).kind("opening_after_set_up"));
        }
        Ok((is_set_up || !start.moves.is_empty()).then_some(start))
    }
}

impl Settings {
    /// The game's set-up with these moves after it.
    pub fn position(&self, moves: &[Played]) -> PositionText {
        let points = Vec::from_iter(moves.iter().map(|played| played.point.as_str()));
        let start = self.start.as_ref();
        PositionText {
            game: self.game,
            rule: self.rule,
            size: Some(self.size),
            rows: None,
            opening: Some(self.opening),
            moves: points.join(" "),
            black: start.map(|start| start.black.join(" ")).unwrap_or_default(),
            white: start.map(|start| start.white.join(" ")).unwrap_or_default(),
            to_move: start.map(|start| start.to_move),
        }
    }

    /// It is quicker than [`Board::play`], since it seeks no reasons.
    pub fn board_after(&self, moves: &[Played]) -> Result<Board, ApiError> {
        let mut board = self.position(&[]).start()?;
        moves.iter().try_for_each(|played| board.make(&played.point))?;
        Ok(board)
    }

    /// How many of the game's first moves came with its position.
    pub fn given_moves(&self) -> usize {
        self.start.as_ref().map_or(0, |start| start.moves.len())
    }
}
