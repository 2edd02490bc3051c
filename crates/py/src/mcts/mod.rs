//! What `kifune.mcts` and `kifune.shards` wrap: searches by a Python function, and their games.

mod arrays;
mod function;
mod player;
mod selfplay;
mod serve;

use pyo3::prelude::*;

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<arrays::ShardStream>()?;
    module.add_class::<player::FunctionPlayer>()?;
    module.add_class::<selfplay::Games>()?;
    module.add_class::<selfplay::Relabelling>()?;
    module.add_class::<selfplay::SelfPlay>()
}
