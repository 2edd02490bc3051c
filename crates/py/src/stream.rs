//! Shards and game files as a shuffled stream of gomoku samples, in bounded memory.

use std::path::{Path, PathBuf};

use kifune_files::sampling::shuffled;
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Rule, Size};
use kifune_training::gomoku::labels::{LabelledGame, Labels, Target, Targets};
use kifune_training::gomoku::samples::{Batch, Sample};
use kifune_training::gomoku::shard::Shard;
use numpy::PyArrayMethods;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::samples::read_records;
use crate::sums::flat;
use crate::words::{parse, refused};

/// Files are read in a random order, and this many of their games wait to be drawn: 300 MB with
/// their branches.
const GAMES_HELD: usize = 6_000;
/// The positions of the games drawn wait in turn, so that a batch has few of one game: 350 MB.
const SAMPLES_HELD: usize = 200_000;

pub type Items<T> = Box<dyn Iterator<Item = PyResult<T>> + Send>;

/// How files become labelled games.
#[pyclass(frozen, from_py_object)]
#[derive(Clone, Copy)]
pub struct Reading {
    rule: Rule,
    size: Size,
    labels: Labels,
}

#[pymethods]
impl Reading {
    /// `rule` and `size` are for game files that name none.
    #[new]
    #[pyo3(signature = (rule, size, hindsight=None, temperature=None))]
    fn new(
        rule: &str,
        size: usize,
        hindsight: Option<f32>,
        temperature: Option<f32>,
    ) -> PyResult<Reading> {
        let usual = Labels::default();
        let labels = Labels {
            hindsight: hindsight.unwrap_or(usual.hindsight),
            temperature: temperature.unwrap_or(usual.temperature),
        };
        Ok(Reading { rule: parse(rule)?, size: Size::new(size).map_err(refused)?, labels })
    }

    /// A file's positions to train on and to hold out, and why any of its games are left out.
    fn count(&self, path: PathBuf) -> PyResult<([usize; 2], Vec<String>)> {
        let (mut counts, mut faults) = ([0; 2], Vec::new());
        for (number, labelled) in (1..).zip(self.labelled_games(&path)?) {
            match labelled {
                Ok(labelled) => {
                    let count = &mut counts[usize::from(labelled.is_held_out)];
                    *count += labelled.samples(|_, _| ()).len();
                }
                Err(fault) => faults.push(format!("game {number}: {fault}")),
            }
        }
        Ok((counts, faults))
    }
}

impl Reading {
    /// Each game of a file, or why it cannot be learnt from.
    pub fn labelled_games(
        self,
        path: &Path,
    ) -> PyResult<Box<dyn Iterator<Item = Result<LabelledGame, String>> + Send>> {
        if path.extension().is_some_and(|extension| extension == "shard") {
            let (_, games) = Shard::open(path).map_err(refused)?;
            let labelled = move |game| LabelledGame::from_selfplay(&game, self.labels);
            return Ok(Box::new(
                games.map(move |game| game.map(labelled).map_err(|e| e.to_string())),
            ));
        }
        Ok(Box::new(read_records(path, self.rule, self.size)?.into_iter()))
    }

    /// Every position of the games that are held out, or of the others, once.
    pub fn stream<S: Send + 'static>(
        self,
        paths: Vec<PathBuf>,
        (held_out, seed): (bool, u64),
        encode: fn(&mut Board, Target) -> S,
    ) -> Items<S> {
        let labelled_games = move |path: &Path| {
            let is_wanted = move |labelled: &LabelledGame| labelled.is_held_out == held_out;
            each(self.labelled_games(path).map(|games| games.flatten().filter(is_wanted)))
        };
        mixed(paths, seed, labelled_games, move |labelled| labelled.samples(encode))
    }
}

/// The `samples` of all the `games` of these files, each once.
pub fn mixed<Game: Send + 'static, S: Send + 'static>(
    paths: Vec<PathBuf>,
    seed: u64,
    games: impl Fn(&Path) -> Items<Game> + Send + 'static,
    samples: impl Fn(Game) -> Vec<S> + Send + 'static,
) -> Items<S> {
    let games = shuffled(paths.into_iter(), usize::MAX, seed).flat_map(move |path| games(&path));
    let samples = shuffled(games, GAMES_HELD, seed.wrapping_add(1))
        .flat_map(move |game| each(game.map(&samples)));
    Box::new(shuffled(samples, SAMPLES_HELD, seed.wrapping_add(2)))
}

/// The items, or the one error.
pub fn each<T: Send + 'static>(
    items: PyResult<impl IntoIterator<Item = T, IntoIter: Send + 'static>>,
) -> Items<T> {
    match items {
        Ok(items) => Box::new(items.into_iter().map(Ok)),
        Err(error) => Box::new(std::iter::once(Err(error))),
    }
}

/// One epoch of the line network's samples.
#[pyclass(unsendable)]
pub struct LineStream(Items<Sample>);

#[pymethods]
impl LineStream {
    #[new]
    fn new(reading: Reading, paths: Vec<PathBuf>, held_out: bool, seed: u64) -> LineStream {
        LineStream(reading.stream(paths, (held_out, seed), Sample::new))
    }

    /// The arrays of the next `size` samples, or `None` after the last.
    fn batch<'py>(&mut self, py: Python<'py>, size: usize) -> PyResult<Option<Bound<'py, PyDict>>> {
        let samples = self.0.by_ref().take(size).collect::<PyResult<Vec<_>>>()?;
        if samples.is_empty() {
            return Ok(None);
        }
        let (batch, arrays) = (Batch::new(&samples), PyDict::new(py));
        add_rows(&arrays, "features", batch.features)?;
        add_rows(&arrays, "lines", batch.lines)?;
        add_rows(&arrays, "slots", batch.slots)?;
        add_rows(&arrays, "situations", batch.situations)?;
        arrays.set_item("class_pairs", flat::<_, u8>(py, batch.class_pairs))?;
        arrays.set_item("classes", flat::<_, i32>(py, batch.classes))?;
        arrays.set_item("threats", flat::<_, u8>(py, batch.threats))?;
        arrays.set_item("cell_counts", flat::<_, i64>(py, batch.cell_counts))?;
        arrays.set_item("bare_points", flat::<_, f32>(py, batch.bare_points))?;
        add_targets(&arrays, batch.targets)?;
        Ok(Some(arrays))
    }
}

pub fn add_targets(arrays: &Bound<PyDict>, targets: Targets) -> PyResult<()> {
    let py = arrays.py();
    add_rows(arrays, "policy_places", targets.policy_places)?;
    add_rows(arrays, "policy_shares", targets.policy_shares)?;
    arrays.set_item("best", flat::<_, i64>(py, targets.best))?;
    arrays.set_item("win_rates", flat::<_, f32>(py, targets.win_rates))?;
    arrays.set_item("results", flat::<_, f32>(py, targets.results))?;
    arrays.set_item("result_weights", flat::<_, f32>(py, targets.result_weights))?;
    arrays.set_item("value_weights", flat::<_, f32>(py, targets.value_weights))
}

pub fn add_rows<T: numpy::Element + bytemuck::Pod, const N: usize>(
    arrays: &Bound<PyDict>,
    name: &str,
    rows: Vec<[T; N]>,
) -> PyResult<()> {
    let count = rows.len();
    arrays.set_item(name, flat::<_, T>(arrays.py(), rows).reshape([count, N])?)
}
