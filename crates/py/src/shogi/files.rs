//! Work on whole files, with the GIL released.

use std::io;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use kifune_shogi::files::{self, Error, Format, Options, Progress, Report, Selection};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::{PyFileExistsError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::value_error;

/// Taking the GIL can wait for another thread's whole time slice, so it is not done often.
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

/// The attributes of `kifune.shogi.files._Job`.
#[derive(FromPyObject)]
pub struct Job {
    inputs: Vec<PathBuf>,
    input_format: Option<String>,
    threads: Option<NonZero<usize>>,
    shows_bar: bool,
    callback: Option<Py<PyAny>>,
    skip_bad: bool,
    max_problems: usize,
    overwrite: bool,
    memory_mb: NonZero<usize>,
    unfinished_as_draw: bool,
    require_eval: bool,
    keep_repetitions: bool,
}

pub fn file_error(error: Error) -> PyErr {
    match &error {
        Error::Io { error: cause, .. } => io::Error::new(cause.kind(), error.to_string()).into(),
        Error::Exists(_) => {
            PyFileExistsError::new_err(format!("{error}; overwrite=True replaces it"))
        }
        Error::UnknownInput(_) => value_error(format_args!("{error}; give input_format")),
        Error::UnknownOutput(_) => {
            value_error(format_args!("{error}, by its extension or by output_format"))
        }
        Error::Threads(_) | Error::Stopped => PyRuntimeError::new_err(error.to_string()),
        _ => value_error(error),
    }
}

fn format(name: Option<&str>) -> PyResult<Option<Format>> {
    name.map(str::parse).transpose().map_err(value_error)
}

impl Job {
    fn selection(&self) -> Selection {
        let Job { unfinished_as_draw, require_eval, keep_repetitions, .. } = *self;
        Selection { unfinished_as_draw, require_eval, keep_repetitions }
    }

    /// Ctrl-C, or an exception in the callback, stops the work and is raised.
    fn run<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Options, Progress) -> Result<R, Error> + Send,
    ) -> PyResult<R> {
        let options = Options {
            from: format(self.input_format.as_deref())?,
            threads: self.threads,
            skip_bad: self.skip_bad,
            max_problems: self.max_problems,
            overwrite: self.overwrite,
            memory: self.memory_mb.get().saturating_mul(1 << 20),
        };
        let bar = if self.shows_bar { ProgressBar::no_length() } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
        bar.set_style(style.map_err(value_error)?);
        let (mut raised, mut reported) = (None, Instant::now());
        let mut report = |done: u64, total: u64| {
            bar.set_length(total);
            bar.set_position(done);
            if done == total || reported.elapsed() >= REPORT_INTERVAL {
                raised = Python::attach(|py| self.notify(py, done, total)).err();
                reported = Instant::now();
            }
            if raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let result = py.detach(|| work(&options, &mut report));
        bar.finish_and_clear();
        result.map_err(|error| raised.unwrap_or_else(|| file_error(error)))
    }

    fn notify(&self, py: Python<'_>, done: u64, total: u64) -> PyResult<()> {
        if let Some(callback) = &self.callback {
            callback.call1(py, (done, total))?;
        }
        py.check_signals()
    }
}

type Fields<'py> = Bound<'py, PyDict>;

fn describe(py: Python<'_>, report: Report) -> PyResult<Fields<'_>> {
    let fields = PyDict::new(py);
    for (name, count) in report.counts.named() {
        fields.set_item(name, count)?;
    }
    let problems = report.problems.into_iter().map(|problem| {
        (problem.path, problem.place.index, problem.place.byte, problem.place.line, problem.cause)
    });
    fields.set_item("problems", problems.collect::<Vec<_>>())?;
    Ok(fields)
}

#[pyfunction]
pub fn convert<'py>(
    py: Python<'py>,
    job: Job,
    output: PathBuf,
    to: Option<&str>,
) -> PyResult<Fields<'py>> {
    let to = format(to)?;
    let report = job.run(py, |options, progress| {
        files::convert(&job.inputs, &output, to, job.selection(), options, progress)
    })?;
    describe(py, report)
}

#[pyfunction]
pub fn load<'py>(
    py: Python<'py>,
    job: Job,
    to: &str,
) -> PyResult<(Bound<'py, PyArray1<u8>>, Fields<'py>)> {
    let Some(Format::Rows(layout)) = format(Some(to))? else {
        return Err(value_error("load gives hcpe, psv or hcpe3"));
    };
    let (rows, report) = job.run(py, |options, progress| {
        files::load(&job.inputs, layout, job.selection(), options, progress)
    })?;
    Ok((rows.into_pyarray(py), describe(py, report)?))
}

/// The columns of `kifune.shogi.files.Hcpe3`, and the report.
#[pyfunction]
pub fn load_games(py: Python<'_>, job: Job) -> PyResult<(Bound<'_, PyTuple>, Fields<'_>)> {
    let (games, report) = job.run(py, |options, progress| {
        files::load_games(&job.inputs, job.selection(), options, progress)
    })?;
    let columns = (
        games.headers.into_pyarray(py),
        games.rows.into_pyarray(py),
        games.game_indices.into_pyarray(py),
        games.offsets.into_pyarray(py),
        games.candidates.into_flattened().into_pyarray(py),
    );
    Ok((columns.into_pyobject(py)?, describe(py, report)?))
}

#[pyfunction]
pub fn check(py: Python<'_>, job: Job) -> PyResult<Fields<'_>> {
    describe(py, job.run(py, |options, progress| files::check(&job.inputs, options, progress))?)
}

#[pyfunction]
pub fn shuffle(py: Python<'_>, job: Job, output: PathBuf, seed: u64) -> PyResult<Fields<'_>> {
    let report = job.run(py, |options, progress| {
        files::shuffle(&job.inputs, &output, seed, options, progress)
    })?;
    describe(py, report)
}

#[pyfunction]
pub fn dedup(py: Python<'_>, job: Job, output: PathBuf) -> PyResult<Fields<'_>> {
    let report =
        job.run(py, |options, progress| files::dedup(&job.inputs, &output, options, progress))?;
    describe(py, report)
}
