//! `kifune._native`: conversions between NumPy and the Rust crates, and no logic of its own.

mod by_size;
mod envs;
mod evaluations;
mod game;
mod gomoku;
mod hex;
mod hex_training;
mod mcts;
mod opening;
mod questions;
mod records;
mod samples;
mod shogi;
mod stream;
mod sums;
mod watch;
mod words;

use pyo3::prelude::*;

// The shogi classes rely on the GIL.
#[pymodule(gil_used = true)]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("shogi", shogi::module(module.py())?)?;
    module.add_class::<gomoku::GomokuBoard>()?;
    module.add_class::<gomoku::GomokuEngine>()?;
    module.add_class::<opening::GomokuOpening>()?;
    module.add_class::<hex::HexBoard>()?;
    module.add_class::<hex::HexEngine>()?;
    module.add_class::<envs::Batch>()?;
    module.add_function(wrap_pyfunction!(questions::ask, module)?)?;
    module.add_class::<game::Character>()?;
    module.add_class::<game::Game>()?;
    records::add_to(module)?;
    mcts::add_to(module)?;
    module.add_class::<hex_training::HexStream>()?;
    module.add_class::<samples::PlaneStream>()?;
    module.add_class::<stream::Reading>()?;
    module.add_class::<stream::LineStream>()?;
    sums::add_to(module)
}
