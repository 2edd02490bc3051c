use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use clap::builder::RangedU64ValueParser;
use humantime::parse_duration;
use indicatif::{ProgressBar, ProgressStyle};
use kifune_arena::{Clock, Config, Entry, Event, Options, Shards, Sprt, Stop};
use serde_json::json;

use super::balance;
use crate::output::{Format, note};

/// Where there is no terminal for a bar, a line is logged this often.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// Play matches. Flags override the keys of a config, and are enough for a quick match
#[derive(clap::Args)]
pub struct Run {
    /// Play every N-th pair from the K-th on, for `arena merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shards>,
    /// Stop once the first engine is shown to be ELO1 or else ELO0 stronger, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", value_parser = parse_sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    common: Common,
}

/// The flags of both matches and tunings.
#[derive(clap::Args)]
pub struct Common {
    /// A TOML file that describes the run
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The value of ${NAME} in the config
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_variable)]
    set: Vec<(String, String)>,
    /// The folder for the games
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    /// Go on with the run in the folder, if there is one; a larger --games extends it
    #[arg(long)]
    resume: bool,
    /// Stop after this long; --resume plays the rest
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    max_wall_seconds: Option<Duration>,
    /// Games at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=512))]
    concurrency: usize,
    /// Keep every line to and from the engines, in DIR/transcripts
    #[arg(long)]
    transcripts: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "The match")]
struct Terms {
    /// gomoku, by the Gomocup protocol, or hex, by GTP
    #[arg(long, required_unless_present = "config")]
    game: Option<String>,
    /// An engine's command line; a match has two or more, and its scores are the first one's
    #[arg(long, value_name = "CMD", required_unless_present = "config", conflicts_with = "config")]
    engine: Vec<String>,
    /// A name for each --engine, in the same order
    #[arg(long, conflicts_with = "config")]
    name: Vec<String>,
    /// Options for every engine, or for the one of that name
    #[arg(long, value_name = "[ENGINE:]NAME=VALUE,...", value_parser = parse_options)]
    option: Vec<EngineOptions>,
    /// Keep the engines' processes from game to game, as a tuning does anyway
    #[arg(long)]
    reuse: bool,
    /// Games in each match [default: 100; 20000 with --sprt; 4000 in a tuning]
    #[arg(long, value_name = "N")]
    games: Option<usize>,
    /// freestyle, standard, renju, caro5 or caro6 [default: freestyle]
    #[arg(long)]
    rule: Option<String>,
    /// The side of the board, or WIDTHxHEIGHT for Hex [default: 15, or 11 for Hex]
    #[arg(long, value_name = "N")]
    size: Option<String>,
    /// The opening rule: free or swap; for gomoku also swap1, swap2, pro or long_pro; for renju
    /// also rif, yamaguchi, soosyrv8 or taraguchi10 [default: free]
    #[arg(long, value_name = "RULE", visible_alias = "swap")]
    opening: Option<String>,
    /// Draw a gomoku game at this many moves
    #[arg(long, value_name = "N")]
    draw_after: Option<usize>,
    /// A file, balanced or empty [default: balanced, or empty under an opening rule]
    #[arg(long, value_name = "FILE")]
    openings: Option<String>,
    /// Decides each pair's seed and generated opening [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Nodes or iterations a move
    #[arg(long, value_name = "N", visible_alias = "iterations")]
    nodes: Option<u64>,
    /// The time for each move [default: 1s, if nothing else limits it]
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Each player's time for a game
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    game_time: Option<Duration>,
    /// Added to the game time after each move
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    increment: Option<Duration>,
    /// Hand the engines a share of the game time for each move
    #[arg(long)]
    share: bool,
    /// How late an answer may be [default: a tenth of a move's time, and 100ms more in a game]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    margin: Option<Duration>,
    /// The longest silence at start-up and at fixed nodes [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    hang_after: Option<Duration>,
}

#[derive(Clone)]
struct EngineOptions {
    engine: Option<String>,
    values: Vec<(String, String)>,
}

impl Run {
    pub fn run(self) -> anyhow::Result<()> {
        let mut config = self.common.config()?;
        ensure!(config.tune.is_none(), "the config has a [tune] table: use `kifune arena tune`");
        match (self.sprt, &mut config.sprt) {
            // The config's error rates stay.
            (Some(given), Some(test)) => (test.elo0, test.elo1) = (given.elo0, given.elo1),
            (given, test) => *test = given.or(*test),
        }
        self.common.play(&config, self.shard.unwrap_or_default())
    }
}

impl Common {
    pub fn config(&self) -> anyhow::Result<Config> {
        let mut config = self.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        self.terms.clone().apply(&mut config)?;
        if let Ok(kifune) = std::env::current_exe() {
            let pbrain =
                kifune.with_file_name(format!("pbrain-kifune{}", std::env::consts::EXE_SUFFIX));
            for (name, path) in [("kifune", kifune), ("pbrain", pbrain)] {
                config.variables.entry(name.to_owned()).or_insert(path.display().to_string());
            }
        }
        config
            .variables
            .extend(self.set.iter().cloned().map(|(name, value)| (name, anchored(value))));
        Ok(config)
    }

    pub fn play(&self, config: &Config, shards: Shards) -> anyhow::Result<()> {
        let mut options = Options::default();
        options.resume = self.resume;
        options.concurrency = self.concurrency;
        options.max_wall = self.max_wall_seconds;
        options.shards = shards;
        options.transcripts = self.transcripts;
        options.balancer =
            Some(Box::new(|rules, seed| balance::opening(rules, seed, balance::DEFAULT_NODES)));
        crate::interrupt::catch(&options.interrupt)?;
        let display = Display::new()?;
        let stop = kifune_arena::run(config, &self.output, &options, &|event| display.show(event));
        display.bar.finish_and_clear();
        match stop? {
            Stop::Finished => {}
            Stop::WallLimit => note("The wall limit is reached; --resume plays the rest."),
            Stop::Interrupted => bail!("interrupted; --resume plays the rest"),
        }
        let summary = kifune_arena::summarise(&self.output)?;
        self.format.print(&json!(summary), &summary)
    }
}

impl Terms {
    fn apply(self, config: &mut Config) -> anyhow::Result<()> {
        ensure!(self.name.len() <= self.engine.len(), "there are more names than engines");
        for (index, command) in self.engine.iter().enumerate() {
            config.engines.push(Entry::new(command, self.name.get(index).map(String::as_str)));
        }
        config.game = self.game.or(config.game.take());
        config.rule = self.rule.or(config.rule.take());
        config.size = self.size.or(config.size.take());
        config.opening = self.opening.or(config.opening.take());
        config.games = self.games.or(config.games);
        config.draw_after = self.draw_after.or(config.draw_after);
        config.seed = self.seed.unwrap_or(config.seed);
        for EngineOptions { engine, values } in &self.option {
            for (name, value) in values {
                config.set_option(engine.as_deref(), name, value)?;
            }
        }
        if self.reuse {
            config.reuse_engines();
        }
        match self.openings {
            Some(word) if word == "balanced" || word == "empty" => config.openings = Some(word),
            Some(file) => {
                config.openings =
                    Some(std::path::absolute(file).context("--openings")?.display().to_string())
            }
            None => {}
        }
        let mut clock = Clock::default();
        (clock.game_time, clock.increment, clock.share) =
            (self.game_time, self.increment, self.share.then_some(true));
        (clock.move_time, clock.nodes) = (self.time, self.nodes);
        (clock.margin, clock.hang_after) = (self.margin, self.hang_after);
        config.clock = clock.or(config.clock);
        Ok(())
    }
}

/// A path on the command line starts from the working folder, and one in a config from the config's.
fn anchored(value: String) -> String {
    let path = Path::new(&value);
    let is_path = path.is_file() || path.is_dir() && value.contains(std::path::is_separator);
    std::path::absolute(path)
        .ok()
        .filter(|_| is_path)
        .map_or(value, |path| path.display().to_string())
}

struct Display {
    bar: ProgressBar,
    logged: Mutex<Instant>,
}

impl Display {
    fn new() -> anyhow::Result<Display> {
        let style =
            ProgressStyle::with_template("{bar:20} {pos}/{len} games, {eta} left | {wide_msg}")?;
        Ok(Display {
            bar: ProgressBar::no_length().with_style(style),
            logged: Mutex::new(Instant::now()),
        })
    }

    fn show(&self, event: Event) {
        match event {
            Event::Note(text) => self.bar.suspend(|| note(text)),
            Event::Progress { completed, planned, score } => {
                let mut logged = self.logged.lock().unwrap_or_else(PoisonError::into_inner);
                if self.bar.is_hidden() && logged.elapsed() >= LOG_INTERVAL {
                    *logged = Instant::now();
                    note(format_args!("{completed}/{planned} games | {score}"));
                }
                self.bar.set_position(completed);
                // Games of an earlier run say nothing about the pace of this one.
                if self.bar.length().is_none() {
                    self.bar.set_length(planned);
                    self.bar.reset_eta();
                }
                self.bar.set_message(score);
            }
            _ => {}
        }
    }
}

fn parse_variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("use NAME=VALUE")
}

fn parse_options(text: &str) -> Result<EngineOptions, &'static str> {
    let named = text.split_once(':').filter(|(engine, _)| !engine.contains('='));
    let settings = named.map_or(text, |(_, settings)| settings).split(',');
    let values =
        settings.map(|setting| parse_variable(setting.trim())).collect::<Result<_, _>>()?;
    Ok(EngineOptions { engine: named.map(|(engine, _)| engine.to_owned()), values })
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("use a number of seconds")
}

fn parse_sprt(text: &str) -> Result<Sprt, &'static str> {
    let bounds =
        text.split_once(',').and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
    bounds.map(|(elo0, elo1)| Sprt::new(elo0, elo1)).ok_or("use two numbers, such as 0,20")
}
