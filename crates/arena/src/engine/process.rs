//! An engine's process. Threads serve its three pipes, so that nothing it does can block the arena.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use kifune_protocols::link::{Fault, Link, excerpt, read_lines};
use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::halt::Halt;

/// More than either of these in answer to one request is a flood.
const MAX_LINES: usize = 100_000;
const MAX_BYTES: usize = 16 << 20;
const QUEUED_LINES: usize = 256;
const LOG_LINES: usize = 3;
/// How often a wait looks up, for a halt or for a process that died with its pipes held open.
const POLL: Duration = Duration::from_millis(50);
const TIME_TO_QUIT: Duration = Duration::from_secs(1);

/// Lines with their times. `>` went to the engine, `<` came from it, and `!` is its stderr.
pub type Transcript = Vec<(Instant, char, String)>;

pub struct Process {
    child: Box<dyn ChildWrapper>,
    is_reaped: bool,
    input: Option<Sender<String>>,
    unsent: String,
    output: Receiver<Result<String, Fault>>,
    log: Arc<Mutex<Log>>,
    log_end: Receiver<()>,
    deadline: Instant,
    lines: usize,
    bytes: usize,
    halt: Halt,
}

/// What is kept of the engine's side of this game.
#[derive(Default)]
pub struct Log {
    tail: VecDeque<String>,
    pub has_conceded: bool,
    pub transcript: Option<Transcript>,
}

impl Log {
    fn note(&mut self, direction: char, line: &str) {
        if let Some(transcript) = self.transcript.as_mut().filter(|lines| lines.len() < MAX_LINES) {
            transcript.push((Instant::now(), direction, excerpt(line)));
        }
    }
}

impl Process {
    /// `concession` is the text on stderr by which the engine admits that it has lost.
    pub fn spawn(
        mut command: Command,
        concession: Option<String>,
        halt: Halt,
    ) -> io::Result<Process> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = contained(command)?.spawn()?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let (input, to_write) = mpsc::channel::<String>();
        let (read, output) = mpsc::sync_channel(QUEUED_LINES);
        let (log_is_open, log_end) = mpsc::channel();
        // From here on, an early return kills the child.
        let process = Process {
            child,
            is_reaped: false,
            input: Some(input),
            unsent: String::new(),
            output,
            log: Arc::default(),
            log_end,
            deadline: Instant::now(),
            lines: 0,
            bytes: 0,
            halt,
        };
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::Error::other("its pipes are missing"));
        };
        let log = Arc::clone(&process.log);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            read_lines(BufReader::new(stdout)).try_for_each(|line| read.send(line))
        })?;
        thread::Builder::new().spawn(move || {
            keep_log(stderr, &log, concession.as_deref());
            drop(log_is_open);
        })?;
        Ok(process)
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts a request, whose answers must all come within `wait`.
    pub fn allow(&mut self, wait: Duration) {
        (self.deadline, self.lines, self.bytes) = (Instant::now() + wait, 0, 0);
    }

    /// Gives the engine a moment to leave by itself, before it is dropped.
    pub fn quit(mut self, command: &str) {
        self.send(command);
        self.flush();
        self.input = None;
        self.allow(TIME_TO_QUIT);
        while self.receive().is_ok() {}
    }

    /// After [`Fault::Closed`]: the exit status and the last of stderr.
    pub fn describe_exit(&mut self) -> String {
        // Pipes close a moment before the status is there.
        let until = Instant::now() + 4 * POLL;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < until {
            thread::sleep(Duration::from_millis(1));
        }
        let status = match self.child.try_wait() {
            Ok(Some(status)) => format!("it exited ({status})"),
            _ => "it closed its output".to_owned(),
        };
        self.kill();
        let _ = self.log_end.recv_timeout(TIME_TO_QUIT);
        self.log().tail.iter().fold(status, |text, line| format!("{text} | {line}"))
    }

    /// The whole group goes, even if its leader has left already.
    fn kill(&mut self) {
        if !std::mem::replace(&mut self.is_reaped, true) {
            let _ = self.child.start_kill();
            let _ = self.child.wait();
        }
    }

    fn flush(&mut self) {
        if let Some(input) = self.input.as_ref().filter(|_| !self.unsent.is_empty()) {
            // An engine that no longer reads shows by its output ending, or by its silence.
            let _ = input.send(std::mem::take(&mut self.unsent));
        }
    }
}

impl Link for Process {
    fn send(&mut self, line: &str) {
        self.log().note('>', line);
        self.unsent.push_str(line);
        self.unsent.push('\n');
    }

    fn receive(&mut self) -> Result<String, Fault> {
        self.flush();
        let mut has_exited = false;
        loop {
            // An interrupt comes first, since it may be what ended the engine.
            if self.halt.is_due() {
                return Err(Fault::Interrupted);
            }
            let left = self.deadline.checked_duration_since(Instant::now()).ok_or(Fault::Silent)?;
            match self.output.recv_timeout(left.min(POLL)) {
                Ok(line) => {
                    let line = line?;
                    self.log().note('<', &line);
                    (self.lines, self.bytes) = (self.lines + 1, self.bytes + line.len());
                    let is_flood = self.lines > MAX_LINES || self.bytes > MAX_BYTES;
                    return if is_flood { Err(Fault::Flood) } else { Ok(line) };
                }
                Err(RecvTimeoutError::Timeout) if !has_exited => {
                    has_exited = matches!(self.child.try_wait(), Ok(Some(_)));
                }
                Err(_) if self.halt.is_due() => return Err(Fault::Interrupted),
                Err(_) => return Err(Fault::Closed),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// In a group or job of its own, so that what it starts can be ended with it.
fn contained(command: Command) -> io::Result<CommandWrap> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    // These two make the system end the engine if the arena is killed outright.
    #[cfg(target_os = "linux")]
    {
        const SIGKILL: i32 = 9;
        command.wrap(process_wrap::std::PropagateThreadDeath::new(SIGKILL)?);
    }
    #[cfg(windows)]
    {
        command.wrap(process_wrap::std::JobObject).wrap(process_wrap::std::KillOnDrop);
        // Ctrl-C would otherwise reach the engine too, whose end could then pass for a crash.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.wrap(process_wrap::std::CreationFlags(CREATE_NEW_PROCESS_GROUP));
    }
    Ok(command)
}

fn keep_log(stderr: impl Read, log: &Mutex<Log>, concession: Option<&str>) {
    for line in read_lines(BufReader::new(stderr)).flatten().filter(|l| !l.trim().is_empty()) {
        let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
        log.note('!', &line);
        log.has_conceded |= concession.is_some_and(|text| line.contains(text));
        if log.tail.len() == LOG_LINES {
            log.tail.pop_front();
        }
        log.tail.push_back(excerpt(&line));
    }
}
