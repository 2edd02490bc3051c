//! The engine side of GTP for Hex, in HexGui's dialect.

mod error;
mod game;
mod hexgui;
mod inbox;
mod parameters;
mod player;
mod proofs;
mod session;
mod sgf;
mod timer;
mod words;

use std::io::{self, BufRead, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use kifune_hex::Request;

use crate::lines::Line;
use error::Error;
use inbox::{Command, Message};
pub use player::{Choice, Player, PlayerError};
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

/// Answers commands until `quit` or the end of the input. A thread reads ahead, so that the line
/// `# interrupt` can end a search.
pub fn serve(
    engine: impl Player,
    settings: Settings,
    input: impl BufRead + Send,
    mut output: impl Write,
) -> io::Result<()> {
    let mut session = Session::new(engine, settings);
    thread::scope(|scope| {
        let (post, messages) = mpsc::sync_channel(inbox::CAPACITY);
        let reader = thread::Builder::new().spawn_scoped(scope, || inbox::read(input, post))?;
        for Message { line, stop } in messages {
            let Line::Text(text) = line else {
                respond(&mut output, "", Err(Error::LineTooLong))?;
                continue;
            };
            let Some(Command { id, name, arguments }) = Command::parse(&text) else { continue };
            // Unwinding would wait for the reader, and the reader for a controller that waits too.
            let execute = AssertUnwindSafe(|| session.execute(&name, &arguments, &stop));
            respond(&mut output, id, panic::catch_unwind(execute).unwrap_or(Err(Error::Internal)))?;
        }
        reader.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn respond(output: &mut impl Write, id: &str, answer: Result<String, Error>) -> io::Result<()> {
    let (status, text) = answer.map_or_else(|error| ('?', error.to_string()), |text| ('=', text));
    output.write_all(format!("{status}{id} {text}\n\n").as_bytes())?;
    output.flush()
}
