//! The policy and value network. `docs/hex-network.md` describes its layers and its file.

mod cache;
mod evaluator;
mod pipeline;
mod query;
#[cfg(test)]
mod tests;
mod view;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use kifune_alphazero::network::{Convolution, Kernel, Residual};
use kifune_files::tensors::{self, Dtype, Fault, Tensors};
use kifune_hex_rules::{Cell, Position};

pub(crate) use evaluator::Evaluator;
pub(crate) use pipeline::{Feed, Job, Pipeline};
pub(crate) use query::{Output, Query};
pub use view::View;

const FORMATS: &[(&str, u32)] = &[("kifune-hex-network", 1)];
/// The kinds of cell, rounded up to whole pairs.
const INPUTS: usize = view::KINDS.next_multiple_of(2);
/// What the file's whole numbers count in.
const WEIGHT_UNIT: f32 = (1 << 12) as f32;
const BIAS_UNIT: f32 = (1 << 20) as f32;

static BUILT_IN: LazyLock<Network> = LazyLock::new(|| {
    let file = kifune_core::shipped_file!("hex.safetensors", "../../networks/hex.safetensors");
    Network::decode(file).expect("a tested file")
});

/// Cheap to clone. One network serves every board size.
#[derive(Clone)]
pub struct Network(Arc<Weights>);

struct Weights {
    name: String,
    layers: Residual,
}

#[derive(Debug, thiserror::Error)]
#[error("network {source_name}: {fault}")]
pub struct NetworkError {
    source_name: String,
    fault: Fault,
}

/// What the network alone makes of a position. The swap rule is left aside.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The mover's.
    pub win_rate: f32,
    /// Each empty cell, row by row, with the chance that it is the move to play.
    pub policy: Vec<(Cell, f32)>,
}

impl Network {
    pub fn built_in() -> Network {
        BUILT_IN.clone()
    }

    /// Reads a file that the trainer has exported.
    pub fn load(path: &Path) -> Result<Network, NetworkError> {
        let decoded = tensors::read(path).and_then(|bytes| Network::decode(&bytes));
        decoded.map_err(|fault| NetworkError { source_name: path.display().to_string(), fault })
    }

    /// As [`Network::load`], from the file's content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        Network::decode(bytes)
            .map_err(|fault| NetworkError { source_name: "from memory".into(), fault })
    }

    /// `hex-` and the checksum of the weights.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// `None` once the game is over.
    pub fn evaluate(&self, position: &Position) -> Option<Evaluation> {
        let (frame, board) = (position.frame(), position.board());
        position
            .winner()
            .is_none()
            .then(|| Evaluator::new(self.clone()).evaluate(frame, board, position.to_move()))
    }

    fn decode(bytes: &[u8]) -> Result<Network, Fault> {
        let file = Tensors::read(bytes, FORMATS)?;
        // A missing width is reported by the tensor that then fails to fit.
        let width = file.rows("first.bias").unwrap_or(1).max(1);
        let convolution = |name: &str, inputs| {
            let shape = [width, Kernel::Hexagon.taps() * inputs];
            let (weight, bias) = (format!("{name}.weight"), format!("{name}.bias"));
            let weights = file.numbers(&weight, Dtype::I16, &shape, i16::from_le_bytes)?;
            let biases = file.numbers(&bias, Dtype::I32, &[width], i32::from_le_bytes)?;
            let weights = Vec::from_iter(weights.into_iter().map(|w| f32::from(w) / WEIGHT_UNIT));
            let biases = Vec::from_iter(biases.into_iter().map(|bias| bias as f32 / BIAS_UNIT));
            Ok::<_, Fault>(Convolution::new(Kernel::Hexagon, &weights, &biases))
        };
        let first = convolution("first", INPUTS)?;
        let layers = Residual::read(&file, first, 1, |name| convolution(name, width))?;
        Ok(Network(Arc::new(Weights { name: format!("hex-{:08x}", file.checksum), layers })))
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Network) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Network {}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
