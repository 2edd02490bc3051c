//! What the solvers prove.

use std::collections::BTreeMap;

use kifune_gomoku_engine::solver::{self, Mode, Verdict};
use kifune_hex::Solver;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Answer, milliseconds, refused};
use crate::error::ApiError;
use crate::names;
use crate::questions::{GomokuQuery, HexQuery};
use crate::text::{Side, strings};

/// The times of a request that sets no limit.
const GOMOKU_MS: f64 = 5_000.0;
const HEX_MS: f64 = 60_000.0;

/// What the solver has proven.
#[derive(Serialize, ToSchema)]
pub struct Solution {
    /// For the side to move. Gomoku's `none` says that no win of that mode exists.
    #[schema(value_type = names::Verdict)]
    pub result: &'static str,
    pub winner: Option<Side>,
    /// A winning move, if the side to move has one.
    #[serde(rename = "move")]
    pub best: Option<String>,
    /// In gomoku the longest defence, attacker first. In Hex, the winning move alone.
    pub line: Vec<String>,
    /// In gomoku, the kind of win that was sought.
    #[schema(value_type = Option<names::Win>)]
    pub mode: Option<&'static str>,
    /// In gomoku, the kind that was found: a search for a VCT may find a VCF.
    #[schema(value_type = Option<names::Win>)]
    pub win: Option<&'static str>,
    /// In gomoku, the longest that the defender can hold out against this proof.
    pub plies: Option<usize>,
    /// In gomoku, the whole proof, which has passed the checker.
    pub proof: Option<Proof>,
    /// In Hex, the empty cells that the winner needs: it wins even without all others.
    pub carrier: Vec<String>,
    /// In Hex: if any move wins, one of these does.
    pub candidates: Vec<String>,
    pub to_move: Side,
    pub nodes: u64,
    /// The search's time, without the check.
    pub time_ms: u64,
}

/// A winning strategy in gomoku. The first step is its root.
#[derive(Serialize, ToSchema)]
pub struct Proof(pub Vec<ProofStep>);

/// One move of the attacker. Its followers are indices into the proof.
#[derive(Serialize, ToSchema)]
pub struct ProofStep {
    #[serde(rename = "move")]
    pub attack: String,
    /// What wins against any move that is not in `replies`. The five has none.
    pub threat: Option<usize>,
    pub replies: BTreeMap<String, usize>,
}

impl From<&solver::Proof> for Proof {
    fn from(proof: &solver::Proof) -> Proof {
        let step = |node: solver::ProofNode| ProofStep {
            attack: node.attack.to_string(),
            threat: node.threat,
            replies: node.replies.iter().map(|(at, next)| (at.to_string(), *next)).collect(),
        };
        Proof(proof.nodes().into_iter().map(step).collect())
    }
}

impl GomokuQuery<'_> {
    pub(crate) fn solve(&self) -> Result<Answer, ApiError> {
        let (position, stop) = (self.position, self.control.stop);
        let mode = self.asked.mode.map_or(Mode::Vct, |mode| mode.0);
        let found = self.engine.solve(position, mode, self.asked.limits(GOMOKU_MS), stop);
        let mut found = found.map_err(refused)?;
        if let Some(proof) = found.verdict.proof() {
            match solver::check_until(position, proof, mode, stop) {
                Err(fault) if fault.flaw == solver::Flaw::Stopped => {
                    found.verdict = Verdict::Unknown
                }
                Err(fault) => {
                    return Err(ApiError::internal(format!(
                        "{fault}; please report this position"
                    )));
                }
                Ok(()) => {}
            }
        }
        let proof = found.verdict.proof();
        self.keeper.zip(proof).inspect(|(keeper, proof)| keeper.proof(proof));
        Ok(Answer::Solution(Solution {
            result: found.verdict.name(),
            winner: proof.map(|_| position.to_move().into()),
            best: proof.map(|proof| proof.attack().to_string()),
            line: proof.map(|proof| strings(proof.line(position))).unwrap_or_default(),
            mode: Some(mode.name()),
            win: proof.map(|proof| proof.mode().name()),
            plies: proof.map(solver::Proof::plies),
            proof: proof.map(Proof::from),
            carrier: Vec::new(),
            candidates: Vec::new(),
            to_move: position.to_move().into(),
            nodes: found.nodes,
            time_ms: milliseconds(found.elapsed),
        }))
    }
}

impl HexQuery<'_> {
    pub(crate) fn solve(&self) -> Result<Answer, ApiError> {
        let (position, limits) = (self.position, self.asked.limits(HEX_MS));
        let mut solver = Solver::with_options(self.engine.options()).map_err(ApiError::internal)?;
        let found = solver.solve(position, &limits, self.control.stop);
        Ok(Answer::Solution(Solution {
            result: match found.winner {
                Some(winner) if winner == position.to_move() => "win",
                Some(_) => "loss",
                None => "unknown",
            },
            winner: found.winner.map(Into::into),
            best: found.best.map(|cell| cell.to_string()),
            line: strings(found.best),
            mode: None,
            win: None,
            plies: None,
            proof: None,
            carrier: strings(found.carrier),
            candidates: strings(found.candidates),
            to_move: position.to_move().into(),
            nodes: found.nodes,
            time_ms: milliseconds(found.elapsed),
        }))
    }
}
