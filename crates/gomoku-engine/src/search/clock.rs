//! Shares the clock out among moves.

use std::time::Duration;

use kifune_core::Limits;

use super::params::Params;

/// Kept back from a turn for the reply to reach the manager, beside a share of the turn.
const TURN_RESERVE: Duration = Duration::from_millis(20);
/// Kept back from the game clock, so that a very long game is played quickly and not forfeited.
const GAME_RESERVE: Duration = Duration::from_millis(50);
const RESERVE_PER_MOVE: Duration = Duration::from_millis(1);
/// Most games are decided within this many more moves of each side.
const MOVES_TO_GO: u32 = 14;
const LARGEST_SHARE: u32 = 5;
/// A best move that has held for this many iterations is as sure as it gets.
const STABLE: u32 = 7;
/// The usual part of a search's nodes that goes to other moves than the best.
const USUAL_RIVALS: f64 = 0.4;
/// Longer limits count as this, which keeps sums of durations from overflowing.
const FOREVER: Duration = Duration::from_secs(1 << 32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeManager {
    pub optimum: Duration,
    pub maximum: Duration,
}

/// What makes a move deserve more time, or less.
#[derive(Clone, Copy, Debug)]
pub struct Instability {
    /// For how many iterations the best move has held.
    pub stable_iterations: u32,
    pub score_drop: i32,
    /// The error that the network expects of itself, as a percentage of the usual.
    pub spread: i32,
    /// The part of the nodes that went to other moves than the best.
    pub rivals: f64,
}

impl TimeManager {
    /// `None` if time does not limit the search.
    pub fn new(limits: &Limits, empty_points: usize) -> Option<TimeManager> {
        let turn = limits.move_time.map(|time| {
            let usable = time - (TURN_RESERVE + time.min(FOREVER) / 50).min(time / 4);
            TimeManager { optimum: usable.min(FOREVER), maximum: usable.min(FOREVER) }
        });
        let game = limits.clock.map(|clock| {
            let moves_left = (empty_points as u32).div_ceil(2).max(1);
            let reserve = GAME_RESERVE + RESERVE_PER_MOVE * moves_left;
            let (remaining, increment) =
                (clock.remaining.min(FOREVER), clock.increment.min(FOREVER));
            let usable = remaining.saturating_sub(reserve).max(remaining / (moves_left + 1));
            let maximum = (usable / LARGEST_SHARE + increment).min(usable * 3 / 4);
            let optimum = usable / MOVES_TO_GO.min(moves_left) + increment * 3 / 4;
            TimeManager { optimum: optimum.min(maximum), maximum }
        });
        turn.into_iter().chain(game).reduce(|a, b| TimeManager {
            optimum: a.optimum.min(b.optimum),
            maximum: a.maximum.min(b.maximum),
        })
    }

    /// Whether to start another iteration.
    pub fn allows_iteration(&self, elapsed: Duration, params: &Params, state: Instability) -> bool {
        // Time that cannot be saved for later moves might as well be used.
        if self.optimum == self.maximum {
            return elapsed < self.maximum;
        }
        let share = |percent: i32| f64::from(percent) / 100.0;
        let stability = f64::from(state.stable_iterations.min(STABLE)) / f64::from(STABLE);
        let doubt = share(params.time_share) * (1.0 - share(params.time_stability) * stability);
        let worry = 1.0 + share(params.time_drop) * share(state.score_drop.clamp(-40, 120));
        let sharpness = 1.0 + share(params.time_spread) * (share(state.spread) - 1.0);
        let rivalry = 1.0 + share(params.time_rivals) * (state.rivals - USUAL_RIVALS);
        elapsed < self.optimum.mul_f64(doubt * worry * sharpness * rivalry)
    }
}

#[cfg(test)]
mod tests {
    use kifune_core::Clock;

    use super::*;

    #[test]
    fn a_game_that_fills_the_board_stays_within_the_clock() {
        for (millis, empty) in [(1_000, 225), (5_000, 484), (180_000, 400)] {
            let mut remaining = Duration::from_millis(millis);
            for empty in (1..=empty).rev().step_by(2) {
                let clock = Some(Clock { remaining, increment: Duration::ZERO });
                let budget =
                    TimeManager::new(&Limits { clock, ..Limits::default() }, empty).unwrap();
                let spent = budget.maximum + Duration::from_micros(500);
                remaining = remaining.checked_sub(spent).expect("time is left");
            }
        }
    }

    #[test]
    fn a_move_with_rivals_gets_more_time() {
        let budget = TimeManager { optimum: Duration::from_secs(1), maximum: FOREVER };
        let goes_on = |rivals| {
            let state = Instability { stable_iterations: 0, score_drop: 0, spread: 100, rivals };
            budget.allows_iteration(budget.optimum, &Params::default(), state)
        };
        assert_eq!([0.0, 0.9].map(goes_on), [false, true]);
    }

    #[test]
    fn the_turn_limit_caps_an_ample_clock() {
        let limits = Limits {
            move_time: Some(Duration::from_secs(1)),
            clock: Some(Clock { remaining: Duration::MAX, increment: Duration::MAX }),
            ..Limits::default()
        };
        assert_eq!(TimeManager::new(&limits, 225).unwrap().maximum, Duration::from_millis(960));
        assert_eq!(TimeManager::new(&Limits::default(), 225), None);
    }
}
