//! What the gomoku and Hex bindings both convert.

use std::fmt::Display;
use std::str::FromStr;

use kifune_gomoku::{Point, Size};
use kifune_records::Action;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyString};

pub fn refused(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn parse<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(refused)
}

/// The names of points are made once, since a board lists hundreds of them in a call.
pub fn names<'py>(
    py: Python<'py>,
    moves: impl IntoIterator<Item: Into<Action>>,
) -> Vec<Bound<'py, PyString>> {
    static POINTS: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    let made = |point: Point| PyString::intern(py, &point.to_string()).unbind();
    let points = POINTS.get_or_init(py, || Size::MAX.points().map(made).collect());
    let name = |next: Action| match next.spot() {
        Some(spot) => points[spot.row() * Size::MAX.get() + spot.column()].bind(py).clone(),
        None => PyString::new(py, &next.to_string()),
    };
    moves.into_iter().map(Into::into).map(name).collect()
}

/// The move that an `int` or a point's bare name stands for. Python reads all other forms.
pub fn plain_move<Place: FromStr, Move>(
    given: &Bound<PyAny>,
    place: fn(Place) -> Move,
    move_of: impl FnOnce(usize) -> Option<Move>,
) -> Option<Move> {
    match given.cast::<PyString>() {
        Ok(name) => name.to_str().ok()?.parse().ok().map(place),
        Err(_) => move_of(given.cast_exact::<PyInt>().ok()?.extract().ok()?),
    }
}

pub fn no_such_action(action: usize) -> PyErr {
    refused(format!("there is no action {action}"))
}
