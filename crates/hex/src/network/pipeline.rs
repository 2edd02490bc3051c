//! Evaluations on several threads. They are handed back in the order in which they were asked for,
//! so neither timing nor the cache changes a search.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use super::cache::Cache;
use super::{Evaluator, Output, Query};

/// An engine's evaluators and cache, which it keeps from move to move.
pub struct Pipeline {
    own: Evaluator,
    helpers: Vec<Evaluator>,
    cache: Cache,
    queue: Queue,
}

pub struct Job {
    pub query: Query,
    output: OnceLock<Arc<Output>>,
}

#[derive(Default)]
struct Queue {
    state: Mutex<Waiting>,
    changed: Condvar,
}

#[derive(Default)]
struct Waiting {
    jobs: VecDeque<Arc<Job>>,
    is_open: bool,
}

/// The searching thread's end of a [`Pipeline`]. When it is dropped, the other threads end.
pub struct Feed<'a> {
    own: &'a mut Evaluator,
    cache: &'a mut Cache,
    queue: &'a Queue,
}

impl Pipeline {
    pub fn new(own: Evaluator, cache_bytes: u64) -> Pipeline {
        let cache = Cache::new(cache_bytes);
        Pipeline { own, helpers: Vec::new(), cache, queue: Queue::default() }
    }

    /// One evaluation, on this thread alone.
    pub fn answer(&mut self, query: &Query) -> Arc<Output> {
        let output = self.cache.get(query).unwrap_or_else(|| Arc::new(self.own.answer(query)));
        self.cache.keep(query, &output);
        output
    }

    /// Forgets the jobs that no thread has begun.
    pub fn cancel(&mut self) {
        self.queue.lock().jobs.clear();
    }

    /// Has the other threads work while `search` runs. Jobs that are left wait for the next call.
    pub fn run(&mut self, threads: usize, search: impl FnOnce(&mut Feed)) {
        let Pipeline { own, helpers, cache, queue } = self;
        helpers.resize_with(threads - 1, || own.helper());
        let queue = &*queue;
        queue.lock().is_open = true;
        thread::scope(|scope| {
            let mut feed = Feed { own, cache, queue };
            for evaluator in helpers {
                let work = move || {
                    while let Some(job) = queue.next() {
                        job.answer(evaluator);
                    }
                };
                // This thread does the work of any that cannot be started.
                drop(thread::Builder::new().spawn_scoped(scope, work));
            }
            search(&mut feed);
        });
    }
}

impl Job {
    fn answer(&self, evaluator: &mut Evaluator) {
        self.output.get_or_init(|| Arc::new(evaluator.answer(&self.query)));
    }
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a job. `None` once the queue is closed.
    fn next(&self) -> Option<Arc<Job>> {
        let is_idle = |waiting: &mut Waiting| waiting.is_open && waiting.jobs.is_empty();
        let woken = self.changed.wait_while(self.lock(), is_idle);
        let mut waiting = woken.unwrap_or_else(PoisonError::into_inner);
        if waiting.is_open { waiting.jobs.pop_front() } else { None }
    }
}

impl Feed<'_> {
    pub fn ask(&mut self, query: Query) -> Arc<Job> {
        let cached = self.cache.get(&query);
        let job = Job { query, output: cached.map(OnceLock::from).unwrap_or_default() };
        let job = Arc::new(job);
        if job.output.get().is_none() {
            self.queue.lock().jobs.push_back(Arc::clone(&job));
            self.queue.changed.notify_one();
        }
        job
    }

    /// While another thread has the job, this one takes later ones.
    pub fn finish(&mut self, job: &Job) -> Arc<Output> {
        while job.output.get().is_none() {
            let Some(next) = self.queue.lock().jobs.pop_front() else { break };
            next.answer(self.own);
        }
        // This waits for a thread that is at work on it.
        let output = job.output.get_or_init(|| Arc::new(self.own.answer(&job.query)));
        self.cache.keep(&job.query, output);
        Arc::clone(output)
    }
}

impl Drop for Feed<'_> {
    fn drop(&mut self) {
        self.queue.lock().is_open = false;
        self.queue.changed.notify_all();
    }
}
