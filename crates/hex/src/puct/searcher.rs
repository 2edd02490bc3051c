//! The network's search of one position, with knowledge at its busy nodes.

use std::collections::VecDeque;
use std::sync::Arc;

use kifune_alphazero::search::{Puct, ROOT};
use kifune_core::StopFlag;
use kifune_hex_rules::{CellSet, Frame, Position};
use web_time::Instant;

use super::leaf::Leaf;
use super::turns::next_in_turn;
use super::{Edge, Tree, balance, choice};
use crate::analysis::RootMoves;
use crate::knowledge::{Pruner, Pruning, pruner};
use crate::network::{Feed, Job, Pipeline, Query};
use crate::options::Options;
use crate::report::{Candidate, Counters, TreeResult, Variation};
use crate::solver::Solution;
use crate::swap::likely_openings;

/// With several threads, each has this many leaves under way, so that none waits while
/// a node is assessed.
const LEAVES_PER_THREAD: usize = 4;

pub(crate) struct Searcher {
    frame: Frame,
    root: Leaf,
    tree: Tree,
    most_nodes: usize,
    threads: usize,
    /// The leaves that wait for the network, oldest first.
    pending: VecDeque<(Leaf, Arc<Job>)>,
    puct: Puct,
    win_rate_weight: f32,
    visits_to_assess: u32,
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
        pipeline: &mut Pipeline,
    ) -> Searcher {
        pipeline.cancel();
        let (frame, root) =
            (position.frame().clone(), Leaf::root(*position.board(), position.to_move()));
        let seeks_balance = options.seeks_balance(position);
        let tree = reused.filter(|tree| is_usable(tree, solution)).unwrap_or_else(|| {
            let query = Query::canonical(&frame, &root.stones.board, root.stones.mover);
            let found = pipeline.answer(&query);
            let empty = root.stones.board.empty_cells(&frame);
            let mut policy = Vec::from_iter(query.policy(&found, empty.iter()));
            // The policy is for the strongest stones, and a short search would see only those.
            if let Some(even) = likely_openings(frame.size).filter(|_| seeks_balance) {
                policy.iter_mut().filter(|(c, _)| even.contains(c)).for_each(|(_, p)| *p = 1.0);
            }
            policy.retain(|&(cell, _)| !moves.excluded.contains(cell));
            let mut tree = Tree::default();
            root.stones.expand(&frame, &mut tree, ROOT, policy.into_iter());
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
            threads: options.workers,
            pending: VecDeque::new(),
            puct: options.puct(),
            win_rate_weight: options.win_rate_weight as f32,
            visits_to_assess: options.visits_to_assess as u32,
            pruner: None,
            quota: 0,
            iterations: 0,
            counters: Counters::default(),
        }
    }

    pub fn into_tree(mut self) -> Tree {
        self.pending.iter().for_each(|(leaf, _)| self.tree.stop_waiting(&leaf.path));
        self.tree
    }

    /// Prunes busy nodes from now on, and leaves the root only the solver's candidates.
    pub fn use_knowledge(&mut self, solution: &Solution) {
        // A win that the tree has proven gives way only to one that the solver has proven.
        let may_prune = !self.seeks_balance && self.moves.excluded.is_empty();
        if may_prune && (self.tree.is_open(ROOT) || solution.best.is_some()) {
            self.tree.pass_priors(ROOT, &solution.dominated);
            self.tree.narrow(ROOT, |cell| solution.candidates.contains(&cell));
        }
        self.pruner = Some(pruner(self.frame.size));
    }

    pub fn is_forced(&self) -> bool {
        self.tree.node(ROOT).edges().len() == 1
    }

    /// Cut down to what the tree's counts can hold.
    pub fn set_quota(&mut self, iterations: u64) {
        self.quota = iterations.min((u32::MAX / 2 - self.tree.node(ROOT).visits).into());
    }

    pub fn is_done(&self) -> bool {
        !self.tree.is_open(ROOT) || self.pending.is_empty() && self.is_spent()
    }

    /// Without playouts, a full tree has nothing more to learn.
    fn is_spent(&self) -> bool {
        let is_full = self.tree.node_count() >= self.most_nodes && self.begun() > 0;
        self.begun() >= self.quota || is_full
    }

    fn begun(&self) -> u64 {
        self.iterations + self.pending.len() as u64
    }

    /// One thread chooses the leaves and takes their values in order, so timing changes nothing.
    pub fn run(&mut self, pipeline: &mut Pipeline, until: Instant, stop: &StopFlag) {
        pipeline.run(self.threads, |feed| {
            while !self.is_done() {
                self.begin_leaves(feed);
                self.finish_leaf(feed);
                if stop.is_stopped() || Instant::now() >= until {
                    return;
                }
            }
        });
    }

    fn begin_leaves(&mut self, feed: &mut Feed) {
        let most = if self.threads == 1 { 1 } else { self.threads * LEAVES_PER_THREAD };
        for _ in self.pending.len()..most {
            if self.is_spent() || !self.tree.is_open(ROOT) {
                return;
            }
            let leaf = self.descend();
            if self.tree.is_awaited(leaf.node()) {
                return;
            }
            if leaf.needs_value(&self.frame, &mut self.tree) {
                self.tree.wait_for(&leaf.path);
                let query = Query::canonical(&self.frame, &leaf.stones.board, leaf.stones.mover);
                self.pending.push_back((leaf, feed.ask(query)));
            } else {
                self.iterations += 1;
                self.tree.back_up(&leaf.path, self.tree.node(leaf.node()).win_rate());
            }
        }
    }

    fn finish_leaf(&mut self, feed: &mut Feed) {
        let Some((leaf, job)) = self.pending.pop_front() else { return };
        let found = feed.finish(&job);
        let policy = job.query.policy(&found, leaf.stones.board.empty_cells(&self.frame).iter());
        self.tree.stop_waiting(&leaf.path);
        leaf.stones.expand(&self.frame, &mut self.tree, leaf.node(), policy);
        self.tree.back_up(&leaf.path, found.win_rate);
        self.iterations += 1;
    }

    fn descend(&mut self) -> Leaf {
        let mut leaf = self.root.clone();
        while self.tree.is_open(leaf.node()) {
            let index = match leaf.node() {
                ROOT if self.seeks_balance => balance::next(&self.tree),
                ROOT => next_in_turn(&self.tree, self.puct, self.moves.lines, self.begun()),
                node => self.tree.choose_by(node, self.puct),
            };
            leaf.step(&mut self.tree, index);
            self.assess(&leaf);
        }
        leaf
    }

    fn assess(&mut self, leaf: &Leaf) {
        let id = leaf.node();
        let node = self.tree.node(id);
        let is_due = (1..=node.visits).contains(&self.visits_to_assess)
            && !node.is_assessed
            && self.tree.is_open(id);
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

    pub fn result(&self) -> TreeResult {
        let tree = &self.tree;
        let edges = if self.seeks_balance {
            balance::ranked(tree)
        } else {
            choice::ranked(tree, tree.node(ROOT), self.win_rate_weight)
        };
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
            let best =
                choice::ranked(tree, tree.child(edge)?, self.win_rate_weight).into_iter().next();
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
