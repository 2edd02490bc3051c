//! The members of the enums in `kifune.shogi.types`, each looked up once.

use kifune_shogi::{Colour, Outcome};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::value_error;

struct Members {
    class: &'static str,
    members: PyOnceLock<Vec<Py<PyAny>>>,
}

impl Members {
    const fn of(class: &'static str) -> Members {
        Members { class, members: PyOnceLock::new() }
    }

    fn get(&self, py: Python<'_>, index: usize) -> PyResult<Py<PyAny>> {
        let members = self.members.get_or_try_init(py, || {
            let class = py.import("kifune.shogi.types")?.getattr(self.class)?;
            class.try_iter()?.map(|member| Ok(member?.unbind())).collect::<PyResult<_>>()
        })?;
        let member = members.get(index).map(|member| member.clone_ref(py));
        member.ok_or_else(|| value_error(format_args!("{index} is not a {}", self.class)))
    }
}

pub fn colour(py: Python<'_>, colour: Colour) -> PyResult<Py<PyAny>> {
    static MEMBERS: Members = Members::of("Color");
    MEMBERS.get(py, colour as usize)
}

/// 0 is no piece.
pub fn piece_type(py: Python<'_>, number: u8) -> PyResult<Py<PyAny>> {
    static MEMBERS: Members = Members::of("PieceType");
    MEMBERS.get(py, number.into())
}

pub fn game_result(py: Python<'_>, outcome: Option<Outcome>) -> PyResult<Py<PyAny>> {
    static MEMBERS: Members = Members::of("GameResult");
    match outcome {
        None => Ok(py.None()),
        Some(Outcome::Draw) => MEMBERS.get(py, 0),
        Some(Outcome::Win(winner)) => MEMBERS.get(py, 1 + winner as usize),
    }
}
