//! Passes a request to `app`, and its answer back as the dicts and lists of its JSON.

use kifune_app::questions::{AnalysisRequest, Control};
use kifune_app::{ApiError, Code, Engines};
use pyo3::exceptions::{PyInterruptedError, PyRuntimeError};
use pyo3::prelude::*;
use pythonize::{Depythonizer, pythonize};
use serde::Serialize;

use crate::watch::{briefly, watched};
use crate::words::refused;

pub type Json<'py> = PyResult<Bound<'py, PyAny>>;

/// Runs `ask` on a thread of its own. `stop` and `progress` are as [`watched`] takes them.
pub fn answer<'py, Found: Serialize + Send>(
    request: &Bound<'py, PyAny>,
    stop: Option<&Bound<'py, PyAny>>,
    progress: Option<&Bound<'py, PyAny>>,
    ask: impl FnOnce(&AnalysisRequest, Control) -> Result<Found, ApiError> + Send,
) -> Json<'py> {
    answer_briefly(|_| false, request, stop, progress, ask)
}

/// As [`answer`], but a request that `is_brief` may do without the thread.
pub fn answer_briefly<'py, Found: Serialize + Send>(
    is_brief: fn(&AnalysisRequest) -> bool,
    request: &Bound<'py, PyAny>,
    stop: Option<&Bound<'py, PyAny>>,
    progress: Option<&Bound<'py, PyAny>>,
    ask: impl FnOnce(&AnalysisRequest, Control) -> Result<Found, ApiError> + Send,
) -> Json<'py> {
    let (py, mut fields) = (request.py(), Depythonizer::from_object(request));
    let request = serde_path_to_error::deserialize(&mut fields).map_err(refused)?;
    let search = |control: Control| ask(&request, control);
    let run = if is_brief(&request) { briefly } else { watched };
    let answer = run(py, stop, progress, search)?;
    Ok(pythonize(py, &answer.map_err(raised)?)?)
}

/// Half a review is no review, so a stop is an error, though not one of the arguments.
pub fn raised(error: ApiError) -> PyErr {
    match error.error {
        Code::Stopped => PyInterruptedError::new_err(error.message),
        Code::Internal => PyRuntimeError::new_err(error.message),
        _ => refused(error),
    }
}

#[pyfunction]
pub fn ask<'py>(
    request: &Bound<'py, PyAny>,
    stop: Option<&Bound<'py, PyAny>>,
    progress: Option<&Bound<'py, PyAny>>,
) -> Json<'py> {
    answer(request, stop, progress, |request, control| request.ask(&Engines::default(), control))
}
