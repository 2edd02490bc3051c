//! Training positions, as NumPy arrays.

use std::path::PathBuf;

use kifune_gomoku_engine::training::samples;
use kifune_gomoku_engine::training::shard::Shard;
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

#[pyclass]
#[derive(Default)]
pub struct Samples(samples::Samples);

#[pymethods]
impl Samples {
    #[new]
    fn new() -> Samples {
        Samples::default()
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn batch<'py>(&self, py: Python<'py>, indices: Vec<usize>) -> PyResult<Bound<'py, PyDict>> {
        let batch =
            self.0.batch(&indices).ok_or_else(|| PyIndexError::new_err("no such sample"))?;
        let (count, width, views) = (indices.len(), batch.width, batch.features.len() / 5);
        let arrays = PyDict::new(py);
        arrays.set_item("features", batch.features.into_pyarray(py).reshape([views, 5])?)?;
        arrays.set_item("lines", batch.lines.into_pyarray(py).reshape([count, width, 4])?)?;
        arrays.set_item("regions", batch.regions.into_pyarray(py).reshape([count, width])?)?;
        arrays.set_item("threats", batch.threats.into_pyarray(py).reshape([count, width])?)?;
        let multiplicities = batch.multiplicities.into_pyarray(py);
        arrays.set_item("multiplicities", multiplicities.reshape([count, width])?)?;
        arrays.set_item("situations", batch.situations.into_pyarray(py).reshape([count, 2])?)?;
        arrays.set_item("best", batch.best.into_pyarray(py))?;
        arrays.set_item("win_rates", batch.win_rates.into_pyarray(py))?;
        arrays.set_item("results", batch.results.into_pyarray(py))?;
        Ok(arrays)
    }
}

/// Adds each game of a shard to one of the two sets.
#[pyfunction]
pub fn load_shard(path: PathBuf, training: &mut Samples, validation: &mut Samples) -> PyResult<()> {
    let shard = Shard::read(&path).map_err(|error| PyValueError::new_err(error.to_string()))?;
    for game in &shard.games {
        if samples::is_held_out(game) { &mut validation.0 } else { &mut training.0 }.add_game(game);
    }
    Ok(())
}
