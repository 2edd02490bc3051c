//! `kifune._native`: conversions between NumPy and the Rust crates, and no logic of its own.

mod samples;
mod sums;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<samples::Samples>()?;
    module.add_function(wrap_pyfunction!(samples::load_shard, module)?)?;
    module.add_function(wrap_pyfunction!(sums::embed, module)?)?;
    module.add_function(wrap_pyfunction!(sums::embed_backward, module)?)?;
    module.add_function(wrap_pyfunction!(sums::pool, module)?)?;
    module.add_function(wrap_pyfunction!(sums::pool_backward, module)?)?;
    module.add_function(wrap_pyfunction!(sums::logits, module)?)?;
    module.add_function(wrap_pyfunction!(sums::logits_backward, module)?)
}
