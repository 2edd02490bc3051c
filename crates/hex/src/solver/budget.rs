//! The limits of one call, over all threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use kifune_core::StopFlag;
use web_time::Instant;

pub struct Budget<'a> {
    until: Option<Instant>,
    most_nodes: u64,
    stop: &'a StopFlag,
    nodes: AtomicU64,
    is_closed: AtomicBool,
}

impl<'a> Budget<'a> {
    pub fn new(until: Option<Instant>, most_nodes: u64, stop: &'a StopFlag) -> Self {
        Budget { until, most_nodes, stop, nodes: 0.into(), is_closed: false.into() }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn count_node(&self) {
        self.nodes.fetch_add(1, Relaxed);
    }

    /// Ends the work of every thread.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    pub fn is_spent(&self) -> bool {
        self.nodes() >= self.most_nodes
            || self.is_closed.load(Relaxed)
            || self.stop.is_stopped()
            || self.until.is_some_and(|until| Instant::now() >= until)
    }
}
