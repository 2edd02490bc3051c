//! The position that follows a search's descents.

use std::sync::Arc;

use kifune_alphazero::search::{Answer, Game, NodeId, Verdict};
use kifune_envs::View;
use kifune_envs::hex::action;
use kifune_hex::network;
use kifune_hex::puct::{Stones, Tree};
use kifune_hex_rules::{Cell, Frame, Move, Position};

use crate::network::Encode;

pub struct Leaves {
    pub frame: Arc<Frame>,
    pub root: Stones,
    asked: Stones,
    /// The built-in network's features turn the board for White, and its policy with it.
    has_features: bool,
}

impl Leaves {
    pub fn new(frame: Arc<Frame>, position: &Position, has_features: bool) -> Leaves {
        let root = Stones { board: *position.board(), mover: position.to_move() };
        Leaves { frame, root, asked: root, has_features }
    }

    /// Moves the root on, between two searches.
    pub fn move_root(&mut self, cell: Cell) {
        self.root.play(cell);
        self.rewind();
    }

    fn turned(&self) -> network::View {
        network::View::new(self.frame.size, self.asked.mover)
    }
}

impl Game for Leaves {
    type Move = Cell;

    fn rewind(&mut self) {
        self.asked = self.root;
    }

    fn play(&mut self, cell: Cell) {
        self.asked.play(cell);
    }

    fn verdict(&mut self, depth: usize) -> Verdict<Cell> {
        self.asked.is_won(&self.frame, depth).map_or(Verdict::Open, Verdict::Proven)
    }

    fn expand(&mut self, tree: &mut Tree, node: NodeId, answer: Answer) {
        let (size, turned) = (self.frame.size, self.has_features.then(|| self.turned()));
        let place = |cell| turned.map_or(action(size, Move::Place(cell)), |view| view.place(cell));
        let cells = self.asked.board.empty_cells(&self.frame).iter();
        let policy = cells.map(|cell| (cell, answer.policy[place(cell)]));
        self.asked.expand(&self.frame, tree, node, policy);
        tree.normalise(node);
    }
}

impl Encode for Leaves {
    const FEATURE_BYTES: usize = 1;

    fn view(&self) -> View {
        View::of_hex_board(&self.frame, &self.asked.board, self.asked.mover, false)
    }

    fn write_features(&self, kinds: &mut [u8]) {
        self.turned().encode(&self.frame, &self.asked.board, kinds);
    }
}
