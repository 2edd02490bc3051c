//! The search of one position.

use arrayvec::ArrayVec;
use kifune_core::Score;
use kifune_gomoku::Point;
use kifune_gomoku::patterns::Threat;

use super::MAX_PLY;
use super::depth::Depth;
use super::move_queue::MoveQueue;
use super::outlook::Outlook;
use super::picker::Candidate;
use super::pruning::NEARLY_LOST;
use super::table::{Bound, Entry};
use super::worker::{Frame, Worker};
use crate::prefetch::prefetch;
use crate::tactics::defences::five_blocks;
use crate::tactics::faces_three;
use crate::tactics::vcf::Vcf;
use crate::tactics::wins::quick_win;

/// What a node is expected to do: give an exact score, fail high, or fail low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pv,
    Cut,
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub kind: Kind,
}

impl Node {
    /// The opponent's search with the whole window.
    fn child(&self, depth: Depth) -> Node {
        let kind = match self.kind {
            Kind::Pv => Kind::Pv,
            Kind::Cut => Kind::All,
            Kind::All => Kind::Cut,
        };
        Node { alpha: -self.beta, beta: -self.alpha, depth, kind }
    }

    /// The opponent's search that only asks whether a move beats alpha.
    fn scout(&self, depth: Depth) -> Node {
        Node { alpha: -self.alpha - 1, beta: -self.alpha, depth, kind: Kind::Cut }
    }
}

/// The outcome of a node's moves.
#[derive(Clone, Copy)]
struct Best {
    score: Score,
    /// The move, if one beat alpha.
    point: Option<Point>,
}

impl Worker<'_> {
    /// The score, and the line in `frames[0].pv` if a move beat alpha. The line is good even if
    /// the search was stopped.
    pub fn search_root(&mut self, node: Node) -> Score {
        self.frames[0].pv.clear();
        self.search_moves(node, self.root_hint, None, Depth::ZERO).score
    }

    fn search(&mut self, mut node: Node) -> Score {
        let (ply, them) = (self.board.ply(), !self.board.to_move());

        // 1. Results that need no search.
        if self.is_stopped || self.board.empty_points().is_empty() {
            return Score::DRAW;
        }
        if let Some(win) = quick_win(&mut self.board) {
            return Score::win_in(ply + win.plies);
        }
        if ply >= MAX_PLY {
            return self.evaluator.score(&self.board);
        }
        if self.board.count(them, Threat::Five) > 0 {
            return self.block_five(node);
        }

        // 2. No result from here is quicker than one that is already known.
        node.alpha = node.alpha.max(Score::loss_in(ply + 4));
        node.beta = node.beta.min(Score::win_in(ply + 3));
        if node.alpha >= node.beta {
            return node.alpha;
        }

        // 3. The hash table.
        let mut entry = self.team.job.table.probe(self.board.hash(), ply);
        if let Some(entry) = entry
            && self.accepts(&node, &entry)
        {
            return self.settle(&node, &entry);
        }

        // 4. The network's score ends the node if there is no depth left, or none is needed.
        if node.depth > Depth::ZERO {
            prefetch(self.team.job.table.shortlist(self.board.hash()));
        }
        let outlook = self.consult_network(&node, &mut entry);
        let standing = self.frames[ply].standing;
        match outlook {
            _ if node.depth <= Depth::ZERO => return self.leaf(node, standing, entry),
            Outlook::Above(score) => {
                if entry.is_none() {
                    self.store(Depth::ZERO, Bound::Lower, Best { score: standing, point: None });
                }
                return score;
            }
            Outlook::Below => {
                let score = self.leaf(node, standing, entry);
                if score <= node.alpha || score.is_win() {
                    return score;
                }
            }
            // A run of fours costs less than a search, and may begin with an unlikely move.
            Outlook::Open if entry.is_none() => {
                if let Some(win) = self.win_by_fours() {
                    entry = Some(self.store(Depth::ZERO, Bound::Lower, win));
                    if win.score >= node.beta {
                        return win.score;
                    }
                }
            }
            Outlook::Open => {}
        }
        self.race(node, |worker| worker.expand(node, entry))
    }

    #[inline]
    fn expand(&mut self, mut node: Node, entry: Option<Entry>) -> Score {
        // 5. Depth goes where the network is unsure, and where the hash table shows a promising move.
        let (hint, eval) = (entry.and_then(|entry| entry.best), self.frames[self.board.ply()].eval);
        let asked_depth = node.depth;
        let reduction = self.params.node_reduction(&node, eval, self.trend(), entry);
        node.depth = node.depth + self.extension(Depth::ZERO - reduction);
        let mut hint_extension = Depth::ZERO;
        if let Some(bar) = entry.and_then(|entry| self.params.singular_bar(&node, &entry))
            && hint.is_some()
        {
            if self.best_alternative(node, hint, bar) < bar {
                hint_extension = Depth(self.params.extension_singular);
            } else if bar >= node.beta && node.kind != Kind::Pv && !node.beta.is_loss() {
                return bar;
            } else if bar + self.params.singular_margin >= node.beta {
                hint_extension = Depth(-self.params.reduction_not_singular);
            }
        }
        if faces_three(&self.board) {
            node.depth = node.depth + self.extension(Depth(self.params.extension_answer));
        }

        // 6. The moves.
        let mut best = self.search_moves(node, hint, None, hint_extension);
        best.score = self.params.tempered(&node, best.score);
        // They may fail to find a win that the solver has proven.
        if let Some(win) = entry.filter(|entry| entry.proves_win() && entry.score > best.score) {
            best = Best { score: win.score, point: win.best };
            self.frames[self.board.ply()].pv = Vec::from_iter(win.best);
        }
        let score = best.score;
        let (bound, shows_error) = match score {
            _ if score >= node.beta => (Bound::Lower, score > eval.score),
            _ if score <= node.alpha => (Bound::Upper, score < eval.score),
            _ => (Bound::Exact, true),
        };
        if shows_error && !self.is_stopped {
            let frame = &self.frames[self.board.ply()];
            self.history.record_error(&self.board, frame, score, node.depth);
        }
        self.store(asked_depth, bound, best);
        score
    }

    /// Answers a four. A forced move teaches nothing, so it costs no depth.
    fn block_five(&mut self, mut node: Node) -> Score {
        let ply = self.board.ply();
        let depth = node.depth + self.extension(Depth(self.params.extension_block));
        let mut best = Score::loss_in(ply + 2);
        self.frames[ply].eval.score = -self.frames[ply - 1].eval.score;
        for block in five_blocks(&mut self.board) {
            self.make(block);
            let score = -self.search(node.child(depth));
            self.undo();
            if score > best && node.kind == Kind::Pv {
                self.extend_pv(block);
            }
            best = best.max(score);
            node.alpha = node.alpha.max(score);
            if best >= node.beta {
                break;
            }
        }
        best
    }

    /// The `standing` score, unless the side to move wins by continuous fours.
    fn leaf(&mut self, node: Node, standing: Score, entry: Option<Entry>) -> Score {
        if let Some(entry) = entry.filter(|e| e.settles(node.alpha, node.beta, Depth::ZERO)) {
            return entry.score;
        }
        let mut best = Best { score: standing, point: None };
        let mut bound = Bound::Lower;
        if standing < node.beta {
            match self.win_by_fours() {
                Some(win) => best = win,
                None => bound = Bound::Exact,
            }
        }
        self.store(Depth::ZERO, bound, best);
        best.score
    }

    #[inline]
    fn win_by_fours(&mut self) -> Option<Best> {
        let win = Vcf::search(&mut self.board, &mut self.nodes, self.params.vcf_budget as u64)?;
        Some(Best { score: Score::win_in(self.board.ply() + win.plies), point: Some(win.first) })
    }

    /// Whether any move but `skipped` reaches `bar`, by a search of half the depth.
    fn best_alternative(&mut self, node: Node, skipped: Option<Point>, bar: Score) -> Score {
        let probe =
            Node { alpha: bar - 1, beta: bar, depth: Depth(node.depth.0 / 2), kind: Kind::All };
        self.search_moves(probe, None, skipped, Depth::ZERO).score
    }

    fn search_moves(
        &mut self,
        mut node: Node,
        hint: Option<Point>,
        skipped: Option<Point>,
        first_extension: Depth,
    ) -> Best {
        let ply = self.board.ply();
        let mut best = Best { score: -Score::INFINITE, point: None };
        let mut tried = ArrayVec::<Point, 16>::new();
        let mut queue = MoveQueue::new(self, &node, hint, skipped);
        while let Some(candidate) = queue.next(self, &node, best.score.is_loss()) {
            let extension =
                if candidate.rank == 0 { self.extension(first_extension) } else { Depth::ZERO };
            let nodes = self.nodes;
            let score = self.search_move(&node, candidate, extension);
            if ply == 0 {
                self.root_nodes[candidate.point.index()] += self.nodes - nodes;
            }
            queue.release(self, candidate.point);
            if self.is_stopped {
                return best;
            }
            best.score = best.score.max(score);
            if score > node.alpha {
                best.point = Some(candidate.point);
                if node.kind == Kind::Pv {
                    self.extend_pv(candidate.point);
                }
                if score >= node.beta {
                    self.frames[ply].killer = best.point;
                    self.history.record(&self.board, candidate.point, &tried, node.depth);
                    return best;
                }
                node.alpha = score;
                if ply > 0 && node.depth > Depth::plies(2) && !score.is_proven() {
                    node.depth = node.depth - Depth(self.params.reduction_after_best);
                }
            } else if !tried.is_full() {
                tried.push(candidate.point);
            }
            if best.score.is_loss()
                && ply > 0
                && queue.picker.threat_plies.is_none()
                && self.params.gives_up(&node, candidate.rank + 1)
            {
                return Best { score: NEARLY_LOST, point: None };
            }
        }
        match queue.picker.threat_plies {
            Some(plies) if ply > 0 => best.score = best.score.max(Score::loss_in(ply + plies)),
            // Black has only forbidden points left, and passes: nothing is proven.
            None if queue.picker.picked == 0 => best.score = Score::DRAW,
            _ => {}
        }
        best
    }

    fn search_move(&mut self, node: &Node, candidate: Candidate, extension: Depth) -> Score {
        let threat = self.board.threat(candidate.point, self.board.to_move());
        let eval = self.frames[self.board.ply()].eval;
        let depth = node.depth - Depth::PLY + extension;
        self.make(candidate.point);
        let score = if threat == Threat::Five {
            Score::win_in(self.board.ply())
        } else if candidate.rank == 0 {
            -self.search(node.child(depth))
        } else {
            let reduction = self.params.reduction(node, candidate, threat, eval);
            let reduced = (depth - reduction).max(Depth::ZERO);
            let mut score = -self.search(node.scout(reduced));
            if score > node.alpha && reduced < depth && !score.is_win() {
                score = -self.search(node.scout(depth));
            }
            if score > node.alpha
                && node.kind == Kind::Pv
                && (score < node.beta || node.beta.is_win())
            {
                score = -self.search(node.child(depth));
            }
            score
        };
        self.undo();
        score
    }

    /// Extensions stop at twice the root's depth, so that a chain of them cannot run away.
    #[inline]
    fn extension(&self, wanted: Depth) -> Depth {
        if self.board.ply() < 2 * self.root_depth as usize {
            wanted
        } else {
            wanted.min(Depth::ZERO)
        }
    }

    /// Returns the entry, whether or not the table takes it.
    #[inline]
    fn store(&self, depth: Depth, bound: Bound, best: Best) -> Entry {
        let Frame { eval, is_revalued, .. } = self.frames[self.board.ply()];
        let entry = Entry { score: best.score, bound, depth, best: best.point, eval, is_revalued };
        if !self.is_stopped {
            self.team.job.table.store(self.board.hash(), self.board.ply(), entry);
        }
        entry
    }
}
