//! Hex self-play and its training positions, as NumPy arrays.

use std::path::PathBuf;

use kifune_hex::training::{POLICY_CELLS, SelfPlay, Shard};
use numpy::{IntoPyArray, PyArray3, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::words::refused;

#[pyclass]
pub struct HexSelfPlay {
    games: SelfPlay,
    side: usize,
}

#[pymethods]
impl HexSelfPlay {
    #[new]
    fn new(side: usize, visits: usize, first_seed: u64, games: u32) -> PyResult<HexSelfPlay> {
        let seeds = first_seed..first_seed.saturating_add(games.into());
        Ok(HexSelfPlay { games: SelfPlay::new(side, visits, seeds).map_err(refused)?, side })
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let kinds = py.detach(|| self.games.positions());
        let count = kinds.len() / (self.side * self.side);
        kinds.into_pyarray(py).reshape([count, self.side, self.side])
    }

    fn answer(&mut self, py: Python, answers: PyReadonlyArray2<f32>) -> PyResult<()> {
        let answers = answers.as_slice().map_err(refused)?;
        let is_taken = py.detach(|| self.games.answer(answers));
        let fault = || refused("the network's answers are not one row of probabilities a position");
        is_taken.then_some(()).ok_or_else(fault)
    }

    fn shard(&self, py: Python, network: &str) -> Vec<u8> {
        py.detach(|| self.games.shard(network).encode())
    }
}

/// A shard's sets of positions, each with whether it is held out for validation.
#[pyfunction]
pub fn hex_lessons(py: Python<'_>, path: PathBuf) -> PyResult<Vec<(bool, Bound<'_, PyDict>)>> {
    let sets = py.detach(|| Shard::read(&path).map(|shard| shard.lessons())).map_err(refused)?;
    let converted = sets.into_iter().map(|set| {
        let (arrays, count) = (PyDict::new(py), set.win_rates.len());
        arrays
            .set_item("kinds", set.kinds.into_pyarray(py).reshape([count, set.side, set.side])?)?;
        arrays.set_item("places", set.places.into_pyarray(py).reshape([count, POLICY_CELLS])?)?;
        arrays.set_item("shares", set.shares.into_pyarray(py).reshape([count, POLICY_CELLS])?)?;
        arrays.set_item("win_rates", set.win_rates.into_pyarray(py))?;
        Ok((set.is_held_out, arrays))
    });
    converted.collect()
}
