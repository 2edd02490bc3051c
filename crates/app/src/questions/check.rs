//! What a position rules out, which takes no engine to see.

use std::fmt::Display;
use std::str::FromStr;

use kifune_gomoku::{Point, Size};
use kifune_hex as hex;
use kifune_records::{Game, typed};

use super::{AnalysisRequest, Question};
use crate::board::Playable;
use crate::error::{ApiError, Code};

impl AnalysisRequest {
    pub(super) fn check_on(&self, position: &dyn Playable) -> Result<(), ApiError> {
        use Question::{Balance, Connections, Defences, FifthMoves, Forbidden, Review, Solve};
        self.check_fields()?;
        match (self.question(), position.game().is_hex(), position.outcome()) {
            (Connections, false, _) => Err(ApiError::field("game", "only Hex has connections")),
            (Defences | FifthMoves | Balance | Forbidden, true, _) => {
                Err(ApiError::field("game", "only gomoku has this question"))
            }
            (Review | Forbidden | Connections, ..) | (Solve, true, _) | (.., None) => Ok(()),
            (.., Some(end)) => Err(Code::GameOver.because(format!("the game is over: {end}"))),
        }?;
        match position.game() {
            Game::Gomoku { size, .. } => self.excluded(size).and(self.check_point::<Point>()),
            Game::Hex { size } => self.check_hex_fields(size).and(self.check_point::<hex::Move>()),
        }
    }

    pub(super) fn excluded(&self, size: Size) -> Result<Vec<Point>, ApiError> {
        let excluded = typed::points(&self.exclude).map_err(|e| ApiError::typed("exclude", e))?;
        if let Some(point) = excluded.iter().find(|&&point| !size.contains(point)) {
            let cause = format!("{point} is outside the {size}x{size} board");
            return Err(ApiError::field("exclude", cause));
        }
        Ok(excluded)
    }

    pub(super) fn excluded_cells(&self, size: hex::Size) -> Result<Vec<hex::Cell>, ApiError> {
        let excluded = typed::cells(&self.exclude).map_err(|e| ApiError::typed("exclude", e))?;
        if let Some(cell) = excluded.iter().find(|&&cell| !size.contains(cell)) {
            return Err(ApiError::field("exclude", format!("{cell} is outside the {size} board")));
        }
        Ok(excluded)
    }

    fn check_point<M: FromStr<Err: Display>>(&self) -> Result<(), ApiError> {
        if self.question() == Question::WhyNot { self.point::<M>().map(drop) } else { Ok(()) }
    }

    fn check_hex_fields(&self, size: hex::Size) -> Result<(), ApiError> {
        if self.depth.is_some() {
            return Err(ApiError::field("depth", "the Hex search has none: use time_ms or nodes"));
        }
        self.excluded_cells(size)?;
        self.mode.map_or(Ok(()), |_| Err(ApiError::field("mode", "the Hex solver has only one")))
    }
}
