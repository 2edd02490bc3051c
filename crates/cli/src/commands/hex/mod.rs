//! The subcommands of `kifune hex`.

mod analyze;
mod arguments;
mod bench;
mod gtp;
mod predict;
mod solve;

/// Play Hex: a GTP engine, single moves, analysis, a solver, and a benchmark
#[derive(clap::Args)]
pub struct Hex {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Gtp(gtp::Gtp),
    Predict(predict::Predict),
    Analyze(analyze::Analyze),
    Solve(solve::Solve),
    Bench(bench::Bench),
}

impl Hex {
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Gtp(command) => command.run(),
            Command::Predict(command) => command.run(),
            Command::Analyze(command) => command.run(),
            Command::Solve(command) => command.run(),
            Command::Bench(command) => command.run(),
        }
    }
}
