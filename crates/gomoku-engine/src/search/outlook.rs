//! What the network says about a node, before any of its moves is searched.
//!
//! Its first estimate is cheap. The revalued one takes three times as long, so it is asked for only
//! where it could change the node's result, or where the moves are needed anyway.

use kifune_core::Score;

use super::depth::Depth;
use super::node::{Kind, Node};
use super::table::{Bound, Entry};
use super::worker::{Frame, Worker};
use crate::network::Estimate;
use crate::tactics::faces_three;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// Safely above beta, with this score.
    Above(Score),
    /// So far below alpha that only a run of fours could help.
    Below,
    Open,
}

impl Worker<'_> {
    /// Also fills in the frame, and brings `entry` up to date with a revalued estimate.
    #[inline]
    pub(super) fn consult_network(&mut self, node: &Node, entry: &mut Option<Entry>) -> Outlook {
        let first = entry.map_or_else(|| self.evaluator.estimate(&self.board), |entry| entry.eval);
        let is_revalued = entry.is_some_and(|entry| entry.is_revalued);
        self.believe(first, is_revalued);
        if is_revalued || !self.evaluator.revalues() {
            return self.outlook(node, *entry, [0, 0]);
        }
        let outlook = self.outlook(node, *entry, self.params.revaluation_room(node, first));
        if outlook != Outlook::Open {
            return outlook;
        }
        let (ply, eval) = (self.board.ply(), self.best_estimate());
        self.believe(eval, true);
        if let Some(entry) = entry {
            (entry.eval, entry.is_revalued) = (eval, true);
            // A leaf's score is only the network's.
            if entry.depth == Depth::ZERO && !entry.score.is_proven() {
                entry.score = self.frames[ply].standing;
            }
            self.team.job.table.store(self.board.hash(), ply, *entry);
        }
        self.outlook(node, *entry, [0, 0])
    }

    /// The revalued estimate, if the network has one. It empties the ply's moves.
    pub(super) fn best_estimate(&mut self) -> Estimate {
        if self.evaluator.revalues() {
            self.make_shortlist();
        }
        self.evaluator.revalued_estimate(&self.board)
    }

    #[inline]
    fn believe(&mut self, eval: Estimate, is_revalued: bool) {
        let corrected = self.history.corrected(&self.board, eval.score, &self.params);
        let standing = Score::estimate(corrected.0 + self.params.doubted_gain(self.gain(eval)));
        let frame = &mut self.frames[self.board.ply()];
        (frame.eval, frame.standing, frame.is_revalued) = (eval, standing, is_revalued);
    }

    /// What the opponent's last move has gained for it, if the position is worth `eval`.
    #[inline]
    fn gain(&self, eval: Estimate) -> i32 {
        let last = self.board.ply().checked_sub(1);
        last.map_or(0, |last| -self.frames[last].eval.score.0 - eval.score.0)
    }

    /// What the network's score has gained since the mover's last turn.
    #[inline]
    pub(super) fn trend(&self) -> i32 {
        let (ply, score) = (self.board.ply(), |ply: usize| self.frames[ply].eval.score.0);
        ply.checked_sub(2).map_or(0, |earlier| score(ply) - score(earlier))
    }

    /// What holds even if the score should yet `fall` or `rise` by so much.
    #[inline(always)]
    fn outlook(&self, node: &Node, entry: Option<Entry>, [fall, rise]: [i32; 2]) -> Outlook {
        let (ply, params) = (self.board.ply(), &self.params);
        let Frame { eval, standing, .. } = self.frames[ply];
        let score = refined(standing, entry);
        let [low, high] = [score - fall, score + rise].map(|score| Estimate { score, ..eval });
        let (is_above, is_below) = if node.depth <= Depth::ZERO {
            (low.score >= node.beta, high.score <= node.alpha)
        } else if node.kind == Kind::Pv {
            (false, false)
        } else {
            let is_threatened = faces_three(&self.board);
            (
                params.is_safely_above(node, low, self.trend(), is_threatened),
                params.is_hopeless(node, high),
            )
        };
        match (is_above, is_below) {
            (true, _) => Outlook::Above(score),
            (_, true) => Outlook::Below,
            _ => Outlook::Open,
        }
    }
}

/// The network's score, corrected by an earlier search that found it too high or too low.
#[inline]
fn refined(eval: Score, entry: Option<Entry>) -> Score {
    match entry.filter(|entry| !entry.score.is_proven()) {
        Some(Entry { bound: Bound::Exact, score, .. }) => score,
        Some(Entry { bound: Bound::Lower, score, .. }) => eval.max(score),
        Some(Entry { bound: Bound::Upper, score, .. }) => eval.min(score),
        None => eval,
    }
}

#[cfg(test)]
mod tests {
    use super::super::thread_tests::{quiet_position, with_job};
    use super::super::threads::Team;
    use super::*;

    /// The frame and the table's entry of a leaf whose first score lies `lead` above the window.
    fn consult(
        lead: i32,
        is_stored: bool,
        check: impl FnOnce([Estimate; 2], &Frame, Option<Entry>),
    ) {
        with_job(&quiet_position(), |job| {
            let team = Team::new(job, None);
            let mut worker = Worker::new(&team);
            let (eval, key) = (worker.evaluator.estimate(&worker.board), worker.board.hash());
            let revalued = worker.best_estimate();
            assert_ne!(eval.score, revalued.score);
            let (beta, depth) = (eval.score - lead, Depth::ZERO);
            let (score, bound) = (eval.score, Bound::Lower);
            let entry = Entry { score, bound, depth, best: None, eval, is_revalued: false };
            let node = Node { alpha: beta - 1, beta, depth, kind: Kind::Cut };
            worker.consult_network(&node, &mut is_stored.then_some(entry));
            check([eval, revalued], &worker.frames[0], job.table.probe(key, 0));
        });
    }

    #[test]
    fn only_a_leaf_near_the_window_is_revalued() {
        for (lead, is_revalued) in [(-900, false), (-1, true), (1, true), (900, false)] {
            consult(lead, false, |estimates, frame, _| {
                let expected = estimates[usize::from(is_revalued)];
                assert_eq!((frame.eval, frame.is_revalued), (expected, is_revalued), "{lead}");
            });
        }
    }

    #[test]
    fn a_stored_leaf_takes_the_revalued_score() {
        consult(-1, true, |[_, revalued], _, entry| {
            let Entry { score, eval, is_revalued, .. } = entry.unwrap();
            assert_eq!((score, eval, is_revalued), (revalued.score, revalued, true));
        });
    }
}
