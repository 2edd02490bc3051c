//! A bounded pool of engines, in which a game's reply goes first.
//!
//! Each kind of search has a queue of its own, and a reply waits only for other replies. An
//! analysis cannot be paused, so a reply that finds analyses on the workers runs beside them, and
//! no more of them start until there is room again.
//!
//! Everything that a search holds is released by dropping its future, which is what happens to a
//! request when its client leaves.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use kifune_app::http::Purpose;
use kifune_app::{ApiError, Code, Engines};
use kifune_core::StopFlag;
use serde::Serialize;
use tokio::sync::watch;
use utoipa::ToSchema;

/// After this long in the queue a search is turned away, as its client would rather know.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// A number of searches for each [`Purpose`].
type Counts = [usize; 3];

#[derive(Clone, Copy, Default)]
struct Tally {
    /// Waiting or running.
    admitted: Counts,
    running: Counts,
}

impl Tally {
    fn has_room(&self, purpose: Purpose, workers: usize) -> bool {
        let ([replies, _, all_long], [playing, brief, long]) = (self.admitted, self.running);
        // Analyses leave a worker to the games, if there are two.
        let share = (workers - 1).max(1);
        match purpose {
            Purpose::Play => playing < workers,
            // One brief analysis and the long ones overlook each other, so that neither starves.
            Purpose::Brief if brief == 0 => replies < workers,
            Purpose::Brief => brief + all_long < share && replies + brief + long < workers,
            Purpose::Long => long < share && replies + brief.saturating_sub(1) + long < workers,
        }
    }
}

pub struct Pool {
    workers: usize,
    /// Of each purpose, running or waiting.
    capacity: usize,
    tally: watch::Sender<Tally>,
    /// Each is held by the first in its queue, and passed on in order of arrival.
    queues: [tokio::sync::Mutex<()>; 3],
    engines: Arc<Engines>,
    refused: AtomicU64,
}

/// The state of the search pool.
#[derive(Serialize, ToSchema)]
pub struct Load {
    workers: usize,
    running: usize,
    waiting: usize,
    /// Searches turned away since the service started.
    refused: u64,
}

/// A place in a queue.
pub struct Ticket<'a> {
    pool: &'a Pool,
    entry: Entry,
}

/// A search's part in the tally, until it is dropped.
struct Entry {
    tally: watch::Sender<Tally>,
    purpose: Purpose,
    is_running: bool,
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.tally.send_modify(|tally| {
            tally.admitted[self.purpose as usize] -= 1;
            tally.running[self.purpose as usize] -= usize::from(self.is_running);
        });
    }
}

struct StopOnDrop(StopFlag);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Pool {
    pub fn new(workers: usize, queue: usize, engines: Arc<Engines>) -> Pool {
        Pool {
            workers,
            capacity: workers.saturating_add(queue),
            tally: watch::Sender::default(),
            queues: Default::default(),
            engines,
            refused: AtomicU64::new(0),
        }
    }

    /// The most that can run at once: a reply on every worker, beside the analyses already begun.
    pub fn most_searches(&self) -> usize {
        2 * self.workers + 1
    }

    /// Answers at once. Take the ticket before any other work, so that refusing is cheap.
    pub fn admit(&self, purpose: Purpose) -> Result<Ticket<'_>, ApiError> {
        let is_admitted = self.tally.send_if_modified(|tally| {
            let has_room = tally.admitted[purpose as usize] < self.capacity;
            tally.admitted[purpose as usize] += usize::from(has_room);
            has_room
        });
        if !is_admitted {
            return Err(self.refuse("the search queue is full"));
        }
        let entry = Entry { tally: self.tally.clone(), purpose, is_running: false };
        Ok(Ticket { pool: self, entry })
    }

    pub fn load(&self) -> Load {
        let Tally { admitted, running } = *self.tally.borrow();
        let running = running.iter().sum();
        Load {
            workers: self.workers,
            running,
            waiting: admitted.iter().sum::<usize>() - running,
            refused: self.refused.load(Ordering::Relaxed),
        }
    }

    fn refuse(&self, cause: &str) -> ApiError {
        self.refused.fetch_add(1, Ordering::Relaxed);
        Code::Busy.because(format!("{cause}; try again shortly"))
    }

    async fn wait_for_worker(&self, entry: &mut Entry) {
        let _first = self.queues[entry.purpose as usize].lock().await;
        let mut changes = self.tally.subscribe();
        let mut start = |tally: &mut Tally| {
            entry.is_running = tally.has_room(entry.purpose, self.workers);
            tally.running[entry.purpose as usize] += usize::from(entry.is_running);
            entry.is_running
        };
        while !self.tally.send_if_modified(&mut start) {
            changes.changed().await.expect("the pool holds a sender");
        }
    }
}

impl Ticket<'_> {
    /// Runs `job` on a thread of its own. `stop` is raised after `deadline`, or when this future
    /// is dropped.
    pub async fn run<T: Send + 'static>(
        self,
        deadline: Duration,
        stop: StopFlag,
        job: impl FnOnce(&Engines, &StopFlag) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let Ticket { pool, mut entry } = self;
        let waited = tokio::time::timeout(LONGEST_WAIT, pool.wait_for_worker(&mut entry)).await;
        waited.map_err(|_| pool.refuse("no search worker came free"))?;
        let (engines, stopper) = (Arc::clone(&pool.engines), StopOnDrop(stop.clone()));
        let mut thread = tokio::task::spawn_blocking(move || {
            // The worker stays taken until the search has really ended.
            let _held = entry;
            job(&engines, &stop)
        });
        let joined = match tokio::time::timeout(deadline, &mut thread).await {
            Ok(joined) => joined,
            Err(_) => {
                drop(stopper);
                thread.await
            }
        };
        joined.map_err(ApiError::internal)?
    }
}

#[cfg(test)]
mod tests {
    use kifune_gomoku::Rule;

    use super::Purpose::{Brief, Long, Play};
    use super::*;

    const UNHURRIED: Duration = Duration::from_secs(3_600);

    #[tokio::test]
    async fn the_deadline_stops_a_search_that_would_never_end() {
        let pool = Pool::new(1, 0, Arc::default());
        let endless = |_: &Engines, stop: &StopFlag| {
            while !stop.is_stopped() {
                std::thread::yield_now();
            }
            Ok("best so far")
        };
        let run = pool.admit(Play).unwrap().run(Duration::ZERO, StopFlag::new(), endless);
        assert_eq!(run.await.unwrap(), "best so far");
    }

    #[tokio::test]
    async fn a_panic_costs_one_request_and_no_worker() {
        let pool = Pool::new(1, 0, Arc::default());
        let run = |job: fn(&Engines, &StopFlag) -> Result<u8, ApiError>| {
            pool.admit(Play).unwrap().run(UNHURRIED, StopFlag::new(), job)
        };
        let panicked = run(|e, _| e.lend_gomoku(Rule::Freestyle, |_| panic!("on purpose")));
        assert_eq!(panicked.await.unwrap_err().error, Code::Internal);
        assert_eq!(run(|e, _| e.lend_gomoku(Rule::Freestyle, |_| Ok(5))).await.unwrap(), 5);
    }

    /// How many of each purpose run when crowds of 20 arrive in this order, and none ends.
    fn running_after(workers: usize, crowds: &[Purpose]) -> Counts {
        let mut tally = Tally::default();
        for &purpose in crowds {
            tally.admitted[purpose as usize] = 20;
            while tally.has_room(purpose, workers) {
                tally.running[purpose as usize] += 1;
            }
        }
        let most = Pool::new(workers, 0, Arc::default()).most_searches();
        assert!(tally.running.iter().sum::<usize>() <= most);
        tally.running
    }

    #[test]
    fn replies_get_every_worker_and_no_analysis_starts_before_them() {
        assert_eq!(running_after(2, &[Brief]), [0, 1, 0]);
        assert_eq!(running_after(8, &[Brief]), [0, 7, 0]);
        assert_eq!(running_after(8, &[Long, Brief, Play]), [8, 1, 7]);
        assert_eq!(running_after(8, &[Brief, Long, Play]), [8, 7, 2]);
        assert_eq!(running_after(1, &[Long, Brief, Play]), [1, 1, 1]);
        assert_eq!(running_after(1, &[Brief, Long, Play]), [1, 1, 1]);
        assert_eq!(running_after(2, &[Play, Long, Brief]), [2, 0, 0]);
    }
}
