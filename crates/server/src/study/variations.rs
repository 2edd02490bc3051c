//! A record whose variations can be reordered and removed, while every node keeps its number.

use std::collections::HashMap;
use std::iter::successors;

use kifune_records::{NodeId, Notes, Record, Turn};

use crate::error::{ApiError, Code};

pub struct Variations {
    /// It only grows. Its own links from parents to children may be out of date.
    pub record: Record,
    /// The children of the nodes at which they differ from the record's.
    rearranged: HashMap<NodeId, Vec<NodeId>>,
}

impl Variations {
    pub fn new(record: Record) -> Variations {
        Variations { record, rearranged: HashMap::new() }
    }

    /// The node of that number, unless it has been removed.
    pub fn node(&self, number: usize) -> Result<NodeId, ApiError> {
        let tree = &self.record.tree;
        let is_linked = |pair: &[NodeId]| {
            self.rearranged.get(&pair[0]).is_none_or(|children| children.contains(&pair[1]))
        };
        let node = tree.node(number).filter(|&node| tree.path(node).windows(2).all(is_linked));
        node.ok_or_else(|| Code::NotFound.because(format!("no node {number}")))
    }

    pub fn children(&self, node: NodeId) -> Vec<NodeId> {
        let rearranged = self.rearranged.get(&node).cloned();
        rearranged.unwrap_or_else(|| self.record.tree.children(node).collect())
    }

    /// From the root through `node`, and on along the first children.
    pub fn line(&self, node: NodeId) -> Vec<NodeId> {
        let mut line = self.record.tree.path(node);
        line.extend(successors(Some(node), |&node| self.children(node).first().copied()).skip(1));
        line
    }

    pub fn add(&mut self, parent: NodeId, turn: Option<Turn>) -> NodeId {
        let child = self.record.tree.add(parent, turn);
        self.rearranged.entry(parent).and_modify(|children| children.push(child));
        child
    }

    pub fn remove(&mut self, parent: NodeId, child: NodeId) {
        let mut children = self.children(parent);
        children.retain(|&other| other != child);
        self.rearranged.insert(parent, children);
    }

    /// Makes the line to `node` the main one.
    pub fn promote(&mut self, node: NodeId) {
        for pair in self.record.tree.path(node).windows(2) {
            let mut children = self.children(pair[0]);
            children.sort_by_key(|&child| child != pair[1]);
            self.rearranged.insert(pair[0], children);
        }
    }

    pub fn to_record(&self) -> Record {
        if self.rearranged.is_empty() {
            return self.record.clone();
        }
        let (source, mut copy) = (&self.record.tree, Record::new(self.record.game));
        let mut pending = vec![(NodeId::ROOT, NodeId::ROOT)];
        while let Some((from, to)) = pending.pop() {
            if *source.notes(from) != Notes::default() {
                *copy.tree.notes_mut(to) = source.notes(from).clone();
            }
            let children = self.children(from).into_iter();
            pending.extend(children.map(|child| (child, copy.tree.add(to, source.turn(child)))));
        }
        copy
    }
}
