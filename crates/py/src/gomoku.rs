//! What `kifune.gomoku` wraps.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use kifune_app::board::Playable;
use kifune_app::questions::answers::{Evaluation, Forbidden};
use kifune_app::questions::{AnalysisRequest, Question};
use kifune_app::text::strings;
use kifune_envs::View;
use kifune_envs::gomoku::{action, move_of, refusal};
use kifune_gomoku::{ByColour, Move, MoveError, Outcome, Position, Setup};
use kifune_gomoku_engine::{Config, Engine, Network, explain};
use kifune_records::typed;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pythonize::pythonize;

use crate::envs::BoardView;
use crate::evaluations::evaluate_all;
use crate::opening::GomokuOpening;
use crate::questions::{Json, answer, answer_briefly};
use crate::watch::claim;
use crate::words::{names, no_such_action, parse, plain_move, refused};

#[pyclass]
pub struct GomokuBoard(pub Position);

#[pymethods]
impl GomokuBoard {
    #[new]
    fn new(rule: &str, size: &str, black: &str, white: &str, to_move: &str) -> PyResult<Self> {
        let points = |list| typed::points(list).map_err(refused);
        let setup = Setup {
            rule: parse(rule)?,
            size: parse(size)?,
            stones: ByColour::new(points(black)?, points(white)?),
            dead: Vec::new(),
            to_move: parse(to_move)?,
        };
        Position::from_setup(&setup).map(GomokuBoard).map_err(refused)
    }

    /// Plays all of a move string, or none of it.
    fn play(&mut self, moves: &str) -> PyResult<()> {
        let mut position = self.0.clone();
        for next in typed::gomoku_moves(moves, &self.0).map_err(refused)? {
            let number = position.moves().len() + 1;
            position.play(next).map_err(|cause| refused(format!("move {number}: {cause}")))?;
        }
        self.0 = position;
        Ok(())
    }

    /// Whether it has played the move. If not, `play` reads it or says what is wrong.
    fn try_push(&mut self, next: &Bound<PyAny>) -> bool {
        let next = plain_move(next, Move::Place, |action| move_of(self.0.size(), action));
        next.is_some_and(|next| self.0.play(next).is_ok())
    }

    fn copy(&self) -> GomokuBoard {
        GomokuBoard(self.0.clone())
    }

    fn undo(&mut self) -> Option<String> {
        self.0.undo().map(|last| last.to_string())
    }

    fn rule(&self) -> &'static str {
        self.0.rule().name()
    }

    fn shape(&self) -> (usize, usize) {
        (self.0.size().get(), self.0.size().get())
    }

    fn moves<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, self.0.moves().iter().copied())
    }

    fn to_move(&self) -> &'static str {
        self.0.to_move().name()
    }

    fn outcome(&self) -> Option<&'static str> {
        self.0.outcome().map(Outcome::name)
    }

    fn view(&self) -> BoardView {
        BoardView(View::of_gomoku(&self.0))
    }

    /// What decides the rest of the game. After a pass, another would end it.
    fn identity(&self) -> (BoardView, Option<&'static str>, &'static str, bool) {
        (self.view(), self.outcome(), self.rule(), self.0.moves().last() == Some(&Move::Pass))
    }

    fn canonical_key(&self) -> u128 {
        self.0.canonical().key.0
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, self.0.legal_points().iter().map(Move::Place))
    }

    /// The move of each action.
    fn action_names<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, (0..).map_while(|action| move_of(self.0.size(), action)))
    }

    fn action(&self, name: &str) -> PyResult<usize> {
        let size = self.0.size();
        let next = if name == "pass" { Move::Pass } else { Move::Place(parse(name)?) };
        match next.point().filter(|&point| !size.contains(point)) {
            Some(point) => Err(refused(MoveError::OffBoard(point, size))),
            None => Ok(action(size, next)),
        }
    }

    /// Why the action is not in the mask, if it is not.
    fn refusal(&self, action: usize) -> PyResult<Option<String>> {
        let next = move_of(self.0.size(), action).ok_or_else(|| no_such_action(action))?;
        Ok((!self.view().0.allows(action)).then(|| refusal(&self.0, next)))
    }

    fn forbidden<'py>(&self, py: Python<'py>) -> Json<'py> {
        Ok(pythonize(py, &Forbidden::of(&self.0).points)?)
    }

    fn opening<'py>(&self, py: Python<'py>) -> Json<'py> {
        Ok(pythonize(py, &self.0.opening_name())?)
    }

    fn explain(&self, point: &str) -> PyResult<(&'static str, Vec<String>)> {
        let point = parse(point)?;
        self.0.clone().play(Move::Place(point)).map_err(refused)?;
        let found = explain(&self.0, point);
        Ok((found.reason.name(), strings(found.stones)))
    }

    fn diagram(&self) -> String {
        self.0.to_string()
    }
}

#[pyclass(frozen)]
pub struct GomokuEngine {
    engine: Mutex<Engine>,
    network: Arc<Network>,
}

#[pymethods]
impl GomokuEngine {
    #[new]
    fn new(
        py: Python,
        search: &str,
        threads: usize,
        hash_mb: usize,
        files: Vec<PathBuf>,
    ) -> PyResult<Self> {
        let network = py.detach(|| match &files[..] {
            [] => Ok(Network::embedded()),
            [file] => Network::load(file).map(Arc::new),
            [black, white, ..] => Network::load_pair(black, white).map(Arc::new),
        });
        let network = network.map_err(refused)?;
        let config = Config {
            network: Arc::clone(&network),
            search: parse(search)?,
            threads,
            hash_bytes: hash_mb.saturating_mul(1 << 20),
            ..Config::default()
        };
        Ok(GomokuEngine { engine: Mutex::new(Engine::new(config).map_err(refused)?), network })
    }

    fn network(&self) -> &str {
        self.network.name()
    }

    fn clear(&self) -> PyResult<()> {
        claim(&self.engine).map(|mut engine| engine.clear())
    }

    /// It needs no claim on the engine, so it works during a search.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        boards: Vec<PyRef<GomokuBoard>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let positions = Vec::from_iter(boards.into_iter().map(|board| board.0.clone()));
        evaluate_all(py, &positions, |position| {
            (position.size().into(), Evaluation::of_gomoku(&self.network, position))
        })
    }

    fn open<'py>(
        &self,
        opening: &Bound<'py, GomokuOpening>,
        player: &Bound<'py, PyAny>,
        stop: Option<&Bound<'py, PyAny>>,
    ) -> Json<'py> {
        let (opening, engine) = (opening.try_borrow()?.0.clone(), &mut *claim(&self.engine)?);
        answer(player, stop, None, |asked, control| asked.ask_opening(engine, &opening, control))
    }

    fn ask<'py>(
        &self,
        board: &Bound<GomokuBoard>,
        request: &Bound<'py, PyAny>,
        stop: Option<&Bound<'py, PyAny>>,
        progress: Option<&Bound<'py, PyAny>>,
    ) -> Json<'py> {
        // A copy, so that the caller may go on using the board.
        let position = board.try_borrow()?.0.clone();
        let engine = &mut *claim(&self.engine)?;
        answer_briefly(is_brief, request, stop, progress, |asked, control| {
            asked.ask_gomoku(engine, &position, control)
        })
    }
}

/// A review's limit is for each of its moves, and the other two search every move at least once.
fn is_brief(asked: &AnalysisRequest) -> bool {
    const BRIEF_NODES: u64 = 256;
    !matches!(asked.question(), Question::Review | Question::Balance | Question::Defences)
        && asked.nodes.is_some_and(|nodes| nodes <= BRIEF_NODES)
}
