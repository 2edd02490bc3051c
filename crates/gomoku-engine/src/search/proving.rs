//! Has the solver look for a win by threats at the root, between the iterations.
//!
//! The search follows the policy and stops at a depth, so it overlooks long attacks, and short ones
//! with an unlikely move. The solver tries nothing but threats, and finds many of them at once.
//! Below the root it costs more than it gains, even on the principal variation.

use kifune_core::{Line, Score};
use kifune_gomoku::{Point, Rule};

use super::depth::Depth;
use super::table::{Bound, Entry};
use super::worker::Worker;
use crate::solver::{Probe, Proof, Verdict};

/// A smaller allowance would hardly pay for setting the solver up.
const LEAST_NODES: u64 = 100;
/// Bounds the solver's memory.
const MOST_NODES: u64 = 500_000;
/// Its nodes between looks at the limits. After each it has to walk down from the root again.
const TURN_NODES: u64 = 1_024;
/// A higher score adds no more to its share.
const CLEAR_LEAD: i32 = 1_000;

impl Worker<'_> {
    /// A win for the root's mover, from the hash table or the solver, that beats its `best` line.
    pub(super) fn overlooked_win(&mut self, best: &Line<Point>) -> Option<Line<Point>> {
        let job = self.team.job;
        let known = |key| job.table.probe(key, 0).filter(Entry::proves_win);
        if !best.score.is_proven() && known(self.board.hash()).is_none() {
            self.run_solver(self.solver_allowance(best.score));
        }
        let win = known(self.board.hash()).filter(|win| win.score > best.score)?;
        let attack = win.best.filter(|&attack| !job.excluded.contains(attack))?;
        Some(Line { moves: vec![attack], score: win.score, ..*best })
    }

    /// The nodes that the solver may have had by now.
    fn solver_allowance(&self, score: Score) -> u64 {
        let params = &self.params;
        let by_rule = if self.board.rule() == Rule::Renju { params.solver_renju } else { 100 };
        let by_lead = 100 + score.0.clamp(0, CLEAR_LEAD) * params.solver_lead / 100;
        let thousandths = (params.solver_share * by_rule / 100 * by_lead / 100) as u64;
        ((self.nodes - self.solver_nodes) * thousandths / 1_000).min(MOST_NODES)
    }

    /// A win that it finds goes into the hash table.
    fn run_solver(&mut self, allowance: u64) {
        let (team, job) = (self.team, self.team.job);
        // The clock is read too seldom for such a network.
        if allowance < LEAST_NODES || job.config.network.is_convolutional() {
            return;
        }
        while self.solver_nodes < allowance && self.nodes_left() > 0 && !team.must_stop() {
            let (wanted, most) =
                ((allowance - self.solver_nodes).min(TURN_NODES), self.nodes_left());
            let probe = self.probe.get_or_insert_with(|| {
                Probe::new(job.start, team.budget.map(|budget| budget.maximum), job.stop)
            });
            let (verdict, nodes) = probe.resume(&mut self.board, &mut self.evaluator, wanted, most);
            self.nodes += nodes;
            self.solver_nodes += nodes;
            match verdict {
                Verdict::Win(proof) => return self.store_proof(&proof),
                Verdict::Unknown if nodes > 0 => {}
                _ => return,
            }
        }
    }

    /// Puts each attack into the hash table, where the searches of the next moves will find it.
    fn store_proof(&mut self, proof: &Proof) {
        let (table, key) = (self.team.job.table, self.board.hash());
        let score = Score::win_in(proof.plies());
        if table.probe(key, 0).is_some_and(|old| old.is_proof() && old.score >= score) {
            return;
        }
        let entry = Entry {
            score,
            bound: Bound::Lower,
            depth: Depth::plies(proof.plies() as u32),
            best: Some(proof.attack()),
            eval: self.evaluator.estimate(&self.board),
            is_revalued: false,
        };
        self.board.make(proof.attack());
        // An open four or a five is seen without the table.
        for (reply, rest) in proof.replies().iter().filter(|(_, rest)| rest.plies() > 3) {
            self.board.make(*reply);
            self.store_proof(rest);
            self.undo();
        }
        self.undo();
        // Last, so that its own followers cannot push it out of a small table.
        table.store(key, 0, entry);
    }
}
