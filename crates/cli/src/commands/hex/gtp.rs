use std::io::{self, BufReader};
use std::time::Duration;

use kifune_hex::Network;
use kifune_protocols::gtp::{Settings, serve};
use kifune_protocols::text::decoded;

use super::arguments::SearchArguments;

/// Speak GTP on stdin and stdout, for HexGui and match managers (2s a move, if nothing limits it)
#[derive(clap::Args)]
pub struct Gtp {
    /// Each player's time for a whole game, such as 300s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    game_time: Option<Duration>,
    #[command(flatten)]
    search: SearchArguments,
}

impl Gtp {
    pub fn run(self) -> anyhow::Result<()> {
        let mut settings = Settings::new("Kifune", env!("CARGO_PKG_VERSION"));
        settings.request = self.search.request();
        settings.game_time = self.game_time;
        // Decoding it takes some milliseconds, which would otherwise be the first move's.
        Network::built_in();
        let input = BufReader::new(decoded(io::stdin()));
        Ok(serve(self.search.engine()?, settings, input, io::stdout().lock())?)
    }
}
