//! The many ways in which a caller may give a move or a result.

use kifune_shogi::{self as shogi, Colour, Game, Layout, Outcome, Position};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};

use super::binding::{Argument, Called, Object, as_value, wrong_type};
use super::moves::{AperyMove, AperyMove32, Move, Move32};
use super::refuse;

#[inline(always)]
pub fn typed_move(object: &Object) -> Option<Called<shogi::Move>> {
    let common =
        as_value::<Move>(object).map(|it| it.mv).or(as_value::<Move32>(object).map(|it| it.mv));
    common.map(Ok).or_else(|| rarer_move(object))
}

#[inline(never)]
fn rarer_move(object: &Object) -> Option<Called<shogi::Move>> {
    let apery = as_value::<AperyMove>(object).map(|it| it.mv);
    if let Some(mv) = apery.or(as_value::<AperyMove32>(object).map(|it| it.mv)) {
        return Some(Ok(mv));
    }
    let is_text = !object.is_exact_instance_of::<PyInt>() && object.is_instance_of::<PyString>();
    is_text.then(|| <&str>::from_object(object)?.parse().map_err(refuse))
}

/// An int is refused, as nothing says which code it is in.
impl Argument<'_, '_> for shogi::Move {
    #[inline(always)]
    fn from_object(object: &Object) -> Called<shogi::Move> {
        let needed = "a move must be a Move, Move32, AperyMove, AperyMove32 or USI string";
        typed_move(object).unwrap_or_else(|| Err(wrong_type(needed, object)))
    }
}

/// A move, which if it is a Move32 may also name its piece.
#[derive(Clone, Copy)]
pub struct WideMove {
    pub mv: shogi::Move,
    piece: u8,
}

impl WideMove {
    #[inline]
    pub fn has_right_piece(self, game: &Game) -> bool {
        self.piece == 0 || self.piece == self.mv.placed(game.position().setup())
    }
}

impl Argument<'_, '_> for WideMove {
    #[inline(always)]
    fn from_object(object: &Object) -> Called<WideMove> {
        match as_value::<Move32>(object) {
            Some(wide) => Ok(WideMove { mv: wide.mv, piece: wide.piece_after_move().0 }),
            None => Ok(WideMove { mv: Argument::from_object(object)?, piece: 0 }),
        }
    }
}

/// A move for a record. An int is in the record's own code.
#[inline]
pub fn stored_move(
    object: Option<&Object>,
    layout: Layout,
    position: &Position,
) -> Called<shogi::Move> {
    let Some(object) = object else { return Ok(shogi::Move::NONE) };
    typed_move(object).unwrap_or_else(|| {
        let code = i64::from_object(object)?;
        let too_wide = |_| refuse(format_args!("{code} is not a 16-bit move code"));
        layout.read_move(code.try_into().map_err(too_wide)?, position).map_err(refuse)
    })
}

/// A name, or a number as the record stores it.
#[inline]
pub fn outcome(object: &Object, layout: Layout, turn: Colour) -> Called<Outcome> {
    let Ok(name) = object.cast::<PyString>() else {
        let number = i64::from_object(object)?;
        let too_wide = |_| refuse(format_args!("{number} is not a game result"));
        return layout.read_result(number.try_into().map_err(too_wide)?, turn).map_err(refuse);
    };
    match name.to_str()? {
        name if name.eq_ignore_ascii_case("DRAW") => Ok(Outcome::Draw),
        name if name.eq_ignore_ascii_case("BLACK_WIN") => Ok(Outcome::Win(Colour::Black)),
        name if name.eq_ignore_ascii_case("WHITE_WIN") => Ok(Outcome::Win(Colour::White)),
        name => Err(refuse(format_args!("{name:?} is not DRAW, BLACK_WIN or WHITE_WIN"))),
    }
}
