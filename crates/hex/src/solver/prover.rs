//! From a position to the search's root and back, and from one proven win to the next.

use kifune_core::Colour;
use kifune_hex_rules::{Board, Position, Size};

use super::Solution;
use super::budget::Budget;
use super::dfpn::Task;
use super::memory::Memory;
use super::numbers::Numbers;
use super::scout::Place;
use super::table::Key;
use super::team::Team;
use crate::knowledge::{Bits, Graph, Point, Proof};
use crate::network::Network;

/// A [`Prover`], whatever the board's size.
pub trait AnyProver: Send + Sync {
    /// For a game that is not over.
    fn solve(&mut self, position: &Position, budget: &Budget, threads: usize) -> Solution;
    fn holds_win(&self, position: &Position) -> bool;
}

pub struct Prover<const W: usize> {
    memory: Memory<W>,
    team: Team<W>,
    last_win: Option<Win<W>>,
}

/// A position as the search sees it.
struct Root<const W: usize> {
    graph: Graph<W>,
    /// The cells that were filled in for the mover, and for the opponent.
    captured: [Bits<W>; 2],
}

/// A proven win, after its winning move.
struct Win<const W: usize> {
    winner: Colour,
    board: Board,
    carrier: Bits<W>,
    /// With the winner's captured cells first. `None` if the search did not play the move.
    root: Option<Root<W>>,
}

impl<const W: usize> Root<W> {
    fn filled(mut graph: Graph<W>, mover: Colour) -> Self {
        let captured = graph.fill().captured;
        Root { graph, captured: [captured[mover], captured[!mover]] }
    }

    /// `side` stays the colour whose captured cells come first.
    fn after(&self, side: Colour, colour: Colour, point: Point) -> Option<Self> {
        let is_legal = self.graph.winner.is_none() && self.graph.empty.contains(point);
        let (graph, filled) = is_legal.then(|| self.graph.after(colour, point))?;
        let [own, other] = self.captured;
        Some(Root {
            graph,
            captured: [own | filled.captured[side], other | filled.captured[!side]],
        })
    }
}

impl<const W: usize> Prover<W> {
    pub fn new(size: Size, most_bytes: u64, network: Network) -> Self {
        let memory = Memory::new(size.area(), most_bytes);
        Prover { memory, team: Team::new(size, network), last_win: None }
    }

    /// The last win and the opponent's stones since, if at most one of them is in its carrier.
    fn standing_win(&self, position: &Position) -> Option<(&Win<W>, Bits<W>)> {
        let win = self.last_win.as_ref().filter(|win| win.winner == position.to_move())?;
        let [before, now] = [win.board.stones, position.board().stones];
        let is_later = Colour::ALL.into_iter().all(|c| (before[c] - now[c]).is_empty());
        let added = (now[!win.winner] - before[!win.winner]).iter();
        let added: Bits<W> = added.map(|cell| position.size().slot(cell)).collect();
        (is_later && (added & win.carrier).len() <= 1).then_some((win, added))
    }

    /// Along a proven win, the answer is in the table, or else within the old carrier.
    fn root(&self, position: &Position, plain: &Graph<W>) -> Root<W> {
        let mover = position.to_move();
        let Some((win, added)) = self.standing_win(position) else {
            return Root::filled(plain.clone(), mover);
        };
        let is_proven = |root: &Root<W>| {
            let node = self.memory.get(&Key::new(&root.graph, mover));
            root.graph.empty.is_within(plain.empty)
                && node.is_some_and(|n| n.numbers == Numbers::WON)
        };
        let reply = added.first().filter(|_| added.len() == 1);
        let expected = reply.and_then(|point| win.root.as_ref()?.after(mover, !mover, point));
        expected
            .filter(is_proven)
            .unwrap_or_else(|| Root::filled(plain.conceding(!mover, win.carrier), mover))
    }

    /// Reports a win for the mover, and remembers it.
    fn won(&mut self, position: &Position, proof: Proof<W>, root: Option<Root<W>>) -> Solution {
        let (layout, winner) = (self.team.layout(), proof.winner);
        // A position that is won without a move is not spoilt by one.
        let best = proof.key.or(proof.carrier.first());
        self.last_win = best.map(|point| {
            let mut board = *position.board();
            board.stones[winner].insert(layout.cells[point]);
            let root = root.and_then(|root| root.after(winner, winner, point));
            Win { winner, board, carrier: proof.carrier, root }
        });
        let best = best.map(|point| layout.cells[point]);
        let (carrier, candidates) = (layout.cells_of(proof.carrier), best.into_iter().collect());
        Solution { winner: Some(winner), best, carrier, candidates, ..Solution::default() }
    }
}

impl<const W: usize> AnyProver for Prover<W> {
    fn solve(&mut self, position: &Position, budget: &Budget, threads: usize) -> Solution {
        let mover = position.to_move();
        let plain = Graph::new(self.team.layout(), position.board());
        // Filling in would hide the shortest way to finish.
        if let Some(proof) = self.team.analysis().connect(&plain, mover, &[]) {
            budget.count_node();
            return self.won(position, proof, None);
        }
        let root = self.root(position, &plain);
        let played = plain.stones[mover] | plain.stones[!mover];
        let is_kept =
            |colour| self.team.layout().turned(plain.stones[colour]) == plain.stones[colour];
        let task = Task {
            root: Place::root(root.graph.clone(), mover, played),
            is_symmetric: Colour::ALL.into_iter().all(is_kept),
            memory: &self.memory,
            budget,
        };
        let node = self.team.search(&task, threads);
        if node.numbers == Numbers::WON {
            let carrier = (node.carrier | root.captured[0]) & plain.empty;
            let key = node.key();
            return self.won(position, Proof { winner: mover, carrier, key }, Some(root));
        }
        let (winner, carrier) = match self.standing_win(position) {
            Some((win, _)) => (Some(mover), win.carrier & plain.empty),
            None if node.numbers == Numbers::LOST => {
                (Some(!mover), node.carrier | root.captured[1])
            }
            None => (None, Bits::NONE),
        };
        let layout = self.team.layout();
        let gains = |by| {
            let worse = root.graph.gained_by(mover, by) & (node.open - node.candidates);
            worse.iter().map(move |worse| (layout.cells[worse], layout.cells[by]))
        };
        let dominated = node.moves_left().iter().flat_map(gains).collect();
        let [carrier, candidates] = [carrier, node.moves_left()].map(|c| layout.cells_of(c));
        Solution { winner, carrier, candidates, dominated, ..Solution::default() }
    }

    fn holds_win(&self, position: &Position) -> bool {
        self.standing_win(position).is_some()
    }
}
