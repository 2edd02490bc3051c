//! The native half of `kifune.shogi`.

mod arguments;
mod binding;
mod board;
mod buffers;
mod dtypes;
mod features;
mod files;
mod labels;
mod moves;
mod records;
mod sets;
mod shared;
mod state;
mod types;
mod usi;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn module(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    let module = PyModule::new(py, "kifune.shogi._native")?;
    // The constants of a class need the classes of their fields.
    types::add_to(&module)?;
    sets::add_to(&module)?;
    moves::add_to(&module)?;
    board::add_to(&module)?;
    state::add_to(&module)?;
    usi::add_to(&module)?;
    labels::add_to(&module)?;
    module.add_function(wrap_pyfunction!(features::fill_features, &module)?)?;
    module.add_function(wrap_pyfunction!(features::make_input_features, &module)?)?;
    module.add_function(wrap_pyfunction!(records::read_records, &module)?)?;
    module.add_function(wrap_pyfunction!(records::parse_records, &module)?)?;
    module.add_function(wrap_pyfunction!(files::convert, &module)?)?;
    module.add_function(wrap_pyfunction!(files::load, &module)?)?;
    module.add_function(wrap_pyfunction!(files::load_games, &module)?)?;
    module.add_function(wrap_pyfunction!(files::check, &module)?)?;
    module.add_function(wrap_pyfunction!(files::shuffle, &module)?)?;
    module.add_function(wrap_pyfunction!(files::dedup, &module)?)?;
    Ok(module)
}

#[cold]
fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Raises ValueError.
#[cold]
#[inline(never)]
fn refuse(error: impl ToString) -> binding::Raised {
    value_error(error).into()
}
