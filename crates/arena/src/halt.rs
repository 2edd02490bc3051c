use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use kifune_core::StopFlag;

/// The reasons to drop the games in progress.
#[derive(Clone)]
pub struct Halt {
    pub interrupt: Arc<AtomicBool>,
    pub deadline: Option<Instant>,
    /// Raised by a worker that has met an error.
    pub failure: StopFlag,
}

impl Halt {
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    pub fn is_due(&self) -> bool {
        self.is_interrupted()
            || self.failure.is_stopped()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
