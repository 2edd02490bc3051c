//! Proves wins by continuous fours (VCF) and by continuous threats (VCT), under every rule.
//!
//! ```
//! use kifune_core::{Limits, StopFlag};
//! use kifune_gomoku::{Position, Rule, Size};
//! use kifune_gomoku_engine::solver::{Mode, Solver, check};
//!
//! let position = Position::from_moves(Rule::Renju, Size::STANDARD, "h8 g8 i8 a1 j8 a3 k9 a5 k10 o1")?;
//! let solution = Solver::new().solve(&position, Mode::Vcf, Limits::default(), &StopFlag::new());
//! let proof = solution.verdict.proof().expect("k8 is a four-three");
//! assert_eq!((proof.attack().to_string(), proof.plies()), ("k8".to_owned(), 5));
//! check(&position, proof, Mode::Vcf)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attacks;
mod check;
mod counter;
mod extraction;
mod failures;
mod fours;
mod graph;
mod guide;
mod probe;
mod proof;
pub(crate) mod replay;
mod simulation;
#[cfg(test)]
mod tests;
mod threats;
mod trials;
mod zone;

use std::sync::Arc;
use std::time::Duration;

use kifune_core::{Limits, StopFlag, named};
use kifune_gomoku::Position;
use kifune_gomoku::patterns::Board;
use web_time::Instant;

pub use check::{Flaw, ProofError, check, check_until};
use counter::NodeCounter;
use fours::Fours;
use graph::Graph;
use guide::Guide;
pub(crate) use probe::Probe;
pub use proof::{Proof, ProofNode};
pub use threats::Pass;
use threats::{Killers, Threats};
pub use trials::{Trial, Trials};

use crate::network::Evaluator;
use crate::{Engine, Kernel, Network, UnsupportedGame};

named! {
    /// What every move of the attacker must do.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Mode parsed as "mode" {
        /// Make a four.
        Vcf = "vcf",
        /// Make a four, or threaten a VCF, as a three does.
        Vct = "vct",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win(Proof),
    /// There is no win of this kind. There may be one that needs a quiet move.
    None,
    /// A limit came first.
    Unknown,
}

impl Verdict {
    pub fn proof(&self) -> Option<&Proof> {
        match self {
            Verdict::Win(proof) => Some(proof),
            _ => None,
        }
    }

    pub const fn name(&self) -> &'static str {
        match self {
            Verdict::Win(_) => "win",
            Verdict::None => "none",
            Verdict::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub verdict: Verdict,
    /// Moves made in search.
    pub nodes: u64,
    pub elapsed: Duration,
}

/// It remembers which moves won, and so is quicker on a position much like the last.
pub struct Solver {
    /// It only orders the moves, so it changes what is found in time, and never what is true.
    network: Arc<Network>,
    fours: Fours,
    killers: Killers,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::guided_by(Network::embedded())
    }
}

impl Engine {
    /// As [`Solver::solve`], guided by this engine's network.
    pub fn solve(
        &self,
        position: &Position,
        mode: Mode,
        limits: Limits,
        stop: &StopFlag,
    ) -> Result<Solution, UnsupportedGame> {
        Ok(self.solver_for(position)?.solve(position, mode, limits, stop))
    }

    /// For positions of the same rule and size.
    pub(crate) fn solver_for(&self, position: &Position) -> Result<Solver, UnsupportedGame> {
        let network = &self.config().network;
        network.check(position.rule(), position.size())?;
        Ok(Solver::guided_by(Arc::clone(network)))
    }
}

impl Solver {
    /// Guided by the built-in network.
    pub fn new() -> Solver {
        Solver::default()
    }

    fn guided_by(network: Arc<Network>) -> Solver {
        Solver { network, fours: Fours::default(), killers: Killers::default() }
    }

    /// Looks for a win for the side to move, on one thread. Of the limits, the move time and the
    /// nodes apply. It also gives up once it holds 1 GiB. A finished game has no win to find.
    pub fn solve(
        &mut self,
        position: &Position,
        mode: Mode,
        limits: Limits,
        stop: &StopFlag,
    ) -> Solution {
        let start = Instant::now();
        let mut counter = NodeCounter::new(start, limits, stop);
        let verdict = match (position.outcome(), mode) {
            (Some(_), _) => Verdict::None,
            (None, Mode::Vcf) => {
                self.fours.solve(&mut Board::new(position), &mut counter, u64::MAX)
            }
            (None, Mode::Vct) => self.by_threats(Board::new(position), &mut counter),
        };
        Solution { verdict, nodes: counter.nodes, elapsed: start.elapsed() }
    }

    fn by_threats(&mut self, mut board: Board, counter: &mut NodeCounter) -> Verdict {
        /// A VCF is the plainer win, so it gets a short turn first.
        const VCF_NODES: u64 = 20_000;
        if let win @ Verdict::Win(_) = self.fours.solve(&mut board, counter, VCF_NODES) {
            return win;
        }
        if self.network.is_convolutional() {
            counter.look_at_every_node();
        }
        let mut evaluator = Evaluator::new(&self.network, Kernel::best(), &board);
        let mut run = |pass| {
            let (graph, memory) =
                (&mut Graph::new(Guide::ALL[0]), (&mut self.fours, &mut self.killers));
            Threats::new(&mut board, &mut evaluator, graph, memory, counter, pass).solve()
        };
        match run(Pass::Likely) {
            Verdict::None => run(Pass::Exhaustive),
            verdict => verdict,
        }
    }
}
