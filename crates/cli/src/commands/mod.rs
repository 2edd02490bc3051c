//! The subcommands of `kifune`, one a file.

mod analyze;
mod arena;
mod ask;
pub mod bench;
mod book;
#[cfg(feature = "serve")]
mod characters;
mod convert;
mod doctor;
mod eval;
mod forbidden;
mod hex;
#[cfg(feature = "serve")]
mod llm;
mod puzzles;
mod review;
mod selfplay;
#[cfg(feature = "serve")]
mod serve;
mod shogi;
mod solve;

#[derive(clap::Subcommand)]
pub enum Command {
    #[cfg(feature = "serve")]
    Serve(serve::Serve),
    Analyze(analyze::Analyze),
    Eval(eval::Eval),
    Forbidden(forbidden::Forbidden),
    Solve(solve::Solve),
    Review(review::Review),
    Book(book::Book),
    Ask(ask::Ask),
    Puzzles(puzzles::Puzzles),
    Convert(convert::Convert),
    Hex(hex::Hex),
    Arena(arena::Arena),
    Shogi(shogi::Shogi),
    Bench(bench::Bench),
    Doctor(doctor::Doctor),
    Selfplay(selfplay::Selfplay),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            #[cfg(feature = "serve")]
            Command::Serve(command) => command.run(),
            Command::Analyze(command) => command.run(),
            Command::Eval(command) => command.run(),
            Command::Forbidden(command) => command.run(),
            Command::Solve(command) => command.run(),
            Command::Review(command) => command.run(),
            Command::Book(command) => command.run(),
            Command::Ask(command) => command.run(),
            Command::Puzzles(command) => command.run(),
            Command::Convert(command) => command.run(),
            Command::Hex(command) => command.run(),
            Command::Arena(command) => command.run(),
            Command::Shogi(command) => command.run(),
            Command::Bench(command) => command.run(),
            Command::Doctor(command) => command.run(),
            Command::Selfplay(command) => command.run(),
        }
    }
}
