//! How long a search goes on.

use std::time::Duration;

use kifune_core::Limits;

use crate::report::Report;

/// The longest that workers run between two looks at their merged results.
const ROUND: Duration = Duration::from_millis(50);
/// Kept back from a game clock, for the time that a move takes to reach the referee.
const RESERVE: Duration = Duration::from_millis(100);
/// Each player is expected to fill one in this many of the empty cells.
const CELLS_PER_OWN_MOVE: usize = 4;
const FEWEST_MOVES_LEFT: usize = 6;

#[derive(Debug)]
pub struct TimeManager {
    /// This move's share of the game clock.
    share: Option<Duration>,
    maximum: Duration,
}

impl TimeManager {
    pub fn new(limits: &Limits, empty_cells: usize) -> TimeManager {
        let mut time_manager = TimeManager { share: None, maximum: Duration::MAX };
        if let Some(clock) = limits.clock {
            let usable = clock.remaining.saturating_sub(RESERVE);
            let moves_left = (empty_cells / CELLS_PER_OWN_MOVE).max(FEWEST_MOVES_LEFT) as u32;
            let share = (usable / moves_left).saturating_add(clock.increment).min(usable / 2);
            time_manager = TimeManager { share: Some(share), maximum: (share * 2).min(usable / 2) };
        }
        time_manager.maximum = time_manager.maximum.min(limits.move_time.unwrap_or(Duration::MAX));
        time_manager
    }

    /// The most that the move may take, if time limits it.
    pub fn maximum(&self) -> Option<Duration> {
        Some(self.maximum).filter(|&time| time < Duration::MAX)
    }

    /// What a choice that is neither clear nor close takes.
    pub fn usual(&self) -> Option<Duration> {
        self.share.into_iter().chain(self.maximum()).min()
    }

    /// The time since the start at which to look at the results again.
    pub fn next_pause(&self, elapsed: Duration) -> Duration {
        (elapsed + self.share.map_or(ROUND, |share| ROUND.min(share / 4))).min(self.maximum)
    }

    /// On a game clock, a clear choice takes half its share, and a close one up to twice.
    /// A choice that has fewer visits than its rival is a close one.
    pub fn is_over(&self, report: &Report) -> bool {
        let visits = |rank: usize| report.candidates.get(rank).map_or(0, |c| c.visits);
        self.is_over_with(report.elapsed, visits(0), visits(1))
    }

    fn is_over_with(&self, elapsed: Duration, leader: u64, runner_up: u64) -> bool {
        let is_decided = self.share.is_some_and(|share| {
            elapsed >= share / 2 && leader >= 10 * runner_up
                || elapsed >= share && 2 * leader >= 3 * runner_up
        });
        is_decided || elapsed >= self.maximum
    }
}

#[cfg(test)]
mod tests {
    use kifune_core::Clock;

    use super::*;

    fn on_clock(remaining: Duration, increment: Duration, empty_cells: usize) -> TimeManager {
        let clock = Some(Clock { remaining, increment });
        TimeManager::new(&Limits { clock, ..Limits::default() }, empty_cells)
    }

    #[test]
    fn the_longest_game_never_touches_the_reserve() {
        let mut remaining = Duration::from_secs(300);
        for empty_cells in (1..=361).rev().step_by(2) {
            remaining -= on_clock(remaining, Duration::ZERO, empty_cells).maximum;
            assert!(remaining >= RESERVE);
        }
        let second = Duration::from_secs(1);
        assert!(on_clock(second, Duration::MAX, 9).maximum < second);
        assert!(on_clock(Duration::MAX, Duration::MAX, 9).maximum < Duration::MAX);
    }

    #[test]
    fn a_close_choice_gets_more_time_than_a_clear_one() {
        let time_manager = on_clock(Duration::from_secs(300) + RESERVE, Duration::ZERO, 121);
        let seconds = |runner_up| {
            (0..).find(|&s| time_manager.is_over_with(Duration::from_secs(s), 100, runner_up))
        };
        assert_eq!([5, 50, 95, 400].map(seconds), [5, 10, 20, 20].map(Some));
    }
}
