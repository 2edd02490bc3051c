use kifune_core::StopFlag;
use kifune_hex::{Policy, Position, Report, Size};
use serde_json::json;

use super::arguments::SearchArguments;
use crate::output::Format;

const DEFAULT_PLAYOUTS: u64 = 500_000;
const DEFAULT_EVALUATIONS: u64 = 2_000;

/// Measure speed on the empty board, and print the search's signature (if nothing limits it,
/// 2,000 iterations of the network or 500,000 playouts)
#[derive(clap::Args)]
pub struct Bench {
    /// The board's side, or its columns and rows, such as 9x7
    #[arg(long, value_name = "N", default_value = "11")]
    size: Size,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    search: SearchArguments,
}

impl Bench {
    pub fn run(self) -> anyhow::Result<()> {
        // Without the swap rule, the root runs the same policy as every other node.
        let position = Position::new(self.size, false);
        let mut request = self.search.request();
        let mut engine = self.search.engine()?;
        let (policy, workers) = (engine.options().policy, engine.options().workers);
        if request.limits.is_unlimited() {
            let has_network = policy == Policy::Network;
            request.limits.nodes =
                Some(if has_network { DEFAULT_EVALUATIONS } else { DEFAULT_PLAYOUTS });
        }
        let report = engine.search(&position, &request, &StopFlag::new(), |_| {})?;
        let rate = (report.iterations as f64 / report.elapsed.as_secs_f64().max(1e-6)) as u64;
        let (iterations, nodes, signature) = (report.iterations, report.nodes, signature(&report));
        let json = json!({
            "policy": policy.name(),
            "workers": workers,
            "iterations": iterations,
            "nodes": nodes,
            "playouts_per_second": rate,
            "signature": signature,
        });
        let text = format!(
            "policy       {policy}\nworkers      {workers}\nsearch       {rate} iterations/s\n\
             iterations   {iterations}, in {nodes} nodes\nsignature    {signature}"
        );
        self.format.print(&json, text)
    }
}

/// Folds in every count of the root, so that any change in the search shows.
fn signature(report: &Report) -> u32 {
    let counts = report
        .candidates
        .iter()
        .flat_map(|c| [c.visits, c.wins as u64, c.amaf_visits, c.amaf_wins]);
    counts.fold(0, |hash: u32, count| hash.wrapping_mul(31).wrapping_add(count as u32))
}
