//! What the solver's threads share. A thread's panic is passed on when it is joined, so a poisoned
//! lock need not stop the others.

use std::sync::{LockResult, Mutex, PoisonError, RwLock};

use kifune_core::{ByColour, Colour};

use super::library::Library;
use super::table::{Key, Node, Table};
use crate::knowledge::{Bits, Graph, Pattern, Proof};

/// Each of the four libraries may take one part in so many of the memory.
const LIBRARY_PARTS: u64 = 16;
// A look-up reads a whole library, so beyond these numbers a pattern costs more than it saves.
const MOST_WINS: usize = 1 << 17;
const MOST_PARTS: usize = 1 << 14;

pub struct Memory<const W: usize> {
    table: Mutex<Table<W>>,
    /// The patterns between a colour's edges, and the parts that those were cut into.
    wins: ByColour<RwLock<Library<W>>>,
    parts: ByColour<RwLock<Library<W>>>,
    /// The positions that threads are in at the moment, once for each thread.
    entered: Mutex<Vec<Key<W>>>,
}

fn held<T>(lock: LockResult<T>) -> T {
    lock.unwrap_or_else(PoisonError::into_inner)
}

impl<const W: usize> Memory<W> {
    pub fn new(cells: usize, most_bytes: u64) -> Self {
        let share = most_bytes / LIBRARY_PARTS;
        let libraries = |most| ByColour::from_fn(|_| Library::new(cells, most, share).into());
        Memory {
            table: Table::new(most_bytes - 4 * share).into(),
            wins: libraries(MOST_WINS),
            parts: libraries(MOST_PARTS),
            entered: Mutex::default(),
        }
    }

    pub fn get(&self, key: &Key<W>) -> Option<Node<W>> {
        held(self.table.lock()).get(key).cloned()
    }

    /// Gives the node back, or the proof that another thread has stored meanwhile.
    pub fn put(&self, key: Key<W>, node: Node<W>) -> Node<W> {
        let mut table = held(self.table.lock());
        if let Some(known) = table.get(&key).filter(|known| known.numbers.is_solved()) {
            return known.clone();
        }
        table.put(key, node.clone());
        node
    }

    pub fn add_win(&self, owner: Colour, pattern: Pattern<W>) {
        held(self.wins[owner].write()).add(pattern);
    }

    /// The wins that `owner` has, or would have after one move, but for the patterns `seen` so far.
    pub fn wins(&self, owner: Colour, graph: &Graph<W>, seen: &mut u64) -> Vec<Proof<W>> {
        let library = held(self.wins[owner].read());
        let found = library.fitting(graph.stones[!owner], graph.empty, *seen);
        *seen = library.count();
        found.into_iter().map(|pattern| pattern.proof(owner, graph.empty)).collect()
    }

    /// Many wins have the same part, so it is kept only if no known one does as much with less.
    pub fn add_part(&self, owner: Colour, part: Pattern<W>, board: Bits<W>) {
        let mut library = held(self.parts[owner].write());
        let known = library.fitting(board - part.stones - part.carrier, part.carrier, 0);
        if !known.iter().any(|old| old.ends == part.ends && old.stones.is_within(part.stones)) {
            library.add(part);
        }
    }

    pub fn parts(&self, owner: Colour, graph: &Graph<W>) -> Vec<Pattern<W>> {
        held(self.parts[owner].read()).fitting(graph.stones[!owner], graph.empty, 0)
    }

    pub fn enter(&self, key: Key<W>) {
        held(self.entered.lock()).push(key);
    }

    pub fn leave(&self, key: &Key<W>) {
        let mut entered = held(self.entered.lock());
        if let Some(index) = entered.iter().rposition(|other| other == key) {
            entered.swap_remove(index);
        }
    }

    pub fn threads_in(&self, key: &Key<W>) -> usize {
        held(self.entered.lock()).iter().filter(|&other| other == key).count()
    }
}
