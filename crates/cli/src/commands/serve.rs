use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use kifune_gomoku::Rule;
use kifune_server::{Config, Origin, Server};
use serde_json::{Value, json};

use super::characters;
use super::llm::LlmArguments;
use crate::config::NetworkArgument;
use crate::output::note;

/// Run the browser app and the HTTP API
#[derive(clap::Args)]
pub struct Serve {
    /// Open the app in a browser
    #[arg(long)]
    open: bool,
    /// The address to listen on; any but loopback needs a token
    #[arg(long, default_value = "127.0.0.1", value_parser = parse_host)]
    host: IpAddr,
    /// 0 takes any free port [default: 8150, or a free port if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// A secret of 16 or more characters that API requests must carry
    #[arg(long, env = "KIFUNE_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Another site whose pages may use the API, such as https://example.org; repeat it for more
    #[arg(long, value_name = "ORIGIN", env = "KIFUNE_ALLOW_ORIGIN", value_delimiter = ',')]
    allow_origin: Vec<Origin>,
    /// Workers that search; a game's reply never waits for an analysis [default: one for each core]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_024))]
    workers: Option<usize>,
    /// Searches of each kind that may wait before more are refused [default: 256]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(..=100_000))]
    queue: Option<usize>,
    /// The book of the analysis board [default: book.sqlite in the data folder]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// A character's file or folder, or an installed one's id; repeat it for more. The first is the default
    #[arg(long, value_name = "FILE")]
    character: Vec<PathBuf>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    network: NetworkArgument,
}

/// What the service uses outside itself, which `doctor` checks.
#[derive(clap::Args)]
pub struct Resources {
    /// Where games are kept [default: kifune in the user's data folder]
    #[arg(long, value_name = "DIR", env = "KIFUNE_DATA")]
    data: Option<PathBuf>,
    #[command(flatten)]
    llm: LlmArguments,
}

impl Serve {
    pub fn run(self) -> anyhow::Result<()> {
        let mut config = Config::new(self.resources.data_folder()?);
        config.host = self.host;
        config.port = self.port;
        config.token.clone_from(&self.token);
        config.workers = self.workers.map_or(Ok(config.workers), TryInto::try_into)?;
        config.queue = self.queue.unwrap_or(config.queue);
        config.llm = self.resources.llm.client()?;
        let settings = self.network.settings()?;
        config.book = self.book.or(settings.book.clone());
        config.networks = Rule::ALL.map(|rule| (rule, settings.network(rule))).into();
        config.voice = characters::gather(&config.data.join("characters"), &self.character)?;
        config.origins = self.allow_origin;
        tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();

        let folder = config.data.clone();
        let server = Server::bind(config)?;
        let stop = Arc::new(AtomicBool::new(false));
        crate::interrupt::catch(&stop)?;
        // Programs read the address from here, so it is all that goes to stdout.
        writeln!(io::stdout(), "{}", server.url())?;
        note(format_args!(
            "Kifune is running; Ctrl+C stops it. Games are in {}.",
            folder.display()
        ));
        if self.open {
            let fragment = self.token.map(|token| format!("#token={token}")).unwrap_or_default();
            if open::that_detached(server.url() + &fragment).is_err() {
                note("No browser could be started: open the address above in one.");
            }
        }
        Ok(server.run_until(&stop)?)
    }
}

impl Resources {
    fn data_folder(&self) -> anyhow::Result<PathBuf> {
        let folder = self.data.clone().or_else(kifune_server::default_data_folder);
        folder.context("this user has no data folder: choose one with --data")
    }

    /// Adds the data folder and the LLM to `doctor`'s report. A fault in one goes in its `error`.
    pub fn diagnose(
        &self,
        mut json: Value,
        mut lines: Vec<String>,
    ) -> anyhow::Result<(Value, Vec<String>)> {
        let folder = self.data_folder().ok();
        let games = folder.as_deref().map(kifune_server::count_games);
        lines.push(match folder.as_ref().zip(games.as_ref()) {
            Some((folder, Ok(games))) => format!("data       {} ({games} games)", folder.display()),
            Some((folder, Err(fault))) => format!("data       {} ({fault})", folder.display()),
            None => "data       none: choose a folder with --data".to_owned(),
        });
        json["data"] = json!({
            "folder": folder.as_ref().map(|folder| folder.to_string_lossy()),
            "games": games.as_ref().and_then(|games| games.as_ref().ok()),
            "error": games.and_then(Result::err).map(|fault| fault.to_string()),
        });

        let (report, line) = self.llm.diagnose()?;
        lines.push(format!("llm        {line}"));
        json["llm"] = report;
        Ok((json, lines))
    }
}

fn parse_host(text: &str) -> Result<IpAddr, &'static str> {
    if text.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let address = text.trim_matches(['[', ']']).parse();
    address.map_err(|_| "use an IP address, such as 127.0.0.1 or 0.0.0.0")
}
