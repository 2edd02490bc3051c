//! Runs a search on a thread of its own, so that the caller's can notice Ctrl-C and cancellation.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, Thread};
use std::time::Duration;

use kifune_core::StopFlag;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Python's own threads can have far less than a deep search needs.
pub const STACK_BYTES: usize = 8 << 20;

/// Wakes the caller when the search ends, also by a panic.
struct Bell<'a>(&'a AtomicBool, Thread);

impl Drop for Bell<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Release);
        self.1.unpark();
    }
}

/// `search` is given its stop flag and a function that takes news. `watcher` is called with the
/// latest news or `None`, and returns whether to stop. If it raises, the search is stopped first.
pub fn watched<'py, News, Found>(
    watcher: &Bound<'py, PyAny>,
    search: impl FnOnce(&StopFlag, &dyn Fn(News)) -> Found + Send,
) -> PyResult<Found>
where
    News: IntoPyObject<'py> + Send,
    Found: Send,
{
    let (py, stop, is_done) = (watcher.py(), StopFlag::new(), AtomicBool::new(false));
    let mailbox = Mutex::new(None);
    let exchange = |news: Option<News>| {
        std::mem::replace(&mut *mailbox.lock().unwrap_or_else(PoisonError::into_inner), news)
    };
    let look = || -> PyResult<()> {
        py.check_signals()?;
        if watcher.call1((exchange(None),))?.is_truthy()? {
            stop.stop();
        }
        Ok(())
    };
    look()?;
    let bell = Bell(&is_done, thread::current());
    thread::scope(|scope| {
        let running = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            let _bell = bell;
            search(&stop, &|news| drop(exchange(Some(news))))
        })?;
        let mut outcome = Ok(());
        while outcome.is_ok() {
            py.detach(|| thread::park_timeout(POLL_INTERVAL));
            let was_done = is_done.load(Ordering::Acquire);
            outcome = look();
            if was_done {
                break;
            }
        }
        stop.stop();
        let found = py.detach(|| running.join());
        outcome.map(|()| found.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Waiting for a busy engine would hang a caller that is its own progress function.
pub fn claim<T>(engine: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    match engine.try_lock() {
        Ok(guard) => Ok(guard),
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => Err(PyRuntimeError::new_err(
            "this engine is already searching: give each thread an engine of its own",
        )),
    }
}
