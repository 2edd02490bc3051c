//! What `kifune.envs` wraps, and the boards' arrays.

use kifune_envs::gomoku::Gomoku;
use kifune_envs::hex::Hex;
use kifune_envs::{Element, Output, PLANES, View};
use numpy::{
    PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1,
    PyReadwriteArray2, PyReadwriteArray4,
};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::gomoku::GomokuBoard;
use crate::hex::HexBoard;
use crate::words::refused;

/// A position as a learner sees it.
#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct BoardView(pub View);

impl BoardView {
    fn observation<'py, T: Element + numpy::Element>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Bound<'py, PyArray3<T>>> {
        let shape = self.0.shape();
        let array = PyArray3::zeros(py, [PLANES, shape.rows, shape.columns], false);
        self.0.write_planes(array.readwrite().as_slice_mut()?);
        Ok(array)
    }

    fn mask(&self) -> Vec<bool> {
        let mut mask = vec![false; self.0.shape().actions()];
        self.0.write_mask(&mut mask);
        mask
    }
}

#[pymethods]
impl BoardView {
    fn of_opponent(&self) -> BoardView {
        BoardView(self.0.of_opponent())
    }

    fn floats<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        self.observation(py)
    }

    fn bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        self.observation(py)
    }

    fn action_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_slice(py, &self.mask())
    }

    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        grid(py, self.0.shape(), &self.mask()[..self.0.shape().area()])
    }

    fn legal_actions(&self) -> Vec<usize> {
        self.0.legal_actions().collect()
    }

    fn stones<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let mut stones = vec![0; 2 * self.0.shape().area()];
        self.0.write_stones(&mut stones);
        let (black, white) = stones.split_at(self.0.shape().area());
        let codes = black.iter().zip(white).map(|(black, white)| black + 2 * white);
        grid(py, self.0.shape(), &Vec::from_iter(codes))
    }

    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<f32>>> {
        let shape = self.0.shape();
        let array = PyArray3::<f32>::zeros(py, [3, shape.rows, shape.columns], false);
        let mut planes = array.readwrite();
        let (stones, empty) = planes.as_slice_mut()?.split_at_mut(2 * shape.area());
        self.0.write_stones(stones);
        let pairs = stones.iter().zip(&stones[shape.area()..]);
        empty
            .iter_mut()
            .zip(pairs)
            .for_each(|(empty, (black, white))| *empty = 1.0 - black - white);
        Ok(array)
    }
}

/// `[rows, columns]`, from a value for each point.
pub fn grid<'py, T: numpy::Element + Copy>(
    py: Python<'py>,
    shape: kifune_envs::Shape,
    values: &[T],
) -> PyResult<Bound<'py, PyArray2<T>>> {
    let array = PyArray2::zeros(py, [shape.rows, shape.columns], false);
    array.readwrite().as_slice_mut()?.copy_from_slice(values);
    Ok(array)
}

enum Games {
    Gomoku(Box<kifune_envs::Batch<Gomoku>>),
    Hex(Box<kifune_envs::Batch<Hex>>),
}

macro_rules! either {
    ($games:expr, $batch:ident => $body:expr) => {
        match $games {
            Games::Gomoku($batch) => $body,
            Games::Hex($batch) => $body,
        }
    };
}

#[pyclass]
pub struct Batch(Games);

#[derive(FromPyObject)]
enum EmptyBoard<'py> {
    Gomoku(PyRef<'py, GomokuBoard>),
    Hex(PyRef<'py, HexBoard>),
}

/// Python has checked each array's type and shape.
type Step<'py> = [Bound<'py, PyAny>; 6];

impl Batch {
    fn claim<'py>(batch: &Bound<'py, Batch>) -> PyResult<PyRefMut<'py, Batch>> {
        let busy = "this batch is in use by another thread: give each thread a batch of its own";
        batch.try_borrow_mut().map_err(|_| PyRuntimeError::new_err(busy))
    }

    /// With no actions it resets.
    fn advance(&mut self, actions: Option<&[i64]>, out: &Step) -> PyResult<()> {
        if out[0].is_instance_of::<numpy::PyArray4<f32>>() {
            self.advance_as::<f32>(actions, out)
        } else if out[0].is_instance_of::<numpy::PyArray4<u8>>() {
            self.advance_as::<u8>(actions, out)
        } else {
            self.advance_as::<bool>(actions, out)
        }
    }

    fn advance_as<T: Element + numpy::Element>(
        &mut self,
        actions: Option<&[i64]>,
        out: &Step,
    ) -> PyResult<()> {
        let mut observations: PyReadwriteArray4<T> = borrow(&out[0])?;
        let mut masks: PyReadwriteArray2<bool> = borrow(&out[1])?;
        let mut players: PyReadwriteArray1<u8> = borrow(&out[2])?;
        let mut rewards: PyReadwriteArray1<f32> = borrow(&out[3])?;
        let mut done: PyReadwriteArray1<bool> = borrow(&out[4])?;
        let mut final_observations: PyReadwriteArray4<T> = borrow(&out[5])?;
        let mut output = Output {
            observations: observations.as_slice_mut()?,
            masks: masks.as_slice_mut()?,
            players: players.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            done: done.as_slice_mut()?,
            final_observations: final_observations.as_slice_mut()?,
        };
        let advance = || {
            either!(&mut self.0, batch => match actions {
                Some(actions) => batch.step(actions, &mut output),
                None => {
                    batch.reset(&mut output);
                    Ok(())
                }
            })
        };
        out[0].py().detach(advance).map_err(refused)
    }
}

fn borrow<'py, T: numpy::Element, D: numpy::ndarray::Dimension>(
    array: &Bound<'py, PyAny>,
) -> PyResult<numpy::PyReadwriteArray<'py, T, D>> {
    let shared = "the arrays of out must not share memory with each other, or with a running step";
    array.cast::<numpy::PyArray<T, D>>()?.try_readwrite().map_err(|_| refused(shared))
}

#[pymethods]
impl Batch {
    #[new]
    fn new(empty: EmptyBoard, boards: usize, seed: u64) -> Batch {
        Batch(match empty {
            EmptyBoard::Gomoku(board) => {
                let game = Gomoku { rule: board.0.rule(), size: board.0.size() };
                Games::Gomoku(kifune_envs::Batch::new(game, boards, seed).into())
            }
            EmptyBoard::Hex(board) => {
                let game = Hex::new(board.start.size(), board.start.has_swap_rule());
                Games::Hex(kifune_envs::Batch::new(game, boards, seed).into())
            }
        })
    }

    fn reset(batch: &Bound<Batch>, seed: Option<u64>, out: Step) -> PyResult<()> {
        let mut batch = Batch::claim(batch)?;
        batch.advance(None, &out)?;
        seed.into_iter().for_each(|seed| either!(&mut batch.0, batch => batch.seed(seed)));
        Ok(())
    }

    fn step(batch: &Bound<Batch>, actions: PyReadonlyArray1<i64>, out: Step) -> PyResult<()> {
        Batch::claim(batch)?.advance(Some(actions.as_slice()?), &out)
    }

    fn random_actions<'py>(batch: &Bound<'py, Batch>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let (py, games) = (batch.py(), &mut Batch::claim(batch)?.0);
        Ok(PyArray1::from_vec(py, py.detach(|| either!(games, batch => batch.random_actions()))))
    }

    fn played(batch: &Bound<Batch>, board: usize, finished: bool) -> PyResult<Vec<u16>> {
        Ok(either!(&Batch::claim(batch)?.0, batch => match finished {
            true => batch.last_game(board).to_vec(),
            false => batch.played(board).to_vec(),
        }))
    }
}
