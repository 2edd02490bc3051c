//! A manager's line to an engine, and what can go wrong on it.

use std::io::BufRead;

use crate::lines::{Line, Lines};

/// Whoever implements this owns the process and the deadline.
pub trait Link {
    /// The line may be held back until the next [`Link::receive`].
    fn send(&mut self, line: &str);

    fn receive(&mut self) -> Result<String, Fault>;
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    #[error("it exited")]
    Closed,
    #[error("it did not answer")]
    Silent,
    #[error("it printed too much")]
    Flood,
    #[error("it printed {0:?}")]
    Garbage(String),
    #[error("{0} is on no board")]
    OffBoard(String),
    #[error("{0}")]
    Refusal(String),
    /// The manager gave up waiting, through no fault of the engine's.
    #[error("interrupted")]
    Interrupted,
}

/// An engine's output, until it ends or cannot be read. An endless line is a flood.
pub fn read_lines(output: impl BufRead) -> impl Iterator<Item = Result<String, Fault>> {
    let mut lines = Lines::new(output);
    std::iter::from_fn(move || match lines.next().ok()?? {
        Line::Text(text) => Some(Ok(text)),
        Line::TooLong => Some(Err(Fault::Flood)),
    })
}

/// The start of an engine's text, fit for one line of a terminal.
pub fn excerpt(text: &str) -> String {
    text.trim().chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// An engine whose whole output is known in advance.
    pub struct Script {
        output: std::vec::IntoIter<Result<String, Fault>>,
        pub sent: Vec<String>,
    }

    impl Script {
        pub fn new(output: &str) -> Script {
            let output = read_lines(output.as_bytes()).collect::<Vec<_>>().into_iter();
            Script { output, sent: Vec::new() }
        }
    }

    impl Link for Script {
        fn send(&mut self, line: &str) {
            self.sent.push(line.to_owned());
        }

        fn receive(&mut self) -> Result<String, Fault> {
            self.output.next().unwrap_or(Err(Fault::Closed))
        }
    }

    #[test]
    fn each_line_ending_counts_once() {
        let lines: Vec<_> = read_lines(&b"a\r\n\r\nb\rc\n\nd"[..]).flatten().collect();
        assert_eq!(lines, ["a", "", "b", "c", "", "d"]);
    }
}
