//! The Hex network's training positions, as NumPy arrays.

use std::path::{Path, PathBuf};

use kifune_training::hex::{Sample, Shard};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::by_size::BySize;
use crate::stream::{add_rows, each, mixed};
use crate::words::refused;

/// One epoch of the Hex network's samples.
#[pyclass(unsendable)]
pub struct HexStream(BySize<Sample>);

#[pymethods]
impl HexStream {
    #[new]
    fn new(paths: Vec<PathBuf>, held_out: bool, seed: u64) -> HexStream {
        let games = move |path: &Path| {
            let games = Shard::read(path).map(|shard| shard.games.into_iter()).map_err(refused);
            each(games.map(|games| games.filter(move |game| game.is_held_out() == held_out)))
        };
        HexStream(BySize::new(mixed(paths, seed, games, |game| game.samples()), |l| l.side))
    }

    /// A shard's positions to train on, and to hold out.
    #[staticmethod]
    fn count(path: PathBuf) -> PyResult<[usize; 2]> {
        let mut counts = [0; 2];
        for game in Shard::read(&path).map_err(refused)?.games {
            counts[usize::from(game.is_held_out())] += game.turns.len();
        }
        Ok(counts)
    }

    /// The arrays of at most `size` samples of one board size, or `None` after the last.
    fn batch<'py>(&mut self, py: Python<'py>, size: usize) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(samples) = self.0.next(size)? else { return Ok(None) };
        let (arrays, side) = (PyDict::new(py), samples[0].side);
        let kinds = Vec::from_iter(samples.iter().map(|sample| &sample.kinds[..])).concat();
        arrays.set_item("kinds", kinds.into_pyarray(py).reshape([samples.len(), side, side])?)?;
        add_rows(&arrays, "places", samples.iter().map(|sample| sample.places).collect())?;
        add_rows(&arrays, "shares", samples.iter().map(|sample| sample.shares).collect())?;
        let win_rates = Vec::from_iter(samples.iter().map(|sample| sample.win_rate));
        arrays.set_item("win_rates", win_rates.into_pyarray(py))?;
        Ok(Some(arrays))
    }
}
