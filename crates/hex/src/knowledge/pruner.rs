//! Knowledge for the tree searches, whatever the board's size.

use kifune_core::Colour;
use kifune_hex_rules::{Board, Cell, Size};

use super::bits::{Point, with_words};
use super::graph::Graph;
use super::static_analysis::StaticAnalysis;

pub enum Pruning {
    Decided {
        winner: Colour,
        key: Option<Point>,
    },
    Moves {
        /// With their scores, best first. If any move wins, one of these does.
        ranked: Vec<(Point, f32)>,
        /// Cells left out, each with a move that is at least as good.
        dominated: Vec<(Cell, Cell)>,
    },
}

pub trait Pruner: Send + Sync {
    fn prune(&mut self, board: &Board, mover: Colour) -> Pruning;
}

pub fn pruner(size: Size) -> Box<dyn Pruner> {
    with_words!(size, W => Box::new(StaticAnalysis::<W>::new(size)))
}

impl<const W: usize> Pruner for StaticAnalysis<W> {
    fn prune(&mut self, board: &Board, mover: Colour) -> Pruning {
        let mut graph = Graph::new(&self.layout, board);
        graph.fill();
        let finding = self.assess(&graph, mover);
        match finding.proof {
            Some(proof) => Pruning::Decided { winner: proof.winner, key: proof.key },
            None => {
                let cells = |&(worse, by): &(Point, Point)| {
                    (self.layout.cells[worse], self.layout.cells[by])
                };
                let dominated = finding.dominated.iter().map(cells).collect();
                Pruning::Moves { ranked: finding.moves, dominated }
            }
        }
    }
}
