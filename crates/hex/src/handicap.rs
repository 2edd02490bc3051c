//! How the engine plays below full strength.
//!
//! Even without a search the network beats any number of playouts that a move has time for, so no
//! ladder of playouts leads up to it. Instead a level plays some of its moves carelessly.

use kifune_hex_rules::Position;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::network::Query;
use crate::options::Policy;

/// At every twentieth strength: the share of careless moves, and the binary logarithm of the
/// network's visits for the others.
const RUNGS: [(f64, f64); 6] =
    [(1.0, 0.0), (0.78, 0.0), (0.46, 1.0), (0.18, 5.0), (0.04, 10.0), (0.0, 12.0)];
const STRENGTH_PER_RUNG: u8 = 20;

/// The search for one move at a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handicap {
    pub policy: Policy,
    pub iterations: u64,
}

impl Handicap {
    /// `strength` is below 100, and `policy` is the engine's own.
    pub fn new(strength: u8, policy: Policy, position: &Position, seed: u64) -> Handicap {
        if policy != Policy::Network {
            return Handicap { policy, iterations: playouts(strength) };
        }
        // Playouts ask the network about the swap, and vary their first stone.
        if position.invites_swap() || position.swap_move().is_some() {
            return Handicap { policy: Policy::RaveUcb, iterations: playouts(strength) };
        }
        let rung = usize::from(strength / STRENGTH_PER_RUNG);
        let above = f64::from(strength % STRENGTH_PER_RUNG) / f64::from(STRENGTH_PER_RUNG);
        let (low, high) = (RUNGS[rung], RUNGS[rung + 1]);
        let between = |low: f64, high: f64| low + above * (high - low);
        // With the position in the draw, one seed does not slip at the same turns of every game.
        let key = Query::upright(position.frame(), position.board(), position.to_move()).key;
        if Pcg64Mcg::seed_from_u64(seed ^ key).random_bool(between(low.0, high.0)) {
            Handicap { policy: Policy::RaveUcb, iterations: playouts(0) }
        } else {
            Handicap { policy, iterations: libm::exp2(between(low.1, high.1)) as u64 }
        }
    }
}

/// 10 at strength 0, doubling every 7.
fn playouts(strength: u8) -> u64 {
    (10 << (strength / 7)) * (7 + u64::from(strength % 7)) / 7
}

#[cfg(test)]
mod tests {
    use kifune_hex_rules::Size;

    use super::*;

    #[test]
    fn a_higher_level_slips_less_often_and_searches_more() {
        let position = Position::new(Size::new(11, 11).unwrap(), false);
        let [beginner, casual, expert] = [0, 40, 80].map(|strength| {
            let moves =
                (0..400).map(|seed| Handicap::new(strength, Policy::Network, &position, seed));
            let careful = Vec::from_iter(moves.filter(|found| found.policy == Policy::Network));
            (careful.len(), careful.first().map(|found| found.iterations))
        });
        assert_eq!((beginner, casual.1, expert.1), ((0, None), Some(2), Some(1024)));
        assert!((185..250).contains(&casual.0) && (370..398).contains(&expert.0));
        assert_eq!(Handicap::new(20, Policy::Ucb, &position, 0).iterations, 74);
    }
}
