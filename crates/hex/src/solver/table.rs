//! What the solver remembers of each position, within a fixed memory.

use arrayvec::ArrayVec;
use kifune_core::{ByColour, Colour};

use super::numbers::Numbers;
use crate::knowledge::{Bits, Graph, Point, Proof};

/// A node lists this many of its best moves, and is assessed anew if they all fail.
pub const LISTED: usize = 12;
const FIRST_SLOTS: usize = 256;
/// A position lies within this many slots of its first choice.
const WINDOW: usize = 8;

/// The whole position, so that no collision can spoil a proof.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key<const W: usize>([Bits<W>; 2]);

impl<const W: usize> Key<W> {
    pub fn new(graph: &Graph<W>, mover: Colour) -> Self {
        // The last bit is never a cell.
        let mut own = graph.stones[mover];
        own.0[W - 1] |= u64::from(mover == Colour::White) << 63;
        Key([own, graph.stones[!mover]])
    }

    fn hash(&self) -> u64 {
        self.0.iter().flat_map(|bits| bits.0).fold(0, |hash, word| {
            let mixed = (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Node<const W: usize> {
    pub numbers: Numbers,
    /// The positions assessed on the way to these numbers.
    pub work: u32,
    /// The moves not proven to lose.
    pub open: Bits<W>,
    /// Those that were neither vulnerable nor dominated.
    pub candidates: Bits<W>,
    /// The cells that the opponent's refutations have needed so far; once solved, the winner's.
    pub carrier: Bits<W>,
    /// Best first. Once won, the winning move, if one is needed.
    pub moves: ArrayVec<Listed, LISTED>,
    /// The mover's log odds.
    pub outlook: f32,
    /// Whether the network has been asked about this very position.
    pub is_guided: bool,
    /// How many of each colour's patterns have been compared with the position.
    pub seen: ByColour<u64>,
}

impl<const W: usize> Node<W> {
    /// Not yet assessed.
    pub fn new(empty: Bits<W>) -> Self {
        Node {
            numbers: Numbers { win: 1, loss: 1 },
            work: 0,
            open: empty,
            candidates: Bits::NONE,
            carrier: Bits::NONE,
            moves: ArrayVec::new(),
            outlook: 0.0,
            is_guided: false,
            seen: ByColour::default(),
        }
    }

    pub fn prove(&mut self, mover: Colour, proof: Proof<W>) {
        self.numbers = if proof.winner == mover { Numbers::WON } else { Numbers::LOST };
        (self.open, self.carrier) = (Bits::NONE, proof.carrier);
        self.moves = proof.key.into_iter().map(|point| Listed::new(point, 0.0)).collect();
    }

    pub fn moves_left(&self) -> Bits<W> {
        self.open & self.candidates
    }

    /// The winning move of a node that is won.
    pub fn key(&self) -> Option<Point> {
        self.moves.first().map(|listed| listed.point())
    }
}

/// A move of a node.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    point: u16,
    /// In 256ths.
    doubt: u16,
}

impl Listed {
    pub fn new(point: Point, doubt: f32) -> Listed {
        Listed { point: point as u16, doubt: (256.0 * doubt) as u16 }
    }

    pub fn point(self) -> Point {
        self.point.into()
    }

    /// The logarithm of how much likelier the node's first move is.
    pub fn doubt(self) -> f32 {
        f32::from(self.doubt) / 256.0
    }
}

type Slot<const W: usize> = Option<(Key<W>, Node<W>)>;

/// It doubles as it fills. Where a window is full, the node that took least work makes way.
pub struct Table<const W: usize> {
    slots: Vec<Slot<W>>,
    used: usize,
    /// Of the old and the new slots together, while it grows.
    most_slots: usize,
}

impl<const W: usize> Table<W> {
    pub fn new(most_bytes: u64) -> Self {
        let most_slots = usize::try_from(most_bytes).unwrap_or(usize::MAX) / size_of::<Slot<W>>();
        Table { slots: vec![None; FIRST_SLOTS], used: 0, most_slots }
    }

    pub fn get(&self, key: &Key<W>) -> Option<&Node<W>> {
        let taken = self.slots[self.window(key)].iter().map_while(Option::as_ref);
        taken.filter(|(found, _)| found == key).map(|(_, node)| node).next()
    }

    pub fn put(&mut self, key: Key<W>, node: Node<W>) {
        if 2 * self.used > self.slots.len() {
            self.grow();
        }
        self.insert(key, node);
    }

    fn insert(&mut self, key: Key<W>, node: Node<W>) {
        let window = self.window(&key);
        let cost = |slot: &&mut Slot<W>| match slot {
            Some((found, _)) if *found == key => 0,
            None => 1,
            Some((_, node)) => 2 + u64::from(node.work),
        };
        if let Some(slot) = self.slots[window].iter_mut().min_by_key(cost) {
            self.used += usize::from(slot.is_none());
            *slot = Some((key, node));
        }
    }

    fn window(&self, key: &Key<W>) -> std::ops::Range<usize> {
        let choices = (self.slots.len() - WINDOW) as u128;
        let first = ((u128::from(key.hash()) * choices) >> 64) as usize;
        first..first + WINDOW
    }

    fn grow(&mut self) {
        let count = (2 * self.slots.len()).min(self.most_slots.saturating_sub(self.slots.len()));
        let mut larger = Vec::new();
        if count <= self.slots.len() || larger.try_reserve_exact(count).is_err() {
            self.most_slots = 0;
            return;
        }
        larger.resize(count, None);
        self.used = 0;
        for (key, node) in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
            self.insert(key, node);
        }
    }
}
