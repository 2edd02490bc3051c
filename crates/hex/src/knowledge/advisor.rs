//! Knowledge for the tree searches, whatever the board's size.

use kifune_core::Colour;

use super::analyst::Analyst;
use super::bits::{Point, with_words};
use super::graph::Graph;
use crate::board::Board;
use crate::cell::{Cell, Size};

pub enum Advice {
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

pub trait Advisor: Send + Sync {
    fn advise(&mut self, board: &Board, mover: Colour) -> Advice;
}

pub fn advisor(size: Size) -> Box<dyn Advisor> {
    with_words!(size, W => Box::new(Analyst::<W>::new(size, false)))
}

impl<const W: usize> Advisor for Analyst<W> {
    fn advise(&mut self, board: &Board, mover: Colour) -> Advice {
        let mut graph = Graph::new(&self.layout, board);
        graph.fill();
        let finding = self.assess(&graph, mover, graph.empty);
        match finding.proof {
            Some(proof) => Advice::Decided { winner: proof.winner, key: proof.key },
            None => {
                let cells = |&(worse, by): &(Point, Point)| {
                    (self.layout.cells[worse], self.layout.cells[by])
                };
                let dominated = finding.dominated.iter().map(cells).collect();
                Advice::Moves { ranked: finding.moves, dominated }
            }
        }
    }
}
