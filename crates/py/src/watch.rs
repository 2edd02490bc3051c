//! Runs a search on a thread of its own, so that the caller's can notice Ctrl-C and cancellation.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, Thread};
use std::time::Duration;

use kifune_app::questions::Control;
use kifune_app::questions::answers::Answer;
use kifune_core::StopFlag;
use pyo3::exceptions::PyRuntimeError;
use pyo3::intern;
use pyo3::prelude::*;
use pythonize::pythonize;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Python's own threads can have far less than a deep search needs.
const STACK_BYTES: usize = 8 << 20;

/// Wakes the caller when the search ends, also by a panic.
struct Waker<'a>(&'a AtomicBool, Thread);

impl Drop for Waker<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Release);
        self.1.unpark();
    }
}

/// What passes between a search and its caller.
#[derive(Default)]
struct Link {
    stop: StopFlag,
    latest: Mutex<Option<Answer>>,
}

impl Link {
    fn exchange(&self, news: Option<Answer>) -> Option<Answer> {
        std::mem::replace(&mut *self.latest.lock().unwrap_or_else(PoisonError::into_inner), news)
    }

    fn run<Found>(&self, is_heard: bool, search: impl FnOnce(Control) -> Found) -> Found {
        let tell = |news| drop(self.exchange(Some(news)));
        search(Control { stop: &self.stop, progress: is_heard.then_some(&tell) })
    }

    fn look(
        &self,
        py: Python,
        event: Option<&Bound<PyAny>>,
        progress: Option<&Bound<PyAny>>,
    ) -> PyResult<()> {
        py.check_signals()?;
        if let Some((progress, news)) = progress.zip(self.exchange(None)) {
            progress.call1((pythonize(py, &news)?,))?;
        }
        if event.map_or(Ok(false), |event| event.call_method0("is_set")?.is_truthy())? {
            self.stop.stop();
        }
        Ok(())
    }
}

/// As [`watched`], for a search that takes about as long as starting a thread. It runs on the
/// caller's if that is the main one, whose stack is known to be large enough.
pub fn briefly<'py, Found: Send>(
    py: Python<'py>,
    event: Option<&Bound<'py, PyAny>>,
    progress: Option<&Bound<'py, PyAny>>,
    search: impl FnOnce(Control) -> Found + Send,
) -> PyResult<Found> {
    if !is_main_thread(py)? {
        return watched(py, event, progress, search);
    }
    let (link, is_heard) = (Link::default(), progress.is_some());
    link.look(py, event, progress)?;
    let found = py.detach(|| link.run(is_heard, search));
    link.look(py, event, progress).map(|()| found)
}

/// `event` is a `threading.Event` that stops the search, and `progress` is called on this thread
/// with the latest news. If it raises, the search is stopped first.
pub fn watched<'py, Found: Send>(
    py: Python<'py>,
    event: Option<&Bound<'py, PyAny>>,
    progress: Option<&Bound<'py, PyAny>>,
    search: impl FnOnce(Control) -> Found + Send,
) -> PyResult<Found> {
    let (link, is_done, is_heard) = (Link::default(), AtomicBool::new(false), progress.is_some());
    let look = || link.look(py, event, progress);
    look()?;
    let waker = Waker(&is_done, thread::current());
    thread::scope(|scope| {
        let running = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            let _waker = waker;
            link.run(is_heard, search)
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
        link.stop.stop();
        let found = py.detach(|| running.join());
        outcome.map(|()| found.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

fn is_main_thread(py: Python) -> PyResult<bool> {
    let threading = py.import(intern!(py, "threading"))?;
    let main = threading.call_method0(intern!(py, "main_thread"))?;
    Ok(threading.call_method0(intern!(py, "current_thread"))?.is(main))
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
