//! Lines of input, whichever of LF, CRLF and CR ends them.

use std::io::{self, BufRead};

/// Room for the largest board sent on a single line, ten times over.
pub const MAX_LINE_BYTES: usize = 64 * 1024;

pub enum Line {
    Text(String),
    TooLong,
}

pub struct Lines<R> {
    input: R,
    /// Set while the rest of a refused line is being thrown away.
    discarding: bool,
    after_cr: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Lines { input, discarding: false, after_cr: false }
    }

    /// `None` at the end of the input. The LF of a CRLF is left for the next call: waiting to see
    /// whether one follows would stall a manager that sends CR alone.
    pub fn next(&mut self) -> io::Result<Option<Line>> {
        let mut line = Vec::new();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then(|| text(&line)));
            }
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let ending = buffer.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            self.after_cr = ending.is_some_and(|at| buffer[at] == b'\r');
            let length = ending.unwrap_or(buffer.len());
            if !self.discarding {
                line.extend_from_slice(&buffer[..length]);
            }
            self.input.consume(length + usize::from(ending.is_some()));
            if line.len() > MAX_LINE_BYTES {
                self.discarding = ending.is_none();
                return Ok(Some(Line::TooLong));
            }
            if ending.is_some() {
                self.discarding = false;
                return Ok(Some(text(&line)));
            }
        }
    }
}

/// A folder name may come in any code page. A byte order mark and DOS's end-of-file mark are noise.
fn text(bytes: &[u8]) -> Line {
    Line::Text(String::from_utf8_lossy(bytes).replace(['\u{feff}', '\u{1a}'], ""))
}
