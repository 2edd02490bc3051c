use serde_json::{Map, json};

use crate::config::NetworkArgument;
use crate::output::{Format, percent};
use crate::position::{PositionArguments, describe};

const POLICY_POINTS_SHOWN: usize = 8;

/// Show what the network alone makes of a position
#[derive(clap::Args)]
pub struct Eval {
    #[command(flatten)]
    position: PositionArguments,
    #[command(flatten)]
    network: NetworkArgument,
    #[command(flatten)]
    format: Format,
}

impl Eval {
    pub fn run(self) -> anyhow::Result<()> {
        let position = self.position.read_unfinished()?;
        let network = self.network.settings()?.network(position.rule());
        let found = network.evaluate(&position)?;
        let policy = found.policy.iter();
        let json = json!({
            "black_wins": found.black_wins,
            "white_wins": found.white_wins,
            "draw": found.draw,
            "eval": found.score.0,
            "network": network.name(),
            "policy": policy.clone().map(|(p, share)| (p.to_string(), json!(share))).collect::<Map<_, _>>(),
        });
        let likeliest = policy.take(POLICY_POINTS_SHOWN);
        let likeliest = likeliest.map(|(point, share)| format!("{point} {}", percent(*share)));
        let text = format!(
            "{}\neval {}: black wins {}, white wins {}, draw {}\npolicy {}",
            describe(&position),
            found.score,
            percent(found.black_wins),
            percent(found.white_wins),
            percent(found.draw),
            likeliest.collect::<Vec<_>>().join(", "),
        );
        self.format.print(&json, text)
    }
}
