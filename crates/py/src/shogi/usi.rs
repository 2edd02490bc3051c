//! The functions of `kifune.shogi.core`, and a USI position taken apart.

use kifune_shogi::{Game, Position};
use pyo3::prelude::*;

use super::arguments::typed_move;
use super::binding::{
    Argument, Called, List, Member, Object, Output, add_class, add_functions, class, members,
};
use super::board::Board;
use super::moves::Move;
use super::refuse;
use super::shared::dict;

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    add_class::<UsiPositionParts>(module)?;
    add_functions(module, Functions::ALL)
}

struct Functions;

members!(ALL = method, impl Functions {
    /// From any move, or from an int in the code of Move.
    fn to_move(r#move: &Object) -> Called<Move> {
        typed_move(r#move).map_or_else(|| Move::new(i64::from_object(r#move)?), |mv| Ok(mv?.into()))
    }

    /// From what follows `position` in USI.
    fn parse_usi_position(position: &str) -> Called<Board> {
        Board::new(Some(position))
    }

    fn parse_usi_position_parts(position: &str) -> Called<UsiPositionParts> {
        let game: Game = position.parse().map_err(refuse)?;
        Ok(UsiPositionParts {
            start: game.start().to_string(),
            end: game.position().to_string(),
            moves: game.moves().map(Move::from).collect(),
        })
    }

    /// The SFEN of the position that the moves lead to. A bare `startpos` stays as it is.
    fn normalize_usi_position(position: &str) -> Called<String> {
        let game: Game = position.parse().map_err(refuse)?;
        let is_start = *game.position() == Position::start() && position.contains("startpos");
        Ok(if is_start { "startpos".into() } else { game.position().to_string() })
    }
});

pub struct UsiPositionParts {
    start: String,
    end: String,
    moves: Vec<Move>,
}

class!(UsiPositionParts in "kifune.shogi.core", [GETTERS, METHODS, SLOTS],
    const FIELDS: &[&[Member]] = &[UsiPositionParts::SFENS];
);

members!(SFENS = field, impl UsiPositionParts {
    fn initial_sfen(&self) -> &str {
        &self.start
    }

    fn final_sfen(&self) -> &str {
        &self.end
    }
});

members!(GETTERS = getter, impl UsiPositionParts {
    fn moves(&self) -> impl Output {
        List(self.moves.iter().copied())
    }

    fn move_usi(&self) -> impl Output {
        List(self.moves.iter().map(Move::to_usi))
    }
});

members!(METHODS = method, impl UsiPositionParts {
    fn to_dict(&self, py: Python<'_>) -> Called<Py<PyAny>> {
        Ok(dict!(py,
            "initial_sfen": self.initial_sfen(),
            "moves": self.moves(),
            "move_usi": self.move_usi(),
            "final_sfen": self.final_sfen(),
        ))
    }
});

members!(SLOTS = slot, impl UsiPositionParts {
    fn __repr__(&self) -> String {
        let UsiPositionParts { start, end, moves } = self;
        format!(
            "UsiPositionParts(initial_sfen={start:?}, moves={}, final_sfen={end:?})",
            moves.len()
        )
    }
});
