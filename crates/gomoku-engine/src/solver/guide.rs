//! How much work a position or a move is taken to need, before it has been searched.

use kifune_core::Score;
use kifune_gomoku::patterns::Threat;

/// The attacker's score at which a position counts as twice the work of a clear win.
const PROMISING_SCORE: f32 = 400.0;
/// The loss of score that multiplies the rest of the work by e.
const SCORE_STEP: f32 = 300.0;
/// The logarithm of the largest weight.
const MOST_DOUBT: f32 = 15.0;

#[derive(Clone, Copy)]
pub struct Guide {
    /// Added for each attack, so that long lines cost more.
    pub ply_cost: f32,
    /// A move's weight is its odds against the likeliest, to this power.
    policy_trust: f32,
    /// The most that a poor score adds to a position's work.
    value_trust: f32,
    /// The part of the counter-fours' work that is added to that of the other defences.
    pub counter_share: f32,
    /// A counter-four is searched first once it is this many times as hard as those.
    pub counter_lead: f32,
}

impl Guide {
    /// The first follows the network down long, natural attacks. The second hardly listens, and
    /// finds the short wins with an unlikely move that composers are fond of.
    pub const ALL: [Guide; 2] = [
        Guide {
            ply_cost: 2.0,
            policy_trust: 0.45,
            value_trust: 100.0,
            counter_share: 0.1,
            counter_lead: 2.0,
        },
        Guide {
            ply_cost: 1.5,
            policy_trust: 0.15,
            value_trust: 6.0,
            counter_share: 0.8,
            counter_lead: 0.6,
        },
    ];

    /// A first proof number, from the attacker's score.
    pub fn work(&self, score: Score) -> f32 {
        1.0 + libm::expf((PROMISING_SCORE - score.0 as f32) / SCORE_STEP).min(self.value_trust)
    }

    /// `surprise` is how far the move's logit lies below the highest.
    pub fn weight(&self, surprise: f32, makes: Threat) -> f32 {
        let weakness = match makes {
            Threat::None => 4.0,
            Threat::OpenTwo => 1.0,
            _ => 0.0,
        };
        libm::expf((self.policy_trust * surprise + weakness).min(MOST_DOUBT))
    }
}
