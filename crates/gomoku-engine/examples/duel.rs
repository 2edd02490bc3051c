//! Tests a network or search parameters against the built-in ones, in paired games at fixed nodes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use kifune_core::SearchKind;
use kifune_gomoku::{Rule, Size};
use kifune_gomoku_engine::training::duel::{Tally, elo, play_pair};
use kifune_gomoku_engine::training::selfplay::Player;
use kifune_gomoku_engine::{Config, Network};

/// The bounds of a sequential test whose errors are both 5%.
const DECISIVE_RATIO: f64 = 2.94;

#[derive(Parser)]
struct Arguments {
    /// The challenger's network
    #[arg(long)]
    net: Option<PathBuf>,
    /// The holder's network
    #[arg(long)]
    base_net: Option<PathBuf>,
    /// The challenger's search
    #[arg(long, default_value_t)]
    search: SearchKind,
    /// The holder's search
    #[arg(long, default_value_t)]
    base_search: SearchKind,
    /// The challenger's search parameters
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    set: Vec<String>,
    /// The holder's search parameters
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    base_set: Vec<String>,
    #[arg(long, default_value_t)]
    rule: Rule,
    #[arg(long, default_value_t = Size::STANDARD)]
    size: Size,
    #[arg(long, default_value_t = 10_000)]
    nodes: u64,
    /// The holder's nodes, if not the same
    #[arg(long)]
    base_nodes: Option<u64>,
    /// The most pairs of games
    #[arg(long, default_value_t = 1_000)]
    pairs: u64,
    /// Stop once it is clear whether the challenger gains 0 Elo or this many
    #[arg(long, value_name = "ELO")]
    sprt: Option<f64>,
    /// The seed of the first opening
    #[arg(long, default_value_t = 1 << 60)]
    seed: u64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let Arguments { net, base_net, search, base_search, set, base_set, rule, size, nodes, .. } =
        &arguments;
    let mut players = [
        Player::new(config(net, *search, set)?, *rule, *size, *nodes)?,
        Player::new(
            config(base_net, *base_search, base_set)?,
            *rule,
            *size,
            arguments.base_nodes.unwrap_or(*nodes),
        )?,
    ];
    let mut tally = Tally::default();
    for pair in 0..arguments.pairs {
        let opening = players[1].opening(arguments.seed.wrapping_add(pair));
        tally.0[play_pair(&mut players, &opening)] += 1;
        let ratio = arguments.sprt.map(|gain| tally.log_likelihood_ratio(0.0, gain));
        if let Some(ratio) = ratio.filter(|ratio| ratio.abs() > DECISIVE_RATIO) {
            println!("SPRT {}", if ratio > 0.0 { "passed" } else { "failed" });
            break;
        }
        if tally.pairs() % 50 == 0 {
            eprintln!("{}", summary(&tally));
        }
    }
    println!("{}", summary(&tally));
    Ok(())
}

fn config(network: &Option<PathBuf>, search: SearchKind, settings: &[String]) -> Result<Config> {
    let mut config = Config { search, ..Config::default() };
    if let Some(path) = network {
        config.network = Network::load(path)?.into();
    }
    for setting in settings {
        let parsed =
            setting.split_once('=').and_then(|(name, value)| Some((name, value.parse().ok()?)));
        let (name, value) = parsed.with_context(|| format!("{setting:?} is not NAME=NUMBER"))?;
        config.params.set(name, value)?;
    }
    Ok(config)
}

fn summary(tally: &Tally) -> String {
    let (score, margin) = (tally.score(), tally.margin());
    let [low, middle, high] = [score - margin, score, score + margin].map(elo);
    let games = 2 * tally.pairs();
    format!("{games} games, {:.1}%, Elo {middle:+.0} (95%: {low:+.0} to {high:+.0})", 100.0 * score)
}
