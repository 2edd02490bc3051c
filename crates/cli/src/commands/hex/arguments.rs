//! The flags that every Hex command shares.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use clap::{Arg, ArgAction, value_parser};
use kifune_core::{Limits, Strength};
use kifune_hex::{Engine, Network, Options, Policy, Request};

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchArguments {
    /// The time for each move, such as 500ms or 2s
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// The playouts, or the network's visits, for each move, over all workers
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    iterations: Option<u64>,
    /// Playing strength, from 0 to 100, or a level's name such as club
    #[arg(long, value_name = "LEVEL", default_value = "100")]
    level: Strength,
    /// With the same workers and iterations, a seed always gives the same move
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads
    #[arg(long, value_name = "N", default_value_t = Options::default().workers, value_parser = positive())]
    workers: usize,
    /// network; or, with playouts, ucb, ts, rave-ucb or rave-ts
    #[arg(long, value_name = "NAME", default_value_t = Options::default().policy)]
    policy: Policy,
    /// A network from the trainer, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// The visits at which a move's own results weigh as much as its AMAF results
    #[arg(long, value_name = "N", default_value_t = Options::default().rave_k, value_parser = positive())]
    rave_k: usize,
    /// In the network's search, the weight of a move's prior against its results, in hundredths
    #[arg(long, value_name = "N", default_value_t = Options::default().exploration)]
    exploration: usize,
    /// How much win rates count against visits in the choice of the move; 0 plays the most visited
    #[arg(long, value_name = "N", default_value_t = Options::default().win_rate_weight)]
    win_rate_weight: usize,
    /// How much worse than its node an untried move is taken to be, in points of win rate
    #[arg(long, value_name = "N", default_value_t = Options::default().untried_discount)]
    untried_discount: usize,
    /// In hundredths; above 100 it evens out the network's priors
    #[arg(long, value_name = "N", default_value_t = Options::default().policy_temperature)]
    policy_temperature: usize,
    /// The visits after which knowledge prunes a node of the network's search, or 0 for never
    #[arg(long, value_name = "N", default_value_t = Options::default().visits_to_assess)]
    visits_to_assess: usize,
    /// The percentage of a late move's time that the solver may take, up to 90
    #[arg(long, value_name = "N", default_value_t = Options::default().solver_share)]
    solver_share: usize,
    /// The most nodes, over all trees
    #[arg(long, value_name = "N", default_value_t = Options::default().max_nodes, value_parser = positive())]
    max_nodes: usize,
    /// The most memory, over all trees
    #[arg(long, value_name = "N", default_value_t = Options::default().memory_mb, value_parser = positive())]
    memory_mb: usize,
    /// Swap a strong opening, and open with a balanced one
    #[arg(long, switch = "1")]
    swap: bool,
    /// Keep all-moves-as-first statistics
    #[arg(long, switch = "1")]
    amaf: bool,
    /// In playouts, answer an intrusion into a bridge
    #[arg(long, switch = "1")]
    bridge_defence: bool,
    /// Try central moves and answers to the last move first
    #[arg(long, switch = "1")]
    move_ordering: bool,
    /// Where a move wins at once, consider no other
    #[arg(long, switch = "1")]
    immediate_win: bool,
    /// Where the opponent threatens to win at once, consider only the block
    #[arg(long, switch = "1")]
    immediate_block: bool,
    /// Keep the trees from one move to the next
    #[arg(long, switch = "1")]
    tree_reuse: bool,
    /// With playouts too, prune by connections and inferior cells, and run the solver
    #[arg(long, switch = "0")]
    knowledge: bool,
}

/// Makes a flag take 0 or 1.
trait Switch {
    fn switch(self, default: &'static str) -> Arg;
}

impl Switch for Arg {
    fn switch(self, default: &'static str) -> Arg {
        let flag = self.action(ArgAction::Set).value_parser(BoolishValueParser::new());
        flag.value_name("0|1").default_value(default).required(false).hide_possible_values(true)
    }
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

impl SearchArguments {
    pub fn engine(&self) -> anyhow::Result<Engine> {
        let mut options = Options::default();
        options.policy = self.policy;
        options.network = self.net.as_deref().map(Network::load).transpose()?;
        options.rave_k = self.rave_k;
        options.exploration = self.exploration;
        options.win_rate_weight = self.win_rate_weight;
        options.untried_discount = self.untried_discount;
        options.policy_temperature = self.policy_temperature;
        options.visits_to_assess = self.visits_to_assess;
        options.solver_share = self.solver_share;
        options.workers = self.workers;
        options.max_nodes = self.max_nodes;
        options.memory_mb = self.memory_mb;
        options.swap = self.swap;
        options.amaf = self.amaf;
        options.bridge_defence = self.bridge_defence;
        options.move_ordering = self.move_ordering;
        options.immediate_win = self.immediate_win;
        options.immediate_block = self.immediate_block;
        options.tree_reuse = self.tree_reuse;
        options.knowledge = self.knowledge;
        Ok(Engine::new(options)?)
    }

    pub fn request(&self) -> Request {
        let limits = Limits { move_time: self.time, nodes: self.iterations, ..Limits::default() };
        Request { limits, strength: self.level.in_hex(), seed: self.seed }
    }
}
