//! The subcommands of `kifune`, one a file.

mod analyze;
pub mod bench;
mod doctor;
mod eval;
mod forbidden;
mod selfplay;

#[derive(clap::Subcommand)]
pub enum Command {
    Analyze(analyze::Analyze),
    Eval(eval::Eval),
    Forbidden(forbidden::Forbidden),
    Bench(bench::Bench),
    Doctor(doctor::Doctor),
    Selfplay(selfplay::Selfplay),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Analyze(command) => command.run(),
            Command::Eval(command) => command.run(),
            Command::Forbidden(command) => command.run(),
            Command::Bench(command) => command.run(),
            Command::Doctor(command) => command.run(),
            Command::Selfplay(command) => command.run(),
        }
    }
}
