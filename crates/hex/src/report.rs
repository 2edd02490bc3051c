//! What a search has found.

use std::ops::AddAssign;
use std::time::Duration;

use kifune_hex_rules::{Cell, Move};

/// Win rates are the mover's, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    pub best: Move,
    pub win_rate: f64,
    /// Whether `win_rate` is proven, and so 0 or 1.
    pub is_proven: bool,
    /// The cells considered: the best, and then the others, as a rule by their visits.
    pub candidates: Vec<Candidate>,
    /// The play expected after the first candidate, starting with it.
    pub line: Vec<Cell>,
    /// Of this search, over all workers.
    pub iterations: u64,
    /// Visits that came with the trees of the last search.
    pub reused_visits: u64,
    pub nodes: usize,
    pub elapsed: Duration,
    pub counters: Counters,
    /// One for each candidate, or for the first alone if only one line is wanted.
    pub(crate) variations: Vec<Variation>,
}

/// A candidate and the play expected after it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variation {
    pub cells: Vec<Cell>,
    /// Whether the candidate is proven to win, or to lose.
    pub is_won: Option<bool>,
}

/// The part of a [`Report`] that a tree search gives.
pub(crate) struct TreeResult {
    pub candidates: Vec<Candidate>,
    pub variations: Vec<Variation>,
    pub iterations: u64,
    pub reused_visits: u64,
    pub nodes: usize,
    pub counters: Counters,
    /// Whether the tree has proven a win by the first candidate, or a loss.
    pub is_won: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    pub cell: Cell,
    pub visits: u64,
    /// Playouts won, or the sum of the network's win rates.
    pub wins: f64,
    /// Playouts in which the mover took this cell at any time.
    pub amaf_visits: u64,
    pub amaf_wins: u64,
}

impl Candidate {
    pub fn win_rate(&self) -> Option<f64> {
        (self.visits > 0).then(|| self.wins / self.visits as f64)
    }

    pub fn amaf_win_rate(&self) -> Option<f64> {
        (self.amaf_visits > 0).then(|| self.amaf_wins as f64 / self.amaf_visits as f64)
    }
}

/// How often each part that can be switched off has fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// One for each cell credited at each node.
    pub amaf_updates: u64,
    /// Playout moves that saved a bridge.
    pub bridge_defences: u64,
    /// Nodes whose moves were ordered.
    pub ordered_nodes: u64,
    /// Nodes, the root included, narrowed to a winning move.
    pub immediate_wins: u64,
    /// Nodes, the root included, narrowed to a block.
    pub immediate_blocks: u64,
    pub swap_decisions: u64,
    pub swaps: u64,
    pub balanced_openings: u64,
    /// Nodes below the root that were pruned or decided by knowledge.
    pub assessed_nodes: u64,
    pub solver_nodes: u64,
}

impl Counters {
    pub fn named(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        [
            ("amaf_updates", self.amaf_updates),
            ("bridge_defences", self.bridge_defences),
            ("ordered_nodes", self.ordered_nodes),
            ("immediate_wins", self.immediate_wins),
            ("immediate_blocks", self.immediate_blocks),
            ("swap_decisions", self.swap_decisions),
            ("swaps", self.swaps),
            ("balanced_openings", self.balanced_openings),
            ("assessed_nodes", self.assessed_nodes),
            ("solver_nodes", self.solver_nodes),
        ]
        .into_iter()
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Counters) {
        self.amaf_updates += other.amaf_updates;
        self.bridge_defences += other.bridge_defences;
        self.ordered_nodes += other.ordered_nodes;
        self.immediate_wins += other.immediate_wins;
        self.immediate_blocks += other.immediate_blocks;
        self.swap_decisions += other.swap_decisions;
        self.swaps += other.swaps;
        self.balanced_openings += other.balanced_openings;
        self.assessed_nodes += other.assessed_nodes;
        self.solver_nodes += other.solver_nodes;
    }
}
