//! Knowledge for the Monte Carlo search, whatever the board's size.

use kifune_core::Colour;

use super::analyst::Analyst;
use super::bits::{Point, with_words};
use super::graph::Graph;
use crate::board::Board;
use crate::cell::Size;

pub enum Advice {
    Decided {
        winner: Colour,
        key: Option<Point>,
    },
    /// With their scores, best first. If any move wins, one of these does.
    Moves(Vec<(Point, f32)>),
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
            None => Advice::Moves(finding.moves),
        }
    }
}
