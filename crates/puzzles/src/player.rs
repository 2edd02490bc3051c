//! The engines as solvers of puzzles, which is how a puzzle's difficulty is told.

use kifune_core::{Limits, StopFlag};
use kifune_gomoku_engine::{Config, Engine, Request};
use kifune_records::{Action, Spot};

use crate::board::Board;
use crate::{Diagram, Puzzle, Verdict};

/// Enough for the longest search here, and quick to set up.
const HASH_BYTES: usize = 1 << 20;
const HEX_MEMORY_MB: usize = 16;
/// What full strength gets, as it has no limit of its own.
const MASTER_NODES: u64 = 300_000;
const HEX_MASTER_NODES: u64 = 300;

/// The engine of either game at a strength from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    pub strength: u8,
    pub seed: u64,
}

impl Player {
    /// `None` in a game that is over, or if there is only a pass.
    pub fn choose(self, diagram: &Diagram, stop: &StopFlag) -> Option<Spot> {
        let Player { strength, seed } = self;
        let limits = |nodes| if strength < 100 { Limits::default() } else { limit(nodes) };
        let chosen: Action = match diagram.board() {
            Board::Gomoku(position) => {
                let request =
                    Request { limits: limits(MASTER_NODES), strength, seed, ..Request::default() };
                let analysis = engine().search(&position, &request, stop, &mut |_| {}).ok()?;
                analysis.lines[0].moves[0].into()
            }
            Board::Hex(position) => {
                let mut options = kifune_hex::Options::default();
                options.memory_mb = HEX_MEMORY_MB;
                // The network's levels miss a move by chance, however easy it is.
                if strength < 100 {
                    options.policy = kifune_hex::Policy::RaveUcb;
                }
                let request =
                    kifune_hex::Request { limits: limits(HEX_MASTER_NODES), strength, seed };
                let mut engine = kifune_hex::Engine::new(options).ok()?;
                engine.search(&position, &request, stop, |_| {}).ok()?.best.into()
            }
        };
        chosen.spot()
    }

    pub fn finds_first_move(self, puzzle: &Puzzle, stop: &StopFlag) -> bool {
        self.choose(&puzzle.diagram, stop).is_some_and(|spot| puzzle.solutions.contains(&spot))
    }

    /// Whether it gets to the end with every move judged right.
    pub fn solves(self, puzzle: &Puzzle, stop: &StopFlag) -> bool {
        if puzzle.kind.mode().is_none() {
            return self.finds_first_move(puzzle, stop);
        }
        let mut played = Vec::new();
        while let Some(tried) =
            puzzle.diagram.after(&played).ok().and_then(|d| self.choose(&d, stop))
        {
            match puzzle.judge(&played, tried, stop) {
                Ok(Verdict::Right { reply }) => played.extend([tried, reply]),
                verdict => return matches!(verdict, Ok(Verdict::Solved { .. })),
            }
        }
        false
    }
}

pub fn engine() -> Engine {
    Engine::new(Config { hash_bytes: HASH_BYTES, ..Config::default() }).expect("a valid config")
}

pub fn limit(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}
