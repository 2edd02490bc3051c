//! A residual network in the AlphaZero style, for any board size. `docs/network.md` has its layers.

mod evaluator;
mod input;
mod single_size;
#[cfg(test)]
pub mod tests;

use kifune_alphazero::network::{ACTIVATION_UNIT, Convolution, Kernel, Residual};
use kifune_files::tensors::{Fault, Tensors};
use kifune_gomoku::Size;

pub use evaluator::Evaluator;
use input::{FEATURES, KINDS};
pub use input::{Square, squares};
pub use single_size::FORMAT as SINGLE_SIZE_FORMAT;

pub const FORMAT: &str = "kifune-gomoku-residual";
/// The advantage and the draw logit.
const VALUES: usize = 2;

pub struct Model {
    layers: Residual,
    /// What each feature adds to the first layer, in activation units.
    features: Vec<i16>,
    /// Of a network that was made for one size, and only there. They go row by row.
    point_biases: Option<(Size, Vec<f32>)>,
}

impl Model {
    pub fn read(file: &Tensors) -> Result<Model, Fault> {
        if file.format == SINGLE_SIZE_FORMAT {
            return single_size::convert(file);
        }
        // A missing width is reported by the tensor that then fails to fit.
        let width = file.rows("first.bias").unwrap_or(1).max(1);
        let convolution = |name: &str, kernel: Kernel, inputs| {
            let weights =
                file.floats(&format!("{name}.weight"), &[width, kernel.taps() * inputs])?;
            let biases = file.floats(&format!("{name}.bias"), &[width])?;
            Ok::<_, Fault>(Convolution::new(kernel, &weights, &biases))
        };
        let first = convolution("first", Kernel::Square5, KINDS)?;
        let layer = |name: &str| convolution(name, Kernel::Square3, width);
        let layers = Residual::read(file, first, VALUES, layer)?;
        Model::new(file, layers, &file.floats("features", &[FEATURES, width])?)
    }

    fn new(file: &Tensors, layers: Residual, features: &[f32]) -> Result<Model, Fault> {
        let point_biases = file.rows("point_biases").map(|side| {
            let size = Size::new(side).unwrap_or(Size::STANDARD);
            file.floats("point_biases", &[size.get(), size.get()]).map(|biases| (size, biases))
        });
        let rounded = |value: &f32| (value * f32::from(ACTIVATION_UNIT)).round() as i16;
        let features = features.iter().map(rounded).collect();
        Ok(Model { layers, features, point_biases: point_biases.transpose()? })
    }

    pub fn bytes(&self) -> usize {
        self.layers.bytes()
    }
}
