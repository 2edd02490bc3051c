//! Arguments and wiring for the two binaries.

mod answer_text;
mod commands;
mod config;
mod interrupt;
mod output;
mod pbrain;
mod position;
mod question;
mod records;
mod seed;

use std::process::ExitCode;
use std::{panic, thread};

use clap::Parser;

/// What Linux gives a main thread. Windows gives it 1 MB, less than the engines ask for a search.
const STACK_BYTES: usize = 8 << 20;

/// Board-game AI: gomoku, renju, caro and Hex
#[derive(Parser)]
#[cfg_attr(feature = "serve", command(after_help = "With no command: kifune serve --open"))]
#[command(name = "kifune", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

/// The `kifune` command.
pub fn kifune() -> ExitCode {
    // The shells of Windows leave it to the program to expand `*.csa`.
    let mut words: Vec<_> = wild::args_os().collect();
    if cfg!(feature = "serve") && words.len() == 1 {
        words.extend(["serve".into(), "--open".into()]);
    }
    run(|| Arguments::parse_from(words).command.run())
}

/// The `pbrain-kifune` match engine.
pub fn pbrain() -> ExitCode {
    run(|| pbrain::Arguments::parse().run())
}

fn run(program: impl FnOnce() -> anyhow::Result<()> + Send + 'static) -> ExitCode {
    output::exit_code(match thread::Builder::new().stack_size(STACK_BYTES).spawn(program) {
        Ok(running) => running.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
        Err(error) => Err(error.into()),
    })
}
