use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// What is left of the mover's game time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    /// Added after each move.
    pub increment: Duration,
}

/// When a search ends: at the first limit reached, or with none, when it is stopped or has
/// nothing left to learn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The most this move may take. Zero asks for a move at once.
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// Moves made in search, or visits of a Monte Carlo search, over all threads.
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl Limits {
    /// A move time that stands alone, turned into the nodes of an ordinary machine, so that the
    /// result is the same every time.
    pub fn counted(self, nodes_per_second: f64) -> Limits {
        let Limits { move_time: Some(time), clock: None, nodes: None, depth: None } = self else {
            return self;
        };
        let nodes = (time.as_secs_f64() * nodes_per_second) as u64;
        Limits { nodes: Some(nodes.max(1)), ..Limits::default() }
    }

    pub fn is_unlimited(&self) -> bool {
        *self == Limits::default()
    }
}

/// Ends a search from another thread. Clones share the flag; use a new one for each search.
#[derive(Clone, Debug, Default)]
pub struct StopFlag {
    raised: Arc<AtomicBool>,
    poll: Option<fn() -> bool>,
}

impl StopFlag {
    pub fn new() -> Self {
        Self::default()
    }

    /// One that also asks `poll`, for where no other thread can reach it, as in a web worker.
    /// A search asks often, and once `poll` has said yes it must go on saying so.
    pub fn polling(poll: fn() -> bool) -> Self {
        StopFlag { poll: Some(poll), ..Self::default() }
    }

    pub fn stop(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.raised.load(Ordering::Relaxed) || self.poll.is_some_and(|poll| poll())
    }
}
