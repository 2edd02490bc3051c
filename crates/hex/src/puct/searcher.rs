//! The network's search of one position, with knowledge at its busy nodes.

use std::thread;

use kifune_alphazero::search::ROOT;
use kifune_core::StopFlag;
use kifune_hex_rules::{Cell, CellSet, Frame, Position};
use web_time::Instant;

use super::Tree;
use super::leaf::Leaf;
use super::turns::next_in_turn;
use crate::analysis::RootMoves;
use crate::knowledge::{Pruner, Pruning, pruner};
use crate::network::{Evaluation, Evaluator, Network};
use crate::options::Options;
use crate::report::{Candidate, Counters, TreeResult, Variation};
use crate::solver::Solution;
use crate::swap::likely_openings;

/// Knowledge costs a few evaluations, so a node gets it after this many visits.
const VISITS_TO_ASSESS: u32 = 24;
/// With several threads, each is given this many leaves at a time.
const LEAVES_PER_THREAD: usize = 4;
/// How far a first stone's win rate may be from the truth after one visit.
const OPENING_DOUBT: f32 = 0.15;

type Edge = kifune_alphazero::search::Edge<Cell>;

pub(crate) struct Searcher {
    frame: Frame,
    root: Leaf,
    tree: Tree,
    most_nodes: usize,
    evaluators: Vec<Evaluator>,
    pruner: Option<Box<dyn Pruner>>,
    seeks_balance: bool,
    moves: RootMoves,
    quota: u64,
    iterations: u64,
    reused_visits: u64,
    counters: Counters,
}

impl Searcher {
    /// `reused` must be a tree of the same position and options. `solution` is the solver's word on it.
    pub fn new(
        position: &Position,
        options: &Options,
        solution: &Solution,
        reused: Option<Tree>,
        moves: &RootMoves,
    ) -> Searcher {
        let network = options.network.clone().unwrap_or_else(Network::built_in);
        let (frame, root) =
            (position.frame().clone(), Leaf::root(*position.board(), position.to_move()));
        let seeks_balance = options.seeks_balance(position);
        let mut evaluators: Vec<_> =
            (0..options.workers).map(|_| Evaluator::new(network.clone())).collect();
        let tree = reused.filter(|tree| is_usable(tree, solution)).unwrap_or_else(|| {
            let mut found = evaluators[0].evaluate(&frame, &root.stones.board, root.stones.mover);
            // The policy is for the strongest stones, and a short search would see only those.
            if let Some(even) = likely_openings(frame.size).filter(|_| seeks_balance) {
                found
                    .policy
                    .iter_mut()
                    .filter(|(c, _)| even.contains(c))
                    .for_each(|(_, p)| *p = 1.0);
            }
            found.policy.retain(|&(cell, _)| !moves.excluded.contains(cell));
            let mut tree = Tree::default();
            root.stones.expand(&frame, &mut tree, ROOT, found.policy.into_iter());
            if !moves.excluded.is_empty() {
                // The priors that are left must add up to one.
                tree.narrow(ROOT, |_| true);
            }
            tree.back_up(&root.path, found.win_rate);
            tree
        });
        let fitting = options.tree_bytes() / Tree::node_bytes(frame.size.area()) as u64;
        let children = tree.node(ROOT).edges().iter().filter_map(|edge| tree.child(edge));
        Searcher {
            reused_visits: children.map(|child| u64::from(child.visits)).sum(),
            most_nodes: fitting.min(options.max_nodes as u64) as usize,
            seeks_balance,
            moves: *moves,
            frame,
            root,
            tree,
            evaluators,
            pruner: None,
            quota: 0,
            iterations: 0,
            counters: Counters::default(),
        }
    }

    pub fn into_tree(self) -> Tree {
        self.tree
    }

    /// Prunes busy nodes from now on, and leaves the root only the solver's candidates.
    pub fn use_knowledge(&mut self, solution: &Solution) {
        let mut pruner = pruner(self.frame.size);
        // A win that the tree has proven gives way only to one that the solver has proven.
        let may_prune = !self.seeks_balance && self.moves.excluded.is_empty();
        if may_prune && (self.tree.is_open(ROOT) || solution.best.is_some()) {
            let pruning = pruner.prune(&self.root.stones.board, self.root.stones.mover);
            if let Pruning::Moves { dominated, .. } = pruning {
                self.tree.pass_priors(ROOT, &dominated);
            }
            self.tree.narrow(ROOT, |cell| solution.candidates.contains(&cell));
        }
        self.pruner = Some(pruner);
    }

    pub fn is_forced(&self) -> bool {
        self.tree.node(ROOT).edges().len() == 1
    }

    /// Cut down to what the tree's counts can hold.
    pub fn set_quota(&mut self, iterations: u64) {
        self.quota = iterations.min((u32::MAX / 2 - self.tree.node(ROOT).visits).into());
    }

    /// Without playouts, a full tree has nothing more to learn.
    pub fn is_done(&self) -> bool {
        let is_full = self.tree.node_count() >= self.most_nodes && self.iterations > 0;
        self.iterations >= self.quota || is_full || !self.tree.is_open(ROOT)
    }

    pub fn run(&mut self, until: Instant, stop: &StopFlag) {
        while !self.is_done() {
            let leaves = self.gather();
            for (leaf, found) in leaves.iter().zip(self.evaluate(&leaves)) {
                self.tree.stop_waiting(&leaf.path);
                leaf.stones.expand(
                    &self.frame,
                    &mut self.tree,
                    leaf.node(),
                    found.policy.into_iter(),
                );
                self.tree.back_up(&leaf.path, found.win_rate);
            }
            if stop.is_stopped() || Instant::now() >= until {
                return;
            }
        }
    }

    /// The leaves of one round. They are chosen on one thread, so timing changes nothing.
    fn gather(&mut self) -> Vec<Leaf> {
        let threads = self.evaluators.len();
        let mut leaves = Vec::new();
        for _ in 0..if threads == 1 { 1 } else { threads * LEAVES_PER_THREAD } {
            if self.is_done() {
                break;
            }
            let leaf = self.descend();
            if self.tree.is_awaited(leaf.node()) {
                break;
            }
            self.iterations += 1;
            if leaf.needs_value(&self.frame, &mut self.tree) {
                self.tree.wait_for(&leaf.path);
                leaves.push(leaf);
            } else {
                self.tree.back_up(&leaf.path, self.tree.node(leaf.node()).win_rate());
            }
        }
        leaves
    }

    fn descend(&mut self) -> Leaf {
        let mut leaf = self.root.clone();
        while self.tree.is_open(leaf.node()) {
            let index = match leaf.node() {
                ROOT if self.seeks_balance => self.most_even(),
                ROOT => next_in_turn(&self.tree, self.moves.lines, self.iterations),
                node => self.tree.choose(node),
            };
            leaf.step(&mut self.tree, index);
            self.assess(&leaf);
        }
        leaf
    }

    /// The opponent takes whichever side of a first stone is the better, so a half is the best.
    fn most_even(&self) -> usize {
        let unevenness = |edge: &Edge| match self.tree.child(edge) {
            Some(child) if child.visits == 0 => f32::MAX,
            Some(child) => {
                (child.win_rate() - 0.5).abs() - OPENING_DOUBT / (child.visits as f32).sqrt()
            }
            None => f32::MIN,
        };
        let scores = self.tree.node(ROOT).edges().iter().map(unevenness).enumerate();
        scores.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    }

    fn assess(&mut self, leaf: &Leaf) {
        let id = leaf.node();
        let node = self.tree.node(id);
        let is_due = node.visits >= VISITS_TO_ASSESS && !node.is_assessed && self.tree.is_open(id);
        let Some(pruner) = self.pruner.as_mut().filter(|_| is_due) else { return };
        self.counters.assessed_nodes += 1;
        match pruner.prune(&leaf.stones.board, leaf.stones.mover) {
            Pruning::Decided { winner, .. } => {
                self.tree.assessed(id, Some(winner == leaf.stones.mover))
            }
            Pruning::Moves { ranked, dominated } => {
                self.tree.assessed(id, None);
                self.tree.pass_priors(id, &dominated);
                let size = self.frame.size;
                let kept: CellSet = ranked.iter().map(|&(slot, _)| size.cell(slot)).collect();
                self.tree.narrow(id, |cell| kept.contains(cell));
            }
        }
    }

    fn evaluate(&mut self, leaves: &[Leaf]) -> Vec<Evaluation> {
        let frame = &self.frame;
        let mut found = vec![None; leaves.len()];
        let share = leaves.len().div_ceil(self.evaluators.len()).max(1);
        let shares = leaves.chunks(share).zip(found.chunks_mut(share));
        let mut jobs =
            self.evaluators.iter_mut().zip(shares).map(|(evaluator, (leaves, found))| {
                move || {
                    for (leaf, found) in leaves.iter().zip(found) {
                        *found =
                            Some(evaluator.evaluate(frame, &leaf.stones.board, leaf.stones.mover));
                    }
                }
            });
        let own = jobs.next();
        thread::scope(|scope| {
            jobs.for_each(|job| drop(thread::Builder::new().spawn_scoped(scope, job)));
            own.into_iter().for_each(|job| job());
        });
        // What a thread that could not be started has left undone.
        let mut alone =
            |leaf: &Leaf| self.evaluators[0].evaluate(frame, &leaf.stones.board, leaf.stones.mover);
        leaves.iter().zip(found).map(|(leaf, found)| found.unwrap_or_else(|| alone(leaf))).collect()
    }

    pub fn result(&self) -> TreeResult {
        let tree = &self.tree;
        let mut edges = tree.ranked(tree.node(ROOT));
        if self.seeks_balance {
            // As `most_even`, but with the doubt counted against a stone.
            let unevenness = |edge: &Edge| {
                tree.child(edge).map_or(f32::MAX, |child| {
                    (child.win_rate() - 0.5).abs() + OPENING_DOUBT / (child.visits as f32).sqrt()
                })
            };
            edges.sort_by(|a, b| unevenness(a).total_cmp(&unevenness(b)));
        }
        let candidate = |edge: &&Edge| {
            let (visits, rate) = tree.child(edge).map_or((0, 0.0), |c| (c.visits, c.win_rate()));
            let wins = f64::from(1.0 - rate) * f64::from(visits);
            Candidate {
                cell: edge.action,
                visits: visits.into(),
                wins,
                amaf_visits: 0,
                amaf_wins: 0,
            }
        };
        let reply = |edge: &Edge| {
            let best = tree.ranked(tree.child(edge)?).into_iter().next();
            best.filter(|edge| tree.child(edge).is_some()).copied()
        };
        let variation = |&first: &&Edge| Variation {
            cells: std::iter::successors(Some(*first), reply).map(|edge| edge.action).collect(),
            is_won: tree.child(first).and_then(|child| child.is_won).map(|is_won| !is_won),
        };
        let wanted = if self.moves.lines > 1 { edges.len() } else { 1 };
        TreeResult {
            candidates: edges.iter().map(candidate).collect(),
            variations: edges[..wanted].iter().map(variation).collect(),
            iterations: self.iterations,
            reused_visits: self.reused_visits,
            nodes: tree.node_count(),
            is_won: tree.node(ROOT).is_won.filter(|_| !self.seeks_balance),
            counters: self.counters,
        }
    }
}

/// Knowledge may have pruned an old node in another way than the solver has now, and the two ways
/// may not be combined. It may also have decided the node without the move that shows it.
fn is_usable(tree: &Tree, solution: &Solution) -> bool {
    let edges = tree.node(ROOT).edges();
    let has_candidates = solution.candidates.iter().all(|&c| edges.iter().any(|e| e.action == c));
    let wins = |edge| tree.child(edge).is_some_and(|child| child.is_won == Some(false));
    if edges.iter().any(wins) {
        has_candidates || solution.best.is_none()
    } else {
        has_candidates && tree.is_open(ROOT)
    }
}
