use clap::value_parser;
use kifune_gomoku::{Rule, Size};
use kifune_gomoku_engine::{Config, Kernel, bench};
use serde_json::{Map, json};

use crate::config::NetworkArgument;
use crate::output::Format;

/// Measure speed, and print the signature of a fixed search
#[derive(clap::Args)]
pub struct Bench {
    /// The depth to which each position is searched
    #[arg(long, value_name = "N", default_value_t = bench::DEFAULT_DEPTH)]
    #[arg(value_parser = value_parser!(u32).range(1..=60))]
    depth: u32,
    /// The vector instructions to search with; `doctor` lists them [default: the fastest]
    #[arg(long, value_name = "NAME", value_parser = parse_kernel)]
    kernel: Option<Kernel>,
    #[command(flatten)]
    network: NetworkArgument,
    #[command(flatten)]
    format: Format,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        // Threads and hash size stay at their defaults, since the signature depends on them.
        let network = self.network.settings()?.network(Rule::default());
        // The bench leaves out games that the network does not serve, and needs some.
        network.check(Rule::Freestyle, Size::STANDARD)?;
        let kernel = self.kernel.unwrap_or_else(Kernel::best);
        let config = Config { network, kernel, ..Config::default() };
        let report = bench::run(&config, self.depth);
        let evaluations = report.evaluations_per_second.iter();
        let json = json!({
            "network": config.network.name(),
            "kernel": kernel.to_string(),
            "depth": self.depth,
            "moves_per_second": report.moves_per_second,
            "evaluations_per_second":
                evaluations.clone().map(|(k, rate)| (k.to_string(), json!(rate))).collect::<Map<_, _>>(),
            "nodes": report.nodes,
            "nodes_per_second": report.nodes_per_second,
            "signature": report.signature,
        });
        let mut lines = vec![
            format!("network      {}", config.network.name()),
            format!("make, undo   {} moves/s", report.moves_per_second),
        ];
        lines
            .extend(evaluations.map(|(kernel, rate)| format!("evaluation   {rate} /s ({kernel})")));
        lines.extend([
            format!("search       {} nodes/s ({kernel})", report.nodes_per_second),
            format!("nodes        {} at depth {}", report.nodes, self.depth),
            format!("signature    {}", report.signature),
        ]);
        self.format.print(&json, lines.join("\n"))
    }
}

fn parse_kernel(name: &str) -> Result<Kernel, String> {
    let is_named = |kernel: &Kernel| kernel.to_string().eq_ignore_ascii_case(name);
    let found = Kernel::available().into_iter().find(is_named);
    found.ok_or_else(|| format!("this processor offers {}", kernel_names().join(", ")))
}

pub fn kernel_names() -> Vec<String> {
    Kernel::available().iter().map(Kernel::to_string).collect()
}
