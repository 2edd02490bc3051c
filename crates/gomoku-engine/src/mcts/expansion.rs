//! Gives nodes their moves and priors.

use std::cmp::Reverse;

use kifune_gomoku::patterns::Threat;
use kifune_gomoku::{Point, PointSet};

use super::tree::{Draft, Full, Moves, Node, Rest};
use super::worker::Worker;
use crate::network::{ACTIVATION_UNIT, Rated};
use crate::search::ROOT_VCF_BUDGET;
use crate::tactics::vcf::Vcf;
use crate::tactics::{defences, is_foul, stencil};

/// Less likely moves are listed only when all of these have been proven not to win.
const WIDTH: usize = 20;

/// One number, which sorts faster than a pair.
#[inline]
fn likeliest_first(entry: &Rated) -> i64 {
    -i64::from(entry.logit) * Point::SLOTS as i64 + entry.point.index() as i64
}

impl Worker<'_, '_> {
    /// The board must be at `node`, as for every method here.
    pub fn expand(&mut self, node: Node) -> Result<(), Full> {
        let (points, mut rest) = self.likely_points();
        self.rate(points);
        if self.rated.len() > WIDTH && !self.is_convolutional {
            self.rated.select_nth_unstable_by_key(WIDTH, likeliest_first);
            self.rated.truncate(WIDTH);
            rest = Rest::Unexamined;
        }
        self.evaluator.rerank(self.board, &mut self.rated);
        self.drafts.clear();
        self.draft_rated();
        self.tree.replace_moves(node, 0, &self.drafts, rest)
    }

    /// Adds all other legal moves to `moves`, each of which has a node.
    pub fn widen(&mut self, node: Node, moves: Moves) -> Result<(), Full> {
        self.drafts.clear();
        self.drafts
            .extend(moves.iter().map(|edge| Draft::untried(edge.point(), 0.0).inheriting(edge)));
        self.rate(*self.board.empty_points() - moves.iter().map(|edge| edge.point()).collect());
        self.draft_rated();
        self.tree.replace_moves(node, moves.id, &self.drafts, Rest::Nothing)
    }

    /// Lists the moves that may be chosen, and keeps the nodes that they already have.
    pub fn expand_root(&mut self, root: Node) -> Result<(), Full> {
        let allowed = *self.board.empty_points() - self.job.excluded;
        let (mut likely, rest) = self.likely_points();
        let favoured = self.favoured_points();
        likely.extend(favoured.iter());
        self.rate(likely & allowed);
        self.evaluator.rerank(self.board, &mut self.rated);
        let highest = self.rated.iter().map(|entry| entry.logit).max().unwrap_or(0);
        for entry in self.rated.iter_mut().filter(|entry| favoured.contains(entry.point)) {
            entry.logit = highest + 1;
        }
        self.drafts.clear();
        self.draft_rated();

        let (centre, them) = (self.board.size().centre(), !self.board.to_move());
        let mut others: Vec<Point> = (allowed - likely).iter().collect();
        others.retain(|&point| !is_foul(self.board, point));
        // A lost game is still resisted where the opponent is strongest.
        others.sort_by_key(|&p| {
            let distance = p.x().abs_diff(centre.x()).pow(2) + p.y().abs_diff(centre.y()).pow(2);
            (Reverse(self.board.threat(p, them)), distance)
        });
        // These ignore a threat. Left untried, one would rank above a defence that loses later.
        if let Rest::Lose(_) = rest {
            others.truncate(self.job.lines.saturating_sub(self.drafts.len()));
        }
        self.drafts.extend(others.into_iter().map(|point| Draft::untried(point, 0.0)));

        let old = self.tree.moves(root);
        for edge in old.into_iter().flat_map(Moves::iter) {
            let drafts = self.drafts.iter_mut();
            drafts
                .filter(|draft| draft.point == edge.point())
                .for_each(|d| *d = d.inheriting(edge));
        }
        self.drafts.sort_by_key(|draft| draft.child == 0);
        self.tree.replace_moves(root, old.map_or(0, |moves| moves.id), &self.drafts, Rest::Nothing)
    }

    /// Moves that must not depend on the policy to be noticed.
    fn favoured_points(&mut self) -> PointSet {
        let win = Vcf::search(self.board, &mut 0, ROOT_VCF_BUDGET);
        let (board, us) = (&*self.board, self.board.to_move());
        let fives =
            board.forcing_points(us).iter().filter(|&p| board.threat(p, us) == Threat::Five);
        fives.chain(win.map(|win| win.first).or(self.job.open_centre())).collect()
    }

    fn likely_points(&mut self) -> (PointSet, Rest) {
        let (empty, board) = (*self.board.empty_points(), &mut *self.board);
        if board.count(!board.to_move(), Threat::Five) > 0 {
            (defences::five_blocks(board).into_iter().collect(), Rest::Lose(2))
        } else if let Some((answers, plies)) = defences::answers(board) {
            (answers, Rest::Lose(plies as u8))
        } else if self.is_convolutional {
            (empty, Rest::Nothing)
        } else {
            let near = self.line.iter().fold(self.near, |near, &point| near | stencil::near(point));
            (near & empty, Rest::Unexamined)
        }
    }

    fn rate(&mut self, points: PointSet) {
        self.rated.clear();
        if points.len() > 1 {
            self.evaluator.rate(self.board, points, &mut self.rated);
        } else {
            self.rated.extend(points.iter().map(|point| Rated { point, logit: 0 }));
        }
        self.rated.retain(|entry| !is_foul(self.board, entry.point));
    }

    /// Appends the rated points, likeliest first, with priors that add up to 1.
    fn draft_rated(&mut self) {
        self.rated.sort_unstable_by_key(likeliest_first);
        let (start, highest) =
            (self.drafts.len(), self.rated.first().map_or(0, |entry| entry.logit));
        let scale = 100.0 / (ACTIVATION_UNIT * self.job.config.params.policy_temperature) as f32;
        self.drafts.extend(self.rated.iter().map(|&Rated { point, logit }| {
            Draft::untried(point, libm::expf((logit - highest) as f32 * scale))
        }));
        let total: f32 = self.drafts[start..].iter().map(|draft| draft.prior).sum();
        self.drafts[start..].iter_mut().for_each(|draft| draft.prior /= total);
    }
}
