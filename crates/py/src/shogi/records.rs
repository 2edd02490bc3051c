//! Game records, as the fields of the dataclasses in `kifune.shogi.records`.

use std::path::PathBuf;

use kifune_shogi::record::{self, Ending, Line, Record, RecordError};
use kifune_shogi::{Colour, files};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::binding::{List, Output};
use super::files::file_error;
use super::moves::Move;
use super::shared::GameResult;
use super::value_error;

type Described<'py> = PyResult<Vec<Bound<'py, PyDict>>>;

fn parse(bytes: &[u8]) -> Result<Vec<Record>, RecordError> {
    record::games(&record::decode(bytes)?).collect()
}

#[pyfunction]
pub fn read_records(py: Python<'_>, path: PathBuf) -> Described<'_> {
    let records = py.detach(|| {
        let bytes = files::read_text(&path).map_err(file_error)?;
        parse(&bytes).map_err(|error| value_error(format_args!("{}: {error}", path.display())))
    })?;
    records.into_iter().map(|record| describe(py, &record)).collect()
}

#[pyfunction]
pub fn parse_records<'py>(py: Python<'py>, bytes: &[u8]) -> Described<'py> {
    let records = py.detach(|| parse(bytes)).map_err(value_error)?;
    records.into_iter().map(|record| describe(py, &record)).collect()
}

fn describe<'py>(py: Python<'py>, record: &Record) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("sfen", record.start.to_string())?;
    fields.set_item("black", &record.names[Colour::Black])?;
    fields.set_item("white", &record.names[Colour::White])?;
    fields.set_item("headers", &record.headers)?;
    let lines = record.lines().iter().map(|line| describe_line(py, line));
    fields.set_item("lines", lines.collect::<PyResult<Vec<_>>>()?)?;
    Ok(fields)
}

fn describe_line<'py>(py: Python<'py>, line: &Line) -> PyResult<Bound<'py, PyDict>> {
    let (fields, entries) = (PyDict::new(py), || line.moves.iter());
    fields.set_item("parent", line.parent)?;
    fields.set_item("depth", line.depth)?;
    fields.set_item("moves", List(entries().map(|entry| Move::from(entry.mv))).into_object(py)?)?;
    fields.set_item("evals", entries().map(|entry| entry.eval).collect::<Vec<_>>())?;
    fields.set_item("seconds", entries().map(|entry| entry.seconds).collect::<Vec<_>>())?;
    fields.set_item("comments", entries().map(|entry| &entry.comments).collect::<Vec<_>>())?;
    fields.set_item("opening_comments", &line.comments)?;
    fields.set_item("closing_comments", &line.closing_comments)?;
    fields.set_item("ending", line.ending.map(Ending::name))?;
    fields.set_item("result", line.outcome.map(GameResult).into_object(py)?)?;
    Ok(fields)
}
