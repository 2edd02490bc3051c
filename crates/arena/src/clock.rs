//! What a player may spend. The arena's own measure is the only one that counts.

use std::fmt;
use std::time::Duration;

use humantime::format_duration;
use serde::{Deserialize, Serialize};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
/// Engines aim at a move's limit and so pass it a little. This is the Gomocup judge's tolerance.
const DEFAULT_MARGIN: Duration = Duration::from_secs(1);
const DEFAULT_HANG_AFTER: Duration = Duration::from_secs(30);
/// A game lost on time is not worth a long wait to learn whether the engine is late or dead.
const LONGEST_WAIT_WHEN_LATE: Duration = Duration::from_secs(3);
/// Gomocup engines hold milliseconds in 31 bits.
const LONGEST_TIME: Duration = Duration::from_secs(500 * 3600);
const SHORTEST_TIME: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Clock {
    #[serde(with = "humantime_serde")]
    pub game_time: Option<Duration>,
    #[serde(with = "humantime_serde")]
    pub increment: Option<Duration>,
    /// The arena shares the game time out, and hands the engine a time for each move.
    pub share: bool,
    #[serde(with = "humantime_serde")]
    pub move_time: Option<Duration>,
    /// Nodes or iterations a move.
    pub nodes: Option<u64>,
    /// How late an answer may be.
    #[serde(with = "humantime_serde")]
    pub margin: Option<Duration>,
    /// The longest silence where no time limit applies: at start-up, and at fixed nodes.
    #[serde(with = "humantime_serde")]
    pub hang_after: Option<Duration>,
}

impl Clock {
    /// This clock, with `base` supplying what it leaves out. Limits are taken all or none.
    #[must_use]
    pub fn or(self, base: Clock) -> Clock {
        let (margin, hang_after) =
            (self.margin.or(base.margin), self.hang_after.or(base.hang_after));
        let names_limits = Clock { margin: None, hang_after: None, ..self } != Clock::default();
        Clock { margin, hang_after, ..if names_limits { self } else { base } }
    }

    pub(crate) fn checked(self) -> Result<Clock, String> {
        let clock = self.or(Clock { move_time: Some(DEFAULT_MOVE_TIME), ..Clock::default() });
        for (name, time, least) in [
            ("game_time", clock.game_time, SHORTEST_TIME),
            ("move_time", clock.move_time, SHORTEST_TIME),
            ("hang_after", clock.hang_after, SHORTEST_TIME),
            ("increment", clock.increment, Duration::ZERO),
            ("margin", clock.margin, Duration::ZERO),
        ] {
            if time.is_some_and(|time| !(least..=LONGEST_TIME).contains(&time)) {
                return Err(format!("{name} must be from {} to 500h", format_duration(least)));
            }
        }
        if clock.game_time.is_none() && (clock.share || clock.increment.is_some()) {
            Err("share and increment need a game_time".to_owned())
        } else if clock.nodes == Some(0) {
            Err("nodes must be 1 or more".to_owned())
        } else {
            Ok(clock)
        }
    }

    pub(crate) fn patience(&self) -> Duration {
        self.hang_after.unwrap_or(DEFAULT_HANG_AFTER)
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.game_time.or(self.move_time).is_some()
    }

    /// The game time, if it is the engine that manages it.
    pub(crate) fn engines_game_time(&self) -> Option<Duration> {
        self.game_time.filter(|_| !self.share)
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.game_time.map(|time| format!("{} a game", format_duration(time))),
            self.increment.map(|time| format!("{} increment", format_duration(time))),
            self.share.then(|| "shared out by the arena".to_owned()),
            self.move_time.map(|time| format!("{} a move", format_duration(time))),
            self.nodes.map(|nodes| format!("{nodes} nodes a move")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// The terms of one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// The engine is told these two.
    pub move_time: Option<Duration>,
    pub time_left: Option<Duration>,
    /// A later answer loses on time.
    pub limit: Option<Duration>,
    /// With no answer by then, the engine hangs.
    pub wait: Duration,
}

impl Allowance {
    pub fn is_exceeded_by(&self, taken: Duration) -> bool {
        self.limit.is_some_and(|limit| taken > limit)
    }
}

/// One player's clock during one game.
pub struct Timer {
    clock: Clock,
    turns: u32,
    used: Duration,
}

impl Timer {
    pub fn new(clock: Clock) -> Timer {
        Timer { clock, turns: 0, used: Duration::ZERO }
    }

    pub fn allowance(&self, moves_to_go: u32) -> Allowance {
        let Clock { game_time, share, margin, .. } = self.clock;
        let increment = self.clock.increment.unwrap_or_default();
        let granted =
            game_time.map(|time| time.saturating_add(increment.saturating_mul(self.turns)));
        let left = granted.map(|granted| granted.saturating_sub(self.used));
        let shared = left
            .filter(|_| share)
            .map(|left| (left / moves_to_go + increment).min(left / 2).max(SHORTEST_TIME));
        let move_time = shared.into_iter().chain(self.clock.move_time).min();
        // An engine that manages its own game time must also keep its own reserve.
        let game_margin = margin.unwrap_or(if share { DEFAULT_MARGIN } else { Duration::ZERO });
        let limits = [
            move_time.map(|time| time.saturating_add(margin.unwrap_or(DEFAULT_MARGIN))),
            granted.map(|granted| granted.saturating_add(game_margin).saturating_sub(self.used)),
        ];
        let (limit, patience) = (limits.into_iter().flatten().min(), self.clock.patience());
        let wait =
            limit.map_or(patience, |l| l.saturating_add(patience.min(LONGEST_WAIT_WHEN_LATE)));
        Allowance { move_time, time_left: left.filter(|_| !share), limit, wait }
    }

    pub fn charge(&mut self, taken: Duration) {
        self.turns += 1;
        self.used = self.used.saturating_add(taken);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(milliseconds: u64) -> Option<Duration> {
        Some(Duration::from_millis(milliseconds))
    }

    #[test]
    fn the_increment_comes_after_the_move() {
        let mut timer =
            Timer::new(Clock { game_time: ms(5000), increment: ms(100), ..Clock::default() });
        assert_eq!(timer.allowance(20).limit, ms(5000));
        timer.charge(Duration::from_secs(2));
        let Allowance { move_time, time_left, limit, .. } = timer.allowance(20);
        assert_eq!([move_time, time_left, limit], [None, ms(3100), ms(3100)]);
    }

    #[test]
    fn a_share_follows_the_time_left_and_lateness_adds_up() {
        let mut timer = Timer::new(Clock { game_time: ms(3000), share: true, ..Clock::default() });
        let Allowance { move_time, time_left, limit, .. } = timer.allowance(30);
        assert_eq!([move_time, time_left, limit], [ms(100), None, ms(1100)]);
        timer.charge(Duration::from_millis(3800));
        let Allowance { move_time, limit, .. } = timer.allowance(30);
        assert_eq!([move_time, limit], [ms(1), ms(200)]);
    }

    #[test]
    fn limits_are_inherited_all_or_none() {
        let base = Clock { game_time: ms(5000), margin: ms(50), ..Clock::default() };
        let nodes = Clock { nodes: Some(9), ..Clock::default() };
        assert_eq!(nodes.or(base), Clock { margin: ms(50), ..nodes });
        assert_eq!(
            Clock { margin: ms(7), ..Clock::default() }.or(base),
            Clock { margin: ms(7), ..base }
        );
        assert_eq!(Timer::new(nodes).allowance(20).limit, None);
    }
}
