//! A node's moves: what knowledge proves of them, and the order in which to try them.
//!
//! One evaluation by the network costs as much as several nodes, and most nodes are solved in fewer.
//! So a node starts with the circuit's order and its parent's outlook, and gets the network's once it
//! has turned out hard.

use kifune_core::Colour;
use kifune_hex_rules::{Board, Frame, Size};

use super::history::History;
use super::memory::Memory;
use super::table::{LISTED, Listed, Node};
use crate::knowledge::{Bits, Finding, Graph, Point, StaticAnalysis, drop_dominated};
use crate::network::{Evaluator, Network};

/// The nodes that cost as much as two evaluations, on an empty board.
const NODES_BEFORE_NETWORK: f32 = 3.0;
/// The power of a move's current and history that stands in for its chance to be the best.
const SHARPNESS: f32 = 4.0;
/// Keeps the logarithm of a score finite.
const LEAST_SCORE: f32 = 1e-4;
/// A likely winner needs one good move, so only its first few are tried as dominating others.
const DOMINATING_IN_A_WIN: usize = 4;
const LEAST_WIN_RATE: f32 = 1e-6;

/// A position, as the search has reached it.
pub struct Place<const W: usize> {
    pub graph: Graph<W>,
    pub mover: Colour,
    /// The stones without those that were filled in, the like of which the network has never seen.
    played: Bits<W>,
    /// The move that led here. `None` at the root.
    last: Option<Point>,
    /// The mover's log odds, as they looked one move earlier.
    outlook: f32,
}

impl<const W: usize> Place<W> {
    pub fn root(graph: Graph<W>, mover: Colour, played: Bits<W>) -> Self {
        Place { graph, mover, played, last: None, outlook: 0.0 }
    }

    /// `outlook` is that of the side that makes the move.
    pub fn after(&self, point: Point, outlook: f32) -> Self {
        let (graph, played) = (self.graph.after(self.mover, point).0, self.played.with(point));
        Place { graph, mover: !self.mover, played, last: Some(point), outlook: -outlook }
    }
}

pub struct Scout<const W: usize> {
    pub analysis: StaticAnalysis<W>,
    pub history: History,
    frame: Frame,
    evaluator: Evaluator,
}

impl<const W: usize> Scout<W> {
    pub fn new(size: Size, network: Network) -> Self {
        Scout {
            analysis: StaticAnalysis::new(size),
            history: History::new(size.area()),
            frame: Frame::new(size),
            evaluator: Evaluator::new(network),
        }
    }

    /// Lists the node's moves, unless it finds a proof or no move.
    pub fn assess(
        &mut self,
        place: &Place<W>,
        node: &mut Node<W>,
        memory: &Memory<W>,
    ) -> Finding<W> {
        let (graph, mover) = (&place.graph, place.mover);
        // A root's candidates are reported, and a node whose listed moves have failed was misjudged.
        let is_thorough = place.last.is_none() || !node.moves.is_empty();
        if !node.is_guided {
            node.outlook = place.outlook;
        }
        let mut finding = Finding::new(graph, mover, node.open);
        // A forced move is left at that, since the search meets its outcome one move later anyway.
        let has_choice = |finding: &Finding<W>| finding.proof.is_none() && finding.live.len() > 1;
        if has_choice(&finding) || is_thorough && finding.proof.is_none() {
            self.analysis.find_threats(graph, mover, &memory.parts(!mover, graph), &mut finding);
        }
        // The likely loser's connections seldom prove anything, and order its moves no better.
        let is_hopeful = is_thorough || node.outlook >= 0.0;
        if has_choice(&finding) && is_hopeful {
            finding.proof = self.analysis.connect(graph, mover, &memory.parts(mover, graph));
        }
        let mut moves = Vec::from_iter(finding.live.iter().map(|point| (point, 0.0)));
        if has_choice(&finding) {
            let currents = self.analysis.currents(graph, is_hopeful);
            for (point, score) in &mut moves {
                *score = (currents[*point] + LEAST_SCORE) * self.boost(place, *point);
            }
            let most = if is_hopeful && !is_thorough { DOMINATING_IN_A_WIN } else { moves.len() };
            drop_dominated(graph, mover, &mut moves, most);
            moves.iter_mut().for_each(|(_, score)| *score = SHARPNESS * libm::logf(*score));
        }
        node.candidates = moves.iter().map(|&(point, _)| point).collect();
        list(node, moves);
        finding
    }

    /// The work that the node may still take before the network is asked about it. A likely loser's
    /// moves must all be refuted, and the circuit is the better guide to those that refute most.
    pub fn nodes_until_guided(&self, place: &Place<W>, node: &Node<W>) -> u64 {
        if node.is_guided
            || place.last.is_some() && (node.outlook < 0.0 || node.moves_left().len() < 2)
        {
            return u64::MAX;
        }
        // An evaluation's cost goes with the board, and a node's with its empty cells.
        let fullness = self.frame.size.area() as f32 / place.graph.empty.len() as f32;
        let due = place.last.map_or(0.0, |_| NODES_BEFORE_NETWORK * fullness);
        (due as u64).saturating_sub(node.work.into())
    }

    /// Gives the node the network's outlook, and in a likely win its order of moves.
    pub fn guide(&mut self, place: &Place<W>, node: &mut Node<W>) {
        let (layout, mut board) = (&self.analysis.layout, Board::new(&self.frame));
        for colour in Colour::ALL {
            let stones = place.graph.stones[colour] & place.played;
            stones.each(|point| board.stones[colour].insert(layout.cells[point]));
        }
        let found = self.evaluator.evaluate(&self.frame, &board, place.mover);
        let rate = found.win_rate.clamp(LEAST_WIN_RATE, 1.0 - LEAST_WIN_RATE);
        (node.outlook, node.is_guided) = (libm::logf(rate / (1.0 - rate)), true);
        if node.outlook >= 0.0 {
            let policy =
                found.policy.iter().map(|&(cell, share)| (self.frame.size.slot(cell), share));
            let moves = policy.filter(|&(point, _)| node.moves_left().contains(point));
            let scored = |(point, share)| {
                (point, libm::logf(share) + SHARPNESS * libm::logf(self.boost(place, point)))
            };
            let moves = moves.map(scored).collect();
            list(node, moves);
        }
    }

    fn boost(&self, place: &Place<W>, point: Point) -> f32 {
        self.history.boost(place.mover, place.last, point)
    }
}

/// Each move comes with the logarithm of its chance to be the best.
fn list<const W: usize>(node: &mut Node<W>, mut moves: Vec<(Point, f32)>) {
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    let listed = |&(point, log): &(Point, f32)| Listed::new(point, moves[0].1 - log);
    node.moves = moves.iter().take(LISTED).map(listed).collect();
}
