//! The engine side of GTP for Hex, in HexGui's dialect.

mod error;
mod game;
mod parameters;
mod session;
mod sgf;
mod timer;
mod words;

use std::io::{self, BufRead, Write};
use std::time::Duration;

use kifune_hex::{Engine, Request};

use crate::lines::{Line, Lines};
use error::Error;
use session::Session;

/// What a session starts with, before any `param_kifune`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub name: String,
    pub version: String,
    /// For every move. The game clock is added to its limits.
    pub request: Request,
    /// Each player's time for a whole game.
    pub game_time: Option<Duration>,
}

impl Settings {
    pub fn new(name: &str, version: &str) -> Settings {
        let (name, version) = (name.to_owned(), version.to_owned());
        Settings { name, version, request: Request::default(), game_time: None }
    }
}

/// Answers commands until `quit` or the end of the input.
pub fn serve(
    engine: Engine,
    settings: Settings,
    input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut session = Session::new(engine, settings);
    let mut lines = Lines::new(input);
    while let Some(line) = lines.next()? {
        let Line::Text(text) = line else {
            respond(&mut output, "", Err(Error::LineTooLong))?;
            continue;
        };
        let words = words::split(&text);
        let (id, words) = match words.split_first() {
            None => continue,
            Some((id, rest)) if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, rest),
            Some(_) => ("", &words[..]),
        };
        let name = words.first().map_or_else(String::new, |name| name.to_ascii_lowercase());
        respond(&mut output, id, session.execute(&name, words.get(1..).unwrap_or_default()))?;
        if name == "quit" {
            break;
        }
    }
    Ok(())
}

fn respond(output: &mut impl Write, id: &str, answer: Result<String, Error>) -> io::Result<()> {
    let (status, text) = answer.map_or_else(|error| ('?', error.to_string()), |text| ('=', text));
    output.write_all(format!("{status}{id} {text}\n\n").as_bytes())?;
    output.flush()
}
