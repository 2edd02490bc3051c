//! How an engine searches.

use std::ops::RangeInclusive;

use kifune_alphazero::search::Puct;
use kifune_core::named;
use kifune_hex_rules::Position;

use crate::network::{Evaluator, Network};

named! {
    /// How a node picks the move to try next.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Policy parsed as "policy" {
        /// By the network's priors and values, knowledge and the solver. The others use playouts.
        Network = "network",
        Ucb = "ucb",
        Thompson = "ts",
        RaveUcb = "rave-ucb",
        RaveThompson = "rave-ts",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    #[error("{name} is {value}: use {} to {}", allowed.start(), allowed.end())]
    OutOfRange { name: &'static str, value: usize, allowed: RangeInclusive<usize> },
}

/// Start from [`Options::default`], and change fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Below full strength, `Network` leaves some moves to `RaveUcb`.
    pub policy: Policy,
    /// `None` for the built-in one.
    pub network: Option<Network>,
    /// The visits at which a move's own results weigh as much as its AMAF results.
    pub rave_k: usize,
    /// In the network's search, how much a move's prior weighs against its results, in hundredths.
    pub exploration: usize,
    /// How much a move's win rate counts against its visits when the move to play is chosen. With
    /// 0, the most visited is played.
    pub win_rate_weight: usize,
    /// How much worse than its node an untried move is taken to be there, in points of win rate.
    pub untried_discount: usize,
    /// In hundredths. Above 100 it evens out the network's priors.
    pub policy_temperature: usize,
    /// The visits after which a node of the network's search is pruned by knowledge, or 0 for never.
    pub visits_to_assess: usize,
    /// The percentage of a late move's time that the solver may take.
    pub solver_share: usize,
    /// Threads. With playouts, each has its own tree and random stream.
    pub workers: usize,
    /// Keep all-moves-as-first statistics. Without them a RAVE policy is its plain form.
    pub amaf: bool,
    /// In playouts, answer an intrusion into a bridge.
    pub bridge_defence: bool,
    /// Try central moves, answers to the last move and bridge defences first.
    pub move_ordering: bool,
    /// Where a move wins at once, consider no other.
    pub immediate_win: bool,
    /// Where the opponent threatens to win at once, consider only the block.
    pub immediate_block: bool,
    /// Under the swap rule, swap a strong opening and open with a balanced one.
    pub swap: bool,
    /// Carry the part of the trees that still applies into the next search.
    pub tree_reuse: bool,
    /// Prune the root and busy nodes by connections and inferior cells, and run the solver late in
    /// the game, as the network's search always does. It applies at full strength only, and takes
    /// a quarter of the memory.
    pub knowledge: bool,
    /// Nodes over all trees. Each tree has its root, whatever this says.
    pub max_nodes: usize,
    /// MiB over all trees.
    pub memory_mb: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            policy: Policy::Network,
            network: None,
            rave_k: 1000,
            exploration: 50,
            win_rate_weight: 25,
            untried_discount: 5,
            policy_temperature: 180,
            visits_to_assess: 64,
            solver_share: 25,
            workers: 1,
            amaf: true,
            bridge_defence: true,
            move_ordering: true,
            immediate_win: true,
            immediate_block: true,
            swap: true,
            tree_reuse: true,
            knowledge: false,
            max_nodes: MOST_NODES,
            memory_mb: 512,
        }
    }
}

const MOST_NODES: usize = 1_000_000_000;

fn from_hundredths(count: usize) -> f32 {
    count as f32 / 100.0
}

fn check_range(
    name: &'static str,
    value: usize,
    allowed: RangeInclusive<usize>,
) -> Result<(), OptionsError> {
    if allowed.contains(&value) {
        Ok(())
    } else {
        Err(OptionsError::OutOfRange { name, value, allowed })
    }
}

pub(crate) fn check_memory(memory_mb: usize) -> Result<(), OptionsError> {
    check_range("memory_mb", memory_mb, 1..=1 << 20)
}

pub(crate) fn check_workers(workers: usize) -> Result<(), OptionsError> {
    check_range("workers", workers, 1..=256)
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), OptionsError> {
        check_range("rave_k", self.rave_k, 1..=1_000_000_000)?;
        check_range("exploration", self.exploration, 1..=10_000)?;
        check_range("win_rate_weight", self.win_rate_weight, 0..=1_000)?;
        check_range("untried_discount", self.untried_discount, 0..=100)?;
        check_range("policy_temperature", self.policy_temperature, 1..=1_000)?;
        check_range("visits_to_assess", self.visits_to_assess, 0..=1_000_000_000)?;
        check_range("solver_share", self.solver_share, 0..=90)?;
        check_workers(self.workers)?;
        check_range("max_nodes", self.max_nodes, 1..=MOST_NODES)?;
        check_memory(self.memory_mb)
    }

    /// Whether the stone to find is an even one, because the opponent may take it over.
    pub(crate) fn seeks_balance(&self, position: &Position) -> bool {
        self.swap && position.invites_swap()
    }

    pub(crate) fn uses_knowledge(&self) -> bool {
        self.knowledge || self.policy == Policy::Network
    }

    pub(crate) fn solver_bytes(&self) -> u64 {
        if self.uses_knowledge() { (self.memory_mb as u64) << 18 } else { 0 }
    }

    pub(crate) fn tree_bytes(&self) -> u64 {
        ((self.memory_mb as u64) << 20) - self.solver_bytes() - self.cache_bytes()
    }

    /// For the network's outputs.
    pub(crate) fn cache_bytes(&self) -> u64 {
        if self.policy == Policy::Network { (self.memory_mb as u64) << 17 } else { 0 }
    }

    /// For the network's search.
    pub(crate) fn evaluator(&self) -> Evaluator {
        let network = self.network.clone().unwrap_or_else(Network::built_in);
        Evaluator::with_temperature(network, from_hundredths(self.policy_temperature))
    }

    pub(crate) fn puct(&self) -> Puct {
        Puct {
            exploration: from_hundredths(self.exploration),
            untried_discount: from_hundredths(self.untried_discount),
        }
    }

    pub(crate) fn uses_amaf(&self) -> bool {
        self.amaf && matches!(self.policy, Policy::RaveUcb | Policy::RaveThompson)
    }

    pub(crate) fn samples(&self) -> bool {
        matches!(self.policy, Policy::Thompson | Policy::RaveThompson)
    }
}
