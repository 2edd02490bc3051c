//! Iterative deepening at the root.

use kifune_core::{Line, Score};
use kifune_gomoku::Point;
use kifune_gomoku::patterns::Threat;

use super::depth::Depth;
use super::node::{Kind, Node};
use super::table::{Bound, Entry};
use super::threads::merged;
use super::worker::Worker;
use crate::tactics::vcf::Vcf;

/// Shallower scores swing too much for a narrow window to pay.
const ASPIRATION_DEPTH: u32 = 5;
pub const ROOT_VCF_BUDGET: u64 = 200;
/// Iterations spent on a shorter win, or a longer defence, once the result is proven.
const ITERATIONS_AFTER_PROOF: u32 = 4;

impl Worker<'_> {
    /// Searches ever deeper until a limit is reached, and returns the lines, best first.
    /// `goes_on` sees them after each whole iteration.
    pub fn deepen(
        &mut self,
        mut goes_on: impl FnMut(&mut Self, &[Line<Point>]) -> bool,
    ) -> Vec<Line<Point>> {
        let job = self.team.job;
        let last_depth = job.limits.depth.unwrap_or(u32::MAX).clamp(1, Depth::MAX_PLIES);
        let mut lines = Vec::new();
        let mut proven_iterations = 0;
        self.frames[0].eval = self.best_estimate();
        while self.root_depth < last_depth {
            self.root_depth += 1;
            lines = self.iterate(lines);
            lines = self.exchange(lines);
            if self.is_leader
                && let Some(win) = self.overlooked_win(&lines[0])
            {
                lines = with_wins(lines, vec![win]);
            }
            if self.is_stopped || !goes_on(self, &lines) {
                break;
            }
            proven_iterations += u32::from(lines.iter().all(|line| line.score.is_proven()));
            let is_shortest = |line: &Line<Point>| line.score.mate().is_some_and(|n| n.abs() <= 5);
            if proven_iterations > ITERATIONS_AFTER_PROOF || lines.iter().all(is_shortest) {
                break;
            }
        }
        lines
    }

    /// Hands in a whole iteration, and goes on from the deepest that any thread has finished.
    fn exchange(&mut self, lines: Vec<Line<Point>>) -> Vec<Line<Point>> {
        let Some(abdada) = &self.team.abdada else { return lines };
        if !self.is_stopped {
            abdada.post(self.root_depth, &lines);
        }
        let Some((depth, posted)) = abdada.iteration_from(self.root_depth) else {
            return lines;
        };
        // If a limit stopped the iteration, the next look at the limits stops the search again.
        (self.root_depth, self.is_stopped) = (depth, false);
        merged(posted, lines)
    }

    /// Finds each line with the better ones excluded. A stopped iteration keeps what it finished,
    /// unless the lines are to be compared: scores of two depths do not compare.
    fn iterate(&mut self, whole: Vec<Line<Point>>) -> Vec<Line<Point>> {
        let (job, mut previous) = (self.team.job, whole.clone());
        let mut lines = Vec::with_capacity(job.lines);
        self.excluded = job.excluded;
        while lines.len() < job.lines && !self.is_stopped {
            let Some(line) = self.next_line(previous.first()) else { break };
            previous.retain(|old| old.moves[0] != line.moves[0]);
            self.excluded.insert(line.moves[0]);
            lines.push(line);
        }
        if self.is_stopped && job.compares_lines && !whole.is_empty() {
            return with_wins(whole, lines);
        }
        lines.sort_by_key(|line| -line.score);
        lines.extend(previous);
        lines.truncate(job.lines);
        if !self.is_stopped && job.excluded.is_empty() {
            self.remember(&lines[0]);
        }
        lines
    }

    fn next_line(&mut self, previous: Option<&Line<Point>>) -> Option<Line<Point>> {
        self.root_hint = previous.map(|line| line.moves[0]).or_else(|| self.first_hint());
        self.selective_depth = 0;
        let found = self.aspire(previous.map(|line| line.score));
        // Pruning can lose sight of a win, but the proof still holds.
        match (previous, found) {
            (Some(old), Some(new)) if old.score.is_win() && new.score < old.score => {
                Some(Line { depth: new.depth, ..old.clone() })
            }
            (_, found) => found,
        }
    }

    /// Searches in a narrow window around `expected`, and widens it until the score fits.
    fn aspire(&mut self, expected: Option<Score>) -> Option<Line<Point>> {
        let mut width = self.params.aspiration_window;
        let (mut alpha, mut beta) = (-Score::INFINITE, Score::INFINITE);
        if let Some(score) =
            expected.filter(|s| self.root_depth >= ASPIRATION_DEPTH && !s.is_proven())
        {
            (alpha, beta) = (score - width, score + width);
        }
        let whole = Depth::plies(self.root_depth);
        let (mut found, mut depth) = (None, whole);
        loop {
            let score = self.search_root(Node { alpha, beta, depth, kind: Kind::Pv });
            // A stopped search has not looked at every defence, so its loss is no proof.
            let is_void = self.is_stopped && score.is_loss();
            if !is_void && !self.frames[0].pv.is_empty() {
                let (moves, selective_depth) =
                    (self.frames[0].pv.clone(), self.selective_depth as u32);
                self.root_hint = Some(moves[0]);
                found = Some(Line {
                    moves,
                    score,
                    depth: self.root_depth,
                    selective_depth,
                    visits: None,
                });
            }
            let is_open = |bound: Score| bound.0.abs() == Score::INFINITE.0;
            width = (width * 2).min(Score::INFINITE.0);
            let widened = |bound: Score| {
                if bound.is_proven() { Score(bound.0.signum() * Score::INFINITE.0) } else { bound }
            };
            if self.is_stopped {
                return found;
            } else if score <= alpha && !is_open(alpha) {
                (alpha, depth) = (widened(score - width), whole);
            } else if score >= beta && !is_open(beta) {
                beta = widened(score + width);
                // How good the move is matters less, unless it wins or is set beside others.
                if !score.is_win() && self.team.job.lines == 1 {
                    depth = (depth - Depth(self.params.aspiration_reduction)).max(Depth::PLY);
                }
            } else {
                return found;
            }
        }
    }

    /// A winning move must come first, or it could be dropped as unlikely.
    fn first_hint(&mut self) -> Option<Point> {
        let us = self.board.to_move();
        let mut open = (self.board.forcing_points(us) - self.excluded).iter();
        if let Some(five) = open.find(|&point| self.board.threat(point, us) == Threat::Five) {
            return Some(five);
        }
        let entry = self.team.job.table.probe(self.board.hash(), 0);
        let win = Vcf::search(&mut self.board, &mut self.nodes, ROOT_VCF_BUDGET);
        let is_shortest =
            |plies| entry.is_none_or(|e| !e.is_proof() || Score::win_in(plies) >= e.score);
        win.filter(|win| is_shortest(win.plies)).map(|win| win.first).or(entry.and_then(|e| e.best))
    }

    fn remember(&self, line: &Line<Point>) {
        let entry = Entry {
            score: line.score,
            bound: Bound::Exact,
            depth: Depth::plies(line.depth),
            best: Some(line.moves[0]),
            eval: self.frames[0].eval,
            is_revalued: self.evaluator.revalues(),
        };
        self.team.job.table.store(self.board.hash(), 0, entry);
    }
}

/// The last whole iteration, with the wins that were proven since: those hold at any depth.
fn with_wins(mut whole: Vec<Line<Point>>, later: Vec<Line<Point>>) -> Vec<Line<Point>> {
    let (count, depth) = (whole.len(), whole[0].depth);
    for win in later.into_iter().filter(|line| line.score.is_win()) {
        whole.retain(|old| old.moves[0] != win.moves[0]);
        whole.push(Line { depth, ..win });
    }
    whole.sort_by_key(|line| -line.score);
    whole.truncate(count);
    whole
}
