//! How much work a position or a move is taken to need, before it has been searched.

use kifune_core::Score;

/// The attacker's score at which a position counts as twice the work of a clear win.
const PROMISING_SCORE: f32 = 500.0;
/// The loss of score that multiplies the rest of the work by e.
const SCORE_STEP: f32 = 400.0;
/// What each point on which the defender could make a four adds to the work, as a share of it.
const COUNTER_WORK: f32 = 0.2;
const MOST_COUNTERS: usize = 12;
/// Added for each attack, so that long lines cost more.
const PLY_COST: f32 = 4.0;
/// Logarithms of weights: of a move that makes no three, and of one that does not build on the last.
const QUIET_DOUBT: f32 = 0.5;
const LOOSE_DOUBT: f32 = 0.6;
const MOST_DOUBT: f32 = 15.0;

#[derive(Clone, Copy)]
pub struct Guide {
    /// A move's weight is its odds against the likeliest, to this power.
    policy_trust: f32,
    /// The most that a poor score adds to a position's work.
    value_trust: f32,
    /// How much the work spent in vain on a position counts against it.
    fatigue: f32,
}

impl Guide {
    /// The first hardly listens to the network, and finds the wins with an unlikely move that
    /// composers are fond of. The second follows it down long, natural attacks.
    pub const ALL: [Guide; 2] = [
        Guide { policy_trust: 0.1, value_trust: 10.0, fatigue: 0.15 },
        Guide { policy_trust: 0.3, value_trust: 35.0, fatigue: 0.08 },
    ];

    /// A first proof number, from the attacker's score and the defender's points that make a four.
    pub fn work(&self, score: Score, counters: usize) -> f32 {
        let doubt = libm::expf((PROMISING_SCORE - score.0 as f32) / SCORE_STEP);
        let counters = counters.min(MOST_COUNTERS) as f32;
        (1.0 + doubt.min(self.value_trust)) * (1.0 + COUNTER_WORK * counters)
    }

    /// What an attack costs beside its sequel, at a position that has had `spent` nodes. The
    /// network also likes positions that are won only by quiet moves, and this gets the search out
    /// of them.
    pub fn ply_cost(&self, spent: u32) -> f32 {
        PLY_COST + self.fatigue * (spent as f32).sqrt()
    }

    /// `surprise` is how far the move's logit lies below the highest.
    pub fn weight(&self, surprise: f32, is_quiet: bool, is_loose: bool) -> f32 {
        let doubt = QUIET_DOUBT * f32::from(is_quiet) + LOOSE_DOUBT * f32::from(is_loose);
        libm::expf((self.policy_trust * surprise + doubt).min(MOST_DOUBT))
    }
}
