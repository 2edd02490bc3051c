//! The solver's threads. All search from the root, and share what they find.

use std::thread;

use kifune_hex_rules::Size;

use super::dfpn::{Dfpn, Task};
use super::scout::Scout;
use super::table::{Key, Node};
use crate::knowledge::{Layout, StaticAnalysis};
use crate::network::Network;

/// A proof that takes no more nodes than this is not worth starting a thread for.
const NODES_ALONE: u64 = 32;
/// Each thread goes back to the root after so many nodes, to see what the others have found.
const STRETCH: u64 = 32;
/// The stretch grows by a node for so many of the search, so that a small table cannot stall it.
const STRETCH_GROWTH: u64 = 1000;
/// The search goes as deep as the board has cells.
const STACK_BYTES: usize = 16 << 20;

pub struct Team<const W: usize> {
    size: Size,
    network: Network,
    own: Scout<W>,
    helpers: Vec<Scout<W>>,
}

impl<const W: usize> Team<W> {
    pub fn new(size: Size, network: Network) -> Self {
        Team { size, own: Scout::new(size, network.clone()), network, helpers: Vec::new() }
    }

    pub fn layout(&self) -> &Layout<W> {
        &self.own.analysis.layout
    }

    pub fn analysis(&mut self) -> &mut StaticAnalysis<W> {
        &mut self.own.analysis
    }

    /// Where no thread can be started, as in WebAssembly, the caller's does all the work.
    pub fn search(&mut self, task: &Task<W>, threads: usize) -> Node<W> {
        let budget = task.budget;
        let is_over = |node: &Node<W>| node.numbers.is_solved() || budget.is_spent();
        let alone = if threads == 1 { u64::MAX } else { NODES_ALONE };
        let node = Dfpn::descend(task, &mut self.own, false, alone);
        if is_over(&node) {
            return node;
        }
        let together = |scout: &mut Scout<W>| loop {
            let node = Dfpn::descend(task, scout, true, STRETCH + budget.nodes() / STRETCH_GROWTH);
            if is_over(&node) {
                budget.close();
                return node;
            }
        };
        self.helpers.resize_with(threads - 1, || Scout::new(self.size, self.network.clone()));
        let node = thread::scope(|scope| {
            let started = self.helpers.iter_mut().map_while(|scout| {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, || together(scout)).ok()
            });
            match started.count() {
                0 => Dfpn::descend(task, &mut self.own, false, u64::MAX),
                _ => together(&mut self.own),
            }
        });
        // A helper's proof may have come after this thread's last look at the root.
        task.memory.put(Key::new(&task.root.graph, task.root.mover), node)
    }
}
