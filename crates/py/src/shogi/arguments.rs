//! The many ways in which a caller may give a move, a side or a result.

use kifune_shogi::{self as shogi, Colour, Layout, Outcome, Position};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};

use super::moves::{AperyMove, AperyMove32, Move, Move32};
use super::value_error;

#[cold]
pub fn type_error(needed: &str, found: &Bound<PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{needed}, not {name}")),
        Err(error) => error,
    }
}

#[inline]
fn typed_move(object: &Bound<PyAny>) -> Option<PyResult<shogi::Move>> {
    Some(Ok(if let Ok(mv) = object.cast_exact::<Move>() {
        mv.get().mv
    } else if let Ok(mv) = object.cast_exact::<Move32>() {
        mv.get().mv
    } else if let Ok(mv) = object.cast_exact::<AperyMove>() {
        mv.get().mv
    } else if let Ok(mv) = object.cast_exact::<AperyMove32>() {
        mv.get().mv
    } else {
        let text = object.cast::<PyString>().ok()?;
        return Some(text.to_str().and_then(|text| text.parse().map_err(value_error)));
    }))
}

/// An int is refused, as nothing says which code it is in.
#[inline]
pub fn any_move(object: &Bound<PyAny>) -> PyResult<shogi::Move> {
    typed_move(object).unwrap_or_else(|| {
        Err(type_error(
            "a move must be a Move, Move32, AperyMove, AperyMove32 or USI string",
            object,
        ))
    })
}

/// A move for a record. An int is in the record's own code.
#[inline]
pub fn stored_move(
    object: Option<&Bound<PyAny>>,
    layout: Layout,
    position: &Position,
) -> PyResult<shogi::Move> {
    let Some(object) = object else { return Ok(shogi::Move::NONE) };
    if !object.is_exact_instance_of::<PyInt>()
        && let Some(mv) = typed_move(object)
    {
        return mv;
    }
    let needed = "a move must be one of the four move types, an int or a USI string";
    let code: i64 = object.extract().map_err(|_| type_error(needed, object))?;
    let too_wide = |_| value_error(format_args!("{code} is not a 16-bit move code"));
    layout.read_move(code.try_into().map_err(too_wide)?, position).map_err(value_error)
}

/// A name, or a number as the record stores it.
#[inline]
pub fn outcome(object: &Bound<PyAny>, layout: Layout, turn: Colour) -> PyResult<Outcome> {
    let Ok(name) = object.cast::<PyString>() else {
        let needed = "game_result must be an int, DRAW, BLACK_WIN or WHITE_WIN";
        let number: i64 = object.extract().map_err(|_| type_error(needed, object))?;
        let too_wide = |_| value_error(format_args!("{number} is not a game result"));
        return layout.read_result(number.try_into().map_err(too_wide)?, turn).map_err(value_error);
    };
    match name.to_str()? {
        name if name.eq_ignore_ascii_case("DRAW") => Ok(Outcome::Draw),
        name if name.eq_ignore_ascii_case("BLACK_WIN") => Ok(Outcome::Win(Colour::Black)),
        name if name.eq_ignore_ascii_case("WHITE_WIN") => Ok(Outcome::Win(Colour::White)),
        name => Err(value_error(format_args!("{name:?} is not DRAW, BLACK_WIN or WHITE_WIN"))),
    }
}

pub fn colour(number: i64) -> PyResult<Colour> {
    match number {
        0 => Ok(Colour::Black),
        1 => Ok(Colour::White),
        _ => Err(value_error(format_args!("a colour is 0 for Black or 1 for White, not {number}"))),
    }
}
