//! A look for a win by threats that another search takes up again and again, on its own board.

use std::time::Duration;

use kifune_core::{Limits, StopFlag};
use kifune_gomoku::patterns::Board;

use super::counter::NodeCounter;
use super::fours::Fours;
use super::graph::Graph;
use super::guide::Guide;
use super::threats::{Killers, Pass, Threats};
use super::{Instant, Verdict};
use crate::network::Evaluator;

pub struct Probe {
    graph: Graph,
    fours: Fours,
    killers: Killers,
    counter: NodeCounter,
}

impl Probe {
    /// It proves nothing once `time` has passed since `start`, or after `stop`.
    pub fn new(start: Instant, time: Option<Duration>, stop: &StopFlag) -> Probe {
        Probe {
            graph: Graph::new(Guide::ALL[1]),
            fours: Fours::default(),
            killers: Killers::default(),
            counter: NodeCounter::new(start, Limits { move_time: time, ..Limits::default() }, stop),
        }
    }

    /// Works for about `nodes` more, and returns the verdict and the nodes made. `board` must hold
    /// the same position in every call. [`Verdict::None`] says only that no likely attack wins.
    /// At `most` nodes it breaks off, and may then have taken open positions for dead ends.
    pub fn resume(
        &mut self,
        board: &mut Board,
        evaluator: &mut Evaluator,
        nodes: u64,
        most: u64,
    ) -> (Verdict, u64) {
        let Probe { graph, fours, killers, counter } = self;
        let start = counter.nodes;
        counter.allow(most);
        let verdict =
            Threats::new(board, evaluator, graph, (fours, killers), counter, Pass::Likely)
                .take_turn(nodes);
        (verdict, counter.nodes - start)
    }
}
