use kifune_gomoku::Rule;
use serde_json::{Map, json};

use crate::output::Format;
use crate::position::PositionArguments;

/// List Black's forbidden points in renju
#[derive(clap::Args)]
pub struct Forbidden {
    #[command(flatten)]
    position: PositionArguments,
    #[command(flatten)]
    format: Format,
}

impl Forbidden {
    pub fn run(self) -> anyhow::Result<()> {
        let position = self.position.read(Rule::Renju)?;
        let fouls = position.forbidden_points();
        let points: Map<_, _> =
            fouls.iter().map(|(point, foul)| (point.to_string(), json!(foul.name()))).collect();
        let mut lines: Vec<_> = fouls.iter().map(|(p, foul)| format!("{p:3} {foul}")).collect();
        if lines.is_empty() {
            lines.push(format!("no forbidden points under {}", position.rule()));
        }
        let text = format!("{position}\n\n{}", lines.join("\n"));
        self.format.print(&json!({ "points": points }), text)
    }
}
