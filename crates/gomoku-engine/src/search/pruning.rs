//! The guesses that make the search selective. None of them can produce a proven score.

use kifune_core::Score;
use kifune_gomoku::patterns::Threat;

use super::depth::Depth;
use super::logarithm::ln;
use super::node::{Kind, Node};
use super::params::Params;
use super::picker::Candidate;
use super::table::{Bound, Entry};
use super::worker::Frame;
use crate::network::Estimate;

/// The score of a node whose likely moves all lose, without a proof that the others do.
pub const NEARLY_LOST: Score = Score(-1_500);
/// Larger changes of the score, and larger distances from alpha, count as these.
const LARGEST_TREND: i32 = 150;
const LARGEST_LEAD: i32 = 100;
const LARGEST_DEFICIT: i32 = 200;
const LARGEST_GAIN: i32 = 100;
const LARGEST_SWING: i32 = 120;
/// How far a score usually moves between two turns of one side.
const USUAL_SWING: i32 = 50;
/// The surprise of a move with a chance of about one in five.
const MILD_SURPRISE: i32 = 384;
/// Razoring grows more careful past this depth.
const SHALLOW: Depth = Depth::plies(4);
/// The policy loses weight in the reductions between these depths.
const FADE: [Depth; 2] = [Depth::plies(5), Depth::plies(13)];

impl Params {
    /// Reverse futility: the position is so good that a search would hardly drag it below beta.
    /// `trend` is what the score has gained since the mover's last turn.
    #[inline]
    pub(super) fn is_safely_above(
        &self,
        node: &Node,
        eval: Estimate,
        trend: i32,
        is_threatened: bool,
    ) -> bool {
        let margin = self.futility_base
            + node.depth.times(self.futility_per_ply)
            + self.futility_threatened * i32::from(is_threatened);
        let hope = trend.clamp(-LARGEST_TREND, LARGEST_TREND) * self.futility_trend / 100;
        let margin = (scaled(margin, eval.fall, self.futility_spread) - hope).max(0);
        !node.beta.is_loss() && eval.score - margin >= node.beta
    }

    /// Razoring: the position is so bad that only a run of fours could lift it above alpha.
    #[inline]
    pub(super) fn is_hopeless(&self, node: &Node, eval: Estimate) -> bool {
        let margin = self.razor_base
            + node.depth.times(self.razor_per_ply)
            + (node.depth.max(SHALLOW) - SHALLOW).times(self.razor_deep);
        !node.alpha.is_win()
            && eval.score + scaled(margin, eval.rise, self.razor_spread) <= node.alpha
    }

    /// How far a revaluation might yet lower and raise the `first` estimate. A deep node's margins
    /// are wide enough without it.
    #[inline]
    pub(super) fn revaluation_room(&self, node: &Node, first: Estimate) -> [i32; 2] {
        let left = self.revaluation_depth - node.depth.0.clamp(0, self.revaluation_depth);
        let percent = 100 * left / self.revaluation_depth;
        [(self.revaluation_fall, first.fall), (self.revaluation_rise, first.rise)]
            .map(|(room, spread)| room * i32::from(spread) * percent / 10_000)
    }

    /// Whether to drop the move, and all that follow it.
    #[inline]
    pub(super) fn is_too_unlikely(&self, node: &Node, candidate: Candidate, frame: &Frame) -> bool {
        // A mistake on the principal variation reaches the root, so it gets a deeper node's width.
        let depth = node.depth + Depth::plies(if node.kind == Kind::Pv { 2 } else { 0 });
        let mut doubt = 0;
        if node.kind != Kind::Pv && candidate.rank > 0 {
            let deficit = (node.alpha.0 - frame.standing.0).clamp(-LARGEST_LEAD, LARGEST_DEFICIT);
            doubt += deficit * self.surprise_limit_deficit / 100;
            doubt += (100 - i32::from(frame.eval.rise)) * self.surprise_limit_calm / 100;
        }
        100 * candidate.rank as i32 >= self.move_limit_base + depth.times(self.move_limit_per_ply)
            || candidate.surprise + doubt
                > self.surprise_limit_base + depth.times(self.surprise_limit_per_ply)
    }

    /// Whether to stop looking for a defence. A search that asks for a proof never does.
    #[inline]
    pub(super) fn gives_up(&self, node: &Node, losing_moves: usize) -> bool {
        node.alpha > NEARLY_LOST
            && 100 * losing_moves as i32
                >= self.desperate_limit + node.depth.times(self.move_limit_per_ply)
    }

    /// A `score` that fails high, drawn towards beta, since a shallow search overstates its lead.
    #[inline]
    pub(super) fn tempered(&self, node: &Node, score: Score) -> Score {
        let is_proven = score.is_proven() || node.beta.is_proven();
        if node.kind == Kind::Pv || score <= node.beta || is_proven {
            return score;
        }
        let weights = self.fail_high_doubt + node.depth.0.max(1);
        score - (score.0 - node.beta.0) * self.fail_high_doubt / weights
    }

    /// What to give back to the mover of the opponent's `gain` by its last move. The best of several
    /// moves is often only the one that the network overrates most.
    #[inline]
    pub(super) fn doubted_gain(&self, gain: i32) -> i32 {
        gain.clamp(0, LARGEST_GAIN) * self.gain_doubt / 100
    }

    /// Late move reduction, for a move that makes `threat`.
    #[inline]
    pub(super) fn reduction(
        &self,
        node: &Node,
        candidate: Candidate,
        threat: Threat,
        eval: Estimate,
    ) -> Depth {
        let log_depth = ln(node.depth.max(Depth::PLY).0 as u32) - ln(Depth::PLY.0 as u32);
        let late = (((log_depth * ln(candidate.rank as u32 + 1)) >> 8) * self.reduction_late) >> 8;
        let mut surprise = candidate.surprise;
        if threat >= Threat::OpenThree && !threat.is_forcing() {
            surprise -= (surprise - MILD_SURPRISE).max(0) * self.reduction_three_discount / 100;
        }
        let fade =
            (node.depth.clamp(FADE[0], FADE[1]) - FADE[0]).times(self.reduction_surprise_fade);
        let surprising = (surprise * (self.reduction_surprise - fade).max(0)) >> 8;
        let by_kind = match node.kind {
            Kind::Pv => -self.reduction_pv,
            Kind::Cut => self.reduction_cut_node,
            Kind::All => 0,
        };
        let calm = (100 - i32::from(eval.rise)) * self.reduction_calm_move / 100;
        Depth((self.reduction_base + late + surprising + by_kind + calm).max(0))
    }

    /// What is taken off a whole node whose moves are little known, whose score looks sure, or
    /// whose `trend` shows that a side has just gone wrong.
    #[inline]
    pub(super) fn node_reduction(
        &self,
        node: &Node,
        eval: Estimate,
        trend: i32,
        entry: Option<Entry>,
    ) -> Depth {
        let is_unknown = entry.is_none_or(|entry| entry.best.is_none());
        let unknown =
            self.reduction_unknown * i32::from(is_unknown && node.depth >= Depth::plies(4));
        let shallow = entry.filter(|_| node.kind == Kind::Pv).map_or(0, |entry| {
            let missing = node.depth - entry.depth - Depth::PLY;
            missing.clamp(Depth::ZERO, Depth::plies(6)).times(self.reduction_shallow)
        });
        let calm = ((100 - i32::from(eval.fall)) * self.reduction_calm_fall
            + (100 - i32::from(eval.rise)) * self.reduction_calm_rise)
            / 100;
        let swing = (trend.abs().min(LARGEST_SWING) - USUAL_SWING) * self.reduction_swing / 100;
        Depth(unknown + swing + (shallow + calm).min(node.depth.0 / 2).max(-self.extension_sharp))
    }

    /// The score that no other move may reach if the hash move is to count as singular, where the
    /// entry is solid enough to make that test worth its cost.
    #[inline]
    pub(super) fn singular_bar(&self, node: &Node, entry: &Entry) -> Option<Score> {
        let is_solid = entry.bound != Bound::Upper && entry.depth + Depth::plies(3) >= node.depth;
        (node.depth.0 >= self.singular_depth && is_solid && !entry.score.is_proven())
            .then(|| entry.score - self.singular_margin)
    }
}

/// `margin`, of which `weight` percent grows with `spread`.
#[inline]
fn scaled(margin: i32, spread: u8, weight: i32) -> i32 {
    let percent = 100 + (i32::from(spread) - 100) * weight / 100;
    margin.max(0) * percent.max(0) / 100
}
