//! Self-play by a Python function, its games, and new labels for a shard.

use std::path::PathBuf;

use kifune_app::text::strings;
use kifune_core::Outcome;
use kifune_envs::Shape;
use kifune_gomoku::{Rule, Size};
use kifune_training::gomoku::guided;
use kifune_training::selfplay::Settings;
use kifune_training::shard::{Shard, StoredGame};
use kifune_training::{gomoku, hex};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::samples;
use super::function::Function;
use crate::words::{parse, refused};

enum ByGame<Gomoku, Hex> {
    Gomoku(Gomoku),
    Hex(Hex),
}

/// The same expression for either game.
macro_rules! either {
    ($by_game:expr, $inner:ident => $body:expr) => {
        match $by_game {
            ByGame::Gomoku($inner) => $body,
            ByGame::Hex($inner) => $body,
        }
    };
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Arguments {
    /// `None` for Hex.
    rule: Option<String>,
    size: usize,
    tactics: bool,
    visits: usize,
    batch: usize,
    seed: u64,
    openings: bool,
    adjudicate: bool,
    features: bool,
    parallel: bool,
}

#[pyclass]
pub struct SelfPlay {
    games: ByGame<guided::SelfPlay, hex::SelfPlay>,
    board: (Option<Rule>, Shape),
    visits: usize,
}

#[pymethods]
impl SelfPlay {
    #[new]
    fn new(py: Python, arguments: Arguments) -> PyResult<SelfPlay> {
        let Arguments { rule, size: side, tactics, visits, .. } = arguments;
        let settings = Settings {
            visits,
            capacity: arguments.batch,
            seed: arguments.seed,
            has_openings: arguments.openings,
            adjudicates: arguments.adjudicate,
            has_features: arguments.features,
            is_parallel: arguments.parallel,
        };
        let rule = rule.as_deref().map(parse).transpose()?;
        let games = match rule {
            Some(rule) => {
                let board = (rule, Size::new(side).map_err(refused)?);
                let games = py.detach(|| guided::SelfPlay::new(board, tactics, settings));
                ByGame::Gomoku(games.map_err(refused)?)
            }
            None => ByGame::Hex(hex::SelfPlay::new(side, settings).map_err(refused)?),
        };
        Ok(SelfPlay { games, board: (rule, Shape { rows: side, columns: side }), visits })
    }

    fn step(&mut self, function: &Bound<PyAny>, most: Option<usize>) -> PyResult<bool> {
        let most = most.unwrap_or(usize::MAX);
        Function::with(
            function,
            None,
            |network, _| either!(&mut self.games, games => games.step(network, most)),
        )
    }

    fn finished(&self) -> usize {
        either!(&self.games, games => games.finished())
    }

    fn take(&mut self) -> Games {
        let games = match &mut self.games {
            ByGame::Gomoku(games) => ByGame::Gomoku(games.take()),
            ByGame::Hex(games) => ByGame::Hex(games.take()),
        };
        Games { games, board: self.board, visits: self.visits }
    }
}

#[pyclass(frozen)]
pub struct Games {
    games: ByGame<Vec<gomoku::shard::Game>, Vec<hex::Game>>,
    board: (Option<Rule>, Shape),
    visits: usize,
}

#[pymethods]
impl Games {
    fn outcomes(&self) -> Vec<&'static str> {
        match &self.games {
            ByGame::Gomoku(games) => games.iter().map(|game| game.outcome.name()).collect(),
            ByGame::Hex(games) => games.iter().map(|g| Outcome::Win(g.winner).name()).collect(),
        }
    }

    fn moves(&self) -> Vec<Vec<String>> {
        either!(&self.games, games => games.iter().map(|game| strings(game.stones())).collect())
    }

    fn samples<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let rows: Vec<_> = py.detach(|| match &self.games {
            ByGame::Gomoku(games) => games.iter().flat_map(|game| game.rows(false)).collect(),
            ByGame::Hex(games) => games.iter().flat_map(hex::Game::rows).collect(),
        });
        samples(py, self.board, &rows)
    }

    fn shard(&self, py: Python, network: &str) -> PyResult<Vec<u8>> {
        py.detach(|| either!(&self.games, games => self.encode(games, network)))
    }
}

impl Games {
    fn encode<G: StoredGame + Clone>(&self, games: &[G], network: &str) -> PyResult<Vec<u8>> {
        let (network, nodes) = (network.to_owned(), self.visits as u64);
        Shard { network, nodes, games: games.to_vec() }.encode().map_err(refused)
    }
}

#[pyclass]
pub struct Relabelling(guided::Relabelling);

#[pymethods]
impl Relabelling {
    #[new]
    fn new(py: Python, path: PathBuf, visits: usize, capacity: usize) -> PyResult<Relabelling> {
        let begin = |shard| Relabelling(guided::Relabelling::new(shard, visits, capacity));
        py.detach(|| Shard::read(&path).map(begin)).map_err(refused)
    }

    fn step(&mut self, function: &Bound<PyAny>) -> PyResult<bool> {
        Function::with(function, None, |network, _| self.0.step(network))
    }

    fn shard(&self, py: Python, network: &str) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.shard(network).encode()).map_err(refused)
    }
}
