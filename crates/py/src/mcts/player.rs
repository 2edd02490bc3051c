//! The search of one position by a Python function.

use std::fmt::Display;
use std::time::Duration;

use kifune_app::text::strings;
use kifune_core::{Clock, Limits, StopFlag};
use kifune_training::gomoku::guided;
use kifune_training::hex;
use kifune_training::network::Network;
use kifune_training::search::{Found, Request, Searcher};
use pyo3::prelude::*;

use super::function::Function;
use super::serve;
use crate::gomoku::GomokuBoard;
use crate::hex::HexBoard;
use crate::words::refused;

#[pyclass(frozen)]
#[derive(Clone, Copy)]
pub struct FunctionPlayer {
    batch: usize,
    pub has_tactics: bool,
    pub memory_bytes: usize,
}

/// In milliseconds.
#[derive(FromPyObject)]
struct Times(Option<f64>, Option<f64>, f64);

#[derive(IntoPyObject)]
struct Summary {
    line: Vec<String>,
    win_rate: f32,
    proven: bool,
    evaluations: u64,
    /// Each action, best first, with its visits and its win rate.
    candidates: Vec<(usize, u32, Option<f32>)>,
}

#[pymethods]
impl FunctionPlayer {
    #[new]
    fn new(batch: usize, has_tactics: bool, memory_mb: usize) -> FunctionPlayer {
        FunctionPlayer { batch, has_tactics, memory_bytes: memory_mb.saturating_mul(1 << 20) }
    }

    fn search(
        &self,
        function: &Bound<PyAny>,
        board: &Bound<PyAny>,
        visits: Option<u64>,
        times: Times,
        event: Option<Py<PyAny>>,
    ) -> PyResult<Summary> {
        let Times(time, clock, increment) = times;
        let span = |ms: f64| Duration::try_from_secs_f64(ms / 1e3).unwrap_or(Duration::MAX);
        let clock = clock.map(|left| Clock { remaining: span(left), increment: span(increment) });
        let limits = Limits { move_time: time.map(span), clock, nodes: visits, depth: None };
        if let Ok(board) = board.cast::<GomokuBoard>() {
            let position = board.try_borrow()?.0.clone();
            position.outcome().map_or(Ok(()), |_| Err(refused("the game is over")))?;
            let found = Function::with(function, event, |network, stop| {
                self.of_gomoku(network, limits, stop).search(&position, &[])
            })?;
            return Ok(summary(found, |next| kifune_envs::gomoku::action(position.size(), next)));
        }
        let position = board.cast::<HexBoard>()?.try_borrow()?.position.clone();
        position.winner().map_or(Ok(()), |_| Err(refused("the game is over")))?;
        let found = Function::with(function, event, |network, stop| {
            hex::search(&mut self.searcher(network, limits, stop), &position, true)
        })?;
        Ok(summary(found, |next| kifune_envs::hex::action(position.size(), next)))
    }

    fn serve(
        &self,
        function: &Bound<PyAny>,
        is_hex: bool,
        name: String,
        visits: Option<u64>,
    ) -> PyResult<()> {
        Function::with(function, None, |network, _| {
            serve::run(*self, network, is_hex, name, visits)
        })
    }
}

impl FunctionPlayer {
    pub fn searcher<'a>(
        &self,
        network: &'a mut dyn Network,
        limits: Limits,
        stop: &'a StopFlag,
    ) -> Searcher<'a> {
        let request = Request { limits, batch: self.batch, memory_bytes: self.memory_bytes };
        Searcher { network, request, stop }
    }

    pub fn of_gomoku<'a>(
        &self,
        network: &'a mut dyn Network,
        limits: Limits,
        stop: &'a StopFlag,
    ) -> guided::Player<'a> {
        guided::Player {
            searcher: self.searcher(network, limits, stop),
            has_tactics: self.has_tactics,
        }
    }
}

fn summary<M: Copy + Display>(found: Found<M>, action: impl Fn(M) -> usize) -> Summary {
    let candidates = found.candidates.iter().map(|c| (action(c.line[0]), c.visits, c.win_rate));
    Summary {
        line: strings(&found.candidates[0].line),
        win_rate: found.win_rate,
        proven: found.is_proven,
        evaluations: found.evaluations,
        candidates: candidates.collect(),
    }
}
