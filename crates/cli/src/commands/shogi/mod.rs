//! The subcommands of `kifune shogi`.

mod arguments;
mod files;
mod perft;

/// Shogi training data: convert, check, shuffle and de-duplicate it
#[derive(clap::Args)]
pub struct Shogi {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Perft(perft::Perft),
    Convert(files::Convert),
    Check(files::Check),
    Shuffle(files::Shuffle),
    Dedup(files::Dedup),
}

impl Shogi {
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Perft(command) => command.run(),
            Command::Convert(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Shuffle(command) => command.run(),
            Command::Dedup(command) => command.run(),
        }
    }
}
