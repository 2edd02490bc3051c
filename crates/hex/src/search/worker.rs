//! One thread's search: its own tree and its own random stream.

use fearless_simd::{Level, dispatch};
use kifune_core::{ByColour, Colour, StopFlag};
use kifune_hex_rules::{Cell, CellSet, Frame, Position};
use rand::{RngCore, SeedableRng};
use web_time::Instant;

use super::Random;
use super::expansion::Expander;
use super::playout::Playout;
use super::selection::Selector;
use super::tree::{EXCLUDED, LOSING, NodeId, ROOT, SlotSet, Tree, WINNING};
use crate::knowledge::{Pruner, Pruning, pruner};
use crate::options::Options;
use crate::report::{Candidate, Counters};

/// A move gets a node once it has this many visits. A node is large, and knows little until its
/// AMAF counts have filled.
const VISITS_TO_EXPAND: i32 = 8;
/// Knowledge costs as much as dozens of iterations, so a node gets it after this many visits.
const VISITS_TO_ASSESS: i32 = 200;
/// For the move that carries most current, in units of win rate.
const KNOWLEDGE_PRIOR: f32 = 0.1;
const ITERATIONS_BETWEEN_CHECKS: u64 = 32;

/// What worker number `index` of `count` is to search.
pub struct Task<'a> {
    pub position: &'a Position,
    pub options: &'a Options,
    pub seed: u64,
    pub index: usize,
    pub count: usize,
}

/// Aligned so that no two workers write to one cache line.
#[repr(align(128))]
pub struct Worker {
    pub iterations: u64,
    pub reused_visits: u64,
    pub counters: Counters,
    quota: u64,
    pub(super) instructions: Level,
    options: Options,
    seeks_balance: bool,
    frame: Frame,
    /// By slot.
    cells: Vec<Cell>,
    pub(super) tree: Tree,
    random: Random,
    selector: Selector,
    expander: Expander,
    pruner: Option<Box<dyn Pruner>>,
    root: Playout,
    pub(super) playout: Playout,
    /// The node and the slot of each tree move of the current iteration.
    pub(super) path: Vec<(NodeId, usize)>,
}

impl Worker {
    /// `reused` must be a tree of the same position, options and worker count.
    pub fn new(task: &Task, reused: Option<Tree>) -> Worker {
        let Task { position, options, seed, index, count } = *task;
        let (frame, size) = (position.frame().clone(), position.size());
        // Each worker and each move has its own stream, so that luck does not repeat.
        let stream = (position.stone_count() as u64) << 32 | index as u64;
        let mut random = Random::seed_from_u64(Random::seed_from_u64(seed).next_u64() ^ stream);
        let root =
            Playout::new(&frame, *position.board(), position.to_move(), position.last_stone());
        let mut expander = Expander::new(size, options, &mut random);
        let mut counters = Counters::default();
        // Worked out for a reused root too, so that a forced move is counted when it is played.
        let priors = expander.priors(&frame, &root, &mut counters);
        let mut tree = reused.unwrap_or_else(|| {
            let bytes = options.tree_bytes() / count as u64;
            let mut tree = Tree::new(size, options.max_nodes / count, bytes);
            tree.add(None, priors);
            tree
        });
        if options.knowledge {
            // The solver narrows the root anew, and two ways of pruning may not be combined.
            tree.change_priors(ROOT, |slot, _| priors.as_flattened()[slot]);
        }
        Worker {
            iterations: 0,
            reused_visits: tree.visits(ROOT) as u64,
            counters,
            quota: 0,
            instructions: Level::new(),
            options: options.clone(),
            seeks_balance: options.seeks_balance(position),
            frame,
            cells: size.cells().collect(),
            tree,
            selector: Selector::new(options, &mut random),
            random,
            expander,
            pruner: None,
            playout: root.clone(),
            root,
            path: Vec::new(),
        }
    }

    pub fn into_tree(self) -> Tree {
        self.tree
    }

    pub fn use_knowledge(&mut self) {
        self.pruner = Some(pruner(self.frame.size));
    }

    /// Takes `cells` from the root. If its move was forced and is one of them, all others come back.
    pub fn exclude(&mut self, cells: &CellSet) {
        let left = self.root.board.empty_cells(&self.frame) - *cells;
        let is_left = |slot: usize| self.cells.get(slot).is_some_and(|&cell| left.contains(cell));
        let has_move = self.root_moves().any(|cell| left.contains(cell));
        self.tree.change_priors(ROOT, |slot, old| match (is_left(slot), has_move) {
            (false, _) => EXCLUDED,
            (true, true) => old,
            (true, false) => 0.0,
        });
    }

    /// Leaves the root only its moves among `cells`, unless there are none.
    pub fn narrow_root(&mut self, cells: &[Cell]) {
        if self.root_moves().any(|cell| cells.contains(&cell)) {
            let is_kept = |slot: usize| self.cells.get(slot).is_some_and(|c| cells.contains(c));
            self.tree.change_priors(ROOT, |slot, old| if is_kept(slot) { old } else { EXCLUDED });
        }
    }

    /// Cut down to what the tree's counts can hold.
    pub fn set_quota(&mut self, iterations: u64) {
        self.quota = iterations.min(i32::MAX as u64 - self.reused_visits);
    }

    pub fn is_done(&self) -> bool {
        self.iterations >= self.quota
    }

    /// Does a few iterations even if the time is up, so that there is always a move.
    pub fn run(&mut self, until: Instant, stop: &StopFlag) {
        loop {
            for _ in 0..ITERATIONS_BETWEEN_CHECKS.min(self.quota - self.iterations) {
                self.iterate();
            }
            if self.is_done() || stop.is_stopped() || Instant::now() >= until {
                return;
            }
        }
    }

    pub(super) fn iterate(&mut self) {
        dispatch!(self.instructions, _ => self.simulate());
    }

    /// Compiled once for each instruction set, along with all that is inlined into it.
    #[inline(always)]
    fn simulate(&mut self) {
        self.playout.clone_from(&self.root);
        let winner = match self.descend() {
            Some(winner) => winner,
            None => self.play_out(),
        };
        self.back_up(winner);
        self.iterations += 1;
    }

    #[inline(always)]
    fn play_out(&mut self) -> Colour {
        self.counters.bridge_defences +=
            self.playout.finish(self.options.bridge_defence, &mut self.random);
        // A full board has exactly one winner.
        let black_has_won = self.playout.board.has_won(&self.frame, Colour::Black);
        if black_has_won { Colour::Black } else { Colour::White }
    }

    /// Returns the winner, if it comes to a node where that is known.
    #[inline(always)]
    fn descend(&mut self) -> Option<Colour> {
        self.path.clear();
        let mut next = Some(ROOT);
        while let Some(node) = next {
            if self.tree.visits(node) == VISITS_TO_ASSESS && node != ROOT {
                self.assess(node);
            }
            let (blocks, visits) = (self.tree.blocks(node), self.tree.visits(node));
            let slot = if node == ROOT && self.seeks_balance {
                self.selector.select_balanced(blocks, visits)
            } else {
                self.selector.select(blocks, visits)
            };
            let (mover, prior) = (self.playout.mover, self.tree.prior(node, slot));
            self.playout.play(self.cells[slot]);
            self.path.push((node, slot));
            if prior.abs() == WINNING {
                return Some(if prior == WINNING { mover } else { !mover });
            }
            next = self.tree.child(node, slot).or_else(|| self.expand(node, slot));
        }
        None
    }

    /// Narrows a node to the moves that knowledge leaves, and favours the best of them.
    #[cold]
    fn assess(&mut self, node: NodeId) {
        let Some(pruner) = &mut self.pruner else { return };
        let Playout { board, mover, .. } = &self.playout;
        let mut priors = vec![EXCLUDED; self.cells.len()];
        match pruner.prune(board, *mover) {
            Pruning::Decided { winner, key } => {
                let any = (0..priors.len()).find(|&slot| self.tree.prior(node, slot) != EXCLUDED);
                let Some(slot) = key.or(any) else { return };
                priors[slot] = if winner == *mover { WINNING } else { LOSING };
            }
            Pruning::Moves { ranked: moves, .. } => {
                for &(slot, score) in &moves {
                    let bonus = KNOWLEDGE_PRIOR * score / (moves[0].1 + f32::EPSILON);
                    priors[slot] = self.tree.prior(node, slot).max(0.0) + bonus;
                }
            }
        }
        self.tree.change_priors(node, |slot, old| priors.get(slot).copied().unwrap_or(old));
        self.counters.assessed_nodes += 1;
    }

    fn expand(&mut self, parent: NodeId, slot: usize) -> Option<NodeId> {
        let (block, lane) = self.tree.edge(parent, slot);
        if block.visits[lane] < VISITS_TO_EXPAND
            || self.tree.is_full()
            || self.playout.board.has_won(&self.frame, !self.playout.mover)
        {
            return None;
        }
        let priors = self.expander.priors(&self.frame, &self.playout, &mut self.counters);
        Some(self.tree.add(Some((parent, slot)), priors))
    }

    #[inline(always)]
    fn back_up(&mut self, winner: Colour) {
        // Each side's moves from the current node on, in the tree and in the playout.
        let mut later_moves = self.options.uses_amaf().then(|| {
            ByColour::from_fn(|colour| {
                let added = self.playout.board.stones[colour] - self.root.board.stones[colour];
                SlotSet::new(&added, self.frame.size)
            })
        });
        let mut mover = self.root.mover;
        for &(node, slot) in &self.path {
            self.tree.record(node, slot, mover == winner);
            if let Some(later_moves) = &mut later_moves {
                self.tree.record_amaf(node, &later_moves[mover], mover == winner);
                self.counters.amaf_updates += u64::from(later_moves[mover].len());
                later_moves[mover].remove(slot);
            }
            mover = !mover;
        }
    }

    pub fn nodes(&self) -> usize {
        self.tree.len()
    }

    pub fn root_moves(&self) -> impl Iterator<Item = Cell> {
        let priors = self.tree.blocks(ROOT).iter().flat_map(|block| block.prior);
        self.cells.iter().zip(priors).filter(|&(_, prior)| prior != EXCLUDED).map(|(&cell, _)| cell)
    }

    pub fn is_forced(&self) -> bool {
        self.root_moves().count() == 1
    }

    pub fn candidate(&self, cell: Cell) -> Candidate {
        let (block, lane) = self.tree.edge(ROOT, self.frame.size.slot(cell));
        Candidate {
            cell,
            visits: block.visits[lane] as u64,
            wins: block.wins[lane].into(),
            amaf_visits: block.amaf_visits[lane] as u64,
            amaf_wins: block.amaf_wins[lane] as u64,
        }
    }

    /// `first`, then the most visited move at each node.
    pub fn line(&self, first: Cell) -> Vec<Cell> {
        let steps = std::iter::successors(Some((ROOT, self.frame.size.slot(first))), |&step| {
            let child = self.tree.child(step.0, step.1)?;
            let visits = self.tree.blocks(child).iter().flat_map(|block| block.visits);
            Some((child, visits.enumerate().max_by_key(|&(_, visits)| visits)?.0))
        });
        steps.map(|(_, slot)| self.cells[slot]).collect()
    }
}
