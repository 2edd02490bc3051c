//! Who wins with best play, by proof-number search.

mod budget;
mod dfpn;
mod history;
mod library;
mod memory;
mod numbers;
mod prover;
mod scout;
mod table;
mod team;

use std::time::Duration;

use kifune_core::{Colour, Limits, StopFlag};
use kifune_hex_rules::{Cell, Position, Size};
use web_time::Instant;

use crate::knowledge::with_words;
use crate::network::Network;
use crate::options::{Options, OptionsError, check_memory, check_workers};
use budget::Budget;
use prover::{AnyProver, Prover};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// `None` if the budget ran out first.
    pub winner: Option<Colour>,
    /// A winning move, if the side to move has one. The budget can run out on this alone, where
    /// an earlier proof already shows the winner.
    pub best: Option<Cell>,
    /// The empty cells that the winner needs: it wins even if the loser is given all the others.
    pub carrier: Vec<Cell>,
    /// If any move wins, one of these does.
    pub candidates: Vec<Cell>,
    /// The positions that were assessed, over all threads.
    pub nodes: u64,
    pub elapsed: Duration,
    /// Cells left out of `candidates`, each with a candidate that is at least as good.
    pub(crate) dominated: Vec<(Cell, Cell)>,
}

/// Proves positions. It keeps what it has learnt until the board's size changes, so that a second
/// call carries on from the first.
///
/// ```
/// use kifune_core::{Colour, Limits, StopFlag};
/// use kifune_hex::{Position, Size, Solver};
///
/// let position = Position::from_moves(Size::square(5)?, false, "a1")?;
/// let solution = Solver::new(64)?.solve(&position, &Limits::default(), &StopFlag::new());
/// assert_eq!(solution.winner, Some(Colour::White));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    most_bytes: u64,
    network: Option<Network>,
    threads: usize,
    prover: Option<(Size, Box<dyn AnyProver>)>,
}

impl Solver {
    pub const DEFAULT_MEMORY_MB: usize = 512;

    /// The table grows up to `memory_mb` MiB, and then forgets what took least work.
    pub fn new(memory_mb: usize) -> Result<Solver, OptionsError> {
        check_memory(memory_mb)?;
        Ok(Solver::with_bytes((memory_mb as u64) << 20, &Options::default()))
    }

    /// With the `memory_mb`, the `network` and the `workers` of an engine's options.
    pub fn with_options(options: &Options) -> Result<Solver, OptionsError> {
        check_memory(options.memory_mb)?;
        check_workers(options.workers)?;
        let solver = Solver::with_bytes((options.memory_mb as u64) << 20, options);
        Ok(Solver { threads: options.workers, ..solver })
    }

    /// On one thread.
    pub(crate) fn with_bytes(most_bytes: u64, options: &Options) -> Solver {
        Solver { most_bytes, network: options.network.clone(), threads: 1, prover: None }
    }

    pub(crate) fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Forgets everything, and frees the memory.
    pub fn clear(&mut self) {
        self.prover = None;
    }

    /// Solves the board as it stands, leaving the swap rule aside. Of the limits, `move_time` and
    /// `nodes` count. On one thread, the same calls with the same `nodes` give the same answers on every machine.
    pub fn solve(&mut self, position: &Position, limits: &Limits, stop: &StopFlag) -> Solution {
        let (start, size) = (Instant::now(), position.size());
        if let Some(winner) = position.winner() {
            return Solution { winner: Some(winner), ..Solution::default() };
        }
        self.prover.take_if(|(known, _)| *known != size);
        let (_, prover) = self.prover.get_or_insert_with(|| {
            let (bytes, network) = (self.most_bytes, self.network.clone());
            let network = network.unwrap_or_else(Network::built_in);
            (size, with_words!(size, W => Box::new(Prover::<W>::new(size, bytes, network))))
        });
        let until = limits.move_time.and_then(|time| start.checked_add(time));
        let most_nodes = limits.nodes.unwrap_or(u64::MAX);
        let budget = Budget::new(until, most_nodes, stop);
        let solution = prover.solve(position, &budget, self.threads);
        Solution { nodes: budget.nodes(), elapsed: start.elapsed(), ..solution }
    }

    /// Whether the last winning move found has been played, and its proof still stands.
    pub(crate) fn holds_win(&self, position: &Position) -> bool {
        let prover = self.prover.as_ref().filter(|(size, _)| *size == position.size());
        prover.is_some_and(|(_, prover)| prover.holds_win(position))
    }
}
