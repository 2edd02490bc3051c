//! The subcommands of `kifune hex`.

mod arguments;
mod bench;
mod gtp;
mod predict;

/// Play Hex: a GTP engine, single moves, and a benchmark
#[derive(clap::Args)]
pub struct Hex {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Gtp(gtp::Gtp),
    Predict(predict::Predict),
    Bench(bench::Bench),
}

impl Hex {
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Gtp(command) => command.run(),
            Command::Predict(command) => command.run(),
            Command::Bench(command) => command.run(),
        }
    }
}
