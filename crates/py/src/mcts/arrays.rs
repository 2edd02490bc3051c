//! Positions of self-play as NumPy arrays, and shards as a stream of them.

use std::iter::once;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use kifune_envs::{PLANES, Shape};
use kifune_gomoku::Rule;
use kifune_training::arrays::{Arrays, Row};
use kifune_training::shard::{Shard, ShardError, StoredGame};
use kifune_training::{gomoku, hex};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::by_size::BySize;
use crate::stream::{Items, each, mixed};
use crate::words::refused;

/// The fields of `kifune.shards.Samples`. `rule` is `None` in Hex.
pub fn samples<'py>(
    py: Python<'py>,
    (rule, shape): (Option<Rule>, Shape),
    rows: &[Row],
) -> PyResult<Bound<'py, PyDict>> {
    let (arrays, fields) = (py.detach(|| Arrays::new(shape, rows)), PyDict::new(py));
    let (planes, actions) =
        ([rows.len(), PLANES, shape.rows, shape.columns], [rows.len(), shape.actions()]);
    fields.set_item("game", if rule.is_some() { "gomoku" } else { "hex" })?;
    fields.set_item("rule", rule.map(Rule::name))?;
    fields.set_item("observations", arrays.observations.into_pyarray(py).reshape(planes)?)?;
    fields.set_item("masks", arrays.masks.into_pyarray(py).reshape(actions)?)?;
    fields.set_item("policies", arrays.policies.into_pyarray(py).reshape(actions)?)?;
    fields.set_item("actions", arrays.actions.into_pyarray(py))?;
    fields.set_item("values", arrays.values.into_pyarray(py))?;
    fields.set_item("search_values", arrays.search_values.into_pyarray(py))?;
    Ok(fields)
}

/// Every position of some shards, once.
#[pyclass(frozen)]
pub struct ShardStream(Mutex<BySize<Row, (usize, Option<u8>)>>);

enum Game {
    Gomoku(gomoku::shard::Game),
    Hex(hex::Game),
}

#[pymethods]
impl ShardStream {
    /// Without a seed, they keep their order.
    #[new]
    fn new(paths: Vec<PathBuf>, with_branches: bool, seed: Option<u64>) -> ShardStream {
        let rows = move |game| match game {
            Game::Gomoku(game) => game.rows(with_branches),
            Game::Hex(game) => game.rows(),
        };
        let games = |path: &Path| games(path).unwrap_or_else(|error| Box::new(once(Err(error))));
        let rows: Items<Row> = match seed {
            Some(seed) => mixed(paths, seed, games, rows),
            None => {
                let games = paths.into_iter().flat_map(move |path| games(&path));
                Box::new(games.flat_map(move |game| each(game.map(rows))))
            }
        };
        let kind = |row: &Row| (row.shape.rows, row.rule.map(|rule| rule as u8));
        ShardStream(Mutex::new(BySize::new(rows, kind)))
    }

    /// At most `size` positions of one game, rule and board, or `None` after the last.
    fn batch<'py>(&self, py: Python<'py>, size: usize) -> PyResult<Option<Bound<'py, PyDict>>> {
        let rows =
            py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).next(size))?;
        rows.map(|rows| samples(py, (rows[0].rule, rows[0].shape), &rows)).transpose()
    }
}

fn games(path: &Path) -> PyResult<Items<Game>> {
    fn read<G: StoredGame + 'static>(
        path: &Path,
        wrap: fn(G) -> Game,
    ) -> Result<Items<Game>, ShardError> {
        let (_, games) = Shard::open(path)?;
        Ok(Box::new(games.map(move |game| game.map(wrap).map_err(refused))))
    }
    let games = match read(path, Game::Gomoku) {
        Err(error) if error.is_foreign() => read(path, Game::Hex),
        games => games,
    };
    games.map_err(|error| match error.is_foreign() {
        true => refused(format!("{} is not a self-play shard", path.display())),
        false => refused(error),
    })
}
