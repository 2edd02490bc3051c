//! Arguments and wiring for the two binaries.

mod commands;
mod config;
mod output;
mod pbrain;
mod position;
mod seed;
mod text;

use std::process::ExitCode;

use clap::Parser;

/// Board-game AI: gomoku, renju and caro
#[derive(Parser)]
#[command(name = "kifune", version)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

/// The `kifune` command.
pub fn kifune() -> ExitCode {
    output::exit_code(Arguments::parse().command.run())
}

/// The `pbrain-kifune` match engine.
pub fn pbrain() -> ExitCode {
    output::exit_code(pbrain::Arguments::parse().run())
}
