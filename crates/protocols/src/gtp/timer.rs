//! The game clock, run by the engine itself between the controller's reports.

use std::time::Duration;

use kifune_core::{ByColour, Clock, Colour};

#[derive(Clone, Copy, Debug, Default)]
pub struct Timer {
    at_start: Option<Time>,
    now: ByColour<Option<Time>>,
}

#[derive(Clone, Copy, Debug)]
struct Time {
    main: Duration,
    /// What each move may take once the main time is gone.
    overtime: Duration,
}

impl Timer {
    pub fn new(game_time: Option<Duration>) -> Timer {
        Timer::starting_at(game_time.map(|main| Time { main, overtime: Duration::ZERO }))
    }

    /// As `time_settings` gives it: a period without stones, or no time at all, means no clock.
    pub fn with_overtime(main: Duration, period: Duration, stones: u32) -> Timer {
        match period.checked_div(stones).filter(|overtime| !overtime.is_zero()) {
            Some(overtime) => Timer::starting_at(Some(Time { main, overtime })),
            None => Timer::new((period.is_zero() && !main.is_zero()).then_some(main)),
        }
    }

    fn starting_at(time: Option<Time>) -> Timer {
        Timer { at_start: time, now: ByColour::new(time, time) }
    }

    pub fn game_time(&self) -> Option<Duration> {
        self.at_start.map(|time| time.main)
    }

    pub fn restart(&mut self) {
        *self = Timer::starting_at(self.at_start);
    }

    /// As `time_left` gives it: with stones to play, the main time is gone.
    pub fn set_left(&mut self, colour: Colour, left: Duration, stones: u32) {
        let overtime = self.at_start.map_or(Duration::ZERO, |time| time.overtime);
        self.now[colour] = Some(match left.checked_div(stones) {
            Some(overtime) => Time { main: Duration::ZERO, overtime },
            None => Time { main: left, overtime },
        });
    }

    pub fn exchange(&mut self) {
        self.now = ByColour::from_fn(|colour| self.now[!colour]);
    }

    pub fn spend(&mut self, colour: Colour, spent: Duration) {
        if let Some(time) = &mut self.now[colour] {
            time.main = time.main.saturating_sub(spent);
        }
    }

    /// What the next move can take at the very most, and what every later move gets anew.
    pub fn clock(&self, colour: Colour) -> Option<Clock> {
        let Time { main, overtime } = self.now[colour]?;
        Some(Clock { remaining: main.saturating_add(overtime), increment: overtime })
    }
}
