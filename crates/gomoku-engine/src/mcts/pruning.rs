//! Keeping the useful part of a tree: for the next position, or when memory is full.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::Ordering::Relaxed;

use kifune_gomoku::{ByColour, Colour, PointSet, Position};

use super::tree::{DRAW, Id, MOVES, NODE_WORDS, OWN_DRAW, OWN_WIN_RATE, Tree, WIN_RATE};

const NODES_BETWEEN_CHECKS: usize = 512;

impl Tree {
    /// Makes the node of `position` the root, or else empties the tree.
    pub(super) fn move_root(&mut self, position: &Position) {
        match self.position.as_ref().and_then(|old| self.find(old, position)) {
            Some(node) => self.root = node,
            None => self.clear(),
        }
        self.position = Some(position.clone());
    }

    /// Keeps the most visited nodes below the root, in a quarter of the memory. A node that loses
    /// its children keeps their verdict as its own. If `is_late`, less is kept.
    pub(super) fn prune(&mut self, is_late: impl Fn() -> bool) {
        let room = self.words.len() / 4;
        let mut kept = Vec::with_capacity(room);
        kept.push(0);
        let root = self.copy_as_leaf(self.root, &mut kept);
        let mut frontier = BinaryHeap::from([(0, Reverse(root), self.root)]);
        for count in 1.. {
            let Some((_, Reverse(copy), id)) = frontier.pop() else { break };
            let node = self.node(id);
            let Some(moves) = self.moves(node) else { continue };
            let list_words = 1 + 2 * moves.iter().len();
            let needed = list_words + NODE_WORDS * self.children(moves).count();
            if kept.len() + needed > room || (count % NODES_BETWEEN_CHECKS == 0 && is_late()) {
                break;
            }
            let list = kept.len();
            kept[copy as usize + MOVES] = list as Id;
            for word in [OWN_WIN_RATE, OWN_DRAW] {
                kept[copy as usize + word] = node.0[word].load(Relaxed);
            }
            kept.extend(
                self.words[moves.id as usize..][..list_words].iter().map(|w| w.load(Relaxed)),
            );
            for (i, (edge, child)) in self.children(moves).enumerate() {
                let copy = self.copy_as_leaf(edge.child(), &mut kept);
                kept[list + 2 + 2 * i] = copy;
                if self.moves(child).is_some() {
                    frontier.push((child.visits(), Reverse(copy), edge.child()));
                }
            }
        }
        (*self.used.get_mut(), self.root) = (kept.len(), root);
        self.words.iter_mut().zip(kept).for_each(|(word, value)| *word.get_mut() = value);
    }

    fn copy_as_leaf(&self, id: Id, kept: &mut Vec<u32>) -> Id {
        let mut words = self.node(id).0.each_ref().map(|word| word.load(Relaxed));
        (words[OWN_WIN_RATE], words[OWN_DRAW], words[MOVES]) = (words[WIN_RATE], words[DRAW], 0);
        kept.extend(words);
        (kept.len() - NODE_WORDS) as Id
    }

    fn find(&self, old: &Position, new: &Position) -> Option<Id> {
        let frame =
            |position: &Position| (position.rule(), position.size(), position.dead_points());
        let follows =
            frame(old) == frame(new) && old.stones().all(|(p, c)| new.stone(p) == Some(c));
        let added = ByColour::from_fn(|colour| {
            new.stones()
                .filter(|&(p, c)| c == colour && old.stone(p).is_none())
                .map(|s| s.0)
                .collect()
        });
        follows.then(|| self.follow(self.root, old.to_move(), added, new.to_move())).flatten()
    }

    /// The most visited node among the orders in which the `added` stones could have come.
    fn follow(&self, id: Id, mover: Colour, added: ByColour<PointSet>, last: Colour) -> Option<Id> {
        if Colour::ALL.iter().all(|&colour| added[colour].is_empty()) {
            return (mover == last).then_some(id);
        }
        let edges = self.children(self.moves(self.node(id))?).map(|(edge, _)| edge);
        let found = edges.filter(|edge| added[mover].contains(edge.point())).filter_map(|edge| {
            let mut rest = added;
            rest[mover].set(edge.point(), false);
            self.follow(edge.child(), !mover, rest, last)
        });
        found.max_by_key(|&id| self.node(id).visits())
    }
}
