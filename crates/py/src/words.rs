//! What the gomoku and Hex bindings both convert.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use kifune_core::{Clock, Colour, Limits};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn refused(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn parse<T: FromStr<Err: Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(refused)
}

pub fn colour(text: &str) -> PyResult<Colour> {
    let found = Colour::ALL.into_iter().find(|c| c.to_string().eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| refused(format!("unknown colour {text:?}: use black or white")))
}

pub fn names<T: Display>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// 0 for no stone, 1 for Black's and 2 for White's.
pub fn stone_code(stone: Option<Colour>) -> u8 {
    stone.map_or(0, |colour| 1 + colour as u8)
}

/// `kifune._search.Limits`, which has checked its numbers. Times are in seconds.
#[derive(FromPyObject)]
pub struct SearchLimits {
    time: Option<f64>,
    clock: Option<f64>,
    increment: f64,
    nodes: Option<u64>,
    depth: Option<u32>,
}

impl From<SearchLimits> for Limits {
    fn from(limits: SearchLimits) -> Limits {
        // A time too long to represent is no limit.
        let duration = |seconds| Duration::try_from_secs_f64(seconds).ok();
        let increment = duration(limits.increment).unwrap_or_default();
        Limits {
            move_time: limits.time.and_then(duration),
            clock: limits.clock.and_then(duration).map(|remaining| Clock { remaining, increment }),
            nodes: limits.nodes,
            depth: limits.depth,
        }
    }
}
