//! What `kifune.hex` wraps.

use std::path::PathBuf;
use std::sync::Mutex;

use kifune_app::questions::answers::{Assessment, Connection, Evaluation};
use kifune_app::text::strings;
use kifune_core::{ByColour, Colour};
use kifune_envs::View;
use kifune_envs::hex::{action, move_of, refusal};
use kifune_hex::{Engine, IllegalMove, Move, Network, Options, Position, Setup, Size, explain};
use kifune_records::typed;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pythonize::pythonize;

use crate::envs::BoardView;
use crate::evaluations::evaluate_all;
use crate::questions::{Json, answer};
use crate::watch::claim;
use crate::words::{names, no_such_action, parse, plain_move, refused};

#[pyclass]
pub struct HexBoard {
    pub start: Position,
    pub moves: Vec<Move>,
    pub position: Position,
}

#[pymethods]
impl HexBoard {
    #[new]
    fn new(
        shape: (usize, usize),
        swap_rule: bool,
        black: &str,
        white: &str,
        to_move: &str,
    ) -> PyResult<Self> {
        let cells = |list| typed::cells(list).map_err(refused);
        let setup = Setup {
            size: Size::new(shape.1, shape.0).map_err(refused)?,
            stones: ByColour::new(cells(black)?, cells(white)?),
            to_move: parse(to_move)?,
            swap_rule,
        };
        let start = Position::from_setup(&setup).map_err(refused)?;
        Ok(HexBoard { position: start.clone(), start, moves: Vec::new() })
    }

    /// Plays all of a move string, or none of it.
    fn play(&mut self, moves: &str) -> PyResult<()> {
        let moves = typed::hex_moves(moves, &self.position).map_err(refused)?;
        let mut position = self.position.clone();
        for (number, &next) in (self.moves.len() + 1..).zip(&moves) {
            position.play(next).map_err(|cause| refused(format!("move {number}: {cause}")))?;
        }
        self.position = position;
        self.moves.extend(moves);
        Ok(())
    }

    /// Whether it has played the move. If not, `play` reads it or says what is wrong.
    fn try_push(&mut self, next: &Bound<PyAny>) -> bool {
        let next = plain_move(next, Move::Place, |action| move_of(self.position.size(), action));
        let played = next.filter(|&next| self.position.play(next).is_ok());
        self.moves.extend(played);
        played.is_some()
    }

    fn copy(&self) -> HexBoard {
        let HexBoard { start, moves, position } = self;
        HexBoard { start: start.clone(), moves: moves.clone(), position: position.clone() }
    }

    fn undo(&mut self) -> PyResult<Option<String>> {
        let last = self.moves.pop();
        self.position = self.start.clone();
        self.moves.iter().try_for_each(|&next| self.position.play(next)).map_err(refused)?;
        Ok(last.map(|last| last.to_string()))
    }

    fn shape(&self) -> (usize, usize) {
        (self.position.size().height(), self.position.size().width())
    }

    fn moves<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, self.moves.iter().copied())
    }

    fn to_move(&self) -> &'static str {
        self.position.to_move().name()
    }

    fn outcome(&self) -> Option<&'static str> {
        self.position.winner().map(Colour::name)
    }

    fn view(&self) -> BoardView {
        BoardView(View::of_hex(&self.position))
    }

    /// What decides the rest of the game.
    fn identity(&self) -> BoardView {
        self.view()
    }

    fn canonical_key(&self) -> u128 {
        self.position.canonical_key().0
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, self.position.legal_moves())
    }

    /// The move of each action.
    fn action_names<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, (0..).map_while(|action| move_of(self.position.size(), action)))
    }

    fn action(&self, name: &str) -> PyResult<usize> {
        let size = self.position.size();
        match parse(name)? {
            Move::Place(cell) if !size.contains(cell) => {
                Err(refused(IllegalMove::OffBoard(cell, size)))
            }
            // The two swaps leave different boards, so one cannot stand for the other.
            next if move_of(size, action(size, next)) != Some(next) => {
                Err(refused(format!("{next} has no action on a {size} board")))
            }
            next => Ok(action(size, next)),
        }
    }

    /// Why the action is not in the mask, if it is not.
    fn refusal(&self, action: usize) -> PyResult<Option<String>> {
        let next = move_of(self.position.size(), action).ok_or_else(|| no_such_action(action))?;
        Ok((!self.view().0.allows(action)).then(|| refusal(&self.position, next)))
    }

    fn winning_chain(&self) -> Vec<String> {
        strings(self.position.winning_chain())
    }

    fn explain(&self, next: &str) -> PyResult<(&'static str, Vec<String>)> {
        let reason = explain(&self.position, parse(next)?).map_err(refused)?;
        Ok((reason.kind.name(), strings(reason.cells)))
    }

    fn assess<'py>(board: &Bound<'py, Self>) -> Json<'py> {
        let (py, position) = (board.py(), board.try_borrow()?.position.clone());
        Ok(pythonize(py, &py.detach(|| Assessment::of(&position)))?)
    }

    fn connections<'py>(board: &Bound<'py, Self>, owner: &str) -> Json<'py> {
        let (py, position, owner) =
            (board.py(), board.try_borrow()?.position.clone(), parse(owner)?);
        Ok(pythonize(py, &py.detach(|| Connection::all(&position, owner)))?)
    }

    fn diagram(&self) -> String {
        self.position.to_string()
    }
}

#[pyclass(frozen)]
pub struct HexEngine(Mutex<Engine>);

#[pymethods]
impl HexEngine {
    #[new]
    fn new(
        policy: Option<&str>,
        workers: usize,
        memory_mb: usize,
        network: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        options.policy = policy.map_or(Ok(options.policy), parse)?;
        options.network = network.as_deref().map(Network::load).transpose().map_err(refused)?;
        (options.workers, options.memory_mb) = (workers, memory_mb);
        Engine::new(options).map(|engine| HexEngine(Mutex::new(engine))).map_err(refused)
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        boards: Vec<PyRef<HexBoard>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let positions = Vec::from_iter(boards.into_iter().map(|board| board.position.clone()));
        let engine = &*claim(&self.0)?;
        evaluate_all(py, &positions, |position| {
            (position.size().into(), Evaluation::of_hex(engine, position))
        })
    }

    fn clear(&self) -> PyResult<()> {
        claim(&self.0).map(|mut engine| engine.clear())
    }

    fn ask<'py>(
        &self,
        board: &Bound<HexBoard>,
        request: &Bound<'py, PyAny>,
        stop: Option<&Bound<'py, PyAny>>,
        progress: Option<&Bound<'py, PyAny>>,
    ) -> Json<'py> {
        // A copy, so that the caller may go on using the board.
        let (start, moves) = board.try_borrow().map(|b| (b.start.clone(), b.moves.clone()))?;
        let engine = &mut *claim(&self.0)?;
        answer(request, stop, progress, |asked, control| {
            asked.ask_hex(engine, &start, &moves, control)
        })
    }
}
