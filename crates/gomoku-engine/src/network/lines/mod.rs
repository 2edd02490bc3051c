//! Kifune's own network, which is built on line shapes. `docs/network.md` describes its layers.

mod both;
mod evaluator;
pub mod features;
mod file;
mod forward;
pub mod neighbours;
mod policy;
mod rerank;
mod revaluation;
mod shape;
mod sums;
#[cfg(test)]
pub mod tests;
mod value;

use std::sync::OnceLock;

use kifune_gomoku::patterns::{LineId, LineTable};
use kifune_gomoku::{Colour, Rule};

use super::kernel::{Kernel, with_arithmetic};
use super::layer::{Block, Layer, Pair};
pub use evaluator::Evaluator;
pub use file::FORMAT;
use rerank::Reranking;
use revaluation::Revaluation;
use shape::Shape;

struct Weights {
    shape: Shape,
    /// A row of blocks for each feature.
    line_features: Vec<Block>,
    line_hidden: Layer,
    line_view: Layer,
    local: Layer,
    /// Added to the sum of a quarter's local outputs. It is empty if the trunk reads no quarters.
    quarter_offsets: Vec<Block>,
    /// A row of blocks for each situation.
    situations: Vec<Block>,
    first: Layer,
    second: Layer,
    /// The advantage, the draw logit and the spread.
    value: Layer,
    query: Layer,
    /// Lets each region change the query for its own points.
    region_query: Option<Layer>,
    mixing: Option<Mixing>,
    /// By the mover's threat on the point, then the opponent's.
    threat_logits: Vec<i16>,
    reranking: Option<Reranking>,
    revaluation: Option<Revaluation>,
}

struct Mixing {
    /// For each mixed bank.
    gates: Vec<Box<Gates>>,
    query: Layer,
}

/// What a cell gives to one of its lines and takes from it, by the line's class pair. Any byte is
/// an index, so that look-ups need no bounds check.
#[derive(bytemuck::Zeroable)]
struct Gates {
    send: [Pair; 256],
    /// By the mover.
    receive: [[Pair; 256]; 2],
}

/// A row for every possible id, so that look-ups need no bounds check.
type LineRows = [Pair; 1 << LineId::BITS];

/// What the network makes of each line of one rule.
struct Table {
    /// For each bank.
    rows: Vec<Box<LineRows>>,
    class_pairs: Box<[u8; 1 << LineId::BITS]>,
}

pub struct Model {
    weights: Weights,
    tables: [OnceLock<Table>; Rule::ALL.len()],
}

impl Model {
    pub fn prepare(&self, rule: Rule) {
        self.table(rule);
    }

    /// The memory of one rule's table, beside which the weights are small.
    pub fn bytes(&self) -> usize {
        self.weights.shape.banks * size_of::<LineRows>()
    }

    /// The file holds only the layers that generate these rows, which keeps it small and lets
    /// rare shapes learn from common ones.
    fn table(&self, rule: Rule) -> &Table {
        self.tables[rule as usize].get_or_init(|| self.build_table(rule, Kernel::best()))
    }

    fn build_table(&self, rule: Rule, kernel: Kernel) -> Table {
        let rows = (0..self.weights.shape.banks).map(|_| bytemuck::zeroed_box());
        let mut table = Table { rows: rows.collect(), class_pairs: bytemuck::zeroed_box() };
        let mut generator = forward::Generator::new(&self.weights);
        for (id, shape) in LineTable::of(rule).shapes().iter().enumerate() {
            table.class_pairs[id] = features::class_pair(shape, Colour::Black) as u8;
            for viewer in Colour::ALL.into_iter().filter(|_| !features::is_bare(shape)) {
                let features = features::line_features(shape, rule, viewer);
                let view = with_arithmetic!(kernel, math => generator.view(math, features));
                for (rows, block) in table.rows.iter_mut().zip(view) {
                    rows[id].0[viewer as usize] = block;
                }
            }
        }
        table
    }
}
