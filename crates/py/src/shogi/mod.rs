//! The native half of `kifune.shogi`.

mod arguments;
mod board;
mod buffers;
mod dtypes;
mod enums;
mod features;
mod files;
mod moves;
mod records;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn module(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    let module = PyModule::new(py, "kifune.shogi._native")?;
    module.add_class::<board::Board>()?;
    module.add_class::<moves::Move>()?;
    module.add_class::<moves::Move32>()?;
    module.add_class::<moves::AperyMove>()?;
    module.add_class::<moves::AperyMove32>()?;
    module.add_function(wrap_pyfunction!(features::fill_features, &module)?)?;
    module.add_function(wrap_pyfunction!(features::move_label, &module)?)?;
    module.add_function(wrap_pyfunction!(records::read_records, &module)?)?;
    module.add_function(wrap_pyfunction!(records::parse_records, &module)?)?;
    module.add_function(wrap_pyfunction!(files::convert, &module)?)?;
    module.add_function(wrap_pyfunction!(files::load, &module)?)?;
    module.add_function(wrap_pyfunction!(files::check, &module)?)?;
    module.add_function(wrap_pyfunction!(files::shuffle, &module)?)?;
    module.add_function(wrap_pyfunction!(files::dedup, &module)?)?;
    Ok(module)
}

#[cold]
fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
