//! Kifune's own network, which is built on line shapes. `docs/network.md` describes its layers.

mod evaluator;
pub mod features;
mod file;
mod forward;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use kifune_gomoku::patterns::{LineTable, Threat};
use kifune_gomoku::{Colour, Rule};

use super::kernel::{Kernel, with_arithmetic};
use super::layer::{Block, Layer};
pub use evaluator::Evaluator;
use features::{LINE_FEATURES, SITUATIONS};
pub use file::FORMAT;
use forward::LineRows;

pub struct Weights {
    pub line_features: Box<[[Block; 4]; LINE_FEATURES]>,
    pub line_hidden: Layer<4, 4>,
    pub line_view: Layer<4, 1>,
    pub local: Layer<2, 1>,
    pub situations: Box<[[Block; 2]; SITUATIONS]>,
    pub first: Layer<4, 2>,
    pub second: Layer<2, 2>,
    /// Only the first two outputs are used: the advantage and the draw logit.
    pub value: Layer<2, 1>,
    pub query: Layer<2, 2>,
    /// By the mover's threat on the point, then the opponent's.
    pub threat_logits: Box<[i16; Threat::COUNT * Threat::COUNT]>,
}

pub struct Model {
    weights: Box<Weights>,
    rows: [OnceLock<Box<LineRows>>; Rule::ALL.len()],
}

impl Model {
    /// The file holds only the layers that generate these rows, which keeps it small and lets
    /// rare shapes learn from common ones.
    pub fn line_rows(&self, rule: Rule) -> &LineRows {
        self.rows[rule as usize].get_or_init(|| {
            let kernel = Kernel::best();
            let mut rows: Box<LineRows> = bytemuck::zeroed_box();
            let shapes = rows.iter_mut().zip(LineTable::of(rule).shapes());
            for (row, shape) in shapes.filter(|(_, shape)| !features::is_bare(shape)) {
                row.0 = Colour::ALL.map(|viewer| {
                    let features = features::line_features(shape, rule, viewer);
                    with_arithmetic!(kernel, math => forward::line_view(math, &self.weights, features))
                });
            }
            rows
        })
    }
}
