//! Keeping the useful part of a tree: for the next position, or when memory is full.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::Ordering::Relaxed;

use kifune_gomoku::Position;

use super::tree::{
    CHILD, DRAW, EDGE_WORDS, Id, MOVES, NODE_WORDS, OWN_DRAW, OWN_WIN_RATE, Tree, UNDER_WAY,
    WIN_RATE,
};

const NODES_BETWEEN_CHECKS: usize = 512;
/// No visit is under way during pruning, so that word of an old node can tell where its copy is.
const COPY: usize = UNDER_WAY;

/// The nodes that survive, in their new places.
struct Survivors {
    words: Vec<u32>,
    nodes: Vec<Id>,
    /// The old nodes whose moves are yet to be copied, by their visits.
    frontier: BinaryHeap<(u32, Reverse<Id>, Id)>,
}

impl Survivors {
    /// In words.
    fn size(&self) -> usize {
        self.words.len() + self.nodes.len() + 3 * self.frontier.len()
    }
}

impl Tree {
    /// Makes the node of `position` the root, or else empties the tree. It never goes back, since
    /// an earlier root's list may lack excluded moves.
    pub(super) fn move_root(&mut self, position: &Position) {
        let key_from = |old| self.index.key_of_later(self.node(self.root).key(), old, position);
        match self.position.as_ref().and_then(key_from).and_then(|key| self.find(key)) {
            Some(node) => self.root = node,
            None => self.clear(),
        }
        self.position = Some(position.clone());
    }

    /// Keeps the most visited nodes below the root, in a quarter of the memory. A node that loses
    /// its children keeps their verdict as its own. If `is_late`, less is kept.
    pub(super) fn prune(&mut self, is_late: impl Fn() -> bool) {
        let room = self.words.len() / 4;
        let mut kept = Survivors {
            words: Vec::with_capacity(room),
            nodes: Vec::new(),
            frontier: BinaryHeap::new(),
        };
        kept.words.push(0);
        let root = self.keep_as_leaf(self.root, &mut kept);
        for count in 1.. {
            let Some((_, Reverse(copy), id)) = kept.frontier.pop() else { break };
            let node = self.node(id);
            let moves = self.moves(node).expect("a node of the frontier has moves");
            let list_words = 1 + EDGE_WORDS * moves.iter().len();
            let needed = list_words + NODE_WORDS * self.children(moves).count();
            if kept.size() + needed > room || (count % NODES_BETWEEN_CHECKS == 0 && is_late()) {
                break;
            }
            let list = kept.words.len();
            kept.words[copy as usize + MOVES] = list as Id;
            for word in [OWN_WIN_RATE, OWN_DRAW] {
                kept.words[copy as usize + word] = node.0[word].load(Relaxed);
            }
            kept.words.extend(
                self.words[moves.id as usize..][..list_words].iter().map(|w| w.load(Relaxed)),
            );
            for (i, (edge, _)) in self.children(moves).enumerate() {
                let copy = self.keep_as_leaf(edge.child(), &mut kept);
                kept.words[list + 1 + EDGE_WORDS * i + CHILD] = copy;
            }
        }
        (*self.used.get_mut(), self.root) = (kept.words.len(), root);
        self.words.iter_mut().zip(kept.words).for_each(|(word, value)| *word.get_mut() = value);
        self.index.clear();
        // The root comes first. A node that is left out is only not shared.
        for nodes in kept.nodes.chunks(NODES_BETWEEN_CHECKS) {
            for &id in nodes {
                self.register(id);
            }
            if is_late() {
                break;
            }
        }
    }

    /// The place of the node's one copy.
    fn keep_as_leaf(&self, id: Id, kept: &mut Survivors) -> Id {
        let node = self.node(id);
        let mut words = node.0.each_ref().map(|word| word.load(Relaxed));
        if words[COPY] != 0 {
            return words[COPY];
        }
        let copy = kept.words.len() as Id;
        node.0[COPY].store(copy, Relaxed);
        if words[MOVES] != 0 {
            kept.frontier.push((node.visits(), Reverse(copy), id));
        }
        (words[OWN_WIN_RATE], words[OWN_DRAW], words[MOVES]) = (words[WIN_RATE], words[DRAW], 0);
        kept.words.extend(words);
        kept.nodes.push(copy);
        copy
    }
}
