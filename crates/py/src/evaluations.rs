//! `Engine.evaluate`, for both games.

use kifune_app::ApiError;
use kifune_app::questions::answers::Evaluation;
use kifune_envs::Shape;
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::envs::grid;
use crate::questions::raised;

/// Between so many boards it looks for Ctrl-C.
const CHUNK: usize = 64;

/// The JSON of each position's evaluation, but with an array for its policy.
pub fn evaluate_all<'py, Position: Sync>(
    py: Python<'py>,
    positions: &[Position],
    evaluate: impl Fn(&Position) -> (Shape, Result<Evaluation, ApiError>) + Sync,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let mut answers = Vec::with_capacity(positions.len());
    for chunk in positions.chunks(CHUNK) {
        py.check_signals()?;
        for (shape, found) in py.detach(|| Vec::from_iter(chunk.iter().map(&evaluate))) {
            let mut found = found.map_err(|mut error| {
                if positions.len() > 1 {
                    error.message = format!("board {}: {}", answers.len(), error.message);
                }
                raised(error)
            })?;
            let mut policy = vec![0.0; shape.area()];
            for (spot, share) in found.policy.0.drain(..) {
                policy[shape.action(spot.row(), spot.column())] = share as f32;
            }
            let answer = pythonize(py, &found)?;
            answer.set_item(pyo3::intern!(py, "policy"), grid(py, shape, &policy)?)?;
            answers.push(answer);
        }
    }
    Ok(answers)
}
