//! Python objects that many answers share.

use kifune_shogi::Outcome;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::binding::{Called, Interned, Object, Output};

/// The one Python string with this text.
macro_rules! word {
    ($py:expr, $text:literal) => {
        pyo3::intern!($py, $text).clone().into_any()
    };
}

pub(super) use word;

/// Becomes a member of `GameResult`.
pub struct GameResult(pub Outcome);

impl Output for GameResult {
    #[inline]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        static MEMBERS: Interned<3> = Interned::new();
        let index = if let Outcome::Win(winner) = self.0 { 1 + winner as usize } else { 0 };
        MEMBERS.get(py, index, || {
            let class = py.import("kifune.shogi.types")?.getattr("GameResult")?;
            Ok(class.getattr(["DRAW", "BLACK_WIN", "WHITE_WIN"][index])?)
        })
    }
}

/// Becomes an int, with no allocation if it is as small as move numbers and labels are.
pub struct Small(pub u32);

impl Output for Small {
    #[inline(always)]
    fn into_object(self, py: Python<'_>) -> Called<Object<'_>> {
        const LIMIT: usize = 4096;
        static NUMBERS: Interned<LIMIT> = Interned::new();
        match self.0 as usize {
            number @ ..LIMIT => NUMBERS.get(py, number, || self.0.into_object(py)),
            _ => self.0.into_object(py),
        }
    }
}

/// A dict with these keys, for a member to return. It starts as a copy of one that has the keys
/// already, which is quicker than letting it grow.
macro_rules! dict {
    ($py:expr, $($key:literal: $value:expr),+ $(,)?) => {{
        static BLANK: $crate::shogi::binding::Interned<1> = $crate::shogi::binding::Interned::new();
        let dict = $crate::shogi::shared::copy_of($py, &BLANK, &[$($key),+])?;
        $(dict.set_item(
            pyo3::intern!($py, $key),
            $crate::shogi::binding::Output::into_object($value, $py)?,
        )?;)+
        dict.into_any().unbind()
    }};
}

pub(super) use dict;

/// A new dict in which each of `keys` has 0.
#[inline]
pub fn copy_of<'py>(
    py: Python<'py>,
    kept: &Interned<1>,
    keys: &[&str],
) -> Called<Bound<'py, PyDict>> {
    let blank = kept.get(py, 0, || {
        let dict = PyDict::new(py);
        keys.iter().try_for_each(|key| dict.set_item(pyo3::types::PyString::intern(py, key), 0))?;
        Ok(dict.into_any())
    })?;
    Ok(blank.cast_into_exact::<PyDict>().map_err(PyErr::from)?.copy()?)
}
