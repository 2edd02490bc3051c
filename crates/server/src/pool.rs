//! A bounded pool of engines.
//!
//! Everything that a search holds is released by dropping its future, which is what happens to a
//! request when its client leaves.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use kifune_core::StopFlag;
use kifune_gomoku::Rule;
use kifune_gomoku_engine::{Config, Engine, Network};
use serde::Serialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use utoipa::ToSchema;

use crate::error::{ApiError, Code};

/// The memory cap of a gomoku search, beside the few megabytes of its thread.
const HASH_BYTES: usize = 16 << 20;
/// The same for Hex. The tree or table is freed when its search ends.
pub const HEX_MEMORY_MB: usize = 128;
/// After this long in the queue a search is turned away, as its client would rather know.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Play,
    /// May be long, so it is kept off the last worker.
    Analysis,
}

pub struct Pool {
    workers: usize,
    capacity: usize,
    places: Arc<Semaphore>,
    seats: Arc<Semaphore>,
    analysis_seats: Arc<Semaphore>,
    engines: Arc<Engines>,
    refused: AtomicU64,
}

/// Built on demand, and never more of them than there are workers.
pub struct Engines {
    networks: HashMap<Rule, Arc<Network>>,
    idle: Mutex<Vec<(Arc<Network>, Engine)>>,
}

impl Engines {
    pub fn lend_gomoku<T>(
        &self,
        rule: Rule,
        job: impl FnOnce(&mut Engine) -> Result<T, ApiError>,
    ) -> Result<T, ApiError> {
        let network = self.networks.get(&rule).cloned().unwrap_or_else(Network::embedded);
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop().filter(|(own, _)| Arc::ptr_eq(own, &network));
        let mut engine = spare.map_or_else(|| new_engine(&network), |(_, engine)| Ok(engine))?;
        // A panic drops the engine here, and the next search builds another.
        let result = job(&mut engine);
        idle().push((network, engine));
        result
    }

    /// Cheap to build, and nothing that it learns would serve another game.
    pub fn new_hex(&self) -> Result<kifune_hex::Engine, ApiError> {
        let mut options = kifune_hex::Options::default();
        options.memory_mb = HEX_MEMORY_MB;
        kifune_hex::Engine::new(options).map_err(ApiError::internal)
    }
}

/// What a search needs from the pool.
#[derive(Clone, Copy)]
pub struct Order {
    pub purpose: Purpose,
    pub deadline: Duration,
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

/// A place in the queue.
pub struct Ticket<'a> {
    pool: &'a Pool,
    place: OwnedSemaphorePermit,
}

struct StopOnDrop(StopFlag);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Pool {
    pub fn new(workers: usize, queue: usize, networks: HashMap<Rule, Arc<Network>>) -> Pool {
        let capacity = workers.saturating_add(queue).min(Semaphore::MAX_PERMITS);
        Pool {
            workers,
            capacity,
            places: Arc::new(Semaphore::new(capacity)),
            seats: Arc::new(Semaphore::new(workers)),
            analysis_seats: Arc::new(Semaphore::new((workers - 1).max(1))),
            engines: Arc::new(Engines { networks, idle: Mutex::default() }),
            refused: AtomicU64::new(0),
        }
    }

    /// Answers at once. Take the ticket before any other work, so that refusing is cheap.
    pub fn admit(&self) -> Result<Ticket<'_>, ApiError> {
        let place = Arc::clone(&self.places).try_acquire_owned();
        Ok(Ticket {
            pool: self,
            place: place.map_err(|_| self.refuse("the search queue is full"))?,
        })
    }

    pub fn load(&self) -> Load {
        let running = self.workers - self.seats.available_permits();
        let waiting = (self.capacity - self.places.available_permits()).saturating_sub(running);
        Load {
            workers: self.workers,
            running,
            waiting,
            refused: self.refused.load(Ordering::Relaxed),
        }
    }

    fn refuse(&self, cause: &str) -> ApiError {
        self.refused.fetch_add(1, Ordering::Relaxed);
        Code::Busy.because(format!("{cause}; try again shortly"))
    }

    async fn seat(&self, purpose: Purpose) -> [Option<OwnedSemaphorePermit>; 2] {
        let lane = match purpose {
            Purpose::Analysis => Arc::clone(&self.analysis_seats).acquire_owned().await.ok(),
            Purpose::Play => None,
        };
        [lane, Arc::clone(&self.seats).acquire_owned().await.ok()]
    }
}

impl Ticket<'_> {
    /// Runs `job` on a thread of its own. `stop` is raised after `deadline`, or when this future
    /// is dropped.
    pub async fn run<T: Send + 'static>(
        self,
        Order { purpose, deadline }: Order,
        stop: StopFlag,
        job: impl FnOnce(&Engines, &StopFlag) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let Ticket { pool, place } = self;
        let seat = tokio::time::timeout(LONGEST_WAIT, pool.seat(purpose)).await;
        let seat = seat.map_err(|_| pool.refuse("no search worker came free"))?;
        let (engines, stopper) = (Arc::clone(&pool.engines), StopOnDrop(stop.clone()));
        let mut thread = tokio::task::spawn_blocking(move || {
            // The worker stays taken until the search has really ended.
            let _held = (place, seat);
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

fn new_engine(network: &Arc<Network>) -> Result<Engine, ApiError> {
    let network = Arc::clone(network);
    let config = Config { network, threads: 1, hash_bytes: HASH_BYTES, ..Config::default() };
    Engine::new(config).map_err(ApiError::internal)
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNHURRIED: Order = Order { purpose: Purpose::Play, deadline: Duration::from_secs(3_600) };

    #[tokio::test]
    async fn the_deadline_stops_a_search_that_would_never_end() {
        let pool = Pool::new(1, 0, HashMap::new());
        let endless = |_: &Engines, stop: &StopFlag| {
            while !stop.is_stopped() {
                std::thread::yield_now();
            }
            Ok("best so far")
        };
        let run = pool.admit().unwrap().run(
            Order { deadline: Duration::ZERO, ..UNHURRIED },
            StopFlag::new(),
            endless,
        );
        assert_eq!(run.await.unwrap(), "best so far");
    }

    #[tokio::test]
    async fn a_panic_costs_one_request_and_no_worker() {
        let pool = Pool::new(1, 0, HashMap::new());
        let run = |job: fn(&Engines, &StopFlag) -> Result<u8, ApiError>| {
            pool.admit().unwrap().run(UNHURRIED, StopFlag::new(), job)
        };
        let panicked = run(|e, _| e.lend_gomoku(Rule::Freestyle, |_| panic!("on purpose")));
        assert_eq!(panicked.await.unwrap_err().error, Code::Internal);
        assert_eq!(run(|e, _| e.lend_gomoku(Rule::Freestyle, |_| Ok(5))).await.unwrap(), 5);
    }
}
