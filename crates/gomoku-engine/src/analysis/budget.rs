//! Searches and proofs that draw on one [`Budget`].

use kifune_core::{Analysis, Budget, Limits, Line, Score, StopFlag};
use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Move, Outcome, Point, Position};

use crate::solver::{Mode, Proof, Solver, Verdict};
use crate::{Engine, Request, SearchError};

/// For a question that has neither a limit nor a natural end.
const DEFAULT_NODES: u64 = 5_000_000;

pub fn budget_for(mut limits: Limits, stop: &StopFlag) -> Budget<'_> {
    if limits.is_unlimited() {
        limits.nodes = Some(DEFAULT_NODES);
    }
    // Each search keeps back a part of its own time, but that is too little to answer in.
    limits.move_time = limits.move_time.map(|time| time - time / 20);
    Budget::new(limits, stop)
}

/// As [`Budget::share`], but a depth alone does not limit the solver.
pub fn solver_share(budget: &Budget, parts: usize) -> Limits {
    let mut limits = budget.share(parts);
    if limits.move_time.is_none() {
        limits.nodes.get_or_insert(DEFAULT_NODES / parts as u64);
    }
    limits
}

impl Engine {
    pub(crate) fn search_within(
        &mut self,
        budget: &mut Budget,
        position: &Position,
        excluded: &[Point],
        parts: usize,
    ) -> Result<Analysis<Move>, SearchError> {
        let request = Request {
            limits: budget.share(parts),
            excluded: excluded.to_vec(),
            ..Request::default()
        };
        let analysis = self.search(position, &request, budget.stop, &mut |_| {})?;
        budget.spent_nodes += analysis.nodes;
        Ok(analysis)
    }

    /// The best line from `position`, which has no moves if the game is over.
    pub(crate) fn best_line(
        &mut self,
        budget: &mut Budget,
        position: &Position,
        parts: usize,
    ) -> Result<Line<Move>, SearchError> {
        let score = match position.outcome() {
            None => {
                return Ok(self.search_within(budget, position, &[], parts)?.lines.swap_remove(0));
            }
            Some(Outcome::Draw) => Score::DRAW,
            Some(Outcome::Win(winner)) if winner == position.to_move() => Score::win_in(0),
            Some(Outcome::Win(_)) => Score::loss_in(0),
        };
        Ok(Line::known(Vec::new(), score))
    }
}

impl Solver {
    pub(crate) fn solve_within(
        &mut self,
        budget: &mut Budget,
        position: &Position,
        limits: Limits,
    ) -> Verdict {
        let solution = self.solve(position, Mode::Vct, limits, budget.stop);
        budget.spent_nodes += solution.nodes;
        solution.verdict
    }
}

pub fn proof_line(position: &Position, proof: &Proof) -> Line<Move> {
    proof_line_on(&mut Board::new(position), proof)
}

pub fn proof_line_on(board: &mut Board, proof: &Proof) -> Line<Move> {
    let moves = proof.line_on(board).into_iter().map(Move::Place).collect();
    Line::known(moves, Score::win_in(proof.plies()))
}
