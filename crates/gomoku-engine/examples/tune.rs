//! Tunes search parameters by SPSA: two engines that differ a little in every parameter play a pair
//! of games, and all parameters move towards the winner's.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use kifune_core::SearchKind;
use kifune_gomoku::{Rule, Size};
use kifune_gomoku_engine::training::duel::play_pair;
use kifune_gomoku_engine::training::selfplay::Player;
use kifune_gomoku_engine::{Config, Network, ParamError, Params};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

#[derive(Parser)]
struct Arguments {
    /// Each parameter, and how far from its value to probe
    #[arg(required = true, value_name = "NAME:STEP")]
    knobs: Vec<String>,
    #[arg(long)]
    net: Option<PathBuf>,
    #[arg(long, default_value_t)]
    search: SearchKind,
    #[arg(long, default_value_t)]
    rule: Rule,
    #[arg(long, default_value_t = 10_000)]
    nodes: u64,
    #[arg(long, default_value_t = 2_000)]
    pairs: u64,
    /// The part of a step that winning both games moves at first. It falls to a quarter of this
    #[arg(long, default_value_t = 0.06)]
    rate: f64,
    #[arg(long, default_value_t = 1 << 61)]
    seed: u64,
}

struct Knob {
    name: &'static str,
    value: f64,
    step: f64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let network = arguments.net.as_deref().map(Network::load).transpose()?;
    let network = network.map_or_else(Network::embedded, Into::into);
    let mut knobs = arguments.knobs.iter().map(|text| knob(text)).collect::<Result<Vec<_>>>()?;
    let mut random = Pcg64Mcg::seed_from_u64(arguments.seed);
    for pair in 1..=arguments.pairs {
        let signs: Vec<f64> =
            knobs.iter().map(|_| if random.random() { 1.0 } else { -1.0 }).collect();
        let player = |side: f64| {
            let mut config =
                Config { network: network.clone(), search: arguments.search, ..Config::default() };
            for (knob, sign) in knobs.iter().zip(&signs) {
                let value = (knob.value + side * sign * knob.step) as i32;
                if let Err(ParamError::OutOfRange(_, least, most)) =
                    config.params.set(knob.name, value)
                {
                    config.params.set(knob.name, value.clamp(least, most))?;
                }
            }
            anyhow::Ok(Player::new(config, arguments.rule, Size::STANDARD, arguments.nodes)?)
        };
        let mut players = [player(1.0)?, player(-1.0)?];
        let opening = players[0].opening(random.random());
        let lead = play_pair(&mut players, &opening) as f64 / 2.0 - 1.0;
        let rate = arguments.rate * (1.0 - 0.75 * pair as f64 / arguments.pairs as f64);
        for (knob, sign) in knobs.iter_mut().zip(&signs) {
            knob.value += rate * lead * sign * knob.step;
        }
        if pair % 100 == 0 || pair == arguments.pairs {
            let values: Vec<_> =
                knobs.iter().map(|k| format!("{}={:.0}", k.name, k.value)).collect();
            println!("{pair} {}", values.join(","));
        }
    }
    Ok(())
}

fn knob(text: &str) -> Result<Knob> {
    let parsed = text.split_once(':').and_then(|(name, step)| Some((name, step.parse().ok()?)));
    let (name, step) = parsed.with_context(|| format!("{text:?} is not NAME:STEP"))?;
    let known = Params::default().values().into_iter().find(|&(known, _)| known == name);
    let (name, value) = known.with_context(|| format!("there is no search parameter {name:?}"))?;
    Ok(Knob { name, value: value.into(), step })
}
