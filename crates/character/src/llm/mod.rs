//! Rewording by a language model behind an OpenAI-compatible URL.
//!
//! The caller says which lines may come soon, and a thread of this module asks the model for
//! each. When a line is due it gets new words only if they are already here, so nothing ever waits
//! for the model.

mod client;
mod prompt;
mod screen;

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use client::{Client, LlmError};

use crate::speech::fill;
use crate::{Advantage, Character, Cue, Key, Remark, Reword};

/// Enough for the coming turn of a few games. Older requests give way, as their moment has passed.
const MAX_WANTED: usize = 32;
const MAX_READY: usize = 2_048;
/// The rest after a failed request, so that a model that is down is not hammered.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
/// So many rejected answers in a row are reported, since no line is then being reworded.
const HOPELESS: u32 = 30;

/// A line and the facts it was reworded under. New words serve only while the facts hold.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Job {
    persona: Arc<str>,
    key: Key,
    language: String,
    line: String,
    advantage: Option<Advantage>,
}

impl Job {
    fn new(speaker: &Character, remark: &Remark, advantage: Advantage) -> Job {
        let wins = matches!(remark.key, Key::WinFive | Key::Connects);
        let mid_game = remark.key == Key::Think || (remark.key.has_move() && !wins);
        Job {
            persona: Arc::clone(speaker.persona()),
            key: remark.key,
            language: remark.language.clone(),
            line: remark.written.clone(),
            advantage: mid_game.then_some(advantage),
        }
    }
}

/// What became of the requests so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub accepted: u64,
    /// Answered, but with words that could not be used.
    pub rejected: u64,
    /// Not answered, or not in time.
    pub failed: u64,
}

/// A change in how the model is doing. A fault that lasts is reported once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Failing(String),
    Recovered,
}

/// Asks the model to reword one line, and gives its answer unless that was cut short.
pub fn try_out(client: &Client) -> Result<Option<String>, LlmError> {
    let (language, line) = ("en".to_owned(), "Give me a moment to look at the board.".to_owned());
    let job = Job {
        persona: "".into(),
        key: Key::Think,
        language,
        line,
        advantage: Some(Advantage::Even),
    };
    Ok(client.complete(&prompt::messages(&job))?.map(|words| words.trim().to_owned()))
}

#[derive(Default)]
struct Queue {
    wanted: VecDeque<Job>,
    ready: VecDeque<(Job, String)>,
    tally: Tally,
    closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a line without new words yet; `None` once the reworder is dropped.
    fn next_job(&self) -> Option<Job> {
        let mut queue = self.queue();
        while !queue.closed {
            match queue.wanted.pop_front() {
                Some(job) if queue.ready.iter().any(|(ready, _)| *ready == job) => {}
                Some(job) => return Some(job),
                None => queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner),
            }
        }
        None
    }

    fn work(&self, client: &Client, mut report: impl FnMut(Status)) {
        let (mut status, mut rejections) = (Status::Recovered, 0);
        while let Some(job) = self.next_job() {
            let answer = client.complete(&prompt::messages(&job));
            let answer = answer.map(|words| screen::usable(&words?, &job));
            rejections = if matches!(answer, Ok(None)) { HOPELESS.min(rejections + 1) } else { 0 };
            let now = match &answer {
                Err(fault) => Status::Failing(fault.to_string()),
                _ if rejections == HOPELESS => {
                    Status::Failing(LlmError::Unusable(HOPELESS).to_string())
                }
                Ok(_) => Status::Recovered,
            };
            if now != std::mem::replace(&mut status, now.clone()) {
                report(now);
            }
            self.record(job, answer);
        }
    }

    fn record(&self, job: Job, answer: Result<Option<String>, LlmError>) {
        let mut queue = self.queue();
        match answer {
            Ok(Some(words)) => {
                queue.tally.accepted += 1;
                queue.ready.push_front((job, words));
                queue.ready.truncate(MAX_READY);
            }
            Ok(None) => queue.tally.rejected += 1,
            Err(_) => {
                queue.tally.failed += 1;
                drop(queue);
                std::thread::sleep(PAUSE_AFTER_FAILURE);
            }
        }
    }
}

/// Has lines reworded in the background. No method waits for the model.
pub struct Reworder(Arc<Shared>);

impl Reworder {
    /// `report` is called on the reworder's own thread.
    pub fn start(client: Client, report: impl FnMut(Status) + Send + 'static) -> Reworder {
        let shared = Arc::new(Shared::default());
        let worker = Arc::clone(&shared);
        std::thread::spawn(move || worker.work(&client, report));
        Reworder(shared)
    }

    pub fn tally(&self) -> Tally {
        self.0.queue().tally
    }
}

impl Reword for Reworder {
    fn prepare(&self, speaker: &Character, remarks: &[Remark], advantage: Advantage) {
        let mut queue = self.0.queue();
        for job in remarks.iter().rev().map(|remark| Job::new(speaker, remark, advantage)) {
            queue.wanted.retain(|wanted| *wanted != job);
            queue.wanted.push_front(job);
        }
        queue.wanted.truncate(MAX_WANTED);
        self.0.changed.notify_one();
    }

    fn reword(
        &self,
        speaker: &Character,
        remark: &mut Remark,
        cue: &Cue<'_>,
        advantage: Advantage,
        earlier: &[Remark],
    ) {
        let job = Job::new(speaker, remark, advantage);
        let mut queue = self.0.queue();
        let place = queue.ready.iter().position(|(ready, _)| *ready == job);
        let text = place
            .and_then(|place| queue.ready.remove(place))
            .map(|(_, words)| fill(&words, cue.point));
        if let Some(text) = text.filter(|text| earlier.last().is_none_or(|last| last.text != *text))
        {
            (remark.text, remark.reworded) = (text, true);
        }
    }
}

impl Drop for Reworder {
    fn drop(&mut self) {
        self.0.queue().closed = true;
        self.0.changed.notify_one();
    }
}
